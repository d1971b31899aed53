//! What can be true of a fighter. Each status, declared once here, is a house-rule condition for the one who rolls
//! and for its foe, and a note in the log.

use super::{Check, Fight, Play, Test};
use crate::engine::fight::Contest;
use crate::engine::rulebook::Fact;
use crate::engine::three_d6::era;

/// How an attack is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Melee,
    Ranged,
    Spell,
}

/// The facts about the roll itself, which come before those about the two fighters.
const ROLL_FACTS: usize = 4;

macro_rules! statuses {
    ($($status:ident: $key:literal, $phrase:literal, $era:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Status { $($status),* }

        pub const STATUSES: &[(Status, &str)] = &[$((Status::$status, $key)),*];

        pub const FACTS: &[Fact] = &[
            Fact { key: "melee", label: "The attack is in melee", era: None },
            Fact { key: "ranged", label: "The attack is a shot or a throw", era: None },
            Fact { key: "spell", label: "The attack is a spell", era: Some(era::MAGIC) },
            Fact { key: "outnumbered", label: "Fighter's side is outnumbered", era: None },
            $(Fact { key: $key, label: concat!("Fighter ", $phrase), era: $era },)*
            $(Fact { key: concat!("foe_", $key), label: concat!("Foe ", $phrase), era: $era },)*
        ];
    };
}

statuses! {
    Wounded: "wounded", "is wounded", None;
    Engaged: "engaged", "is engaged", Some(era::GROUND);
    Moved: "moved", "moved this round", Some(era::GROUND);
    Surprised: "surprised", "is surprised", Some(era::GROUND);
    Aiming: "aiming", "has aimed", Some(era::RANGED);
    Turtling: "turtling", "is turtling", Some(era::RANGED);
    Retreating: "retreating", "is retreating", Some(era::RANGED);
    Held: "held", "is held", Some(era::MAGIC);
    Frightened: "frightened", "is frightened", Some(era::MAGIC);
    Burning: "burning", "is burning", Some(era::MAGIC);
    Warded: "warded", "is warded", Some(era::MAGIC);
    Mounted: "mounted", "is mounted", Some(era::MOUNTED);
    Charging: "charging", "is charging", Some(era::MOUNTED);
    Suppressed: "suppressed", "is suppressed", Some(era::MODERN);
}

const _: () = assert!(FACTS.len() <= u32::BITS as usize);

#[derive(Clone, Copy, Default)]
pub struct Statuses(u16);

impl Status {
    pub fn key(self) -> &'static str {
        STATUSES[self as usize].1
    }
}

impl Statuses {
    #[inline(always)]
    pub fn has(self, status: Status) -> bool {
        self.0 >> status as u16 & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, status: Status, holds: bool) {
        self.0 = self.0 & !(1 << status as u16) | u16::from(holds) << status as u16;
    }
}

impl<P: Play> Fight<'_, P> {
    pub(super) fn note_statuses(&mut self) {
        if !self.plan.house_rules.is_empty() {
            self.everyone(|fight, who| fight.extras[who].turn.statuses_before_acting = fight.extras[who].statuses);
        }
    }

    /// Which of the [`FACTS`] hold for a roll.
    #[inline(always)]
    pub fn facts_of(&self, check: &Check) -> u32 {
        let side = self.side_of(check.who);
        let attacker = if check.test == Test::Damage { Some(check.who) } else { check.foe };
        let statuses = |who| {
            let mut statuses = self.extras[who].statuses;
            if let Some(was_aimed) = check.was_aimed.filter(|_| P::ERAS && attacker == Some(who)) {
                statuses.set(Status::Aiming, was_aimed);
            }
            u32::from(statuses.0)
        };
        // One side's attack checks are rolled first, and must not see a foe that is any different for that.
        let of_foe = |foe| match check.test {
            Test::Attack if P::ERAS => u32::from(self.extras[foe].turn.statuses_before_acting.0),
            _ => statuses(foe),
        };
        check.manner.map_or(0, |manner| 1 << manner as u32)
            | u32::from(self.arena.roster.standing[side] < self.arena.roster.standing[1 - side]) << (ROLL_FACTS - 1)
            | statuses(check.who) << ROLL_FACTS
            | check.foe.map_or(0, of_foe) << (ROLL_FACTS + STATUSES.len())
    }
}
