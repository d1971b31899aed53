//! The raw text of the settings: the environment, laid over the `.env` file of the working folder.

use std::collections::HashMap;
use std::{env, fs, io};

use secrecy::SecretString;

use super::ConfigError;

#[derive(Default)]
pub struct Source(HashMap<String, String>);

impl Source {
    pub fn from_process() -> Result<Self, ConfigError> {
        let mut source = match fs::read_to_string(".env") {
            Ok(text) => Self::from_dotenv(&text)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(ConfigError::Unreadable(error)),
        };
        for (name, value) in env::vars_os() {
            source.set(name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned());
        }
        Ok(source)
    }

    pub fn from_dotenv(text: &str) -> Result<Self, ConfigError> {
        let mut source = Self::default();
        let text = text.trim_start_matches('\u{feff}');
        for entry in dotenvy::from_read_iter(text.as_bytes()) {
            // dotenvy's own message quotes the line, value and all.
            let (name, value) = entry.map_err(|_| ConfigError::Syntax { place: faulty_place(text) })?;
            source.set(name, value);
        }
        Ok(source)
    }

    fn set(&mut self, name: String, value: String) {
        if !value.trim().is_empty() {
            self.0.insert(name, value);
        }
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim())
    }

    /// A value exactly as written, since spaces may be part of a password.
    pub(super) fn secret(&self, name: &str) -> Option<SecretString> {
        self.0.get(name).map(|value| SecretString::from(value.as_str()))
    }

    /// A secret that travels in an HTTP header.
    pub(super) fn header_secret(&self, name: &'static str) -> Result<Option<SecretString>, ConfigError> {
        self.parse(name, "must hold only ASCII letters, digits and punctuation, with no spaces", |text| {
            text.bytes().all(|byte| byte.is_ascii_graphic()).then(|| SecretString::from(text))
        })
    }

    pub(super) fn parse<T>(
        &self,
        name: &'static str,
        requirement: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, ConfigError> {
        self.text(name).map(|text| parse(text).ok_or(ConfigError::Setting { name, requirement })).transpose()
    }
}

/// Points at the first line that does not parse by itself, with its setting's name if it has one.
fn faulty_place(text: &str) -> String {
    let is_faulty = |line: &str| dotenvy::from_read_iter(line.as_bytes()).any(|entry| entry.is_err());
    let Some((index, line)) = text.lines().enumerate().find(|(_, line)| is_faulty(line)) else {
        return "a quoted value".to_owned();
    };
    let name = line.split_once('=').map(|(name, _)| name.trim());
    match name.filter(|name| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')) {
        Some(name) => format!("line {} ({name})", index + 1),
        None => format!("line {}", index + 1),
    }
}
