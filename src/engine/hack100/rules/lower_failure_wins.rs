//! The nearer miss wins.

use super::{ALTERNATIVES, Module};
use crate::engine::hack100::mechanics::{DOUBLE_ZERO, Grade, Mechanics, Score};
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct LowerFailureWins;

impl Module for LowerFailureWins {
    fn rule(&self) -> Rule {
        Rule::new(
            "lower_failure_wins",
            "The lower roll wins between failures",
            ALTERNATIVES,
            Origin::Assumed,
            "When attack and defense both fail, the lower roll wins. The heaviest blows then no longer come from \
             failing highest, though a failed roll can still hit, and still has a high tens die.",
        )
        .off()
        .param(Field::bool("fumbles_too", "Between fumbles too", true))
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        let applies = |score: &&mut Score| score.grade() == Grade::Failure || params["fumbles_too"] == true;
        for score in mechanics.failed.iter_mut().filter(applies) {
            *score = score.ranked(DOUBLE_ZERO as u8 - score.rank());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn only_the_order_of_failed_rolls_turns_round() {
        let bout = Bout::under("lower_failure_wins");
        assert_eq!(
            ["70 76", "76 70", "55 66", "35 06", "91 55"].map(|rolls| bout.strike(rolls)),
            [Some(7), None, Some(5), Some(3), Some(9)]
        );
        assert!(bout.clone().rounds(1).play("d10=2 d10=1 | 70 76 | 60 10").says("and the lower roll wins."));
        assert_eq!(bout.set("rules.lower_failure_wins.fumbles_too", false).strike("55 66"), None);
    }
}
