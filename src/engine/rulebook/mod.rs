//! How a system declares its rules and fields. Validation, forms, docs, experiments and prompts all read these
//! declarations, so each fact is written once.

mod change;
mod check;
mod field;
mod formula;
mod house_rule;
mod rule;
mod spec;
mod written;

pub use change::{Change, Step, parse_path, value_at};
pub use check::{Checker, entries};
pub use field::{Choice, Field, Kind};
pub use formula::{Formula, Term};
pub use house_rule::{Fact, HouseRuleVocabulary, check_form, source_of, value_of_fact};
pub use rule::{Origin, Rule};
pub use spec::{CUSTOM_STATS, Era, FIGHTERS, LibraryKind, RollKind, Spec, Variable};
pub use written::{ABILITIES, PARAMETERS, in_effect, module_depth, parameters_of, source_in};

/// The values of a list of [`Field`]s, by key. A checked record has every one, in their order.
pub type Record = serde_json::Map<String, serde_json::Value>;

/// A checked record as the struct that mirrors its fields.
pub fn typed<'a, T: serde::Deserialize<'a>>(record: &'a Record, path: &str) -> Result<T, super::Problems> {
    T::deserialize(record).map_err(|error| super::Problems::one(path, format!("This cannot be read: {error}.")))
}
