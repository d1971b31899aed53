//! The pages, a file for each feature, mirrored by `templates/`. They only show: changes go through the API.

mod games;
mod journal;
mod lab;
mod library;
mod login;
mod playtester;
mod rules;
mod runs;
mod simulator;
mod snapshots;
mod targets;

use indexmap::IndexMap;

use super::Routes;
use crate::workspace::Workspace;

/// The HTML of pages, by their addresses.
type Pages = Vec<(String, String)>;

#[rustfmt::skip]
pub fn routes() -> Routes {
    Routes::new()
        .merge(lab::routes())
        .merge(library::routes())
        .merge(playtester::routes())
        .merge(login::routes())
        .merge(runs::routes())
        .merge(rules::routes())
        .merge(games::routes())
        .merge(simulator::routes())
        .merge(snapshots::routes())
        .merge(journal::routes())
        .merge(targets::routes())
}

/// The pages of a static site.
pub fn published(workspace: &Workspace) -> IndexMap<String, String> {
    let each = [simulator::published, lab::published, rules::published, games::published, library::published];
    each.into_iter().flat_map(|pages| pages(workspace)).collect()
}
