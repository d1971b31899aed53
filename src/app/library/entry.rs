//! One library entry: reading, creating, changing and deleting it. Faults have the paths of its own fields.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::{kind_of, ruleset_of};
use crate::app::workspace::{Edit, Edited};
use crate::app::{App, AppError};
use crate::engine::rulebook::{Checker, FIGHTERS, LibraryKind};
use crate::engine::ruleset::name_of;
use crate::engine::system::Sheet;
use crate::engine::{Problems, Record, Ruleset};
use crate::formats::transfer::free_key;
use crate::workspace::{Revisions, User, Workspace, item_of};

/// Whose an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = LibrarySource)]
pub enum Standing {
    BuiltIn,
    /// A built-in one that has been changed.
    Edited,
    Own,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryEntry)]
pub struct Entry {
    pub key: String,
    /// Its name in the journal and in `/api/v1/workspace`.
    pub item: String,
    pub revision: String,
    pub source: Standing,
    #[schema(value_type = Object)]
    pub values: Record,
    /// What a reset gives.
    #[schema(value_type = Option<Object>)]
    pub built_in: Option<Record>,
    /// A fighter's derived numbers, if its formulas can be worked out.
    pub sheet: Option<Sheet>,
    /// What keeps it from being deleted.
    pub users: Vec<User>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewLibraryEntry)]
pub struct NewEntry {
    /// Its fields, of which `name` is required. The key is made from the name.
    #[schema(value_type = Object, example = json!({"name": "Rostam"}))]
    pub values: Value,
    /// The key of an entry that gives the fields that `values` leaves out.
    pub copy: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = LibraryEntryUpdate)]
pub struct Update {
    /// The fields to change.
    #[schema(value_type = Object)]
    pub values: Value,
    /// The revision that was read. If the entry has changed since, the answer is 409.
    pub revision: Option<String>,
}

/// Where an entry is, or would be.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Address {
    #[param(example = "3d6")]
    pub system: String,
    #[param(example = "fighters")]
    pub kind: String,
    pub key: String,
}

impl Standing {
    pub const ALL: [Self; 3] = [Self::BuiltIn, Self::Edited, Self::Own];

    pub(super) fn of(ruleset: &Ruleset, kind: &LibraryKind, key: &str) -> Self {
        match (ruleset.library(&kind.key).get(key), built_in(ruleset, kind, key)) {
            (Some(entry), Some(original)) if **entry == original => Self::BuiltIn,
            (_, Some(_)) => Self::Edited,
            (_, None) => Self::Own,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::BuiltIn => "built_in",
            Self::Edited => "edited",
            Self::Own => "own",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::BuiltIn => "Built-in",
            Self::Edited => "Edited",
            Self::Own => "Yours",
        }
    }
}

impl App {
    pub fn library_entry(&self, address: &Address) -> Result<Entry, AppError> {
        let workspace = self.workspace();
        let (ruleset, kind, values) = look_up(&workspace, address)?;
        let item = item_of(ruleset, &kind.key, &address.key);
        Ok(Entry {
            key: address.key.clone(),
            revision: workspace.revision(&item),
            source: Standing::of(ruleset, kind, &address.key),
            values: values.clone(),
            built_in: built_in(ruleset, kind, &address.key),
            sheet: (kind.key == FIGHTERS).then(|| ruleset.sheet(values).ok()).flatten(),
            users: workspace.users_of(&item),
            item,
        })
    }

    pub fn create_library_entry(&self, system: &str, kind: &str, new: &NewEntry) -> Result<Entry, AppError> {
        let mut address = Address { system: system.to_owned(), kind: kind.to_owned(), key: String::new() };
        self.edit(Edit::new(), |draft: &mut Workspace| {
            let ruleset = ruleset_of(draft, system)?;
            let kind = kind_of(ruleset, kind)?;
            let entries = ruleset.library(&kind.key);
            let original = |key: &String| {
                entries.get(key).ok_or_else(|| Problems::one("copy", ruleset.unknown_entry(&kind.key, key)))
            };
            let base = new.copy.as_ref().map(original).transpose()?;
            let record = named(ruleset, kind, base.map(|base| &**base), &new.values)?;
            // A deleted built-in keeps its key, so that it can be brought back.
            let is_taken =
                |key: &str| entries.contains_key(key) || ruleset.built_in().library(&kind.key).contains_key(key);
            address.key = free_key(name_of(&record), &kind.singular, is_taken);
            let changed = with_entry(ruleset, kind, &address.key, &record)?;
            draft.set_ruleset(&changed);
            Ok(())
        })?;
        self.library_entry(&address)
    }

    pub fn update_library_entry(&self, address: &Address, update: &Update) -> Result<Entry, AppError> {
        self.edit(self.expecting(address, update.revision.as_deref())?, |draft: &mut Workspace| {
            let (ruleset, kind, before) = look_up(draft, address)?;
            let changed =
                with_entry(ruleset, kind, &address.key, &named(ruleset, kind, Some(before), &update.values)?)?;
            draft.set_ruleset(&changed);
            Ok(())
        })?;
        self.library_entry(address)
    }

    pub fn delete_library_entry(&self, address: &Address, revision: Option<&str>) -> Result<Edited, AppError> {
        self.edit(self.expecting(address, revision)?, |draft: &mut Workspace| {
            let (ruleset, kind, _) = look_up(draft, address)?;
            Ok(draft.remove(&item_of(ruleset, &kind.key, &address.key))?)
        })
    }

    fn expecting(&self, address: &Address, revision: Option<&str>) -> Result<Edit, AppError> {
        let ruleset = self.ruleset(&address.system)?;
        let item = item_of(&ruleset, &kind_of(&ruleset, &address.kind)?.key, &address.key);
        Ok(Edit::new().expecting(revision.map(|it| (item, it.to_owned())).into_iter().collect::<Revisions>()))
    }
}

fn look_up<'a>(workspace: &'a Workspace, at: &Address) -> Result<(&'a Ruleset, &'a LibraryKind, &'a Record), AppError> {
    let ruleset = ruleset_of(workspace, &at.system)?;
    let kind = kind_of(ruleset, &at.kind)?;
    let entry = ruleset.library(&kind.key).get(&at.key);
    Ok((ruleset, kind, entry.ok_or_else(|| AppError::NotFound(ruleset.unknown_entry(&kind.key, &at.key)))?))
}

/// The built-in entry with this key, with the designer's own stats at their defaults.
fn built_in(ruleset: &Ruleset, kind: &LibraryKind, key: &str) -> Option<Record> {
    let original = ruleset.built_in().library(&kind.key).get(key)?;
    Some(Checker { ruleset, problems: &mut Problems::default() }.record(&kind.fields, Some(original), &Value::Null, ""))
}

/// `values` over `base`, as an entry that has a name.
fn named(ruleset: &Ruleset, kind: &LibraryKind, base: Option<&Record>, values: &Value) -> Result<Record, Problems> {
    let mut problems = Problems::default();
    let record = Checker { ruleset, problems: &mut problems }.record(&kind.fields, base, values, "");
    if name_of(&record).is_empty() && !problems.iter().any(|problem| problem.path == "name") {
        problems.add("name", format!("Give the {} a name.", kind.singular));
    }
    problems.or(record)
}

fn with_entry(ruleset: &Ruleset, kind: &LibraryKind, key: &str, record: &Record) -> Result<Ruleset, Problems> {
    let prefix = format!("library.{}.{key}.", kind.key);
    ruleset.with_layer(&json!({"library": {kind.key.clone(): {key: record}}})).map_err(|problems| {
        let shortened = problems.into_iter().map(|mut problem| {
            if let Some(path) = problem.path.strip_prefix(&prefix) {
                problem.path = path.to_owned();
            }
            problem
        });
        shortened.collect()
    })
}
