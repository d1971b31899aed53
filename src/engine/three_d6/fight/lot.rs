//! Which side's rolls are made first in each step of a round. It is the first side's, unless written rules could tell.

use std::ops::Range;

use super::{Fight, Play, Who};
use crate::engine::dice::Dice;
use crate::engine::fight::Telling;

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub(super) fn draw_for_order(&mut self) {
        if P::FULL && self.plan.written.sees_order {
            self.is_second_first = self.arena.dice.die(2) == 2;
            self.tell_of_side(self.is_second_first.into(), format_args!("rolls first this round, by lot."));
        }
    }

    /// The side whose rolls are made first, or for 1 the other.
    #[inline(always)]
    pub fn side_in_turn(&self, turn: usize) -> usize {
        turn ^ usize::from(P::FULL && self.is_second_first)
    }

    /// These places of the roster, with those of the side that won the lot before the rest.
    #[inline(always)]
    pub(super) fn in_turn(&self, places: Range<usize>) -> impl Iterator<Item = usize> + use<P> {
        let Range { start, end } = places;
        let first =
            if self.side_in_turn(0) == 0 { start } else { self.arena.roster.places_of(1).start.clamp(start, end) };
        (first..first + end - start).map(move |place| if P::FULL && place >= end { place + start - end } else { place })
    }

    #[inline(always)]
    pub(super) fn everyone_in_turn(&mut self, mut act: impl FnMut(&mut Self, Who)) {
        for place in self.in_turn(self.arena.roster.all_places()) {
            act(self, self.arena.roster.at(place));
        }
    }
}
