//! Whatever can be set in a workspace comes back from the database and from a snapshot.

use serde_json::{Value, json};

use super::edits;
use crate::engine::rulebook::{FIGHTERS, Kind};
use crate::engine::{Change, Field, Record, Ruleset, Rulesets, Simulation};
use crate::store::Store;
use crate::store::snapshots::{Header, Snapshot};
use crate::workspace::Workspace;

/// Other values that a field could have, of which the ruleset as a whole may refuse some.
fn alternatives(field: &Field, now: &Value, ruleset: &Ruleset) -> Vec<Value> {
    let keys = |library: &str| ruleset.library(library).keys().map(|key| json!(key)).collect::<Vec<_>>();
    let mut values = match &field.kind {
        Kind::Int { min, max } => {
            [1, -1].map(|step| json!((now.as_i64().unwrap_or(0) + step).clamp(*min, *max))).into()
        }
        Kind::Decimal { min, max } => vec![json!(min.midpoint(*max)), json!(max)],
        Kind::Bool => vec![json!(true), json!(false)],
        Kind::Text { .. } | Kind::Tag => vec![json!("changed")],
        Kind::Tags => vec![json!(["changed"])],
        Kind::Choice { options } => options.iter().map(|option| json!(option.key)).collect(),
        Kind::Choices { options } => {
            let chosen = now.as_array().unwrap();
            let others = options.iter().map(|option| json!(option.key)).filter(|key| !chosen.contains(key));
            others.map(|key| chosen.iter().cloned().chain([key]).collect()).chain([json!([])]).collect()
        }
        Kind::Ref { library } => keys(library),
        Kind::Refs { library } => keys(library).into_iter().map(|key| json!([key])).collect(),
        Kind::Ints { min, max } => vec![json!([min]), json!([max])],
        Kind::Formula => vec![json!(format!("({}) + 1", now.as_str().unwrap_or("0")))],
        Kind::Dice => vec![json!("2d6+1"), json!(3)],
        Kind::Source => vec![json!(format!("# Changed\n{}", now.as_str().unwrap()))],
        Kind::Group { .. } | Kind::Table { .. } | Kind::Parameters => Vec::new(),
    };
    values.retain(|value| value != now);
    values
}

/// Changes each field of a record, and counts those that were changed and those that could not be.
fn change_each(ruleset: &mut Ruleset, path: &str, fields: &[Field], record: &Record, counts: &mut [usize; 2]) {
    for field in fields {
        let (path, now) = (format!("{path}.{}", field.key), &record[&field.key]);
        match (&field.kind, now) {
            (Kind::Group { fields }, Value::Object(inner)) => change_each(ruleset, &path, fields, inner, counts),
            (Kind::Table { columns, .. }, Value::Array(rows)) => {
                for (index, row) in rows.iter().enumerate() {
                    change_each(ruleset, &format!("{path}[{index}]"), columns, row.as_object().unwrap(), counts);
                }
            }
            _ => {
                let mut tried = alternatives(field, now, ruleset).into_iter();
                let changed = tried.find_map(|value| ruleset.with_changes(&[Change::new(&path, value)]).ok());
                counts[usize::from(changed.is_none())] += 1;
                changed.into_iter().for_each(|changed| *ruleset = changed);
            }
        }
    }
}

fn with_every_field_changed(built_in: &Ruleset) -> Ruleset {
    let start =
        built_in.with_layer(&json!({"custom_stats": {"pluck": {}}, "house_rules": {"fury": {"amount": 1}}})).unwrap();
    let (mut ruleset, spec, mut counts) = (start.clone(), start.spec(), [0; 2]);
    for rule in &spec.rules {
        // The switch goes last, since setting a parameter turns a rule on.
        let fields: Vec<Field> = rule.fields().into_iter().skip(usize::from(!rule.switchable)).rev().collect();
        change_each(&mut ruleset, &format!("rules.{}", rule.key), &fields, &start.rules()[&rule.key], &mut counts);
    }
    change_each(&mut ruleset, "formulas", &spec.formulas, start.formulas(), &mut counts);
    let own = [
        ("modes".to_owned(), &spec.mode_fields, start.modes()),
        ("house_rules".to_owned(), &spec.house_rule_fields, start.house_rules()),
        ("custom_stats".to_owned(), &spec.custom_stat_fields, start.custom_stats()),
    ];
    let library =
        spec.library.iter().map(|kind| (format!("library.{}", kind.key), &kind.fields, start.library(&kind.key)));
    for (path, fields, entries) in own.into_iter().chain(library) {
        if let Some((key, record)) = entries.first() {
            change_each(&mut ruleset, &format!("{path}.{key}"), fields, record, &mut counts);
        }
    }
    assert!(counts[0] > 9 * counts[1], "{}: {counts:?} fields were and were not changed", spec.key);
    ruleset
}

fn duel(ruleset: &Ruleset) -> Value {
    let side = |index| json!({"fighters": [{"base": ruleset.library(FIGHTERS).keys().nth(index), "count": 2}]});
    json!({"system": ruleset.spec().key, "mode": ruleset.modes().keys().next(), "sides": [side(0), side(1)]})
}

fn thoroughly_edited() -> Workspace {
    let mut workspace = Workspace::built_in().clone();
    for built_in in Workspace::built_in().rulesets().iter() {
        let (key, mut scenario) = (built_in.spec().key.clone(), duel(built_in));
        workspace.set_ruleset(&with_every_field_changed(built_in));
        scenario["sides"][1]["fighters"]
            .as_array_mut()
            .unwrap()
            .push(json!({"name": "Nobody", "custom": {"pluck": 7}}));
        workspace.put_party(&key, &json!({"name": key, "system": key, "side": scenario["sides"][1]})).unwrap();
        workspace.put_scenario(&key, &json!({"name": key, "notes": "Two\nlines", "scenario": scenario})).unwrap();
        let rounds = json!({"value": 5, "tolerance": 0.1});
        workspace.put_target(&key, &json!({"name": key, "rounds": rounds, "scenario": scenario})).unwrap();
    }
    let shipped = Workspace::built_in().targets().keys().next().unwrap();
    workspace.remove(&format!("targets.{shipped}")).unwrap();
    workspace.put_prompt("mine", "Be blunt.").unwrap();
    workspace
}

fn through_a_snapshot(workspace: &Workspace) -> Workspace {
    let bytes = Snapshot { header: Header::new("All", "", false), workspace: workspace.clone() }.to_bytes();
    Snapshot::read(&bytes).unwrap().workspace
}

/// Saves each state in turn, and loads the last.
fn through_the_database(states: &[&Workspace]) -> Workspace {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    states.iter().fold(Workspace::built_in(), |before, after| {
        store.write(|db| edits::save(db, after, &before.changes_to(after))).unwrap();
        after
    });
    store.read(edits::load).unwrap()
}

#[test]
fn every_field_survives_the_database_a_snapshot_and_a_restore_by_parts() {
    let (built_in, edited) = (Workspace::built_in(), thoroughly_edited());
    let parts: Vec<String> = built_in.changes_to(&edited).into_iter().map(|change| change.item).collect();
    let mut by_parts = built_in.clone();
    by_parts.take_from(&edited, &parts).unwrap();
    for copy in [through_a_snapshot(&edited), through_the_database(&[&edited, built_in, &edited]), by_parts] {
        assert_eq!(edited.changes_to(&copy), []);
        for system in Rulesets::built_in().iter().map(Ruleset::system) {
            let scenario = duel(built_in.rulesets().get(&system.spec().key).unwrap());
            let result = |it: &Workspace| Simulation::read(&scenario, it.rulesets()).unwrap().result_of(7, 200);
            assert_eq!(result(&copy), result(&edited));
            assert_ne!(result(built_in), result(&edited));
        }
    }
    assert_eq!(built_in.changes_to(&through_the_database(&[&edited, built_in])), []);
}

#[test]
fn a_snapshot_spells_out_the_defaults_of_a_saved_scenario() {
    let mut workspace = Workspace::built_in().clone();
    let ruleset = workspace.rulesets().first().clone();
    workspace.put_scenario("duel", &json!({"name": "Duel", "scenario": duel(&ruleset)})).unwrap();
    let written = &workspace.to_whole()["scenarios"]["duel"]["scenario"];
    let spec = ruleset.spec();
    assert!(spec.ground_fields.iter().all(|field| written["field"].get(&field.key).is_some()), "{written}");
    assert!(spec.side_fields.iter().all(|field| written["sides"][1].get(&field.key).is_some()), "{written}");
    assert!(written["max_rounds"].is_number() && written["mode"].is_string(), "{written}");
}

#[test]
fn a_deleted_entry_comes_back_when_something_built_in_needs_it() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let row = "INSERT INTO workspace_edits (item, value) VALUES ('3d6.library.weapons.sword', 'null')";
    store.write(|db| db.execute(row, ()).map_err(crate::store::StoreError::from)).unwrap();
    assert!(store.read(edits::load).unwrap().item("3d6.library.weapons.sword").is_some());
}
