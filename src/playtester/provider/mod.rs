//! The services that run a model: DeepSeek's chat completions, and Ollama's own API.
//!
//! Addresses come from the settings alone, and redirects are not followed, so a key goes only where the owner sent it.
//! What a provider says about a fault is shortened and cleared of the key before anyone sees it.

mod chat;
mod deepseek;
mod fault;
mod ollama;
mod reader;
mod reasoning;

use std::time::Duration;

use reqwest::{Client, Method, RequestBuilder, Response, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

pub use chat::{Chat, Progress};
pub use fault::{Fault, FaultKind};
pub use reader::Reader;
pub use reasoning::without_reasoning;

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
    /// Those of Ollama's models that run on someone else's machine. None is used unless it is named.
    pub cloud_models: Vec<String>,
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

/// A model that a provider lists.
#[derive(Clone)]
struct Offer {
    name: String,
    is_cloud: bool,
}

/// The model that answers.
#[derive(Clone)]
pub struct Model {
    pub name: String,
    pub window: Window,
    always_reasons: bool,
}

/// How many tokens a conversation may hold, and how many of them are kept free for the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub context: usize,
    pub reply: usize,
    /// Whether the limit is the model's, so that no setting can raise it.
    is_the_models: bool,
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
            cloud_models: Vec::new(),
            default_model: None,
        };
        let Some(provider) = Provider::new(self, config) else { return status };
        let listed = provider.models().await;
        status.configured = true;
        status.reachable = listed.is_ok();
        let offers = listed.clone().unwrap_or_default();
        status.models = offers.iter().map(|it| it.name.clone()).collect();
        status.cloud_models = offers.iter().filter(|it| it.is_cloud).map(|it| it.name.clone()).collect();
        status.default_model = provider.model.clone().or_else(|| first_own(offers));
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

    /// `model`, or the first of the provider's own if that is empty.
    pub async fn resolve(&self, model: &str) -> Result<String, Fault> {
        if !model.is_empty() {
            return Ok(model.to_owned());
        }
        first_own(self.models().await?).ok_or_else(|| FaultKind::NoModels.into())
    }

    async fn models(&self) -> Result<Vec<Offer>, Fault> {
        match self.kind {
            ProviderKind::DeepSeek => Ok(deepseek::models(&self.look_up(deepseek::MODELS, None).await?)),
            ProviderKind::Ollama => Ok(ollama::models(&self.look_up(ollama::MODELS, None).await?)),
        }
    }

    /// A provider that cannot say how much its model holds gets the usual window, and refuses what is too long.
    pub async fn model(&self, name: String) -> Model {
        let (most, always_reasons) = match self.kind {
            ProviderKind::DeepSeek => {
                (deepseek::context(&self.look_up(deepseek::MODELS, None).await.unwrap_or_default(), &name), false)
            }
            ProviderKind::Ollama => {
                let body = serde_json::json!({"model": name});
                let shown = self.look_up(ollama::SHOW, Some(&body)).await.unwrap_or_default();
                (ollama::context(&shown), ollama::always_reasons(&name, &shown))
            }
        };
        Model { name, window: Window::new(self.kind, &self.limits, most), always_reasons }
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
        let context = limits.context_tokens.unwrap_or(kind.usual_context());
        let allowed = Self { context, reply: limits.reply_tokens.min(context / 6).max(1), is_the_models: false };
        most.map_or(allowed, |most| allowed.within(most))
    }

    /// The window of a model that holds `most` tokens.
    pub fn within(self, most: usize) -> Self {
        if most > self.context {
            return self;
        }
        Self { context: most, reply: self.reply.min(most / 6).max(1), is_the_models: true }
    }

    /// The fault of a prompt that cannot be made to fit.
    pub fn too_small(self) -> Fault {
        let detail = self.is_the_models.then(|| format!("it holds {} tokens", self.context));
        Fault::new(FaultKind::PromptTooLong, detail.unwrap_or_default())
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

fn first_own(offers: Vec<Offer>) -> Option<String> {
    offers.into_iter().find(|offer| !offer.is_cloud).map(|offer| offer.name)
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
