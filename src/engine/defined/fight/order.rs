//! Who acts when.

use std::cmp::Reverse;

use super::{At, Fight, Thrower};
use crate::engine::fight::{Sink, Telling, Who};

impl<D: Thrower, S: Sink> Fight<'_, D, S> {
    #[inline(always)]
    pub(super) fn find_order(&mut self) {
        let order = self.plan.game.file.order;
        if order.is_once && !self.turns.is_empty() {
            return;
        }
        self.turns.clear();
        if order.is_by_side {
            return self.order_sides();
        }
        for place in self.field.arena.roster.all_places() {
            let who = self.field.arena.roster.at(place);
            let rank = self.rank_of(who);
            self.turns.push((rank, who));
        }
        if let [first, second] = self.turns[..] {
            // Most fights are duels, and this spares them a branch that goes either way.
            let swaps = first.0 < second.0;
            self.turns[usize::from(swaps)] = first;
            self.turns[usize::from(!swaps)] = second;
        } else {
            self.turns.sort_unstable_by_key(|&(rank, who)| (Reverse(rank), who));
        }
        if !order.is_together {
            let dice = &mut self.field.arena.dice;
            for tied in self.turns.chunk_by_mut(|one, other| one.0 == other.0) {
                (1..tied.len()).for_each(|place| tied.swap(place, dice.index_below(place + 1)));
            }
        }
    }

    #[inline(always)]
    fn rank_of(&mut self, who: Who) -> i32 {
        self.machine.values()[0] = 0;
        self.raise(At::Order, who, None);
        self.machine.values()[0]
    }

    /// Gives a latecomer its place in an order that was settled once.
    pub(super) fn join_the_order(&mut self, who: Who) {
        let order = self.plan.game.file.order;
        if !order.is_once || self.turns.is_empty() {
            return;
        }
        let goes_first = self.field.arena.roster.side_of(who) == self.first_side;
        let rank = if order.is_by_side { i32::from(goes_first) } else { self.rank_of(who) };
        let tied = self.turns.partition_point(|turn| turn.0 > rank)..self.turns.partition_point(|turn| turn.0 >= rank);
        let among = if order.is_by_side || order.is_together {
            self.turns[tied.clone()].partition_point(|turn| turn.1 < who)
        } else {
            self.field.arena.dice.index_below(tied.len() + 1)
        };
        self.turns.insert(tied.start + among, (rank, who));
    }

    fn order_sides(&mut self) {
        let ranks = [0, 1].map(|side| {
            // A side whose fighters are all yet to arrive rolls by the first of them.
            let roster = &self.field.arena.roster;
            let first_of_all = Who::at(side * roster.head_counts[0]);
            let who = roster.members(side).next().unwrap_or(first_of_all);
            self.rank_of(who)
        });
        let first =
            if ranks[0] == ranks[1] { self.field.arena.dice.index_below(2) } else { usize::from(ranks[0] < ranks[1]) };
        self.tell_of_side(first, format_args!("acts first{}.", if ranks[0] == ranks[1] { ", by lot" } else { "" }));
        self.first_side = first;
        for (rank, side) in [(1, first), (0, 1 - first)] {
            self.turns.extend(self.field.arena.roster.members(side).map(|who| (rank, who)));
        }
    }
}
