//! The journal of edits.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use serde::Deserialize;

use crate::app::{App, AppError};
use crate::store::journal::JournalEntry;
use crate::web::extract::Query;
use crate::web::{Access, Layout, Routes};

const ENTRIES_A_PAGE: u32 = 50;

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/journal", get(show))
}

#[derive(Deserialize)]
struct Place {
    item: Option<String>,
    before: Option<i64>,
}

#[derive(Template, WebTemplate)]
#[template(path = "snapshots/journal.html")]
struct JournalPage {
    layout: Layout,
    entries: Vec<JournalEntry>,
    /// The one item that the entries are about, and its name.
    item: Option<(String, String)>,
    is_first_page: bool,
    /// Where the next page starts, if there is one.
    older_than: Option<i64>,
}

async fn show(State(app): State<App>, layout: Layout, Query(place): Query<Place>) -> Result<JournalPage, AppError> {
    app.blocking(move |app| {
        let mut entries = app.journal(place.item.as_deref(), place.before, ENTRIES_A_PAGE + 1)?;
        let has_more = entries.len() > ENTRIES_A_PAGE as usize;
        entries.truncate(ENTRIES_A_PAGE as usize);
        Ok(JournalPage {
            layout: layout.titled("Journal"),
            item: place.item.map(|item| (item.clone(), app.workspace().name_of(&item))),
            is_first_page: place.before.is_none(),
            older_than: entries.last().filter(|_| has_more).map(|entry| entry.id),
            entries,
        })
    })
    .await
}

impl JournalEntry {
    /// Whether its differences say more than its summary.
    fn has_details(&self) -> bool {
        self.differences.len() > 1 || self.differences.first().is_some_and(|only| *only != self.summary)
    }

    fn unlisted(&self) -> i64 {
        self.difference_count - self.differences.len() as i64
    }
}
