//! Who is in a fight, and who of them still stands.

use std::ops::{Index, IndexMut, Range};

use super::log::Status;
use super::targeting::Targeting;
use crate::engine::dice::Dice;
use crate::engine::scenario::MOST_FIGHTERS_A_SIDE;

/// A power of two, so that masking an index replaces checking it.
const PLACES: usize = (2 * MOST_FIGHTERS_A_SIDE as usize).next_power_of_two();

/// A fighter's place in the roster, which lists the first side first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Who(u16);

/// Something for each fighter of the largest fight.
pub struct PerFighter<T>([T; PLACES]);

pub struct Roster {
    pub head_counts: [usize; 2],
    /// How many of each side are still in the fight.
    pub standing: [usize; 2],
    /// Those, in roster order. An index into this is a *place*.
    pub(super) order: PerFighter<Who>,
    pub(super) fates: PerFighter<Fate>,
    /// How many of each side are yet to arrive.
    to_come: [usize; 2],
    /// How many of each side have stood in this fight.
    pub joined: [usize; 2],
    /// If a side's targeting is shuffled: everyone in the order drawn for this fight, and those of them who stand.
    drawn: Option<Box<[PerFighter<Who>; 2]>>,
}

/// What has become of a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate {
    pub status: Status,
    /// For one who is out or has fled, the round of that. It is 0 for one who was out before the fight.
    pub round: u16,
}

impl Fate {
    pub(super) const STANDING: Self = Self { status: Status::Standing, round: 0 };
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
    pub(super) fn new(head_counts: [usize; 2], shuffles: bool) -> Self {
        let in_order = || PerFighter(std::array::from_fn(Who::at));
        Self {
            head_counts,
            standing: head_counts,
            order: in_order(),
            fates: PerFighter::filled(Fate::STANDING),
            to_come: [0; 2],
            joined: head_counts,
            drawn: shuffles.then(|| Box::new([in_order(), in_order()])),
        }
    }

    #[inline(always)]
    pub(super) fn reset(&mut self) {
        self.standing = self.head_counts;
        for who in self.all() {
            (self.order[who], self.fates[who]) = (who, Fate::STANDING);
        }
    }

    /// Draws each side's order for shuffled targeting. This is no roll at the table, so it is not counted.
    pub(super) fn draw(&mut self, dice: &mut impl Dice) {
        let Some([drawn, _]) = self.drawn.as_deref_mut() else { return };
        for (first, count) in [(0, self.head_counts[0]), (self.head_counts[0], self.head_counts[1])] {
            for placed in 0..count {
                let other = first + if placed > 0 { dice.index_below(placed + 1) } else { 0 };
                drawn[first + placed] = drawn[other];
                drawn[other] = Who::at(first + placed);
            }
        }
    }

    /// Works out who stands, and in which place, from the fates.
    pub(super) fn line_up(&mut self) {
        (self.standing, self.to_come, self.joined) = ([0; 2], [0; 2], [0; 2]);
        for who in self.all() {
            let (Fate { status, round }, side) = (self.fates[who], self.side_of(who));
            self.order[self.standing[0] + self.standing[1]] = who;
            self.standing[side] += usize::from(status == Status::Standing);
            self.to_come[side] += usize::from(status == Status::Waiting);
            self.joined[side] += usize::from(status == Status::Standing || round > 0);
        }
        self.line_up_as_drawn();
    }

    #[inline(always)]
    pub(super) fn line_up_as_drawn(&mut self) {
        let Some([drawn, standing]) = self.drawn.as_deref_mut() else { return };
        let mut kept = 0_usize;
        for place in 0..self.head_counts[0] + self.head_counts[1] {
            standing[kept] = drawn[place];
            kept += usize::from(self.fates[drawn[place]].status == Status::Standing);
        }
    }

    #[inline(always)]
    pub fn fate(&self, who: Who) -> Fate {
        self.fates[who]
    }

    /// Who is in a place, for a side that picks its targets so. Its own ranks and its list of foes both go by this.
    #[inline(always)]
    pub fn at_for(&self, targeting: Targeting, place: usize) -> Who {
        match self.drawn.as_deref() {
            Some([_, standing]) if targeting == Targeting::Shuffled => standing[place],
            _ => self.order[place],
        }
    }

    /// It has nobody standing, and nobody to come.
    #[inline(always)]
    pub fn is_beaten(&self, side: usize) -> bool {
        self.standing[side] + self.to_come[side] == 0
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
        self.fates[who].status == Status::Standing
    }

    /// Whether a side is beaten.
    #[inline(always)]
    pub fn is_decided(&self) -> bool {
        self.is_beaten(0) || self.is_beaten(1)
    }

    /// Whether a side has nobody standing. A round is played even so while someone is yet to arrive.
    #[inline(always)]
    pub fn lacks_a_side(&self) -> bool {
        self.standing.contains(&0)
    }
}
