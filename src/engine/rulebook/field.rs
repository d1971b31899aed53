//! The description of one value that a designer can set.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::dice::DiceSum;
use crate::engine::names::title_for;

const SIDES: [(&str, &str); 2] = [("first", "The first side."), ("second", "The second side.")];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Field {
    pub key: String,
    pub label: String,
    pub help: String,
    #[serde(flatten)]
    pub kind: Kind,
    /// For a group this is null: its fields have the defaults.
    pub default: Value,
    /// Whether null is a value, meaning "none". Elsewhere null stands for the default.
    pub optional: bool,
    /// The heading that forms put it under.
    pub section: Option<String>,
    /// It only matters in fights that use this era.
    pub era: Option<&'static str>,
    /// Whether it only describes, like a name, so that experiments leave it alone.
    pub descriptive: bool,
    /// The rule that it needs. A form turns that rule on when the field leaves its default.
    pub turns_on: Option<String>,
    /// The rule without which it is ignored.
    #[serde(skip)]
    pub only_with: Option<String>,
    /// The path of the setting whose value it has when it is left empty.
    pub empty_means: Option<String>,
    /// For a whole number, the least change that always counts: 10 where rules go by the tens digit.
    pub step: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    Int {
        min: i64,
        max: i64,
    },
    Decimal {
        min: f64,
        max: f64,
    },
    Bool,
    Text {
        max_length: usize,
    },
    Choice {
        options: Vec<Choice>,
    },
    /// Any number of the options.
    Choices {
        options: Vec<Choice>,
    },
    /// The key of a library entry.
    Ref {
        library: String,
    },
    Refs {
        library: String,
    },
    /// A word of the designer's own.
    Tag,
    Tags,
    /// A set of whole numbers.
    Ints {
        min: i64,
        max: i64,
    },
    /// Over the variables of the system's [`Spec`](super::Spec).
    Formula,
    /// A whole number, or a [`DiceSum`](crate::engine::dice::DiceSum) as text.
    Dice,
    /// A rule in the rule language. Its ruleset checks it, since it may name any entry of the library.
    Source,
    /// Values for the parameters that the same record's source declares.
    Parameters,
    Group {
        fields: Vec<Field>,
    },
    /// A list of records, which is replaced whole.
    Table {
        columns: Vec<Field>,
        min_rows: usize,
        max_rows: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    pub key: String,
    pub label: String,
    pub help: String,
}

impl Choice {
    /// Options from pairs of a key and what it means.
    pub fn list(options: &[(&str, &str)]) -> Vec<Self> {
        let choice = |&(key, help): &(&str, &str)| Self { key: key.into(), label: title_for(key), help: help.into() };
        options.iter().map(choice).collect()
    }
}

impl Field {
    pub fn new(key: &str, label: &str, kind: Kind, default: Value) -> Self {
        let (key, label, help) = (key.to_owned(), label.to_owned(), String::new());
        Self {
            key,
            label,
            help,
            kind,
            default,
            optional: false,
            section: None,
            era: None,
            descriptive: false,
            turns_on: None,
            only_with: None,
            empty_means: None,
            step: 1,
        }
    }

    pub fn int(key: &str, label: &str, range: RangeInclusive<i64>, default: i64) -> Self {
        Self::new(key, label, Kind::Int { min: *range.start(), max: *range.end() }, json!(default))
    }

    pub fn decimal(key: &str, label: &str, range: RangeInclusive<f64>, default: f64) -> Self {
        Self::new(key, label, Kind::Decimal { min: *range.start(), max: *range.end() }, json!(default))
    }

    pub fn bool(key: &str, label: &str, default: bool) -> Self {
        Self::new(key, label, Kind::Bool, json!(default))
    }

    pub fn text(key: &str, label: &str, max_length: usize) -> Self {
        Self::new(key, label, Kind::Text { max_length }, json!("")).descriptive()
    }

    /// Left empty in a library entry, it is made from the entry's key.
    pub fn name() -> Self {
        Self::text("name", "Name", 80)
    }

    pub fn notes() -> Self {
        Self::text("notes", "Notes", 2000)
    }

    pub fn tags() -> Self {
        Self::new("tags", "Tags", Kind::Tags, json!([])).help("Words of your own, for house rules to refer to.")
    }

    /// The first option is the default.
    pub fn choice(key: &str, label: &str, options: &[(&str, &str)]) -> Self {
        let default = json!(options.first().map(|option| option.0));
        Self::new(key, label, Kind::Choice { options: Choice::list(options) }, default)
    }

    pub fn choices(key: &str, label: &str, options: &[(&str, &str)]) -> Self {
        Self::new(key, label, Kind::Choices { options: Choice::list(options) }, json!([]))
    }

    /// One of the two sides, or neither. A file may give the side's name instead.
    pub fn side(key: &str, label: &str) -> Self {
        Self::choice(key, label, &SIDES).optional()
    }

    pub fn is_side(&self) -> bool {
        self.kind == Kind::Choice { options: Choice::list(&SIDES) }
    }

    /// None by default.
    pub fn reference(key: &str, label: &str, library: &str) -> Self {
        Self::new(key, label, Kind::Ref { library: library.to_owned() }, Value::Null).optional()
    }

    pub fn references(key: &str, label: &str, library: &str) -> Self {
        Self::new(key, label, Kind::Refs { library: library.to_owned() }, json!([]))
    }

    pub fn ints(key: &str, label: &str, range: RangeInclusive<i64>) -> Self {
        Self::new(key, label, Kind::Ints { min: *range.start(), max: *range.end() }, json!([]))
    }

    pub fn formula(key: &str, label: &str, default: &str) -> Self {
        Self::new(key, label, Kind::Formula, json!(default))
    }

    pub fn dice(key: &str, label: &str, default: DiceSum) -> Self {
        Self::new(key, label, Kind::Dice, default.to_json())
    }

    pub fn group(key: &str, label: &str, fields: Vec<Self>) -> Self {
        Self::new(key, label, Kind::Group { fields }, Value::Null)
    }

    pub fn table(key: &str, label: &str, columns: Vec<Self>, rows: RangeInclusive<usize>, default: Value) -> Self {
        Self::new(key, label, Kind::Table { columns, min_rows: *rows.start(), max_rows: *rows.end() }, default)
    }

    pub fn help(self, help: &str) -> Self {
        Self { help: help.to_owned(), ..self }
    }

    /// Makes "none" a value, and the default.
    pub fn optional(self) -> Self {
        Self { optional: true, default: Value::Null, ..self }
    }

    /// Sets a default that is never "none".
    pub fn default(self, default: Value) -> Self {
        Self { default, optional: false, ..self }
    }

    pub fn section(self, section: &str) -> Self {
        Self { section: Some(section.to_owned()), ..self }
    }

    pub fn era(self, era: &'static str) -> Self {
        Self { era: Some(era), ..self }
    }

    pub fn descriptive(self) -> Self {
        Self { descriptive: true, ..self }
    }

    pub fn turns_on(self, rule: &str) -> Self {
        Self { turns_on: Some(rule.to_owned()), ..self }
    }

    pub fn only_with(self, rule: &str) -> Self {
        Self { only_with: Some(rule.to_owned()), ..self }
    }

    pub fn empty_means(self, path: &str) -> Self {
        Self { empty_means: Some(path.to_owned()), ..self }
    }

    /// A value in words, as a list of differences shows it.
    pub fn show(&self, value: &Value) -> String {
        match (value, &self.kind) {
            (Value::Null, _) => "none".to_owned(),
            (Value::Bool(yes), _) => if *yes { "yes" } else { "no" }.to_owned(),
            (Value::String(text), Kind::Text { .. }) => crate::engine::names::quoted(text),
            (Value::String(text), Kind::Formula) => text.clone(),
            (Value::String(text), Kind::Source) if text.is_empty() => "none".to_owned(),
            (Value::String(text), Kind::Source) => crate::engine::names::counted(text.lines().count() as i64, "line"),
            (Value::Object(values), Kind::Parameters) => {
                let set = values.iter().filter(|(_, value)| !value.is_null());
                let set: Vec<String> =
                    set.map(|(key, it)| format!("{} {}", key.replace('_', " "), self.show(it))).collect();
                if set.is_empty() { "as in the source".to_owned() } else { set.join(", ") }
            }
            (Value::String(key), _) => key.replace('_', " "),
            (Value::Array(items), _) if items.is_empty() => "none".to_owned(),
            (Value::Array(rows), Kind::Table { .. }) => {
                rows.iter().map(|row| format!("({})", self.show(row))).collect::<Vec<_>>().join(" ")
            }
            (Value::Array(items), _) => items.iter().map(|item| self.show(item)).collect::<Vec<_>>().join(", "),
            (Value::Object(record), Kind::Group { fields } | Kind::Table { columns: fields, .. }) => {
                let shown = |it: &Self| Some(format!("{} {}", it.label.to_lowercase(), it.show(record.get(&it.key)?)));
                fields.iter().filter_map(shown).collect::<Vec<_>>().join(", ")
            }
            (other, _) => other.to_string(),
        }
    }
}
