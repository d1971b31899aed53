//! What hands, editors and broken transfers do to a sound file.

use rand::RngExt;
use serde_json::{Value, json};

use super::{Random, pick};

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "\"", "'", "“", "\\", "\\u", "\\ud800", "{", "}", "[", "]", "(", ")", ",", ";", "\t", ":", ".", "-", "−", "+", "/*",
    "//", "#", "```", "\n", "\r", "\0", "\u{FEFF}", " ", "é", "İ", "🗡", "0", "1e999", "18446744073709551616", "null",
    "sep=;\n", "data: ", "min(", "{\"suggestions\"",
];

/// Changes a few bytes.
pub fn to_bytes(bytes: &mut Vec<u8>, random: &mut Random) {
    let start = random.random_range(0..=bytes.len());
    let end = bytes.len().min(start + pick(random, &[0, 1, 1, 4, 30]));
    let put = match random.random_range(0..12) {
        0 => return bytes.truncate(start),
        1 => vec![random.random()],
        2 | 3 => Vec::new(),
        4 => bytes[start..end].repeat(pick(random, &[2, 70, 400])),
        5 => pick(random, TOKENS).repeat(pick(random, &[70, 3000])).into_bytes(),
        _ => pick(random, TOKENS).into(),
    };
    bytes.splice(start..end, put);
}

/// Changes one value, which is as likely to be near the root as deep in a large section.
pub fn to_json(json: &mut Value, random: &mut Random) {
    let child = match json {
        Value::Array(items) if !items.is_empty() => random.random_range(0..items.len()),
        Value::Object(members) if !members.is_empty() => random.random_range(0..members.len()),
        _ => return *json = junk(random),
    };
    match (json, random.random_range(0..16)) {
        (Value::Array(items), 0) => drop(items.remove(child)),
        (Value::Array(items), 1) => items.extend(vec![items[child].clone(); pick(random, &[1, 40])]),
        (Value::Array(items), 2) => items[child] = junk(random),
        (Value::Array(items), _) => to_json(&mut items[child], random),
        (Value::Object(members), choice) => {
            let key = members.keys().nth(child).unwrap().clone();
            match choice {
                0 => drop(members.shift_remove(&key)),
                1 => {
                    let value = if random.random() { members.shift_remove(&key) } else { members.get(&key).cloned() };
                    let spellings =
                        [key.to_uppercase(), format!(" {key}"), format!("{key}.x"), pick(random, TOKENS).into()];
                    members.insert(pick(random, &spellings), value.unwrap());
                }
                2 => members[&key] = junk(random),
                _ => to_json(&mut members[&key], random),
            }
        }
        _ => {}
    }
}

/// Mostly damages the values, which gets further than damage to the syntax.
pub fn to_file(mut json: Value, mutations: Vec<Random>) -> Vec<u8> {
    let mut to_syntax = Vec::new();
    for mut random in mutations {
        if random.random_ratio(1, 6) {
            to_syntax.push(random);
        } else {
            to_json(&mut json, &mut random);
        }
    }
    let mut bytes = json.to_string().into_bytes();
    to_syntax.iter_mut().for_each(|random| to_bytes(&mut bytes, random));
    bytes
}

fn junk(random: &mut Random) -> Value {
    let numbers = json!([0, 1, -1, 2, 2.5, 255, 65_536, 4_294_967_296_u64, u64::MAX, i64::MIN, 1e308, -0.0]);
    let others = json!([null, true, false, "", "none", "NaN", "+3", "a.b", [], [[]], [null], {}, {"": {}}, {"x": 1}]);
    match random.random_range(0..6) {
        0 => json!(pick(random, TOKENS).repeat(pick(random, &[1, 300]))),
        1 | 2 => pick(random, numbers.as_array().unwrap()),
        _ => pick(random, others.as_array().unwrap()),
    }
}
