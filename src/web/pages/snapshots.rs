//! The list of snapshots, what restoring one would change, and the comparison of two.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::app::snapshots::RestorePreview;
use crate::app::{App, AppError};
use crate::engine::Ruleset;
use crate::engine::names::{counted, title_for};
use crate::store::snapshots::{BUILT_IN, CURRENT, SnapshotInfo, SnapshotStatus};
use crate::web::extract::{Path, Query};
use crate::web::{Access, Layout, Routes};
use crate::workspace::{ItemDifference, Workspace};

const SNAPSHOTS_A_PAGE: usize = 50;

pub fn routes() -> Routes {
    Routes::new()
        .page(Access::Owner, "/snapshots", get(list))
        .page(Access::Owner, "/snapshots/compare", get(compare))
        .page(Access::Owner, "/snapshots/{id}", get(preview))
        .page(Access::Owner, "/snapshots/{id}/publish", get(publish))
}

#[derive(Deserialize)]
struct Listing {
    #[serde(default)]
    q: String,
    page: Option<usize>,
}

#[derive(Template, WebTemplate)]
#[template(path = "snapshots/index.html")]
struct ListPage {
    layout: Layout,
    search: String,
    is_empty: bool,
    shown: Vec<SnapshotInfo>,
    page: usize,
    pages: usize,
}

async fn list(State(app): State<App>, layout: Layout, Query(listing): Query<Listing>) -> Result<ListPage, AppError> {
    let mut found = app.blocking(App::snapshots).await?;
    let (is_empty, wanted) = (found.is_empty(), listing.q.trim().to_lowercase());
    found.retain(|info| [&info.name, &info.note].iter().any(|text| text.to_lowercase().contains(&wanted)));
    let pages = found.len().div_ceil(SNAPSHOTS_A_PAGE).max(1);
    let page = listing.page.unwrap_or(1).clamp(1, pages);
    let shown = found.into_iter().skip((page - 1) * SNAPSHOTS_A_PAGE).take(SNAPSHOTS_A_PAGE).collect();
    Ok(ListPage { layout: layout.titled("Snapshots"), search: listing.q, is_empty, shown, page, pages })
}

#[derive(Template, WebTemplate)]
#[template(path = "snapshots/restore.html")]
struct RestorePage {
    layout: Layout,
    id: String,
    /// None for the built-in defaults.
    info: Option<SnapshotInfo>,
    fingerprint: String,
    differences: Differences,
}

async fn preview(State(app): State<App>, layout: Layout, Path(id): Path<String>) -> Result<RestorePage, AppError> {
    app.blocking(move |app| {
        let opened = app.open_snapshot(&id);
        let info = (![BUILT_IN, CURRENT].contains(&&*id)).then(|| app.snapshot_info(&id)).transpose()?;
        let workspace = app.workspace();
        let (name, RestorePreview { differences, fingerprint }) = match (opened, &info) {
            (Ok(opened), _) => (opened.name, RestorePreview::of(&workspace, &opened.workspace)),
            (Err(_), Some(info)) if info.fault.is_some() => (info.name.clone(), RestorePreview::default()),
            (Err(error), _) => return Err(error),
        };
        let differences = Differences::grouped(&workspace, differences);
        Ok(RestorePage { layout: layout.titled(name), id, info, fingerprint, differences })
    })
    .await
}

#[derive(Template, WebTemplate)]
#[template(path = "snapshots/publish.html")]
struct PublishPage {
    layout: Layout,
    id: String,
    name: String,
    obstacle: Option<&'static str>,
    /// Under each heading, what is not built in.
    public: IndexMap<String, Vec<String>>,
}

async fn publish(State(app): State<App>, layout: Layout, Path(id): Path<String>) -> Result<PublishPage, AppError> {
    app.blocking(move |app| {
        let opened = app.open_snapshot(&id)?;
        let (workspace, built_in) = (opened.workspace.public_part(), Workspace::built_in().public_part());
        let games = workspace.rulesets().iter().map(|ruleset| ruleset.spec().title.clone()).collect();
        let mut public = IndexMap::from([("Games".to_owned(), Vec::new())]);
        for ItemDifference { item, text } in built_in.differences(&workspace) {
            public.entry(heading(&workspace, &item)).or_insert_with(Vec::new).push(text);
        }
        // In place of the differences, which name only the designer's own.
        public["Games"] = games;
        let obstacle = crate::web::site::find_engine().err();
        Ok(PublishPage { layout: layout.titled("Publish"), id, name: opened.name, obstacle, public })
    })
    .await
}

#[derive(Deserialize)]
struct Pair {
    from: Option<String>,
    to: Option<String>,
}

#[derive(Template, WebTemplate)]
#[template(path = "snapshots/compare.html")]
struct ComparePage {
    layout: Layout,
    choices: Vec<SnapshotInfo>,
    /// Each end's field, label and chosen id.
    ends: [(&'static str, &'static str, String); 2],
    differences: Differences,
}

async fn compare(State(app): State<App>, layout: Layout, Query(pair): Query<Pair>) -> Result<ComparePage, AppError> {
    app.blocking(move |app| {
        let mut choices = app.snapshots()?;
        choices.retain(|info| info.status == SnapshotStatus::Ok);
        let from = pair.from.unwrap_or_else(|| choices.first().map_or(BUILT_IN, |newest| &newest.id).to_owned());
        let to = pair.to.unwrap_or_else(|| CURRENT.to_owned());
        let start = app.snapshot_workspace(&from)?;
        let differences = Differences::grouped(&start, start.differences(&*app.snapshot_workspace(&to)?));
        let ends = [("from", "From", from), ("to", "To", to)];
        Ok(ComparePage { layout: layout.titled("Compare snapshots"), choices, ends, differences })
    })
    .await
}

/// Differences by heading, and under each by item.
#[derive(Default)]
struct Differences(IndexMap<String, IndexMap<String, Vec<String>>>);

impl Differences {
    fn grouped(from: &Workspace, differences: Vec<ItemDifference>) -> Self {
        let mut groups = Self::default();
        for ItemDifference { item, text } in differences {
            groups.0.entry(heading(from, &item)).or_default().entry(item).or_default().push(text);
        }
        groups
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn counted(&self) -> String {
        counted(self.0.values().flat_map(IndexMap::values).map(Vec::len).sum::<usize>() as i64, "difference")
    }
}

fn heading(workspace: &Workspace, item: &str) -> String {
    let steps: Vec<&str> = item.split('.').collect();
    match (workspace.rulesets().get(steps[0]).map(Ruleset::spec), steps.as_slice()) {
        (Ok(spec), [_, "library", kind, ..]) => {
            format!("{} · {}", spec.kind(kind).map_or(*kind, |kind| &kind.title), spec.title)
        }
        (Ok(spec), _) => format!("Rules · {}", spec.title),
        (Err(_), _) => title_for(steps[0]),
    }
}

impl SnapshotInfo {
    fn size(&self) -> String {
        match self.bytes {
            ..1_000_000 => format!("{} kB", self.bytes.div_ceil(1000)),
            bytes => format!("{:.1} MB", bytes as f64 / 1e6),
        }
    }
}
