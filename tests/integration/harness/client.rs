//! A blocking HTTP client that keeps cookies and follows no redirects.

use reqwest::Method;
use reqwest::blocking::RequestBuilder;
use reqwest::header::{HeaderMap, HeaderName};
use serde_json::Value;

use super::DEADLINE;

#[derive(Clone)]
pub struct Client {
    http: reqwest::blocking::Client,
    url: String,
    headers: HeaderMap,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Client {
    pub(super) fn new(url: &str) -> Self {
        // reqwest wants a TLS provider even for plain HTTP. Only the first call installs it.
        #[expect(deprecated, reason = "it is the provider that the program uses")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let http = reqwest::blocking::Client::builder()
            .cookie_store(true)
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(DEADLINE)
            .tls_certs_only([]);
        Self { http: http.build().unwrap(), url: url.to_owned(), headers: HeaderMap::new() }
    }

    /// A client with the same cookies that also sends this header.
    pub fn header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(HeaderName::from_static(name), value.parse().unwrap());
        client
    }

    /// A client with the same cookies for a server that has restarted.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.to_owned(), ..self.clone() }
    }

    /// For anything unusual: raw bodies, streams. `Reply::of` sends it.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).headers(self.headers.clone())
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::of(self.request(Method::GET, path))
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        Reply::of(self.request(Method::POST, path).json(body))
    }

    pub fn put(&self, path: &str, body: &Value) -> Reply {
        Reply::of(self.request(Method::PUT, path).json(body))
    }

    pub fn patch(&self, path: &str, body: &Value) -> Reply {
        Reply::of(self.request(Method::PATCH, path).json(body))
    }

    pub fn delete(&self, path: &str) -> Reply {
        Reply::of(self.request(Method::DELETE, path))
    }

    pub fn log_in(&self, username: &str, password: &str) -> Reply {
        Reply::of(self.request(Method::POST, "/login").form(&[("username", username), ("password", password)]))
    }
}

impl Reply {
    pub fn of(request: RequestBuilder) -> Self {
        let response = request.send().unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, text: String::from_utf8_lossy(&response.bytes().unwrap()).into_owned() }
    }

    /// Asserts the status.
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error}: {}", self.text))
    }

    /// The header's first value, or nothing.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The paths of the faulty fields of a 422.
    #[track_caller]
    pub fn faulty_paths(&self) -> Vec<String> {
        assert_eq!((self.status, self.header("content-type")), (422, "application/problem+json"), "{}", self.text);
        self.json()["errors"].as_array().unwrap().iter().map(|error| error["path"].as_str().unwrap().into()).collect()
    }
}
