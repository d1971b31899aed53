//! Bounds the threads and the memory that guests' requests take, since the owner's need those too.
//!
//! A request has a place only while it is worked on, so a client that is slow to send or to read keeps nobody out.
//! What is on its way in or out is counted apart, by its size.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::connections::OwnersMark;
use super::errors::Problem;
use super::{BODY_LIMIT_BYTES, is_api};
use crate::app::jobs::holding;
use crate::app::{AppError, Visitor};

const REQUESTS_AT_ONCE: usize = 16;
const KIB: usize = 1024;
/// A body or an answer up to this size is never turned away for its size.
const SMALL_KIB: usize = 64;
/// A few bytes of JSON can make a library entry of ten thousand, so little is worked on at once.
const SMALL_BODIES_AT_ONCE_KIB: usize = 2 * SMALL_KIB;
const IN_TRANSIT_KIB: usize = 64 * 1024;

#[derive(Clone)]
pub(super) struct Room {
    places: Arc<Semaphore>,
    small_bodies: Arc<Semaphore>,
    large_body: Arc<Semaphore>,
    in_transit: Arc<Semaphore>,
    /// How long a body has to arrive, and then to get its turn.
    patience: Duration,
}

/// Part of an answer, which counts as in transit until it is sent.
struct Unsent {
    bytes: Bytes,
    _counted: OwnedSemaphorePermit,
}

pub(super) async fn admit(
    Extension(room): Extension<Room>,
    visitor: Visitor,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if visitor.is_owner() {
        request.extensions().get().into_iter().for_each(OwnersMark::set);
        return Ok(next.run(request).await);
    }
    let (head, body) = request.into_parts();
    let too_slow = |_| {
        let seconds = room.patience.as_secs();
        Problem::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("The request did not arrive in {seconds} seconds. Try again."),
        )
    };
    let (body, received) = timeout(room.patience, room.receive(body)).await.map_err(too_slow)??;
    // The owner has to be able to log in, whatever the crowd.
    let is_counted = is_api(head.uri.path()) || head.uri.path().starts_with("/shared/");
    let place = if is_counted { Some(room.place_for(body.len()).await?) } else { None };
    let response = holding((place, received), next.run(Request::from_parts(head, body.into()))).await;
    room.send(response).await
}

impl Room {
    pub fn new(patience: Duration) -> Self {
        let [places, small_bodies, large_body, in_transit] =
            [REQUESTS_AT_ONCE, SMALL_BODIES_AT_ONCE_KIB, 1, IN_TRANSIT_KIB].map(|size| Arc::new(Semaphore::new(size)));
        Self { places, small_bodies, large_body, in_transit, patience }
    }

    async fn receive(&self, body: Body) -> Result<(Vec<u8>, OwnedSemaphorePermit), Problem> {
        let (mut chunks, mut bytes, mut counted) = (body.into_data_stream(), Vec::new(), self.count(0, 0)?);
        while let Some(chunk) = chunks.next().await {
            bytes.extend_from_slice(&chunk.map_err(|_| Problem::of_status(StatusCode::BAD_REQUEST))?);
            if bytes.len() > BODY_LIMIT_BYTES {
                return Err(Problem::of_status(StatusCode::PAYLOAD_TOO_LARGE));
            }
            counted.merge(self.count(bytes.len(), counted.num_permits())?);
        }
        Ok((bytes, counted))
    }

    async fn place_for(&self, body_bytes: usize) -> Result<[OwnedSemaphorePermit; 2], AppError> {
        let (queue, share) = match body_bytes / KIB {
            size @ ..=SMALL_KIB => (&self.small_bodies, size as u32),
            _ => (&self.large_body, 1),
        };
        let turn = timeout(self.patience, Arc::clone(queue).acquire_many_owned(share)).await;
        let turn = turn.ok().and_then(Result::ok).ok_or_else(crowded)?;
        Ok([turn, Arc::clone(&self.places).try_acquire_owned().map_err(|_| crowded())?])
    }

    async fn send(self, response: Response) -> Result<Response, Problem> {
        let (head, body) = response.into_parts();
        let unsent = move |bytes: Bytes| {
            self.count(bytes.len(), 0).map(|counted| Bytes::from_owner(Unsent { bytes, _counted: counted }))
        };
        let body = if body.size_hint().exact().is_some() {
            unsent(axum::body::to_bytes(body, usize::MAX).await.map_err(AppError::internal)?)?.into()
        } else {
            Body::from_stream(body.into_data_stream().map(move |chunk| unsent(chunk?).map_err(axum::Error::new)))
        };
        Ok(Response::from_parts(head, body))
    }

    /// Counts so many bytes as in transit, of which `counted_kib` already are.
    fn count(&self, bytes: usize, counted_kib: usize) -> Result<OwnedSemaphorePermit, AppError> {
        let more = (bytes / KIB).saturating_sub(SMALL_KIB).min(IN_TRANSIT_KIB) - counted_kib;
        Arc::clone(&self.in_transit).try_acquire_many_owned(more as u32).map_err(|_| crowded())
    }
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn crowded() -> AppError {
    let message = "Too many guests are asking at once. Try again in a moment.".to_owned();
    AppError::TooMany { message, retry_after: Duration::from_secs(2) }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::io;

    use axum::Router;
    use axum::extract::Path;
    use axum::middleware::from_fn;
    use axum::routing::post;
    use futures_util::future::BoxFuture;
    use futures_util::{FutureExt, stream};
    use tower::ServiceExt;

    use super::*;
    use crate::web::Access;

    const MIB: usize = KIB * KIB;

    fn site(patience: Duration) -> Router {
        Router::new()
            .route("/api/bytes/{count}", post(async |Path(count): Path<usize>| vec![0_u8; count]))
            .route("/api/endless", post(std::future::pending::<()>))
            .route_layer(from_fn(admit))
            .layer(Extension(Room::new(patience)))
    }

    fn request(path: &str, body: impl Into<Body>) -> Request {
        Request::post(format!("/api/{path}")).body(body.into()).unwrap()
    }

    async fn status(site: &Router, request: Request) -> u16 {
        site.clone().oneshot(request).await.unwrap().status().as_u16()
    }

    /// A request that has got as far as it can, and is still under way.
    async fn under_way(site: &Router, request: Request) -> BoxFuture<'static, Result<Response, Infallible>> {
        let mut answer = site.clone().oneshot(request).boxed();
        tokio::task::yield_now().await;
        assert!(answer.as_mut().now_or_never().is_none());
        answer
    }

    #[tokio::test]
    async fn an_upload_that_drags_on_is_refused_however_steady() {
        let trickle = stream::repeat(()).then(|()| tokio::time::sleep(Duration::from_millis(5)));
        let body = Body::from_stream(trickle.map(|()| io::Result::Ok(" ")));
        assert_eq!(status(&site(Duration::from_millis(50)), request("bytes/0", body)).await, 408);
    }

    #[tokio::test]
    async fn a_crowd_of_guests_does_not_keep_the_owner_out() {
        let (site, mut crowd) = (site(Duration::from_secs(180)), Vec::new());
        for _ in 0..REQUESTS_AT_ONCE {
            crowd.push(under_way(&site, request("endless", ())).await);
        }
        assert_eq!(status(&site, request("bytes/0", ())).await, 429);
        let mut owners = request("bytes/0", ());
        owners.extensions_mut().insert(Access::Owner);
        assert_eq!(status(&site, owners).await, 200);
        crowd.pop();
        assert_eq!(status(&site, request("bytes/0", ())).await, 200);
    }

    #[tokio::test]
    async fn large_bodies_take_turns_and_small_ones_pass_them() {
        let site = site(Duration::from_secs(180));
        let first = under_way(&site, request("endless", vec![0; MIB])).await;
        let second = under_way(&site, request("bytes/0", vec![0; MIB])).await;
        assert_eq!(status(&site, request("bytes/0", vec![0; 10 * KIB])).await, 200);
        drop(first);
        assert_eq!(second.await.unwrap().status(), 200);
    }

    #[tokio::test]
    async fn answers_that_nobody_reads_hold_a_bounded_amount_and_stop_no_small_one() {
        let (site, large) = (site(Duration::from_secs(180)), format!("bytes/{}", 2 * MIB));
        let mut unread = Vec::new();
        for _ in 0..100 {
            unread.push(site.clone().oneshot(request(&large, ())).await.unwrap());
        }
        assert_eq!(unread.iter().filter(|answer| answer.status() == 200).count(), 33);
        assert_eq!(status(&site, request("bytes/50000", ())).await, 200);
        unread.clear();
        assert_eq!(status(&site, request(&large, ())).await, 200);
    }
}
