//! The JSON routes under `/api/v1`, a file for each feature. Handlers extract, call `app` and answer.

mod reports;
mod runs;
mod simulate;
mod systems;

use super::Routes;

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
        .merge(reports::routes())
        .merge(runs::routes())
        .merge(simulate::routes())
        .merge(systems::routes())
}
