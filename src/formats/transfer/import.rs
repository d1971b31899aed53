//! From a file to the ruleset with its entries in it, and the preview of that.

use icu_normalizer::ComposingNormalizerBorrowed;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::columns::{Fields, Leaf, Target, leaves};
use super::identity::Identities;
use super::preview::{Entry, KindRead, Preview};
use super::{Batch, Contents, Options, Row, cells, json, spreadsheet};
use crate::engine::names::{self, normalize};
use crate::engine::rulebook::Record;
use crate::engine::ruleset::name_of;
use crate::engine::{Problem, Problems, Ruleset, Spec};
use crate::formats::text::{decode, from_spreadsheet_text, parse_json};

const MOST_NOTES: usize = 20;

pub struct Import {
    pub preview: Preview,
    /// The ruleset after the import, or the preview's problems.
    pub ruleset: Result<Ruleset, Problems>,
}

/// The place in the file of each entry, by kind and key.
type Places = IndexMap<(String, String), String>;

/// A row's values, before it is known which entry it is.
struct Draft<'a> {
    place: &'a str,
    key: String,
    values: Value,
}

pub fn import(bytes: &[u8], ruleset: &Ruleset, options: &Options) -> Import {
    let mut preview = Preview::default();
    let ruleset =
        Importer { before: ruleset, options, preview: &mut preview, problems: Problems::default() }.run(bytes);
    preview.problems = ruleset.as_ref().err().into_iter().flat_map(Problems::iter).cloned().collect();
    Import { preview, ruleset }
}

struct Importer<'a> {
    before: &'a Ruleset,
    options: &'a Options,
    preview: &'a mut Preview,
    problems: Problems,
}

impl Importer<'_> {
    fn run(mut self, bytes: &[u8]) -> Result<Ruleset, Problems> {
        let decoded = decode(bytes)?;
        // Some programs write "é" as two characters, which would look the same and match nothing.
        let text = ComposingNormalizerBorrowed::new_nfc().normalize(&decoded.text);
        let json = looks_like_json(&text).then(|| parse_json(&text)).transpose()?;

        // The file's own stats are fields of its fighters, so they come first.
        let stats = self.contents(&text, json.as_ref(), self.before.spec())?.custom_stats;
        let base = self.before.with_layer(&json!({ "custom_stats": stats }))?;
        let mut contents = self.contents(&text, json.as_ref(), base.spec())?;
        self.preview.read_as = format!("{}, {}", contents.form, decoded.encoding);
        if contents.notes.len() > MOST_NOTES {
            let more = contents.notes.split_off(MOST_NOTES).len();
            contents.notes.push(format!("There are {more} more notes like these."));
        }
        self.preview.notes = std::mem::take(&mut contents.notes);

        let mut layer = json!({});
        let mut places = Places::new();
        for batch in &contents.batches {
            let prefix = if contents.batches.len() > 1 { &batch.kind.key } else { "" };
            for (key, draft) in self.entries(batch, prefix, json.is_none()) {
                layer["library"][&batch.kind.key][&key] = draft.values;
                places.insert((batch.kind.key.clone(), key), draft.place.to_owned());
            }
        }
        if places.is_empty() && self.problems.is_empty() {
            return Err(Problems::one("", "There are no entries in this file. Put each on a row under the header."));
        }
        let after = base.with_layer(&layer).unwrap_or_else(|faults| {
            self.problems.extend(faults.into_iter().map(|fault| placed(fault, &places)));
            base.clone()
        });
        if self.problems.is_empty() {
            self.list_stats(&after);
            self.list_entries(&after, places);
        }
        self.problems.or(after)
    }

    fn contents<'s>(&mut self, text: &str, json: Option<&Value>, spec: &'s Spec) -> Result<Contents<'s>, Problems> {
        let keys = spec.library.iter().map(|kind| kind.key.as_str());
        let kinds = match &self.options.kind {
            None => &spec.library,
            Some(name) => std::slice::from_ref(
                spec.kind(&normalize(name)).ok_or_else(|| Problems::one("kind", names::unknown("kind", name, keys)))?,
            ),
        };
        match json {
            Some(json) => json::read(json, spec, kinds, &mut self.problems),
            None => spreadsheet::read(text, kinds, &mut self.problems),
        }
    }

    /// A batch's rows, each with the key of the entry that it means.
    fn entries<'b>(&mut self, batch: &'b Batch<'_>, prefix: &str, are_cells: bool) -> Vec<(String, Draft<'b>)> {
        let fields = Fields::of(batch.kind);
        let (targets, columns) = fields.assign(batch, prefix, self.options, &mut self.problems);
        let (key, title) = (batch.kind.key.to_owned(), batch.kind.title.to_owned());
        self.preview.kinds.push(KindRead { key, title, fields: fields.choices() });
        self.preview.columns.extend(columns);
        if !batch.rows.is_empty()
            && !targets.iter().flatten().any(|it| matches!(it, Target::Key) || it.path() == "name")
        {
            self.problems.add(prefix, "No column holds the names. Choose one for Name, or add one.");
            return Vec::new();
        }

        let drafts: Vec<Draft<'b>> = batch.rows.iter().map(|row| self.draft(row, &targets, are_cells)).collect();
        let existing = self.before.library(&batch.kind.key);
        let mut identities = Identities::new(existing, drafts.iter().map(|draft| draft.key.as_str()));
        let claim = |draft: &Draft<'_>| {
            let key = identities.claim(&draft.key, &text_of(&draft.values["name"]), draft.place);
            key.map_err(|message| self.problems.add(draft.place, message)).ok()
        };
        let keys: Vec<Option<String>> = drafts.iter().map(claim).collect();
        keys.into_iter().zip(drafts).filter_map(|(key, draft)| Some((key?, draft))).collect()
    }

    fn draft<'b>(&mut self, row: &'b Row, targets: &[Option<Target<'_>>], are_cells: bool) -> Draft<'b> {
        let mut draft = Draft { place: &row.place, key: String::new(), values: json!({}) };
        for (column, value) in &row.cells {
            match targets[*column] {
                None => {}
                Some(Target::Key) => draft.key = from_spreadsheet_text(&text_of(value)).to_owned(),
                Some(Target::Field(Leaf { path, field })) => {
                    let cell = value.as_str().filter(|_| are_cells);
                    match cell.map_or_else(|| Ok(value.clone()), |cell| cells::read(field, cell)) {
                        Ok(value) => *path.split('.').fold(&mut draft.values, |place, key| &mut place[key]) = value,
                        Err(message) => self.problems.add(format!("{}, {path}", row.place), message),
                    }
                }
            }
        }
        draft
    }

    fn list_stats(&mut self, after: &Ruleset) {
        let leaves = leaves(&after.spec().custom_stat_fields);
        for (key, stat) in after.custom_stats() {
            let was = self.before.custom_stats().get(key);
            if was != Some(stat) {
                self.list(("custom_stats", key.clone()), "Own stats".to_owned(), &leaves, was.map(|it| &**it), stat);
            }
        }
    }

    fn list_entries(&mut self, after: &Ruleset, places: Places) {
        let by_kind: IndexMap<&str, _> =
            after.spec().library.iter().map(|it| (it.key.as_str(), leaves(&it.fields))).collect();
        for ((kind, key), place) in places {
            let was = self.before.library(&kind).get(&key).map(|it| &**it);
            let entry = &after.library(&kind)[&key];
            self.list((&kind, key), place, &by_kind[kind.as_str()], was, entry);
        }
    }

    fn list(&mut self, id: (&str, String), place: String, leaves: &[Leaf<'_>], was: Option<&Record>, now: &Record) {
        let detail = |leaf: &Leaf<'_>| {
            let (field, value) = (leaf.field, leaf.value_in(now));
            let shown = || format!("{} ", field.label.to_lowercase());
            match was.map(|was| leaf.value_in(was)) {
                Some(old) if old != value && (!old.is_null() || *value != field.default) => {
                    Some(format!("{}{} -> {}", shown(), field.show(old), field.show(value)))
                }
                None if *value != field.default && leaf.path != "name" => Some(shown() + &field.show(value)),
                _ => None,
            }
        };
        let details: Vec<String> = leaves.iter().filter_map(detail).collect();
        match was {
            None => self.preview.added += 1,
            Some(_) if details.is_empty() => return self.preview.unchanged += 1,
            Some(_) => self.preview.changed += 1,
        }
        let (kind, key, name) = (id.0.to_owned(), id.1, name_of(now).to_owned());
        self.preview.entries.push(Entry { kind, key, name, place, added: was.is_none(), details });
    }
}

/// Whether the first thing after any comments is a bracket that does not merely start a title.
fn looks_like_json(text: &str) -> bool {
    let is_comment = |line: &&str| line.is_empty() || ["//", "#", "```"].iter().any(|mark| line.starts_with(mark));
    let first = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or_default();
    let starts_list = first.strip_prefix('[').is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic));
    first.starts_with('{') || first.starts_with("/*") || starts_list
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A fault at `library.KIND.KEY.FIELD`, moved to where that entry is in the file.
fn placed(fault: Problem, places: &Places) -> Problem {
    let steps: Vec<&str> = fault.path.splitn(4, '.').collect();
    let ["library", kind, key, field @ ..] = steps.as_slice() else { return fault };
    let Some((_, place)) = places.iter().find(|(id, _)| id.0 == *kind && id.1 == *key) else { return fault };
    let field = field.first().map(|field| format!(", {field}")).unwrap_or_default();
    Problem { path: format!("{place} ({key}){field}"), ..fault }
}
