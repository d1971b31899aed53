//! The alternative to the defender winning them.

use super::{ALTERNATIVES, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::rulebook::{Origin, Rule};

pub struct AttackerWinsTies;

impl Module for AttackerWinsTies {
    fn rule(&self) -> Rule {
        Rule::new(
            "attacker_wins_ties",
            "The attacker wins equal rolls",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that the defender wins when both roll the same number with the same grade. With this on, \
             the attacker does.",
        )
        .off()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.attacker_wins_ties = true;
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn an_equal_roll_hits_unless_its_grade_is_worse() {
        let bout = Bout::under("attacker_wins_ties");
        assert_eq!([bout.strike("40 40"), bout.strike("40 41")], [Some(4), None]);
        assert_eq!(bout.first("hand_to_hand", 39).strike("40 40"), None);
    }
}
