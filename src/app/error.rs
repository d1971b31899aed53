//! Every way that a user's request can fail. Each message is a whole sentence for that user, except `Internal`'s.

use std::fmt::Display;
use std::time::Duration;

use crate::engine::Problems;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    /// The input was read, and these fields are wrong.
    #[error("{0}")]
    Invalid(Problems),
    /// The input could not be read at all.
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    NotFound(String),
    /// The thing was changed meanwhile, or its state does not allow this.
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    Forbidden(String),
    /// This visitor has used up an allowance.
    #[error("{message}")]
    TooMany { message: String, retry_after: Duration },
    /// The server has no room for more work.
    #[error("{message}")]
    Busy { message: String, retry_after: Duration },
    #[error(transparent)]
    Storage(#[from] StoreError),
    /// A fault of ours. Its text is for the log alone.
    #[error("{0}")]
    Internal(String),
}

impl AppError {
    /// One faulty field.
    pub fn invalid(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Invalid(Problems::one(path.into(), message.into()))
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl From<Problems> for AppError {
    fn from(problems: Problems) -> Self {
        Self::Invalid(problems)
    }
}

impl From<rusqlite::Error> for AppError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(error.into())
    }
}
