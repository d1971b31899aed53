//! Checks JSON against [`Field`]s, finding every fault, and gives it back in canonical form.
//!
//! It accepts what forms and spreadsheets give: `" +3 "` is 3, `"yes"` is true, and `"long, brace"` is a list.

use serde_json::{Value, json};

use super::{Choice, Field, Formula, Kind, Record, parameters_of, source_in};
use crate::engine::dice::DiceSum;
use crate::engine::names::{self, is_key, normalize, quoted};
use crate::engine::{Problem, Problems, Ruleset, join_path};

const LONGEST_LIST: usize = 40;
/// In characters.
const LONGEST_SOURCE: usize = 20_000;

pub struct Checker<'a> {
    /// Supplies the library entries and formula variables that values may name.
    pub ruleset: &'a Ruleset,
    pub problems: &'a mut Problems,
}

/// The members of an object, with their keys normalized. Null counts as an empty object.
pub fn entries<'v>(value: &'v Value, path: &str, problems: &mut Problems) -> indexmap::IndexMap<String, &'v Value> {
    let mut found = indexmap::IndexMap::new();
    match value {
        Value::Null => {}
        Value::Object(members) => {
            for (key, member) in members {
                if found.insert(normalize(key), member).is_some() {
                    problems.add(path, format!("{} is given twice, spelled differently. Keep one.", quoted(key)));
                }
            }
        }
        other => problems.add(path, format!("This must be an object, in {{ }}, not {}.", described(other))),
    }
    found
}

impl Checker<'_> {
    /// `base` (or the defaults) with `layer` merged over it, key by key. A faulty value leaves the inherited one.
    pub fn record(&mut self, fields: &[Field], base: Option<&Record>, layer: &Value, path: &str) -> Record {
        let given = entries(layer, path, self.problems);
        self.members(fields, base, &given, &[], path)
    }

    /// The same for members already listed, of which the caller reads those named in `others` itself.
    pub fn members(
        &mut self,
        fields: &[Field],
        base: Option<&Record>,
        given: &indexmap::IndexMap<String, &Value>,
        others: &[&str],
        path: &str,
    ) -> Record {
        let known = || fields.iter().map(|field| field.key.as_str()).chain(others.iter().copied());
        for key in given.keys().filter(|key| !known().any(|known| known == *key)).take(Problems::MOST_READ) {
            if !self.problems.is_full() {
                self.problems.add(join_path(path, &short(key)), names::unknown("key here", key, known()));
            }
        }
        let mut record = Record::with_capacity(fields.len());
        for field in fields {
            let inherited = base.and_then(|base| base.get(&field.key));
            let given = given.get(&field.key).copied();
            let value = match &field.kind {
                Kind::Group { fields } => {
                    let (base, layer) = (inherited.and_then(Value::as_object), given.unwrap_or(&Value::Null));
                    Value::Object(self.record(fields, base, layer, &join_path(path, &field.key)))
                }
                Kind::Parameters => self.parameters(source_in(&record), inherited, given, &join_path(path, &field.key)),
                _ => {
                    let checked = given.and_then(|value| self.value(field, value, &join_path(path, &field.key)));
                    checked.unwrap_or_else(|| inherited.unwrap_or(&field.default).clone())
                }
            };
            record.insert(field.key.clone(), value);
        }
        record
    }

    /// An inherited value is checked again, since the source may have changed. It goes when its parameter does.
    fn parameters(&mut self, source: &str, inherited: Option<&Value>, given: Option<&Value>, path: &str) -> Value {
        let declared = parameters_of(source);
        let inherited = inherited.filter(|_| given.is_none_or(|given| !given.is_null()));
        let kept = declared.iter().filter_map(|it| Some((it.key.clone(), inherited?.get(&it.key)?)));
        let mut values: indexmap::IndexMap<String, &Value> = kept.collect();
        values.extend(entries(given.unwrap_or(&Value::Null), path, self.problems));
        values.retain(|_, value| !value.is_null());
        let checked = self.members(&declared, None, &values, &[], path);
        let own = |it: &Field| json!(Some(&checked[&it.key]).filter(|&value| *value != it.default));
        declared.iter().map(|it| (it.key.clone(), own(it))).collect()
    }

    /// One value in canonical form, or none if it is faulty.
    pub fn value(&mut self, field: &Field, value: &Value, path: &str) -> Option<Value> {
        if self.problems.is_full() {
            return None;
        }
        let blank = value.as_str().is_some_and(|text| text.trim().is_empty());
        // A blank tag read as none would make a rule for some fighters into one for all.
        if value.is_null() || (field.optional && blank && field.kind != Kind::Tag) {
            return Some(if field.optional { Value::Null } else { field.default.clone() });
        }
        let checked = match &field.kind {
            Kind::Int { min, max } => whole_number(value, *min, *max),
            Kind::Decimal { min, max } => decimal(value, *min, *max),
            Kind::Bool => yes_or_no(value),
            Kind::Text { max_length } => text(value, *max_length),
            Kind::Choice { options } => choice(value, options),
            Kind::Ref { library } => self.reference(value, library, field.optional),
            Kind::Tag => tag(value),
            Kind::Choices { options } => list(value, |item| choice(item, options)),
            Kind::Refs { library } => list(value, |item| self.reference(item, library, false)),
            Kind::Tags => list(value, tag),
            Kind::Ints { min, max } => list(value, |item| whole_number(item, *min, *max)),
            Kind::Formula => return self.formula(value, path),
            Kind::Dice => dice(value),
            Kind::Source => source(value),
            Kind::Parameters => Err("Give the parameters together with their rule.".to_owned()),
            Kind::Group { fields } => Ok(Value::Object(self.record(fields, None, value, path))),
            Kind::Table { columns, min_rows, max_rows } => match value.as_array() {
                Some(rows) if (*min_rows..=*max_rows).contains(&rows.len()) => {
                    let row =
                        |(index, row)| Value::Object(self.record(columns, None, row, &format!("{path}[{index}]")));
                    Ok(rows.iter().enumerate().map(row).collect())
                }
                _ => Err(format!("Give a list of {min_rows} to {max_rows} rows, not {}.", described(value))),
            },
        };
        checked.map_err(|message| self.problems.add(path, message)).ok()
    }

    fn reference(&self, value: &Value, library: &str, optional: bool) -> Result<Value, String> {
        let name = word(value)?;
        match self.ruleset.find(library, &name) {
            Some(key) => Ok(json!(key)),
            None if optional && normalize(&name) == "none" => Ok(Value::Null),
            None => Err(self.ruleset.unknown_entry(library, &name)),
        }
    }

    fn formula(&mut self, value: &Value, path: &str) -> Option<Value> {
        let source = word(value).map_err(|message| self.problems.add(path, message)).ok()?;
        let variables: Vec<&str> = self.ruleset.spec().variables.iter().map(|it| it.key.as_str()).collect();
        match Formula::parse(&source, &variables) {
            Ok(_) => Some(json!(source.trim())),
            Err(error) => {
                self.problems.push(Problem { position: Some(error.position), ..Problem::new(path, error.to_string()) });
                None
            }
        }
    }
}

fn short(key: &str) -> String {
    key.chars().filter(|c| !c.is_control()).take(names::LONGEST_KEY).collect()
}

fn described(value: &Value) -> String {
    match value {
        Value::String(text) if text.trim().is_empty() => "an empty value".to_owned(),
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".to_owned(),
        other => other.to_string(),
    }
}

fn number(value: &Value) -> Option<f64> {
    let typed = || value.as_str()?.trim().replace('\u{2212}', "-").parse().ok();
    value.as_f64().or_else(typed).filter(|number: &f64| number.is_finite())
}

fn whole_number(value: &Value, min: i64, max: i64) -> Result<Value, String> {
    // A spreadsheet shows a percentage as "45%".
    let percentage = value.as_str().and_then(|text| text.trim().strip_suffix('%')).filter(|_| (min, max) == (0, 100));
    match number(percentage.map(Value::from).as_ref().unwrap_or(value)) {
        Some(number) if number.fract() == 0.0 && (min as f64..=max as f64).contains(&number) => {
            Ok(json!(number as i64))
        }
        _ => Err(format!("Enter a whole number from {min} to {max}, not {}.", described(value))),
    }
}

fn decimal(value: &Value, min: f64, max: f64) -> Result<Value, String> {
    match number(value) {
        Some(number) if (min..=max).contains(&number) => Ok(json!(number)),
        _ => Err(format!("Enter a number from {min} to {max}, not {}.", described(value))),
    }
}

fn yes_or_no(value: &Value) -> Result<Value, String> {
    match value.as_str().map_or_else(|| value.to_string(), normalize).as_str() {
        "true" | "yes" | "on" | "1" => Ok(json!(true)),
        "false" | "no" | "off" | "0" => Ok(json!(false)),
        _ => Err(format!("Enter true or false, not {}.", described(value))),
    }
}

fn word(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        other => Err(format!("Enter text, not {}.", described(other))),
    }
}

fn text(value: &Value, max_length: usize) -> Result<Value, String> {
    /// Longer fields are notes, which may have several lines.
    const LONGEST_SINGLE_LINE: usize = 200;
    let text = word(value)?.replace("\r\n", "\n");
    let text = text.trim();
    // The marks that are added below do not count, or a name could not be read a second time.
    let length = text.trim_end_matches(names::CLOSERS).chars().count();
    if length > max_length {
        return Err(format!("This has {length} characters. Shorten it to {max_length}."));
    }
    if text.chars().any(|c| c.is_control() && !(max_length > LONGEST_SINGLE_LINE && matches!(c, '\n' | '\t'))) {
        return Err("This holds a line break or another control character. Remove it.".to_owned());
    }
    Ok(json!(names::closed(text.trim_end_matches(names::CLOSERS))))
}

fn dice(value: &Value) -> Result<Value, String> {
    let typed = number(value).map_or_else(|| word(value), |number| Ok(number.to_string()))?;
    typed.parse().map(DiceSum::to_json)
}

/// Its start is left alone, so that a fault's line and column are those of the text as it was typed.
fn source(value: &Value) -> Result<Value, String> {
    let text = word(value)?.replace("\r\n", "\n");
    let (text, length) = (text.trim_end(), text.trim_end().chars().count());
    if length > LONGEST_SOURCE {
        return Err(format!("This has {length} characters. Shorten it to {LONGEST_SOURCE}, or make two rules of it."));
    }
    match text.split('\n').position(|line| line.chars().any(|c| c.is_control() && c != '\t')) {
        Some(line) => Err(format!("Line {} holds a control character. Remove it.", line + 1)),
        None => Ok(json!(text)),
    }
}

fn choice(value: &Value, options: &[Choice]) -> Result<Value, String> {
    let name = word(value)?;
    let key = normalize(&name);
    let found = options.iter().find(|option| option.key == key || normalize(&option.label) == key);
    found
        .map(|option| json!(option.key))
        .ok_or_else(|| names::unknown("choice", &name, options.iter().map(|option| option.key.as_str())))
}

fn tag(value: &Value) -> Result<Value, String> {
    let name = word(value)?;
    let key = normalize(&name);
    if is_key(&key) {
        return Ok(json!(key));
    }
    if key.is_empty() {
        return Err("Enter a tag, or remove this.".to_owned());
    }
    Err(format!("{} cannot be a tag. Use up to {} letters, digits and spaces.", quoted(&name), names::LONGEST_KEY))
}

/// A list without repeats, from a JSON list, one item, or text with commas, semicolons or bars between the items.
fn list(value: &Value, item: impl Fn(&Value) -> Result<Value, String>) -> Result<Value, String> {
    let items = match value {
        Value::Array(items) => items.clone(),
        Value::String(text) => {
            text.split([',', ';', '|']).filter(|it| !it.trim().is_empty()).map(Value::from).collect()
        }
        single => vec![single.clone()],
    };
    if items.len() > LONGEST_LIST {
        return Err(format!("This lists {} items. Keep to {LONGEST_LIST}.", items.len()));
    }
    let mut checked = Vec::new();
    for next in items.iter().map(item) {
        let next = next?;
        if !checked.contains(&next) {
            checked.push(next);
        }
    }
    Ok(Value::Array(checked))
}
