//! The services that run a model: DeepSeek's chat completions, and Ollama's own API.
//!
//! Addresses come from the settings alone, and redirects are not followed, so a key goes only where the owner sent it.
//! What a provider says about a fault is shortened and cleared of the key before anyone sees it.

mod chat;
mod deepseek;
mod fault;
mod ollama;
mod reader;

use std::time::Duration;

use reqwest::{Client, Method, RequestBuilder, Response, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

pub use chat::{Chat, Progress};
pub use fault::{Fault, FaultKind};
pub use reader::Reader;

use crate::config::{Config, PlaytesterConfig};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For questions that need no model, such as the list of models.
const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_LOOK_UP_BYTES: usize = 4 << 20;
const LONGEST_DETAIL: usize = 300;
/// A shorter key is a stand-in for a service that asks for none, and may well be a common word.
const SHORTEST_REAL_KEY: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ProviderKind {
    DeepSeek,
    Ollama,
}

/// A provider that the settings turn on.
#[derive(Clone)]
pub struct Provider {
    pub kind: ProviderKind,
    base_url: Url,
    key: Option<SecretString>,
    model: Option<String>,
    limits: PlaytesterConfig,
}

/// What the panel says of a provider.
#[derive(Debug, Serialize, ToSchema)]
pub struct ProviderStatus {
    pub key: ProviderKind,
    pub title: &'static str,
    pub configured: bool,
    pub reachable: bool,
    /// What stands in the way of using it, and the fix.
    pub problem: Option<String>,
    pub models: Vec<String>,
    /// The model of an analysis that names none.
    pub default_model: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ChatRole)]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = ChatMessage)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

/// Tokens, as the provider counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

/// How many tokens a conversation may hold, and how many of them are kept free for the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub context: usize,
    pub reply: usize,
}

impl ProviderKind {
    pub const ALL: [Self; 2] = [Self::DeepSeek, Self::Ollama];

    pub fn title(self) -> &'static str {
        match self {
            Self::DeepSeek => "DeepSeek",
            Self::Ollama => "Ollama",
        }
    }

    pub fn how_to_set_up(self) -> &'static str {
        match self {
            Self::DeepSeek => "Set DEEPSEEK_API_KEY in .env and restart the server.",
            Self::Ollama => "Set OLLAMA_HOST (and OLLAMA_MODEL, if you like) in .env and restart the server.",
        }
    }

    /// A larger context costs memory on the owner's machine with Ollama, and money with DeepSeek.
    fn usual_context(self) -> usize {
        match self {
            Self::DeepSeek => 65_536,
            Self::Ollama => 16_384,
        }
    }

    pub async fn status(self, config: &Config) -> ProviderStatus {
        let mut status = ProviderStatus {
            key: self,
            title: self.title(),
            configured: false,
            reachable: false,
            problem: Some(self.how_to_set_up().to_owned()),
            models: Vec::new(),
            default_model: None,
        };
        let Some(provider) = Provider::new(self, config) else { return status };
        let listed = provider.models().await;
        status.configured = true;
        status.reachable = listed.is_ok();
        status.models = listed.clone().unwrap_or_default();
        status.default_model = provider.model.clone().or_else(|| status.models.first().cloned());
        let fault = listed.err().or_else(|| status.default_model.is_none().then(|| FaultKind::NoModels.into()));
        status.problem = fault.map(|fault| fault.message(self, status.default_model.as_deref().unwrap_or_default()));
        status
    }
}

impl Provider {
    pub fn new(kind: ProviderKind, config: &Config) -> Option<Self> {
        let (base_url, key, model) = match kind {
            ProviderKind::DeepSeek => config.deepseek.clone().map(|it| (it.base_url, Some(it.api_key), Some(it.model))),
            ProviderKind::Ollama => config.ollama.clone().map(|it| (it.base_url, None, it.model)),
        }?;
        Some(Self { kind, base_url, key, model, limits: config.playtester })
    }

    pub fn configured_model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// `model`, or the provider's first if that is empty.
    pub async fn resolve(&self, model: &str) -> Result<String, Fault> {
        if !model.is_empty() {
            return Ok(model.to_owned());
        }
        self.models().await?.into_iter().next().ok_or_else(|| FaultKind::NoModels.into())
    }

    async fn models(&self) -> Result<Vec<String>, Fault> {
        match self.kind {
            ProviderKind::DeepSeek => Ok(deepseek::models(&self.look_up(deepseek::MODELS, None).await?)),
            ProviderKind::Ollama => Ok(ollama::models(&self.look_up(ollama::MODELS, None).await?)),
        }
    }

    /// A provider that cannot say how much its model holds gets the usual window, and refuses what is too long.
    pub async fn window(&self, model: &str) -> Window {
        let most = match self.kind {
            ProviderKind::DeepSeek => {
                self.look_up(deepseek::MODELS, None).await.ok().and_then(|list| deepseek::context(&list, model))
            }
            ProviderKind::Ollama => {
                let body = serde_json::json!({"model": model});
                self.look_up(ollama::SHOW, Some(&body)).await.ok().and_then(|shown| ollama::context(&shown))
            }
        };
        Window::new(self.kind, &self.limits, most)
    }

    async fn look_up(&self, path: &str, body: Option<&Value>) -> Result<Value, Fault> {
        let response = self.send(self.request(path, body)?.timeout(LOOK_UP_TIMEOUT)).await?;
        serde_json::from_slice(&start_of(response).await).map_err(|_| FaultKind::Garbled.into())
    }

    fn request(&self, path: &str, body: Option<&Value>) -> Result<RequestBuilder, Fault> {
        let url = self.base_url.join(path).map_err(|_| FaultKind::WrongAddress)?;
        let mut request = self.client()?.request(if body.is_some() { Method::POST } else { Method::GET }, url);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key.expose_secret());
        }
        Ok(match body {
            Some(body) => request.json(body),
            None => request,
        })
    }

    /// Made for each request: they are few and long, and a server that never asks should not load certificates.
    fn client(&self) -> Result<Client, Fault> {
        // This fails only when it has been done before.
        #[expect(deprecated, reason = "it lacks only post-quantum key exchange, and builds far faster than aws-lc")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let mut builder =
            Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(reqwest::redirect::Policy::none());
        if self.base_url.scheme() == "http" {
            // Plain HTTP is for the owner's own network, which needs neither a proxy nor the system's certificates.
            builder = builder.no_proxy().tls_certs_only([]);
        }
        builder.build().map_err(|error| self.fault(FaultKind::Unreachable, &root_cause(error)))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Fault> {
        let response = request.send().await.map_err(|error| self.fault(FaultKind::Unreachable, &root_cause(error)))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let status = response.status().as_u16();
        let wait = response.headers().get(reqwest::header::RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
        let refusal = Fault::of_refusal(status, &start_of(response).await);
        Err(Fault { retry_after: wait.map(Duration::from_secs), ..self.fault(refusal.kind, &refusal.detail) })
    }

    fn fault(&self, kind: FaultKind, detail: &str) -> Fault {
        let key = self.key.as_ref().map(ExposeSecret::expose_secret).filter(|key| key.len() >= SHORTEST_REAL_KEY);
        let detail = key.map_or_else(|| detail.to_owned(), |key| detail.replace(key, "[the key]"));
        let words: Vec<&str> = detail.split_whitespace().collect();
        Fault::new(kind, words.join(" ").chars().take(LONGEST_DETAIL).collect::<String>())
    }
}

impl Window {
    /// `most` is what the model can hold, if that is known.
    pub fn new(kind: ProviderKind, limits: &PlaytesterConfig, most: Option<usize>) -> Self {
        let context = limits.context_tokens.unwrap_or(kind.usual_context()).min(most.unwrap_or(usize::MAX));
        Self { context, reply: limits.reply_tokens.min(context / 6).max(1) }
    }

    pub fn room_for_prompt(self) -> usize {
        self.context.saturating_sub(self.reply)
    }
}

impl Message {
    pub fn user(content: impl Into<String>) -> Self {
        Self { role: Role::User, content: content.into() }
    }

    pub fn assistant(content: impl Into<String>) -> Self {
        Self { role: Role::Assistant, content: content.into() }
    }
}

impl Usage {
    pub fn add(&mut self, more: Self) {
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(more.completion_tokens);
    }
}

/// As much of a body as arrives, up to a limit.
async fn start_of(mut response: Response) -> Vec<u8> {
    let mut body = Vec::new();
    while let Ok(Some(chunk)) = response.chunk().await {
        body.extend_from_slice(&chunk);
        if body.len() > MOST_LOOK_UP_BYTES {
            break;
        }
    }
    body
}

/// The innermost error, without the address, which may hold a password.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
