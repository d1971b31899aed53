//! The playtester's home, the page of one analysis, and the editor of prompts.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;

use crate::app::playtester::{AnalysisView, PromptView};
use crate::app::{App, AppError};
use crate::playtester::prompts::{DEFAULT_KEY, PLACEHOLDERS};
use crate::web::extract::Path;
use crate::web::{Access, Layout, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .page(Access::Owner, "/playtester", get(home))
        .page(Access::Owner, "/playtester/new-prompt", get(new_prompt))
        .page(Access::Owner, "/analyses/{id}", get(analysis))
        .page(Access::Owner, "/prompts/{key}", get(prompt))
}

#[derive(Template, WebTemplate)]
#[template(path = "playtester/home.html")]
struct Home {
    layout: Layout,
    prompts: Vec<PromptView>,
}

#[derive(Template, WebTemplate)]
#[template(path = "playtester/analysis.html")]
struct AnalysisPage {
    layout: Layout,
    analysis: AnalysisView,
    /// An analysis outlasts the run that it is about.
    has_run: bool,
}

#[derive(Template, WebTemplate)]
#[template(path = "playtester/prompt.html")]
struct PromptPage {
    layout: Layout,
    /// For a new prompt, the one that it starts from.
    prompt: PromptView,
    is_new: bool,
}

async fn home(State(app): State<App>, layout: Layout) -> Result<Home, AppError> {
    Ok(Home { layout: layout.titled("Playtester"), prompts: app.blocking(|app| Ok(app.prompts())).await? })
}

async fn analysis(State(app): State<App>, layout: Layout, Path(id): Path<String>) -> Result<AnalysisPage, AppError> {
    app.blocking(move |app| {
        let analysis = app.analysis_view(&id)?;
        let has_run = app.run_summary(&analysis.run.id).is_ok();
        Ok(AnalysisPage { layout: layout.titled(format!("Playtester on {}", analysis.run.title)), analysis, has_run })
    })
    .await
}

async fn prompt(State(app): State<App>, layout: Layout, Path(key): Path<String>) -> Result<PromptPage, AppError> {
    let prompt = app.blocking(move |app| app.prompt(&key)).await?;
    Ok(PromptPage { layout: layout.titled(&prompt.title), prompt, is_new: false })
}

async fn new_prompt(State(app): State<App>, layout: Layout) -> Result<PromptPage, AppError> {
    let prompt = app.blocking(|app| app.prompt(DEFAULT_KEY)).await?;
    Ok(PromptPage { layout: layout.titled("New prompt"), prompt, is_new: true })
}
