//! Checks proposals. Each goes through the same reader and planner as a scenario that a user sends.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::reply::Proposal;
use super::{Piece, Suggestion, SuggestionStatus, authoring};
use crate::engine::names::listed;
use crate::engine::rulebook::{ABILITIES, Step, parse_path};
use crate::engine::ruleset::{Difference, SECTIONS, WrittenRule};
use crate::engine::scenario::{Group, GroupId, Setting, Side, apply_changes};
use crate::engine::{Change, Problems, Rulesets, Scenario, Simulation};
use crate::formats::transfer::free_key;
use crate::studio::Studio;
use crate::studio::writing::quoted_faults;
use crate::workspace::is_in;

const MOST_CHANGES: usize = 20;
const MOST_PROBLEMS: usize = 6;
/// With the ruleset's sections, all that a suggestion may change. The seed and the number of fights are not its own.
const ENCOUNTER: [&str; 5] = ["sides", "field", "then", "mode", "max_rounds"];

pub struct Bench {
    pub original: Arc<Simulation>,
    /// The original over the workspace, so that a suggestion can use any of the designer's gear.
    json: Value,
    rulesets: Rulesets,
}

pub struct Candidate {
    pub suggestion: Suggestion,
    /// None if it is rejected.
    pub simulation: Option<Arc<Simulation>>,
}

impl Bench {
    pub fn new(standalone: &Value, workspace: &Rulesets) -> Result<Self, Problems> {
        let json = Scenario::read(standalone, workspace)?.relative_to(workspace);
        Ok(Self { original: Arc::new(Simulation::read(&json, workspace)?), json, rulesets: workspace.clone() })
    }

    pub fn check(&self, proposal: Proposal) -> Candidate {
        let Proposal { title, reason, changes, rule } = proposal;
        let suggestion = Suggestion { title, reason, changes, rule, ..Suggestion::default() };
        let (changed, changes) = match self.changes_of(&suggestion).and_then(|all| Ok((self.plan(&all)?, all))) {
            Ok(planned) => planned,
            Err(problems) => {
                let mut problems = quoted_faults(&problems, suggestion.rule.as_ref().map_or("", |rule| &rule.source));
                problems.truncate(MOST_PROBLEMS);
                let suggestion = Suggestion { status: SuggestionStatus::Rejected, problems, ..suggestion };
                return Candidate { suggestion, simulation: None };
            }
        };
        let (before, after) = (self.original.scenario(), changed.scenario());
        let game_changes = before.ruleset.differences(&after.ruleset);
        // A change to a library fighter also shows in its groups, and is not to be told twice.
        let to_the_game: Vec<Change> = changes.into_iter().filter(|it| is_under(it, &SECTIONS)).collect();
        let between = self.read(&to_the_game).ok();
        let encounter_changes = encounter_changes(between.as_ref().unwrap_or(before), after);
        let mut suggestion = Suggestion {
            changes_encounter: !encounter_changes.is_empty(),
            summary: game_changes.iter().map(|it| it.text.clone()).chain(encounter_changes).collect(),
            game_changes,
            scenario: after.standalone(),
            ..suggestion
        };
        self.allow_for_overrides(&mut suggestion);
        Candidate { suggestion, simulation: Some(Arc::new(changed)) }
    }

    /// What teaches a model to write these rules for this game.
    pub fn primer(&self, wanted: &str) -> Vec<Piece> {
        authoring::for_rule(&Studio { rulesets: self.rulesets.clone() }, &self.json, wanted).unwrap_or_default()
    }

    /// The new rule that a suggestion adds, under a key that nothing else has.
    pub fn rule_of(&self, suggestion: &Suggestion) -> Option<WrittenRule> {
        let is_ability = !suggestion.rule.as_ref()?.holder.is_empty();
        let named = if is_ability { WrittenRule::Ability } else { WrittenRule::HouseRule };
        let is_taken = |key: &str| named(key.to_owned()).record_in(&self.original.scenario().ruleset).is_some();
        Some(named(free_key(&suggestion.title, "rule", is_taken)))
    }

    /// Its own changes, and those that add its rule.
    fn changes_of(&self, suggestion: &Suggestion) -> Result<Vec<Change>, Problems> {
        let mut changes = suggestion.changes.clone();
        let Some((rule, written)) = suggestion.rule.as_ref().zip(self.rule_of(suggestion)) else { return Ok(changes) };
        if rule.source.is_empty() {
            return Err(Problems::one("", "Its rule has no source yet."));
        }
        changes.push(Change::new(written.path(), json!({"name": suggestion.title, "source": rule.source})));
        if let WrittenRule::Ability(key) = written {
            let holder = self.original.scenario().all_groups().find(|(id, _)| id.path() == rule.holder);
            let no_one =
                || Problems::one("for", "Give the path of a fighter in this fight, like sides[0].fighters[0].");
            let mut abilities = holder.ok_or_else(no_one)?.1.values[ABILITIES].as_array().cloned().unwrap_or_default();
            abilities.push(json!(key));
            changes.push(Change::new(format!("{}.{ABILITIES}", rule.holder), abilities));
        }
        Ok(changes)
    }

    /// Where the scenario overrides the workspace, applying a suggestion does more or less than it does in this fight.
    fn allow_for_overrides(&self, suggestion: &mut Suggestion) {
        let original = self.original.scenario();
        let overrides = original.overrides(&self.rulesets);
        let is_overridden = |change: &Difference| overrides.iter().any(|it| is_in(&change.path, &it.path));
        suggestion.changes_encounter |= suggestion.game_changes.iter().any(is_overridden);
        let undoes =
            |change: &Difference| overrides.iter().any(|it| it.path == change.path && it.before == change.after);
        suggestion.game_changes.retain(|change| !undoes(change));

        let Ok(workspace) = self.rulesets.get(&original.ruleset.spec().key) else { return };
        let Ok(applied) = workspace.with_changes(&suggestion.edits_to(workspace)) else { return };
        let mut brought_along = workspace.differences(&applied);
        brought_along.retain(|it| suggestion.game_changes.iter().all(|change| change.path != it.path));
        let line = |it: Difference| format!("{} (in the workspace; this scenario has that already)", it.text);
        suggestion.summary.extend(brought_along.into_iter().map(line));
    }

    fn plan(&self, changes: &[Change]) -> Result<Simulation, Problems> {
        if !(1..=MOST_CHANGES).contains(&changes.len()) {
            return Err(Problems::one("", format!("Give from 1 to {MOST_CHANGES} changes, each a path and a value.")));
        }
        let allowed = [SECTIONS.as_slice(), &ENCOUNTER].concat();
        if let Some(stray) = changes.iter().find(|change| !is_under(change, &allowed)) {
            let path: String = stray.path.chars().take(200).collect();
            return Err(Problems::one(path, format!("A path starts with one of {}.", listed(&allowed))));
        }
        let changed = self.read(changes)?;
        if changed.spelled_out() == self.original.scenario().spelled_out() {
            let message = "This changes nothing in this fight: the values are already so, or nobody uses the entry.";
            return Err(Problems::one("", message));
        }
        Simulation::new(changed)
    }

    fn read(&self, changes: &[Change]) -> Result<Scenario, Problems> {
        Scenario::read(&apply_changes(&self.json, changes, &self.rulesets)?, &self.rulesets)
    }
}

fn is_under(change: &Change, roots: &[&str]) -> bool {
    matches!(parse_path(&change.path).as_deref(), Ok([Step::Key(root), ..]) if roots.contains(&root.as_str()))
}

fn encounter_changes(before: &Scenario, after: &Scenario) -> Vec<String> {
    let mut lines = Vec::new();
    if before.then.len() != after.then.len() {
        lines.push(format!("Encounters: {} -> {}", before.then.len() + 1, after.then.len() + 1));
    }
    let mut old: HashMap<String, Setting> = before.settings().into_iter().map(|it| (it.path.clone(), it)).collect();
    for (index, (was, now)) in before.all_sides().zip(after.all_sides()).enumerate() {
        let roster = |side: &Side| listed(&side.groups.iter().map(Group::label).collect::<Vec<_>>());
        let who =
            |side: &Side| side.groups.iter().map(|it| (it.base.clone(), it.name().to_owned())).collect::<Vec<_>>();
        let (old_roster, new_roster) = (who(was), who(now));
        if old_roster != new_roster {
            let whose = if index < 2 { format!("Side {}", index + 1) } else { format!("Encounter {index}") };
            lines.push(format!("{whose}: {} -> {}", roster(was), roster(now)));
        }
        // One fighter in place of another differs in every stat, which the roster has said more briefly.
        for line in (0..old_roster.len()).filter(|&line| new_roster.get(line) != old_roster.get(line)) {
            old.retain(|path, _| !path.starts_with(&GroupId { side: index, index: line }.path()));
        }
    }
    for new in after.settings().into_iter().filter(|it| is_under(&Change::new(&it.path, Value::Null), &ENCOUNTER)) {
        if let Some(old) = old.get(&new.path).filter(|old| old.value != new.value) {
            let (label, was, now) =
                (new.field.label.to_lowercase(), old.field.show(&old.value), new.field.show(&new.value));
            lines.push(format!("{}: {label} {was} -> {now}", old.subject));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check_in(scenario: &Value, changes: &Value) -> Suggestion {
        let bench = Bench::new(&Simulation::built_in(scenario).scenario().standalone(), &Rulesets::built_in()).unwrap();
        let changes = changes.as_object().unwrap().iter().map(|(path, value)| Change::new(path, value.clone()));
        bench
            .check(Proposal { title: String::new(), reason: String::new(), changes: changes.collect(), rule: None })
            .suggestion
    }

    fn duel() -> Value {
        json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit", "weapon": "sword"}]}]})
    }

    #[test]
    fn changes_to_the_game_are_told_from_changes_to_the_encounter() {
        let both = check_in(&duel(), &json!({"sides[1].fighters[0].count": 2, "library.weapons.sword.damage": 5}));
        assert_eq!(both.summary, ["Sword: damage 4 -> 5", "Bandit: count 1 -> 2"]);
        assert!(both.changes_encounter && both.game_changes.len() == 1);

        let library = check_in(&duel(), &json!({"library.fighters.kaveh.str": 5}));
        assert!(!library.changes_encounter && library.summary.len() == 1);

        let swap = check_in(&duel(), &json!({"sides[0].fighters[0].base": "roshan"}));
        assert_eq!(swap.summary, ["Side 1: Kaveh -> Roshan"]);

        let added = check_in(&duel(), &json!({"sides[1].fighters[1]": {"base": "roshan"}}));
        assert_eq!(added.summary, ["Side 2: Bandit -> Bandit and Roshan"]);
    }

    #[test]
    fn a_faulty_idle_or_meddling_proposal_is_rejected_with_the_reason() {
        for (changes, reason) in [
            (json!({"rules.gangup": true}), "Did you mean \"gang_up\"?"),
            (json!({"sides[0].fighters[0].count": 0}), "Enter a whole number"),
            (json!({"sides[1].fighters[1].count": 2}), "To add one, end the path at [1]"),
            (json!({"sides[1].fighters[2]": {"base": "roshan"}}), "To add one, end the path at [1]"),
            (json!({"formulas.toughness": "end +"}), "formulas.toughness"),
            (json!({"library.weapons.swrod.damage": 5}), "changes nothing"),
            (json!({"sides[0].fighters[0].count": 1}), "changes nothing"),
            (json!({"trials": 1_000_000_000}), "A path starts with"),
            (json!({}), "Give from 1 to 20 changes"),
        ] {
            let suggestion = check_in(&duel(), &changes);
            assert_eq!(suggestion.status, SuggestionStatus::Rejected, "{changes}");
            assert!(suggestion.problems[0].contains(reason), "{:?}", suggestion.problems);
        }
    }

    #[test]
    fn the_workspace_gets_the_suggested_values_and_no_other_override() {
        let mut scenario = duel();
        scenario["rules"] = json!({"spillover": false});
        scenario["library"] = json!({"weapons": {"falx": {"damage": 6, "tags": ["hooked"]}}});
        scenario["sides"][0]["fighters"][0]["weapon"] = json!("falx");
        let changes = json!({"library.weapons.falx.damage": 5, "rules.gang_up": {"bonus": 2, "enabled": false}});
        let workspace = Rulesets::built_in().first().clone();
        let edited = workspace.with_changes(&check_in(&scenario, &changes).edits_to(&workspace)).unwrap();
        let falx = &edited.library("weapons")["falx"];
        assert_eq!((&falx["damage"], &falx["tags"]), (&json!(5), &json!(["hooked"])));
        assert!(edited.is_on("spillover") && !edited.is_on("gang_up") && edited.rules()["gang_up"]["bonus"] == 2);
    }
}
