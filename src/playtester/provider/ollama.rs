//! Ollama's own API, which unlike its compatible one can set the size of the context. It streams a JSON object a line.

use serde_json::{Value, json};

use super::reader::Event;
use super::{Chat, Fault, FaultKind, Offer, Usage};

pub const CHAT: &str = "api/chat";
pub const MODELS: &str = "api/tags";
pub const SHOW: &str = "api/show";

pub fn body(chat: &Chat<'_>) -> Value {
    let mut body = json!({
        "model": chat.model.name,
        "messages": chat.messages,
        "stream": true,
        "think": if chat.model.always_reasons { json!("low") } else { json!(false) },
        // Without these two, a prompt that is too long silently loses its beginning.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": chat.model.window.context, "num_predict": chat.model.window.reply},
    });
    if let Some(schema) = chat.schema {
        body["format"] = schema.clone();
    }
    body
}

pub fn read_line(line: &str) -> Option<Event> {
    let json: Value = serde_json::from_str(line).ok()?;
    if let Some(error) = Fault::in_stream(&json) {
        return Some(Event::last(Err(error)));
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

/// The models that can chat, with the owner's own first.
pub fn models(tags: &Value) -> Vec<Offer> {
    let offer = |model: &Value| {
        let name = model["name"].as_str().filter(|name| can_chat(name, model))?;
        let is_remote = model["remote_host"].as_str().is_some_and(|host| !host.is_empty());
        Some(Offer {
            name: name.to_owned(),
            is_cloud: is_remote || name.ends_with(":cloud") || name.ends_with("-cloud"),
        })
    };
    let mut offers: Vec<Offer> = tags["models"].as_array().into_iter().flatten().filter_map(offer).collect();
    offers.sort_by_key(|offer| offer.is_cloud);
    offers
}

/// Older versions do not say which models only make embeddings, but their names and families do.
fn can_chat(name: &str, model: &Value) -> bool {
    let words = format!("{name} {}", model["details"]["family"]).to_lowercase();
    match model["capabilities"].as_array().filter(|listed| !listed.is_empty()) {
        Some(capabilities) => capabilities.contains(&json!("completion")),
        None => !["embed", "bert", "rerank"].iter().any(|word| words.contains(word)),
    }
}

/// gpt-oss ignores a `think` of false, and takes only a level.
pub fn always_reasons(name: &str, shown: &Value) -> bool {
    name.to_lowercase().contains("gpt-oss") || shown["model_info"]["general.architecture"] == "gptoss"
}

pub fn context(shown: &Value) -> Option<usize> {
    let info = &shown["model_info"];
    info[format!("{}.context_length", info["general.architecture"].as_str()?)].as_u64()?.try_into().ok()
}
