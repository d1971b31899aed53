//! Who is in a fight, and who of them still stands.

use std::ops::{Index, IndexMut, Range};

use crate::engine::scenario::MOST_FIGHTERS_A_SIDE;

/// A power of two, so that masking an index replaces checking it.
const PLACES: usize = (2 * MOST_FIGHTERS_A_SIDE as usize).next_power_of_two();

/// A fighter's place in the roster, which lists the first side first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Who(u16);

/// Something for each fighter of the largest fight.
pub struct PerFighter<T>([T; PLACES]);

pub struct Roster {
    pub head_counts: [usize; 2],
    /// How many of each side are still in the fight.
    pub standing: [usize; 2],
    /// Those, in roster order. An index into this is a *place*.
    pub(super) order: PerFighter<Who>,
}

impl Who {
    #[inline(always)]
    pub fn at(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl From<Who> for usize {
    #[inline(always)]
    fn from(who: Who) -> Self {
        who.index()
    }
}

impl<T: Copy> PerFighter<T> {
    pub fn filled(value: T) -> Self {
        Self([value; PLACES])
    }
}

impl<T, I: Into<usize>> Index<I> for PerFighter<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.0[index.into() % PLACES]
    }
}

impl<T, I: Into<usize>> IndexMut<I> for PerFighter<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.0[index.into() % PLACES]
    }
}

impl Roster {
    pub(super) fn new(head_counts: [usize; 2]) -> Self {
        Self { head_counts, standing: head_counts, order: PerFighter(std::array::from_fn(Who::at)) }
    }

    #[inline(always)]
    pub(super) fn reset(&mut self) {
        self.standing = self.head_counts;
        for who in self.all() {
            self.order[who] = who;
        }
    }

    /// Every fighter, standing or not.
    #[inline(always)]
    pub fn all(&self) -> impl Iterator<Item = Who> + use<> {
        (0..self.head_counts[0] + self.head_counts[1]).map(Who::at)
    }

    #[inline(always)]
    pub fn side_of(&self, who: Who) -> usize {
        usize::from(who.index() >= self.head_counts[0])
    }

    #[inline(always)]
    pub fn at(&self, place: usize) -> Who {
        self.order[place]
    }

    /// The places of those standing on one side.
    #[inline(always)]
    pub fn places_of(&self, side: usize) -> Range<usize> {
        if side == 0 { 0..self.standing[0] } else { self.standing[0]..self.standing[0] + self.standing[1] }
    }

    #[inline(always)]
    pub fn all_places(&self) -> Range<usize> {
        0..self.standing[0] + self.standing[1]
    }

    /// Those standing on one side, in roster order.
    #[inline(always)]
    pub fn members(&self, side: usize) -> impl Iterator<Item = Who> + Clone {
        self.places_of(side).map(|place| self.order[place])
    }

    pub fn is_standing(&self, who: Who) -> bool {
        self.members(self.side_of(who)).any(|member| member == who)
    }

    /// Whether a side has nobody standing.
    #[inline(always)]
    pub fn is_decided(&self) -> bool {
        self.standing.contains(&0)
    }
}
