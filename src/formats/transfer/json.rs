//! Finds the entries in a JSON file: an export, a scenario that carries a library, a list of entries, or one alone.

use indexmap::IndexSet;
use serde_json::Value;

use super::columns::{KEY, likeliest_kind};
use super::{Batch, Contents, FORMAT, MOST_COLUMNS, MOST_ROWS, Row};
use crate::engine::names::{self, listed, normalize, quoted};
use crate::engine::rulebook::{LibraryKind, entries};
use crate::engine::{Problems, Spec, as_typed, join_path};

/// `kinds` are those that entries may be of where the file does not say.
pub fn read<'a>(
    json: &Value,
    spec: &'a Spec,
    kinds: &'a [LibraryKind],
    problems: &mut Problems,
) -> Result<Contents<'a>, Problems> {
    let mut contents =
        Contents { form: "JSON".to_owned(), batches: Vec::new(), custom_stats: Value::Null, notes: Vec::new() };
    let mut top = if json.is_object() { entries(json, "", problems) } else { indexmap::IndexMap::new() };
    check_origin(top.shift_remove("format"), top.shift_remove("system"), spec)?;
    let is_collection = |value: &Value| value.is_object() || value.get(0).is_some_and(Value::is_object);
    let by_kind = match top.shift_remove("library") {
        Some(library) => entries(library, "library", problems),
        None if top.iter().any(|(key, value)| spec.kind(key).is_some() && is_collection(value)) => {
            top.extract_if(.., |key, _| key != "custom_stats").collect()
        }
        None => {
            let alone = json.is_object() && !top.values().any(|it| it.is_object()) || top.contains_key("name");
            let list = alone.then(|| Value::Array(vec![json.clone()]));
            let (headers, rows) = rows_of(list.as_ref().unwrap_or(json), "", problems)?;
            contents.batches.push(Batch { kind: likeliest_kind(kinds, &headers)?, headers, rows });
            return Ok(contents);
        }
    };
    contents.custom_stats = top.shift_remove("custom_stats").cloned().unwrap_or_default();
    for (key, _) in contents.custom_stats.as_object().into_iter().flatten().filter(|(_, stat)| stat.is_null()) {
        problems.add(
            join_path("custom_stats", key),
            "A stat is an object, like {\"default\": 0}. An import deletes nothing.",
        );
    }
    if !top.is_empty() {
        let others: Vec<String> = top.keys().take(10).map(|key| quoted(key)).collect();
        contents.notes.push(format!("Only the library is imported. That leaves out {}.", listed(&others)));
    }
    for (key, collection) in by_kind {
        match spec.kind(&key) {
            Some(kind) => {
                let (headers, rows) = rows_of(collection, &kind.key, problems)?;
                contents.batches.push(Batch { kind, headers, rows });
            }
            None if problems.is_full() => break,
            None => {
                problems
                    .add("library", names::unknown("kind", &key, spec.library.iter().map(|kind| kind.key.as_str())));
            }
        }
    }
    Ok(contents)
}

fn check_origin(format: Option<&Value>, system: Option<&Value>, spec: &Spec) -> Result<(), Problems> {
    if format.is_some_and(|format| as_typed(format).trim().parse().is_ok_and(|format: f64| format > FORMAT as f64)) {
        return Err(Problems::one("format", "A newer release wrote this file. Update Combat Analyzer."));
    }
    match system.filter(|system| !system.is_null()).map(as_typed).filter(|system| normalize(system) != spec.key) {
        None => Ok(()),
        Some(other) => Err(Problems::one(
            "system",
            format!("This file is for {}, not {}. Import it in that system's library.", quoted(&other), spec.title),
        )),
    }
}

/// The entries of a list, or of an object that has them by key.
fn rows_of(collection: &Value, path: &str, problems: &mut Problems) -> Result<(Vec<String>, Vec<Row>), Problems> {
    let listed: Vec<(Option<&String>, &Value)> = match collection {
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (Some(key), member)).collect(),
        _ => return Err(Problems::one(path, "Give a list of entries, like [{\"name\": …}, {\"name\": …}].")),
    };
    if listed.len() > MOST_ROWS {
        return Err(Problems::one(path, format!("A file can have at most {MOST_ROWS} entries. Split it.")));
    }
    let mut headers = IndexSet::new();
    let mut rows = Vec::new();
    for (index, (key, entry)) in listed.into_iter().enumerate() {
        let place = format!("Entry {}{}{path}", index + 1, if path.is_empty() { "" } else { " of " });
        if !entry.is_object() {
            problems.add(place, "An entry is an object, like {\"name\": …}. An import deletes nothing.");
            continue;
        }
        let mut members: Vec<(String, Value)> = key.iter().map(|&key| (KEY.to_owned(), key.clone().into())).collect();
        flatten(entry, "", &place, &mut members, problems);
        let cells = members.into_iter().map(|(header, value)| (headers.insert_full(header).0, value)).collect();
        if headers.len() > MOST_COLUMNS {
            return Err(Problems::one(place, format!("Entries can have at most {MOST_COLUMNS} keys. Remove some.")));
        }
        rows.push(Row { place, cells });
    }
    Ok((headers.into_iter().collect(), rows))
}

fn flatten(object: &Value, path: &str, place: &str, members: &mut Vec<(String, Value)>, problems: &mut Problems) {
    for (key, value) in entries(object, place, problems) {
        if value.is_object() {
            flatten(value, &join_path(path, &key), place, members, problems);
        } else {
            members.push((join_path(path, &key), value.clone()));
        }
    }
}
