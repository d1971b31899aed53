//! Records that hold a rule in the rule language: abilities, and house rules that have a source.
//!
//! Such a record's `parameters` has a member for each parameter that its source declares. A null member stands for the
//! source's own value, so that editing the number in the source still counts.

use serde_json::{Value, json};

use super::{CUSTOM_STATS, FIGHTERS, Field, Kind, LibraryKind, Record, Spec, Step};
use crate::engine::language::Outline;

/// The library kind, which every system has, and the field by which a fighter or a piece of gear carries some.
pub const ABILITIES: &str = "abilities";
pub const SOURCE: &str = "source";
pub const PARAMETERS: &str = "parameters";

/// The fields of a house rule that its source stands in place of.
const FORM: [&str; 4] = ["when", "roll", "effect", "amount"];

impl Spec {
    /// This spec with what every game has: abilities and own stats on each kind of entry, and written house rules.
    pub fn with_abilities(mut self) -> Self {
        for kind in &mut self.library {
            let place = |fields: &[Field]| {
                let closing = fields.iter().position(|it| [CUSTOM_STATS, "tags", "notes"].contains(&it.key.as_str()));
                closing.unwrap_or(fields.len())
            };
            if kind.fields.iter().all(|field| field.key != CUSTOM_STATS) {
                kind.fields.insert(place(&kind.fields), Field::custom_stats());
            }
            let mut carried = Field::references(ABILITIES, "Abilities", ABILITIES);
            carried.section = (kind.key == FIGHTERS).then(|| "Special abilities".to_owned());
            kind.fields.insert(place(&kind.fields), carried);
        }
        let kinds: Vec<(&str, &str)> = self.library.iter().map(|kind| (kind.key.as_str(), "")).collect();
        let of = Field::choices("of", "Stat of", &kinds).default(json!([FIGHTERS]));
        self.custom_stat_fields.push(of.help("Formulas see a fighter's stats. Written rules also see those of gear."));

        let written = [
            Field::new(SOURCE, "Source", Kind::Source, json!("")),
            Field::new(PARAMETERS, "Parameters", Kind::Parameters, json!({})),
        ];
        self.house_rule_fields.extend(written.clone());
        let fields = [Field::name(), Field::bool("enabled", "On", true)].into_iter().chain(written);
        self.library.push(LibraryKind::new(
            ABILITIES,
            "Abilities",
            "ability",
            fields.chain([Field::notes()]).collect(),
        ));
        self
    }
}

/// Empty for a record that is not a written rule.
pub fn source_in(record: &Record) -> &str {
    record.get(SOURCE).and_then(Value::as_str).unwrap_or_default()
}

/// The parameters that a source declares.
pub fn parameters_of(source: &str) -> Vec<Field> {
    if source.is_empty() { Vec::new() } else { Outline::of(source).parameters }
}

/// The fields of a record that have an effect, and their values. A written rule's parameters become a plain group.
pub fn in_effect(fields: &[Field], record: &Record) -> (Vec<Field>, Record) {
    let (mut fields, mut record) = (fields.to_vec(), record.clone());
    let Some(place) = fields.iter().position(|field| field.kind == Kind::Parameters) else { return (fields, record) };
    if source_in(&record).is_empty() {
        fields.retain(|field| !matches!(field.kind, Kind::Source | Kind::Parameters));
    } else {
        let declared = parameters_of(source_in(&record));
        let value =
            |it: &Field| json!(Some(&record[PARAMETERS][&it.key]).filter(|it| !it.is_null()).unwrap_or(&it.default));
        record[PARAMETERS] = declared.iter().map(|it| (it.key.clone(), value(it))).collect();
        fields[place] = Field::group(PARAMETERS, &fields[place].label, declared);
        fields.retain(|field| !FORM.contains(&field.key.as_str()));
    }
    (fields, record)
}

/// If a path leads to a rule, a house rule or an ability, or into one, the number of its steps that name that module.
pub fn module_depth(steps: &[Step]) -> Option<usize> {
    match steps {
        [Step::Key(section), _, ..] if section == "rules" || section == "house_rules" => Some(2),
        [Step::Key(section), Step::Key(kind), _, ..] if section == "library" && kind == ABILITIES => Some(3),
        _ => None,
    }
}
