//! The form of a house rule: when some conditions hold, one kind of roll gets a modifier, advantage or disadvantage.

use serde_json::{Value, json};

use super::{Field, Kind, Record, source_in};
use crate::engine::Problems;
use crate::engine::scenario::MOST_ROUNDS;

/// Something that is true or false of a roll. The key of one about the foe starts with `foe_`.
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
    pub facts: &'static [Fact],
    pub traits: &'static [(&'static str, &'static str)],
    pub terrains: &'static [(&'static str, &'static str)],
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
}

/// A house rule in the rule language: its own source, or else what its form says.
///
/// A fact of the form's is the fighter's value of that name, and with `foe_` its foe's. Those about the attack are the
/// roll's `in_melee`, `at_range` and `by_spell`.
pub fn source_of(record: &Record) -> String {
    if !source_in(record).trim().is_empty() {
        return source_in(record).to_owned();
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
            _ => format!("{not}{whose}{}", value_of_fact(name)),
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

/// What a written rule calls a fact of the form's.
pub fn value_of_fact(fact: &str) -> &str {
    match fact {
        "melee" => "in_melee",
        "ranged" => "at_range",
        "spell" => "by_spell",
        _ => fact,
    }
}

/// Adds the fault that no single field of the form shows.
pub fn check_form(record: &Record, path: &str, problems: &mut Problems) {
    let round = |key: &str| record["when"][key].as_u64();
    if round("from_round").zip(round("until_round")).is_some_and(|(from, until)| until < from) {
        problems.add(format!("{path}.when.until_round"), "This is before the first round. Raise it or clear it.");
    }
}
