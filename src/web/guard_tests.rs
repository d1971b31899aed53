//! Walks every registered route, so that a new one is covered without being listed here.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use axum::Router;
use axum::body::Body;
use axum::extract::ConnectInfo;
use axum::http::Request;
use axum::response::Response;
use tower::ServiceExt;

use super::routes::Entry;
use super::{Access, all_routes, is_api, router};
use crate::app::App;
use crate::config::{Config, Source};

const METHODS: [&str; 6] = ["get", "head", "post", "put", "patch", "delete"];

struct Site {
    router: Router,
    _dir: tempfile::TempDir,
}

impl Site {
    fn new(public_simulator: bool) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let settings =
            format!("APP_DIR='{}'\nAPI_TOKEN=token\nPUBLIC_SIMULATOR={public_simulator}", dir.path().display());
        let app = App::open(Config::read(&Source::from_dotenv(&settings).unwrap()).unwrap()).unwrap();
        Self { router: router(&app), _dir: dir }
    }

    /// The answers to each method that the route takes.
    async fn ask(&self, entry: &Entry, headers: &[(&str, &str)]) -> Vec<(&'static str, Response)> {
        let segments = entry.path.split('/').map(|segment| if segment.starts_with('{') { "1" } else { segment });
        let path = segments.collect::<Vec<_>>().join("/");
        let mut answers = Vec::new();
        for method in METHODS.into_iter().filter(|method| entry.method.is_none_or(|own| own == *method)) {
            let request =
                Request::builder().method(method.to_uppercase().as_str()).uri(&path).header("host", "lab.test");
            let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
            let request = request.extension(ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 1)))).body(Body::from("{}"));
            answers.push((method, self.router.clone().oneshot(request.unwrap()).await.unwrap()));
        }
        answers.retain(|(_, answer)| answer.status() != 405);
        assert!(!answers.is_empty(), "{path} takes no method");
        answers
    }
}

fn header<'a>(response: &'a Response, name: &str) -> &'a str {
    response.headers().get(name).map_or("", |value| value.to_str().unwrap())
}

#[tokio::test]
async fn a_stranger_is_turned_away_from_all_that_is_not_theirs() {
    for (public_simulator, granted) in [(false, Access::Open), (true, Access::Guest)] {
        let site = Site::new(public_simulator);
        for entry in all_routes().entries().iter().filter(|entry| entry.access > granted) {
            for headers in [&[][..], &[("authorization", "Bearer wrong")], &[("cookie", "combat_analyzer_session=x")]] {
                for (method, answer) in site.ask(entry, headers).await {
                    let turned_away = match is_api(&entry.path) {
                        true => answer.status() == 401,
                        false => answer.status() == 303 && header(&answer, "location").starts_with("/login"),
                    };
                    assert!(turned_away, "{method} {}: {}", entry.path, answer.status());
                }
            }
        }
    }
}

#[tokio::test]
async fn another_site_can_change_nothing_and_read_nothing_even_with_the_owners_credentials() {
    let site = Site::new(true);
    for entry in all_routes().entries() {
        for sign in [("origin", "http://other.test"), ("sec-fetch-site", "cross-site"), ("sec-fetch-site", "same-site")]
        {
            for (method, answer) in site.ask(entry, &[sign, ("authorization", "Bearer token")]).await {
                let route = format!("{method} {}", entry.path);
                assert!(matches!(method, "get" | "head") || answer.status() == 403, "{route}");
                assert_eq!(header(&answer, "access-control-allow-origin"), "", "{route}");
                assert_eq!(header(&answer, "cross-origin-resource-policy"), "same-origin", "{route}");
                assert_eq!(header(&answer, "x-frame-options"), "DENY", "{route}");
            }
        }
    }
}

#[tokio::test]
async fn no_route_can_land_in_a_shared_cache_or_fails_on_an_empty_request() {
    let site = Site::new(false);
    for entry in all_routes().entries() {
        // Some proxies cache by extension alone, whatever the headers say.
        assert!(!entry.path.contains('.') || entry.path.ends_with(".json"), "{}", entry.path);
        for (method, answer) in site.ask(entry, &[("authorization", "Bearer token")]).await {
            assert_eq!(header(&answer, "cache-control"), "private, no-store", "{method} {}", entry.path);
            assert!(!answer.status().is_server_error(), "{method} {}", entry.path);
        }
    }
}

#[tokio::test]
async fn the_only_forms_are_login_and_logout() {
    let site = Site::new(false);
    for entry in all_routes().entries().iter().filter(|entry| entry.method.is_none()) {
        assert!(!is_api(&entry.path), "{} is missing from the OpenAPI document", entry.path);
        for (method, _) in site.ask(entry, &[("authorization", "Bearer token")]).await {
            let is_harmless = matches!(method, "get" | "head") || matches!(&*entry.path, "/login" | "/logout");
            assert!(is_harmless, "{method} {}", entry.path);
        }
    }
}

/// The other tests hold each route to the access that it states. This one keeps that from widening by a slip.
#[test]
fn only_these_features_are_open_to_others_than_the_owner() {
    let features = |access| {
        let routes = all_routes();
        let paths = routes.entries().iter().filter(|entry| entry.access == access).map(|entry| &entry.path);
        let names = paths.filter_map(|path| path.trim_start_matches("/api/v1").split('/').nth(1).map(str::to_owned));
        names.map(|name| format!("/{name}")).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(features(Access::Open), "/login /logout /shared");
    assert_eq!(
        features(Access::Guest),
        "/ /jobs /lab /language /openapi.json /print /replay /reports /simulate /simulator /stat-blocks /systems"
    );
}
