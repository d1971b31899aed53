//! The owner's credentials, and checking a guess at them.
//!
//! A check costs argon2's memory, so one runs at a time and only a few may wait.

pub mod password;
mod throttle;

use std::sync::Arc;
use std::time::{Duration, Instant};

use secrecy::ExposeSecret;
use sha2::{Digest, Sha256, Sha512};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use super::{App, AppError};
use crate::config::{Config, Password};
use crate::store::{Store, StoreError, hex, random_id, secrets, sessions};
pub use throttle::Guesser;
use throttle::Throttle;

const GENERATED_HASH: &str = "password_hash";
const LAST_CREDENTIALS: &str = "credentials_digest";
const WAITING_CHECKS: usize = 16;

pub struct Login {
    /// The hash of the password in the settings. A generated one is read at each login, so a reset needs no restart.
    configured_hash: Option<String>,
    secret: String,
    throttle: Throttle,
    waiting: Semaphore,
    hashing: Arc<Semaphore>,
    /// Changes with the configured credentials. A login that carries another stamp is void.
    pub stamp: String,
}

impl Login {
    pub(super) fn open(config: &Config, store: &Store) -> Result<Self, AppError> {
        let kept = |name| store.write(|db| secrets::get_or_make(db, name));
        let configured_hash = match &config.password {
            // The salt is kept so that the hash, and with it the stamp, outlasts a restart.
            Password::Plain(plain) => Some(password::hash(plain.expose_secret(), &kept("password_salt")?[..26])?),
            Password::Hash(hash) => Some(hash.expose_secret().to_owned()),
            Password::Generated => None,
        };
        let secret = match &config.session_secret {
            Some(secret) => secret.expose_secret().to_owned(),
            None => kept("session_secret")?,
        };
        let stamp = digest(&[&config.username, configured_hash.as_deref().unwrap_or_default()]);
        end_logins_if_changed(store, &digest(&[&stamp, &secret]))?;
        Ok(Self {
            stamp,
            configured_hash,
            secret,
            throttle: Throttle::default(),
            waiting: Semaphore::new(WAITING_CHECKS),
            hashing: Arc::new(Semaphore::new(1)),
        })
    }

    /// The 64 bytes that sign cookies, from a secret of any length.
    pub fn cookie_key(&self) -> [u8; 64] {
        Sha512::digest(self.secret.as_bytes()).into()
    }
}

impl App {
    /// Makes and returns a password if there is none yet. Only its hash is kept.
    pub fn make_first_password(&self) -> Result<Option<String>, AppError> {
        let has_password =
            self.login.configured_hash.is_some() || self.store.read(|db| secrets::get(db, GENERATED_HASH))?.is_some();
        if has_password { Ok(None) } else { reset_password(&self.store).map(Some) }
    }

    pub fn accepts_token(&self, token: &str) -> bool {
        self.config.api_token.as_ref().is_some_and(|expected| same_secret(expected.expose_secret(), token))
    }

    /// Says whether these are the owner's credentials, unless `guesser` has been wrong too often.
    pub async fn check_login(&self, guesser: Guesser, username: String, guess: String) -> Result<bool, AppError> {
        let login = &self.login;
        // A browser that has logged in before gets its turn even during a flood.
        let _place = match guesser {
            Guesser::KnownBrowser(_) => None,
            Guesser::Address(_) => Some(login.waiting.try_acquire().map_err(|_| AppError::Busy {
                message: "Too many logins are being checked. Try again in a moment.".into(),
                retry_after: Duration::from_secs(2),
            })?),
        };
        login.throttle.charge(&guesser, Instant::now()).map_err(|wait| AppError::TooMany {
            message: format!("Too many wrong passwords. Try again in {} seconds.", wait.as_secs()),
            retry_after: wait,
        })?;
        let turn = login.hashing.clone().acquire_owned().await.map_err(AppError::internal)?;
        let is_right = self
            .blocking(move |app| {
                // Held here, because hashing goes on when the visitor hangs up.
                let _turn = turn;
                let hash = match &app.login.configured_hash {
                    Some(hash) => Some(hash.clone()),
                    None => app.store.read(|db| secrets::get(db, GENERATED_HASH))?,
                };
                let is_password = hash.is_some_and(|hash| password::verify(&guess, &hash));
                Ok(is_password & same_secret(&app.config.username, username.trim()))
            })
            .await?;
        if is_right {
            login.throttle.forgive(&guesser);
        }
        Ok(is_right)
    }
}

/// Logins that are merely void would come back with the credentials that they were made under.
fn end_logins_if_changed(store: &Store, credentials: &str) -> Result<(), StoreError> {
    store.write_urgently(|db| match secrets::get(db, LAST_CREDENTIALS)? {
        Some(last) if last == credentials => Ok(()),
        Some(_) => sessions::delete_all(db).and_then(|()| secrets::set(db, LAST_CREDENTIALS, credentials)),
        None => secrets::set(db, LAST_CREDENTIALS, credentials),
    })
}

/// Replaces the generated password with a new one, which it returns, and ends every login.
pub fn reset_password(store: &Store) -> Result<String, AppError> {
    let password = random_id()[..20].to_owned();
    let hash = password::hash(&password, &random_id())?;
    store.write(|db| secrets::set(db, GENERATED_HASH, &hash).and_then(|()| sessions::delete_all(db)))?;
    Ok(password)
}

/// Takes the same time wherever the two differ, and whatever the length of `expected`.
fn same_secret(expected: &str, given: &str) -> bool {
    digest(&[expected]).as_bytes().ct_eq(digest(&[given]).as_bytes()).into()
}

fn digest(parts: &[&str]) -> String {
    hex(&Sha256::digest(parts.join("\0")))
}
