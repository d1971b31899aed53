//! Every way that a provider can let us down, each with its own plain message.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::ProviderKind;

/// What comes before the size of the context where a provider says that it is full, the most exact first.
const CONTEXT_SIZES: [&str; 4] = ["n_ctx", "context length", "context size", "context window"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    WrongKey,
    NoCredit,
    MissingModel,
    NoModels,
    WrongAddress,
    Busy,
    ProviderError,
    Unreachable,
    Refused,
    PromptTooLong,
    Stalled,
    Broken,
    EndedEarly,
    Garbled,
    Interrupted,
    Filtered,
    Empty,
    CutOff,
    OnlyReasoning,
    TooLarge,
    Deadline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The provider's own words, or the system's. It may be empty.
    pub detail: String,
    pub retry_after: Option<Duration>,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self::new(kind, "")
    }
}

impl Fault {
    pub fn new(kind: FaultKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into(), retry_after: None }
    }

    /// Reads an HTTP error. Providers reuse a status for several faults, so their words have to decide too.
    pub(super) fn of_refusal(status: u16, body: &[u8]) -> Self {
        let detail = serde_json::from_slice(body).ok().as_ref().and_then(error_text).unwrap_or_default();
        let lower = detail.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let kind = match status {
            403 if says(&["moderat", "flagged", "guardrail"]) => FaultKind::Filtered,
            403 if says(&["limit exceeded", "quota", "credit"]) => FaultKind::NoCredit,
            403 if !detail.is_empty() && !says(&["key", "token", "auth"]) => FaultKind::Refused,
            // Its words quote a part of the key.
            401 | 403 => return FaultKind::WrongKey.into(),
            402 => FaultKind::NoCredit,
            429 if says(&["quota", "balance"]) => FaultKind::NoCredit,
            429 | 503 => FaultKind::Busy,
            413 => FaultKind::PromptTooLong,
            400 if says(&["context", "too long"]) => FaultKind::PromptTooLong,
            422 | 500 if says(&CONTEXT_SIZES) => FaultKind::PromptTooLong,
            404 if says(&["model"]) => FaultKind::MissingModel,
            400 if says(&["model"]) && says(&["exist", "found", "unknown", "invalid", "model name"]) => {
                FaultKind::MissingModel
            }
            300..400 | 404 | 405 => FaultKind::WrongAddress,
            408 | 500.. => FaultKind::ProviderError,
            _ => FaultKind::Refused,
        };
        Self::new(kind, if detail.is_empty() { format!("HTTP {status}") } else { detail })
    }

    /// Reads an error that a provider sends as a line of its stream, after it has answered 200.
    pub(super) fn in_stream(line: &Value) -> Option<Self> {
        error_text(line)?;
        let status = line["error"]["code"].as_u64().and_then(|code| code.try_into().ok());
        Some(Self::of_refusal(status.filter(|it| (400..600).contains(it)).unwrap_or(500), line.to_string().as_bytes()))
    }

    /// How many tokens the model holds, if the provider's words say.
    pub fn context_size(&self) -> Option<usize> {
        let lower = self.detail.to_lowercase();
        CONTEXT_SIZES.iter().find_map(|words| {
            let mut after =
                lower.split_once(words)?.1.split([' ', ':', '=', '(', ')', '.']).filter(|it| !it.is_empty());
            after.find(|word| !["is", "of", "only"].contains(word))?.replace(',', "").parse().ok()
        })
    }

    /// Text that has arrived is worth more than a new try that may fail too, unless the provider has disowned it.
    pub(super) fn is_retryable(&self, has_text: bool) -> bool {
        use FaultKind::{Broken, Busy, Empty, EndedEarly, Interrupted, ProviderError, Unreachable};
        match self.kind {
            Busy | Unreachable | Interrupted | Empty => true,
            ProviderError | Broken | EndedEarly => !has_text,
            _ => false,
        }
    }

    pub fn message(&self, provider: ProviderKind, model: &str) -> String {
        let name = provider.title();
        let is_ollama = provider == ProviderKind::Ollama;
        let address = if is_ollama { "OLLAMA_HOST" } else { "DEEPSEEK_BASE_URL" };
        let message = match self.kind {
            FaultKind::WrongKey if is_ollama => format!(
                "Ollama wants a login. For a cloud model, run ollama signin on its machine. For any other, the refusal \
                 is from a proxy at {address}."
            ),
            FaultKind::WrongKey => "DeepSeek did not accept the key. Check DEEPSEEK_API_KEY.".to_owned(),
            FaultKind::NoCredit => format!("The {name} account has no credit left. Top it up and ask again."),
            FaultKind::MissingModel if is_ollama => {
                format!("Ollama does not have the model \"{model}\". Fetch it with ollama pull, or choose another.")
            }
            FaultKind::MissingModel => {
                format!("DeepSeek does not have the model \"{model}\". Choose another, or correct DEEPSEEK_MODEL.")
            }
            FaultKind::NoModels => format!("{name} has no chat model of its own yet. Fetch one with ollama pull."),
            FaultKind::WrongAddress if is_ollama => {
                format!("There is no Ollama API at {address}. Give the address with no /v1 or /api at its end.")
            }
            FaultKind::WrongAddress => format!("There is no chat API at {address}. Check the address."),
            FaultKind::Busy => format!("{name} is busy. Ask again in a few minutes."),
            FaultKind::ProviderError => format!("{name} had a fault of its own. Ask again later."),
            FaultKind::Unreachable if is_ollama => format!(
                "Ollama cannot be reached. Check that it is running, and {address}: \
                 from a container, the host machine is host.docker.internal."
            ),
            FaultKind::Unreachable => format!("DeepSeek cannot be reached. Check the server's network and {address}."),
            FaultKind::Refused => format!("{name} refused the request."),
            FaultKind::PromptTooLong if self.detail.is_empty() => {
                "The prompt does not fit the context, even with no combat logs. Raise PLAYTESTER_CONTEXT_TOKENS."
                    .to_owned()
            }
            FaultKind::PromptTooLong => "The prompt does not fit this model, even with no combat logs. \
                 Choose another, or have the service load this one with a larger context."
                .to_owned(),
            FaultKind::Stalled => format!(
                "{name} went silent, so the answer was given up. For a slow model, raise PLAYTESTER_SILENCE_SECONDS."
            ),
            FaultKind::Broken => format!("The connection to {name} broke in the middle of the answer."),
            FaultKind::EndedEarly => format!("{name} ended its answer early, without saying that it had finished."),
            FaultKind::Garbled => format!("What {name} sent cannot be read. Check that {address} is its API."),
            FaultKind::Interrupted => format!("{name} ran short of capacity and dropped the answer. Ask again later."),
            FaultKind::Filtered => format!("{name}'s content filter stopped the prompt or the answer."),
            FaultKind::Empty => "The model gave an empty answer. Ask again, or choose another model.".to_owned(),
            FaultKind::CutOff => "The answer was cut off at the length limit. \
                 Ask a narrower question, or raise PLAYTESTER_REPLY_TOKENS and PLAYTESTER_CONTEXT_TOKENS."
                .to_owned(),
            FaultKind::OnlyReasoning => "The model spent its whole reply on reasoning, and never began its answer. \
                 Choose one that reasons less, or raise PLAYTESTER_REPLY_TOKENS and PLAYTESTER_CONTEXT_TOKENS."
                .to_owned(),
            FaultKind::TooLarge => format!("{name} sent far more than was asked for, so the answer was stopped."),
            FaultKind::Deadline => {
                format!("{name} did not finish in the time allowed. Ask again, or raise PLAYTESTER_DEADLINE_SECONDS.")
            }
        };
        if self.detail.is_empty() { message } else { format!("{message} ({})", self.detail) }
    }
}

/// The words of `{"error": "…"}`, `{"error": {"message": "…"}}` or `{"object": "error", "message": "…"}`.
fn error_text(json: &Value) -> Option<String> {
    let error = if json["object"] == "error" { json } else { json.get("error").filter(|error| !error.is_null())? };
    Some(error.as_str().or_else(|| error["message"].as_str()).unwrap_or_default().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_known_by_its_status_and_words() {
        for (status, body, kind) in [
            (400, r#"{"error":{"message":"Model Not Exist"}}"#, FaultKind::MissingModel),
            (400, r#"{"error":{"message":"This model's maximum context length is 8"}}"#, FaultKind::PromptTooLong),
            (400, r#"{"error":"the input length exceeds the context length"}"#, FaultKind::PromptTooLong),
            (400, r#"{"error":"\"small\" does not support thinking"}"#, FaultKind::Refused),
            (404, r#"{"error":"model 'nope' not found"}"#, FaultKind::MissingModel),
            (400, r#"{"object":"error","message":"maximum context length is 8 tokens"}"#, FaultKind::PromptTooLong),
            (403, r#"{"error":{"message":"Key limit exceeded"}}"#, FaultKind::NoCredit),
            (403, r#"{"error":{"message":"This region is not supported"}}"#, FaultKind::Refused),
            (403, r#"{"error":{"message":"Invalid API key sk-12"}}"#, FaultKind::WrongKey),
            (500, r#"{"error":"context canceled"}"#, FaultKind::ProviderError),
            (404, "404 page not found", FaultKind::WrongAddress),
            (429, r#"{"error":{"message":"You exceeded your quota"}}"#, FaultKind::NoCredit),
            (429, "", FaultKind::Busy),
            (502, "<html>Bad gateway</html>", FaultKind::ProviderError),
        ] {
            assert_eq!(Fault::of_refusal(status, body.as_bytes()).kind, kind, "{status} {body}");
        }
    }

    #[test]
    fn the_size_of_a_context_is_told_from_the_size_of_the_prompt() {
        for (detail, size) in [
            ("This model's maximum context length is 8,192 tokens. You asked for 9000.", Some(8192)),
            ("greater than the context length (n_keep: 9000 >= n_ctx: 4096)", Some(4096)),
            ("request (9000 tokens) exceeds the available context size (4096 tokens)", Some(4096)),
            ("the input exceeds the context length by 12 tokens", None),
        ] {
            assert_eq!(Fault::new(FaultKind::PromptTooLong, detail).context_size(), size, "{detail}");
        }
    }
}
