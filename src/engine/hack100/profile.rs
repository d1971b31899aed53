//! One kind of fighter, worked out under the rules in force.

use super::formulas::{self, Formulas, Stat, Stats};
use super::mechanics::Mechanics;
use super::{rules, whole, word};
use crate::engine::rulebook::Bearer;
use crate::engine::ruleset::name_of;
use crate::engine::{Problems, Record, Ruleset};

/// The library entries that a fighter uses.
#[derive(Clone, Copy)]
pub struct Gear<'a> {
    pub weapon: Option<&'a Record>,
    pub armor: Option<&'a Record>,
    pub shield: Option<&'a Record>,
}

/// A fighter as the rule modules see it while they shape its [`Profile`].
pub struct Candidate<'a> {
    pub record: &'a Record,
    pub gear: Gear<'a>,
    /// The values of the formulas' variables.
    pub values: Vec<i64>,
    pub stats: Stats,
}

/// All that a fight needs to know of a fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub health: i32,
    pub starting_damage: i32,
    pub initiative: i32,
    pub attack: Task,
    pub defense: Task,
    pub shoots: bool,
    pub parries: bool,
    pub damage: i32,
    /// Added to the damage that it takes.
    pub armor: i32,
    pub shield: i32,
    /// Added to the damage of its criticals.
    pub critical_bonus: i32,
    /// The part of its armor and shield that does not count against a critical.
    pub bypassed: i32,
    /// The Health at which it dies, if deaths are counted.
    pub death: Option<i32>,
}

/// How a fighter makes one kind of d100 roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Task {
    pub ability: i32,
    /// Added to the Ability.
    pub difficulty: i32,
    pub extra_die: ExtraDie,
}

/// The reasons that a roll has for an extra die. They do not stack, and they cancel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtraDie {
    pub bonus: bool,
    pub penalty: bool,
}

impl<'a> Gear<'a> {
    /// What a fighter's record names, before any rule takes a piece away.
    pub fn carried(ruleset: &'a Ruleset, fighter: &Record) -> Self {
        let entry = |kind, field| ruleset.library(kind).get(word(fighter, field)).map(|entry| &**entry);
        Self { weapon: entry("weapons", "weapon"), armor: entry("armor", "armor"), shield: entry("shields", "shield") }
    }

    pub fn pieces(&self) -> [Option<&'a Record>; 3] {
        [self.weapon, self.armor, self.shield]
    }

    pub fn weapon_is(&self, weapon_trait: &str) -> bool {
        self.weapon.is_some_and(|weapon| words(weapon, "traits").any(|it| it == weapon_trait))
    }
}

impl<'a> Candidate<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        mechanics: &Mechanics,
        formulas: &Formulas<'_>,
        record: &'a Record,
    ) -> Result<Self, Problems> {
        let mut gear = Gear::carried(ruleset, record);
        rules::in_force(ruleset).for_each(|(module, _)| module.equip(&mut gear));
        let values = formulas::values(ruleset, record, &gear, mechanics.untrained);
        let stats = formulas.evaluate(&values, name_or_fighter(record))?;
        Ok(Self { record, gear, values, stats })
    }

    pub fn profile(&self, ruleset: &Ruleset) -> Profile {
        let mut profile = Profile { starting_damage: whole(self.record, "starting_damage"), ..Profile::default() };
        rules::in_force(ruleset).for_each(|(module, params)| module.shape(params, self, &mut profile));
        profile.attack.ability = self.stats[profile.attack_stat()];
        profile.defense.ability = self.stats[profile.defense_stat()];
        profile
    }

    pub fn bearer(&self) -> Bearer {
        let tagged = self.gear.pieces().into_iter().flatten().chain([self.record]);
        Bearer {
            tags: tagged.flat_map(|record| words(record, "tags")).map(str::to_owned).collect(),
            traits: self.gear.weapon.into_iter().flat_map(|it| words(it, "traits")).map(str::to_owned).collect(),
        }
    }
}

impl Profile {
    pub fn attack_stat(&self) -> Stat {
        if self.shoots { Stat::Missile } else { Stat::Melee }
    }

    pub fn defense_stat(&self) -> Stat {
        if self.parries { Stat::Parry } else { Stat::Dodge }
    }

    pub fn starting_health(&self) -> i32 {
        self.health - self.starting_damage
    }
}

impl ExtraDie {
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { bonus: self.bonus | other.bonus, penalty: self.penalty | other.penalty }
    }

    #[inline(always)]
    pub fn applies(self) -> bool {
        self.bonus != self.penalty
    }
}

pub fn name_or_fighter(record: &Record) -> &str {
    Some(name_of(record)).filter(|name| !name.is_empty()).unwrap_or("Fighter")
}

fn words<'a>(record: &'a Record, key: &str) -> impl Iterator<Item = &'a str> {
    record.get(key).and_then(|list| list.as_array()).into_iter().flatten().filter_map(|item| item.as_str())
}
