//! Reads JSON into a Rust type, and puts serde's complaints into the user's terms.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Problems, names};

/// A value as someone would have typed it: text has no quotes.
pub fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Problems {
    /// `json` as a `T`, or its first fault.
    pub fn deserialize<T: DeserializeOwned>(json: &Value) -> Result<T, Self> {
        serde_path_to_error::deserialize(json).map_err(|error| {
            Self::unreadable(error.path().to_string().trim_start_matches('.'), &error.inner().to_string())
        })
    }

    /// The fault that serde found at `path`.
    pub fn unreadable(path: &str, reason: &str) -> Self {
        if let Some(field) = reason.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`')) {
            let path = if path.is_empty() { field.to_owned() } else { format!("{path}.{field}") };
            return Self::one(path, "This field is required.");
        }
        Self::one(path, in_plain_words(reason).unwrap_or_else(|| format!("This cannot be read: {reason}.")))
    }
}

fn in_plain_words(reason: &str) -> Option<String> {
    for (start, what) in [("unknown field `", "key here"), ("unknown variant `", "choice")] {
        if let Some((name, known)) = reason.strip_prefix(start).and_then(|rest| rest.rsplit_once("`, expected ")) {
            return Some(names::unknown(what, name, known.split('`').skip(1).step_by(2)));
        }
    }
    if reason.starts_with("invalid digit") || reason.starts_with("cannot parse integer") {
        return Some("Enter a whole number.".to_owned());
    }
    let (found, expected) = reason.rsplit_once(", expected ")?;
    let found = found.strip_prefix("invalid type: ").or(found.strip_prefix("invalid value: "))?;
    let found = match found.split_once(' ') {
        Some(("string", text)) => names::quoted(text.trim_matches('"')),
        _ if found == "sequence" => "a list".to_owned(),
        _ if found == "map" => "an object".to_owned(),
        _ => found.split('`').nth(1).unwrap_or("an empty value").to_owned(),
    };
    let wanted = match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65,535",
        "u32" => "a whole number from 0 to 4,294,967,295",
        "u64" | "usize" => "a whole number from 0 up",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" => "text",
        "a sequence" => "a list",
        "string or map" => "the name of a choice",
        _ if expected == "a map" || expected.starts_with("struct ") => "an object",
        other => other,
    };
    Some(format!("Enter {wanted}, not {found}."))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[expect(dead_code, reason = "only its faults are read")]
    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "snake_case")]
    enum Asked {
        Step(i64),
        From(f64),
        Saved(bool),
        Values(Vec<Value>),
        Axis { path: String },
    }

    #[test]
    fn no_fault_is_told_in_the_parsers_words() {
        for (json, message) in [
            (json!({"step": 0.5}), "step: Enter a whole number, not 0.5."),
            (json!({"from": "abc"}), "from: Enter a number, not \"abc\"."),
            (json!({"saved": [1]}), "saved: Enter true or false, not a list."),
            (json!({"values": null}), "values: Enter a list, not an empty value."),
            (json!({"axis": 3}), "axis: Enter an object, not 3."),
            (json!({"axis": {"paht": ""}}), "axis.paht: \"paht\" is not a known key here. Did you mean \"path\"?"),
            (json!("x"), "\"x\" is not a known choice. The choices are step, from, saved, values, axis."),
        ] {
            assert_eq!(Problems::deserialize::<Asked>(&json).unwrap_err().to_string(), message);
        }
    }
}
