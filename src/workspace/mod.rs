//! The designer's workspace: their own games, every system's rules and library, saved parties and scenarios, targets and prompts.
//!
//! A [`Workspace`] is a plain value that shares its entries with its copies. Whatever is put into one is checked
//! first. It is made of *items*, such as `3d6.library.weapons.sword` or `targets.duel`, which are the unit of storage,
//! of conflicts and of partial restores. A *part* is an item, or the start of the names of several: `3d6.rules`.
//!
//! Like the engine, it has no I/O, clock or threads. Keeping it is the store's job.

mod edits;
mod encounter;
mod games;
mod items;
mod presets;
mod saved;
mod scenario_wording;
mod target;
mod undo;
mod usage;
mod whole;
mod wording;

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde_json::Value;

use crate::engine::names::{self, is_key, quoted};
use crate::engine::{Change, Problems, Ruleset, Rulesets};
pub use games::{GameHeading, OwnGame};
pub use items::{ABSENT, ItemChange, Revisions, is_in, short_hash};
pub use presets::presets_for;
pub use saved::{Party, SavedScenario};
pub use scenario_wording::scenario_differences;
pub use target::{Expectation, Holding, Quantity, Target};
pub use undo::undo;
pub use usage::{User, item_of};
pub use wording::ItemDifference;

pub const GAMES: &str = "games";
pub const PARTIES: &str = "parties";
pub const SCENARIOS: &str = "scenarios";
pub const TARGETS: &str = "targets";
pub const PROMPTS: &str = "prompts";

const MOST_ON_A_SHELF: usize = 1000;
const LONGEST_PROMPT: usize = 100_000;

/// Things of one sort, by key.
pub type Shelf<T> = IndexMap<String, Arc<T>>;

#[derive(Clone)]
pub struct Workspace {
    rulesets: Rulesets,
    games: Shelf<OwnGame>,
    parties: Shelf<Party>,
    scenarios: Shelf<SavedScenario>,
    targets: Shelf<Target>,
    prompts: Shelf<String>,
}

static BUILT_IN: LazyLock<Workspace> = LazyLock::new(|| {
    let mut workspace = Workspace::bare(Rulesets::built_in());
    for shipped in Rulesets::built_in().iter().flat_map(|ruleset| ruleset.system().targets()) {
        if let Err(problems) = workspace.put_target(&shipped.key, &Target::json_of(shipped)) {
            tracing::error!(target = shipped.key, %problems, "a built-in target is faulty");
        }
    }
    workspace
});

impl Workspace {
    /// What a new installation starts with.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    fn bare(rulesets: Rulesets) -> Self {
        let (games, parties, scenarios, targets, prompts) = Default::default();
        Self { rulesets, games, parties, scenarios, targets, prompts }
    }

    pub fn rulesets(&self) -> &Rulesets {
        &self.rulesets
    }

    pub fn parties(&self) -> &Shelf<Party> {
        &self.parties
    }

    pub fn scenarios(&self) -> &Shelf<SavedScenario> {
        &self.scenarios
    }

    pub fn targets(&self) -> &Shelf<Target> {
        &self.targets
    }

    /// The prompts that were edited or added. The defaults are the playtester's.
    pub fn prompts(&self) -> &Shelf<String> {
        &self.prompts
    }

    /// Changes one system's rules or library. A null for a whole entry deletes it.
    pub fn apply(&mut self, system: &str, changes: &[Change]) -> Result<(), Problems> {
        let ruleset = self.rulesets.get(system).map_err(|message| Problems::one("system", message))?;
        self.set_ruleset(&ruleset.with_changes(changes)?);
        Ok(())
    }

    pub fn set_ruleset(&mut self, ruleset: &Ruleset) {
        self.rulesets = self.rulesets.with(ruleset);
    }

    pub fn put_party(&mut self, key: &str, json: &Value) -> Result<(), Problems> {
        shelve(&mut self.parties, key, Party::read(json, &self.rulesets)?)
    }

    pub fn put_scenario(&mut self, key: &str, json: &Value) -> Result<(), Problems> {
        shelve(&mut self.scenarios, key, SavedScenario::read(json, &self.rulesets)?)
    }

    pub fn put_target(&mut self, key: &str, json: &Value) -> Result<(), Problems> {
        shelve(&mut self.targets, key, Target::read(json, &self.rulesets)?)
    }

    pub fn put_prompt(&mut self, key: &str, text: &str) -> Result<(), Problems> {
        if text.chars().count() > LONGEST_PROMPT {
            return Err(Problems::one("text", format!("Shorten the prompt to {LONGEST_PROMPT} characters.")));
        }
        shelve(&mut self.prompts, key, text.to_owned())
    }

    /// All that a static site gives away: the rules, the libraries, the games that can be played, and their scenarios.
    pub fn public_part(&self) -> Self {
        let (mut games, mut scenarios) = (self.games.clone(), self.scenarios.clone());
        games.retain(|key, _| !self.has_faulty_game(key));
        scenarios.retain(|_, saved| !self.has_faulty_game(&saved.system));
        Self { games, scenarios, ..Self::bare(self.rulesets.clone()) }
    }

    /// This workspace with every prompt spelled out: its own, and `defaults` for the rest.
    pub fn with_default_prompts(mut self, defaults: IndexMap<String, String>) -> Self {
        // A snapshot has to read back, so a file in `prompts/` that could not be saved here is left out of it.
        for (key, text) in defaults {
            if !self.prompts.contains_key(&key)
                && let Err(problems) = self.put_prompt(&key, &text)
            {
                tracing::warn!(prompt = key, %problems, "a default prompt is left out of the snapshot");
            }
        }
        self
    }

    /// This workspace with only the prompts that differ from `defaults`.
    pub fn without_default_prompts(mut self, defaults: &IndexMap<String, String>) -> Self {
        self.prompts.retain(|key, text| defaults.get(key) != Some(text));
        self
    }
}

fn shelve<T>(shelf: &mut Shelf<T>, key: &str, thing: T) -> Result<(), Problems> {
    if !is_key(key) || names::normalize(key) != key {
        let advice = format!("Use up to {} small letters, digits and underscores.", names::LONGEST_KEY);
        return Err(Problems::one("key", format!("{} cannot be a key. {advice}", quoted(key))));
    }
    if shelf.len() >= MOST_ON_A_SHELF && !shelf.contains_key(key) {
        return Err(Problems::one("", format!("There can be at most {MOST_ON_A_SHELF} of these. Delete some.")));
    }
    shelf.insert(key.to_owned(), Arc::new(thing));
    Ok(())
}
