//! The table of one kind. Its search, filters, order and page are all in its address.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;

use super::{Frame, Link};
use crate::app::library::entry::Standing;
use crate::app::library::kind_of;
use crate::app::library::listing::{Cell, Filter, ListQuery, Listing};
use crate::app::{App, AppError};
use crate::engine::figures;
use crate::engine::rulebook::LibraryKind;
use crate::web::Layout;
use crate::web::extract::{Path, Query};

#[derive(Template, WebTemplate)]
#[template(path = "library/list.html")]
pub struct ListPage {
    layout: Layout,
    frame: Frame,
    kind: LibraryKind,
    query: ListQuery,
    listing: Listing,
}

struct Heading {
    link: Link,
    numeric: bool,
    /// A value of `aria-sort`.
    order: &'static str,
}

pub async fn show(
    State(app): State<App>,
    layout: Layout,
    Path((system, kind)): Path<(String, String)>,
    Query(query): Query<ListQuery>,
) -> Result<ListPage, AppError> {
    let page = move |app: &App| {
        let ruleset = app.ruleset(&system)?;
        let kind = kind_of(&ruleset, &kind)?.clone();
        let listing = app.list_library(&system, &kind.key, &query)?;
        Ok(ListPage {
            layout: layout.titled(&kind.title),
            frame: Frame::new(app, &ruleset, &kind.key),
            kind,
            query,
            listing,
        })
    };
    app.blocking(page).await
}

impl ListPage {
    fn base(&self) -> String {
        format!("/library/{}/{}", self.frame.system, self.kind.key)
    }

    /// The first page of this list with one thing changed.
    fn href(&self, change: impl FnOnce(&mut ListQuery)) -> String {
        let mut query = ListQuery { page: None, ..self.query.clone() };
        change(&mut query);
        let page = query.page.map(|page| page.to_string()).unwrap_or_default();
        let pairs = [("search", query.search), ("filter", query.filter), ("sort", query.sort), ("page", page)];
        let mut encoded = form_urlencoded::Serializer::new(String::new());
        encoded.extend_pairs(pairs.iter().filter(|(_, value)| !value.is_empty()));
        format!("{}?{}", self.base(), encoded.finish()).trim_end_matches('?').to_owned()
    }

    fn page_href(&self, step: isize) -> String {
        self.href(|query| query.page = self.listing.page.checked_add_signed(step))
    }

    fn count(&self) -> String {
        let noun = if self.listing.total == 1 { self.kind.singular.to_owned() } else { self.kind.title.to_lowercase() };
        format!("{} {noun}", figures::count(self.listing.total as u64))
    }

    fn filter_links(&self, filter: &Filter) -> Vec<Link> {
        let link = |(option, label): (Option<&str>, &str)| {
            let kept = self.query.filters().filter(|pair| pair.0 != filter.key);
            let pairs = kept.chain(option.map(|option| (filter.key.as_str(), option)));
            let pairs: Vec<String> = pairs.map(|(key, option)| format!("{key}:{option}")).collect();
            let href = self.href(|query| query.filter = pairs.join(","));
            Link { label: label.to_owned(), href, is_current: filter.chosen.as_deref() == option }
        };
        let options = filter.options.iter().map(|option| (Some(option.key.as_str()), option.name.as_str()));
        std::iter::once((None, "All")).chain(options).map(link).collect()
    }

    /// A first click sorts numbers from the highest and text from A, and a second the other way.
    fn headings(&self) -> Vec<Heading> {
        let heading = |(key, label, numeric): (&str, &str, bool)| {
            let downward = format!("-{key}");
            let (order, next) = match self.query.sort.as_str() {
                sort if sort == key => ("ascending", downward),
                sort if sort == downward => ("descending", key.to_owned()),
                _ => ("none", if numeric { downward } else { key.to_owned() }),
            };
            let href = self.href(|query| query.sort = next);
            Heading { link: Link { label: label.to_owned(), href, is_current: order != "none" }, numeric, order }
        };
        let columns = self.listing.columns.iter().map(|it| (it.key.as_str(), it.label.as_str(), it.numeric));
        std::iter::once(("name", "Name", false)).chain(columns).map(heading).collect()
    }
}
