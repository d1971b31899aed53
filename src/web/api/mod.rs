//! The JSON routes under `/api/v1`, a file for each feature. Handlers extract, call `app` and answer.

use super::Routes;

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
}
