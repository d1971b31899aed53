//! What Hack100 declares: its library, a fighter's fields and its kinds of roll.

use serde_json::json;

use super::house_rules::VOCABULARY;
use super::{built_in, formulas, rules};
use crate::engine::rulebook::{FIGHTERS, LibraryKind, RollKind};
use crate::engine::targeting::Targeting;
use crate::engine::{Field, Spec};

/// Each Ability's key and label, and what it is for.
pub const ABILITIES: [(&str, &str, &str); 6] = [
    ("hand_to_hand", "Hand-to-hand", "Attacks in melee, and parries."),
    ("ranged", "Ranged", "Attacks with a missile weapon."),
    ("agility", "Agility", "Dodges. Its Bonus adds to initiative."),
    ("strength", "Strength", "Its Bonus adds to a critical blow, under an optional rule."),
    ("toughness", "Toughness", "Its Bonus adds to Health."),
    ("willpower", "Willpower", "Its Bonus adds to Health."),
];

pub const WEAPON_TRAITS: &[(&str, &str)] = &[
    ("missile", "Attacks with an unopposed Ranged roll."),
    ("two_handed", "Takes both hands. A shield beside it still counts, unless the rule two_hands is on."),
    ("unarmed", "Fists, teeth or claws: nothing to parry with."),
];

/// The kinds of roll, in the order of the spec's `roll_kinds`.
#[derive(Clone, Copy)]
pub enum Roll {
    Initiative,
    Attack,
    Defense,
    Other,
}

pub const ROLL_KINDS: [(&str, &str, bool); 4] = [
    ("initiative", "Initiative", true),
    ("attack", "Attack", true),
    ("defense", "Defense", true),
    ("other", "Other", false),
];

pub fn spec() -> Spec {
    let starting_damage = Field::int("starting_damage", "Starting damage", 0..=9999, 0)
        .help("Health already lost when the fight begins.")
        .section("Condition");
    let placements = rules::MODULES.iter().flat_map(|module| module.placement_fields());
    Spec {
        key: "hack100".to_owned(),
        title: "Hack100".to_owned(),
        summary: "A percentile game. Fighters act in initiative order, once a round. A melee attack is a d100 opposed \
                  by a parry or a dodge, doubles are criticals or fumbles, and the attack's tens die is its damage, \
                  which wears down Health."
            .to_owned(),
        credit: "Hack100 is its author's game, published at https://hack100rpg.com. We describe its mechanics in our \
                 own words. Rules marked Published are the author's, as is the gear table, which the author calls \
                 provisional. Rules marked Assumed, and every fighter but the Brawler, are ours."
            .to_owned(),
        harm: "the damage dealt".to_owned(),
        eras: Vec::new(),
        rules: rules::MODULES.iter().map(|module| module.rule()).collect(),
        formulas: formulas::fields(),
        variables: formulas::variables(),
        library: library(),
        placement_fields: std::iter::once(starting_damage).chain(placements).collect(),
        side_fields: vec![Targeting::field()],
        ground_fields: Vec::new(),
        mode_fields: Vec::new(),
        default_mode: None,
        comparisons: built_in(include_str!("data/comparisons.json")),
        house_rule_fields: VOCABULARY.fields(),
        custom_stat_fields: Spec::usual_custom_stat_fields(),
        roll_kinds: ROLL_KINDS.map(|(key, label, in_total)| RollKind::new(key, label, in_total)).into(),
    }
    .with_abilities()
}

fn library() -> Vec<LibraryKind> {
    let gear = |key, title, singular, own: Vec<Field>| {
        let fields = [vec![Field::name()], own, vec![Field::tags(), Field::notes()]].concat();
        LibraryKind::new(key, title, singular, fields)
    };
    let modifier = |help| Field::int("modifier", "Damage modifier", -99..=99, 0).help(help);
    let protection = || vec![modifier("Added to the damage of each hit taken, so protection is negative.")];
    let traits = Field::choices("traits", "Traits", WEAPON_TRAITS);
    vec![
        LibraryKind::new(FIGHTERS, "Fighters", "fighter", fighter_fields()),
        gear("weapons", "Weapons", "weapon", vec![modifier("Added to the damage of each hit dealt."), traits]),
        gear("armor", "Armor", "armor", protection()),
        gear("shields", "Shields", "shield", protection()),
    ]
}

fn fighter_fields() -> Vec<Field> {
    let roles = [("character", "One of a kind."), ("adversary", "A template for any number of foes.")];
    let ability = |(key, label, help)| {
        Field::int(key, label, 0..=100, 0)
            .optional()
            .empty_means("rules.untrained.ability")
            .step(10)
            .help(help)
            .section("Abilities")
    };
    let mut fields = vec![Field::name(), Field::choice("role", "Role", &roles).descriptive()];
    fields.extend(ABILITIES.map(ability));
    fields.extend([
        Field::reference("weapon", "Weapon", "weapons").default(json!("unarmed")).section("Gear"),
        Field::reference("armor", "Armor", "armor").section("Gear"),
        Field::reference("shield", "Shield", "shields").section("Gear"),
        Field::custom_stats(),
        Field::tags(),
        Field::notes(),
    ]);
    fields
}
