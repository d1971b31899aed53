//! The alternative to the lowest rolls doing no damage.

use super::{ALTERNATIVES, Module};
use crate::engine::hack100::mechanics::{DOUBLE_ZERO, Mechanics};
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct ZeroCountsTen;

impl Module for ZeroCountsTen {
    fn rule(&self) -> Rule {
        Rule::new(
            "zero_counts_ten",
            "A tens die of 0 counts 10",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that a tens die of 0 does no damage of its own. With this on, it does 10.",
        )
        .off()
        .param(Field::bool("only_double_zero", "Only on a roll of 00", false))
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.tens[DOUBLE_ZERO] = 10;
        if params["only_double_zero"] == false {
            mechanics.tens[..10].fill(10);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::Bout;

    #[test]
    fn zero_is_then_the_highest_face() {
        let bout = Bout::under("zero_counts_ten");
        assert_eq!(["09 60", "10 60", "00 99"].map(|rolls| bout.strike(rolls)), [Some(10), Some(1), Some(10)]);
        let bout = bout.set("rules.zero_counts_ten.only_double_zero", true);
        assert_eq!(["09 60", "00 99"].map(|rolls| bout.strike(rolls)), [Some(0), Some(10)]);
    }
}
