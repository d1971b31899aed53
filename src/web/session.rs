//! The signed cookies: the login, and the mark of a browser that has logged in before.
//!
//! A browser lets no plain HTTP answer replace a `Secure` cookie, so each has one name for HTTP and one for HTTPS.
//! Both are read on every request, since behind an untrusted proxy only a form's post shows which it came by.

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, header};
use axum::middleware::map_request;
use time::Duration;
use tower_sessions::cookie::{Cookie, CookieJar, Key, SameSite};
use tower_sessions::{Expiry, Session, SessionManagerLayer};

use super::client::Client;
use crate::app::{App, AppError};
use crate::store::random_id;
use crate::store::sessions::Sessions;

/// Over HTTP, and over HTTPS.
const LOGIN_COOKIES: [&str; 2] = ["combat_analyzer_session", "__Secure-combat_analyzer_session"];
const BROWSER_COOKIES: [&str; 2] = ["combat_analyzer_browser", "__Secure-combat_analyzer_browser"];
const STAMP: &str = "stamp";

/// A request's sessions, in the order of their cookies' names. Handlers get it as an `Extension`.
#[derive(Clone, Default)]
pub(super) struct Logins(Vec<Session>);

pub(super) fn attach(router: Router<App>, app: &App) -> Router<App> {
    let sessions = Sessions::new(app.store.clone());
    LOGIN_COOKIES.into_iter().rev().fold(router, |router, name| {
        let manager = SessionManagerLayer::new(sessions.clone())
            .with_name(name)
            .with_same_site(SameSite::Lax)
            // A browser drops a Secure cookie that comes over plain HTTP. `headers::protect` adds it for HTTPS.
            .with_secure(false)
            .with_expiry(Expiry::OnInactivity(Duration::days(30)))
            .with_signed(key(app));
        router.layer(map_request(gather)).layer(manager)
    })
}

async fn gather(session: Session, mut request: Request) -> Request {
    request.extensions_mut().get_or_insert_default::<Logins>().0.push(session);
    request
}

impl Logins {
    pub(super) async fn is_logged_in(&self, app: &App) -> bool {
        for session in self.presented() {
            match session.get::<String>(STAMP).await {
                Ok(stamp) if stamp.as_ref() == Some(&app.login.stamp) => return true,
                Ok(_) => {}
                Err(error) => tracing::error!(%error, "cannot read a login"),
            }
        }
        false
    }

    pub(super) async fn log_in(&self, app: &App, client: Client) -> Result<(), AppError> {
        let session = &self.0[usize::from(client.https)];
        // A new id, so that one planted in the browser beforehand is worth nothing.
        session.cycle_id().await.map_err(unsaved)?;
        session.insert(STAMP, &app.login.stamp).await.map_err(unsaved)?;
        session.save().await.map_err(unsaved)
    }

    pub(super) async fn log_out(&self) -> Result<(), AppError> {
        for session in self.presented() {
            session.flush().await.map_err(unsaved)?;
        }
        Ok(())
    }

    fn presented(&self) -> Vec<&Session> {
        self.0.iter().filter(|session| session.id().is_some()).collect()
    }
}

/// A `Set-Cookie` value that lets [`known_browser`] recognize this browser at later logins.
pub(super) fn mark_browser(app: &App, client: Client) -> String {
    let cookie = Cookie::build((BROWSER_COOKIES[usize::from(client.https)], random_id()))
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
    let mut marks = lines.flat_map(Cookie::split_parse).flatten().filter(|it| BROWSER_COOKIES.contains(&it.name()));
    let verified = marks.find_map(|cookie| CookieJar::new().signed(&key(app)).verify(cookie.into_owned()));
    verified.map(|cookie| cookie.value().to_owned())
}

fn key(app: &App) -> Key {
    Key::from(&app.login.cookie_key())
}

/// The session library keeps only the text of a storage error, so the likely cause stands in for it.
fn unsaved(error: impl std::fmt::Display) -> AppError {
    tracing::error!(%error, "cannot save a login");
    crate::store::StoreError::DiskFault.into()
}
