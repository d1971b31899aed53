//! The Rules page, whose script builds its forms from the system's descriptors.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::response::Redirect;
use axum::routing::get;

use super::library::{AskedSystem, Link, system_links};
use crate::app::library::rules::EditableRules;
use crate::app::{App, AppError};
use crate::engine::Spec;
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/rules", get(to_system)).page(Access::Owner, "/rules/{system}", get(show))
}

#[derive(Template, WebTemplate)]
#[template(path = "rules.html")]
struct RulesPage {
    layout: Layout,
    spec: &'static Spec,
    systems: Vec<Link>,
    rules: EditableRules,
}

async fn to_system(Query(asked): Query<AskedSystem>) -> Result<Redirect, AppError> {
    Ok(Redirect::to(&address(asked.spec()?)))
}

async fn show(State(app): State<App>, layout: Layout, Path(asked): Path<AskedSystem>) -> Result<RulesPage, AppError> {
    let spec = asked.spec()?;
    let rules = app.blocking(|app| app.editable_rules(&spec.key)).await?;
    Ok(RulesPage { layout: layout.titled("Rules"), spec, systems: system_links(spec, address), rules })
}

fn address(spec: &Spec) -> String {
    format!("/rules/{}", spec.key)
}
