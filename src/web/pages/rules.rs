//! The Rules page, whose script builds its forms from the system's descriptors.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::response::Redirect;
use axum::routing::get;

use super::Pages;
use super::library::{AskedSystem, Link, system_links};
use crate::app::library::rules::EditableRules;
use crate::app::{App, AppError};
use crate::engine::{Ruleset, Spec};
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};
use crate::workspace::Workspace;

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/rules", get(to_system)).page(Access::Owner, "/rules/{system}", get(show))
}

#[derive(Template, WebTemplate)]
#[template(path = "rules.html")]
struct RulesPage {
    layout: Layout,
    spec: Spec,
    is_a_file: bool,
    systems: Vec<Link>,
    rules: EditableRules,
}

async fn to_system(State(app): State<App>, Query(asked): Query<AskedSystem>) -> Result<Redirect, AppError> {
    Ok(Redirect::to(&address(asked.ruleset(&app)?.spec())))
}

async fn show(State(app): State<App>, layout: Layout, Path(asked): Path<AskedSystem>) -> Result<RulesPage, AppError> {
    app.blocking(move |app| Ok(page(&app.workspace(), &asked.ruleset(app)?, layout))).await
}

pub fn published(workspace: &Workspace) -> Pages {
    let html = |ruleset| page(workspace, ruleset, Layout::published("/rules")).to_string();
    let of_each = workspace.rulesets().iter().map(|ruleset| (address(ruleset.spec()), html(ruleset)));
    of_each.chain([("/rules".to_owned(), html(workspace.rulesets().first()))]).collect()
}

fn page(workspace: &Workspace, ruleset: &Ruleset, layout: Layout) -> RulesPage {
    let (spec, is_a_file) = (ruleset.spec().clone(), ruleset.system().source().is_some());
    let (systems, rules) = (system_links(workspace, &spec, address), EditableRules::of(workspace, ruleset));
    RulesPage { layout: layout.titled("Rules"), spec, is_a_file, systems, rules }
}

fn address(spec: &Spec) -> String {
    format!("/rules/{}", spec.key)
}
