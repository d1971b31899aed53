//! One page of the entries of a kind: filtered, searched and sorted. Sheets are worked out only where they show or sort.

use std::cmp::Ordering;

use icu_normalizer::DecomposingNormalizerBorrowed;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

pub use super::columns::Cell;
use super::columns::{Column, Columns, is_category};
use super::entry::Standing;
use super::kind_of;
use crate::app::{App, AppError};
use crate::engine::names::normalize;
use crate::engine::rulebook::{Choice, Field, Kind, Record};
use crate::engine::ruleset::name_of;

const PAGE_SIZE: usize = 50;
const BY_NAME: &str = "name";
/// The filter on whose entry it is, beside those on fields.
const SOURCE: &str = "source";

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// Words that an entry must all have, in its key, name, notes, tags or gear.
    pub search: String,
    /// Pairs of a filter's key and an option's, such as `source:own`, with commas between them.
    pub filter: String,
    /// `name` or a column's key, with `-` before it to go from the highest. Any other gives the library's own order.
    pub sort: String,
    /// From 1. One past the last gives the last.
    pub page: Option<usize>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryListing)]
pub struct Listing {
    /// The number of entries that match.
    pub total: usize,
    pub page: usize,
    pub pages: usize,
    pub filters: Vec<Filter>,
    pub columns: Vec<Column>,
    pub entries: Vec<Listed>,
    /// The built-in entries that have been deleted, which a reset brings back.
    pub deleted: Vec<Named>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryFilter)]
pub struct Filter {
    pub key: String,
    pub label: String,
    pub options: Vec<Named>,
    pub chosen: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryName)]
pub struct Named {
    pub key: String,
    pub name: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryRow)]
pub struct Listed {
    pub key: String,
    pub name: String,
    pub source: Standing,
    /// One for each column.
    pub cells: Vec<Cell>,
}

struct Candidate<'a> {
    key: &'a str,
    record: &'a Record,
    standing: Standing,
}

impl ListQuery {
    pub fn filters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.filter.split(',').filter_map(|pair| pair.split_once(':'))
    }
}

impl Candidate<'_> {
    fn has(&self, filter: &str, option: &str) -> bool {
        if filter == SOURCE {
            self.standing.key() == option
        } else {
            self.record.get(filter).is_some_and(|value| value == option)
        }
    }

    fn mentions(&self, words: &[String]) -> bool {
        let values = self.record.values().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let texts: Vec<&str> = values.filter_map(Value::as_str).chain([self.key]).collect();
        let text = searchable(&texts.join("\n"));
        words.iter().all(|word| text.contains(word))
    }
}

impl App {
    pub fn list_library(&self, system: &str, kind: &str, query: &ListQuery) -> Result<Listing, AppError> {
        let ruleset = self.ruleset(system)?;
        let kind = kind_of(&ruleset, kind)?;
        let (entries, built_in) = (ruleset.library(&kind.key), ruleset.built_in().library(&kind.key));
        let mut found: Vec<Candidate<'_>> = (entries.iter())
            .map(|(key, record)| Candidate { key, record, standing: Standing::of(&ruleset, kind, key) })
            .collect();
        let filters = filters(&kind.fields, &found, query);
        found.retain(|it| filters.iter().all(|by| by.chosen.as_ref().is_none_or(|option| it.has(&by.key, option))));

        // The columns are chosen before the search, so that they hold still while it is typed.
        let columns = Columns::for_entries(&ruleset, kind, &found.iter().map(|it| it.record).collect::<Vec<_>>());
        let words: Vec<String> = query.search.split_whitespace().map(searchable).collect();
        found.retain(|it| words.is_empty() || it.mentions(&words));
        let found = sorted(found, &columns, &query.sort);

        let pages = found.len().div_ceil(PAGE_SIZE).max(1);
        let page = query.page.unwrap_or(1).clamp(1, pages);
        let listed = |it: &Candidate<'_>| Listed {
            key: it.key.to_owned(),
            name: name_of(it.record).to_owned(),
            source: it.standing,
            cells: columns.row(it.record),
        };
        let deleted = built_in.iter().filter(|(key, _)| !entries.contains_key(*key));
        Ok(Listing {
            total: found.len(),
            page,
            pages,
            filters,
            entries: found.iter().skip((page - 1) * PAGE_SIZE).take(PAGE_SIZE).map(listed).collect(),
            deleted: deleted
                .map(|(key, record)| Named { key: key.clone(), name: name_of(record).to_owned() })
                .collect(),
            columns: columns.headings,
        })
    }
}

/// Text without what a keyboard makes hard to type: accents and curly quotes.
fn searchable(text: &str) -> String {
    let plain = DecomposingNormalizerBorrowed::new_nfd().normalize(text);
    let plain = plain.replace(|c| ('\u{300}'..='\u{36F}').contains(&c), "");
    normalize(&plain.replace(['‘', '’'], "'").replace(['“', '”'], "\""))
}

/// The filters that tell some of these entries from others, or that are in use.
fn filters(fields: &[Field], entries: &[Candidate<'_>], query: &ListQuery) -> Vec<Filter> {
    let sources =
        Standing::ALL.map(|it| Choice { key: it.key().into(), label: it.label().into(), help: String::new() });
    let categories = fields.iter().filter(|field| is_category(field)).filter_map(|field| match &field.kind {
        Kind::Choice { options } => Some((field.key.as_str(), field.label.as_str(), options.as_slice())),
        _ => None,
    });
    let filter = |(key, label, options): (&str, &str, &[Choice])| {
        let chosen = query.filters().find(|pair| pair.0 == key).map(|pair| pair.1.to_owned());
        let is_offered = |it: &&Choice| chosen.as_ref() == Some(&it.key) || entries.iter().any(|e| e.has(key, &it.key));
        let options = options.iter().filter(is_offered).map(|it| Named { key: it.key.clone(), name: it.label.clone() });
        Filter { key: key.to_owned(), label: label.to_owned(), options: options.collect(), chosen }
    };
    let all = categories.chain([(SOURCE, "Source", sources.as_slice())]).map(filter);
    all.filter(|filter| filter.options.len() > 1 || filter.chosen.is_some()).collect()
}

/// Empty cells come last in either direction.
fn sorted<'a>(entries: Vec<Candidate<'a>>, columns: &Columns<'_>, sort: &str) -> Vec<Candidate<'a>> {
    let (key, descending) = sort.strip_prefix('-').map_or((sort, false), |key| (key, true));
    let column = columns.headings.iter().position(|column| column.key == key);
    if column.is_none() && key != BY_NAME {
        return entries;
    }
    let rank = |it: &Candidate<'_>| match column
        .map_or_else(|| Cell::Text(name_of(it.record).to_owned()), |at| columns.cell(at, it.record))
    {
        Cell::Text(text) => Cell::Text(text.to_lowercase()),
        other => other,
    };
    let mut ranked: Vec<(Cell, Candidate<'a>)> = entries.into_iter().map(|it| (rank(&it), it)).collect();
    ranked.sort_by(|(left, _), (right, _)| {
        let order = left.partial_cmp(right).unwrap_or(Ordering::Equal);
        if descending && *left != Cell::Empty && *right != Cell::Empty { order.reverse() } else { order }
    });
    ranked.into_iter().map(|(_, entry)| entry).collect()
}
