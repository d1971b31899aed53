//! The sheets of an .xlsx or .ods file, with each cell as the text of its value.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufReader, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Line, MOST_COLUMNS, MOST_ROWS, check_limits};
use crate::formats::text::TextError;

const LARGEST_UNPACKED_MIB: u128 = 128;
/// A formula's result can be a hair off the whole number that the spreadsheet shows.
const DECIMALS_KEPT: usize = 9;

type Failure = Box<dyn Error>;

pub enum Workbook<'a> {
    Excel(Box<Xlsx<Cursor<&'a [u8]>>>),
    OpenDocument(Box<Ods<Cursor<&'a [u8]>>>),
}

impl<'a> Workbook<'a> {
    /// None for a file that does not start as a workbook does.
    pub fn open(bytes: &'a [u8]) -> Result<Option<Self>, TextError> {
        if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            let message =
                "This is an old .xls workbook, or one with a password. Save it as .xlsx or .ods, without one.";
            return Err(TextError(message.to_owned()));
        }
        bytes.starts_with(b"PK\x03\x04").then(|| Self::unpack(bytes).map_err(explained)).transpose()
    }

    fn unpack(bytes: &'a [u8]) -> Result<Self, Failure> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        if archive.decompressed_size().is_some_and(|size| size > LARGEST_UNPACKED_MIB << 20) {
            let advice = "Save the sheet that you want in a file of its own.";
            return Err(TextError(format!("This workbook unpacks to over {LARGEST_UNPACKED_MIB} MiB. {advice}")).into());
        }
        let Ok(content) = archive.by_name("content.xml") else {
            return Ok(Self::Excel(Box::new(Xlsx::new(Cursor::new(bytes))?)));
        };
        check_span(content)?;
        Ok(Self::OpenDocument(Box::new(Ods::new(Cursor::new(bytes))?)))
    }

    /// The names of the sheets that a spreadsheet shows.
    pub fn sheets(&self) -> Vec<String> {
        let all = match self {
            Self::Excel(book) => book.sheets_metadata(),
            Self::OpenDocument(book) => book.sheets_metadata(),
        };
        let shown = all.iter().filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
        shown.map(|sheet| sheet.name.clone()).collect()
    }

    /// The rows of a sheet that hold anything, all equally wide.
    pub fn lines(&mut self, sheet: &str) -> Result<Vec<Line>, TextError> {
        let mut rows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        let mut width = 0;
        let keep = |row: usize, column: usize, data: &Data| {
            let text = text_of(data);
            if !text.is_empty() {
                check_limits(row + 1, rows.len() - usize::from(rows.contains_key(&row)), column)?;
                width = width.max(column + 1);
                let cells = rows.entry(row).or_default();
                cells.resize(width, String::new());
                cells[column] = text;
            }
            Ok(())
        };
        self.each_cell(sheet, keep).map_err(explained)?;
        rows.values_mut().for_each(|cells| cells.resize(width, String::new()));
        Ok(rows.into_iter().map(|(row, cells)| Line { number: row + 1, cells }).collect())
    }

    fn each_cell(
        &mut self,
        sheet: &str,
        mut keep: impl FnMut(usize, usize, &Data) -> Result<(), TextError>,
    ) -> Result<(), Failure> {
        match self {
            Self::Excel(book) => {
                let mut cells = book.worksheet_cells_reader(sheet)?;
                while let Some(cell) = cells.next_cell()? {
                    let (row, column) = cell.get_position();
                    keep(row as usize, column as usize, &cell.get_value().clone().into())?;
                }
            }
            Self::OpenDocument(book) => {
                let range = book.worksheet_range(sheet)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    keep(top as usize + row, left as usize + column, data)?;
                }
            }
        }
        Ok(())
    }
}

fn explained(failure: Failure) -> TextError {
    match failure.downcast::<TextError>() {
        Ok(own) => *own,
        Err(other) => {
            TextError(format!("This is not a workbook that can be read ({other}). Save it again as .xlsx or .ods."))
        }
    }
}

fn text_of(data: &Data) -> String {
    match data {
        Data::Float(number) => {
            format!("{number:.DECIMALS_KEPT$}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        // Otherwise it would be a count of days, which reads as a number.
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string().trim().to_owned(),
    }
}

/// calamine lays every sheet of an .ods out in full, so one stray cell far from the rest would take gigabytes.
fn check_span(content: impl Read) -> Result<(), Failure> {
    let repeats = |tag: &BytesStart<'_>, name| -> Result<u64, Failure> {
        Ok(tag.try_get_attribute(name)?.map_or(Ok(1), |count| count.value.parse::<u32>())?.into())
    };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut earlier_sheets, mut span, mut width, mut row, mut column) = (0_u64, 0, 0, 0, 0);
    while earlier_sheets.saturating_add(span) <= ((MOST_ROWS + 1) * MOST_COLUMNS) as u64 {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" => (earlier_sheets, span, width, row) = (earlier_sheets + span, 0, 0, 0),
            "table:table-row" => (row, column) = (row + repeats(&tag, "table:number-rows-repeated")?, 0),
            "table:table-cell" | "table:covered-table-cell" => {
                column += repeats(&tag, "table:number-columns-repeated")?;
                if tag.try_get_attribute("office:value-type")?.or(tag.try_get_attribute("table:formula")?).is_some() {
                    width = column.max(width);
                    span = row.saturating_mul(width);
                }
            }
            _ => {}
        }
    }
    let advice = "Delete stray cells far from the table, or save the sheet that you want in a file of its own.";
    Err(TextError(format!("This workbook spans too many cells, by row {row} of one of its sheets. {advice}")).into())
}
