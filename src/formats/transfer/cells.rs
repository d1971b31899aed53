//! A value as a spreadsheet's cell, and back. What the field checker already accepts is left to it.

use serde_json::Value;

use crate::engine::as_typed;
use crate::engine::rulebook::{Field, Kind};
use crate::formats::text::{from_spreadsheet_text, parse_json, spreadsheet_text};

pub fn write(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::String(text) => spreadsheet_text(text),
        Value::Array(items) if !items.iter().any(Value::is_object) => {
            spreadsheet_text(&items.iter().map(as_typed).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) if members.values().all(Value::is_null) => String::new(),
        other => other.to_string(),
    }
}

/// An empty cell is an empty list, or else the field's default.
pub fn read(field: &Field, cell: &str) -> Result<Value, String> {
    let cell = from_spreadsheet_text(cell);
    if matches!(field.kind, Kind::Text { .. } | Kind::Source) {
        return Ok(cell.into());
    }
    let cell: String = cell.chars().map(narrowed).collect();
    let is_blank = ["", "-", "–", "—"].contains(&cell.as_str());
    let is_none = is_blank || cell.eq_ignore_ascii_case("none");
    Ok(match field.kind {
        Kind::Tags | Kind::Choices { .. } | Kind::Refs { .. } | Kind::Ints { .. } if is_blank => "".into(),
        _ if is_blank => Value::Null,
        Kind::Choices { .. } if is_none => "".into(),
        Kind::Int { .. } | Kind::Decimal { .. } | Kind::Dice if is_none && field.optional => Value::Null,
        Kind::Int { .. } | Kind::Decimal { .. } => number(&cell, matches!(field.kind, Kind::Int { .. }))?.into(),
        Kind::Dice => number(&cell, true)?.into(),
        Kind::Bool if ["x", "y", "✓", "✔"].contains(&cell.to_lowercase().as_str()) => true.into(),
        Kind::Bool if cell.eq_ignore_ascii_case("n") => false.into(),
        Kind::Table { .. } | Kind::Parameters => {
            parse_json(&cell).map_err(|error| format!("This cell must hold JSON. {error}"))?
        }
        _ => cell.into(),
    })
}

/// The plain form of a space or a full-width character. Unicode's own folding would also make 41 of a footnoted 4¹.
fn narrowed(wide: char) -> char {
    match wide {
        '！'..='～' => char::from_u32(u32::from(wide) - u32::from('！') + u32::from('!')).unwrap_or(wide),
        space if space.is_whitespace() => ' ',
        other => other,
    }
}

/// A number with a plain sign and a decimal point. Three digits after a mark may be thousands, so that is not guessed.
fn number(cell: &str, whole: bool) -> Result<String, String> {
    let plain = cell.replace('–', "-").replace("+ ", "+").replace("- ", "-").replace(',', ".");
    let after_mark = plain.split_once('.').map(|(_, digits)| digits);
    if after_mark.is_some_and(|digits| digits.len() == 3)
        && (whole || cell.contains(','))
        && plain.parse::<f64>().is_ok()
    {
        return Err(format!("\"{cell}\" can be read in two ways. Write it without a thousands separator."));
    }
    Ok(if plain.parse::<f64>().is_ok() { plain } else { cell.to_owned() })
}
