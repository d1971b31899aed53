//! How a side's fighters choose among the foes that they can attack. The choices are the same in every system.

use std::cmp::Reverse;

use serde::Deserialize;

use super::Who;
use crate::engine::Field;
use crate::engine::dice::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Targeting {
    Spread,
    Focus,
    Strongest,
    Random,
    /// As `Spread`, over lists in the order of [`Roster::at_for`](super::Roster::at_for).
    Shuffled,
}

/// One way of targeting applied to one list of foes, for any number of fighters to pick from.
#[derive(Clone, Copy)]
pub struct Choices {
    targeting: Targeting,
    count: usize,
    /// The one that `focus` or `strongest` takes.
    favourite: Option<usize>,
}

impl Choices {
    /// The target's place in the list, for the fighter who is number `rank` among those standing on its side.
    #[inline(always)]
    pub fn pick(self, rank: usize, dice: &mut impl Dice) -> Option<usize> {
        match self.targeting {
            Targeting::Spread | Targeting::Shuffled if rank < self.count => Some(rank),
            Targeting::Spread | Targeting::Shuffled => rank.checked_rem(self.count),
            // This is the fighter's whim, not a roll at the table, so it is not counted.
            Targeting::Random if self.count > 1 => Some(dice.index_below(self.count)),
            Targeting::Random => self.count.checked_sub(1),
            Targeting::Focus | Targeting::Strongest => self.favourite,
        }
    }
}

impl Targeting {
    pub const SHUFFLED: &str = "shuffled";

    /// Whether its picks stay the same until someone falls or a sheet changes.
    #[inline(always)]
    pub fn is_steady(self) -> bool {
        matches!(self, Self::Spread | Self::Shuffled | Self::Strongest)
    }

    /// `wounds` and `attack` say how wounded and how strong a foe is.
    #[inline(always)]
    pub fn among(
        self,
        foes: impl ExactSizeIterator<Item = Who>,
        wounds: impl Fn(Who) -> i32,
        attack: impl Fn(Who) -> i32,
    ) -> Choices {
        let count = foes.len();
        let favourite = match self {
            Self::Spread | Self::Shuffled | Self::Random => None,
            Self::Focus => foes.enumerate().min_by_key(|&(_, foe)| Reverse(wounds(foe))),
            Self::Strongest => foes.enumerate().min_by_key(|&(_, foe)| Reverse(attack(foe))),
        };
        Choices { targeting: self, count, favourite: favourite.map(|(place, _)| place) }
    }

    pub fn field() -> Field {
        let options = [
            ("spread", "The first fighter takes the first foe, the second the second, and so on around."),
            ("focus", "Everyone takes the most wounded foe."),
            ("strongest", "Everyone takes the foe with the best attack."),
            ("random", "Each takes any foe, anew each round."),
            (
                Self::SHUFFLED,
                "As spread, with both rosters in an order drawn for each fight, so that yours does not decide.",
            ),
        ];
        Field::choice("targeting", "Targeting", &options).help("Ties go to the earlier in the roster.")
    }
}
