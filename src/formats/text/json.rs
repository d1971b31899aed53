//! JSON as people edit it.
//!
//! What has one meaning is accepted: comments, trailing commas, curly or single quotes, bare keys, `+2`, `True` and a
//! Markdown fence. What has none or two, such as a repeated key, is an error with its line and column.

use serde_json::{Map, Value};

use super::TextError;
use crate::engine::names::quoted;

const DEEPEST_NESTING: usize = 64;
const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„'];
const SINGLE_QUOTES: &[char] = &['\'', '‘', '’'];

pub fn parse_json(text: &str) -> Result<Value, TextError> {
    let mut parser = Parser { text, at: 0, depth: 0 };
    if parser.peek()?.is_none() {
        return Err(TextError("The file is empty.".to_owned()));
    }
    let value = parser.value()?;
    match parser.peek()? {
        None => Ok(value),
        Some(_) => Err(parser.fault("more follows the end of the JSON. Look for a closing bracket that comes early.")),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// A byte offset, always between two characters.
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn fault(&self, cause: &str) -> TextError {
        self.fault_at(self.at, cause)
    }

    fn fault_at(&self, at: usize, cause: &str) -> TextError {
        let before = &self.text[..at];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        TextError(format!("Line {}, column {column}: {cause}", before.split('\n').count()))
    }

    /// The next character that is not space or a comment.
    fn peek(&mut self) -> Result<Option<char>, TextError> {
        loop {
            let rest = self.rest().trim_start_matches(|c: char| c.is_whitespace() || "\u{FEFF}\u{200B}".contains(c));
            self.at = self.text.len() - rest.len();
            if let Some(comment) = rest.strip_prefix("/*") {
                let end = comment.find("*/").ok_or_else(|| self.fault("this comment never ends. Close it with */."))?;
                self.at += end + "/**/".len();
            } else if rest.starts_with("//") || rest.starts_with('#') || (self.depth == 0 && rest.starts_with("```")) {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else {
                return Ok(rest.chars().next());
            }
        }
    }

    fn take(&mut self, wanted: char) -> Result<bool, TextError> {
        let found = self.peek()? == Some(wanted);
        self.at += usize::from(found);
        Ok(found)
    }

    fn value(&mut self) -> Result<Value, TextError> {
        match self.peek()? {
            Some('{') => {
                let mut members = Map::new();
                self.items('}', |parser| parser.member(&mut members))?;
                Ok(Value::Object(members))
            }
            Some('[') => {
                let mut items = Vec::new();
                self.items(']', |parser| parser.value().map(|item| items.push(item)))?;
                Ok(Value::Array(items))
            }
            _ => match self.string()? {
                Some(text) => Ok(Value::String(text)),
                None => self.literal(),
            },
        }
    }

    /// Reads from an opening bracket to its `close`.
    fn items(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<(), TextError>,
    ) -> Result<(), TextError> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.fault(&format!("this is nested more than {DEEPEST_NESTING} levels deep.")));
        }
        let opened = self.at;
        self.at += 1;
        self.depth += 1;
        while !self.take(close)? {
            if self.peek()?.is_none() {
                return Err(self.fault_at(opened, &format!("this bracket is never closed. Add its {close}.")));
            }
            item(self)?;
            let end = self.at;
            if !self.take(',')? && self.peek()?.is_some_and(|next| next != close) {
                return Err(self.fault_at(end, &format!("a comma or {close} is missing here.")));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn member(&mut self, members: &mut Map<String, Value>) -> Result<(), TextError> {
        let start = self.at;
        let key = match self.string()? {
            Some(key) => key,
            None => match self.word() {
                "" => return Err(self.fault("a key in quotes belongs here, as in \"name\": \"Ash\".")),
                word => word.to_owned(),
            },
        };
        if members.contains_key(&key) {
            return Err(self.fault_at(start, &format!("{} is given twice in one object. Keep one.", quoted(&key))));
        }
        if !self.take(':')? {
            return Err(self.fault(&format!("a colon is missing after {}.", quoted(&key))));
        }
        members.insert(key, self.value()?);
        Ok(())
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c: char| !c.is_alphanumeric() && !"_+-−.".contains(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn literal(&mut self) -> Result<Value, TextError> {
        let start = self.at;
        let word = self.word();
        match word.to_lowercase().replace('−', "-").as_str() {
            "" => Err(self.fault("a value is missing here.")),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            "null" | "none" => Ok(Value::Null),
            number => number.strip_prefix('+').unwrap_or(number).parse().map(Value::Number).map_err(|_| {
                self.fault_at(start, &format!("{} is not a number. If it is text, put it in quotes.", quoted(word)))
            }),
        }
    }

    /// Reads text in quotes, if that is what comes next.
    fn string(&mut self) -> Result<Option<String>, TextError> {
        let start = self.at;
        let Some(opening) = self.rest().chars().next() else { return Ok(None) };
        // Inside straight quotes, curly ones are part of the text.
        let closing: &[char] = match opening {
            '"' => &['"'],
            '\'' => &['\''],
            _ if DOUBLE_QUOTES.contains(&opening) => DOUBLE_QUOTES,
            _ if SINGLE_QUOTES.contains(&opening) => SINGLE_QUOTES,
            _ => return Ok(None),
        };
        self.at += opening.len_utf8();
        let mut text = String::new();
        while let Some(next) = self.rest().chars().next().filter(|&next| next != '\n') {
            if next == '\\' {
                text.push_str(&self.escape()?);
                continue;
            }
            self.at += next.len_utf8();
            if closing.contains(&next) {
                return Ok(Some(text));
            }
            text.push(next);
        }
        Err(self.fault_at(start, "this text has no closing quote on its line. For a line break inside it, write \\n."))
    }

    fn escape(&mut self) -> Result<String, TextError> {
        let rest = self.rest();
        let escaped = rest.chars().nth(1).filter(|it| DOUBLE_QUOTES.contains(it) || SINGLE_QUOTES.contains(it));
        // `\n`, `\u00e9`, or a surrogate pair.
        let standard = |length| Some((length, serde_json::from_str(&format!("\"{}\"", rest.get(..length)?)).ok()?));
        let found = escaped.map(|quote| (1 + quote.len_utf8(), quote.to_string()));
        let (length, text) = found
            .or_else(|| [2, 6, 12].into_iter().find_map(standard))
            .ok_or_else(|| self.fault("this backslash starts no escape. For a backslash itself, write \\\\."))?;
        self.at += length;
        Ok(text)
    }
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
            ("{\"a\": 1\n \"b\": 2}", "Line 1, column 8: a comma or } is missing"),
            ("{\"a\": [1, 2}", "Line 1, column 12: a comma or ] is missing"),
            ("{\"a\": {\"b\": 1}", "Line 1, column 1: this bracket is never closed"),
            ("{\"a\": \"b,\n\"c\": 1}", "Line 1, column 7: this text has no closing quote"),
            ("{\"é\" 1}", "Line 1, column 6: a colon is missing"),
            ("[NaN]", "Line 1, column 2: \"NaN\" is not a number"),
            ("[1e999]", "is not a number"),
            ("[1,,2]", "Line 1, column 4: a value is missing"),
            (r#""C:\dice""#, "Line 1, column 4: this backslash"),
            ("{} {}", "Line 1, column 4: more follows"),
            ("/* {}", "comment never ends"),
            (" \n", "empty"),
            (&"[".repeat(100_000), "nested more than 64"),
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
