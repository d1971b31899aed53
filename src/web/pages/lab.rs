//! The Lab: a list of the experiments, and a page for each whose scripts fill in its form and result.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use serde::Serialize;
use serde_json::Value;

use super::Pages;
use crate::app::{App, AppError};
use crate::lab::Experiment;
use crate::web::extract::Path;
use crate::web::{Access, Layout, Routes};
use crate::workspace::{Workspace, presets_for};

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/lab", get(index)).page(Access::Owner, "/lab/{experiment}", get(show))
}

#[derive(Template, WebTemplate)]
#[template(path = "lab/index.html")]
struct IndexPage {
    layout: Layout,
}

#[derive(Template, WebTemplate)]
#[template(path = "lab/experiment.html")]
struct ExperimentPage {
    layout: Layout,
    experiment: Experiment,
    starts: Vec<Start>,
}

/// A scenario that an experiment can start from.
#[derive(Serialize)]
struct Start {
    key: String,
    group: String,
    title: String,
    scenario: Value,
}

async fn index(layout: Layout) -> IndexPage {
    IndexPage { layout: layout.titled("Lab") }
}

async fn show(State(app): State<App>, layout: Layout, Path(key): Path<String>) -> Result<ExperimentPage, AppError> {
    let experiment =
        Experiment::named(&key).ok_or_else(|| AppError::NotFound("There is no such experiment.".into()))?;
    Ok(experiment_page(&app.workspace(), layout, experiment))
}

pub fn published(workspace: &Workspace) -> Pages {
    let layout = || Layout::published("/lab");
    let of_experiment =
        |it: Experiment| (format!("/lab/{}", it.key()), experiment_page(workspace, layout(), it).to_string());
    let index = ("/lab".to_owned(), IndexPage { layout: layout().titled("Lab") }.to_string());
    Experiment::ALL.map(of_experiment).into_iter().chain([index]).collect()
}

fn experiment_page(workspace: &Workspace, layout: Layout, experiment: Experiment) -> ExperimentPage {
    let saved = workspace.scenarios().iter().map(|(key, saved)| Start {
        key: format!("saved/{key}"),
        group: "Saved scenarios".to_owned(),
        title: saved.name.clone(),
        scenario: saved.scenario.clone(),
    });
    let presets = workspace.rulesets().iter().flat_map(|ruleset| {
        presets_for(ruleset).into_iter().map(|preset| Start {
            key: format!("{}/{}", ruleset.spec().key, preset.key),
            group: format!("{}: {}", ruleset.spec().title, preset.group),
            title: preset.title,
            scenario: preset.scenario,
        })
    });
    ExperimentPage { layout: layout.titled(experiment.title()), experiment, starts: saved.chain(presets).collect() }
}
