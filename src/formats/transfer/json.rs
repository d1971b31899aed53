//! Finds the entries in a JSON file: an export, a scenario that carries a library, a list of entries, or one alone.

use indexmap::IndexSet;
use serde_json::Value;

use super::headers::{KEY, Kinds};
use super::{Batch, FORMAT, Origin, Preview, Row};
use crate::engine::names::{self, listed, normalize, quoted};
use crate::engine::rulebook::{PARAMETERS, entries};
use crate::engine::{Problems, Spec, as_typed, join_path};
use crate::formats::grid::{MOST_COLUMNS, MOST_ROWS};

/// The designer's own stats that a file declares for its entries.
pub fn custom_stats(json: &Value, spec: &Spec) -> Result<Value, Problems> {
    let mut problems = Problems::default();
    let top = entries(json, "", &mut Problems::default());
    check_origin(top.get("format").copied(), top.get("system").copied(), spec)?;
    let stats = top.get("custom_stats").copied().cloned().unwrap_or_default();
    for (key, _) in stats.as_object().into_iter().flatten().filter(|(_, stat)| stat.is_null()) {
        let advice = "A stat is an object, like {\"default\": 0}. An import deletes nothing.";
        problems.add(join_path("custom_stats", key), advice);
    }
    problems.or(stats)
}

pub fn read<'a>(
    json: &Value,
    kinds: &Kinds<'a>,
    preview: &mut Preview,
    problems: &mut Problems,
) -> Result<Vec<Batch<'a>>, Problems> {
    let spec = kinds.ruleset.spec();
    let batch = |kind, (headers, rows)| Batch { kind, headers, rows, origin: Origin::Json, has_header: true };
    let mut top = if json.is_object() { entries(json, "", problems) } else { indexmap::IndexMap::new() };
    top.retain(|key, _| !["format", "system", "custom_stats"].contains(&key.as_str()));
    let is_collection = |value: &Value| value.is_object() || value.get(0).is_some_and(Value::is_object);
    let by_kind = match top.shift_remove("library") {
        Some(library) => entries(library, "library", problems),
        None if top.iter().any(|(key, value)| spec.kind(key).is_some() && is_collection(value)) => {
            std::mem::take(&mut top)
        }
        None => {
            let alone = json.is_object() && !top.values().any(|it| it.is_object()) || top.contains_key("name");
            let list = alone.then(|| Value::Array(vec![json.clone()]));
            let (headers, rows) = rows_of(list.as_ref().unwrap_or(json), "", problems)?;
            return Ok(vec![batch(kinds.likeliest(&headers, &rows, "")?, (headers, rows))]);
        }
    };
    if !top.is_empty() {
        let others: Vec<String> = top.keys().take(10).map(|key| quoted(key)).collect();
        preview.notes.push(format!("Only the library is imported. That leaves out {}.", listed(&others)));
    }
    let mut batches = Vec::new();
    for (key, collection) in by_kind {
        match spec.kind(&key) {
            Some(kind) => batches.push(batch(kind, rows_of(collection, &kind.key, problems)?)),
            None if problems.is_full() => break,
            None => {
                problems
                    .add("library", names::unknown("kind", &key, spec.library.iter().map(|kind| kind.key.as_str())));
            }
        }
    }
    Ok(batches)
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
        // A rule's source names its parameters, so they are one field.
        if value.is_object() && !(path.is_empty() && key == PARAMETERS) {
            flatten(value, &join_path(path, &key), place, members, problems);
        } else {
            members.push((join_path(path, &key), value.clone()));
        }
    }
}
