//! The list of games, the editor of one game's file, and the reference for writing in it.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use serde_json::json;

use super::library::AskedSystem;
use crate::app::games::GameView;
use crate::app::writing::keywords;
use crate::app::{App, AppError, Visitor};
use crate::engine::language;
use crate::playtester::markdown;
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};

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
        Some(system) => app.blocking(move |app| app.primer(visitor, &json!({"system": system}))).await?.reference,
        None => language::reference(true),
    };
    Ok(ReferencePage { layout: layout.titled("The rule language"), html: markdown::to_html(&text) })
}
