//! What a written rule can refer to in this game.

use std::sync::LazyLock;

use super::{Verb, place};
use crate::engine::System;
use crate::engine::language::{Advantage, Event, Property, Type, Vocabulary};
use crate::engine::three_d6::ThreeD6;
use crate::engine::three_d6::fight::{STATUSES, TESTS, Test};
use crate::engine::three_d6::fighter::STATS;

/// The variables of the formulas, as `formulas::Inputs` works them out, and what follows from the gear.
pub(super) const DEFINITIONS: &str = include_str!("sheet.rules");

/// In the order of [`place`].
pub(super) const OF_AN_ATTACK: [(&str, Type, &str); place::ALL] = [
    ("in_melee", Type::Truth, "Whether it belongs to an attack in melee."),
    ("at_range", Type::Truth, "Whether it belongs to a shot or a throw."),
    ("by_spell", Type::Truth, "Whether it belongs to a spell."),
    ("is_free", Type::Truth, "Whether it belongs to a free attack."),
    ("distance", Type::Number, "The moves between the two fighters."),
    ("attack.natural", Type::Number, "The dice of the attack check. For a shared save, the strongest attack's."),
    ("attack.total", Type::Number, "The total of that attack check."),
    ("attack.margin", Type::Number, "By how much that attack check succeeded."),
    ("defense.made", Type::Truth, "Whether a Defense Save was rolled against this attack."),
    ("defense.natural", Type::Number, "The dice of that Defense Save."),
    ("defense.total", Type::Number, "The total of that Defense Save, superiority included."),
    ("defense.margin", Type::Number, "By how much that Defense Save missed, below 0."),
    ("damage.natural", Type::Number, "The dice of the damage check."),
    ("damage.total", Type::Number, "The total of the damage check."),
    ("toughness.made", Type::Truth, "Whether it comes from a Toughness save."),
    ("toughness.natural", Type::Number, "The dice of that Toughness save."),
    ("toughness.total", Type::Number, "The total of that Toughness save."),
];

/// Each with its label, its help, and whether a rule may change it.
const NUMBERS: [(&str, &str, &str, bool); 17] = [
    ("moves", "Move actions", "Its move actions a round.", true),
    ("attacks", "Attack actions", "Its attack actions a round. Rules can raise each kind of action to 20.", true),
    ("defenses", "Defense actions", "Its defense actions a round. With none it gets no Defense Save.", true),
    ("wounds", "Wounds", "Its marked boxes, as the round began.", false),
    ("light_wounds", "Light wounds", "Those of the first level.", false),
    ("serious_wounds", "Serious wounds", "Those of the second level.", false),
    ("critical_wounds", "Critical wounds", "Those of any higher level.", false),
    ("light_boxes", "Light boxes", "Its boxes of the first level, marked or not. It can have 60 in all.", true),
    ("serious_boxes", "Serious boxes", "Its boxes of the second level.", true),
    ("critical_boxes", "Critical boxes", "Its boxes of the third level.", true),
    ("injury", "Wounds", "What its wounds add to its rolls: 0 or less.", false),
    ("attackers", "Attackers", "The foes who attack it in melee this round.", false),
    ("attacks_faced", "Attacks faced", "The attack actions aimed at it so far in this exchange.", false),
    ("gap", "Gap", "The moves from it to the nearest foe.", false),
    ("ammo_left", "Ammunition left", "The shots left for the weapon in its hand.", false),
    ("luck_left", "Luck left", "Its uses of luck that are left.", false),
    ("penetration_faced", "Penetration faced", "During its Toughness save, the attack's penetration.", false),
];

const TRUTHS: [(&str, &str, &str); 3] = [
    ("outnumbered", "Outnumbered", "Whether fewer stand on its side than on the other."),
    ("in_reach", "In reach", "Whether the fighter whose event it is can attack this one."),
    ("casts", "Casts", "Whether it began this round's attacks by casting."),
];

/// By the name that rules use: the formula's key, and its label.
const SHEET: [(&str, &str, &str); 9] = [
    ("attack", "attack", "Attack"),
    ("defense_save", "defense", "Defense Save"),
    ("melee_damage", "damage", "Melee damage"),
    ("ranged_damage", "ranged_damage", "Ranged damage"),
    ("toughness", "toughness", "Toughness"),
    ("initiative", "initiative", "Initiative"),
    ("maneuver", "maneuver", "Maneuver"),
    ("mounted_maneuver", "mounted_maneuver", "Mounted maneuver"),
    ("casting", "casting", "Casting"),
];

/// Besides the attributes and skills, the fields whose change the fight would notice.
const CHANGEABLE_FIELDS: &str = "grade weapon armor shield weapon.attack weapon.damage weapon.reach weapon.penetration \
                                 armor.protection armor.load armor.hardness shield.defense shield.load";

pub fn vocabulary() -> &'static Vocabulary {
    // A test shows that the definitions read.
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| undefined().defining(DEFINITIONS).unwrap_or_default());
    &VOCABULARY
}

pub(super) fn undefined() -> Vocabulary {
    let mut vocabulary = Vocabulary::default().with_fields(ThreeD6.spec());
    for (name, property) in &mut vocabulary.properties {
        property.can_change =
            STATS.map(|stat| stat.0).into_iter().chain(CHANGEABLE_FIELDS.split(' ')).any(|it| it == &**name);
    }
    let number = |(name, label, help, can_change): (&'static str, &str, &str, bool)| {
        let number = Property::new(Type::Number, label, help);
        (name, if can_change { number.changeable() } else { number })
    };
    let status = |&(_, key, help): &(_, &'static str, &str)| (key, Property::new(Type::Truth, key, help));
    let others = [
        ("target", Property::new(Type::Fighter, "Target", "The foe that it attacks this round, or nobody.")),
        ("dice", Property::new(Type::Dice, "Dice", "The dice of every check, for a roll of your own.")),
    ];
    let properties = (NUMBERS.map(number).into_iter())
        .chain(TRUTHS.map(|(name, label, help)| (name, Property::new(Type::Truth, label, help))))
        .chain(STATUSES.iter().map(status))
        .chain(SHEET.map(|(name, formula, label)| (name, Property::of_formula(formula, label))))
        .chain(others);
    vocabulary.properties.extend(properties.map(|(name, property)| (name.into(), property)));
    vocabulary.events = events().map(|(name, event)| (name.into(), event)).chain([Event::action()]).collect();
    vocabulary.verbs = Verb::ALL.into_iter().map(|(_, name, help)| (name.into(), help.into())).collect();
    vocabulary.roll_modifiers = vec!["injury".into()];
    (vocabulary.defers, vocabulary.advantage) = (true, Advantage::AddsADie);
    vocabulary
}

fn events() -> impl Iterator<Item = (&'static str, Event)> {
    let of_an_attack = |event: Event, known: usize| {
        OF_AN_ATTACK[..known].iter().fold(event, |event, &(name, ty, help)| event.value(name, ty, help))
    };
    let roll = move |(&(name, help), test): (&(&'static str, &str), Test)| {
        (name, of_an_attack(Event::roll(help, test.is_judged()), test.values_known()))
    };
    let wound = move |event: Event, can_change: bool| {
        let (event, help) = (of_an_attack(event, place::ALL), "By how much the save fell short, which sets the level.");
        let add = if can_change { Event::changeable } else { Event::value };
        add(event, "shortfall", Type::Number, help)
            .value("level", Type::Number, "The level of its box after any spillover, from 1. Out is one past the last.")
            .value("puts_out", Type::Truth, "Whether it puts the fighter out.")
    };
    let of_the_round = |help| Event::new(help).at_once();
    let target = Event::new("The fighter has picked its target, and may take another that is in reach.");
    let hit = Event::new("The fighter's attack succeeded, and no Defense Save stopped it.");
    let suffered = Event::new("The fighter is wounded. Before it, a rule can change the shortfall or cancel it.");
    let fall = of_the_round(
        "The fighter goes out. Its foe is whoever dealt the last blow, or nobody. If a rule cancels it, the fighter \
         stands with the boxes that it has marked, and the wound still counts in the tables of wounds.",
    );
    TESTS.iter().zip(Test::ALL).map(roll).chain([
        ("fight_start", of_the_round("The fight begins. At the start and the end of a fight or a round, `foe` is the fighter's last target if that still stands, and else the first foe who does.")),
        ("round_start", of_the_round("A round begins. Wounds made before it have taken effect by then.").with_before()),
        ("target", target.changeable("target", Type::Fighter, "The foe that it will attack.")),
        ("hit", of_an_attack(hit, place::DAMAGE).cancellable()),
        ("wound", wound(suffered.with_before(), true).cancellable()),
        ("wounding", wound(Event::new("A hit of the fighter's has wounded its foe."), false)),
        ("fall", fall.with_before().cancellable()),
        ("round_end", of_the_round("A round ends, and its wounds have taken effect.")),
        ("fight_end", of_the_round("The fight is over, and the fighter still stands.")),
    ])
}
