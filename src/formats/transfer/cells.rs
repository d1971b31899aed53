//! A value as a spreadsheet's cell, and back. What the field checker already accepts is left to it.

use serde_json::Value;

use crate::engine::names::{normalize, quoted};
use crate::engine::rulebook::{Field, Kind};
use crate::engine::{Ruleset, as_typed};
use crate::formats::text::{from_spreadsheet_text, parse_json, spreadsheet_text};

const DASHES: [char; 4] = ['-', '–', '—', '−'];
const NONE: [&str; 6] = ["none", "no", "nothing", "nil", "n/a", "na"];

pub fn write(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::String(text) => guarded(text),
        Value::Array(items) if !items.iter().any(Value::is_object) => {
            guarded(&items.iter().map(as_typed).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) if members.values().all(Value::is_null) => String::new(),
        other => other.to_string(),
    }
}

/// An empty cell is an empty list, or else the field's default. A dash is 0 or none, where the field can be that.
pub fn read(field: &Field, written: &str, ruleset: &Ruleset) -> Result<Value, String> {
    if matches!(field.kind, Kind::Text { .. } | Kind::Source) {
        return Ok(if is_dash(written) { "" } else { unguarded(written) }.into());
    }
    let written = unguarded(written);
    let cell: String = written.chars().map(narrowed).collect();
    if is_blank(&cell) || says_none(field, &cell, ruleset) {
        return Ok(match field.kind {
            _ if is_list(field) => "".into(),
            _ if cell.is_empty() || field.optional => Value::Null,
            Kind::Int { min: ..=0, max: 0.. } | Kind::Decimal { min: ..=0.0, max: 0.0.. } | Kind::Dice => 0.into(),
            Kind::Bool => false.into(),
            _ => Value::Null,
        });
    }
    if let Some(what) = mangled(&cell).filter(|_| field.kind != Kind::Formula) {
        return Err(format!(
            "The spreadsheet has made {what} of this: {}. Format the cell as text and type it again.",
            quoted(&cell)
        ));
    }
    Ok(match field.kind {
        Kind::Int { .. } | Kind::Decimal { .. } => number(&cell, matches!(field.kind, Kind::Int { .. }))?.into(),
        Kind::Dice => number(&cell, true)?.into(),
        Kind::Bool => yes_or_no(&cell).map_or_else(|| cell.into(), Value::from),
        Kind::Choice { .. } | Kind::Ref { .. } | Kind::Tag => cell.into(),
        _ if matches!(field.kind, Kind::Table { .. } | Kind::Parameters)
            || (is_list(field) && cell.starts_with('[')) =>
        {
            parse_json(written).map_err(|error| format!("This cell must hold JSON. {error}"))?
        }
        _ if is_list(field) => written.replace('\n', ",").chars().map(narrowed).collect::<String>().into(),
        _ => written.into(),
    })
}

/// Text as a cell that a spreadsheet saves again as it was.
pub fn guarded(text: &str) -> String {
    if looks_like_a_value(text) { format!("'{text}") } else { spreadsheet_text(text) }
}

/// The text that [`guarded`] made a cell from.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_a_value(text)).unwrap_or_else(|| from_spreadsheet_text(cell))
}

/// A spreadsheet makes 7 of `007` and a date of `1-6`, in quotes or not, and an import makes nothing of a dash.
fn looks_like_a_value(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_figures =
        text.parse::<f64>().is_ok() || text.chars().all(|c| c.is_ascii_digit() || " .,:/%$()-".contains(c));
    (is_figures && text.contains(|c: char| c.is_ascii_digit()))
        || is_dash(text)
        || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether a cell is empty or only a dash.
pub fn is_blank(cell: &str) -> bool {
    cell.is_empty() || is_dash(cell)
}

/// A blank cell is no.
pub fn yes_or_no(cell: &str) -> Option<bool> {
    match normalize(cell).trim_end_matches('\u{FE0F}') {
        "yes" | "y" | "true" | "on" | "1" | "x" | "✓" | "✔" | "☑" | "✅" => Some(true),
        "n" | "false" | "off" | "0" | "☐" => Some(false),
        word => (is_blank(cell) || NONE.contains(&word)).then_some(false),
    }
}

/// A list's items, whether it is a list already or text with separators.
pub fn items(list: &Value) -> Vec<Value> {
    match list {
        Value::Null => Vec::new(),
        Value::Array(items) => items.clone(),
        text => as_typed(text).split([',', ';', '|']).filter(|it| !it.trim().is_empty()).map(Value::from).collect(),
    }
}

fn is_list(field: &Field) -> bool {
    field.default.is_array() && !matches!(field.kind, Kind::Table { .. })
}

fn is_dash(cell: &str) -> bool {
    (1..=2).contains(&cell.chars().take(3).count()) && cell.chars().all(|c| DASHES.contains(&c))
}

/// Whether the cell is a word for nothing, and not a value of the field that happens to be called that.
fn says_none(field: &Field, cell: &str, ruleset: &Ruleset) -> bool {
    let word = normalize(cell);
    NONE.contains(&word.as_str())
        && match &field.kind {
            Kind::Choice { options } | Kind::Choices { options } => options.iter().all(|option| option.key != word),
            Kind::Ref { library } | Kind::Refs { library } => ruleset.find(library, cell).is_none(),
            Kind::Tag | Kind::Tags => word == "n/a",
            _ => true,
        }
}

/// What a spreadsheet made of text that it should have left alone: `1-6` becomes a date, and `+1d6` an error.
fn mangled(cell: &str) -> Option<&'static str> {
    let day = cell.split(['T', ' ']).next().unwrap_or_default();
    let is_date = ['-', '/', '.'].into_iter().any(|mark| {
        day.split(mark).count() == 3 && day.split(mark).all(|part| part.parse::<u16>().is_ok()) && day.len() >= 6
    });
    let is_error = cell.starts_with("Err:") || cell == "#N/A" || (cell.starts_with('#') && cell.ends_with(['?', '!']));
    is_date.then_some("a date").or(is_error.then_some("an error"))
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
