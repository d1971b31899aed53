//! A report as GitHub-flavoured Markdown, to paste into a forum or a wiki.

use super::{ABOUT_INTERVALS, Report, TableView, one_line};
use crate::engine::Table;
use crate::engine::table::Unit;

impl Report {
    pub fn to_markdown(&self) -> String {
        let mut blocks = vec![format!("# {}\n", escaped(&self.title)), format!("**{}**\n", escaped(&self.finding))];
        blocks
            .push(self.facts.iter().map(|it| format!("- {}: {}\n", escaped(&it.label), escaped(&it.value))).collect());
        blocks.extend(self.notes.iter().map(|note| format!("Note: {}\n", escaped(note))));
        blocks.extend(self.warnings.iter().map(|warning| format!("> Warning: {}\n", escaped(&warning.message))));
        for table in self.tables.values() {
            blocks.push(format!("## {}\n", escaped(&table.title)));
            blocks.extend((!table.note.is_empty()).then(|| format!("*{}*\n", escaped(&table.note))));
            blocks.push(table_with(table, escaped));
        }
        blocks.push(format!("{ABOUT_INTERVALS}\n"));
        blocks.join("\n")
    }
}

/// For a reader that sees the Markdown itself, as a language model does.
pub fn plain_table(table: &Table) -> String {
    table_with(table, |text| one_line(text).trim().replace('|', "/"))
}

/// The heading and rows alone, without the table's title and note.
fn table_with(table: &Table, escaped: fn(&str) -> String) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let alignment = |unit| if unit == Unit::Text { "---" } else { "--:" }.to_owned();
    let mut text = line(table.columns.iter().map(|column| escaped(&column.label)).collect());
    text += &line(table.columns.iter().map(|column| alignment(column.unit)).collect());
    let rows = TableView::of("", table).rows;
    text.extend(rows.iter().map(|row| line(row.iter().map(|cell| escaped(&cell.in_full())).collect())));
    text
}

/// For text that never begins a line, so that only inline marks matter.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in one_line(text).trim().chars() {
        match letter {
            // Not every dialect lets a backslash escape these two.
            '<' => safe.push_str("&lt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => safe.extend(['\\', letter]),
            _ => safe.push(letter),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use crate::report::fixtures::report;

    #[test]
    fn a_table_has_its_figures_in_words() {
        let table = "| Side | Share | Change |\n| --- | --: | --: |\n| Kaveh | 68.2% ± 0.3 | −1.50 |\n";
        assert!(report("Kaveh").to_markdown().contains(table));
    }

    #[test]
    fn a_name_stays_text_in_its_own_cell() {
        let name = "<script>|**[a](b)**`c`&amp;\\";
        let markdown = report(name).to_markdown();
        let (mut text, mut cells) = (String::new(), 0);
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Text(part) => text += &part,
                Event::Start(Tag::TableCell) => cells += 1,
                Event::Html(_) | Event::InlineHtml(_) | Event::Code(_) | Event::Start(Tag::Link { .. }) => {
                    panic!("{event:?} in {markdown}")
                }
                _ => {}
            }
        }
        assert_eq!((text.matches(name).count(), cells), (4, 9));
    }
}
