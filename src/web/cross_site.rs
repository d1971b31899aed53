//! What `CsrfLayer`, which refuses a change that a page of another site asks a browser to make, needs of us.

use axum::extract::Request;
use axum::http::{HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};
use tower_http::csrf::ProtectionError;

use super::is_api;
use crate::app::AppError;

pub(super) fn refusal(_: ProtectionError) -> Response {
    let message = "This request came from another site, so it was refused. \
                   If it did not, have your proxy pass the Host header on unchanged.";
    AppError::Forbidden(message.into()).into_response()
}

/// Over plain HTTP the layer compares `Origin` with `Host`, from which Nginx Proxy Manager drops the port.
///
/// A neighbour on another port then looks like us, so the API also wants a header that no other origin can send
/// without a CORS grant. The only forms are login and logout.
pub(super) async fn restore_port(mut request: Request) -> Request {
    let headers = request.headers();
    let origin = headers.get(header::ORIGIN).and_then(|origin| Uri::try_from(origin.as_bytes()).ok());
    if let Some(origin) = origin.as_ref().and_then(Uri::authority)
        && headers.get(header::HOST).is_some_and(|host| host == origin.host())
        && (!is_api(request.uri().path()) || headers.contains_key("x-requested-with"))
        && let Ok(host) = HeaderValue::from_str(origin.as_str())
    {
        request.headers_mut().insert(header::HOST, host);
    }
    request
}

#[cfg(test)]
mod tests {
    use axum::middleware::map_request;
    use futures_util::FutureExt;
    use tower::ServiceExt;
    use tower_http::csrf::CsrfLayer;

    use super::*;

    fn allows(path: &str, headers: &[(&'static str, &str)]) -> bool {
        let request = headers.iter().fold(Request::post(path), |request, (name, value)| request.header(*name, *value));
        let router = axum::Router::new().fallback(async || ()).layer(CsrfLayer::new()).layer(map_request(restore_port));
        router.oneshot(request.body(String::new()).unwrap()).now_or_never().unwrap().unwrap().status().is_success()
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
        for origin in ["http://lab.test:8080", "http://lab.test", "http://other.test:27082", "null"] {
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
