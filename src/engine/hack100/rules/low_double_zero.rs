//! The alternative to 00 being the highest roll.

use super::{ALTERNATIVES, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::{DOUBLE_ZERO, Mechanics};
use crate::engine::rulebook::{Origin, Rule};

pub struct LowDoubleZero;

impl Module for LowDoubleZero {
    fn rule(&self) -> Rule {
        Rule::new(
            "low_double_zero",
            "00 ranks as 0",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that 00 ranks as 100 against a roll of the same grade. With this on, it ranks as 0. It \
             still fails.",
        )
        .off()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.double_zero_rank = 0;
        for scores in [&mut mechanics.failed, &mut mechanics.succeeded] {
            scores[DOUBLE_ZERO] = scores[DOUBLE_ZERO].ranked(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn double_zero_then_loses_to_every_other_fumble() {
        assert_eq!([Bout::brawl().strike("55 00"), Bout::under("low_double_zero").strike("55 00")], [None, Some(5)]);
    }
}
