//! The two signed cookies: the login, and the mark of a browser that has logged in before.

use axum::http::{HeaderMap, header};
use time::Duration;
use tower_sessions::cookie::{Cookie, CookieJar, Key, SameSite};
use tower_sessions::service::SignedCookie;
use tower_sessions::{Expiry, Session, SessionManagerLayer};

use crate::app::{App, AppError};
use crate::store::random_id;
use crate::store::sessions::Sessions;

const LOGIN_COOKIE: &str = "combat_analyzer_session";
const BROWSER_COOKIE: &str = "combat_analyzer_browser";
const STAMP: &str = "stamp";

pub(super) fn layer(app: &App) -> SessionManagerLayer<Sessions, SignedCookie> {
    SessionManagerLayer::new(Sessions::new(app.store.clone()))
        .with_name(LOGIN_COOKIE)
        .with_same_site(SameSite::Lax)
        // A browser drops a Secure cookie that comes over plain HTTP. `headers::protect` adds it for HTTPS.
        .with_secure(false)
        .with_expiry(Expiry::OnInactivity(Duration::days(30)))
        .with_signed(key(app))
}

pub(super) async fn is_logged_in(app: &App, session: &Session) -> bool {
    let stamp = session.get::<String>(STAMP).await.inspect_err(|error| tracing::error!(%error, "cannot read a login"));
    stamp.is_ok_and(|stamp| stamp.as_ref() == Some(&app.login.stamp))
}

pub(super) async fn log_in(app: &App, session: &Session) -> Result<(), AppError> {
    // A new id, so that one planted in the browser beforehand is worth nothing.
    session.cycle_id().await.map_err(unsaved)?;
    session.insert(STAMP, &app.login.stamp).await.map_err(unsaved)?;
    session.save().await.map_err(unsaved)
}

pub(super) async fn log_out(session: &Session) -> Result<(), AppError> {
    session.flush().await.map_err(unsaved)
}

/// A `Set-Cookie` value that lets [`known_browser`] recognize this browser at later logins.
pub(super) fn mark_browser(app: &App) -> String {
    let cookie = Cookie::build((BROWSER_COOKIE, random_id()))
        .path("/login")
        .http_only(true)
        .same_site(SameSite::Strict)
        .max_age(Duration::days(365));
    let mut jar = CookieJar::new();
    jar.signed_mut(&key(app)).add(cookie);
    jar.delta().map(ToString::to_string).collect()
}

pub(super) fn known_browser(app: &App, headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == BROWSER_COOKIE)?;
    CookieJar::new().signed(&key(app)).verify(cookie.into_owned()).map(|cookie| cookie.value().to_owned())
}

fn key(app: &App) -> Key {
    Key::from(&app.login.cookie_key())
}

/// The session library keeps only the text of a storage error, so the likely cause stands in for it.
fn unsaved(error: impl std::fmt::Display) -> AppError {
    tracing::error!(%error, "cannot save a login");
    crate::store::StoreError::DiskFault.into()
}
