//! What can be true of a fighter. Each status, declared once here, is a value that written rules can read, a
//! condition in the form of a house rule, and a note in the log.

use super::{Fight, Play};
use crate::engine::fight::Contest;
use crate::engine::rulebook::Fact;
use crate::engine::three_d6::era;

/// How an attack is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Manner {
    Melee,
    Ranged,
    Spell,
}

macro_rules! statuses {
    ($($status:ident: $key:literal, $phrase:literal, $era:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Status { $($status),* }

        pub const STATUSES: &[(Status, &str, &str)] = &[$((Status::$status, $key, concat!("Whether it ", $phrase, "."))),*];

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

const _: () = assert!(STATUSES.len() <= u32::BITS as usize);

#[derive(Clone, Copy, Default, Hash)]
pub struct Statuses(u32);

impl Status {
    pub fn key(self) -> &'static str {
        STATUSES[self as usize].1
    }
}

impl Statuses {
    #[inline(always)]
    pub fn has(self, status: Status) -> bool {
        self.0 >> status as u32 & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, status: Status, holds: bool) {
        self.0 = self.0 & !(1 << status as u32) | u32::from(holds) << status as u32;
    }
}

impl<P: Play> Fight<'_, P> {
    pub(super) fn note_statuses(&mut self) {
        self.everyone(|fight, who| fight.extras[who].turn.statuses_before_acting = fight.extras[who].statuses);
    }
}
