//! Ollama's own API, which unlike its compatible one can set the size of the context. It streams a JSON object a line.

use serde_json::{Value, json};

use super::fault::error_text;
use super::reader::Event;
use super::{Chat, Fault, FaultKind, Usage};

pub const CHAT: &str = "api/chat";
pub const MODELS: &str = "api/tags";
pub const SHOW: &str = "api/show";

pub fn body(chat: &Chat<'_>) -> Value {
    let mut body = json!({
        "model": chat.model,
        "messages": chat.messages,
        "stream": true,
        "think": false,
        // Without these two, a prompt that is too long silently loses its beginning.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": chat.window.context, "num_predict": chat.window.reply},
    });
    if let Some(schema) = chat.schema {
        body["format"] = schema.clone();
    }
    body
}

pub fn read_line(line: &str) -> Option<Event> {
    let json: Value = serde_json::from_str(line).ok()?;
    if let Some(error) = error_text(&json) {
        return Some(Event::last(Err(Fault::new(FaultKind::ProviderError, error))));
    }
    let is_last = json["done"] == true;
    let count = |key: &str| json[key].as_u64().unwrap_or_default();
    Some(Event {
        text: json["message"]["content"].as_str().unwrap_or_default().to_owned(),
        is_thinking: json["message"]["thinking"].as_str().is_some_and(|text| !text.is_empty()),
        usage: is_last
            .then(|| Usage { prompt_tokens: count("prompt_eval_count"), completion_tokens: count("eval_count") }),
        ending: is_last.then(|| if json["done_reason"] == "length" { Err(FaultKind::CutOff.into()) } else { Ok(()) }),
        is_last,
    })
}

/// The models that can chat. The list does not say which only make embeddings, but their names and families do.
pub fn models(tags: &Value) -> Vec<String> {
    let all = tags["models"].as_array().into_iter().flatten();
    let chatting = all.filter(|model| !model["details"]["family"].as_str().unwrap_or_default().contains("bert"));
    chatting.filter_map(|model| model["name"].as_str()).filter(|name| !name.contains("embed")).map(Into::into).collect()
}

pub fn context(shown: &Value) -> Option<usize> {
    let info = &shown["model_info"];
    info[format!("{}.context_length", info["general.architecture"].as_str()?)].as_u64()?.try_into().ok()
}
