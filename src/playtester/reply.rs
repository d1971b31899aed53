//! Takes a model's reply apart: prose for the designer, and proposals as JSON. Models are careless with both, so this
//! is lenient, and leaves all judging to the checks that a user's input gets.

use std::ops::Range;

use serde_json::{Value, json};

use super::SuggestedRule;
use crate::engine::Change;
use crate::formats::text::parse_json;

pub const MOST_SUGGESTIONS: usize = 4;
const KEYS: [&str; 2] = ["\"suggestions\"", "\"experiments\""];
const FENCE: &str = "```";
const LONGEST_TITLE: usize = 80;
const LONGEST_REASON: usize = 1000;

/// A suggestion as the model wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub title: String,
    pub reason: String,
    /// Empty if any of them is not a path and a value.
    pub changes: Vec<Change>,
    pub rule: Option<SuggestedRule>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Proposals {
    Given(Vec<Proposal>),
    /// The reply does not try to give any.
    Missing,
    /// Why its JSON cannot be read.
    Unreadable(String),
}

/// The reply without its block of proposals, which may be only half written.
pub fn prose(reply: &str) -> String {
    let words = words_around_block(reply);
    // A reply of nothing but proposals is all the answer that there is.
    if words.is_empty() && block(reply).is_some() { reply.trim().to_owned() } else { words }
}

pub fn words_around_block(reply: &str) -> String {
    let Some(block) = block(reply) else { return without_opening_fence(reply).to_owned() };
    let after = reply[block.end..].trim_start();
    let parts = [without_opening_fence(&reply[..block.start]), after.strip_prefix(FENCE).unwrap_or(after).trim()];
    parts.join("\n\n").trim().to_owned()
}

/// The experiments that a reply asks for, each as it was written.
pub fn experiments(reply: &str) -> Vec<Value> {
    let json = block(reply).and_then(|block| parse_json(&reply[block]).ok()).unwrap_or_default();
    json["experiments"].as_array().cloned().unwrap_or_default()
}

pub fn proposals(reply: &str) -> Proposals {
    let json = match (block(reply), parse_json(reply)) {
        (_, Ok(whole)) if whole.is_array() || whole.is_object() => whole,
        (None, _) => return Proposals::Missing,
        (Some(block), _) => match parse_json(&reply[block]) {
            Ok(json) => json,
            Err(error) => return Proposals::Unreadable(error.to_string()),
        },
    };
    if json.get("experiments").is_some() && json.get("suggestions").is_none() {
        return Proposals::Missing;
    }
    match json.get("suggestions").unwrap_or(&json).as_array() {
        Some(list) => Proposals::Given(list.iter().map(proposal).collect()),
        None => Proposals::Unreadable("\"suggestions\" must be a list.".to_owned()),
    }
}

/// The shape of a reply that is only proposals, for a provider that can hold a model to it.
pub fn schema(with_rules: bool) -> Value {
    let object = |properties: Value| {
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(|it| it.keys()).collect();
        json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
    };
    let text = json!({"type": "string"});
    let value = json!({"type": ["number", "boolean", "string", "null", "array", "object"]});
    let changes = json!({"type": "array", "minItems": 1, "items": object(json!({"path": text, "value": value}))});
    let mut suggestion = object(json!({"title": text, "reason": text, "changes": changes}));
    if with_rules {
        suggestion["properties"]["rule"] = object(json!({"words": text, "for": text, "source": text}));
        suggestion["properties"]["changes"]["minItems"] = json!(0);
    }
    object(json!({"suggestions": {"type": "array", "maxItems": MOST_SUGGESTIONS, "items": suggestion}}))
}

/// From the brace before the last `"suggestions"` or `"experiments"` to where that JSON or its fence ends.
fn block(reply: &str) -> Option<Range<usize>> {
    let opening = |(place, _)| Some(reply[..place].trim_end().strip_suffix('{')?.len());
    let start = KEYS.into_iter().filter_map(|key| reply.rmatch_indices(key).find_map(opening)).max()?;
    let mut values = serde_json::Deserializer::from_str(&reply[start..]).into_iter::<Value>();
    let length = if values.next()?.is_ok() { Some(values.byte_offset()) } else { reply[start..].find(FENCE) };
    Some(start..length.map_or(reply.len(), |length| start + length))
}

/// Also takes off the first few characters of a block that is still being written.
fn without_opening_fence(text: &str) -> &str {
    let Some((before, opened)) = text.rsplit_once(FENCE) else { return text.trim() };
    let typed: String = opened.to_lowercase().trim_start_matches("json").split_whitespace().collect();
    let is_opening = before.matches(FENCE).count().is_multiple_of(2)
        && KEYS.iter().any(|key| format!("{{{key}").starts_with(&typed));
    if is_opening { before } else { text }.trim()
}

fn proposal(json: &Value) -> Proposal {
    let words = |key: &str, longest: usize| {
        let words: Vec<&str> = json[key].as_str().unwrap_or_default().split_whitespace().collect();
        words.join(" ").chars().take(longest).collect::<String>()
    };
    let change = |json: &Value| Some(Change::new(json["path"].as_str()?, json.get("value")?.clone()));
    let changes = match json.get("changes") {
        Some(Value::Array(list)) => list.iter().map(change).collect(),
        one => change(one.unwrap_or(json)).map(|change| vec![change]),
    };
    Proposal {
        title: Some(words("title", LONGEST_TITLE)).filter(|it| !it.is_empty()).unwrap_or_else(|| "Untitled".into()),
        reason: words("reason", LONGEST_REASON),
        changes: changes.unwrap_or_default(),
        rule: SuggestedRule::of(&json["rule"]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BLOCK: &str =
        r#"{ "suggestions": [{"title": "Two", "reason": "Why", "changes": [{"path": "a", "value": 2}]}]}"#;

    #[test]
    fn proposals_are_found_however_they_are_wrapped() {
        let expected = vec![Proposal {
            title: "Two".into(),
            reason: "Why".into(),
            changes: vec![Change::new("a", 2)],
            rule: None,
        }];
        for (reply, expected_prose) in [
            (format!("Even.\n\n```json\n{BLOCK}\n```\n"), "Even."),
            (format!("Even.\n```\n{BLOCK}\n```\nGood luck."), "Even.\n\nGood luck."),
            (format!("```\nstr + 1\n```\n{BLOCK}"), "```\nstr + 1\n```"),
            (format!("Even.\n```JSON\n{}\n```", BLOCK.replace("]}]}", "],}, // more\n]}")), "Even."),
            (BLOCK.to_owned(), BLOCK),
        ] {
            assert_eq!(proposals(&reply), Proposals::Given(expected.clone()), "{reply}");
            assert_eq!(prose(&reply), expected_prose);
        }
    }

    #[test]
    fn a_block_stays_hidden_while_it_is_written() {
        let reply = format!("Even.\n\n```json\n{BLOCK}");
        for length in reply.find('{').unwrap()..reply.len() {
            assert_eq!(prose(&reply[..length]), "Even.");
        }
    }

    #[test]
    fn no_block_differs_from_a_broken_one() {
        assert_eq!(proposals("I have no \"suggestions\" today."), Proposals::Missing);
        assert!(matches!(proposals("Even. {\"suggestions\": [{\"title\""), Proposals::Unreadable(_)));
        assert!(matches!(proposals("{\"suggestions\": 3}"), Proposals::Unreadable(_)));
    }

    proptest! {
        #[test]
        fn any_reply_can_be_taken_apart(reply in r#"(\{|\}|\[|\]|"suggestions"|"changes"|:|,|```|json|\n| |é|1){0,30}"#) {
            proposals(&reply);
            prop_assert!(prose(&reply).len() <= reply.len() + 2);
        }
    }
}
