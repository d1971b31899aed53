//! House rules: when some conditions hold, one kind of roll gets a modifier, advantage or disadvantage.
//!
//! Terrain, tags and traits are known before the first fight, so a plan keeps a rule only for the pairs of fighters
//! that it fits. What is left to test in a fight is the round and a mask of [`Fact`]s.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{Field, Kind, Record, source_in};
use crate::engine::scenario::MOST_ROUNDS;
use crate::engine::{Problems, Ruleset};

/// Something that is true or false of a roll. Its place in the system's list is its bit. The key of one about the foe
/// starts with `foe_`.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub key: &'static str,
    pub label: &'static str,
    pub era: Option<&'static str>,
}

/// What a system lets house rules refer to.
#[derive(Clone, Copy)]
pub struct HouseRuleVocabulary {
    /// The rolls that can be changed, each with its meaning.
    pub rolls: &'static [(&'static str, &'static str)],
    /// At most 32.
    pub facts: &'static [Fact],
    pub traits: &'static [(&'static str, &'static str)],
    pub terrains: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Modifier(i32),
    Advantage,
    Disadvantage,
}

/// A fighter as house rules see it: its own tags with those of its gear in use, and its weapon's traits.
#[derive(Clone, Debug, Default)]
pub struct Bearer {
    pub tags: Vec<String>,
    pub traits: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct HouseRule {
    pub name: String,
    /// A place in the vocabulary's `rolls`.
    pub roll: usize,
    pub effect: Effect,
    rounds: RangeInclusive<u16>,
    /// The facts that it asks about, and what they must be.
    asked: u32,
    wanted: u32,
    needs_a_foe: bool,
    /// For the roller and then the foe.
    tags: [Option<String>; 2],
    traits: [Option<String>; 2],
}

impl HouseRuleVocabulary {
    pub fn fields(&self) -> Vec<Field> {
        let round = |key, label| Field::int(key, label, 1..=i64::from(MOST_ROUNDS), 1).optional();
        let tag = |key, label| Field::new(key, label, Kind::Tag, Value::Null).optional();
        let mut when = vec![
            round("from_round", "From round"),
            round("until_round", "Up to round"),
            tag("tag", "Fighter or its gear has the tag"),
            tag("foe_tag", "Foe or its gear has the tag"),
        ];
        for (key, label, options) in [
            ("weapon_trait", "Weapon has the trait", self.traits),
            ("foe_weapon_trait", "Foe's weapon has the trait", self.traits),
            ("terrain", "Terrain includes", self.terrains),
        ] {
            when.extend((!options.is_empty()).then(|| Field::choice(key, label, options).optional()));
        }
        when.extend(
            self.facts.iter().map(|it| Field { era: it.era, ..Field::bool(it.key, it.label, true).optional() }),
        );
        let effects = [("modifier", "Add the amount."), ("advantage", ""), ("disadvantage", "")];
        vec![
            Field::bool("enabled", "On", true),
            Field::name(),
            Field::notes(),
            Field::group("when", "When", when).help("Every condition that is set must hold."),
            Field::choice("roll", "Roll", self.rolls),
            Field::choice("effect", "Effect", &effects),
            Field::int("amount", "Amount", -100..=100, 1).help("For a modifier. More is better for the one who rolls."),
        ]
    }

    /// The house rules of the form that are on and whose terrain, if they name one, is among `terrain`.
    pub fn compile(&self, ruleset: &Ruleset, terrain: &[String]) -> Vec<HouseRule> {
        let in_force = |record: &Record| {
            let wanted = record["when"]["terrain"].as_str();
            record["enabled"] == json!(true)
                && source_in(record).is_empty()
                && wanted.is_none_or(|wanted| terrain.iter().any(|it| it == wanted))
        };
        let rules = ruleset.house_rules().iter().filter(|(_, record)| in_force(record));
        rules.map(|(key, record)| self.compile_one(key, record)).collect()
    }

    fn compile_one(&self, key: &str, record: &Record) -> HouseRule {
        let when = &record["when"];
        let word = |key: &str| when[key].as_str().map(str::to_owned);
        let facts = |test: fn(&Value) -> bool| {
            self.facts.iter().enumerate().filter(|(_, fact)| test(&when[fact.key])).map(|(bit, _)| 1 << bit).sum()
        };
        HouseRule {
            name: record["name"].as_str().unwrap_or(key).to_owned(),
            roll: self.rolls.iter().position(|roll| record["roll"] == roll.0).unwrap_or_default(),
            effect: match record["effect"].as_str() {
                Some("advantage") => Effect::Advantage,
                Some("disadvantage") => Effect::Disadvantage,
                _ => Effect::Modifier(record["amount"].as_i64().unwrap_or_default() as i32),
            },
            rounds: rounds(when),
            asked: facts(Value::is_boolean),
            wanted: facts(|value| *value == json!(true)),
            needs_a_foe: self.facts.iter().any(|fact| fact.key.starts_with("foe_") && when[fact.key].is_boolean()),
            tags: [word("tag"), word("foe_tag")],
            traits: [word("weapon_trait"), word("foe_weapon_trait")],
        }
    }
}

/// A house rule in the rule language: its own source, or else what its form says.
///
/// A fact of the form's is the fighter's value of that name, and with `foe_` its foe's. Those about the attack are the
/// roll's `in_melee`, `at_range` and `by_spell`.
pub fn source_of(record: &Record) -> String {
    if let Some(source) = record.get("source").and_then(Value::as_str).filter(|it| !it.trim().is_empty()) {
        return source.to_owned();
    }
    let set = || record.get("when").and_then(Value::as_object).into_iter().flatten().filter(|it| !it.1.is_null());
    let test = |(key, value): (&String, &Value)| {
        let (whose, name) = key.strip_prefix("foe_").map_or(("", key.as_str()), |name| ("foe.", name));
        let not = if *value == json!(false) { "not " } else { "" };
        match name {
            "from_round" => format!("round >= {value}"),
            "until_round" => format!("round <= {value}"),
            "tag" => format!("{whose}tags has {value}"),
            "weapon_trait" => format!("{whose}weapon.traits has {value}"),
            "terrain" => format!("field.terrain has {value}"),
            "melee" => format!("{not}in_melee"),
            "ranged" => format!("{not}at_range"),
            "spell" => format!("{not}by_spell"),
            _ => format!("{not}{whose}{name}"),
        }
    };
    // A roll against nobody fits no rule that asks about the foe.
    let needs_a_foe = set().any(|(key, value)| key.starts_with("foe_") && *value == json!(false));
    let tests: Vec<String> =
        needs_a_foe.then(|| "foe != nobody".to_owned()).into_iter().chain(set().map(test)).collect();
    let when = if tests.is_empty() { String::new() } else { format!(" if {}", tests.join(" and ")) };
    let word = |key: &str| record.get(key).and_then(Value::as_str).unwrap_or_default();
    let effect = match word("effect") {
        edge @ ("advantage" | "disadvantage") => edge.to_owned(),
        _ => format!("add {}", record.get("amount").and_then(Value::as_i64).unwrap_or_default()),
    };
    format!("before {}{when}\n  {effect}\n", word("roll"))
}

fn rounds(when: &Value) -> RangeInclusive<u16> {
    let round = |key: &str, otherwise: u16| when[key].as_u64().map_or(otherwise, |round| round as u16);
    round("from_round", 1)..=round("until_round", MOST_ROUNDS)
}

impl HouseRule {
    pub(in crate::engine) fn check(record: &Record, path: &str, problems: &mut Problems) {
        if source_in(record).is_empty() && rounds(&record["when"]).is_empty() {
            problems.add(format!("{path}.when.until_round"), "This is before the first round. Raise it or clear it.");
        }
    }

    /// Whether its tags and traits fit the one who rolls.
    pub fn fits_roller(&self, roller: &Bearer) -> bool {
        self.fits(0, Some(roller))
    }

    /// A roll against nobody fits no rule that asks about the foe.
    pub fn fits_foe(&self, foe: Option<&Bearer>) -> bool {
        self.fits(1, foe) && (foe.is_some() || !self.needs_a_foe)
    }

    fn fits(&self, who: usize, bearer: Option<&Bearer>) -> bool {
        self.tags[who].as_ref().is_none_or(|tag| bearer.is_some_and(|it| it.tags.contains(tag)))
            && self.traits[who].as_ref().is_none_or(|name| bearer.is_some_and(|it| it.traits.contains(name)))
    }

    #[inline]
    pub fn holds(&self, round: u16, facts: u32) -> bool {
        facts & self.asked == self.wanted && self.rounds.contains(&round)
    }
}
