//! Random edits to a workspace. The listed differences, applied whole or one by one, reach the other state exactly.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::values::{formula, record, value};
use super::{Random, fuzz, pick};
use crate::engine::rulebook::{FIGHTERS, Step, parse_path};
use crate::engine::ruleset::name_of;
use crate::engine::{Change, Problems, Ruleset};
use crate::workspace::{Workspace, undo};

const STATS: [&str; 2] = ["pluck", "wits"];
const OWN_KEYS: [&str; 2] = ["mine", "other"];

/// A path and a value, in a system's ruleset or on a shelf.
type Edit = (String, Value);

fn apply(workspace: &mut Workspace, (path, value): &Edit) -> Result<(), Problems> {
    checked(workspace, |draft| match path.split_once('.').unwrap() {
        ("parties" | "scenarios" | "targets" | "prompts", _) if value.is_null() => draft.remove(path),
        ("parties", key) => draft.put_party(key, value),
        ("scenarios", key) => draft.put_scenario(key, value),
        ("targets", key) => draft.put_target(key, value),
        ("prompts", key) => draft.put_prompt(key, value.as_str().unwrap()),
        (system, path) => draft.apply(system, &[Change::new(path, value.clone())]),
    })
}

/// All of a change or none, as the service makes it.
fn checked(
    workspace: &mut Workspace,
    change: impl FnOnce(&mut Workspace) -> Result<(), Problems>,
) -> Result<(), Problems> {
    let mut draft = workspace.clone();
    change(&mut draft)?;
    draft.check_users(workspace, &workspace.changes_to(&draft))?;
    *workspace = draft;
    Ok(())
}

fn edit(ruleset: &Ruleset, random: &mut Random) -> Edit {
    let spec = ruleset.spec();
    let kind = spec.library.choose(random).unwrap();
    // A few entries get most of the edits, so that the edits meet.
    let key_in = |kind: &str, random: &mut Random| {
        let keys = ruleset.library(kind).keys().take(2).map(String::as_str);
        keys.chain(OWN_KEYS).choose(random).unwrap().to_owned()
    };
    let entry = format!("library.{}.{}", kind.key, key_in(&kind.key, random));
    let (stat, own, small) = (pick(random, &STATS), pick(random, &OWN_KEYS), random.random_range(0..4));
    let (path, value) = match random.random_range(0..14) {
        0 | 1 => (format!("custom_stats.{stat}"), json!({"default": small})),
        2 => (format!("custom_stats.{stat}"), pick(random, &[Value::Null, json!({"name": "Nerve"})])),
        3 | 4 => (format!("library.{FIGHTERS}.{}.custom.{stat}", key_in(FIGHTERS, random)), json!(small)),
        5 => (
            format!("{entry}.name"),
            json!(ruleset.library(&kind.key).values().map(|it| name_of(it)).take(3).choose(random)),
        ),
        6 => (entry, record(&kind.fields, 0.2, ruleset, random)),
        7 => (entry, Value::Null),
        8 => {
            let rule = spec.rules.choose(random).unwrap();
            (format!("rules.{}", rule.key), record(&rule.fields(), 0.5, ruleset, random))
        }
        9 if !spec.formulas.is_empty() => (
            format!("formulas.{}", spec.formulas.choose(random).unwrap().key),
            json!(format!("{} + {stat}", formula(ruleset, random, 1))),
        ),
        10 => (format!("house_rules.{own}"), record(&spec.house_rule_fields, 0.3, ruleset, random)),
        _ => return shelf_edit(ruleset, [key_in(FIGHTERS, random), key_in(FIGHTERS, random)], random),
    };
    (format!("{}.{path}", spec.key), value)
}

fn shelf_edit(ruleset: &Ruleset, bases: [String; 2], random: &mut Random) -> Edit {
    let (system, fields) = (&ruleset.spec().key, &ruleset.spec().library[0].fields);
    let sides = bases.map(|base| {
        let mut line = json!({"base": random.random_bool(0.7).then_some(base)});
        for field in [fields.choose(random).unwrap(), fields.iter().find(|it| it.key == "custom").unwrap()] {
            line[&field.key] = value(field, ruleset, random);
        }
        json!({"fighters": [line]})
    });
    let scenario = json!({"system": system, "sides": sides});
    let (shelf, thing) = pick(
        random,
        &[
            ("parties", json!({"name": "Party", "system": system, "side": sides[0]})),
            ("scenarios", json!({"name": "Fight", "scenario": scenario})),
            ("targets", json!({"name": "Aim", "rounds": {"value": 5, "tolerance": 1}, "scenario": scenario})),
            ("prompts", json!(format!("Look at\n{}", sides[0]))),
        ],
    );
    (format!("{shelf}.mine"), if random.random_ratio(1, 8) { Value::Null } else { thing })
}

/// The edits that lead to one state, and those that lead on to another.
fn two_histories(mut sound: Random, mutations: Vec<Random>) -> Vec<u8> {
    let mut workspace = Workspace::built_in().clone();
    let system = workspace.rulesets().iter().choose(&mut sound).unwrap().spec().key.clone();
    let mut next = |random: &mut Random| {
        let edit = edit(workspace.rulesets().get(&system).unwrap(), random);
        apply(&mut workspace, &edit).is_ok().then_some(edit)
    };
    let first: Vec<Edit> = (0..15).filter_map(|_| next(&mut sound)).collect();
    let second: Vec<Edit> = mutations.into_iter().filter_map(|mut random| next(&mut random)).collect();
    json!([first, second]).to_string().into_bytes()
}

fn check_histories(bytes: &[u8]) {
    let mut workspace = Workspace::built_in().clone();
    let [one, other] = serde_json::from_slice::<[Vec<Edit>; 2]>(bytes).unwrap().map(|edits| {
        edits.iter().for_each(|edit| apply(&mut workspace, edit).unwrap());
        workspace.clone()
    });
    for (from, to) in [(&one, &other), (&other, &one)] {
        let differences = from.differences(to);
        assert_eq!(differences.iter().find(|it| it.text.ends_with(" changed")), None, "it does not say what");
        let mut items: Vec<String> = differences.into_iter().map(|it| it.item).collect();
        items.dedup();

        let mut at_once = from.clone();
        checked(&mut at_once, |draft| draft.take_from(to, &items)).unwrap();
        assert_eq!(at_once.changes_to(to), []);
        assert_eq!(one_by_one(from, to, items.clone()).changes_to(to), []);
        assert_eq!(one_by_one(from, to, items.into_iter().rev().collect()).changes_to(to), []);
        assert_eq!(cell_by_cell(from, to).changes_to(to), []);
        assert_eq!(reverted(from, to).changes_to(from), []);
    }
    let changes = Workspace::built_in().changes_to(&other);
    let edits: Vec<Edit> = changes.into_iter().map(|it| (it.item.clone(), other.edit_of(&it.item).unwrap())).collect();
    assert_eq!(Workspace::from_edits(&edits).unwrap().changes_to(&other), []);
}

/// An item that is refused, because something still uses it, is tried again after the others.
fn one_by_one(from: &Workspace, to: &Workspace, mut items: Vec<String>) -> Workspace {
    let mut workspace = from.clone();
    while !items.is_empty() {
        let waiting = items.len();
        items.retain(|item| {
            let before = workspace.clone();
            let is_refused = checked(&mut workspace, |draft| draft.take_from(to, std::slice::from_ref(item))).is_err();
            // Only what it needs comes with it, and only a stat takes anything with it.
            let takes_values = item.contains(".custom_stats.") && to.item(item).is_none();
            let mut others = before.differences(&workspace).into_iter().filter(|it| it.item != *item);
            assert_eq!(others.find(|it| before.item(&it.item).is_some() && !takes_values), None, "with {item}");
            is_refused
        });
        assert!(items.len() < waiting, "{items:?} are refused for good");
    }
    workspace
}

/// Writes each listed value of the rules and the library at its path, and nothing else.
fn cell_by_cell(from: &Workspace, to: &Workspace) -> Workspace {
    let mut workspace = to.clone();
    for (old, new) in from.rulesets().iter().zip(to.rulesets().iter()) {
        let mut json = old.to_json();
        for difference in old.differences(new) {
            let place = parse_path(&difference.path).unwrap().into_iter().fold(&mut json, |place, step| match step {
                Step::Key(key) => &mut place[key],
                Step::Index(index) => &mut place[index],
            });
            assert_eq!(std::mem::replace(place, difference.after), difference.before);
        }
        workspace.set_ruleset(&old.with_items(json).unwrap());
    }
    workspace
}

fn reverted(from: &Workspace, to: &Workspace) -> Workspace {
    let undone = from.changes_to(to).into_iter().map(|change| {
        let (now, change) = (change.after.clone(), change.trimmed());
        (change.item, undo(&change.before, &change.after, &now).value)
    });
    let mut workspace = to.clone();
    workspace.set_items(undone.collect()).unwrap();
    workspace
}

#[test]
fn the_listed_differences_reach_the_other_state_exactly() {
    fuzz(24, 15, two_histories, check_histories);
}
