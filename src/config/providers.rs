//! Where the playtester's models are. A provider with no key or host is off.
//!
//! Each base URL ends in a slash, so that `Url::join` keeps a path prefix.

use reqwest::Url;
use secrecy::SecretString;

use super::{ConfigError, Source};

const DEEPSEEK_BASE_URL: &str = "https://api.deepseek.com";
const DEEPSEEK_MODEL: &str = "deepseek-flash";
const OLLAMA_PORT: u16 = 11434;

#[derive(Debug, Clone)]
pub struct DeepSeekConfig {
    pub api_key: SecretString,
    pub model: String,
    pub base_url: Url,
}

#[derive(Debug, Clone)]
pub struct OllamaConfig {
    pub base_url: Url,
    pub model: Option<String>,
}

impl DeepSeekConfig {
    pub(super) fn read(source: &Source) -> Result<Option<Self>, ConfigError> {
        let name = "DEEPSEEK_BASE_URL";
        let base_url = parse_base_url(source.text(name).unwrap_or(DEEPSEEK_BASE_URL))
            .ok_or(ConfigError::Setting { name, requirement: "must be an http:// or https:// address" })?;
        let model = source.text("DEEPSEEK_MODEL").unwrap_or(DEEPSEEK_MODEL).to_owned();
        Ok(source.header_secret("DEEPSEEK_API_KEY")?.map(|api_key| Self { api_key, model, base_url }))
    }
}

impl OllamaConfig {
    pub(super) fn read(source: &Source) -> Result<Option<Self>, ConfigError> {
        let requirement = "must be a host, a host and a port, or an address such as http://localhost:11434";
        let base_url = source.parse("OLLAMA_HOST", requirement, parse_ollama_host)?;
        Ok(base_url.map(|base_url| Self { base_url, model: source.text("OLLAMA_MODEL").map(str::to_owned) }))
    }
}

pub(super) fn parse_base_url(text: &str) -> Option<Url> {
    let url = Url::parse(&format!("{}/", text.trim_end_matches('/'))).ok()?;
    let is_plain = url.has_host() && url.query().is_none() && url.fragment().is_none();
    (is_plain && matches!(url.scheme(), "http" | "https")).then_some(url)
}

/// Reads the forms that Ollama's own client does. Only a host with no scheme gets Ollama's port.
fn parse_ollama_host(text: &str) -> Option<Url> {
    let mut url = if text.contains("://") { parse_base_url(text)? } else { parse_base_url(&with_scheme(text))? };
    // These say where Ollama listens, and the same variable often reaches us.
    match url.host_str() {
        Some("0.0.0.0") => url.set_host(Some("127.0.0.1")).ok()?,
        Some("[::]") => url.set_host(Some("[::1]")).ok()?,
        _ => {}
    }
    Some(url)
}

fn with_scheme(text: &str) -> String {
    let (authority, path) = text.split_once('/').unwrap_or((text, ""));
    if authority.parse::<std::net::Ipv6Addr>().is_ok() {
        format!("http://[{authority}]:{OLLAMA_PORT}/{path}")
    } else if authority.starts_with(':') {
        format!("http://127.0.0.1{authority}/{path}")
    } else if authority.contains(':') && !authority.ends_with(']') {
        format!("http://{authority}/{path}")
    } else {
        format!("http://{authority}:{OLLAMA_PORT}/{path}")
    }
}
