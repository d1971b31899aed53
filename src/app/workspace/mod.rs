//! Reading the workspace, and the one way to change it.
//!
//! Readers get the latest committed copy and never wait for the disk. Edits take turns: each works on a draft, which
//! is checked, stored and journalled in one transaction, and only then shown to readers.

mod revert;
mod revision;
pub mod shelves;

use std::sync::{Arc, Mutex, PoisonError, RwLock};

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{App, AppError};
use crate::engine::Scenario;
use crate::engine::names::{counted, listed_up_to};
use crate::engine::ruleset::Renamed;
use crate::jobs::lock;
use crate::store::journal::{self, MOST_DIFFERENCES_KEPT, NewEntry};
use crate::store::{Store, StoreError, baselines, edits, snapshots};
use crate::workspace::{ABSENT, PROMPTS, Revisions, Workspace};

const LONGEST_SUMMARY: usize = 200;

pub struct LiveWorkspace {
    current: RwLock<Arc<Workspace>>,
    editing: Mutex<()>,
    revision: revision::Revision,
}

/// How an edit is to be made.
#[derive(Default)]
pub struct Edit {
    title: String,
    expected: Revisions,
    snapshot_name: Option<String>,
    reverts: Option<i64>,
}

/// What an edit did.
#[derive(Debug, Serialize, ToSchema)]
pub struct Edited {
    /// The entry to revert in order to undo it. Null if nothing changed.
    pub journal_entry: Option<i64>,
    pub summary: String,
    /// The first hundred, in the game's words.
    pub differences: Vec<String>,
    /// The revisions, as they are now, of the items that changed and of those whose revisions were given.
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub revisions: Revisions,
    /// The id of the snapshot that was taken first, if one was.
    pub snapshot: Option<String>,
}

impl LiveWorkspace {
    pub fn open(store: &Store) -> Result<Self, StoreError> {
        let current = RwLock::new(Arc::new(store.read(edits::load)?));
        Ok(Self { current, editing: Mutex::default(), revision: revision::Revision::new() })
    }
}

impl Edit {
    pub fn new() -> Self {
        Self::default()
    }

    /// What the journal calls it. Without a title, it is worded from the differences.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Refuses the edit if one of these items has changed since the user was shown it.
    pub fn expecting(self, expected: Revisions) -> Self {
        Self { expected, ..self }
    }

    /// Takes a snapshot of the state before, once the edit is known to be valid.
    pub fn snapshot_first(self, name: impl Into<String>) -> Self {
        Self { snapshot_name: Some(name.into()), ..self }
    }
}

impl App {
    pub fn workspace(&self) -> Arc<Workspace> {
        Arc::clone(&self.live_workspace.current.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Keeps all that `change` does to a draft of the workspace, or none of it. It blocks.
    pub fn edit(
        &self,
        edit: Edit,
        change: impl FnOnce(&mut Workspace) -> Result<(), AppError>,
    ) -> Result<Edited, AppError> {
        let _turn = lock(&self.live_workspace.editing);
        let before = self.workspace();
        check_revisions(self, &before, &edit.expected)?;
        let mut draft = Workspace::clone(&before);
        change(&mut draft)?;
        self.keep(edit, &before, draft)
    }

    /// Apart from `edit`, which is compiled once for each of its callers.
    fn keep(&self, edit: Edit, before: &Workspace, draft: Workspace) -> Result<Edited, AppError> {
        let changes = before.changes_to(&draft);
        draft.check_users(before, &changes)?;

        let mut differences: Vec<String> = before.differences(&draft).into_iter().map(|it| it.text).collect();
        let summary = summary(&edit.title, &differences);
        let items = edit.expected.into_keys().chain(changes.iter().map(|change| change.item.clone()));
        let revisions = items.map(|item| (item.clone(), draft.revision(&item))).collect();
        let note = || format!("Taken automatically, ahead of: {summary}");
        let snapshot = edit.snapshot_name.map(|name| self.save_snapshot(before, &name, &note(), true)).transpose()?;

        let mut journal_entry = None;
        if !changes.is_empty() {
            journal_entry = Some(self.store.write(|db| {
                edits::save(db, &draft, &changes)?;
                baselines::follow(db, before, &draft, &changes)?;
                let entry = NewEntry { summary: &summary, differences: &differences, changes, reverts: edit.reverts };
                let id = journal::add(db, entry)?;
                journal::prune(db, journal::LIMITS).map(|()| id)
            })?);
            *self.live_workspace.current.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(draft);
            self.live_workspace.revision.raise();
        }
        if snapshot.is_some()
            && let Err(error) = snapshots::prune(&self.store, snapshots::MOST_AUTOMATIC)
        {
            tracing::warn!(%error, "cannot delete the oldest automatic snapshots");
        }
        differences.truncate(MOST_DIFFERENCES_KEPT);
        Ok(Edited { journal_entry, summary, differences, revisions, snapshot: snapshot.map(|info| info.id) })
    }

    /// Makes a scenario's overrides of the rules and the library the workspace's own, and its game if it carries one.
    pub fn adopt_overrides(&self, scenario: &Value) -> Result<Edited, AppError> {
        self.edit(Edit::new(), |draft| {
            let scenario = Scenario::read(scenario, draft.rulesets()).map_err(|problems| problems.under("scenario"))?;
            let (ruleset, key) = (&scenario.ruleset, &scenario.ruleset.spec().key);
            if let Some(source) = ruleset.own_game().filter(|_| draft.rulesets().counterpart(ruleset).is_none()) {
                if !draft.is_free_for_a_game(key) {
                    let message = format!("You have another game with the key \"{key}\". Change or delete that first.");
                    return Err(AppError::invalid("scenario.game", message));
                }
                draft.put_game(key, source, None, &Renamed::new())?;
            }
            let own = draft.rulesets().get(key).map_err(AppError::internal)?;
            draft.set_ruleset(&scenario.adopted_into(own)?);
            Ok(())
        })
    }
}

fn check_revisions(app: &App, workspace: &Workspace, expected: &Revisions) -> Result<(), AppError> {
    let stale: Vec<_> = expected.iter().filter(|(item, revision)| workspace.revision(item) != **revision).collect();
    let Some(&(item, revision)) = stale.first() else { return Ok(()) };
    let names = some_names(workspace, stale.iter().map(|(item, _)| item.as_str()));
    // The workspace holds only the edits of a prompt that has a default, so its absence means that it is unedited.
    let has_default = matches!(item.split_once('.'), Some((PROMPTS, key)) if app.default_prompts().contains_key(key));
    Err(AppError::Conflict(if revision == ABSENT && !has_default {
        format!("{} exists already. Choose another name.", workspace.name_of(item))
    } else if workspace.item(item).is_none() && !has_default {
        format!("{} was deleted somewhere else after you opened it, so nothing was saved.", workspace.name_of(item))
    } else {
        format!(
            "{names} changed somewhere else, perhaps in another tab, so nothing was saved. \
             Reload to see that change, and then make yours again."
        )
    }))
}

/// "Sword, Axe and 3 more".
fn some_names<'a>(workspace: &Workspace, items: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST_NAMED: usize = 5;
    listed_up_to(items.map(|item| workspace.name_of(item)), MOST_NAMED)
}

fn summary(title: &str, differences: &[String]) -> String {
    let shortened = |text: &str| {
        let kept = text.chars().take(LONGEST_SUMMARY).map(|c| if c.is_control() { ' ' } else { c });
        kept.chain(text.chars().nth(LONGEST_SUMMARY).map(|_| '…')).collect::<String>()
    };
    match (title.trim(), differences) {
        ("", []) => "Nothing changed".to_owned(),
        ("", [only]) => shortened(only),
        ("", [first, rest @ ..]) => format!("{}, and {}", shortened(first), counted(rest.len() as i64, "more change")),
        (title, _) => shortened(title),
    }
}
