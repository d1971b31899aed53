//! The form for one entry, new or existing.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Frame;
use crate::app::library::entry::{Address, Entry, Standing};
use crate::app::library::kind_of;
use crate::app::{App, AppError};
use crate::engine::Ruleset;
use crate::engine::rulebook::{ABILITIES, FIGHTERS, LibraryKind};
use crate::engine::ruleset::name_of;
use crate::web::Layout;
use crate::web::extract::{Path, Query};
use crate::workspace::User;

const MOST_USERS_SHOWN: usize = 30;

#[derive(Template, WebTemplate)]
#[template(path = "library/entry.html")]
pub struct EntryPage {
    layout: Layout,
    frame: Frame,
    kind: LibraryKind,
    /// None for a new one.
    entry: Option<Entry>,
    data: Value,
}

#[derive(Deserialize)]
pub struct Start {
    /// The key of the entry that a new one starts from.
    copy: Option<String>,
}

pub async fn show(State(app): State<App>, layout: Layout, Path(at): Path<Address>) -> Result<EntryPage, AppError> {
    let page = move |app: &App| {
        let entry = app.library_entry(&at)?;
        let mut page = EntryPage::new(app, layout.titled(name_of(&entry.values)), &app.ruleset(&at.system)?, &at.kind)?;
        page.data["entry"] = json!(entry);
        Ok(EntryPage { entry: Some(entry), ..page })
    };
    app.blocking(page).await
}

pub async fn new(
    State(app): State<App>,
    layout: Layout,
    Path((system, kind)): Path<(String, String)>,
    Query(start): Query<Start>,
) -> Result<EntryPage, AppError> {
    let page = move |app: &App| {
        let ruleset = app.ruleset(&system)?;
        let title = format!("New {}", kind_of(&ruleset, &kind)?.singular);
        let mut page = EntryPage::new(app, layout.titled(title), &ruleset, &kind)?;
        if let Some(key) = start.copy {
            page.data["copy"] = json!(app.library_entry(&Address { system, kind, key })?.values);
        }
        Ok(page)
    };
    app.blocking(page).await
}

impl EntryPage {
    fn new(app: &App, layout: Layout, ruleset: &Ruleset, kind: &str) -> Result<Self, AppError> {
        let kind = kind_of(ruleset, kind)?.clone();
        let names = |kind: &LibraryKind| -> (String, Value) {
            let entries = ruleset.library(&kind.key).iter();
            (
                kind.key.clone(),
                entries
                    .map(|(key, entry)| (key, json!({"name": name_of(entry), "source": entry.get("source")})))
                    .collect(),
            )
        };
        // No entry refers to a fighter, and there may be thousands.
        let library: Value = ruleset.spec().library.iter().filter(|kind| kind.key != FIGHTERS).map(names).collect();
        let data = json!({"system": ruleset.spec().key, "kind": kind, "library": library});
        Ok(Self { layout, frame: Frame::new(app, ruleset, &kind.key), kind, entry: None, data })
    }

    fn is_fighter(&self) -> bool {
        self.kind.key == FIGHTERS
    }

    fn is_ability(&self) -> bool {
        self.kind.key == ABILITIES
    }

    fn user_href(&self, user: &User) -> String {
        match user.item.split('.').collect::<Vec<_>>().as_slice() {
            [system, "library", kind, key] => format!("/library/{system}/{kind}/{key}"),
            [system, "house_rules", key] => format!("/rules/{system}#house_rule-{key}"),
            [shelf @ ("parties" | "scenarios"), key] => format!("/library/{}/{shelf}#{key}-saved", self.frame.system),
            _ => "/targets".to_owned(),
        }
    }
}
