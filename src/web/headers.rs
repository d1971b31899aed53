//! The protective headers on every response. One that a handler has set itself is left alone.

use std::sync::LazyLock;

use axum::Extension;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::assets::{self, ChartJs};
use super::client::Client;

static CONTENT_SECURITY_POLICY: LazyLock<String> = LazyLock::new(|| content_security_policy(assets::chart_js()));

pub(super) async fn protect(Extension(client): Extension<Client>, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    for (name, value) in [
        ("content-security-policy", CONTENT_SECURITY_POLICY.as_str()),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "DENY"),
        ("x-robots-tag", "noindex"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if response.extensions().get::<assets::Fingerprinted>().is_none() {
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-store"));
    }
    if client.https {
        secure_cookies(response.headers_mut());
    }
    response
}

fn content_security_policy(chart_js: ChartJs) -> String {
    let scripts = match chart_js {
        ChartJs::Embedded => "'self'".to_owned(),
        ChartJs::Cdn { url, .. } => format!("'self' {url}"),
    };
    format!(
        "default-src 'none'; script-src {scripts}; style-src 'self'; img-src 'self' data: blob:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
}

fn secure_cookies(headers: &mut HeaderMap) {
    for (_, value) in headers.iter_mut().filter(|(name, _)| *name == header::SET_COOKIE) {
        if let Ok(secured) = HeaderValue::from_bytes(&[value.as_bytes(), b"; Secure"].concat()) {
            *value = secured;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cdn_is_allowed_only_when_needed_and_only_for_its_one_file() {
        assert!(content_security_policy(ChartJs::Embedded).contains("script-src 'self';"));
        let policy = content_security_policy(ChartJs::Cdn { url: "https://cdn.test/chart.js", integrity: "" });
        assert!(policy.contains("script-src 'self' https://cdn.test/chart.js;"));
    }
}
