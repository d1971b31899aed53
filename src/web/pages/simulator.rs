//! The simulator. The page is a frame that its scripts fill from the API.

use askama::Template;
use askama_web::WebTemplate;
use axum::routing::get;

use crate::app::catalog::{self, SystemSummary};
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

async fn show(layout: Layout) -> SimulatorPage {
    SimulatorPage { layout: layout.titled("Simulator"), systems: catalog::systems() }
}
