//! The list of games, the editor of one game's file, and the reference for writing in it.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use serde_json::json;

use super::Pages;
use super::library::AskedSystem;
use crate::app::games::{GameView, view};
use crate::app::{App, AppError, Visitor};
use crate::engine::language;
use crate::playtester::markdown;
use crate::studio::Studio;
use crate::studio::writing::keywords;
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};
use crate::workspace::Workspace;

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/games", get(list)).page(Access::Owner, "/games/{key}", get(show)).page(
        Access::Guest,
        "/language",
        get(reference),
    )
}

#[derive(Template, WebTemplate)]
#[template(path = "games/list.html")]
struct ListPage {
    layout: Layout,
    own: Vec<GameView>,
    shipped: Vec<GameView>,
}

#[derive(Template, WebTemplate)]
#[template(path = "games/game.html")]
struct GamePage {
    layout: Layout,
    game: GameView,
    keywords: Vec<&'static str>,
}

#[derive(Template, WebTemplate)]
#[template(path = "games/language.html")]
struct ReferencePage {
    layout: Layout,
    html: String,
}

async fn list(State(app): State<App>, layout: Layout) -> Result<ListPage, AppError> {
    let (own, shipped) = app.blocking(|app| Ok(app.games())).await?.into_iter().partition(|game| game.is_own);
    Ok(ListPage { layout: layout.titled("Games"), own, shipped })
}

async fn show(State(app): State<App>, layout: Layout, Path(key): Path<String>) -> Result<GamePage, AppError> {
    let game = app.game(&key)?;
    if game.source.is_none() {
        return Err(AppError::NotFound(format!("{} is not a game file. Its rules are on the Rules page.", game.title)));
    }
    Ok(GamePage { layout: layout.titled(&game.title), game, keywords: keywords() })
}

/// For the rules of one game, or without a `system` for a game's file.
async fn reference(
    State(app): State<App>,
    layout: Layout,
    visitor: Visitor,
    Query(asked): Query<AskedSystem>,
) -> Result<ReferencePage, AppError> {
    let text = match asked.system {
        Some(system) => {
            app.in_studio(visitor, move |studio| studio.primer(&json!({"system": system}))).await?.reference
        }
        None => language::reference(true),
    };
    Ok(reference_page(layout, &text))
}

fn reference_page(layout: Layout, text: &str) -> ReferencePage {
    ReferencePage { layout: layout.titled("The rule language"), html: markdown::to_html(text) }
}

pub fn published(workspace: &Workspace) -> Pages {
    let (layout, studio) = (|| Layout::published("/rules"), Studio { rulesets: workspace.rulesets().clone() });
    let mut pages = vec![("/language".to_owned(), reference_page(layout(), &language::reference(true)).to_string())];
    for key in workspace.rulesets().iter().map(|ruleset| &ruleset.spec().key) {
        if let Ok(primer) = studio.primer(&json!({"system": key})) {
            pages.push((format!("/language?system={key}"), reference_page(layout(), &primer.reference).to_string()));
        }
        if let Some(game) = view(workspace, key).ok().filter(|game| game.source.is_some()) {
            let (layout, game) = (layout().titled(&game.title), GameView { is_own: false, ..game });
            pages.push((format!("/games/{key}"), GamePage { layout, game, keywords: keywords() }.to_string()));
        }
    }
    pages
}
