//! JSON as people edit it.
//!
//! What has one meaning is accepted: comments, trailing commas, curly or single quotes, bare keys, `+2`, `True` and a
//! Markdown fence. What has none or two, such as a repeated key, is an error with its line and column.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};
use serde_json::{Map, Value};

use super::TextError;
use crate::engine::names::quoted;

/// What is stored must stay well within the depth that serde_json reads back.
const DEEPEST_NESTING: usize = 64;
/// The first of each is the straight one.
const QUOTES: [&[char]; 2] = [&['"', '“', '”', '„'], &['\'', '‘', '’']];
const SPELLINGS: [(&str, &str); 10] = [
    ("−", "-"),
    ("\u{200B}", " "),
    ("#", "//"),
    ("```", "//"),
    ("True", "true"),
    ("TRUE", "true"),
    ("False", "false"),
    ("FALSE", "false"),
    ("None", "null"),
    ("NULL", "null"),
];

pub fn parse_json(text: &str) -> Result<Value, TextError> {
    let text = respelled(text);
    // Without a comma, `[1 000]` would be two numbers. With more escapes, `C:\dice` would lose a character.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
        ..Default::default()
    };
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &options).map_err(|error| explained(&text, &error))?;
    value_of(parsed.value.ok_or_else(|| TextError("The file is empty.".to_owned()))?, &text, 0)
}

/// The parser's own conversion would keep the last of two equal keys without a word.
fn value_of(parsed: ast::Value<'_>, text: &str, depth: usize) -> Result<Value, TextError> {
    if depth > DEEPEST_NESTING {
        return Err(fault(text, parsed.start(), &format!("this is nested more than {DEEPEST_NESTING} levels deep.")));
    }
    match parsed {
        ast::Value::Array(list) => list.elements.into_iter().map(|item| value_of(item, text, depth + 1)).collect(),
        ast::Value::Object(object) => {
            let mut members = Map::new();
            for member in object.properties {
                let (at, key) = (member.start(), member.name.into_string());
                if members.contains_key(&key) {
                    return Err(fault(text, at, &format!("{} is given twice in one object. Keep one.", quoted(&key))));
                }
                members.insert(key, value_of(member.value, text, depth + 1)?);
            }
            Ok(Value::Object(members))
        }
        single => Ok(single.into()),
    }
}

/// The text with JSON's own spelling wherever the scanner stops at a word processor's or another language's.
fn respelled(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    loop {
        let mut scanner = Scanner::new(rest, &ScannerOptions::default());
        let is_foreign =
            |token: &Token<'_>| matches!(token, Token::Word(word) if SPELLINGS.iter().any(|it| it.0 == *word));
        while scanner.scan().is_ok_and(|token| token.is_some_and(|token| !is_foreign(&token))) {}
        let (read, foreign) = rest.split_at(scanner.token_start());
        let Some((length, spelling)) = respelling(foreign) else { return text + rest };
        text.extend([read, &spelling]);
        rest = &foreign[length..];
    }
}

/// How much of the start of `text` to replace, and with what.
fn respelling(text: &str) -> Option<(usize, String)> {
    if let Some(&(foreign, own)) = SPELLINGS.iter().find(|it| text.starts_with(it.0)) {
        let length = if own == "//" { text.find('\n').unwrap_or(text.len()) } else { foreign.len() };
        return Some((length, own.to_owned()));
    }
    let quotes = QUOTES.into_iter().find(|quotes| text.starts_with(&quotes[1..]))?;
    let (at, closing) = text.match_indices(quotes).skip(1).find(|(at, _)| !text[..*at].ends_with('\\'))?;
    let length = at + closing.len();
    Some((length, text[..length].replace(quotes, &quotes[0].to_string())))
}

fn explained(text: &str, error: &ParseError) -> TextError {
    let at = text.floor_char_boundary(error.range().start);
    let cause = error.kind().to_string().to_lowercase();
    let advice = match error.kind() {
        ParseErrorKind::UnexpectedToken | ParseErrorKind::UnexpectedWord => {
            let found = text[at..].split_whitespace().next().unwrap_or_default();
            format!(", at {}. If it is text, put it in quotes", quoted(found))
        }
        _ => String::new(),
    };
    fault(text, at, &format!("{cause}{advice}."))
}

fn fault(text: &str, at: usize, cause: &str) -> TextError {
    let before = &text[..at];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    TextError(format!("Line {}, column {column}: {cause}", before.split('\n').count()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn hand_edits_read_as_the_clean_file_does() {
        for text in [
            r#"{"name": "It's //é", "list": [2, -1, true, null]}"#,
            "// Mine\n{\"name\": \"It's //\\u00e9\", /* two */ \"list\": [2, -1, true, null,], # end\n}",
            "{“name”: “It's //é”,\u{A0}“list”: [+2, −1, TRUE, null]}",
            r"{'name': 'It\'s //é', list: [2, -1, True, None]}",
            "```json\n{\"name\": \"It's //é\", \"list\": [2, -1, true, null]}\n```\n",
        ] {
            assert_eq!(parse_json(text), Ok(json!({"name": "It's //é", "list": [2, -1, true, null]})), "{text}");
        }
    }

    #[test]
    fn curly_quotes_and_escapes_inside_text_stay_text() {
        assert_eq!(parse_json(r#""the “Lion” \ud83e\udd81\n\"""#), Ok(json!("the “Lion” 🦁\n\"")));
    }

    #[test]
    fn faults_name_the_line_the_column_and_the_cause() {
        for (text, message) in [
            ("{\"a\": 1,\n \"a\": 2}", "Line 2, column 2: \"a\" is given twice"),
            ("{\"a\": 1\n \"b\": 2}", "Line 1, column 8: expected comma"),
            ("{“a”: [−1, 2}", "Line 1, column 13: unexpected close brace"),
            ("{\"a\": {\"b\": 1}", "Line 1, column 1: unterminated object"),
            ("{\"a\": \"b}", "Line 1, column 7: unterminated string"),
            ("{\"é\" 1}", "Line 1, column 6: expected colon"),
            ("[NaN]", "Line 1, column 2: unexpected token, at \"NaN]\". If it is text, put it in quotes."),
            ("[1,,2]", "Line 1, column 4: unexpected comma"),
            (r#""C:\dice""#, "Line 1, column 4: invalid escape"),
            ("{} {}", "Line 1, column 4: text cannot contain more than one"),
            ("/* {}", "unterminated comment"),
            (" \n", "empty"),
            (&("[".repeat(100) + &"]".repeat(100)), "nested more than 64"),
            (&"[".repeat(100_000), "nesting depth exceeded"),
        ] {
            let error = parse_json(text).unwrap_err().0;
            assert!(error.contains(message), "{error}");
        }
    }

    proptest! {
        #[test]
        fn clean_json_keeps_its_meaning(text: String, whole: u64, signed: i64, decimal in -1e30..1e30) {
            let value = json!({text.clone(): [text, whole, signed, decimal]});
            prop_assert_eq!(parse_json(&value.to_string()), Ok(value));
        }

        #[test]
        fn any_text_is_read_or_placed(text in r#"[\[\]{}:,"'“”\\/*#`u0-9aé+. \n-]{0,30}"#) {
            if let Err(TextError(message)) = parse_json(&text) {
                prop_assert!(message.starts_with("Line ") || message.contains("empty"));
            }
        }
    }
}
