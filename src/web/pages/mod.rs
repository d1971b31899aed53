//! The pages, a file for each feature, mirrored by `templates/`. They only show: changes go through the API.

mod login;

use super::Routes;

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
        .merge(login::routes())
}
