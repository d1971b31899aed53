//! Extractors that stand in for axum's, so that a refusal names the faulty field like any other error.

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::app::AppError;
use crate::engine::Problems;
use crate::studio::Download;

/// The request's body as it came.
pub struct Body(pub Bytes);

/// A JSON body, whatever its stated media type, and also a JSON answer.
pub struct Json<T>(pub T);

/// A JSON body that may be left out.
pub struct OptionalJson<T>(pub T);

pub struct Path<T>(pub T);

pub struct Query<T>(pub T);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = BytesRejection;

    async fn from_request(request: Request, state: &S) -> Result<Self, BytesRejection> {
        Bytes::from_request(request, state).await.map(Self)
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Json<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let Body(bytes) = Body::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        parse_json(&bytes).map(Self).map_err(IntoResponse::into_response)
    }
}

impl<S: Send + Sync, T: DeserializeOwned + Default> FromRequest<S> for OptionalJson<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let Body(bytes) = Body::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        let given = if bytes.trim_ascii().is_empty() { Ok(None) } else { parse_json::<Option<T>>(&bytes) };
        given.map(|given| Self(given.unwrap_or_default())).map_err(IntoResponse::into_response)
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let headers =
            [(header::CONTENT_TYPE, self.media_type().to_owned()), (header::CONTENT_DISPOSITION, self.disposition())];
        (headers, self.contents).into_response()
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Path<T> {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, AppError> {
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(path) => Ok(Self(path.0)),
            Err(rejection) if rejection.status().is_server_error() => Err(AppError::internal(rejection)),
            Err(rejection) => Err(AppError::NotFound(format!("There is nothing at this address. {rejection}."))),
        }
    }
}

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, AppError> {
        axum::extract::Query::try_from_uri(&parts.uri).map(|query| Self(query.0)).map_err(|rejection| {
            let cause = std::error::Error::source(&rejection).map(ToString::to_string).unwrap_or_default();
            let (path, reason) = cause.split_once(": ").unwrap_or(("", &cause));
            Problems::unreadable(path, reason).into()
        })
    }
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, AppError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let value: serde_json::Value = serde_json::from_slice(bytes)
        .map_err(|error| AppError::Malformed(format!("The body is not valid JSON: {error}.")))?;
    Ok(Problems::deserialize(&value)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    struct Party {
        size: u32,
    }

    #[test]
    fn a_refusal_names_the_field() {
        let refusal = |json: &str| parse_json::<Vec<Party>>(json.as_bytes()).unwrap_err().to_string();
        assert!(refusal("[{}]").contains("[0].size"));
        let message = refusal(r#"[{"size": 2.5}]"#);
        assert!(message.contains("[0].size") && message.contains("a whole number"), "{message}");
        assert!(refusal("[\n{").contains("line 2"));
    }

    #[test]
    fn a_byte_order_mark_is_ignored() {
        assert_eq!(parse_json::<Party>("\u{feff}{\"size\": 3}".as_bytes()).unwrap().size, 3);
    }
}
