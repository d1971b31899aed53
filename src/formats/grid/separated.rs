//! CSV, with any of the usual separators.

use super::{Line, MOST_COLUMNS, check_limits};
use crate::formats::text::TextError;

pub const SEPARATORS: [Separator; 4] = [
    Separator { mark: ',', name: "commas" },
    Separator { mark: ';', name: "semicolons" },
    Separator { mark: '\t', name: "tabs" },
    Separator { mark: '|', name: "bars" },
];

#[derive(Clone, Copy)]
pub struct Separator {
    pub mark: char,
    pub name: &'static str,
}

impl Separator {
    /// The rows of a text that hold anything.
    pub fn lines(self, text: &str) -> impl Iterator<Item = Result<Line, TextError>> {
        let text = std::io::Cursor::new(self.without_padding(text));
        let mut reader =
            csv::ReaderBuilder::new().delimiter(self.mark as u8).has_headers(false).flexible(true).from_reader(text);
        let (mut record, mut number, mut count) = (csv::StringRecord::new(), 0, 0);
        std::iter::from_fn(move || {
            loop {
                let start = reader.position().byte() as usize;
                // Text in memory, split at ASCII, gives the reader no way to fail.
                reader.read_record(&mut record).ok().filter(|&found| found)?;
                let written = &reader.get_ref().get_ref()[start..reader.position().byte() as usize];
                // The reader passes over empty rows.
                number += 1 + written.bytes().take_while(|&byte| byte == b'\n').count();
                let Some(last) = (0..record.len()).rfind(|&at| !record[at].trim().is_empty()) else { continue };
                let checked =
                    check_limits(number, count, last).and_then(|()| self.check_quotes(&record, written, number));
                count += 1;
                let cells = record.iter().take(MOST_COLUMNS).map(|cell| cell.trim().to_owned()).collect();
                return Some(checked.map(|()| Line { number, cells }));
            }
        })
    }

    /// The reader takes a quote for text if a space comes before it, as in `a, "b, c"`.
    fn without_padding(self, text: &str) -> String {
        let is_edge = |c: char| c == self.mark || c == '\n';
        let is_padding = |c: char| c.is_whitespace() && !is_edge(c);
        let parts = text.split('"').enumerate().map(|(index, mut part)| {
            if index % 2 == 0 && part.trim_matches(is_padding).starts_with(is_edge) {
                part = part.trim_start_matches(is_padding);
            }
            if index % 2 == 0 && part.trim_matches(is_padding).ends_with(is_edge) {
                part = part.trim_end_matches(is_padding);
            }
            part
        });
        parts.collect::<Vec<_>>().join("\"")
    }

    /// The reader lets a quote that is never closed swallow the cells and rows after it.
    fn check_quotes(self, record: &csv::StringRecord, mut written: &str, number: usize) -> Result<(), TextError> {
        for cell in record.iter().filter(|cell| cell.contains([self.mark, '\n'])) {
            let cause = "a cell starts with a quote that is never closed. Close it or remove it.";
            let closed = written.split_once(&format!("\"{}\"", cell.replace('"', "\"\"")));
            written = closed.ok_or_else(|| TextError(format!("Row {number}: {cause}")))?.1;
        }
        Ok(())
    }
}
