//! A comparison that a host can make in place of running a routine that would do nothing.

use super::Routine;
use super::checked::Operator;

/// The routine has work to do only if the first operand less the second lies in a range, which may wrap round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub operands: [Operand; 2],
    lowest: i64,
    span: u64,
    /// What the routine comes to otherwise.
    pub otherwise: Routine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Operand {
    Zero,
    Round,
    /// One of the event's, by its place.
    Value(u8),
    Asked(u8, Whom),
    /// In the column of state that starts here.
    Kept(Whom, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Whom {
    Me,
    Foe,
}

impl Gate {
    /// Each side of the comparison is an operand and a number to add to it.
    pub fn new(left: (Operand, i32), comparison: Operator, right: (Operand, i32), otherwise: Routine) -> Self {
        let (tie, far) = (i64::from(right.1) - i64::from(left.1), 1 << 40);
        let (lowest, highest) = match comparison {
            Operator::Less => (-far, tie - 1),
            Operator::AtMost => (-far, tie),
            Operator::Equal => (tie, tie),
            _ => (tie + 1, tie - 1),
        };
        let span = (highest - lowest) as u64;
        if left.0 == Operand::Zero {
            return Self { operands: [right.0, left.0], lowest: -highest, span, otherwise };
        }
        Self { operands: [left.0, right.0], lowest, span, otherwise }
    }

    #[inline(always)]
    pub fn is_open(&self, first: i32, second: i32) -> bool {
        (i64::from(first) - i64::from(second) - self.lowest) as u64 <= self.span
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_open_exactly_when_its_comparison_holds_with_the_number_on_either_side() {
        let numbers = [i32::MIN, -4, -1, 0, 1, 3, i32::MAX];
        for comparison in [Operator::Less, Operator::AtMost, Operator::Equal, Operator::Unequal] {
            for (left, right) in numbers.into_iter().flat_map(|left| numbers.map(|right| (left, right))) {
                let gate = |left, right| Gate::new(left, comparison, right, Routine::Idle);
                let (live, holds) = ((Operand::Round, 0), comparison.apply(left, right) == 1);
                assert_eq!(gate(live, live).is_open(left, right), holds);
                assert_eq!(gate(live, (Operand::Zero, right)).is_open(left, 0), holds);
                assert_eq!(gate((Operand::Zero, left), live).is_open(right, 0), holds);
            }
        }
    }
}
