//! The alternative to 00 being a fumble.

use super::{ALTERNATIVES, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::{DOUBLE_ZERO, Grade, Mechanics};
use crate::engine::rulebook::{Origin, Rule};

pub struct PlainDoubleZero;

impl Module for PlainDoubleZero {
    fn rule(&self) -> Rule {
        Rule::new(
            "plain_double_zero",
            "00 is not a double",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that 00 is a double, and so a fumble. With this on, it is a plain failure.",
        )
        .off()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.failed[DOUBLE_ZERO] = mechanics.failed[DOUBLE_ZERO].graded(Grade::Failure);
        mechanics.succeeded[DOUBLE_ZERO] = mechanics.succeeded[DOUBLE_ZERO].graded(Grade::Success);
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn double_zero_then_beats_every_other_failure() {
        assert_eq!([Bout::brawl().strike("00 98"), Bout::under("plain_double_zero").strike("00 98")], [None, Some(0)]);
    }
}
