//! The simulator. The page is a frame that its scripts fill from the API.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;

use crate::app::catalog::SystemSummary;
use crate::app::{App, Visitor};
use crate::lab::Experiment;
use crate::web::{Access, Layout, Routes};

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
    SimulatorPage { layout: layout.titled("Simulator"), systems: app.systems(visitor) }
}
