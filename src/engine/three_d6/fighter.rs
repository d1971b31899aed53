//! A fighter as a designer writes it: its fields, and the same with its gear looked up.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use super::era;
use super::gear::{self, ARMOR, Armor, MOUNTS, Mount, SHIELDS, SPELLS, Shield, Spell, Trait, WEAPONS, Weapon};
use super::ground::FARTHEST;
use super::rules::core::Level;
use super::rules::weapon_grades::Grade;
use super::tactics::Tactic;
use crate::engine::rulebook::{FIGHTERS, LibraryKind, typed};
use crate::engine::{Field, Problems, Record, Ruleset, names};

pub const MOST_ACTIONS: i64 = 10;

/// Each attribute and skill: its key, its label, and the section of a form that it is in.
pub const STATS: [(&str, &str, &str); 13] = [
    ("str", "Strength", "Attributes"),
    ("dex", "Dexterity", "Attributes"),
    ("end", "Endurance", "Attributes"),
    ("per", "Perception", "Attributes"),
    ("wil", "Will", "Attributes"),
    ("melee", "Melee", "Skills"),
    ("defense", "Defense", "Skills"),
    ("archery", "Archery", "Other skills"),
    ("firearms", "Firearms", "Other skills"),
    ("athletics", "Athletics", "Other skills"),
    ("stealth", "Stealth", "Other skills"),
    ("riding", "Riding", "Other skills"),
    ("magic", "Magic", "Other skills"),
];

/// The values that rules read by name. Formulas read the rest from the record.
#[derive(Clone, Debug, Deserialize)]
pub struct Values {
    pub name: String,
    pub str: i32,
    pub dex: i32,
    pub per: i32,
    pub wil: i32,
    pub melee: i32,
    pub archery: i32,
    pub firearms: i32,
    pub athletics: i32,
    pub stealth: i32,
    pub luck: i32,
    pub grade: Grade,
    pub ammo: Option<u16>,
    pub spotter: bool,
    pub tactics: Vec<Tactic>,
    pub actions: OwnActions,

    /// Marked boxes by level. Like `behind`, only a scenario gives it.
    #[serde(default)]
    pub wounds: IndexMap<String, u32>,
    #[serde(default)]
    pub behind: i32,
    weapon: String,
    sidearm: Option<String>,
    armor: Option<String>,
    shield: Option<String>,
    mount: Option<String>,
    spells: Vec<String>,
}

/// A fighter's own split of actions. What it leaves out comes from the mode.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct OwnActions {
    pub moves: Option<u8>,
    pub attacks: Option<u8>,
    pub defenses: Option<u8>,
}

/// A fighter with all that it carries.
#[derive(Clone, Debug)]
pub struct Kit<'a> {
    pub record: &'a Record,
    pub values: Values,
    pub weapon: Weapon,
    pub sidearm: Option<Weapon>,
    pub armor: Option<Armor>,
    pub shield: Option<Shield>,
    pub mount: Option<Mount>,
    pub spells: Vec<Spell>,
}

impl<'a> Kit<'a> {
    pub fn read(ruleset: &Ruleset, record: &'a Record) -> Result<Self, Problems> {
        let values: Values = typed(record, "")?;
        Ok(Self {
            record,
            weapon: gear::entry(ruleset, WEAPONS, &values.weapon)?,
            sidearm: values.sidearm.as_ref().map(|key| gear::entry(ruleset, WEAPONS, key)).transpose()?,
            armor: values.armor.as_ref().map(|key| gear::entry(ruleset, ARMOR, key)).transpose()?,
            shield: values.shield.as_ref().map(|key| gear::entry(ruleset, SHIELDS, key)).transpose()?,
            mount: values.mount.as_ref().map(|key| gear::entry(ruleset, MOUNTS, key)).transpose()?,
            spells: values.spells.iter().map(|key| gear::entry(ruleset, SPELLS, key)).collect::<Result<_, _>>()?,
            values,
        })
    }

    pub fn name(&self) -> &str {
        if self.values.name.is_empty() { "Fighter" } else { &self.values.name }
    }

    /// The weapon, then any sidearm.
    pub fn weapons(&self) -> impl Iterator<Item = &Weapon> {
        std::iter::once(&self.weapon).chain(&self.sidearm)
    }

    pub fn weapon_keys(&self) -> Vec<String> {
        std::iter::once(&self.values.weapon).chain(&self.values.sidearm).cloned().collect()
    }

    /// The shots carried for the weapon and for the sidearm. The fighter's `ammo` is for the first that is ranged.
    pub fn ammo(&self) -> [u16; 2] {
        let mut ammo = [self.weapon.ammo, self.sidearm.as_ref().map_or(0, |sidearm| sidearm.ammo)];
        if let Some(own) = self.values.ammo {
            ammo[usize::from(!self.weapon.is_ranged())] = own;
        }
        ammo
    }

    /// The shield, unless the weapon needs both hands.
    pub fn shield_with(&self, weapon: &Weapon) -> Option<&Shield> {
        self.shield.as_ref().filter(|_| !weapon.has(Trait::TwoHanded))
    }

    pub fn load_with(&self, weapon: &Weapon) -> i32 {
        self.armor.as_ref().map_or(0, |armor| armor.load) + self.shield_with(weapon).map_or(0, |shield| shield.load)
    }

    pub fn skill_with(&self, weapon: &Weapon) -> i32 {
        [self.values.melee, self.values.archery, self.values.firearms, self.values.athletics][weapon.skill as usize]
    }
}

pub fn kind() -> LibraryKind {
    let roles = [("character", "Someone in particular."), ("adversary", "A template, to field in any number.")];
    let mut fields = vec![Field::name(), Field::choice("role", "Role", &roles).descriptive(), era::field()];
    let stat =
        |&(key, label, section): &(&str, &str, &'static str)| Field::int(key, label, -50..=50, 0).section(section);
    fields.extend(STATS[..7].iter().map(stat));
    fields
        .push(Field::int("luck", "Luck", -20..=20, 0).section("Skills").help("Uses per encounter. Below 0 it is bad."));
    let gear = [
        Field::reference("weapon", "Weapon", WEAPONS).default(json!(gear::BARE_HANDS)),
        Grade::field(),
        Field::reference("armor", "Armor", ARMOR),
        Field::reference("shield", "Shield", SHIELDS),
        Field::reference("sidearm", "Sidearm", WEAPONS),
        Field::int("ammo", "Ammunition", 0..=999, 0)
            .optional()
            .era(era::RANGED)
            .help("For its first ranged weapon. With none, that weapon's usual."),
    ];
    fields.extend(gear.map(|field| field.section("Gear")));
    fields.extend(STATS[7..].iter().map(stat));
    let later_eras = [
        Field::reference("mount", "Mount", MOUNTS),
        Field::references("spells", "Spells", SPELLS),
        Field::bool("spotter", "Spotter drone", false).help("It flies a spotter drone for its side."),
    ];
    fields.extend(later_eras.map(|field| field.section("Mount, spells and drone")));
    let action = |key, label| Field::int(key, label, 0..=MOST_ACTIONS, 0).optional();
    let split =
        vec![action("moves", "Moves").era(era::GROUND), action("attacks", "Attacks"), action("defenses", "Defenses")];
    fields.extend([
        Tactic::field().section("Tactics"),
        Field::group("actions", "Own actions", split).section("Tactics").help("What is left empty follows the mode."),
        Field::custom_stats(),
        Field::tags().section("Tags and notes"),
        Field::notes().section("Tags and notes"),
    ]);
    LibraryKind::new(FIGHTERS, "Fighters", "fighter", fields)
}

pub fn placement_fields(levels: &[Level]) -> Vec<Field> {
    let marked = |level: &Level| Field::int(&level.key(), &names::title_for(&level.name), 0..=level.boxes.into(), 0);
    vec![
        Field::group("wounds", "Starting wounds", levels.iter().map(marked).collect()).section("At the start"),
        Field::int("behind", "Starts behind", -FARTHEST..=FARTHEST, 0)
            .section("At the start")
            .era(era::GROUND)
            .help("Moves behind its side's line. Below 0 it starts ahead."),
        Field::arrives(),
    ]
}
