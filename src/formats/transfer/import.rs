//! From a file to the ruleset with its entries in it, and the preview of that.

use serde_json::json;

use super::columns::Columns;
use super::drafts::Drafter;
use super::headers::{Fields, Kinds, Target};
use super::outcome::{Imported, Outcome};
use super::preview::KindRead;
use super::source::Source;
use super::{Options, Preview};
use crate::engine::{Problem, Problems, Ruleset};

const MOST_NOTES: usize = 50;

pub struct Import {
    pub preview: Preview,
    /// The ruleset after the import, or the preview's problems.
    pub ruleset: Result<Ruleset, Problems>,
}

pub fn import(bytes: &[u8], ruleset: &Ruleset, options: &Options) -> Import {
    let mut preview = Preview::default();
    let ruleset = with_file(bytes, ruleset, options, &mut preview);
    preview.problems = ruleset.as_ref().err().into_iter().flat_map(Problems::iter).cloned().collect();
    if preview.notes.len() > MOST_NOTES {
        let more = preview.notes.split_off(MOST_NOTES).len();
        preview.notes.push(format!("There are {more} more notes like these."));
    }
    Import { preview, ruleset }
}

fn with_file(bytes: &[u8], before: &Ruleset, options: &Options, preview: &mut Preview) -> Result<Ruleset, Problems> {
    let source = Source::open(bytes)?;
    // The file's own stats are fields of its entries, so they come first.
    let ruleset = &before.with_layer(&json!({"custom_stats": source.custom_stats(before.spec())?}))?;
    let mut problems = Problems::default();
    let batches = source.read(&Kinds::new(ruleset, options.kind.as_deref())?, options, preview, &mut problems)?;

    let mut layer = json!({});
    let mut kinds = Vec::new();
    for batch in &batches {
        let (kind, fields) = (batch.kind, Fields::of(batch.kind));
        let prefix = if batches.len() > 1 { &kind.key } else { "" };
        let targets = Columns { batch, fields: &fields, ruleset, options, prefix }.assign(preview, &mut problems);
        let mut places = Vec::new();
        if targets.iter().flatten().any(|target| fields.identifies(target)) {
            for draft in (Drafter { batch, fields: &fields, targets: &targets, ruleset }).drafts(preview, &mut problems)
            {
                layer["library"][&kind.key][&draft.key] = draft.values;
                places.push((draft.key, draft.place));
            }
        } else if !batch.rows.is_empty() {
            problems.add(prefix, "No column holds the names. Choose one for Name, or add one.");
        }
        let is_held = |leaf| {
            targets.iter().flatten().any(|it| matches!(it, Target::Field(at) | Target::Item(at, _) if *at == leaf))
        };
        let imported = Imported { has_column: (0..fields.leaves.len()).map(is_held).collect(), fields, places };
        let (fields, defaults) = (imported.fields.choices(), imported.defaults(ruleset));
        preview.kinds.push(KindRead { key: kind.key.clone(), title: kind.title.clone(), fields, defaults });
        kinds.push(imported);
    }
    if kinds.iter().all(|kind| kind.places.is_empty()) && problems.is_empty() {
        return Err(Problems::one("", "There are no entries in this file. Put each on a row under the header."));
    }

    let after = ruleset.with_layer(&layer).unwrap_or_else(|faults| {
        problems.extend(faults.into_iter().map(|fault| placed(fault, &kinds)));
        ruleset.clone()
    });
    let after = problems.or(after)?;
    let mut outcome = Outcome { before, after: &after, preview };
    outcome.list_stats();
    kinds.iter().for_each(|kind| outcome.list_entries(kind));
    Ok(after)
}

/// A fault at `library.KIND.KEY.FIELD`, moved to where that entry is in the file.
fn placed(fault: Problem, kinds: &[Imported<'_>]) -> Problem {
    let steps: Vec<&str> = fault.path.splitn(4, '.').collect();
    let ["library", kind, key, field @ ..] = steps.as_slice() else { return fault };
    let mut places = kinds.iter().filter(|it| it.fields.kind.key == *kind).flat_map(|it| &it.places);
    let Some((_, place)) = places.find(|it| it.0 == *key) else { return fault };
    let field = field.first().map(|field| format!(", {field}")).unwrap_or_default();
    Problem { path: format!("{place} ({key}){field}"), ..fault }
}
