//! The workspace as edits over the built-in one: one for each item that differs from it.
//!
//! An edit holds only the members that the designer changed, so a later release's corrections reach all the others.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::items::place;
use super::{GAMES, ItemChange, PARTIES, PROMPTS, SCENARIOS, Shelf, TARGETS, Workspace, is_in};
use crate::engine::{Problems, Ruleset};

impl Workspace {
    /// The built-ins with edits over them, each under the name of its item.
    pub fn from_edits(edits: &[(String, Value)]) -> Result<Self, Problems> {
        let mut workspace = Self::built_in().clone();
        for built_in in Self::built_in().rulesets.iter() {
            let system = &built_in.spec().key;
            let edited = layered(built_in, within(edits, system).collect());
            workspace.set_ruleset(&edited.map_err(|problems| problems.under(system))?);
        }
        for (key, game) in within(edits, GAMES) {
            let mut contents = json!({});
            within(edits, key).for_each(|(path, value)| place(&mut contents, path, value.clone()));
            workspace.open_game(key, game, contents).map_err(|problems| problems.under(&format!("{GAMES}.{key}")))?;
        }
        workspace.fill_shelves(edits)?;
        Ok(workspace)
    }

    /// Takes parties, scenarios, targets and prompts as they were kept, with no check.
    pub(super) fn fill_shelves(&mut self, edits: &[(String, Value)]) -> Result<(), Problems> {
        fill(&mut self.parties, PARTIES, edits)?;
        fill(&mut self.scenarios, SCENARIOS, edits)?;
        fill(&mut self.targets, TARGETS, edits)?;
        fill(&mut self.prompts, PROMPTS, edits)
    }

    /// The edit that gives an item the value that it has here. One that is as it was shipped needs none.
    pub fn edit_of(&self, item: &str) -> Option<Value> {
        let own = self.locate(item).map(|(ruleset, _)| ruleset).filter(|ruleset| ruleset.own_game().is_some());
        let blank = own.map(|ruleset| Self::bare(Self::built_in().rulesets.with(ruleset.built_in())));
        let (built_in, value) = (blank.as_ref().unwrap_or(Self::built_in()), self.item(item).unwrap_or_default());
        let shipped = Some(built_in.item(item).unwrap_or_default()).filter(|shipped| *shipped != value)?;
        if built_in.locate(item).is_none() {
            return Some(value);
        }
        let enabled = value.get("enabled").cloned();
        let mut edit = ItemChange { item: String::new(), before: shipped, after: value }.trimmed().after;
        // In a layer, parameters alone would turn a rule on.
        if let Some(enabled) = enabled {
            edit["enabled"] = enabled;
        }
        Some(edit)
    }
}

/// The edits of a part, by their paths within it.
fn within<'a>(edits: &'a [(String, Value)], part: &'a str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    edits.iter().filter_map(move |(item, value)| Some((item.strip_prefix(part)?.strip_prefix('.')?, value)))
}

fn layered(built_in: &Ruleset, mut edits: Vec<(&str, &Value)>) -> Result<Ruleset, Problems> {
    // Deletions go first, since they make room for the additions.
    edits.sort_by_key(|(_, value)| !value.is_null());
    let mut layer = json!({});
    edits.iter().for_each(|(path, value)| place(&mut layer, path, (*value).clone()));
    built_in.with_items(layer).or_else(|problems| {
        // A later release may ship something that needs an entry which the designer had deleted. It comes back.
        let count = edits.len();
        edits.retain(|(path, value)| !value.is_null() || !problems.iter().any(|problem| is_in(&problem.path, path)));
        if edits.len() < count { layered(built_in, edits) } else { Err(problems) }
    })
}

/// These were checked when they were saved. One that a later release cannot run says so then, and stays editable.
fn fill<T: DeserializeOwned>(shelf: &mut Shelf<T>, part: &str, edits: &[(String, Value)]) -> Result<(), Problems> {
    for (key, value) in within(edits, part) {
        let unreadable = |error: serde_json::Error| Problems::one(format!("{part}.{key}"), error.to_string());
        match value {
            Value::Null => shelf.shift_remove(key),
            value => shelf.insert(key.to_owned(), Arc::new(T::deserialize(value).map_err(unreadable)?)),
        };
    }
    Ok(())
}
