//! The library and the rules as a designer browses and edits them. Every change goes through [`App::edit`].

mod columns;
pub mod entry;
pub mod listing;
pub mod preview;
pub mod rules;
pub mod saved;
pub mod transfer;

use super::{App, AppError};
use crate::engine::Ruleset;
use crate::engine::names;
use crate::engine::rulebook::LibraryKind;
use crate::workspace::Workspace;

impl App {
    /// The workspace's ruleset for a system that an address names.
    pub fn ruleset(&self, system: &str) -> Result<Ruleset, AppError> {
        ruleset_of(&self.workspace(), system).cloned()
    }
}

fn ruleset_of<'a>(workspace: &'a Workspace, system: &str) -> Result<&'a Ruleset, AppError> {
    workspace.rulesets().get(system).map_err(AppError::NotFound)
}

pub fn kind_of<'a>(ruleset: &'a Ruleset, kind: &str) -> Result<&'a LibraryKind, AppError> {
    let kinds = ruleset.spec().library.iter().map(|kind| kind.key.as_str());
    ruleset.spec().kind(kind).ok_or_else(|| AppError::NotFound(names::unknown("kind of entry", kind, kinds)))
}
