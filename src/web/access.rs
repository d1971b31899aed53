//! Who is asking, and whether they may.

use std::convert::Infallible;

use axum::Extension;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{Extensions, HeaderMap, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::errors::Problem;
use super::is_api;
use super::session::Logins;
use crate::app::{App, Visitor};

/// Who may use a route, from the most people to the fewest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Anyone.
    Open,
    /// The owner, and anyone else while `PUBLIC_SIMULATOR` is on.
    Guest,
    Owner,
}

impl Access {
    /// The most that this request may reach.
    pub(super) fn granted(extensions: &Extensions) -> Self {
        extensions.get().copied().unwrap_or(Self::Open)
    }
}

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(if Access::granted(&parts.extensions) == Access::Owner { Self::Owner } else { Self::Guest })
    }
}

/// Marks each request with the access that it has.
pub(super) async fn identify(
    State(app): State<App>,
    Extension(logins): Extension<Logins>,
    mut request: Request,
    next: Next,
) -> Response {
    let access = match bearer_token(request.headers()).map(|token| app.accepts_token(token)) {
        _ if looks_like_an_asset(request.uri().path()) => Access::Open,
        Some(true) => Access::Owner,
        // A script with a wrong token must hear of it, rather than be served as a guest.
        Some(false) if is_api(request.uri().path()) => Access::Open,
        _ if logins.is_logged_in(&app).await => Access::Owner,
        _ if app.config.public_simulator => Access::Guest,
        _ => Access::Open,
    };
    request.extensions_mut().insert(access);
    next.run(request).await
}

/// Proxies cache these for everyone, errors too and whatever the headers say, so nobody is logged in there.
fn looks_like_an_asset(path: &str) -> bool {
    const CACHED: [&str; 13] =
        ["css", "js", "jpg", "jpeg", "gif", "png", "webp", "svg", "ico", "woff", "woff2", "eot", "ttf"];
    path.rsplit_once('.').is_some_and(|(_, end)| CACHED.iter().any(|cached| end.eq_ignore_ascii_case(cached)))
}

pub(super) async fn guard(State(needed): State<Access>, request: Request, next: Next) -> Response {
    if Access::granted(request.extensions()) >= needed { next.run(request).await } else { ask_for_login(request.uri()) }
}

pub(super) fn ask_for_login(uri: &Uri) -> Response {
    if is_api(uri.path()) {
        let detail = "Log in, or send the API_TOKEN setting in the header `Authorization: Bearer TOKEN`.";
        return ([(header::WWW_AUTHENTICATE, "Bearer")], Problem::new(StatusCode::UNAUTHORIZED, detail))
            .into_response();
    }
    match uri.path_and_query().map_or("/", |target| target.as_str()) {
        "/" => Redirect::to("/login"),
        // Encoded, because proxies' exploit filters refuse some paths when they appear in a query.
        target => Redirect::to(&format!("/login?next={}", URL_SAFE_NO_PAD.encode(target))),
    }
    .into_response()
}

/// The page that [`ask_for_login`] put in `next`. Anything that could lead off this site becomes the home page.
pub(super) fn return_path(next: &str) -> String {
    let is_local = |path: &String| {
        path.starts_with('/')
            && !path.starts_with("//")
            && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
    };
    let decoded = URL_SAFE_NO_PAD.decode(next).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.filter(is_local).unwrap_or_else(|| "/".to_owned())
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_returns_only_to_this_site() {
        let returned = |path: &str| return_path(&URL_SAFE_NO_PAD.encode(path));
        assert_eq!(returned("/history?page=2"), "/history?page=2");
        for path in ["//other.example", "/\\other.example", "https://other.example", "/\t/other.example", "/a\r\nb", ""]
        {
            assert_eq!(returned(path), "/", "{path:?}");
        }
    }
}
