//! Saving, comparing and restoring snapshots. Everything here blocks.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::workspace::{Edit, Edited};
use super::{App, AppError};
use crate::engine::names::quoted;
use crate::engine::rulebook::Checker;
use crate::engine::{Field, Problems};
use crate::store::snapshots::{self, BUILT_IN, CURRENT, Header, Snapshot, SnapshotFile, SnapshotInfo};
use crate::store::{StoreError, files};
use crate::workspace::{ItemChange, ItemDifference, Workspace, short_hash};

const LONGEST_NAME: usize = 120;

/// A workspace that can be compared or restored, and what to call it.
pub struct NamedWorkspace {
    pub name: String,
    pub workspace: Arc<Workspace>,
}

/// What restoring a snapshot would change.
#[derive(Default, Serialize, ToSchema)]
pub struct RestorePreview {
    pub differences: Vec<ItemDifference>,
    /// It stands for every value that differs. Give it to the restore as `expected`.
    pub fingerprint: String,
}

impl RestorePreview {
    pub fn of(workspace: &Workspace, source: &Workspace) -> Self {
        Self { differences: workspace.differences(source), fingerprint: fingerprint(workspace, source) }
    }
}

impl App {
    /// Newest first, with those that cannot be used.
    pub fn snapshots(&self) -> Result<Vec<SnapshotInfo>, AppError> {
        Ok(snapshots::list(&self.store)?)
    }

    pub fn take_snapshot(&self, name: &str, note: &str) -> Result<SnapshotInfo, AppError> {
        let workspace = self.workspace();
        let fields = [Field::text("name", "Name", LONGEST_NAME), Field::text("note", "Note", 2000)];
        let mut problems = Problems::default();
        if name.trim().is_empty() {
            problems.add("name", "Give the snapshot a name.");
        }
        let mut checker = Checker { ruleset: workspace.rulesets().first(), problems: &mut problems };
        let checked = checker.record(&fields, None, &json!({"name": name, "note": note}), "");
        let [name, note] = problems.or(["name", "note"].map(|key| checked[key].as_str().unwrap_or_default()))?;
        self.save_snapshot(&workspace, name, note, false)
    }

    pub(super) fn save_snapshot(
        &self,
        workspace: &Workspace,
        name: &str,
        note: &str,
        automatic: bool,
    ) -> Result<SnapshotInfo, AppError> {
        let workspace = workspace.clone().with_default_prompts(self.default_prompts());
        let snapshot = Snapshot { header: Header::new(name, note, automatic), workspace };
        Ok(snapshots::add(&self.store, &snapshot)?)
    }

    /// Adds a file to the list, exactly as it is. The workspace does not change.
    pub fn upload_snapshot(&self, bytes: &[u8]) -> Result<SnapshotInfo, AppError> {
        let snapshot = Snapshot::read(bytes).map_err(|fault| AppError::invalid("", fault.to_string()))?;
        Ok(snapshots::add_uploaded(&self.store, &snapshot.header, bytes)?)
    }

    pub fn snapshot_info(&self, id: &str) -> Result<SnapshotInfo, AppError> {
        self.snapshots()?.into_iter().find(|info| info.id == id).ok_or_else(|| no_snapshot(id))
    }

    /// The file as it is, even a damaged one.
    pub fn snapshot_bytes(&self, id: &str) -> Result<Vec<u8>, AppError> {
        Ok(std::fs::read(self.snapshot_file(id)?.path).map_err(StoreError::from)?)
    }

    pub fn delete_snapshot(&self, id: &str) -> Result<(), AppError> {
        files::remove(&self.snapshot_file(id)?.path)?;
        Ok(())
    }

    /// The workspace that a snapshot holds. The ids `current` and `built-in` work too.
    pub fn snapshot_workspace(&self, id: &str) -> Result<Arc<Workspace>, AppError> {
        Ok(self.open_snapshot(id)?.workspace)
    }

    pub fn open_snapshot(&self, id: &str) -> Result<NamedWorkspace, AppError> {
        let (name, workspace) = match id {
            CURRENT => ("The workspace now".to_owned(), self.workspace()),
            BUILT_IN => ("Built-in defaults".to_owned(), Arc::new(Workspace::built_in().clone())),
            _ => {
                let (info, snapshot) = snapshots::read(&self.store, &self.snapshot_file(id)?);
                let unusable = |fault| AppError::invalid("", format!("{} cannot be used. {fault}", quoted(&info.name)));
                let workspace = snapshot.map_err(unusable)?.workspace.without_default_prompts(&self.default_prompts());
                (info.name, Arc::new(workspace))
            }
        };
        Ok(NamedWorkspace { name, workspace })
    }

    /// Makes the workspace, or only some `parts` of it, what a snapshot holds. The state before becomes a snapshot too.
    /// `expected` is the fingerprint of the list that the user was shown.
    pub fn restore_snapshot(
        &self,
        id: &str,
        parts: Option<&[String]>,
        expected: Option<&str>,
    ) -> Result<Edited, AppError> {
        if parts.is_some_and(<[String]>::is_empty) {
            return Err(AppError::invalid(
                "parts",
                "Choose at least one part, or leave this out to restore everything.",
            ));
        }
        let source = self.open_snapshot(id)?;
        let what = format!("{}{}", if parts.is_some() { "part of " } else { "" }, quoted(&source.name));
        let edit = Edit::new().titled(format!("Restored {what}")).snapshot_first(format!("Before restoring {what}"));
        self.edit(edit, |draft| {
            if expected.is_some_and(|expected| expected != fingerprint(draft, &source.workspace)) {
                let message =
                    "The workspace has changed since this list was drawn, so nothing was restored. Look it over again.";
                return Err(AppError::Conflict(message.to_owned()));
            }
            match parts {
                Some(parts) => draft.take_from(&source.workspace, parts)?,
                None => draft.clone_from(&source.workspace),
            }
            Ok(())
        })
    }

    fn snapshot_file(&self, id: &str) -> Result<SnapshotFile, AppError> {
        snapshots::find(&self.store, id)?.ok_or_else(|| no_snapshot(id))
    }

    pub(super) fn default_prompts(&self) -> IndexMap<String, String> {
        crate::playtester::prompts::defaults(&self.store.prompts_dir())
    }
}

fn fingerprint(workspace: &Workspace, source: &Workspace) -> String {
    // The order of items and members can differ after a restart.
    let changes = workspace.changes_to(source).into_iter().map(ItemChange::trimmed);
    let mut by_item: Value = changes.map(|it| (it.item, Value::from(vec![it.before, it.after]))).collect();
    by_item.sort_all_objects();
    short_hash(&by_item.to_string())
}

fn no_snapshot(id: &str) -> AppError {
    AppError::NotFound(format!("There is no snapshot {}. It may have been deleted.", quoted(id)))
}
