//! Whether a result still holds: what it used, against what its scenario would use now.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Studio;
use crate::engine::ruleset::{GAME, SECTIONS};
use crate::engine::{Problems, Rulesets, Scenario};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ThenAndNow {
    /// The `scenario` of a run's or an experiment's result.
    #[schema(value_type = Object)]
    used: Value,
    /// The scenario as it is now, over the rules in force.
    #[schema(value_type = Object)]
    scenario: Value,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Staleness {
    /// Whether the scenario now has faults. Then nothing else is compared.
    is_faulty: bool,
    /// Whether who fights, where or how often has changed. A scenario without a seed goes with any.
    encounter_changed: bool,
    /// How the rules, and the modes and library entries that the result used, have changed. Notes do not count.
    rule_changes: Vec<String>,
}

impl Studio {
    pub fn changes_since(&self, asked: &ThenAndNow) -> Result<Staleness, Problems> {
        Staleness::of(&asked.used, &asked.scenario, &self.rulesets)
    }
}

impl Staleness {
    fn of(used: &Value, scenario: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        let then = Scenario::read(used, rulesets).map_err(|problems| problems.under("used"))?;
        let Ok(now) = Scenario::read(scenario, rulesets) else {
            return Ok(Self { is_faulty: true, ..Self::default() });
        };
        if then.ruleset.spec().key != now.ruleset.spec().key {
            return Ok(Self { encounter_changed: true, ..Self::default() });
        }
        let was_used = |path: &str| match path.split('.').collect::<Vec<_>>()[..] {
            [_, _, .., "notes"] => false,
            ["library", kind, key, ..] => !used["library"][kind][key].is_null(),
            ["modes", key, ..] => !used["modes"][key].is_null(),
            _ => true,
        };
        let differences = then.ruleset.differences(&now.ruleset).into_iter();
        Ok(Self {
            is_faulty: false,
            rule_changes: differences.filter(|it| was_used(&it.path)).map(|it| it.text).collect(),
            encounter_changed: encounter(&then, then.seed) != encounter(&now, now.seed.or(then.seed)),
        })
    }
}

fn encounter(scenario: &Scenario, seed: Option<u64>) -> Value {
    let mut json = Scenario { seed, notes: String::new(), ..scenario.clone() }.standalone();
    if let Some(members) = json.as_object_mut() {
        members.retain(|key, _| key != GAME && !SECTIONS.contains(&key.as_str()));
    }
    json
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn duel(more: &Value) -> Value {
        let mut duel = json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]});
        duel.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        duel
    }

    /// After a run of the duel on seed 1, a layer is put into the workspace and the scenario gets `more`.
    fn since(layer: &Value, more: &Value) -> Staleness {
        let built_in = Rulesets::built_in();
        let used = Scenario::read(&duel(&json!({"seed": 1})), &built_in).unwrap().standalone();
        Staleness::of(&used, &duel(more), &built_in.with(&built_in.first().with_layer(layer).unwrap())).unwrap()
    }

    #[test]
    fn the_same_fight_written_otherwise_is_no_change() {
        let spelled_out = json!({"seed": "1", "mode": "Simple", "name": " ", "notes": "New", "rules": {"luck": false}});
        assert_eq!(since(&json!({}), &spelled_out), Staleness::default());
        let idle = json!({"library": {"weapons": {"spear": {"damage": 9}}, "fighters": {"roshan": {"notes": "New"}}}});
        assert_eq!(since(&idle, &json!({})), Staleness::default());
        assert_eq!(since(&json!({"rules": {"luck": true}}), &json!({"rules": {"luck": false}})), Staleness::default());
    }

    #[test]
    fn a_change_to_what_was_used_is_named() {
        let changes =
            since(&json!({"library": {"weapons": {"sword": {"damage": 9}}}, "rules": {"luck": true}}), &json!({}));
        assert_eq!(changes.rule_changes, ["Luck: off -> on", "Sword: damage 4 -> 9"]);
        assert!(!changes.encounter_changed);
        assert!(since(&json!({}), &json!({"seed": 2})).encounter_changed);
        assert!(since(&json!({"library": {"fighters": {"roshan": null}}}), &json!({})).is_faulty);
    }
}
