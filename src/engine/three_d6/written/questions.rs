//! What a rule reads of a fighter: a constant where the plan knows it, and else a question to the fight.

use super::Live;
use crate::engine::language::Given;
use crate::engine::three_d6::fight::{STATUSES, Status};
use crate::engine::three_d6::fighter::Kit;
use crate::engine::three_d6::plan::Troop;
use crate::engine::three_d6::rules::chain;
use crate::engine::three_d6::rules::core::Level;

/// The numbers below these ask for a [`Status`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Injury = 32,
    Attackers,
    AttacksFaced,
    Gap,
    AmmoLeft,
    LuckLeft,
    PenetrationFaced,
    Outnumbered,
    InReach,
    Casts,
    Target,
    InHand,
    /// The numbers from here on ask for the marked boxes in each of [`Question::sets_of_boxes`].
    Wounds,
    CriticalWounds,
    WoundsOfLevel,
}

/// What the plan knows.
pub struct Stage<'a> {
    pub kits: Vec<&'a Kit<'a>>,
    pub troops: &'a [Troop],
    pub levels: &'a [Level],
    pub chain: &'a chain::Params,
    /// Without any, everyone is engaged in melee throughout, with the weapon that it started with.
    pub has_eras: bool,
    pub has_penetration: bool,
    pub has_free_attacks: bool,
    /// Set if a rule reads `attackers`, which a fight otherwise need not count.
    pub asks_for_attackers: std::cell::Cell<bool>,
}

impl Question {
    const NAMED: [(Self, &'static str); 14] = [
        (Self::Injury, "injury"),
        (Self::Attackers, "attackers"),
        (Self::AttacksFaced, "attacks_faced"),
        (Self::Gap, "gap"),
        (Self::AmmoLeft, "ammo_left"),
        (Self::LuckLeft, "luck_left"),
        (Self::PenetrationFaced, "penetration_faced"),
        (Self::Outnumbered, "outnumbered"),
        (Self::InReach, "in_reach"),
        (Self::Casts, "casts"),
        (Self::Target, "target"),
        (Self::InHand, ""),
        (Self::Wounds, "wounds"),
        (Self::CriticalWounds, "critical_wounds"),
    ];

    #[inline(always)]
    pub fn numbered(number: u8) -> Self {
        Self::NAMED.get(usize::from(number - Self::Injury as u8)).map_or(Self::WoundsOfLevel, |named| named.0)
    }

    pub fn sets_of_boxes(levels: impl Iterator<Item = u64>) -> Vec<u64> {
        let levels: Vec<u64> = levels.collect();
        [levels.iter().sum(), levels.iter().skip(2).sum()].into_iter().chain(levels).collect()
    }
}

impl Stage<'_> {
    pub(super) fn given(&self, kind: usize, name: &str) -> Option<Given> {
        let (kit, troop) = (self.kits[kind], &self.troops[kind]);
        let of_level = |level: usize| Given::Asked(Question::WoundsOfLevel as u8 + level as u8);
        if let Some((event, value)) = name.split_once(':') {
            return self.of_event(event, value).map(Given::Number);
        }
        if let Some(&(status, ..)) = STATUSES.iter().find(|status| status.1 == name) {
            let may_change = match status {
                Status::Wounded => true,
                Status::Mounted | Status::Charging => troop.mount.is_some(),
                _ => self.has_eras,
            };
            return Some(if may_change {
                Given::Asked(status as u8)
            } else {
                Given::Number((status == Status::Engaged).into())
            });
        }
        if let Some(level) = Live::BOXES.iter().position(|live| live.name() == name) {
            return Some(Given::Number(self.levels.get(level).map_or(0, |level| level.boxes as i32)));
        }
        if let Some(key) = name.strip_prefix("wounds.") {
            return self.levels.iter().position(|level| level.key() == key).map(of_level);
        }
        if let Some(key) = name.strip_prefix("abilities has ") {
            return kit
                .spells
                .iter()
                .any(|spell| spell.abilities.iter().any(|it| it == key))
                .then_some(Given::Number(1));
        }
        self.asks_for_attackers.update(|asks| asks || name == "attackers");
        Some(match name {
            "moves" => Given::Number(troop.main.actions.moves.into()),
            "attacks" => Given::Number(troop.main.actions.attacks.into()),
            "defenses" => Given::Number(troop.main.actions.defenses.into()),
            "light_wounds" => of_level(0),
            "serious_wounds" => of_level(1),
            "dice" => Given::Dice(self.chain.dice.as_sum()),
            "weapon" if self.has_eras && kit.sidearm.is_some() => {
                Given::OneOf(Question::InHand as u8, kit.weapon_keys())
            }
            "penetration_faced" if !self.has_penetration => Given::Number(0),
            "casts" if troop.spells.is_empty() => Given::Number(0),
            _ => Given::Asked(Question::NAMED.iter().find(|named| named.1 == name)?.0 as u8),
        })
    }

    /// An event's value, if it is the same every time.
    fn of_event(&self, event: &str, value: &str) -> Option<i32> {
        match value {
            "in_melee" if !self.has_eras && ["attack", "defense", "damage", "hit"].contains(&event) => Some(1),
            "at_range" | "by_spell" | "distance" if !self.has_eras => Some(0),
            "is_free" if !self.has_free_attacks => Some(0),
            _ => None,
        }
    }
}
