//! What each column of a file holds, by its header, its values and the mapping.

use super::headers::{Fields, Match, Target};
use super::preview::Column;
use super::{Batch, Options, Preview, cells};
use crate::engine::names::{self, key_for, listed, quoted};
use crate::engine::rulebook::Kind;
use crate::engine::{Problems, Ruleset, join_path};

const SAMPLES_SHOWN: usize = 3;

pub struct Columns<'a> {
    pub batch: &'a Batch<'a>,
    pub fields: &'a Fields<'a>,
    pub ruleset: &'a Ruleset,
    pub options: &'a Options,
    /// It starts the columns' names, in a file with several kinds.
    pub prefix: &'a str,
}

impl Columns<'_> {
    /// The target of each column. The preview gets the columns, and a note of those whose header was not exact.
    pub fn assign(&self, preview: &mut Preview, problems: &mut Problems) -> Vec<Option<Target>> {
        let headers = &self.batch.headers;
        let wanted: Vec<&str> = (0..headers.len())
            .map(|index| self.mapped(index).map_or(headers[index].as_str(), Option::unwrap_or_default))
            .collect();
        let mut targets: Vec<Option<Target>> = Vec::new();
        let mut guesses = Vec::new();
        for (index, found) in self.fields.matches(&wanted).into_iter().enumerate() {
            let name = join_path(self.prefix, &headers[index]);
            let samples: Vec<String> =
                self.batch.column(index).map(|text| text.chars().take(40).collect()).take(SAMPLES_SHOWN).collect();
            let found = self.as_item(index, found.as_ref()).or(found);
            let rival = found.as_ref().and_then(|new| targets.iter().position(|it| it.as_ref() == Some(&new.target)));
            let fault = match (&found, rival) {
                (_, Some(rival)) => {
                    Some(format!("It holds the same field as {}. Leave one out.", quoted(&headers[rival])))
                }
                (None, _) if !samples.is_empty() && self.mapped(index) != Some(None) => {
                    Some(self.unknown(index, wanted[index]))
                }
                _ => None,
            };
            let found = found.filter(|_| fault.is_none());
            let choice = found.as_ref().map(|it| self.fields.choice(&it.target));
            if let Some((Match { is_exact: false, .. }, choice)) = found.as_ref().zip(choice.as_ref()) {
                guesses.push(format!("{} as {}", quoted(&name), choice.label));
            }
            if found.is_some() || !samples.is_empty() {
                let (kind, field) = (self.batch.kind.key.clone(), choice.map(|it| it.path));
                preview.columns.push(Column { name: name.clone(), kind, samples, field, undecided: fault.is_some() });
            }
            if let Some(fault) = fault {
                problems.add(if self.is_lettered(index) { name } else { format!("Column {}", quoted(&name)) }, fault);
            }
            targets.push(found.map(|it| it.target));
        }
        if !guesses.is_empty() {
            preview.notes.insert(0, format!("This reads {}.", listed(&guesses)));
        }
        targets
    }

    /// The field that the mapping gives a column, if it names it. Without a header, a column's first cell names it too.
    fn mapped(&self, index: usize) -> Option<Option<&str>> {
        let mapping = &self.options.mapping;
        let by_first_cell = || mapping.get(&self.batch.column(index).next().filter(|_| !self.batch.has_header)?);
        mapping.get(&join_path(self.prefix, &self.batch.headers[index])).or_else(by_first_cell).map(Option::as_deref)
    }

    /// A column of yes and no as an item of a list: the list that it is mapped to, else one whose library has an entry
    /// by that name, else the tags.
    fn as_item(&self, index: usize, found: Option<&Match>) -> Option<Match> {
        let header = &self.batch.headers[index];
        let item_of = |at: usize| match &self.fields.leaves[at].field.kind {
            Kind::Refs { library } => self.ruleset.find(library, header).map(str::to_owned),
            Kind::Tags => Some(key_for(header)).filter(|tag| !tag.is_empty()),
            _ => None,
        };
        let leaves = &self.fields.leaves;
        let at = match (self.mapped(index), found) {
            (Some(_), Some(&Match { target: Target::Field(at), .. })) => at,
            // Ones and zeros alone may be numbers.
            (None, None)
                if self.batch.column(index).any(|cell| cell.parse::<u8>().is_err() && !cells::is_blank(&cell)) =>
            {
                (0..leaves.len())
                    .filter(|&at| item_of(at).is_some())
                    .min_by_key(|&at| leaves[at].field.kind == Kind::Tags)?
            }
            _ => return None,
        };
        let is_yes_or_no =
            !self.is_lettered(index) && self.batch.column(index).all(|cell| cells::yes_or_no(&cell).is_some());
        let target = Target::Item(at, item_of(at).filter(|_| is_yes_or_no)?);
        Some(Match { target, is_exact: found.is_some() })
    }

    fn is_lettered(&self, index: usize) -> bool {
        self.batch.headers[index] == super::table::lettered(index)
    }

    fn unknown(&self, index: usize, wanted: &str) -> String {
        let paths = self.fields.leaves.iter().map(|leaf| leaf.path.as_str());
        let is_letter = self.is_lettered(index) && self.mapped(index).is_none();
        let cause = if is_letter { "It has no header.".to_owned() } else { names::unknown("field", wanted, paths) };
        format!("{cause} Choose its field, or leave it out.")
    }
}
