//! The JSON routes under `/api/v1`, a file for each feature. Handlers extract, call `app` and answer.

mod analyses;
mod games;
mod jobs;
mod lab;
mod language;
mod library;
mod prompts;
mod reports;
mod rules;
mod runs;
mod shelves;
mod simulate;
mod snapshots;
mod systems;
mod targets;
mod workspace;

use serde::Deserialize;
use utoipa::IntoParams;

use super::Routes;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Expecting {
    /// The revision that it had when it was read. If it has changed since, the answer is 409.
    revision: Option<String>,
}

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
        .merge(jobs::routes())
        .merge(lab::routes())
        .merge(prompts::routes())
        .merge(analyses::routes())
        .merge(reports::routes())
        .merge(runs::routes())
        .merge(library::routes())
        .merge(rules::routes())
        .merge(language::routes())
        .merge(games::routes())
        .merge(simulate::routes())
        .merge(systems::routes())
        .merge(workspace::routes())
        .merge(shelves::routes())
        .merge(snapshots::routes())
        .merge(targets::routes())
}
