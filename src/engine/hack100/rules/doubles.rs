//! Doubles make the best and the worst grade.

use super::{CORE, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::{DOUBLE_ZERO, Grade, Mechanics};
use crate::engine::rulebook::{Origin, Rule};

pub struct Doubles;

impl Module for Doubles {
    fn rule(&self) -> Rule {
        Rule::new(
            "doubles",
            "Criticals and fumbles",
            CORE,
            Origin::Published,
            "A double (11, 22 and so on) is a critical if it succeeds and a fumble if it fails. We assume that 00 \
             is a double, and that these grades do no more than decide opposed rolls.",
        )
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        for roll in (11..DOUBLE_ZERO).step_by(11).chain([DOUBLE_ZERO]) {
            mechanics.succeeded[roll] = mechanics.succeeded[roll].graded(Grade::Critical);
            mechanics.failed[roll] = mechanics.failed[roll].graded(Grade::Fumble);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn a_double_outranks_or_underranks_every_plain_roll() {
        assert_eq!(["11 50", "99 51", "51 00"].map(|rolls| Bout::brawl().strike(rolls)), [Some(1), None, Some(5)]);
    }

    #[test]
    fn without_the_rule_a_double_is_a_plain_roll() {
        let plain = Bout::brawl().set("rules.doubles", false);
        assert_eq!(["11 50", "99 51"].map(|rolls| plain.strike(rolls)), [None, Some(9)]);
    }
}
