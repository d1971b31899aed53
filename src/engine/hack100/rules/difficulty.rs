//! Easier and harder rolls.

use super::{Module, OPTIONAL};
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::hack100::whole;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct Difficulty;

impl Module for Difficulty {
    fn rule(&self) -> Rule {
        Rule::new(
            "difficulty",
            "Difficulty",
            OPTIONAL,
            Origin::Published,
            "Each step of difficulty takes 20 from the Ability, and each step of ease adds 20. Set the steps for \
             everyone here, or for one fighter in the scenario.",
        )
        .off()
        .param(Field::int("step", "Size of a step", 1..=100, 20))
        .param(steps("attack_difficulty", "Steps for all attacks"))
        .param(steps("defense_difficulty", "Steps for all defenses"))
    }

    fn placement_fields(&self) -> Vec<Field> {
        let fields = [("attack_difficulty", "Attack difficulty"), ("defense_difficulty", "Defense difficulty")];
        fields.map(|(key, label)| steps(key, label).section("Circumstances").turns_on("difficulty")).to_vec()
    }

    fn shape(&self, params: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        let modifier = |key| -whole(params, "step") * (whole(params, key) + whole(fighter.record, key));
        profile.attack.difficulty = modifier("attack_difficulty");
        profile.defense.difficulty = modifier("defense_difficulty");
    }
}

fn steps(key: &str, label: &str) -> Field {
    Field::int(key, label, -5..=5, 0).help("In steps. More is harder, and less than 0 is easier.")
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn a_step_moves_the_ability_by_twenty() {
        let hard = Bout::under("difficulty").first("weapon", "sling").first("attack_difficulty", 1);
        assert_eq!([hard.strike("30"), hard.strike("31")], [Some(5), None]);
        let easy = Bout::brawl().set("rules.difficulty.defense_difficulty", -1);
        assert_eq!([easy.strike("40 70"), easy.strike("40 71")], [None, Some(4)]);
    }

    #[test]
    fn steps_without_the_rule_do_nothing_but_warn() {
        let bout = Bout::brawl().first("weapon", "sling").first("attack_difficulty", 1);
        assert_eq!((bout.strike("50"), bout.warnings()), (Some(7), vec!["rule_off".to_owned()]));
    }
}
