//! The formulas that turn a fighter and a weapon into the numbers on its sheet.

use super::era;
use super::fighter::{Kit, STATS};
use super::gear::{Trait, Weapon};
use super::rules::Rules;
use crate::engine::rulebook::{CUSTOM_STATS, Formula, Variable};
use crate::engine::{Field, Problem, Problems, Ruleset};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Attack,
    Defense,
    Damage,
    RangedDamage,
    Toughness,
    Initiative,
    Maneuver,
    MountedManeuver,
    Casting,
}

/// By [`Stat`]: the key, the label, the default and the era.
const FORMULAS: [(&str, &str, &str, Option<&str>); 9] = [
    ("attack", "Attack", "dex + skill + weapon_attack", None),
    ("defense", "Defense", "dex + defense + shield_defense - load", None),
    ("damage", "Damage", "str + weapon_damage", None),
    ("ranged_damage", "Ranged damage", "weapon_damage", Some(era::RANGED)),
    ("toughness", "Toughness", "end + protection", None),
    ("initiative", "Initiative", "dex", None),
    ("maneuver", "Maneuver", "dex + athletics - load", Some(era::GROUND)),
    ("mounted_maneuver", "Mounted maneuver", "dex + riding - load", Some(era::MOUNTED)),
    ("casting", "Casting", "wil + magic", Some(era::MAGIC)),
];

/// The variables after the attributes and skills, in the order in which [`Inputs::new`] gives their values.
const GEAR_VARIABLES: [(&str, &str); 8] = [
    ("protection", "The armor's protection, less any that the attack ignores."),
    ("load", "The load of the armor, and of the shield if it is in use."),
    ("shield_defense", "The shield's defense, or 0 with a two-handed weapon."),
    ("skill", "The skill that the weapon uses."),
    ("weapon_attack", "The weapon's attack, with the grade."),
    ("weapon_damage", "The weapon's damage, with the grade."),
    ("reach", "The weapon's reach."),
    ("luck", "The fighter's luck."),
];
const PROTECTION: usize = STATS.len();

pub struct Formulas(Vec<Formula>);

/// The value of every variable, for one fighter with one weapon in hand.
#[derive(Clone)]
pub struct Inputs {
    values: Vec<i64>,
    owner: String,
}

pub fn fields() -> Vec<Field> {
    FORMULAS.map(|(key, label, default, era)| Field { era, ..Field::formula(key, label, default) }).into()
}

pub fn variables() -> Vec<Variable> {
    let all = STATS.map(|(key, label, _)| (key, label)).into_iter().chain(GEAR_VARIABLES);
    all.map(|(key, text)| Variable { key: key.to_owned(), text: text.to_owned() }).collect()
}

impl Stat {
    pub fn key(self) -> &'static str {
        FORMULAS[self as usize].0
    }

    pub fn label(self) -> &'static str {
        FORMULAS[self as usize].1
    }

    pub fn damage_of(weapon: &Weapon) -> Self {
        if weapon.is_ranged() && !weapon.has(Trait::Thrown) { Self::RangedDamage } else { Self::Damage }
    }
}

impl Formulas {
    pub fn read(ruleset: &Ruleset) -> Result<Self, Problems> {
        FORMULAS.iter().map(|formula| ruleset.formula(formula.0)).collect::<Result<_, _>>().map(Self)
    }

    pub fn value(&self, stat: Stat, inputs: &Inputs) -> Result<i32, Problems> {
        self.0[stat as usize].evaluate(&inputs.values).map_err(|error| {
            let message = format!("For {}, at character {}: {}", inputs.owner, error.position + 1, error.message);
            Problem { position: Some(error.position), ..Problem::new(format!("formulas.{}", stat.key()), message) }
                .into()
        })
    }

    pub fn working(&self, stat: Stat, inputs: &Inputs) -> String {
        self.0[stat as usize].working(&inputs.values)
    }
}

impl Inputs {
    pub fn new(ruleset: &Ruleset, rules: &Rules, kit: &Kit<'_>, weapon: &Weapon) -> Self {
        let grade = rules.weapon_grades.as_ref().map(|grades| grades.of(kit.values.grade)).unwrap_or_default();
        let gear: [i32; GEAR_VARIABLES.len()] = [
            kit.armor.as_ref().map_or(0, |armor| armor.protection),
            kit.load_with(weapon),
            kit.shield_with(weapon).map_or(0, |shield| shield.defense),
            kit.skill_with(weapon),
            weapon.attack + grade.attack,
            weapon.damage + grade.damage,
            if weapon.is_ranged() { 0 } else { weapon.reach },
            kit.values.luck,
        ];
        let stats = STATS.iter().map(|stat| kit.record.get(stat.0));
        let custom = ruleset.fighter_stats().iter().map(|stat| kit.record.get(CUSTOM_STATS)?.get(&stat.key));
        let number = |value: Option<&serde_json::Value>| value.and_then(serde_json::Value::as_i64).unwrap_or_default();
        let values = stats.map(number).chain(gear.map(i64::from)).chain(custom.map(number)).collect();
        Self { values, owner: format!("{} with {}", kit.name(), weapon.name) }
    }

    /// The same, with up to `ignored` less protection.
    pub fn penetrated_by(&self, ignored: i32) -> Self {
        let mut inputs = self.clone();
        inputs.values[PROTECTION] = (self.values[PROTECTION] - i64::from(ignored)).max(0);
        inputs
    }
}
