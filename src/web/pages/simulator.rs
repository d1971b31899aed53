//! The simulator. The page is a frame that its scripts fill from the API.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;

use super::Pages;
use crate::app::{App, Visitor};
use crate::lab::Experiment;
use crate::studio::Studio;
use crate::studio::catalog::SystemSummary;
use crate::web::{Access, Layout, Routes};
use crate::workspace::Workspace;

pub fn routes() -> Routes {
    Routes::new().page(Access::Guest, "/", get(show))
}

#[derive(Template, WebTemplate)]
#[template(path = "simulator.html")]
struct SimulatorPage {
    layout: Layout,
    systems: Vec<SystemSummary>,
}

async fn show(State(app): State<App>, visitor: Visitor, layout: Layout) -> SimulatorPage {
    SimulatorPage { layout: layout.titled("Simulator"), systems: app.studio(visitor).systems() }
}

pub fn published(workspace: &Workspace) -> Pages {
    let systems = Studio { rulesets: workspace.rulesets().clone() }.systems();
    vec![("/".to_owned(), SimulatorPage { layout: Layout::published("/").titled("Simulator"), systems }.to_string())]
}
