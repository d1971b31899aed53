//! A day: the scenario's own fight, then later encounters for its first side.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Group, GroupId, Scenario, Side};
use crate::engine::{Field, Record};

/// The first included.
pub const MOST_ENCOUNTERS: usize = 12;

/// One of a scenario's `then`.
#[derive(Clone, Debug)]
pub struct Encounter {
    /// It comes before the encounter.
    pub rest: Rest,
    pub foes: Side,
    /// The spec's `ground_fields`.
    pub field: Record,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rest {
    #[default]
    None,
    Short,
}

impl Rest {
    pub fn field() -> Field {
        let options = [("none", "Every wound carries over."), ("short", "The game says what a short rest restores.")];
        Field::choice("rest", "Rest before it", &options)
    }
}

impl Scenario {
    pub fn is_a_day(&self) -> bool {
        !self.then.is_empty()
    }

    /// The two sides, then the foes of each later encounter. A [`GroupId`] numbers them in this order.
    pub fn all_sides(&self) -> impl Iterator<Item = &Side> + Clone {
        self.sides.iter().chain(self.then.iter().map(|encounter| &encounter.foes))
    }

    pub fn side(&self, side: usize) -> &Side {
        side.checked_sub(2).map_or_else(|| &self.sides[side], |later| &self.then[later].foes)
    }

    /// Every group of every encounter, in roster order.
    pub fn all_groups(&self) -> impl Iterator<Item = (GroupId, &Group)> {
        let sides = self.all_sides().enumerate();
        sides.flat_map(|(side, it)| it.groups.iter().enumerate().map(move |(index, it)| (GroupId { side, index }, it)))
    }

    /// Over all its encounters.
    pub fn most_rounds(&self) -> u16 {
        self.max_rounds * (1 + self.then.len() as u16)
    }

    /// Each encounter as a fight of its own, whose fighters keep the names that they have in the day.
    pub fn encounters(&self) -> Vec<Self> {
        let mut names = self.roster().into_iter().map(|member| member.name);
        let party: Vec<String> = names.by_ref().take(self.sides[0].head_count() as usize).collect();
        let plain = Self { then: Vec::new(), ..self.clone() };
        let later = self.then.iter().map(|encounter| (&encounter.foes, &encounter.field));
        let fight = |(foes, field): (&Side, &Record)| Self {
            sides: [self.sides[0].clone(), foes.clone()],
            field: field.clone(),
            roster_names: party.iter().cloned().chain(names.by_ref().take(foes.head_count() as usize)).collect(),
            ..plain.clone()
        };
        std::iter::once((&self.sides[1], &self.field)).chain(later).map(fight).collect()
    }
}

/// The path of one of [`Scenario::all_sides`].
pub fn side_path(side: usize) -> String {
    side.checked_sub(2).map_or_else(|| format!("sides[{side}]"), |later| format!("then[{later}].foes"))
}

/// That side in the JSON that a scenario was written to.
pub fn side_in(json: &mut Value, side: usize) -> &mut Value {
    match side.checked_sub(2) {
        None => &mut json["sides"][side],
        Some(later) => &mut json["then"][later]["foes"],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::{Change, Rulesets, Scenario, Simulation};

    fn day(then: &serde_json::Value) -> serde_json::Value {
        json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit", "count": 2}]}], "then": then})
    }

    #[test]
    fn a_fault_of_a_later_encounter_has_its_path() {
        let paths = |then| {
            let problems = Simulation::read(&day(&then), &Rulesets::built_in()).err().unwrap();
            problems.iter().map(|problem| problem.path.clone()).collect::<Vec<_>>()
        };
        let foes = json!({"fighters": [{"base": "bandit"}]});
        assert_eq!(paths(json!({"foes": foes})), ["then"]);
        assert_eq!(paths(json!(vec![json!({"foes": foes}); 12])), ["then"]);
        assert_eq!(paths(json!([{"rest": "long"}])), ["then[0].rest", "then[0].foes.fighters"]);
        let torn = json!({"fighters": [{}], "tactics": ["hold", "kite"]});
        assert_eq!(paths(json!([{"foes": foes}, {"foes": torn}])), ["then[1].foes.tactics"]);
    }

    #[test]
    fn an_exported_day_carries_what_its_later_encounters_use() {
        let built_in = Rulesets::built_in();
        let layer = json!({"library": {"fighters": {"ogre": {"str": 6, "weapon": "axe"}}}});
        let home = built_in.with(&built_in.first().with_layer(&layer).unwrap());
        let foes = json!({"fighters": [{"base": "ogre", "arrives": 2}], "objective": {"survive": 4}});
        let then = json!([{"rest": "short", "foes": foes, "field": {"terrain": ["narrow"]}}]);
        let original = Simulation::read(&day(&then), &home).unwrap();
        assert_eq!(Simulation::built_in(&original.scenario().standalone()).result_of(1, 40), original.result_of(1, 40));
    }

    #[test]
    fn every_setting_of_a_later_encounter_can_be_changed_by_its_path() {
        let (json, rulesets) = (day(&json!([{"foes": {"fighters": [{"base": "bandit"}]}}])), Rulesets::built_in());
        let changes = [
            Change::new("then[0].rest", "short"),
            Change::new("then[0].foes.fighters[0].count", 3),
            Change::new("then[0].foes.objective.survive", 2),
            Change::new("then[0].field.distance", 4),
        ];
        let changed = super::super::apply_changes(&json, &changes, &rulesets).unwrap();
        let settings = Scenario::read(&changed, &rulesets).unwrap().settings();
        for Change { path, value } in changes {
            assert_eq!(settings.iter().find(|setting| setting.path == path).unwrap().value, value);
        }
    }
}
