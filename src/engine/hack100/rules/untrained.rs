//! What stands in for an Ability that a fighter lacks.

use super::{CORE, Module};
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::hack100::whole;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct Untrained;

impl Module for Untrained {
    fn rule(&self) -> Rule {
        Rule::new(
            "untrained",
            "Abilities not given",
            CORE,
            Origin::Assumed,
            "An Ability that a fighter leaves empty counts as 30.",
        )
        .always_on()
        .param(Field::int("ability", "Counts as", 0..=100, 30))
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.untrained = whole(params, "ability");
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::hack100::testing::Bout;

    #[test]
    fn an_ability_left_empty_takes_the_stated_value() {
        let bout = Bout::brawl().set("sides[0].fighters[0]", json!({"weapon": "sling"}));
        assert_eq!([bout.strike("30"), bout.strike("31")], [Some(5), None]);
        assert_eq!(bout.set("rules.untrained.ability", 31).strike("31"), Some(5));
    }
}
