//! Saving and deleting parties, scenarios and targets, which are all handled alike.

use serde::Serialize;
use serde_json::Value;

use super::{Edit, Edited};
use crate::app::{App, AppError};
use crate::engine::Problems;
use crate::engine::names::quoted;
use crate::formats::transfer::free_key;
use crate::workspace::{PARTIES, Party, Revisions, SCENARIOS, SavedScenario, Shelf, TARGETS, Target, Workspace};

/// Something that the workspace keeps by key.
pub trait Shelved: Clone + Send + 'static {
    /// The first step of its items' names.
    const SHELF: &str;
    const NOUN: &str;

    fn shelf(workspace: &Workspace) -> &Shelf<Self>;
    fn put(draft: &mut Workspace, key: &str, json: &Value) -> Result<(), Problems>;
    fn name(&self) -> &str;

    fn item(key: &str) -> String {
        format!("{}.{key}", Self::SHELF)
    }
}

#[derive(Serialize)]
pub struct Saved<T> {
    pub key: String,
    pub revision: String,
    #[serde(flatten)]
    pub thing: T,
}

impl<T: Shelved> Saved<T> {
    pub fn all(workspace: &Workspace) -> Vec<Self> {
        T::shelf(workspace).keys().filter_map(|key| Self::find(workspace, key).ok()).collect()
    }

    pub fn find(workspace: &Workspace, key: &str) -> Result<Self, AppError> {
        let missing =
            || AppError::NotFound(format!("There is no {} {}. It may have been deleted.", T::NOUN, quoted(key)));
        let thing = T::clone(T::shelf(workspace).get(key).ok_or_else(missing)?);
        Ok(Self { key: key.to_owned(), revision: workspace.revision(&T::item(key)), thing })
    }
}

impl App {
    /// Saves a new thing, under a key made from its name.
    pub fn create_saved<T: Shelved>(&self, json: &Value) -> Result<Saved<T>, AppError> {
        let name = json["name"].as_str().unwrap_or_default();
        let mut saved = None;
        self.edit(Edit::new(), |draft| {
            // Different names can give one key, and a key outlasts a change of name. `new` is the address of a form.
            let key = free_key(name, T::NOUN, |key| key == "new" || T::shelf(draft).contains_key(key));
            saved = Some(put(draft, &key, json)?);
            Ok(())
        })?;
        saved.ok_or_else(|| AppError::internal("an edit succeeded without running"))
    }

    /// Saves a thing under `key`, whether or not there is one. The JSON may hold the `revision` that it replaces.
    pub fn replace_saved<T: Shelved>(&self, key: &str, json: &Value) -> Result<Saved<T>, AppError> {
        let revision = match &json["revision"] {
            Value::Null => None,
            Value::String(revision) => Some(revision.clone()),
            _ => return Err(AppError::invalid("revision", "Give the revision as text, as you were sent it.")),
        };
        let mut saved = None;
        self.edit(expecting::<T>(key, revision), |draft| put(draft, key, json).map(|it| saved = Some(it)))?;
        saved.ok_or_else(|| AppError::internal("an edit succeeded without running"))
    }

    pub fn delete_saved<T: Shelved>(&self, key: &str, revision: Option<String>) -> Result<Edited, AppError> {
        self.edit(expecting::<T>(key, revision), |draft| {
            Saved::<T>::find(draft, key)?;
            Ok(draft.remove(&T::item(key))?)
        })
    }
}

fn put<T: Shelved>(draft: &mut Workspace, key: &str, json: &Value) -> Result<Saved<T>, AppError> {
    let old_name = T::shelf(draft).get(key).map(|old| old.name().to_lowercase());
    T::put(draft, key, json)?;
    let saved = Saved::<T>::find(draft, key)?;
    let name = saved.thing.name().to_lowercase();
    let namesakes = T::shelf(draft).values().filter(|other| other.name().to_lowercase() == name).count();
    if namesakes > 1 && old_name != Some(name) {
        let taken = format!("There is a {} called {} already.", T::NOUN, quoted(saved.thing.name()));
        return Err(AppError::Conflict(format!("{taken} Choose another name.")));
    }
    Ok(saved)
}

fn expecting<T: Shelved>(key: &str, revision: Option<String>) -> Edit {
    Edit::new().expecting(revision.map(|revision| (T::item(key), revision)).into_iter().collect::<Revisions>())
}

macro_rules! shelved {
    ($type:ty, $shelf:expr, $noun:literal, $get:ident, $put:ident) => {
        impl Shelved for $type {
            const SHELF: &str = $shelf;
            const NOUN: &str = $noun;

            fn shelf(workspace: &Workspace) -> &Shelf<Self> {
                workspace.$get()
            }

            fn put(draft: &mut Workspace, key: &str, json: &Value) -> Result<(), Problems> {
                draft.$put(key, json)
            }

            fn name(&self) -> &str {
                &self.name
            }
        }
    };
}

shelved!(Party, PARTIES, "party", parties, put_party);
shelved!(SavedScenario, SCENARIOS, "saved scenario", scenarios, put_scenario);
shelved!(Target, TARGETS, "target", targets, put_target);
