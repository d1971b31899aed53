//! Where rules can meet each troop, so that a roll which none can meet costs one test.

use super::FightPlan;
use crate::engine::fight::Who;
use crate::engine::language::{Routine, Timing};
use crate::engine::three_d6::fight::Test;
use crate::engine::three_d6::written::{Event, Live};

#[derive(Clone, Copy, Default, Hash)]
pub struct Hooks {
    /// A bit for each [`Test`].
    met: u16,
    /// Those of them at which rules do more than add a number that the plan knows.
    played: u16,
    /// A bit for each [`Event`].
    events: u16,
}

impl Hooks {
    #[cfg(test)]
    pub(super) const ALL: Self = Self { met: u16::MAX, played: u16::MAX, events: u16::MAX };

    #[inline(always)]
    pub fn meet(&self, test: Test) -> bool {
        self.met >> test as u16 & 1 == 1
    }

    #[inline(always)]
    pub fn hear(&self, event: Event) -> bool {
        self.events >> event as u16 & 1 == 1
    }

    #[inline(always)]
    pub fn are_played_at(&self, test: Test) -> bool {
        self.played >> test as u16 & 1 == 1
    }
}

impl FightPlan {
    pub(super) fn find_hooks(&mut self) {
        let mut firsts = vec![Who::at(0); self.troops.len()];
        self.roster.iter().enumerate().rev().for_each(|(index, it)| firsts[it.1] = Who::at(index));
        for (place, &who) in firsts.iter().enumerate() {
            let may_change = |live| self.written.value_of(live).is_some_and(|it| it.get(who, None).start().is_some());
            let changing = Live::ALL.into_iter().filter(|&live| live.is_kept() && may_change(live)).collect();
            (self.troops[place].hooks, self.troops[place].changing) = (self.hooks_of(place, &firsts), changing);
        }
    }

    /// `firsts` has one fighter of each troop.
    fn hooks_of(&self, place: usize, firsts: &[Who]) -> Hooks {
        let (troop, mut hooks) = (&self.troops[place], Hooks::default());
        let foes = firsts.iter().zip(&self.troops).filter(|it| it.1.side != troop.side).map(|it| Some(*it.0));
        for (bit, routines) in self.written.events().enumerate() {
            let is_heard = foes.clone().chain([None]).any(|foe| routines.get(firsts[place], foe) != Routine::Idle);
            hooks.events |= u16::from(is_heard) << bit;
        }
        for test in Test::ALL {
            // In melee, the rolls of an attack are always made against a foe.
            let may_be_alone = self.has_eras || test as u16 > Test::Toughness as u16;
            let routines = foes.clone().chain(may_be_alone.then_some(None)).flat_map(|foe| {
                [Timing::Before, Timing::After].map(|timing| self.written.around(test, timing).get(firsts[place], foe))
            });
            let is_played = self.rules.may_meet(troop, test) || routines.clone().any(|it| it.start().is_some());
            hooks.played |= u16::from(is_played) << test as u16;
            hooks.met |= u16::from(is_played || routines.clone().any(|it| it != Routine::Idle)) << test as u16;
        }
        hooks
    }

    /// Whether the written rules say more than constants can.
    pub fn needs_a_machine(&self) -> bool {
        self.written.has_designers_rules
            || self.troops.iter().any(|troop| troop.hooks.played != 0 || troop.hooks.events != 0)
    }
}
