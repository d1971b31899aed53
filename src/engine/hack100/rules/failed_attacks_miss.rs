//! No damage from a failed roll.

use super::{ALTERNATIVES, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::{Mechanics, Score};
use crate::engine::rulebook::{Origin, Rule};

pub struct FailedAttacksMiss;

impl Module for FailedAttacksMiss {
    fn rule(&self) -> Rule {
        Rule::new(
            "failed_attacks_miss",
            "Failed attacks miss",
            ALTERNATIVES,
            Origin::Assumed,
            "An attack roll that fails misses, whatever the defense rolls. No damage then comes from failed \
             rolls, and fights last much longer.",
        )
        .off()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.least_hitting_score = Score::LEAST_SUCCESS;
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn a_failure_no_longer_beats_a_worse_defense() {
        let bout = Bout::under("failed_attacks_miss");
        assert_eq!(["91 55", "76 70", "35 70"].map(|rolls| bout.strike(rolls)), [None, None, Some(3)]);
        assert!(bout.rounds(1).play("d10=2 d10=1 | 91 55 | 60 10").says("an attack roll that fails always misses"));
    }
}
