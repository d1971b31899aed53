//! A report for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{ABOUT_INTERVALS, Report, TableView, one_line};
use crate::engine::Table;
use crate::engine::table::Unit;

/// Prose is wrapped at this width. Tables are as wide as they need to be.
const PROSE_WIDTH: usize = 100;

impl Report {
    pub fn to_text(&self) -> String {
        let mut blocks = vec![wrapped(&self.title) + &wrapped(&self.facts_line()), wrapped(&self.finding)];
        blocks.extend(self.notes.iter().map(|note| wrapped(note)));
        blocks.extend(self.warnings.iter().map(|warning| wrapped(&format!("Warning: {}", warning.message))));
        blocks.extend(self.tables.values().map(text_table));
        blocks.push(wrapped(ABOUT_INTERVALS));
        if !self.notable.is_empty() {
            let fights: Vec<String> =
                self.notable.iter().map(|fight| format!("{} {}", fight.label.to_lowercase(), fight.trial)).collect();
            blocks.push(wrapped(&format!("Fights to replay: {}.", fights.join(", "))));
        }
        // By now the finding has scrolled out of sight.
        blocks.push(wrapped(&self.finding));
        blocks.join("\n")
    }
}

fn text_table(table: &Table) -> String {
    let view = TableView::of("", table);
    let columns: Vec<Vec<String>> = (0..view.columns.len()).map(|index| aligned(&view, index)).collect();
    let line = |row: usize| {
        let cells: Vec<&str> = columns.iter().map(|column| column[row].as_str()).collect();
        format!("  {}\n", cells.join("   ").trim_end())
    };
    let lines: String = (0..view.rows.len() + 2).map(line).collect();
    wrapped(&table.title) + &wrapped(&table.note) + &lines
}

/// A column's heading, rule and cells, all of one width. Figures line up where their intervals begin.
fn aligned(view: &TableView, index: usize) -> Vec<String> {
    let column = &view.columns[index];
    let cells = view.rows.iter().map(|row| &row[index]);
    let interval_width = cells.clone().filter_map(|cell| cell.interval.as_ref()).map(|it| it.width() + 1).max();
    let mut lines = vec![one_line(&column.label)];
    lines.extend(cells.map(|cell| {
        let interval = cell.interval.as_ref().map(|interval| format!(" {interval}")).unwrap_or_default();
        one_line(&cell.text) + &interval + &padding(&interval, interval_width.unwrap_or_default())
    }));
    let width = lines.iter().map(|line| line.width()).max().unwrap_or_default();
    lines.insert(1, "─".repeat(width));
    let pad = |line: String| match column.unit {
        Unit::Text => format!("{line}{}", padding(&line, width)),
        _ => padding(&line, width) + &line,
    };
    lines.into_iter().map(pad).collect()
}

fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

/// Whole lines, or nothing for no text.
fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < PROSE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

#[cfg(test)]
mod tests {
    use crate::report::fixtures::{HOSTILE, report};

    #[test]
    fn columns_line_up_whatever_the_script() {
        let table = "\
Wins
Who wins.
  Side          Share   Change
  ─────   ───────────   ──────
  Kaveh   68.2% ± 0.3    −1.50
  戦士    25.0%              –
";
        let text = report("Kaveh").to_text();
        assert!(text.starts_with("Kaveh\nSeed: 7\n\nKaveh wins.\n\nWarning: Kaveh is slow.\n\n"), "{text}");
        assert!(text.contains(table), "{text}");
    }

    #[test]
    fn a_name_cannot_steer_the_terminal() {
        assert!(!report(HOSTILE).to_text().contains('\u{1b}'));
    }
}
