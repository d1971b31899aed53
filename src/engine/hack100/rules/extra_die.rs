//! A second tens die.

use super::{Module, OPTIONAL};
use crate::engine::dice::Dice;
use crate::engine::hack100::mechanics::{DOUBLE_ZERO, Mechanics};
use crate::engine::hack100::profile::{Candidate, ExtraDie, Profile};
use crate::engine::hack100::word;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct BonusAndPenaltyDice;

impl Module for BonusAndPenaltyDice {
    fn rule(&self) -> Rule {
        Rule::new(
            "extra_die",
            "Bonus and penalty dice",
            OPTIONAL,
            Origin::Published,
            "A roll with a bonus die rolls a second tens die and keeps the better result; with a penalty die, the \
             worse. We take better to mean what an opposed roll prefers, and let a bonus and a penalty cancel. \
             Give the dice to a fighter in the scenario.",
        )
        .off()
        .param(
            Field::choice(
                "keep",
                "A bonus die keeps",
                &[("better", "The better grade, and within it the winning roll."), ("lower", "The lower roll.")],
            )
            .help("While this rule is on, it also holds for a house rule's advantage."),
        )
    }

    fn placement_fields(&self) -> Vec<Field> {
        let options = [("none", ""), ("bonus", "Keep the better tens die."), ("penalty", "Keep the worse tens die.")];
        let fields = [("attack_die", "Extra attack die"), ("defense_die", "Extra defense die")];
        fields
            .map(|(key, label)| Field::choice(key, label, &options).section("Circumstances").turns_on("extra_die"))
            .to_vec()
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.bonus_die_keeps_lower = word(params, "keep") == "lower";
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        let die = |given: &str| ExtraDie { bonus: given == "bonus", penalty: given == "penalty" };
        profile.attack.extra_die = die(word(fighter.record, "attack_die"));
        profile.defense.extra_die = die(word(fighter.record, "defense_die"));
    }
}

/// The roll that is kept, and the one that is dropped if a second tens die is rolled.
#[inline(always)]
pub fn roll(
    mechanics: &Mechanics,
    extra: ExtraDie,
    first: u32,
    chance: i32,
    dice: &mut impl Dice,
) -> (u32, Option<u32>) {
    if !extra.applies() {
        return (first, None);
    }
    let second = match dice.die(10) % 10 * 10 + first % 10 {
        0 => DOUBLE_ZERO as u32,
        reading => reading,
    };
    let second_is_better = if mechanics.bonus_die_keeps_lower {
        second < first
    } else {
        mechanics.score(second, chance) > mechanics.score(first, chance)
    };
    if second_is_better == extra.bonus { (second, Some(first)) } else { (first, Some(second)) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::hack100::testing::Bout;

    #[test]
    fn a_bonus_die_keeps_the_better_result_and_a_penalty_die_the_worse() {
        let sling = |die| Bout::under("extra_die").first("weapon", "sling").first("attack_die", die);
        let rolls = ["72 d10=3", "12 d10=4", "42 d10=2", "40 d10=10"];
        assert_eq!(rolls.map(|rolls| sling("bonus").strike(rolls)), [Some(5), Some(6), Some(4), Some(6)]);
        assert_eq!(rolls.map(|rolls| sling("penalty").strike(rolls)), [None, Some(3), Some(6), None]);
        assert_eq!(sling("bonus").set("rules.extra_die.keep", "lower").strike("12 d10=4"), Some(3));
    }

    #[test]
    fn a_bonus_and_a_penalty_cancel() {
        let bout = Bout::under("extra_die").second("defense_die", "bonus");
        assert_eq!(bout.strike("32 71 d10=4"), None);
        assert_eq!(
            bout.set("house_rules.mud", json!({"roll": "defense", "effect": "disadvantage"})).strike("32 71"),
            Some(3)
        );
    }
}
