//! What a form needs in order to offer the experiments on one scenario.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::settings;
use crate::engine::Simulation;
use crate::engine::result::Measurable;
use crate::engine::rulebook::{Field, Kind};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::{GroupId, Setting};
use crate::jobs::Stop;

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
    /// For a number, the values that a sweep tries by default.
    usual: Vec<Value>,
}

impl Offer {
    pub fn of(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario();
        let (ruleset, spec) = (&scenario.ruleset, scenario.ruleset.spec());
        let offered = |setting: Setting| {
            let is_number = matches!(setting.field.kind, Kind::Int { .. } | Kind::Decimal { .. });
            let usual = if is_number { settings::usual_values(ruleset, &setting) } else { Vec::new() };
            Offered { path: setting.path, subject: setting.subject, field: setting.field, value: setting.value, usual }
        };
        let names =
            |kind| ruleset.library(kind).iter().map(|(key, it)| (key.clone(), json!({"name": name_of(it)}))).collect();
        Self {
            system: spec.key.clone(),
            title: scenario.title(),
            mode: scenario.mode_record().map(|mode| name_of(mode).to_owned()),
            trials: scenario.precision.is_none().then(|| Stop::of(scenario).most),
            precision: scenario.precision,
            fighters: scenario.groups().map(|(id, group)| Line { id, path: id.path(), label: group.label() }).collect(),
            settings: settings::in_play(simulation).into_iter().map(offered).collect(),
            measures: simulation.measurables(),
            comparisons: if spec.comparisons.is_array() { spec.comparisons.clone() } else { json!([]) },
            library: spec.library.iter().map(|kind| (kind.key.clone(), names(&kind.key))).collect(),
        }
    }
}
