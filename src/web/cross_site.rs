//! Refuses a change that a page of another site asks a browser to make (CSRF).
//!
//! Browsers say where such a request comes from, in headers that a page cannot forge. A request with none of
//! them comes from a script, which has no one else's cookie to ride on.

use axum::extract::Request;
use axum::http::{HeaderMap, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::is_api;
use crate::app::AppError;

pub(super) async fn refuse(request: Request, next: Next) -> Response {
    if request.method().is_safe() || is_from_this_site(request.headers(), request.uri().path()) {
        return next.run(request).await;
    }
    let message = "This request came from another site, so it was refused. \
                   If it did not, have your proxy pass the Host header on unchanged.";
    AppError::Forbidden(message.into()).into_response()
}

fn is_from_this_site(headers: &HeaderMap, path: &str) -> bool {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    if let Some(site) = header("sec-fetch-site") {
        return matches!(site, "same-origin" | "none");
    }
    // Over plain HTTP there is only `Origin` to go by.
    let Some(origin) = header("origin") else { return true };
    let (Ok(origin), Some(host)) = (origin.parse::<Uri>(), header("host")) else { return false };
    let Some(origin) = origin.authority().filter(|_| origin.scheme().is_some()) else { return false };
    if origin.as_str().eq_ignore_ascii_case(host) {
        return true;
    }
    // Nginx Proxy Manager drops the port from `Host`, so a neighbour on another port looks like us. The API then
    // wants a header that no other origin can send without a CORS grant. The only forms are login and logout.
    origin.host().eq_ignore_ascii_case(host) && (!is_api(path) || headers.contains_key("x-requested-with"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(path: &str, headers: &[(&'static str, &str)]) -> bool {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        is_from_this_site(&headers.collect(), path)
    }

    #[test]
    fn the_browsers_own_verdict_decides() {
        for (site, allowed) in [("same-origin", true), ("none", true), ("same-site", false), ("cross-site", false)] {
            assert_eq!(allows("/api/v1/x", &[("sec-fetch-site", site)]), allowed, "{site}");
        }
    }

    #[test]
    fn over_plain_http_the_origin_must_be_the_host() {
        let from = |origin| allows("/api/v1/x", &[("host", "lab.test:27082"), ("origin", origin)]);
        assert!(from("http://lab.test:27082"));
        for origin in ["http://lab.test:8080", "http://lab.test", "http://other.test:27082", "null", ""] {
            assert!(!from(origin), "{origin}");
        }
    }

    #[test]
    fn behind_a_proxy_that_drops_the_port_the_api_wants_our_header() {
        let (host, origin) = (("host", "lab.test"), ("origin", "http://lab.test:8080"));
        assert!(allows("/login", &[host, origin]));
        assert!(!allows("/api/v1/x", &[host, origin]));
        assert!(allows("/api/v1/x", &[host, origin, ("x-requested-with", "fetch")]));
        assert!(!allows("/api/v1/x", &[host, ("origin", "http://other.test"), ("x-requested-with", "fetch")]));
    }
}
