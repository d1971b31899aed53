//! The library's kinds of equipment: their fields, and the structs that mirror them.
//!
//! Weapons and spells share a few general mechanisms as data: penetration, an area, and a lasting condition.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::era;
use super::ground::FARTHEST;
use super::rules::lasting_conditions::Condition;
use crate::engine::rulebook::{LibraryKind, typed};
use crate::engine::{Field, Problems, Ruleset};

pub const WEAPONS: &str = "weapons";
pub const ARMOR: &str = "armor";
pub const SHIELDS: &str = "shields";
pub const SPELLS: &str = "spells";
pub const MOUNTS: &str = "mounts";

/// The weapon of a fighter who has none.
pub const BARE_HANDS: &str = "unarmed";

pub const DEEPEST_PENETRATION: usize = 31;
pub const WIDEST_AREA: usize = 12;

pub const TRAITS: &[(&str, &str)] = &[
    ("two_handed", "Cancels the shield, load and all."),
    ("long", "Suffers in constricted terrain."),
    ("staff", "Helps to defend against melee."),
    ("brace", "Can be set against a charge."),
    ("thrown", "Uses the damage formula, with strength, at range."),
    ("black_powder", "Misfires, makes smoke and fires in volleys."),
    ("suppressing", "Its fire can pin a foe down."),
    ("indirect", "Ignores cover and smoke."),
    ("drone", "A one-way strike drone, open to jamming."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    TwoHanded,
    Long,
    Staff,
    Brace,
    Thrown,
    BlackPowder,
    Suppressing,
    Indirect,
    Drone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skill {
    Melee,
    Archery,
    Firearms,
    Athletics,
}

/// What a hit does beyond its damage.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Payload {
    pub penetration: u8,
    pub area: u8,
    pub inflicts: Option<Condition>,
    /// None lasts until a save ends it.
    pub duration: Option<u8>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Weapon {
    pub name: String,
    pub skill: Skill,
    pub attack: i32,
    pub damage: i32,
    pub reach: i32,
    /// 0 for a melee weapon.
    pub range: i32,
    pub reload: u8,
    pub ammo: u16,
    pub draw: Option<i32>,
    pub magazine: u16,
    pub burst: u16,
    #[serde(flatten)]
    pub payload: Payload,
    pub traits: Vec<Trait>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Armor {
    pub name: String,
    pub protection: i32,
    pub load: i32,
    pub hardness: i32,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Shield {
    pub name: String,
    pub defense: i32,
    pub load: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpellEffect {
    Damage,
    Condition,
    Ward,
    Heal,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Spell {
    pub name: String,
    pub effect: SpellEffect,
    pub power: i32,
    pub tn: i32,
    pub toll: i32,
    pub abilities: Vec<String>,
    pub range: i32,
    #[serde(flatten)]
    pub payload: Payload,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Mount {
    pub name: String,
    pub moves: u8,
    pub toughness: i32,
    pub wounds: u8,
}

impl Weapon {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn is_ranged(&self) -> bool {
        self.range > 0
    }
}

impl Spell {
    pub fn is_hostile(&self) -> bool {
        matches!(self.effect, SpellEffect::Damage | SpellEffect::Condition)
    }
}

/// A library entry as its struct.
pub fn entry<T: DeserializeOwned>(ruleset: &Ruleset, kind: &str, key: &str) -> Result<T, Problems> {
    let path = format!("library.{kind}.{key}");
    let record =
        ruleset.library(kind).get(key).ok_or_else(|| Problems::one(&path, ruleset.unknown_entry(kind, key)))?;
    typed(record, &path)
}

pub fn kinds() -> Vec<LibraryKind> {
    let kind = |key, title, singular, own: Vec<Field>| {
        let fields = [Field::name(), era::field()].into_iter().chain(own).chain([Field::notes()]).collect();
        LibraryKind::new(key, title, singular, fields)
    };
    let load = || Field::int("load", "Load", 0..=20, 0).help("It hampers defense and movement.");
    let armor = vec![
        Field::int("protection", "Protection", 0..=50, 0),
        load(),
        Field::int("hardness", "Hardness", 0..=30, 0).era(era::MODERN).help("It cancels this much penetration."),
        Field::tags(),
    ];
    let mount = vec![
        Field::int("moves", "Extra moves", 0..=5, 1),
        Field::int("toughness", "Toughness", -50..=50, 4),
        Field::int("wounds", "Wounds", 1..=20, 2).help("It falls at this many."),
        Field::tags().help("They count as the rider's, even once it is on foot."),
    ];
    vec![
        kind(WEAPONS, "Weapons", "weapon", weapon_fields()),
        kind(ARMOR, "Armor", "armor", armor),
        kind(SHIELDS, "Shields", "shield", vec![Field::int("defense", "Defense", 0..=50, 0), load(), Field::tags()]),
        kind(SPELLS, "Spells", "spell", spell_fields()),
        kind(MOUNTS, "Mounts", "mount", mount),
    ]
}

fn weapon_fields() -> Vec<Field> {
    let skills = ["melee", "archery", "firearms", "athletics"].map(|skill| (skill, ""));
    let basic = [
        Field::choice("skill", "Skill", &skills),
        Field::int("damage", "Damage", -50..=50, 0),
        Field::int("attack", "Attack", -50..=50, 0),
        Field::int("reach", "Reach", 0..=10, 1).help("A ranged weapon counts as 0."),
        Field::choices("traits", "Traits", TRAITS),
    ];
    let ranged = [
        Field::int("range", "Range", 0..=FARTHEST, 0).help("In moves. 0 makes it a melee weapon."),
        Field::int("reload", "Reload", 0..=20, 0).era(era::RANGED).help("Actions to ready it again."),
        Field::int("ammo", "Ammunition", 0..=999, 20).era(era::RANGED).help("Shots carried, unless the fighter says."),
        Field::int("draw", "Draw", 0..=30, 0)
            .optional()
            .era(era::RANGED)
            .help("The Effective Draw that a bow asks for."),
        Field::int("magazine", "Magazine", 1..=999, 1).era(era::RANGED).help("Shots between reloads."),
        Field::int("burst", "Burst", 1..=6, 1).era(era::RANGED).help("Shots in one attack action."),
    ];
    let ranged = ranged.map(|field| field.section("At range"));
    basic.into_iter().chain(ranged).chain(payload_fields()).chain([Field::tags()]).collect()
}

fn spell_fields() -> Vec<Field> {
    let effects = [
        ("damage", "A hit gets a damage check with the power as its bonus, and inflicts any condition."),
        ("condition", "A hit only inflicts the condition."),
        ("ward", "An ally adds the power to its Toughness saves for the duration."),
        ("heal", "An ally clears as many boxes as the power, the worst first."),
    ];
    let own = [
        Field::choice("effect", "Effect", &effects),
        Field::int("power", "Power", 0..=50, 4),
        Field::int("tn", "Casting TN", 0..=50, 12),
        Field::int("toll", "Toll", 0..=50, 1).help("Added to the TN of the Toll of Magic."),
        Field::int("range", "Range", 0..=FARTHEST, 3),
    ];
    own.into_iter().chain(payload_fields()).collect()
}

fn payload_fields() -> [Field; 4] {
    [
        Field::int("penetration", "Penetration", 0..=DEEPEST_PENETRATION as i64, 0).help("Protection that it ignores."),
        Field::int("area", "Area", 1..=WIDEST_AREA as i64, 1).help("How many foes in one place an attack catches."),
        Field::choice("inflicts", "Inflicts", Condition::INFLICTED).optional(),
        Field::int("duration", "Duration", 1..=100, 1).optional().help(
            "Rounds that the condition lasts. With none, it lasts until a save ends it; a ward, the whole fight.",
        ),
    ]
    .map(|field| field.section("On a hit"))
}
