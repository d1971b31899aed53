//! The d100 that every attack and defense rolls.

use super::{CORE, Module};
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::hack100::whole;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Problems, Record};

pub struct TaskRoll;

impl Module for TaskRoll {
    fn rule(&self) -> Rule {
        Rule::new(
            "task_roll",
            "Task roll",
            CORE,
            Origin::Published,
            "Roll d100, and succeed at or under the Ability. Whatever the Ability, 01 to 05 succeed and 96 to 00 \
             fail. A Bonus is the tens digit of an Ability.",
        )
        .always_on()
        .param(Field::int("always_succeeds", "Always succeeds up to", 0..=99, 5))
        .param(Field::int("always_fails", "Always fails from", 1..=101, 96).help("101 lets every roll succeed."))
    }

    fn check(&self, params: &Record, problems: &mut Problems) {
        let succeeds = whole(params, "always_succeeds");
        if whole(params, "always_fails") <= succeeds {
            let message = format!("Rolls up to {succeeds} always succeed, so they cannot always fail. Enter more.");
            problems.add("rules.task_roll.always_fails", message);
        }
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.least_chance = whole(params, "always_succeeds");
        mechanics.greatest_chance = whole(params, "always_fails") - 1;
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn a_roll_succeeds_at_or_under_the_ability() {
        let sling = Bout::brawl().first("weapon", "sling");
        assert_eq!([sling.strike("50"), sling.strike("51")], [Some(7), None]);
    }

    #[test]
    fn the_lowest_rolls_always_succeed_and_the_highest_always_fail() {
        let sling = |ranged: i32| Bout::brawl().first("weapon", "sling").first("ranged", ranged);
        assert_eq!([sling(0).strike("05"), sling(0).strike("06")], [Some(2), None]);
        assert_eq!(["95", "96", "00"].map(|roll| sling(100).strike(roll)), [Some(11), None, None]);
    }

    #[test]
    fn the_two_bands_cannot_overlap() {
        let problems = Bout::brawl().set("rules.task_roll.always_fails", 5).problems();
        assert!(problems.to_string().starts_with("rules.task_roll.always_fails: "), "{problems}");
    }
}
