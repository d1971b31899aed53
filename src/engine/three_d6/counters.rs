//! What a fight counts for each side, beyond what every system counts.

use super::era;

macro_rules! counters {
    ($($unlisted:ident),*; $($listed:ident: $era:expr, $label:literal;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Counter { $($unlisted,)* $($listed,)* }

        const COUNTERS: usize = [$(Counter::$unlisted,)* $(Counter::$listed,)*].len();

        /// The counters that an era's metrics list as averages per fight.
        pub const LISTED: &[(Counter, &str, &str)] = &[$((Counter::$listed, $era, $label),)*];
    };
}

counters! {
    AttacksFailed, AttacksMade, DefensesFailed, DefensesMade, ToughnessFailed, ToughnessMade, Hits,
    Contacts, ContactRounds, ContactRoundsSquared;
    Maneuvers: era::GROUND, "Maneuver checks";
    Stumbles: era::GROUND, "Movement lost on broken ground";
    Waits: era::GROUND, "Rounds spent waiting at a bottleneck";
    Surprises: era::GROUND, "Fighters surprised";
    Shots: era::RANGED, "Shots";
    ShotsLanded: era::RANGED, "Hits on foes";
    FriendlyHits: era::RANGED, "Hits on friends";
    AmmoSpent: era::RANGED, "Ammunition spent";
    ReloadActions: era::RANGED, "Actions spent reloading";
    AimActions: era::RANGED, "Actions spent aiming";
    Retreats: era::RANGED, "Retreats for lack of ammunition";
    Castings: era::MAGIC, "Castings";
    SpellsCast: era::MAGIC, "Castings that succeed";
    ConditionsInflicted: era::MAGIC, "Conditions inflicted";
    Wards: era::MAGIC, "Wards raised";
    BoxesHealed: era::MAGIC, "Boxes healed";
    TollWounds: era::MAGIC, "Toll checks failed";
    Charges: era::MOUNTED, "Charges";
    BracedHits: era::MOUNTED, "Braced hits on chargers";
    PartingShots: era::MOUNTED, "Parting shots";
    MountsLost: era::MOUNTED, "Mounts lost";
    Unhorsings: era::MOUNTED, "Riders unhorsed";
    Misfires: era::FIREARMS, "Misfires";
    Volleys: era::FIREARMS, "Volleys fired";
    VolleyRouts: era::FIREARMS, "Fighters who fled a volley";
    SavesInSmoke: era::FIREARMS, "Defense Saves helped by smoke";
    Bursts: era::MODERN, "Bursts";
    Suppressions: era::MODERN, "Rounds spent suppressed";
    SavesInCover: era::MODERN, "Defense Saves helped by cover";
    SpottedRounds: era::MODERN, "Rounds with a spotter overhead";
    DronesJammed: era::MODERN, "Times a drone was jammed";
}

/// For each side: the counters, one count for each bit of a fighter's boxes, and one for saves that mark nothing.
pub const SLOTS: usize = 2 * (COUNTERS + 65);

impl Counter {
    #[inline(always)]
    pub fn slot(self, side: usize) -> usize {
        2 * self as usize + side
    }

    /// For a counter of failures, its own slot or that of the successes, which are declared next.
    #[inline(always)]
    pub fn slot_of_result(self, side: usize, success: bool) -> usize {
        self.slot(side) + 2 * usize::from(success)
    }
}

/// Where the markings of one box on this side's fighters are counted.
#[inline(always)]
pub fn box_slot(side: usize, bit: u32) -> usize {
    2 * (COUNTERS + bit as usize) + side
}
