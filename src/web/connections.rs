//! Accepts connections, and closes those whose client has gone silent or has stopped reading.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;

use super::PATIENCE;

const LARGEST_HEAD_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy)]
pub struct Connections {
    /// With this many open, a new one takes the place of the oldest that the owner has not used.
    most: usize,
    /// How long a client has to send a request's head, or to take more of an answer.
    patience: Duration,
}

/// Every request carries its connection's as an extension.
#[derive(Clone, Default)]
pub(super) struct OwnersMark(Arc<AtomicBool>);

impl OwnersMark {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Connections {
    /// It leaves room for the database within the usual limit of 1,024 open files.
    pub const USUAL: Self = Self { most: 768, patience: PATIENCE };

    /// Returns after `shutdown`, once the requests under way are answered.
    pub async fn serve(self, mut listener: TcpListener, router: Router, shutdown: CancellationToken) {
        let mut open: VecDeque<(OwnersMark, JoinHandle<()>)> = VecDeque::new();
        while let Some((stream, peer)) = shutdown.run_until_cancelled(Listener::accept(&mut listener)).await {
            open.retain(|(_, task)| !task.is_finished());
            let oldest = open.iter().position(|(mark, _)| !mark.is_set()).filter(|_| open.len() >= self.most);
            if let Some((_, task)) = oldest.and_then(|place| open.remove(place)) {
                task.abort();
                task.await.ok();
            }
            let mark = OwnersMark::default();
            let task = tokio::spawn(self.converse(stream, peer, mark.clone(), router.clone(), shutdown.clone()));
            open.push_back((mark, task));
        }
        drop(listener);
        for (_, task) in open {
            task.await.ok();
        }
    }

    async fn converse(
        self,
        stream: TcpStream,
        peer: SocketAddr,
        mark: OwnersMark,
        router: Router,
        shutdown: CancellationToken,
    ) {
        // Streamed answers come in small pieces, which must not wait for each other.
        stream.set_nodelay(true).ok();
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(self.patience));
        let router = TowerToHyperService::new(router);
        let service = service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            request.extensions_mut().insert(mark.clone());
            router.call(request)
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(self.patience).max_buf_size(LARGEST_HEAD_BYTES);
        let mut connection = pin!(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
        if shutdown.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            connection.await.ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use axum::Extension;
    use axum::body::{Body, Bytes};
    use axum::routing::get;
    use futures_util::stream;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    const HALF_A_HEAD: &str = "GET / HTTP/1.1\r\nHost: la";
    /// A passing test never waits for it.
    const NEVER: Duration = Duration::from_secs(180);

    async fn start(connections: Connections, router: Router) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(connections.serve(listener, router, CancellationToken::new()));
        address
    }

    async fn send(address: SocketAddr, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(text.as_bytes()).await.unwrap();
        stream
    }

    async fn is_answered(stream: &mut TcpStream, path: &str) -> bool {
        stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: lab.test\r\n\r\n").as_bytes()).await.unwrap();
        let mut answer = [0; 1024];
        stream.read(&mut answer).await.is_ok() && answer.starts_with(b"HTTP/1.1 200")
    }

    async fn wait_until_closed(mut stream: TcpStream) {
        tokio::time::timeout(NEVER, stream.read_to_end(&mut Vec::new())).await.unwrap().ok();
    }

    #[tokio::test]
    async fn a_client_that_sends_nothing_or_half_a_head_is_closed() {
        let address = start(Connections { most: 9, patience: Duration::from_millis(50) }, Router::new()).await;
        for text in ["", HALF_A_HEAD, "GET / HTTP/1.1\r\nHost: lab.test\r\n\r\n"] {
            wait_until_closed(send(address, text).await).await;
        }
    }

    #[tokio::test]
    async fn the_answer_to_a_client_that_stops_reading_is_dropped() {
        let dropped = CancellationToken::new();
        let token = dropped.clone();
        let endless = move || {
            let chunks = stream::unfold(token.clone().drop_guard(), async |guard| {
                Some((Ok::<_, Infallible>(Bytes::from_static(&[0; 1 << 16])), guard))
            });
            async { Body::from_stream(chunks) }
        };
        let connections = Connections { most: 9, patience: Duration::from_secs(1) };
        let address = start(connections, Router::new().route("/", get(endless))).await;
        let _unread = send(address, "GET / HTTP/1.1\r\nHost: lab.test\r\n\r\n").await;
        tokio::time::timeout(NEVER, dropped.cancelled()).await.unwrap();
    }

    #[tokio::test]
    async fn a_flood_of_connections_displaces_neither_a_newcomer_nor_the_owner() {
        let owners = get(async |Extension(mark): Extension<OwnersMark>| mark.set());
        let router = Router::new().route("/", get(async || ())).route("/owner", owners);
        let address = start(Connections { most: 4, patience: 2 * NEVER }, router).await;
        let mut owner = send(address, "").await;
        assert!(is_answered(&mut owner, "/owner").await);
        let mut flood = Vec::new();
        for _ in 0..20 {
            flood.push(send(address, HALF_A_HEAD).await);
        }
        assert!(is_answered(&mut send(address, "").await, "/").await);
        assert!(is_answered(&mut owner, "/").await);
        for stream in flood.drain(..18) {
            wait_until_closed(stream).await;
        }
    }
}
