//! DeepSeek's chat completions: server-sent events, in the shape that many other services share.

use serde_json::{Value, json};

use super::reader::Event;
use super::{Chat, Fault, FaultKind, Offer, Usage};

pub const CHAT: &str = "chat/completions";
pub const MODELS: &str = "models";

/// The fields of a request that another service may refuse, and that it can do without.
const OPTIONAL: [&str; 5] =
    ["chat_template_kwargs", "reasoning_effort", "thinking", "response_format", "stream_options"];

pub fn body(chat: &Chat<'_>) -> Value {
    let mut body = json!({
        "model": chat.model.name,
        "messages": chat.messages,
        "stream": true,
        "stream_options": {"include_usage": true},
        "max_tokens": chat.model.window.reply,
        // Thinking is on by default, and can spend the whole of `max_tokens` before the answer starts.
        "thinking": {"type": "disabled"},
    });
    if chat.schema.is_some() {
        body["response_format"] = json!({"type": "json_object"});
    }
    body
}

/// Changes `body` as `fault` shows that a compatible service needs, and says whether there was anything to change.
pub fn adapt(body: &mut Value, fault: &Fault) -> bool {
    let Some(body) = body.as_object_mut() else { return false };
    match fault.kind {
        FaultKind::OnlyReasoning => {
            // The first is for models that can stop reasoning, and the second for those that cannot.
            let switch = body.insert("chat_template_kwargs".into(), json!({"enable_thinking": false}));
            let level = body.insert("reasoning_effort".into(), json!("low"));
            switch.or(level).is_none()
        }
        // A complaint about a field can be worded like one about the model, or come inside the stream.
        FaultKind::Refused | FaultKind::MissingModel | FaultKind::ProviderError => {
            if fault.detail.contains("max_completion_tokens")
                && let Some(most) = body.shift_remove("max_tokens")
            {
                body.insert("max_completion_tokens".into(), most);
                return true;
            }
            let is_named = |field: &str| fault.detail.split([' ', '\'', '"', '`', '.', ',', ':']).any(|it| it == field);
            OPTIONAL.iter().any(|field| is_named(field) && body.shift_remove(*field).is_some())
        }
        _ => false,
    }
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
    if let Some(error) = Fault::in_stream(&json) {
        return Some(Event::last(Err(error)));
    }
    let (choice, usage) = (&json["choices"][0], &json["usage"]);
    let is_said = |field: &str| choice["delta"][field].as_str().is_some_and(|text| !text.is_empty());
    let is_counted = usage["completion_tokens_details"]["reasoning_tokens"].as_u64() > Some(0);
    Some(Event {
        text: choice["delta"]["content"].as_str().unwrap_or_default().to_owned(),
        is_thinking: is_said("reasoning_content") || is_said("reasoning") || is_counted,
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

pub fn models(list: &Value) -> Vec<Offer> {
    entries(list)
        .filter_map(|model| model["id"].as_str())
        .map(|name| Offer { name: name.to_owned(), is_cloud: false })
        .collect()
}

pub fn context(list: &Value, model: &str) -> Option<usize> {
    let entry = entries(list).find(|entry| entry["id"] == model)?;
    // As DeepSeek, vLLM and OpenRouter call it.
    ["context_window", "max_model_len", "context_length"].iter().find_map(|key| entry[key].as_u64()?.try_into().ok())
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list["data"].as_array().into_iter().flatten()
}
