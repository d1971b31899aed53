//! The numbers that a designer's formulas derive from a fighter's Abilities and gear.

use super::profile::Gear;
use super::spec::ABILITIES;
use super::whole;
use crate::engine::rulebook::{CUSTOM_STATS, Formula, Variable};
use crate::engine::{Field, Problem, Problems, Record, Ruleset};

/// In the order of [`fields`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Health,
    Initiative,
    Melee,
    Missile,
    Parry,
    Dodge,
    Damage,
    Armor,
    Shield,
    MeleeCritical,
    MissileCritical,
    Death,
}

pub fn fields() -> Vec<Field> {
    [
        ("health", "Health", "2 * (toughness_bonus + willpower_bonus)", "A fighter is out at 0."),
        ("initiative", "Initiative", "agility_bonus", "Added to the initiative die."),
        ("melee", "Melee attack", "hand_to_hand", "A melee attack succeeds at or under this."),
        ("missile", "Missile attack", "ranged", "A missile attack succeeds at or under this."),
        ("parry", "Parry", "hand_to_hand", "A parry succeeds at or under this."),
        ("dodge", "Dodge", "agility", "A dodge succeeds at or under this."),
        ("damage", "Damage", "weapon_modifier", "Added to the tens die of a hit dealt."),
        ("armor", "Armor", "armor_modifier", "Added to the damage of a hit taken."),
        ("shield", "Shield", "shield_modifier", "Added to the damage of a hit taken."),
        ("melee_critical", "Melee critical", "strength_bonus", "Extra damage, when criticals add a Bonus."),
        ("missile_critical", "Missile critical", "ranged_bonus", "Extra damage, when criticals add a Bonus."),
        (
            "death",
            "Death at",
            "-(toughness_bonus + willpower_bonus)",
            "The Health that kills, when deaths are counted.",
        ),
    ]
    .map(|(key, label, source, help)| Field::formula(key, label, source).help(help))
    .to_vec()
}

pub fn variables() -> Vec<Variable> {
    let abilities = ABILITIES.map(|(key, label, _)| (key.to_owned(), format!("The {label} Ability")));
    let bonuses = ABILITIES.map(|(key, label, _)| (format!("{key}_bonus"), format!("The tens digit of {label}")));
    let gear =
        ["weapon", "armor", "shield"].map(|it| (format!("{it}_modifier"), format!("The {it}'s damage modifier")));
    abilities.into_iter().chain(bonuses).chain(gear).map(|(key, text)| Variable { key, text }).collect()
}

/// The values of the ruleset's variables for one fighter. `untrained` stands for an Ability that it lacks.
pub fn values(ruleset: &Ruleset, fighter: &Record, gear: &Gear<'_>, untrained: i32) -> Vec<i64> {
    let abilities =
        ABILITIES.map(|(key, ..)| fighter.get(key).and_then(serde_json::Value::as_i64).unwrap_or(untrained.into()));
    let modifiers = gear.pieces().map(|piece| piece.map_or(0, |piece| whole(piece, "modifier").into()));
    let custom = ruleset.fighter_stats().iter().map(|stat| {
        fighter.get(CUSTOM_STATS).and_then(|own| own[&stat.key].as_i64()).or(stat.default.as_i64()).unwrap_or_default()
    });
    abilities.into_iter().chain(abilities.map(|ability| ability / 10)).chain(modifiers).chain(custom).collect()
}

/// A ruleset's formulas, parsed once for all of its fighters.
pub struct Formulas<'a>(Vec<(&'a Field, Formula)>);

/// Every [`Stat`] of one fighter.
#[derive(Clone, Debug)]
pub struct Stats(Vec<i32>);

impl<'a> Formulas<'a> {
    pub fn parse(ruleset: &'a Ruleset) -> Result<Self, Problems> {
        let parsed = ruleset.spec().formulas.iter().map(|field| Ok((field, ruleset.formula(&field.key)?)));
        parsed.collect::<Result<_, Problems>>().map(Self)
    }

    pub fn get(&self, stat: Stat) -> &(&'a Field, Formula) {
        &self.0[stat as usize]
    }

    pub fn evaluate(&self, values: &[i64], fighter_name: &str) -> Result<Stats, Problems> {
        let mut problems = Problems::default();
        let evaluate = |(field, formula): &(&Field, Formula)| {
            formula.evaluate(values).unwrap_or_else(|error| {
                let message = format!("{error} This happens for {fighter_name}.");
                let problem = Problem::new(format!("formulas.{}", field.key), message);
                problems.push(Problem { position: Some(error.position), ..problem });
                0
            })
        };
        let stats = Stats(self.0.iter().map(evaluate).collect());
        problems.or(stats)
    }
}

impl std::ops::Index<Stat> for Stats {
    type Output = i32;

    fn index(&self, stat: Stat) -> &i32 {
        &self.0[stat as usize]
    }
}
