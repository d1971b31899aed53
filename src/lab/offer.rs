//! What a form needs in order to offer the experiments on one scenario.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::search::settings_of_the_game;
use super::settings;
use super::tournament::is_split;
use crate::engine::result::Measurable;
use crate::engine::rulebook::{Field, Kind};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::{Ruleset, Simulation, is_in_use};
use crate::jobs::Stop;
use crate::workspace::{Target, Workspace};

#[derive(Serialize, ToSchema)]
#[schema(as = ExperimentOptions)]
pub struct Offer {
    system: String,
    title: String,
    /// The name of the mode, in a system that has them.
    mode: Option<String>,
    /// The number of fights that it asks for, unless it gives a precision.
    trials: Option<u64>,
    precision: Option<f64>,
    fighters: Vec<Line>,
    /// All that can be changed and can matter in this fight.
    settings: Vec<Offered>,
    /// What a sweep, a balance search or a target can measure beyond the usual figures.
    measures: Vec<Measurable>,
    /// The fields of a fighter that share out something of the mode's, such as its actions: the label of each key.
    #[schema(value_type = Object)]
    splits: IndexMap<String, String>,
    /// The system's usual variants.
    #[schema(value_type = Vec<Object>)]
    comparisons: Value,
    /// The `name` of each entry, by kind and key.
    #[schema(value_type = Object)]
    library: IndexMap<String, Value>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = RosterLine)]
struct Line {
    #[serde(flatten)]
    id: GroupId,
    path: String,
    label: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ExperimentSetting)]
struct Offered {
    path: String,
    /// The fighter, side, rule or piece of gear that it belongs to.
    subject: String,
    #[schema(value_type = Object)]
    field: Field,
    value: Value,
    /// Whether a build can spend points on it.
    is_stat: bool,
    /// For a number, the values that a sweep tries by default.
    usual: Vec<Value>,
}

/// What a search for targets can be asked in one game.
#[derive(Serialize, ToSchema)]
#[schema(as = SearchTargetOptions)]
pub struct TargetOffer {
    /// The `key` and `name` of each that is pinned.
    #[schema(value_type = Vec<Object>)]
    targets: Vec<Value>,
    /// Those of the rules and of the library entries that the targets use.
    settings: Vec<Offered>,
}

impl TargetOffer {
    pub fn of(workspace: &Workspace, ruleset: &Ruleset) -> Self {
        let pinned = || workspace.targets().iter().filter(|(_, target)| target.system == ruleset.spec().key);
        let read = |target: &Target| Simulation::read(&target.scenario, workspace.rulesets()).ok().map(Arc::new);
        let scenes: Vec<_> = pinned().filter_map(|(_, target)| read(target)).collect();
        let eras: Vec<_> = scenes.iter().flat_map(|scene| scene.eras()).collect();
        let all = settings_of_the_game(&scenes, ruleset, workspace.rulesets());
        Self {
            targets: pinned().map(|(key, target)| json!({"key": key, "name": target.name})).collect(),
            settings: all
                .into_iter()
                .filter(|it| is_in_use(it.field.era, &eras))
                .map(|it| Offered::of(ruleset, it))
                .collect(),
        }
    }
}

impl Offered {
    fn of(ruleset: &Ruleset, setting: Setting) -> Self {
        let is_number = matches!(setting.field.kind, Kind::Int { .. } | Kind::Decimal { .. });
        let usual = if is_number { settings::usual_values(ruleset, &setting) } else { Vec::new() };
        let is_stat = settings::is_stat(ruleset.spec(), &setting);
        Self {
            path: setting.path,
            subject: setting.subject,
            field: setting.field,
            value: setting.value,
            is_stat,
            usual,
        }
    }
}

impl Offer {
    pub fn of(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario();
        let (ruleset, spec) = (&scenario.ruleset, scenario.ruleset.spec());
        let names =
            |kind| ruleset.library(kind).iter().map(|(key, it)| (key.clone(), json!({"name": name_of(it)}))).collect();
        Self {
            system: spec.key.clone(),
            title: scenario.title(),
            mode: scenario.mode_record().map(|mode| name_of(mode).to_owned()),
            trials: scenario.precision.is_none().then(|| Stop::of(scenario).most),
            precision: scenario.precision,
            fighters: scenario.groups().map(|(id, group)| Line { id, path: id.path(), label: group.label() }).collect(),
            settings: settings::in_play(simulation).into_iter().map(|it| Offered::of(ruleset, it)).collect(),
            splits: spec
                .group_fields()
                .into_iter()
                .filter(|it| is_split(scenario, it))
                .map(|it| (it.key, it.label))
                .collect(),
            measures: simulation.measurables(),
            comparisons: if spec.comparisons.is_array() { spec.comparisons.clone() } else { json!([]) },
            library: spec.library.iter().map(|kind| (kind.key.clone(), names(&kind.key))).collect(),
        }
    }
}
