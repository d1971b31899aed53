//! The pages, a file for each feature, mirrored by `templates/`. They only show: changes go through the API.

mod login;
mod runs;
mod simulator;

use super::Routes;

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
        .merge(login::routes())
        .merge(runs::routes())
        .merge(simulator::routes())
}
