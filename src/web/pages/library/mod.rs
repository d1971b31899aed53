//! The library's pages: a table for each kind, an entry's form, saved parties and scenarios, import and print.

mod entry;
mod list;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::response::Redirect;
use axum::routing::get;
use serde::Deserialize;

use super::Pages;
use crate::app::library::saved::{Saved, Shelf};
use crate::app::{App, AppError};
use crate::engine::names::title_for;
use crate::engine::rulebook::FIGHTERS;
use crate::engine::{Ruleset, Spec};
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};
use crate::workspace::Workspace;

pub fn routes() -> Routes {
    let saved = |shelf| get(move |app, layout, system| saved(app, layout, system, shelf));
    Routes::new()
        .page(Access::Owner, "/library", get(async |app, Query(asked)| to_fighters(app, &asked)))
        .page(Access::Owner, "/library/{system}", get(async |app, Path(asked)| to_fighters(app, &asked)))
        .page(Access::Owner, "/library/{system}/import", get(import))
        .page(Access::Owner, "/library/{system}/parties", saved(Shelf::Parties))
        .page(Access::Owner, "/library/{system}/scenarios", saved(Shelf::Scenarios))
        .page(Access::Owner, "/library/{system}/{kind}", get(list::show))
        // No key has a hyphen, so this hides no entry.
        .page(Access::Owner, "/library/{system}/{kind}/new-entry", get(entry::new))
        .page(Access::Owner, "/library/{system}/{kind}/{key}", get(entry::show))
        .page(Access::Guest, "/print", get(async |layout: Layout| PrintPage { layout: layout.titled("Stat blocks") }))
}

#[derive(Deserialize)]
pub struct AskedSystem {
    pub system: Option<String>,
}

impl AskedSystem {
    pub fn ruleset(&self, app: &App) -> Result<Ruleset, AppError> {
        self.system.as_ref().map_or_else(|| Ok(app.workspace().rulesets().first().clone()), |key| app.ruleset(key))
    }
}

pub struct Link {
    pub label: String,
    pub href: String,
    pub is_current: bool,
}

/// A link for each system, to the address that `href` gives for it.
pub fn system_links(workspace: &Workspace, current: &Spec, href: impl Fn(&Spec) -> String) -> Vec<Link> {
    let link =
        |spec: &Spec| Link { label: spec.title.to_owned(), href: href(spec), is_current: spec.key == current.key };
    workspace.rulesets().iter().map(|system| link(system.spec())).collect()
}

/// What `templates/library/frame.html` needs.
struct Frame {
    system: String,
    systems: Vec<Link>,
    tabs: Vec<Link>,
}

impl Frame {
    fn new(app: &App, ruleset: &Ruleset, current: &str) -> Self {
        let spec = ruleset.spec();
        let others = [Shelf::Parties.key(), Shelf::Scenarios.key(), "import"];
        let tab = |(key, label): (&str, String)| Link {
            label,
            href: format!("/library/{}/{key}", spec.key),
            is_current: key == current,
        };
        let kinds = spec.library.iter().map(|kind| (kind.key.as_str(), kind.title.to_owned()));
        let counterpart = |other: &Spec| {
            let has_tab = other.kind(current).is_some() || others.contains(&current);
            format!("/library/{}/{}", other.key, if has_tab { current } else { FIGHTERS })
        };
        Self {
            system: spec.key.clone(),
            systems: system_links(&app.workspace(), spec, counterpart),
            tabs: kinds.chain(others.map(|key| (key, title_for(key)))).map(tab).collect(),
        }
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "library/saved.html")]
struct SavedPage {
    layout: Layout,
    frame: Frame,
    shelf: Shelf,
    saved: Vec<Saved>,
}

#[derive(Template, WebTemplate)]
#[template(path = "library/import.html")]
struct ImportPage {
    layout: Layout,
    frame: Frame,
    spec: Spec,
}

#[derive(Template, WebTemplate)]
#[template(path = "library/print.html")]
struct PrintPage {
    layout: Layout,
}

pub fn published(_: &Workspace) -> Pages {
    vec![("/print".to_owned(), PrintPage { layout: Layout::published("/print").titled("Stat blocks") }.to_string())]
}

fn to_fighters(State(app): State<App>, asked: &AskedSystem) -> Result<Redirect, AppError> {
    Ok(Redirect::to(&format!("/library/{}/{FIGHTERS}", asked.ruleset(&app)?.spec().key)))
}

async fn saved(
    State(app): State<App>,
    layout: Layout,
    Path(system): Path<String>,
    shelf: Shelf,
) -> Result<SavedPage, AppError> {
    let frame = Frame::new(&app, &app.ruleset(&system)?, shelf.key());
    let system = frame.system.clone();
    let saved = app.blocking(move |app| Ok(app.saved_on(shelf, &system))).await?;
    Ok(SavedPage { layout: layout.titled(title_for(shelf.key())), frame, shelf, saved })
}

async fn import(State(app): State<App>, layout: Layout, Path(system): Path<String>) -> Result<ImportPage, AppError> {
    let ruleset = app.ruleset(&system)?;
    Ok(ImportPage {
        layout: layout.titled("Import"),
        frame: Frame::new(&app, &ruleset, "import"),
        spec: ruleset.system().spec().clone(),
    })
}
