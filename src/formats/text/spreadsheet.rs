//! Keeps text from running as a formula when a spreadsheet opens it.

/// Text for a cell: an apostrophe goes before whatever could start a formula.
pub fn spreadsheet_text(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

/// The text that [`spreadsheet_text`] made a cell from.
pub fn from_spreadsheet_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Text that only looks guarded gets a guard too, so that taking one off is always right.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
}
