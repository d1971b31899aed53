//! The whole workspace as JSON with every default spelled out, which is the body of a snapshot.

use serde_json::{Value, json};

use super::{GAMES, PARTIES, PROMPTS, SCENARIOS, TARGETS, Workspace, encounter};
use crate::engine::ruleset::SECTIONS;
use crate::engine::{Problems, Record, Ruleset, Rulesets, names};

const SYSTEMS: &str = "systems";
/// Where a game with a fault has what would be under `systems`.
const SET_ASIDE: &str = "set_aside";

impl Workspace {
    pub fn to_whole(&self) -> Value {
        let systems: Record = self.rulesets.iter().map(|it| (it.spec().key.to_owned(), it.to_json())).collect();
        let mut whole = json!({
            SYSTEMS: null,
            PARTIES: self.parties,
            SCENARIOS: self.scenarios,
            TARGETS: self.targets,
            PROMPTS: self.prompts,
        });
        whole[SYSTEMS] = Value::Object(systems);
        for (key, game) in &self.games {
            whole[GAMES][key] = json!(game);
            if self.has_faulty_game(key) {
                whole[GAMES][key][SET_ASIDE] = game.set_aside.clone();
            }
        }
        for encounter in self.encounters() {
            let mut spelled_out = encounter::spelled_out(&encounter.scenario, &self.rulesets);
            match encounter.user.item.split_once('.').unwrap_or_default() {
                (PARTIES, key) => whole[PARTIES][key]["side"] = spelled_out["sides"][0].take(),
                (shelf, key) => whole[shelf][key]["scenario"] = spelled_out,
            }
        }
        whole
    }

    /// Reads what [`to_whole`](Self::to_whole) wrote. A system that it does not mention came later, and is as shipped.
    pub fn from_whole(whole: &Value) -> Result<Self, Problems> {
        // A missing section would otherwise read as an empty one, and a restore would then empty the workspace's.
        require_objects(whole, &[SYSTEMS, PARTIES, SCENARIOS, TARGETS, PROMPTS])?;
        let members = |section: &'static str| whole[section].as_object().into_iter().flatten();
        let mut workspace = Self::bare(Rulesets::built_in());
        let mut problems = Problems::default();
        for (key, game) in members(GAMES) {
            let contents = game.get(SET_ASIDE).or(whole[SYSTEMS].get(key)).cloned().unwrap_or(json!({}));
            let opened = workspace.open_game(key, game, contents);
            problems
                .extend(opened.err().into_iter().flat_map(|it| it.under(&format!("{GAMES}.{}", names::key_for(key)))));
        }
        for (key, json) in members(SYSTEMS).filter(|(key, _)| whole[GAMES].get(key).is_none()) {
            let path = format!("{SYSTEMS}.{}", names::key_for(key));
            match read_ruleset(key, json) {
                Ok(ruleset) => workspace.set_ruleset(&ruleset),
                Err(faults) => problems.extend(faults.under(&path)),
            }
        }
        problems.or(())?;
        for shelf in [PARTIES, SCENARIOS, TARGETS, PROMPTS] {
            for (key, json) in members(shelf) {
                let item = format!("{shelf}.{key}");
                workspace.set_shelved(&item, json).map_err(|problems| problems.under(&item))?;
            }
        }
        Ok(workspace)
    }
}

fn read_ruleset(key: &str, json: &Value) -> Result<Ruleset, Problems> {
    let system = Rulesets::shipped(key).map_err(|message| Problems::one("", message))?;
    require_objects(json, &SECTIONS)?;
    let ruleset = system.with_whole(json)?;
    match ruleset.spec().default_mode.filter(|&mode| !ruleset.modes().contains_key(mode)) {
        Some(mode) => Err(Problems::one(format!("modes.{mode}"), "This is the default mode, and has to be there.")),
        None => Ok(ruleset),
    }
}

fn require_objects(json: &Value, sections: &[&str]) -> Result<(), Problems> {
    let mut problems = Problems::default();
    for &section in sections.iter().filter(|&section| !json[section].is_object()) {
        problems.add(section, "This section is missing, or is not an object in { }.");
    }
    problems.or(())
}
