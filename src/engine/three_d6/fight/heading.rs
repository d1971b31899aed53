//! Which way each fighter wants to go.
//!
//! The side that gains more by shooting lets the other come to it, and the swift keep pace with the slow. Both end at
//! the first contact, and neither holds for a fighter whose tactics say otherwise.

use super::{Fight, Play, SIDEARM, Status, WEAPON, Who};
use crate::engine::fight::{Contest, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::plan::Stance;
use crate::engine::three_d6::tactics::Tactic;

pub const FORWARD: i32 = 1;
pub const BACK: i32 = -1;
/// A side waits if it does this many times the other's harm at range, and from as far.
const BETTER_FIRE: f64 = 1.25;
/// Speeds are compared in parts of a step.
const PARTS: u32 = 60;

/// What a fighter means to do with this round's moves.
#[derive(Clone, Copy, Default, Hash)]
pub struct Intent {
    standoff: i32,
    /// The advance that it will not pass, and why.
    limit: Option<(i32, Restraint)>,
}

#[derive(Clone, Copy, Hash)]
enum Restraint {
    Waits,
    KeepsPace,
}

/// One side before the first contact.
#[derive(Clone, Copy, Default)]
struct Approach {
    fire: f64,
    /// The greatest standoff.
    range: i32,
    /// Of those who want to advance: the least standoff, the most steps, and the slowest speed with the farthest
    /// that any of that speed will have come.
    standoff: Option<i32>,
    steps: i32,
    pace: Option<(u32, i32)>,
}

impl<P: Play> Fight<'_, P> {
    fn stance(&self, who: Who) -> Stance {
        let extra = &self.extras[who];
        if let Some(given) = extra.given {
            return Stance { standoff: given.weapon.range, fire: 0.0 };
        }
        let left = [self.usable(who, WEAPON).is_some(), self.usable(who, SIDEARM).is_some(), self.has_spells_left(who)];
        self.plan.stances[usize::from(extra.troop.place)].with(left)
    }

    /// Everyone has its moves for the round.
    pub(super) fn decide_on_moves(&mut self) {
        let is_apart = self.sides[0].engaged == 0;
        let mut sides = [Approach::default(); 2];
        self.everyone(|fight, who| {
            if fight.is(who, Status::Engaged) && !fight.extras[who].troop.tactics.include(Tactic::Kite) {
                return;
            }
            let stance = fight.stance(who);
            fight.extras[who].turn.intent.standoff = stance.standoff;
            if is_apart {
                fight.join_the_approach(who, stance, &mut sides[fight.side_of(who)]);
            }
        });
        if is_apart {
            self.everyone(|fight, who| {
                let side = fight.side_of(who);
                fight.extras[who].turn.intent.limit = fight.limit_of(who, sides[side], sides[1 - side]);
            });
        }
    }

    fn join_the_approach(&self, who: Who, stance: Stance, side: &mut Approach) {
        let extra = &self.extras[who];
        // A rider who means to charge gains more by that than by what it could shoot while it waited.
        if stance.standoff > 0 || !self.is(who, Status::Mounted) {
            (side.fire, side.range) = (side.fire + stance.fire, side.range.max(stance.standoff));
        }
        if extra.turn.moves_left == 0 || self.reason_to_advance(who).is_none() {
            return;
        }
        let closes = extra.troop.tactics.include(Tactic::Charge) || self.gives_up_attacking(who);
        let standoff = if closes { 0 } else { stance.standoff };
        let steps = i32::from((extra.turn.moves_left + extra.stride) / self.cost_of_step(who));
        let (speed, come) = (self.speed_of(who), extra.advance - extra.troop.starting_advance + steps);
        side.standoff = Some(side.standoff.map_or(standoff, |least| least.min(standoff)));
        side.steps = side.steps.max(steps);
        side.pace = match side.pace {
            Some((slowest, farthest)) if slowest == speed => Some((speed, farthest.max(come))),
            Some(pace) if pace.0 < speed => Some(pace),
            _ => Some((speed, come)),
        };
    }

    fn speed_of(&self, who: Who) -> u32 {
        PARTS * u32::from(self.extras[who].turn.moves_left) / u32::from(self.cost_of_step(who))
    }

    fn limit_of(&self, who: Who, own: Approach, foes: Approach) -> Option<(i32, Restraint)> {
        let (extra, tactics) = (&self.extras[who], self.extras[who].troop.tactics);
        let outshoots =
            |one: Approach, other: Approach| one.fire > BETTER_FIRE * other.fire && one.range >= other.range;
        let lets_them_come = foes.standoff.is_some()
            && (outshoots(own, foes) || (!outshoots(foes, own) && own.standoff > foes.standoff));
        // One who wants melee meets the last step, so that a rider can still charge.
        let meets_them = extra.turn.intent.standoff == 0 && self.gap(who) <= foes.steps;
        if lets_them_come && !meets_them && tactics.may_wait() {
            return Some((extra.advance, Restraint::Waits));
        }
        let (_, come) = own.pace.filter(|pace| tactics.keeps_pace() && pace.0 < self.speed_of(who))?;
        Some((extra.troop.starting_advance + come, Restraint::KeepsPace))
    }

    /// Most fighters of a battle are in melee and stay there, which this tells at once.
    #[inline(always)]
    pub(super) fn may_move(&self, who: Who) -> bool {
        let extra = &self.extras[who];
        let may_leave = || extra.troop.tactics.include(Tactic::Kite) || self.is(who, Status::Retreating);
        extra.turn.moves_left > 0 && (self.gap(who) != 0 || may_leave())
    }

    /// Which way the fighter goes with its next move, and why.
    pub(super) fn heading(&self, who: Who) -> Option<(i32, &'static str)> {
        if self.is(who, Status::Retreating) {
            return Some((BACK, "retreats, out of ammunition"));
        }
        if self.kites_away(who) {
            return Some((BACK, "backs away to keep its distance (tactic: kite)"));
        }
        self.reason_to_advance(who).filter(|_| self.restraint(who).is_none()).map(|reason| (FORWARD, reason))
    }

    fn restraint(&self, who: Who) -> Option<Restraint> {
        let (limit, restraint) = self.extras[who].turn.intent.limit?;
        (self.extras[who].advance >= limit && self.sides[0].engaged == 0).then_some(restraint)
    }

    fn reason_to_advance(&self, who: Who) -> Option<&'static str> {
        let (extra, gap) = (&self.extras[who], self.gap(who));
        if gap == 0 || self.is(who, Status::Frightened) || self.is(who, Status::Suppressed) {
            return None;
        }
        if self.gives_up_attacking(who) {
            return extra.present.has_shield.then_some("advances behind its shield (tactic: turtle)");
        }
        match extra.troop.tactics.movement {
            Some(Tactic::Hold) => None,
            Some(Tactic::Charge) => Some("closes in (tactic: charge)"),
            _ if gap <= extra.turn.intent.standoff => None,
            _ if gap > self.longest_range(who) => Some("advances, with nobody in reach"),
            _ => Some("advances, as it does more harm from nearer"),
        }
    }

    pub(super) fn tell_of_restraint(&mut self, who: Who) {
        let is_held_back = self.extras[who].turn.moves_left > 0 && self.reason_to_advance(who).is_some();
        let reason = match self.restraint(who).filter(|_| is_held_back) {
            Some(Restraint::Waits) => "holds, as the foe is coming",
            Some(Restraint::KeepsPace) => "keeps pace with its side",
            None => return,
        };
        self.tell(who, Tone::Plain, format_args!("{} {reason}.", self.plan.name(who)));
    }
}
