//! A scenario while it is being edited: checking it without a fight, and taking it from and to a file.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Studio;
use super::catalog::Catalog;
use super::{Download, seeded};
use crate::engine::rulebook::{Step, entries, value_at};
use crate::engine::ruleset::{Difference, GAME};
use crate::engine::system::Sheet;
use crate::engine::{Field, Problem, Problems, Rulesets, Scenario, Simulation, Warning};
use crate::formats::text;

/// The parts of a scenario that can add to what its forms offer.
const ADDING_SECTIONS: [&str; 5] = [GAME, "custom_stats", "modes", "house_rules", "library"];

/// What can be said of a scenario without running it.
#[derive(Serialize, ToSchema)]
pub struct CheckedScenario {
    /// Every fault. With none, the scenario can be run.
    problems: Vec<Problem>,
    /// Null if there are problems.
    preview: Option<ScenarioPreview>,
}

#[derive(Serialize, ToSchema)]
struct ScenarioPreview {
    title: String,
    sides: Vec<SidePreview>,
    /// The foes of a day's later encounters.
    later_foes: Vec<SidePreview>,
    /// The eras whose rules and fields can change this fight.
    eras: Vec<&'static str>,
    warnings: Vec<Warning>,
    /// The keys of the abilities that its fighters and their gear have.
    abilities: Vec<String>,
    /// Where the scenario's rules and library entries differ from those in force.
    overrides: Vec<Difference>,
    /// The system's `placement_fields` under the scenario's own rules, which can change them.
    #[schema(value_type = Vec<Object>)]
    placement_fields: Vec<Field>,
}

#[derive(Serialize, ToSchema)]
struct SidePreview {
    name: String,
    head_count: u32,
    /// One for each line of the side's `fighters`.
    sheets: Vec<Sheet>,
}

/// A scenario file, made ready for editing.
#[derive(Serialize, ToSchema)]
pub struct LoadedScenario {
    /// The shortest scenario that gives the file's fight under the rules in force, with the file's own unused modes and
    /// library entries. A seed of 2^53 or more is a string.
    #[schema(value_type = Object)]
    scenario: Value,
    /// The system with the scenario's own entries in it, if it has any.
    catalog: Option<Catalog>,
}

impl Studio {
    pub fn check_scenario(&self, scenario: &Value) -> CheckedScenario {
        match ScenarioPreview::of(scenario, &self.rulesets) {
            Ok(preview) => CheckedScenario { problems: Vec::new(), preview: Some(preview) },
            Err(problems) => CheckedScenario { problems: problems.into_iter().collect(), preview: None },
        }
    }

    /// The system with the scenario's own entries in it, even if the scenario has faults.
    pub fn catalog_of_scenario(&self, scenario: &Value) -> Result<Catalog, Problems> {
        Ok(Catalog::of(&Scenario::sound_rules(scenario, &self.rulesets)?))
    }

    /// A file that runs the same anywhere.
    pub fn export_scenario(&self, scenario: &Value) -> Result<Download, Problems> {
        let simulation = Simulation::read(scenario, &self.rulesets)?;
        let scenario = simulation.scenario();
        Ok(Download::new(&format!("{} scenario", scenario.title()), "json", format!("{:#}\n", scenario.standalone())))
    }

    pub fn load_scenario(&self, file: &[u8]) -> Result<LoadedScenario, Problems> {
        let rulesets = &self.rulesets;
        let json = text::read_json(file).map_err(Into::<Problems>::into)?;
        let (shortest, fuller) = for_editing(&json, rulesets)?;
        // An unused fighter of a standalone file may carry built-in gear that the workspace has deleted.
        let (read, scenario) = match Scenario::read(&fuller, rulesets) {
            Ok(read) => (read, fuller),
            Err(_) => (Scenario::read(&shortest, rulesets)?, shortest),
        };
        let adds = ADDING_SECTIONS.iter().any(|section| scenario.get(section).is_some());
        Ok(LoadedScenario { scenario, catalog: adds.then(|| Catalog::of(&read.ruleset)) })
    }
}

/// The shortest scenario that gives the `file`'s fight, and that with the modes and library entries put back that the
/// file defines and its fight does not use.
fn for_editing(file: &Value, rulesets: &Rulesets) -> Result<(Value, Value), Problems> {
    let read = Scenario::read(file, rulesets)?;
    let shortest = seeded(read.relative_to(rulesets), read.seed);
    let (ruleset, mut fuller) = (&read.ruleset, shortest.clone());
    let mut layer = ruleset.additions_over(read.counterpart(rulesets));
    let kinds = ruleset.spec().library.iter().map(|kind| vec!["library", &kind.key]);
    for section in kinds.chain([vec!["modes"]]) {
        let steps: Vec<Step> = section.iter().map(|&key| Step::Key(key.to_owned())).collect();
        let in_file = entries(value_at(file, &steps).unwrap_or(&Value::Null), "", &mut Problems::default());
        let Value::Object(added) = section.iter().fold(&mut layer, |place, step| &mut place[step]).take() else {
            continue;
        };
        for (key, entry) in added.into_iter().filter(|(key, _)| in_file.contains_key(key)) {
            section.iter().fold(&mut fuller, |place, step| &mut place[step])[key] = entry;
        }
    }
    Ok((shortest, fuller))
}

impl ScenarioPreview {
    fn of(scenario: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        let simulation = Simulation::read(scenario, rulesets)?;
        let scenario = simulation.scenario();
        let mut sides: Vec<SidePreview> = (scenario.all_sides())
            .map(|side| SidePreview { name: side.name.clone(), head_count: side.head_count(), sheets: Vec::new() })
            .collect();
        for (id, group) in scenario.all_groups() {
            let sheet = scenario.ruleset.sheet(&group.values).map_err(|problems| problems.under(&id.path()))?;
            sides[id.side].sheets.push(sheet);
        }
        Ok(Self {
            title: scenario.title(),
            later_foes: sides.split_off(2),
            sides,
            eras: simulation.eras(),
            warnings: simulation.warnings().to_vec(),
            abilities: Vec::from_iter(scenario.abilities_carried()),
            overrides: scenario.overrides(rulesets),
            placement_fields: scenario.ruleset.spec().placement_fields.clone(),
        })
    }
}
