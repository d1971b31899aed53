//! What differs between two workspaces, or two scenarios, in the game's words.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::items::differing;
use super::{PARTIES, PROMPTS, Quantity, SCENARIOS, TARGETS, Target, Workspace, is_in};
use crate::engine::Scenario;
use crate::engine::names::{listed, quoted, title_for};
use crate::engine::scenario::{Group, Setting};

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
        for (old, new) in self.rulesets.iter().zip(after.rulesets.iter()) {
            found.extend(old.differences(new).into_iter().map(|difference| {
                let depth = if is_in(&difference.path, "library") { 3 } else { 2 };
                let path: Vec<&str> = difference.path.split('.').take(depth).collect();
                ItemDifference { item: format!("{}.{}", old.spec().key, path.join(".")), text: difference.text }
            }));
        }
        for (item, old, new) in differing(PARTIES, &self.parties, &after.parties) {
            let edits = old.zip(new).map(|(old, new)| {
                let mut edits = heading_edits([&old.name, &new.name], [&old.notes, &new.notes]);
                edits.extend(after.encounter_edits(&old.as_scenario(), &new.as_scenario()));
                edits
            });
            found.extend(self.worded(after, &item, "party", edits));
        }
        for (item, old, new) in differing(SCENARIOS, &self.scenarios, &after.scenarios) {
            let edits = old.zip(new).map(|(old, new)| {
                let heading = heading_edits([&old.name, &new.name], [&old.notes, &new.notes]);
                [heading, after.encounter_edits(&old.scenario, &new.scenario)].concat()
            });
            found.extend(self.worded(after, &item, "scenario", edits));
        }
        for (item, old, new) in differing(TARGETS, &self.targets, &after.targets) {
            found.extend(self.worded(
                after,
                &item,
                "target",
                old.zip(new).map(|(old, new)| after.target_edits(old, new)),
            ));
        }
        for (item, old, new) in differing(PROMPTS, &self.prompts, &after.prompts) {
            let edit = match (old, new) {
                (None, _) => "your own text added",
                (_, None) => "your own text removed",
                _ => "text changed",
            };
            found.push(ItemDifference { text: format!("{} prompt: {edit}", self.name_of(&item)), item });
        }
        found
    }

    /// What the designer calls an item.
    pub fn name_of(&self, item: &str) -> String {
        let key = item.rsplit('.').next().unwrap_or_default();
        let rule = self.locate(item).and_then(|(ruleset, path)| ruleset.spec().rule(path.strip_prefix("rules.")?));
        let named = || Some(self.item(item)?["name"].as_str()?.to_owned());
        rule.map(|rule| rule.title.to_owned()).or_else(named).unwrap_or_else(|| title_for(key))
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

    fn target_edits(&self, old: &Target, new: &Target) -> Vec<String> {
        let mut edits = heading_edits([&old.name, &new.name], [&old.notes, &new.notes]);
        for quantity in Quantity::ALL {
            let shown = [old, new].map(|target| target.expectation(quantity).map(|it| quantity.show(it)));
            edits.extend(edit(&quantity.label().to_lowercase(), shown));
        }
        edits.extend(edit("shown beside", [old, new].map(|target| target.beside_mode.as_deref().map(title_for))));
        edits.extend(edit("calibration", [old, new].map(|it| Some(if it.calibration { "yes" } else { "no" }))));
        edits.extend(self.encounter_edits(&old.scenario, &new.scenario));
        edits
    }

    fn encounter_edits(&self, old: &Value, new: &Value) -> Vec<String> {
        match [old, new].map(|json| Scenario::read(json, &self.rulesets)) {
            [Ok(old), Ok(new)] => scenario_differences(&old, &new),
            _ => Vec::new(),
        }
    }
}

/// What differs between two scenarios, of all that their fights use.
pub fn scenario_differences(old: &Scenario, new: &Scenario) -> Vec<String> {
    if let Some(systems) = edit("system", [old, new].map(|it| Some(it.ruleset.spec().title.clone()))) {
        return vec![systems];
    }
    let (mut found, mut rebuilt_sides) = (Vec::new(), Vec::new());
    for side in 0..2 {
        let groups = [old, new].map(|scenario| &scenario.sides[side].groups);
        if !groups[0].iter().map(|group| &group.base).eq(groups[1].iter().map(|group| &group.base)) {
            let [old, new] = groups.map(|groups| listed(&groups.iter().map(Group::label).collect::<Vec<_>>()));
            found.push(format!("{old} -> {new}"));
            rebuilt_sides.push(format!("sides[{side}].fighters"));
        }
    }
    // The rulesets word these better, and also know of table rows and house rules that come or go.
    let is_of_rules = |path: &str| ["rules", "formulas", "house_rules"].iter().any(|part| is_in(path, part));
    let of_rules = old.ruleset.differences(&new.ruleset).into_iter().filter(|it| is_of_rules(&it.path));
    found.extend(of_rules.map(|difference| difference.text));
    let earlier: HashMap<String, Value> = old.settings().into_iter().map(|it| (it.path, it.value)).collect();
    for Setting { path, subject, field, value } in new.settings() {
        let is_told = is_of_rules(&path) || rebuilt_sides.iter().any(|side| path.starts_with(side));
        if let Some(was) = earlier.get(&path).filter(|&was| *was != value && !is_told) {
            found.push(format!(
                "{subject}: {} {} -> {}",
                field.label.to_lowercase(),
                field.show(was),
                field.show(&value)
            ));
        }
    }
    found.extend(edit("fights", [old.trials, new.trials]));
    found.extend(edit("seed", [old.seed, new.seed]));
    found
}

fn heading_edits(names: [&String; 2], notes: [&String; 2]) -> Vec<String> {
    let renamed = edit("name", names.map(|name| Some(quoted(name))));
    renamed.into_iter().chain((notes[0] != notes[1]).then(|| "notes changed".to_owned())).collect()
}

fn edit<T: ToString>(label: &str, values: [Option<T>; 2]) -> Option<String> {
    let [old, new] = values.map(|value| value.map_or_else(|| "none".to_owned(), |value| value.to_string()));
    (old != new).then(|| format!("{label} {old} -> {new}"))
}
