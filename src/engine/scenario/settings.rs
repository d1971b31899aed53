//! Everything in a scenario that an experiment or a suggestion could change.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::read::{count_field, run_fields};
use super::{Rest, Scenario, side_path};
use crate::engine::join_path;
use crate::engine::rulebook::{Choice, FIGHTERS, Field, Kind, PARAMETERS, Record, in_effect};
use crate::engine::ruleset::name_of;

#[derive(Clone, Debug, Serialize)]
pub struct Setting {
    /// The path of a [`Change`](crate::engine::Change) to it.
    pub path: String,
    /// What it belongs to: a fighter, a side, a rule or a piece of gear.
    pub subject: String,
    /// Never a group or a table: their members are listed one by one.
    pub field: Field,
    pub value: Value,
}

impl Scenario {
    /// The settings of the fighters, sides, ground, rules, formulas, mode and gear in use, without names and notes.
    /// Those of a rule take the rule's era.
    pub fn settings(&self) -> Vec<Setting> {
        let (ruleset, spec) = (&self.ruleset, self.ruleset.spec());
        let mut all = Settings(Vec::new());
        let group_fields = spec.group_fields();
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        self.all_groups().for_each(|(_, group)| *namesakes.entry(group.name()).or_default() += 1);
        for (id, group) in self.all_groups() {
            let (name, line) = (group.name(), id.index + 1);
            let subject = match id.side {
                _ if namesakes[name] == 1 => name.to_owned(),
                side @ 1.. if self.is_a_day() => format!("{name} (encounter {side}, line {line})"),
                side => format!("{name} (side {}, line {line})", side + 1),
            };
            all.add(&count_field(), &json!(group.count), &id.path(), &subject);
            all.add_each(&group_fields, &group.values, &id.path(), &subject);
        }
        for (index, side) in self.all_sides().enumerate() {
            let subject = if index < 2 { side.name.clone() } else { format!("{} (encounter {index})", side.name) };
            all.add_each(&spec.side_fields, &side.settings, &side_path(index), &subject);
        }
        all.add_each(&spec.ground_fields, &self.field, "field", "Ground");
        for (index, encounter) in self.then.iter().enumerate() {
            let (path, subject) = (format!("then[{index}]"), format!("Encounter {}", index + 2));
            all.add(&Rest::field(), &json!(encounter.rest), &path, &subject);
            all.add_each(&spec.ground_fields, &encounter.field, &join_path(&path, "field"), &subject);
        }
        self.add_run_settings(&mut all);
        for rule in &spec.rules {
            let fields = rule.fields().into_iter().skip(usize::from(!rule.switchable));
            let fields: Vec<Field> = fields.map(|field| Field { era: field.era.or(rule.era), ..field }).collect();
            all.add_each(&fields, &ruleset.rules()[&rule.key], &join_path("rules", &rule.key), &rule.title);
        }
        for (key, record) in ruleset.house_rules() {
            all.add_entry(&spec.house_rule_fields, record, &join_path("house_rules", key), name_of(record));
        }
        all.add_each(&spec.formulas, ruleset.formulas(), "formulas", "Formulas");
        for id in self.entries_used().into_iter().filter(|id| id.kind != FIGHTERS) {
            if let (Some(kind), Some(entry)) = (spec.kind(&id.kind), ruleset.library(&id.kind).get(&id.key)) {
                all.add_entry(&kind.fields, entry, &format!("library.{}.{}", id.kind, id.key), name_of(entry));
            }
        }
        all.0
    }

    fn add_run_settings(&self, all: &mut Settings) {
        for field in run_fields().iter().filter(|field| field.key == "max_rounds") {
            all.add(field, &json!(self.max_rounds), "", "Scenario");
        }
        let (Some(key), Some(record)) = (&self.mode, self.mode_record()) else { return };
        let modes = self.ruleset.modes().iter();
        let options =
            modes.map(|(key, it)| Choice { key: key.clone(), label: name_of(it).into(), help: String::new() });
        let field = Field::new("mode", "Mode", Kind::Choice { options: options.collect() }, json!(key));
        all.add(&field, &json!(key), "", "Scenario");
        all.add_each(&self.ruleset.spec().mode_fields, record, &join_path("modes", key), name_of(record));
    }
}

struct Settings(Vec<Setting>);

impl Settings {
    /// A written rule's parameters are the rule's own settings, and its source is none.
    fn add_entry(&mut self, fields: &[Field], record: &Record, path: &str, subject: &str) {
        let (fields, record) = in_effect(fields, record);
        for field in fields.iter().filter(|field| field.kind != Kind::Source) {
            match (&field.kind, &record[&field.key]) {
                (Kind::Group { fields }, Value::Object(values)) if field.key == PARAMETERS => {
                    self.add_each(fields, values, &join_path(path, PARAMETERS), subject);
                }
                (_, value) => self.add(field, value, path, subject),
            }
        }
    }

    fn add_each(&mut self, fields: &[Field], record: &Record, path: &str, subject: &str) {
        for field in fields {
            self.add(field, record.get(&field.key).unwrap_or(&Value::Null), path, subject);
        }
    }

    fn add(&mut self, field: &Field, value: &Value, parent: &str, subject: &str) {
        let path = join_path(parent, &field.key);
        let inner_subject = || format!("{subject}, {}", field.label.to_lowercase());
        match (&field.kind, value) {
            _ if field.descriptive => {}
            (Kind::Group { fields }, Value::Object(record)) => {
                let fields: Vec<Field> =
                    fields.iter().map(|it| Field { era: it.era.or(field.era), ..it.clone() }).collect();
                self.add_each(&fields, record, &path, &inner_subject());
            }
            (Kind::Table { columns, .. }, Value::Array(rows)) => {
                for (index, row) in rows.iter().filter_map(Value::as_object).enumerate() {
                    let subject = format!("{} row {}", inner_subject(), index + 1);
                    self.add_each(columns, row, &format!("{path}[{index}]"), &subject);
                }
            }
            _ => self.0.push(Setting { path, subject: subject.to_owned(), field: field.clone(), value: value.clone() }),
        }
    }
}
