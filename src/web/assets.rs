//! The files of `static/`, served at `/static/<fingerprint>/…`.
//!
//! One fingerprint covers them all, so that modules can import each other by relative path. A release
//! holds the files; a debug build reads them from the source tree at each request.

use std::borrow::Cow;
use std::sync::LazyLock;

use axum::Extension;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use crate::store::hex;

/// Where the bundles are served, among the files of `static/`.
const BUNDLES_PATH: &str = "vendor/";
pub(super) const CHART_JS_PATH: &str = "vendor/chart.js";
const CHART_JS_URL: &str = "https://cdn.jsdelivr.net/npm/chart.js@4.6.3/dist/chart.umd.min.js";
const CHART_JS_INTEGRITY: &str = "sha384-15+MaZPOQzB6LgzespevqKOM2SRE6r5627BhWsFOtm0OQQS0adbw35Gsmt3mxPVE";

static FINGERPRINT: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new_with_prefix(files::version());
    Bundles::iter().filter_map(|name| Bundles::get(&name)).for_each(|file| hash.update(file.metadata.sha256_hash()));
    hex(&hash.finalize()[..6])
});

/// What `npm/bundle.js` wrote.
#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/bundles"]
struct Bundles;

#[derive(Clone, Copy)]
pub enum ChartJs {
    Embedded,
    Cdn { url: &'static str, integrity: &'static str },
}

/// Marks the only responses that may be cached.
#[derive(Clone)]
pub(super) struct Fingerprinted;

pub fn chart_js() -> ChartJs {
    match Bundles::get("chart.js") {
        Some(_) => ChartJs::Embedded,
        None => ChartJs::Cdn { url: CHART_JS_URL, integrity: CHART_JS_INTEGRITY },
    }
}

/// A script with all that it imports, such as `export.js`. A build without npm has none.
pub fn bundle(name: &str) -> Option<Cow<'static, str>> {
    text_of(Bundles::get(name)?)
}

/// Where a page finds `static/<path>`.
pub fn url(path: &str) -> String {
    format!("/static/{}/{path}", *FINGERPRINT)
}

/// The contents of `static/<path>`.
pub fn text(path: &str) -> Option<Cow<'static, str>> {
    path.strip_prefix(BUNDLES_PATH).map_or_else(|| files::read(path), bundle)
}

fn text_of(file: rust_embed::EmbeddedFile) -> Option<Cow<'static, str>> {
    match file.data {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
        Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
    }
}

pub(super) async fn serve(Path((fingerprint, path)): Path<(String, String)>) -> Response {
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    match text(&path).filter(|_| fingerprint == *FINGERPRINT) {
        Some(contents) => {
            let headers = [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, files::CACHE_CONTROL)];
            (headers, Extension(Fingerprinted), contents).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

#[cfg(not(debug_assertions))]
mod files {
    use std::borrow::Cow;

    pub const CACHE_CONTROL: &str = "public, max-age=31536000, immutable";

    #[derive(rust_embed::Embed)]
    #[folder = "static"]
    struct Embedded;

    pub fn read(path: &str) -> Option<Cow<'static, str>> {
        super::text_of(Embedded::get(path)?)
    }

    pub fn version() -> Vec<u8> {
        let files = Embedded::iter().filter_map(|path| Some((Embedded::get(&path)?, path)));
        files.flat_map(|(file, path)| [path.as_bytes(), &file.metadata.sha256_hash()[..]].concat()).collect()
    }
}

#[cfg(debug_assertions)]
mod files {
    use std::borrow::Cow;
    use std::path::{Component, Path};

    pub const CACHE_CONTROL: &str = "public, no-cache";

    pub fn read(path: &str) -> Option<Cow<'static, str>> {
        let path =
            Some(Path::new(path)).filter(|path| path.components().all(|part| matches!(part, Component::Normal(_))))?;
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("static").join(path)).ok().map(Cow::Owned)
    }

    /// New at each start, since the files may have changed.
    pub fn version() -> Vec<u8> {
        crate::store::random_id().into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use base64::Engine;

    use super::*;

    #[test]
    fn an_exported_page_refers_to_nothing_outside_itself() {
        let html = {
            use crate::studio::export::{Format, render};
            render(Format::Html, &crate::report::Report::new("</script><script>alert(1)", "<b>"), &(), &text)
        };
        assert!(!html.contains("<script>alert(1)") && !html.contains("<b>"));
        assert!(!html.contains("@import") && !html.contains(" src=") && !html.contains("/static/"));
        assert_eq!(html.matches("</script").count(), 3, "one for each of the template's own scripts");
    }

    #[test]
    fn the_cdn_fallback_is_the_file_that_npm_installs() {
        let lock: serde_json::Value = serde_json::from_str(include_str!("../../npm/package-lock.json")).unwrap();
        let version = lock["packages"]["node_modules/chart.js"]["version"].as_str().unwrap();
        assert!(CHART_JS_URL.contains(&format!("/chart.js@{version}/")));

        let published = std::fs::read(concat!(env!("OUT_DIR"), "/npm/node_modules/chart.js/dist/chart.umd.min.js"));
        let hash = base64::engine::general_purpose::STANDARD.encode(sha2::Sha384::digest(published.expect("npm ran")));
        assert_eq!(CHART_JS_INTEGRITY, format!("sha384-{hash}"));
    }

    #[test]
    fn a_path_cannot_leave_the_static_folder() {
        assert!(text("favicon.svg").is_some());
        assert!(text("../Cargo.toml").is_none());
        assert!(text(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).is_none());
    }
}
