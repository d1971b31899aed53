//! The history, the page of one run, and the page behind a shared link.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use serde_json::{Value, json};

use crate::app::runs::SIMULATION;
use crate::app::{App, AppError};
use crate::engine::{ENGINE_VERSION, figures, names};
use crate::report::ReportView;
use crate::store::runs::{RunFilter, RunPage, RunSummary};
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/history", get(history)).page(Access::Owner, "/runs/{id}", get(run)).page(
        Access::Open,
        "/shared/{token}",
        get(shared),
    )
}

#[derive(Template, WebTemplate)]
#[template(path = "runs/history.html")]
struct HistoryPage {
    layout: Layout,
    filter: RunFilter,
    found: RunPage,
    kinds: Vec<String>,
    limit: String,
}

#[derive(Template, WebTemplate)]
#[template(path = "runs/run.html")]
struct OneRunPage {
    layout: Layout,
    run: RunSummary,
    /// The version that made the run, if it is not today's.
    other_engine: Option<u32>,
    not_kept: Option<&'static str>,
    /// Empty without the setting, which leaves a share link relative.
    public_url: String,
    data: Value,
}

#[derive(Template, WebTemplate)]
#[template(path = "runs/shared.html")]
struct SharedPage {
    layout: Layout,
    view: ReportView,
}

async fn history(
    State(app): State<App>,
    layout: Layout,
    Query(filter): Query<RunFilter>,
) -> Result<HistoryPage, AppError> {
    app.blocking(move |app| {
        let (found, kinds) = (app.runs(&filter)?, app.kinds_of_run()?);
        let limit = figures::count(app.config.history_limit.into());
        Ok(HistoryPage { layout: layout.titled("History"), filter, found, kinds, limit })
    })
    .await
}

async fn run(State(app): State<App>, layout: Layout, Path(id): Path<String>) -> Result<OneRunPage, AppError> {
    app.blocking(move |app| {
        let run = app.stored_run(&id)?;
        let job = if run.summary.kind == SIMULATION { "simulate" } else { &run.summary.kind };
        let data = json!({
            "id": id,
            "engine_version": run.engine_version,
            "job": job,
            "not_kept": run.not_kept,
            "points": run.result["points"],
            "answers": run.result["answers"],
            "request": run.request,
            "asked": run.result["request"]["scenario"],
            "scenario": run.scenario,
            "view": run.report.view(),
        });
        let other_engine = Some(run.engine_version).filter(|&version| version != ENGINE_VERSION);
        let public_url = app.config.public_url.clone().unwrap_or_default();
        let layout = layout.titled(&run.summary.title);
        Ok(OneRunPage { layout, run: run.summary, other_engine, not_kept: run.not_kept, public_url, data })
    })
    .await
}

async fn shared(State(app): State<App>, layout: Layout, Path(token): Path<String>) -> Result<SharedPage, AppError> {
    let view = app.blocking(move |app| Ok(app.shared_report(&token)?.view())).await?;
    Ok(SharedPage { layout: layout.titled(&view.title), view })
}

impl HistoryPage {
    fn count(&self) -> String {
        format!("{} run{}", figures::count(self.found.total.into()), if self.found.total == 1 { "" } else { "s" })
    }
}
