//! The rules in force, folded into tables and constants.

use super::rules;
use crate::engine::Ruleset;

/// A d100 reads from 1 to this, which is written 00.
pub const DOUBLE_ZERO: usize = 100;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Fumble,
    Failure,
    Success,
    Critical,
}

/// What a roll is worth against another: its grade, then its rank within the grade. The greater score wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(u16);

#[derive(Clone, Debug)]
pub struct Mechanics {
    /// The score of each roll if it fails, and if it succeeds.
    pub failed: [Score; DOUBLE_ZERO + 1],
    pub succeeded: [Score; DOUBLE_ZERO + 1],
    /// The damage that each roll's tens die gives.
    pub tens: [u8; DOUBLE_ZERO + 1],
    /// The least and the greatest chance that a roll can have, whatever the Ability.
    pub least_chance: i32,
    pub greatest_chance: i32,
    /// What 00 counts as, when rolls of one grade are compared.
    pub double_zero_rank: u8,
    pub attacker_wins_ties: bool,
    /// A melee attack with a lower score misses, whatever the defense rolls.
    pub least_hitting_score: Score,
    pub least_damage: i32,
    pub initiative_die: u32,
    /// The Ability of a fighter that has none given.
    pub untrained: i32,
    /// Whether a bonus die keeps the lower roll instead of the better one.
    pub bonus_die_keeps_lower: bool,
    pub defenses_a_round: Option<u16>,
    pub targets_are_declared: bool,
    pub fumbles_cost_an_attack: bool,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Fumble, Self::Failure, Self::Success, Self::Critical];

    pub fn name(self) -> &'static str {
        ["fumble", "failure", "success", "critical"][self as usize]
    }

    pub fn succeeds(self) -> bool {
        self >= Self::Success
    }
}

impl Score {
    /// Every roll that succeeds scores this or more, and every roll that fails scores less.
    pub const LEAST_SUCCESS: Self = Self::new(Grade::Success, 0);

    pub const fn new(grade: Grade, rank: u8) -> Self {
        Self((grade as u16) << 8 | rank as u16)
    }

    #[inline(always)]
    pub fn grade(self) -> Grade {
        match (self.0 >> 8) & 3 {
            0 => Grade::Fumble,
            1 => Grade::Failure,
            2 => Grade::Success,
            _ => Grade::Critical,
        }
    }

    pub fn rank(self) -> u8 {
        self.0 as u8
    }

    pub fn graded(self, grade: Grade) -> Self {
        Self::new(grade, self.rank())
    }

    pub fn ranked(self, rank: u8) -> Self {
        Self::new(self.grade(), rank)
    }

    #[inline(always)]
    pub fn beats(self, other: Self, wins_ties: bool) -> bool {
        self.0 + u16::from(wins_ties) > other.0
    }
}

impl Mechanics {
    pub fn new(ruleset: &Ruleset) -> Self {
        let mut mechanics = Self {
            failed: std::array::from_fn(|roll| Score::new(Grade::Failure, roll as u8)),
            succeeded: std::array::from_fn(|roll| Score::new(Grade::Success, roll as u8)),
            tens: [0; DOUBLE_ZERO + 1],
            least_chance: 0,
            greatest_chance: 100,
            double_zero_rank: DOUBLE_ZERO as u8,
            attacker_wins_ties: false,
            least_hitting_score: Score::default(),
            least_damage: 0,
            initiative_die: 1,
            untrained: 0,
            bonus_die_keeps_lower: false,
            defenses_a_round: None,
            targets_are_declared: false,
            fumbles_cost_an_attack: false,
        };
        rules::in_force(ruleset).for_each(|(module, params)| module.fold(params, &mut mechanics));
        mechanics
    }

    /// The highest roll that succeeds against an Ability with its modifiers.
    #[inline(always)]
    pub fn chance(&self, ability: i32) -> i32 {
        ability.max(self.least_chance).min(self.greatest_chance)
    }

    #[inline(always)]
    pub fn score(&self, roll: u32, chance: i32) -> Score {
        std::hint::select_unpredictable(roll as i32 <= chance, &self.succeeded, &self.failed)[roll as usize]
    }
}
