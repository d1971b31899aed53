//! Reads JSON into a Rust type, and puts serde's complaints into the user's terms.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Problems;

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
        let reason = match reason.rsplit_once(", expected ") {
            Some((found, "u8" | "u16" | "u32" | "u64" | "usize")) => {
                format!("{found}, expected a whole number from 0 up")
            }
            Some((found, "i32" | "i64")) => format!("{found}, expected a whole number"),
            Some((found, "f32" | "f64")) => format!("{found}, expected a number"),
            Some((found, expected)) if expected.starts_with("struct ") => format!("{found}, expected an object"),
            _ => reason.to_owned(),
        };
        Self::one(path, format!("This cannot be read: {reason}."))
    }
}
