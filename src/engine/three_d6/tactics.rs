//! The choices that fighters make, as settings of a side or of one fighter.

use serde::Deserialize;

use super::era;
use crate::engine::Field;
use crate::engine::targeting::Targeting;

const TACTICS: &[(&str, &str)] = &[
    ("advance", "Closes until it has someone to attack, even if the foe is coming to it."),
    ("hold", "Stays where it is, and aims or crouches while it waits."),
    ("charge", "Closes to melee, even if it could shoot from where it is."),
    ("kite", "Shoots, and backs away from a foe that comes near."),
    ("turtle", "Gives up attacking until engaged: it creeps forward behind its shield, or crouches if it has none."),
    ("aim", "Aims fully before each shot, unless a foe is near."),
    ("keep_shooting", "Does not draw its sidearm when engaged, and shoots into a melee whatever the risk."),
    ("retreat", "Leaves the field when out of ammunition, even with a sidearm."),
    ("by_ranks", "Black-powder shooters take turns, so that some fire every round."),
    ("reckless", "Casts spells whatever the toll."),
    ("rush", "Goes at its own speed, and waits for neither its side nor the foe."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tactic {
    Advance,
    Hold,
    Charge,
    Kite,
    Turtle,
    Aim,
    KeepShooting,
    Retreat,
    ByRanks,
    Reckless,
    Rush,
}

#[derive(Clone, Debug, Deserialize)]
pub struct SideSettings {
    pub targeting: Targeting,
    pub tactics: Vec<Tactic>,
    pub ready: bool,
    pub cover: i32,
    pub jamming: u32,
}

/// A fighter's tactics joined with its side's.
#[derive(Clone, Copy, Debug)]
pub struct Tactics {
    /// One of those that say how to move.
    pub movement: Option<Tactic>,
    chosen: u16,
}

impl Tactic {
    pub fn field() -> Field {
        Field::choices("tactics", "Tactics", TACTICS).help(
            "With none, a fighter takes the weapon, spell and distance that promise the most harm, keeps pace with \
             its side, and holds while a foe comes to its fire. A fighter's own way of moving overrides its side's.",
        )
    }

    /// The fault in a list that gives two ways of moving.
    pub fn conflict(list: &[Self]) -> Option<String> {
        let mut movements = list.iter().filter(|tactic| tactic.is_movement()).map(|&it| TACTICS[it as usize].0);
        let (first, second) = (movements.next()?, movements.next()?);
        Some(format!("\"{first}\" and \"{second}\" are both ways of moving. Keep one."))
    }

    fn is_movement(self) -> bool {
        matches!(self, Self::Advance | Self::Hold | Self::Charge | Self::Kite | Self::Turtle)
    }
}

impl SideSettings {
    pub fn fields() -> Vec<Field> {
        vec![
            Targeting::field(),
            Tactic::field().section("Tactics"),
            Field::bool("ready", "Ready", true).era(era::RANGED).help("Its ranged weapons start loaded."),
            Field::int("cover", "Cover", 0..=10, 0)
                .era(era::RANGED)
                .help("Added to saves against ranged attacks, for those who stay where they started."),
            Field::int("jamming", "Jamming", 0..=6, 0)
                .era(era::MODERN)
                .help("The chance in 6 that a foe's drone fails."),
            Field::objective(),
        ]
    }
}

impl Tactics {
    pub fn new(own: &[Tactic], side: &[Tactic]) -> Self {
        let all = || own.iter().chain(side).copied();
        let movement = all().find(|tactic| tactic.is_movement());
        Self { movement, chosen: all().fold(0, |chosen, tactic| chosen | 1 << tactic as u16) }
    }

    /// Whether it goes toward a foe that is out of its reach.
    pub fn closes(self) -> bool {
        !self.include(Tactic::Hold)
    }

    /// Whether it may let the foe come to it.
    pub fn may_wait(self) -> bool {
        matches!(self.movement, None | Some(Tactic::Kite)) && !self.include(Tactic::Rush)
    }

    pub fn keeps_pace(self) -> bool {
        matches!(self.movement, None | Some(Tactic::Advance)) && !self.include(Tactic::Rush)
    }

    pub fn include(self, tactic: Tactic) -> bool {
        if tactic.is_movement() { self.movement == Some(tactic) } else { self.chosen & 1 << tactic as u16 != 0 }
    }
}
