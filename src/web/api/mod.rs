//! The JSON routes under `/api/v1`, a file for each feature. Handlers extract, call `app` and answer.

mod simulate;
mod systems;

use super::Routes;

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
        .merge(simulate::routes())
        .merge(systems::routes())
}
