//! Reading the journal, and undoing one of its entries. An undoing is an edit too, so it can be undone in turn.

use std::collections::HashSet;

use super::{Edit, Edited, some_names};
use crate::app::{App, AppError};
use crate::store::journal::{self, JournalEntry};
use crate::workspace::undo;

impl App {
    /// Up to `most` entries older than `before`, newest first: all of them, or those that changed one item.
    pub fn journal(&self, item: Option<&str>, before: Option<i64>, most: u32) -> Result<Vec<JournalEntry>, AppError> {
        Ok(self.store.read(|db| journal::list(db, item, before.unwrap_or(i64::MAX), most))?)
    }

    /// Puts back the values that an entry changed. Later edits of those same values are a conflict, unless `overwrite`.
    /// Nothing else is a conflict, since the page answers one by offering to overwrite.
    pub fn revert(&self, entry: i64, overwrite: bool) -> Result<Edited, AppError> {
        let found = self.store.read(|db| journal::changes(db, entry))?;
        let (summary, changes) = found.ok_or_else(|| {
            AppError::NotFound(format!("The journal has no entry {entry}. Its oldest ones are pruned."))
        })?;
        self.edit(Edit { reverts: Some(entry), ..Edit::new().titled(format!("Reverted: {summary}")) }, |draft| {
            if let [only] = &changes[..]
                && only.before.is_object()
                && only.after.is_object()
                && draft.item(&only.item).is_none()
            {
                return Err(AppError::invalid("", "It was deleted after this. Revert the deletion first."));
            }
            let (mut items, mut edited_since) = (Vec::new(), Vec::new());
            for change in &changes {
                let undone = undo(&change.before, &change.after, &draft.item(&change.item).unwrap_or_default());
                edited_since.extend(undone.overwrites.then(|| change.item.clone()));
                items.push((change.item.clone(), undone.value));
            }
            let before = draft.clone();
            draft.set_items(items)?;
            // Taking a stat back out also takes the values that later entries were given in it.
            let own: HashSet<&String> = changes.iter().map(|change| &change.item).collect();
            let mut others: Vec<String> = before.differences(draft).into_iter().map(|it| it.item).collect();
            others.dedup();
            edited_since.extend(others.into_iter().filter(|item| !own.contains(item)));
            if !overwrite && !edited_since.is_empty() {
                draft.check_users(&before, &before.changes_to(draft))?;
                let names = some_names(&before, edited_since.iter().map(String::as_str));
                let message = format!("{names} changed again after this, and reverting would undo that too.");
                return Err(AppError::Conflict(message));
            }
            Ok(())
        })
    }
}
