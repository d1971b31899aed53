//! DeepSeek's chat completions: server-sent events, in the shape that many other services share.

use serde_json::{Value, json};

use super::fault::error_text;
use super::reader::Event;
use super::{Chat, Fault, FaultKind, Usage};

pub const CHAT: &str = "chat/completions";
pub const MODELS: &str = "models";

/// The one field of the request that other services may not know.
const THINKING: &str = "thinking";

pub fn body(chat: &Chat<'_>) -> Value {
    let mut body = json!({
        "model": chat.model,
        "messages": chat.messages,
        "stream": true,
        "stream_options": {"include_usage": true},
        "max_tokens": chat.window.reply,
    });
    // Thinking is on by default, and can spend the whole of `max_tokens` before the answer starts.
    body[THINKING] = json!({"type": "disabled"});
    if chat.schema.is_some() {
        body["response_format"] = json!({"type": "json_object"});
    }
    body
}

/// Takes out of `body` what `fault` says that a compatible service does not know, and says whether there was any.
pub fn drop_unknown_field(body: &mut Value, fault: &Fault) -> bool {
    fault.kind == FaultKind::Refused
        && fault.detail.contains(THINKING)
        && body.as_object_mut().is_some_and(|body| body.shift_remove(THINKING).is_some())
}

pub fn read_line(line: &str) -> Option<Event> {
    let Some(data) = line.strip_prefix("data:").map(str::trim) else {
        let is_framing = [":", "event:", "id:", "retry:"].iter().any(|start| line.starts_with(start));
        return is_framing.then(Event::default);
    };
    match data {
        "" => return Some(Event::default()),
        "[DONE]" => return Some(Event::last(Ok(()))),
        _ => {}
    }
    let json: Value = serde_json::from_str(data).ok()?;
    if let Some(error) = error_text(&json) {
        return Some(Event::last(Err(Fault::new(FaultKind::ProviderError, error))));
    }
    let (choice, usage) = (&json["choices"][0], &json["usage"]);
    Some(Event {
        text: choice["delta"]["content"].as_str().unwrap_or_default().to_owned(),
        is_thinking: choice["delta"]["reasoning_content"].as_str().is_some_and(|text| !text.is_empty()),
        usage: usage["prompt_tokens"].as_u64().map(|prompt_tokens| Usage {
            prompt_tokens,
            completion_tokens: usage["completion_tokens"].as_u64().unwrap_or_default(),
        }),
        ending: choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()).map(|reason| match reason {
            "length" => Err(FaultKind::CutOff.into()),
            "content_filter" => Err(FaultKind::Filtered.into()),
            "insufficient_system_resource" | "aborted" => Err(FaultKind::Interrupted.into()),
            _ => Ok(()),
        }),
        is_last: false,
    })
}

pub fn models(list: &Value) -> Vec<String> {
    entries(list).filter_map(|model| model["id"].as_str()).map(str::to_owned).collect()
}

pub fn context(list: &Value, model: &str) -> Option<usize> {
    entries(list).find(|entry| entry["id"] == model)?["context_window"].as_u64()?.try_into().ok()
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list["data"].as_array().into_iter().flatten()
}
