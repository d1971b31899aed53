//! The settings, read once from the environment and `.env`.
//!
//! Every setting is optional, and an empty one is unset. An error names the setting and never repeats
//! its value, which may be a secret.

mod playtester;
mod providers;
mod source;
#[cfg(test)]
mod tests;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use argon2::password_hash::phc::PasswordHash;
use ipnet::IpNet;
use secrecy::SecretString;

pub use playtester::PlaytesterConfig;
pub use providers::{DeepSeekConfig, OllamaConfig};
pub use source::Source;

const DEFAULT_BIND_ADDR: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 27082);
const DEFAULT_HISTORY_LIMIT: u32 = 10_000;

#[derive(Debug)]
pub struct Config {
    pub username: String,
    pub password: Password,
    pub session_secret: Option<SecretString>,
    pub api_token: Option<SecretString>,
    pub deepseek: Option<DeepSeekConfig>,
    pub ollama: Option<OllamaConfig>,
    pub playtester: PlaytesterConfig,
    pub bind_addr: SocketAddr,
    pub app_dir: PathBuf,
    /// How many runs are kept, besides those that are pinned, shared or cited.
    pub history_limit: u32,
    pub trusted_proxies: Vec<IpNet>,
    pub public_simulator: bool,
    /// Where others reach the service, with no slash at its end.
    pub public_url: Option<String>,
}

/// Where the owner's password comes from.
#[derive(Debug)]
pub enum Password {
    Plain(SecretString),
    Hash(SecretString),
    /// Made at the first start, with its hash in the database.
    Generated,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("The setting {name} {requirement}.")]
    Setting { name: &'static str, requirement: &'static str },
    #[error(
        "The .env file has a fault in {place}. \
         Write NAME='value', with single quotes around a value that holds spaces or $. \
         Put a value that holds an apostrophe in double quotes, and there write $, \" and \\ as \\$, \\\" and \\\\."
    )]
    Syntax { place: String },
    #[error("The .env file cannot be read: {0}. It must be UTF-8 text.")]
    Unreadable(std::io::Error),
}

impl Config {
    pub fn load() -> Result<Self, ConfigError> {
        Self::read(&Source::from_process()?)
    }

    pub fn read(source: &Source) -> Result<Self, ConfigError> {
        Ok(Self {
            username: source.text("APP_USERNAME").unwrap_or("admin").to_owned(),
            password: read_password(source)?,
            session_secret: source.secret("SESSION_SECRET"),
            api_token: source.header_secret("API_TOKEN")?,
            deepseek: DeepSeekConfig::read(source)?,
            ollama: OllamaConfig::read(source)?,
            playtester: PlaytesterConfig::read(source)?,
            bind_addr: source
                .parse("BIND_ADDR", "must be an address and a port, such as 0.0.0.0:27082", parse_bind_addr)?
                .unwrap_or(DEFAULT_BIND_ADDR),
            app_dir: source.text("APP_DIR").unwrap_or(".").into(),
            history_limit: source
                .parse("HISTORY_LIMIT", "must be a whole number from 1 up", |text| {
                    text.parse().ok().filter(|&n| n > 0)
                })?
                .unwrap_or(DEFAULT_HISTORY_LIMIT),
            trusted_proxies: source
                .parse(
                    "TRUSTED_PROXIES",
                    "must be addresses or ranges with commas between them, such as 192.168.1.5, 172.16.0.0/12",
                    parse_ranges,
                )?
                .unwrap_or_default(),
            public_simulator: source.parse("PUBLIC_SIMULATOR", "must be true or false", parse_switch)?.unwrap_or(false),
            public_url: source.parse(
                "PUBLIC_URL",
                "must be an http:// or https:// address with no path, such as https://lab.example.com",
                parse_public_url,
            )?,
        })
    }
}

fn read_password(source: &Source) -> Result<Password, ConfigError> {
    let hash = source.parse(
        "APP_PASSWORD_HASH",
        "must be an argon2 hash, as `combat-analyzer hash-password` prints it. \
         In .env, put it in single quotes, or each $ is expanded",
        |text| is_argon2_hash(text).then(|| SecretString::from(text)),
    )?;
    match (source.secret("APP_PASSWORD"), hash) {
        (Some(_), Some(_)) => Err(ConfigError::Setting {
            name: "APP_PASSWORD",
            requirement: "cannot be used together with APP_PASSWORD_HASH: remove one of them",
        }),
        (Some(password), None) => Ok(Password::Plain(password)),
        (None, Some(hash)) => Ok(Password::Hash(hash)),
        (None, None) => Ok(Password::Generated),
    }
}

fn is_argon2_hash(text: &str) -> bool {
    PasswordHash::new(text).is_ok_and(|parsed| {
        parsed.hash.is_some()
            && argon2::Algorithm::new(parsed.algorithm.as_str()).is_ok()
            && argon2::Params::try_from(&parsed).is_ok()
    })
}

fn parse_bind_addr(text: &str) -> Option<SocketAddr> {
    match text.strip_prefix("localhost:") {
        Some(port) => Some(SocketAddr::from((Ipv4Addr::LOCALHOST, port.parse().ok()?))),
        None => text.parse().ok(),
    }
}

fn parse_public_url(text: &str) -> Option<String> {
    let url = providers::parse_base_url(text)?;
    Some(url.origin().ascii_serialization()).filter(|origin| url.as_str().strip_suffix('/') == Some(origin))
}

fn parse_ranges(text: &str) -> Option<Vec<IpNet>> {
    text.split([',', ' '])
        .filter(|item| !item.is_empty())
        .map(|item| item.parse().ok().or_else(|| item.parse::<IpAddr>().ok().map(IpNet::from)))
        .collect()
}

fn parse_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
