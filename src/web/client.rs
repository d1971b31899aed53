//! Where a request really comes from. Forwarded headers count only when a trusted proxy sent them.

use std::net::{IpAddr, SocketAddr};
use std::sync::Once;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::HeaderMap;
use axum::middleware::Next;
use axum::response::Response;
use ipnet::IpNet;

use crate::app::App;

const FORWARDED_FOR: &str = "x-forwarded-for";

/// The visitor's end of the connection. Handlers get it as an `Extension`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Client {
    pub address: IpAddr,
    pub https: bool,
}

pub(super) async fn locate(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let client = Client::behind(peer.ip().to_canonical(), request.headers(), &app.config.trusted_proxies);
    request.extensions_mut().insert(client);
    next.run(request).await
}

impl Client {
    fn behind(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> Self {
        let is_trusted = |address: IpAddr| proxies.iter().any(|range| range.contains(&address));
        let items = |name| {
            let lines = headers.get_all(name).iter().map(|line| line.to_str().unwrap_or_default());
            lines.flat_map(|line| line.split(',')).map(str::trim)
        };
        // The browser itself names the scheme of the page that posts a login, whatever lies between us.
        let origin_is_https = items("origin").any(|origin| origin.starts_with("https://"));

        if !is_trusted(peer) {
            if headers.contains_key(FORWARDED_FOR) {
                static ADVICE: Once = Once::new();
                ADVICE.call_once(|| {
                    tracing::warn!(
                        "ignoring forwarded headers from {peer}; if that is your proxy, add it to TRUSTED_PROXIES"
                    );
                });
            }
            return Self { address: peer, https: origin_is_https };
        }
        // Each proxy appends its own peer, so the list is true only from its end back to the first stranger.
        let mut address = peer;
        for hop in items(FORWARDED_FOR).rev().map_while(parse_hop) {
            address = hop;
            if !is_trusted(hop) {
                break;
            }
        }
        let forwarded_https =
            items("x-forwarded-proto").next().is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"));
        Self { address, https: origin_is_https || forwarded_https }
    }
}

fn parse_hop(text: &str) -> Option<IpAddr> {
    let address = text.parse().or_else(|_| text.parse().map(|socket: SocketAddr| socket.ip()));
    address.ok().map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded_for: &str) -> (String, bool) {
        let mut headers = HeaderMap::new();
        headers.insert(FORWARDED_FOR, forwarded_for.parse().unwrap());
        headers.insert("x-forwarded-proto", "https".parse().unwrap());
        let client = Client::behind(peer.parse().unwrap(), &headers, &["198.51.100.0/24".parse().unwrap()]);
        (client.address.to_string(), client.https)
    }

    #[test]
    fn a_strangers_forwarded_headers_count_for_nothing() {
        assert_eq!(client("192.0.2.1", "192.0.2.99"), ("192.0.2.1".into(), false));
    }

    #[test]
    fn the_visitor_is_the_last_hop_that_is_not_a_proxy() {
        assert_eq!(client("198.51.100.1", "192.0.2.99, 192.0.2.1, 198.51.100.2"), ("192.0.2.1".into(), true));
        assert_eq!(client("198.51.100.1", "[2001:db8::1]:4711").0, "2001:db8::1");
    }

    #[test]
    fn nothing_is_believed_beyond_a_hop_that_cannot_be_read() {
        assert_eq!(client("198.51.100.1", "192.0.2.99, unknown").0, "198.51.100.1");
    }
}
