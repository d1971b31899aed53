//! What differs between two workspaces, in the game's words.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::items::differing;
use super::scenario_wording::{edit, kept_differences};
use super::{GAMES, GameHeading, PARTIES, PROMPTS, Quantity, SCENARIOS, TARGETS, Target, Workspace, is_in};
use crate::engine::names::title_for;
use crate::engine::ruleset::{GAME, contrast_texts};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct ItemDifference {
    /// Such as `3d6.library.weapons.sword`.
    pub item: String,
    /// Such as "Sword: damage 4 -> 5".
    pub text: String,
}

impl Workspace {
    /// What changes in going from this workspace to `after`.
    pub fn differences(&self, after: &Self) -> Vec<ItemDifference> {
        let mut found = Vec::new();
        for (item, old, new) in differing(GAMES, &self.games, &after.games) {
            let edits = old.zip(new).map(|(old, new)| vec![contrast_texts(&old.source, &new.source)]);
            found.extend(self.worded(after, &item, "game", edits));
        }
        for key in self.games_unlike(after).filter(|key| self.has_faulty_game(key) || after.has_faulty_game(key)) {
            let [old, new] = [self, after].map(|it| it.items_of_game(key));
            let text = |item: &str| format!("{}: changed while its game has a fault", self.name_of(item));
            found.extend(differing(key, &old, &new).map(|(item, ..)| ItemDifference { text: text(&item), item }));
        }
        for (old, new) in self.rulesets.iter().filter_map(|old| Some((old, after.rulesets.get(&old.spec().key).ok()?)))
        {
            found.extend(old.differences(new).into_iter().filter(|it| it.path != GAME).map(|difference| {
                let depth = if is_in(&difference.path, "library") { 3 } else { 2 };
                let path: Vec<&str> = difference.path.split('.').take(depth).collect();
                ItemDifference { item: format!("{}.{}", old.spec().key, path.join(".")), text: difference.text }
            }));
        }
        for (item, old, new) in differing(PARTIES, &self.parties, &after.parties) {
            let edits = old.zip(new).map(|(old, new)| {
                let mut edits = heading_edits([&old.name, &new.name], [&old.notes, &new.notes]);
                edits.extend(self.encounter_edits(after, &old.as_scenario(), &new.as_scenario()));
                edits
            });
            found.extend(self.worded(after, &item, "party", edits));
        }
        for (item, old, new) in differing(SCENARIOS, &self.scenarios, &after.scenarios) {
            let edits = old.zip(new).map(|(old, new)| {
                let heading = heading_edits([&old.name, &new.name], [&old.notes, &new.notes]);
                [heading, self.encounter_edits(after, &old.scenario, &new.scenario)].concat()
            });
            found.extend(self.worded(after, &item, "scenario", edits));
        }
        for (item, old, new) in differing(TARGETS, &self.targets, &after.targets) {
            found.extend(self.worded(
                after,
                &item,
                "target",
                old.zip(new).map(|(old, new)| self.target_edits(after, old, new)),
            ));
        }
        for (item, old, new) in differing(PROMPTS, &self.prompts, &after.prompts) {
            let edit = match (old, new) {
                (None, _) => "your own text added".to_owned(),
                (_, None) => "your own text removed".to_owned(),
                (Some(old), Some(new)) => contrast_texts(old, new),
            };
            found.push(ItemDifference { text: format!("{} prompt: {edit}", self.name_of(&item)), item });
        }
        found
    }

    /// What the designer calls an item.
    pub fn name_of(&self, item: &str) -> String {
        let key = item.rsplit('.').next().unwrap_or_default();
        let rule = self.locate(item).and_then(|(ruleset, path)| ruleset.spec().rule(path.strip_prefix("rules.")?));
        let game = self.games.get(key).filter(|_| is_in(item, GAMES)).and_then(|game| GameHeading::of(&game.source));
        let named = || Some(self.item(item)?["name"].as_str()?.to_owned());
        rule.map(|rule| &*rule.title)
            .or(game.map(|it| it.title))
            .map(str::to_owned)
            .or_else(named)
            .unwrap_or_else(|| title_for(key))
    }

    /// `edits` is none for a thing that was added or removed.
    fn worded(&self, after: &Self, item: &str, noun: &str, edits: Option<Vec<String>>) -> Vec<ItemDifference> {
        let (name, edits) = match edits {
            None if self.item(item).is_none() => (after.name_of(item), vec![format!("{noun} added")]),
            None => (self.name_of(item), vec![format!("{noun} removed")]),
            Some(edits) if edits.is_empty() => (self.name_of(item), vec![format!("{noun} changed")]),
            Some(edits) => (format!("{} ({noun})", self.name_of(item)), edits),
        };
        edits
            .into_iter()
            .map(|edit| ItemDifference { item: item.to_owned(), text: format!("{name}: {edit}") })
            .collect()
    }

    fn target_edits(&self, after: &Self, old: &Target, new: &Target) -> Vec<String> {
        let mut edits = heading_edits([&old.name, &new.name], [&old.notes, &new.notes]);
        for quantity in Quantity::ALL {
            let shown = [old, new].map(|target| target.expectation(quantity).map(|it| quantity.show(it)));
            edits.extend(edit(&quantity.label().to_lowercase(), shown));
        }
        for key in old.metrics.keys().chain(new.metrics.keys().filter(|&key| !old.metrics.contains_key(key))) {
            edits.extend(edit(
                key,
                [old, new].map(|target| target.metrics.get(key).map(|&it| Quantity::Metric.show(it))),
            ));
        }
        edits.extend(edit("shown beside", [old, new].map(|target| target.beside_mode.as_deref().map(title_for))));
        edits.extend(edit("calibration", [old, new].map(|it| Some(if it.calibration { "yes" } else { "no" }))));
        edits.extend(self.encounter_edits(after, &old.scenario, &new.scenario));
        edits
    }

    /// Both are read under the same rules if they can be, so that a change to the library is not told again here.
    fn encounter_edits(&self, after: &Self, old: &Value, new: &Value) -> Vec<String> {
        let mut rules = [[after, after], [self, self], [self, after]].into_iter();
        rules.find_map(|ends| kept_differences([old, new], ends.map(Self::rulesets))).unwrap_or_default()
    }
}

fn heading_edits(names: [&String; 2], notes: [&String; 2]) -> Vec<String> {
    let differing = [("name", names), ("notes", notes)].into_iter().filter(|(_, [old, new])| old != new);
    differing.map(|(label, [old, new])| format!("{label} {}", contrast_texts(old, new))).collect()
}
