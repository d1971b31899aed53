//! Imports and snapshots: a file that is accepted can be written out and read again as the same thing.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::scenarios::{assert_explained, extreme_scenario};
use super::{Random, damage, fuzz, values};
use crate::engine::{Rulesets, Scenario};
use crate::formats::transfer::{Options, import, to_csv, to_json};
use crate::store::snapshots::{Header, Snapshot};
use crate::workspace::Workspace;

fn damaged_export(mut sound: Random, mutations: Vec<Random>) -> Vec<u8> {
    let rulesets = Rulesets::built_in();
    let ruleset = rulesets.iter().choose(&mut sound).unwrap();
    let kind = ruleset.spec().library.choose(&mut sound).unwrap();
    let layer = json!({"library": {kind.key.clone(): {"new": values::record(&kind.fields, 0.7, ruleset, &mut sound)}}});
    let ruleset = ruleset.with_layer(&layer).unwrap_or_else(|_| ruleset.clone());
    if sound.random() {
        return damage::to_file(to_json(&ruleset, std::slice::from_ref(kind)), mutations);
    }
    let mut bytes = to_csv(&ruleset, kind).unwrap();
    if sound.random_ratio(1, 6) {
        bytes = String::from_utf8(bytes).unwrap().encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    mutations.into_iter().for_each(|mut random| damage::to_bytes(&mut bytes, &mut random));
    bytes
}

fn check_import(bytes: &[u8]) {
    for before in Rulesets::built_in().iter() {
        let after = match import(bytes, before, &Options::default()).ruleset {
            Ok(after) => after,
            Err(problems) => {
                assert_explained(&problems);
                continue;
            }
        };
        for kind in after.spec().library.iter().filter(|kind| after.library(&kind.key) != before.library(&kind.key)) {
            let options = Options { kind: Some(kind.key.to_owned()), ..Options::default() };
            let json = to_json(&after, std::slice::from_ref(kind)).to_string().into_bytes();
            for exported in [to_csv(&after, kind).unwrap(), json] {
                let again = import(&exported, &after, &options).ruleset.unwrap_or_else(|problems| panic!("{problems}"));
                let differences: Vec<String> = after.differences(&again).into_iter().map(|it| it.text).collect();
                assert!(differences.is_empty(), "its export changes {differences:?}");
            }
        }
    }
}

fn damaged_snapshot(mut sound: Random, mutations: Vec<Random>) -> Vec<u8> {
    let edits = (0..6).map(|_| Random::from_rng(&mut sound)).collect();
    let json = extreme_scenario(sound.clone(), edits);
    let mut workspace = Workspace::built_in().clone();
    let scenario = Scenario::read(&json, workspace.rulesets()).unwrap();
    if sound.random() {
        workspace.set_ruleset(&scenario.ruleset);
        let party = json!({"name": "Party", "system": scenario.ruleset.spec().key, "side": json["sides"][0]});
        workspace.put_party("party", &party).unwrap();
    }
    workspace.put_scenario("saved", &json!({"name": "Saved", "scenario": json})).unwrap();
    workspace.put_prompt("prompt", "Is it fair?").unwrap();
    let mut header = Header::new("Name", "Note", false);
    header.created_at = "2026-01-01T00:00:00Z".to_owned();
    damage::to_file(serde_json::from_slice(&Snapshot { header, workspace }.to_bytes()).unwrap(), mutations)
}

fn check_snapshot(bytes: &[u8]) {
    match Snapshot::read(bytes) {
        Ok(snapshot) => {
            let again = Snapshot::read(&snapshot.to_bytes()).unwrap_or_else(|fault| panic!("{fault}"));
            assert!(again.workspace.to_whole() == snapshot.workspace.to_whole(), "it changes when it is saved again");
            assert!(Workspace::built_in().differences(&snapshot.workspace).iter().all(|it| !it.item.is_empty()));
        }
        Err(fault) => assert!(!fault.to_string().is_empty()),
    }
}

#[test]
fn a_damaged_import_is_explained_or_exports_as_it_was_read() {
    fuzz(100, 3, damaged_export, check_import);
}

#[test]
fn a_damaged_snapshot_is_explained_or_saves_as_it_was_read() {
    fuzz(12, 3, damaged_snapshot, check_snapshot);
}
