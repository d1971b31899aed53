//! How a failure is shown: as RFC 9457 problem details under `/api`, and as a page elsewhere.

use std::time::Duration;

use askama::Template;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Access, Layout, access, is_api};
use crate::app::AppError;
use crate::engine;
use crate::store::StoreError;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";
const OUR_FAULT: &str = "Something went wrong on the server. Its log has the details.";

/// Why a request failed.
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = ProblemDetails)]
pub(super) struct Problem {
    /// The name of the HTTP status.
    title: &'static str,
    status: u16,
    /// What went wrong and how to mend it.
    pub detail: String,
    /// Every faulty field of the input.
    #[schema(inline)]
    errors: Vec<engine::Problem>,
    #[serde(skip)]
    retry_after: Option<Duration>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or("Error");
        Self { title, status: status.as_u16(), detail: detail.into(), errors: Vec::new(), retry_after: None }
    }

    /// For a failure that axum or a layer answered with a bare status.
    pub fn of_status(status: StatusCode) -> Self {
        let detail = match status {
            StatusCode::NOT_FOUND => "There is nothing at this address.",
            StatusCode::METHOD_NOT_ALLOWED => "This address does not take that method. See the Allow header.",
            StatusCode::PAYLOAD_TOO_LARGE => "The request is too large. Most routes take up to 2 MiB.",
            _ if status.is_server_error() => OUR_FAULT,
            _ => "The request could not be read.",
        };
        Self::new(status, detail)
    }
}

impl From<AppError> for Problem {
    fn from(error: AppError) -> Self {
        let stated = |status| Self::new(status, error.to_string());
        match &error {
            AppError::Invalid(problems) => {
                Self { errors: problems.iter().cloned().collect(), ..stated(StatusCode::UNPROCESSABLE_ENTITY) }
            }
            AppError::Malformed(_) => stated(StatusCode::BAD_REQUEST),
            AppError::NotFound(_) => stated(StatusCode::NOT_FOUND),
            AppError::Conflict(_) | AppError::Storage(StoreError::AlreadyExists) => stated(StatusCode::CONFLICT),
            AppError::Forbidden(_) => stated(StatusCode::FORBIDDEN),
            AppError::TooMany { retry_after, .. } => {
                Self { retry_after: Some(*retry_after), ..stated(StatusCode::TOO_MANY_REQUESTS) }
            }
            AppError::Busy { retry_after, .. } => {
                Self { retry_after: Some(*retry_after), ..stated(StatusCode::SERVICE_UNAVAILABLE) }
            }
            AppError::Storage(StoreError::Locked) => {
                Self { retry_after: Some(Duration::from_secs(5)), ..stated(StatusCode::SERVICE_UNAVAILABLE) }
            }
            AppError::Internal(_)
            | AppError::Storage(StoreError::Database(_) | StoreError::File(_) | StoreError::Json(_)) => {
                tracing::error!(%error, "a request failed");
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, OUR_FAULT)
            }
            AppError::Storage(_) => {
                tracing::error!(%error, "the store failed");
                stated(StatusCode::INSUFFICIENT_STORAGE)
            }
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, [(header::CONTENT_TYPE, PROBLEM_JSON)], axum::Json(&self)).into_response();
        if let Some(wait) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().max(1).into());
        }
        response.extensions_mut().insert(self);
        response
    }
}

impl IntoResponse for AppError {
    fn into_response(self) -> Response {
        Problem::from(self).into_response()
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    layout: Layout,
    problem: Problem,
}

/// Gives every failure the form that its asker reads, whichever handler or layer it came from.
pub(super) async fn present(layout: Layout, request: Request, next: Next) -> Response {
    let wants_json = is_api(request.uri().path());
    let response = next.run(request).await;
    let status = response.status();
    let media_type = response.headers().get(header::CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
    let wanted_type = if wants_json { PROBLEM_JSON } else { "text/html; charset=utf-8" };
    if status.as_u16() < 400 || media_type == wanted_type.as_bytes() {
        return response;
    }

    let (mut parts, _) = response.into_parts();
    let problem = parts.extensions.remove().unwrap_or_else(|| Problem::of_status(status));
    let body = if wants_json {
        serde_json::to_string(&problem).unwrap_or_default()
    } else {
        ErrorPage { layout: layout.titled(problem.title), problem }.to_string()
    };
    parts.headers.remove(header::CONTENT_LENGTH);
    parts.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(wanted_type));
    Response::from_parts(parts, body.into())
}

pub(super) async fn unknown_route(request: Request) -> Response {
    if is_api(request.uri().path()) && Access::granted(request.extensions()) != Access::Owner {
        return access::ask_for_login(request.uri());
    }
    StatusCode::NOT_FOUND.into_response()
}
