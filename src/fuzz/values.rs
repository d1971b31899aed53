//! Values that a [`Field`] allows, with a taste for its extremes. A new field is covered by being declared.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::{Random, pick};
use crate::engine::rulebook::Kind;
use crate::engine::{Field, Ruleset};

const TEXTS: &[&str] = &["", "A", "Bandit 2", "=1+1", "<b>\"x\"</b>", "کاوه", "İß\u{301}🗡", "a,b;c|d", "'", "0"];
const TAGS: &[&str] = &["a", "b"];

pub fn value(field: &Field, ruleset: &Ruleset, random: &mut Random) -> Value {
    if field.optional && random.random_ratio(1, 8) {
        return Value::Null;
    }
    let several = |kind: Kind, random: &mut Random| {
        let item = Field::new("", "", kind, Value::Null);
        (0..random.random_range(0..4_u8)).map(|_| value(&item, ruleset, random)).collect()
    };
    match field.kind.clone() {
        Kind::Int { min, max } => {
            let (any, small) = (random.random_range(min..=max), random.random_range(-1_i64..=3));
            json!(pick(random, &[min, max, any, small.clamp(min, max)]))
        }
        Kind::Decimal { min, max } => {
            let any = random.random_range(min..=max);
            json!(pick(random, &[min, max, any]))
        }
        Kind::Bool => json!(random.random::<bool>()),
        Kind::Text { max_length } if random.random_ratio(1, 8) => json!("é".repeat(max_length)),
        Kind::Text { .. } => json!(pick(random, TEXTS)),
        Kind::Choice { options } => json!(options.choose(random).map(|option| &option.key)),
        Kind::Ref { library } => json!(ruleset.library(&library).keys().choose(random)),
        Kind::Tag => json!(pick(random, TAGS)),
        Kind::Choices { options } => several(Kind::Choice { options }, random),
        Kind::Refs { library } => several(Kind::Ref { library }, random),
        Kind::Tags => several(Kind::Tag, random),
        Kind::Ints { min, max } => several(Kind::Int { min, max }, random),
        Kind::Formula => json!(formula(ruleset, random, 2)),
        Kind::Dice => json!(pick(random, &["0", "3", "-2", "1d1", "1d6", "2d6+1", "1d8+1d6-1", "100d1000+9999"])),
        Kind::Source | Kind::Parameters => field.default.clone(),
        Kind::Group { fields } => record(&fields, 0.5, ruleset, random),
        Kind::Table { columns, min_rows, max_rows } => {
            let rows = pick(random, &[min_rows, max_rows, (min_rows + 1).min(max_rows)]);
            let mut rows: Vec<Value> = (0..rows).map(|_| record(&columns, 1.0, ruleset, random)).collect();
            put_in_order(&columns, &mut rows);
            Value::Array(rows)
        }
    }
}

/// Values for about this share of the fields.
pub fn record(fields: &[Field], share: f64, ruleset: &Ruleset, random: &mut Random) -> Value {
    let member = |field: &Field| random.random_bool(share).then(|| (field.key.clone(), value(field, ruleset, random)));
    fields.iter().filter_map(member).collect()
}

pub fn formula(ruleset: &Ruleset, random: &mut Random, depth: u32) -> String {
    if depth == 0 || random.random() {
        let variable = ruleset.spec().variables.choose(random).unwrap().key.as_str();
        return pick(random, &[variable, variable, "0", "1", "-1", "10000", "-10000", "127", "300"]).to_owned();
    }
    let [left, right] = [(); 2].map(|()| formula(ruleset, random, depth - 1));
    match pick(random, &["+", "-", "*", "/", "min", "max"]) {
        function @ ("min" | "max") => format!("{function}({left}, {right})"),
        operator => format!("({left} {operator} {right})"),
    }
}

/// Tables tend to want rising numbers and distinct names, and would otherwise nearly all be refused.
fn put_in_order(columns: &[Field], rows: &mut Vec<Value>) {
    if let Some(column) = columns.iter().find(|it| matches!(it.kind, Kind::Int { .. } | Kind::Decimal { .. })) {
        let number = |row: &Value| row[&column.key].as_f64().unwrap_or_default();
        rows.sort_by(|a, b| number(a).total_cmp(&number(b)));
        rows.dedup_by_key(|row| number(row));
    }
    for column in columns.iter().filter(|it| matches!(it.kind, Kind::Text { .. } | Kind::Tag)) {
        rows.iter_mut().enumerate().for_each(|(place, row)| row[&column.key] = json!(format!("row{place}")));
    }
}
