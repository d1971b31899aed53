//! Prompt templates: a title line, then text with `{{ placeholders }}`.
//!
//! There are no loops, conditions or expressions, and each bulky placeholder comes at most once. So no template,
//! whoever wrote it, can take more time or memory than the run that it describes.

use std::fs;
use std::path::Path;

use indexmap::IndexMap;

use crate::engine::Problems;
use crate::engine::names::{self, is_key, title_for};
use crate::formats::text;

pub const DEFAULT_KEY: &str = BUILT_IN[0].0;
const MOST_CHARACTERS: usize = 20_000;
const LONGEST_TITLE: usize = 80;

const BUILT_IN: [(&str, &str); 3] = [
    ("balance", include_str!("../../prompts/balance.md")),
    ("pacing", include_str!("../../prompts/pacing.md")),
    ("exploits", include_str!("../../prompts/exploits.md")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Title,
    Game,
    Rules,
    Sheets,
    Statistics,
    Logs,
    Question,
}

/// Each placeholder's name, and what it stands for.
pub const PLACEHOLDERS: [(Slot, &str, &str); 7] = [
    (Slot::Title, "title", "The name of the run or experiment."),
    (Slot::Game, "game", "The game in a paragraph, and whose rules these are."),
    (Slot::Rules, "rules", "The rules in force with their origins and parameters, the formulas and the mode."),
    (Slot::Sheets, "sheets", "The fighters, their derived numbers and gear, and the ground."),
    (Slot::Statistics, "statistics", "The finding and the tables, with their intervals."),
    (Slot::Logs, "logs", "The typical, the upset and the longest fight, as far as they fit."),
    (Slot::Question, "question", "Your question and goal, if any. Without this placeholder they go last."),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Segment<'a> {
    Text(&'a str),
    Slot(Slot),
}

/// The built-in prompts by key, with the folder's `KEY.md` files laid over them.
pub fn defaults(folder: &Path) -> IndexMap<String, String> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut from_files: Vec<_> = files.filter_map(|entry| read_file(&entry.path())).collect();
    from_files.sort();
    BUILT_IN.iter().map(|&(key, source)| (key.to_owned(), source.to_owned())).chain(from_files).collect()
}

fn read_file(path: &Path) -> Option<(String, String)> {
    let key = names::normalize(path.file_name()?.to_str()?.strip_suffix(".md")?);
    let is_fit = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= 4 * MOST_CHARACTERS as u64);
    let read = || text::decode(&fs::read(path).ok()?).ok();
    let source = (is_fit && is_key(&key)).then(read).flatten().map(|decoded| decoded.text.replace("\r\n", "\n"));
    if source.is_none() {
        tracing::warn!(?path, "a prompt file is skipped: it must be short text, with a name of letters and digits");
    }
    Some((key, source?))
}

/// The title, and the template under it. A prompt with no `# Title` line is named after its key.
pub fn split<'a>(key: &str, source: &'a str) -> (String, &'a str) {
    let (first, rest) = source.split_once('\n').unwrap_or((source, ""));
    match first.strip_prefix("# ").map(str::trim).filter(|title| !title.is_empty()) {
        Some(title) => (title.chars().take(LONGEST_TITLE).collect(), rest.trim()),
        None => (title_for(key), source.trim()),
    }
}

/// The text to store for a prompt, if it is sound.
pub fn join(title: &str, template: &str) -> Result<String, Problems> {
    let mut problems = parse(template).err().unwrap_or_default();
    let title = title.trim();
    if names::key_for(title).is_empty() || title.chars().count() > LONGEST_TITLE || title.contains(char::is_control) {
        problems.add("title", format!("Enter one line of up to {LONGEST_TITLE} characters, with a letter or a digit."));
    }
    problems.or(format!("# {title}\n\n{}\n", template.trim()))
}

pub fn parse(template: &str) -> Result<Vec<Segment<'_>>, Problems> {
    if template.trim().is_empty() || template.chars().count() > MOST_CHARACTERS {
        return Err(Problems::one("template", format!("Enter from 1 to {MOST_CHARACTERS} characters.")));
    }
    let mut problems = Problems::default();
    let mut segments = Vec::new();
    let mut rest = template;
    while let Some((text, opened)) = rest.split_once("{{") {
        let line = template[..template.len() - opened.len()].matches('\n').count() + 1;
        let mut fault = |message: String| problems.add("template", format!("Line {line}: {message}"));
        let Some((name, after)) = opened.split_once("}}") else {
            fault("Close this {{ with }}.".to_owned());
            break;
        };
        segments.push(Segment::Text(text));
        match PLACEHOLDERS.iter().find(|placeholder| placeholder.1 == names::normalize(name)) {
            None => fault(names::unknown("placeholder", name.trim(), PLACEHOLDERS.map(|placeholder| placeholder.1))),
            Some(&(slot, name, _)) if slot != Slot::Title && segments.contains(&Segment::Slot(slot)) => {
                fault(format!("{{{{ {name} }}}} is already in the prompt. Use it once."));
            }
            Some(&(slot, ..)) => segments.push(Segment::Slot(slot)),
        }
        rest = after;
    }
    if template.contains("{%") {
        problems.add("template", "A prompt has no {% … %} tags, only text and placeholders such as {{ rules }}.");
    }
    segments.push(Segment::Text(rest));
    problems.or(segments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_prompt_uses_every_placeholder() {
        for (key, source) in BUILT_IN {
            let segments = parse(split(key, source).1).unwrap();
            assert!(PLACEHOLDERS.iter().all(|placeholder| segments.contains(&Segment::Slot(placeholder.0))), "{key}");
        }
    }

    #[test]
    fn files_replace_and_add_to_the_built_in_prompts() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("pacing.md"), "\u{feff}# Speed\r\n\r\nBe brief.").unwrap();
        fs::write(folder.path().join("Dark-Mood.md"), "{{ logs }}").unwrap();
        fs::write(folder.path().join("notes.txt"), "Not a prompt").unwrap();
        let prompts = defaults(folder.path());
        let titles: Vec<String> = prompts.iter().map(|(key, source)| split(key, source).0).collect();
        assert_eq!(titles, ["Balance review", "Speed", "Exploits and dominant choices", "Dark mood"]);
    }

    #[test]
    fn a_template_can_neither_loop_nor_multiply_its_input() {
        for (template, message) in [
            ("One\n{{ ruels }}", "Line 2: \"ruels\" is not a known placeholder. Did you mean \"rules\"?"),
            ("{{ 'x' * 99999999999 }}", "is not a known placeholder"),
            ("{% for a in range(99999) %}x{% endfor %}", "no {% … %} tags"),
            ("{{ logs }}{{LOGS}}", "Use it once"),
            ("{{ logs", "Close this"),
            (&"x".repeat(MOST_CHARACTERS + 1), "20000 characters"),
        ] {
            assert!(parse(template).unwrap_err().to_string().contains(message), "{message}");
        }
    }
}
