//! Source as lines of words, nested by their indentation.

mod cursor;
mod words;

pub use cursor::Cursor;
pub use words::{Token, Word, words_of};

use super::fault::{Fault, Span};
use super::limits::{DEEPEST_NESTING, MOST_WORDS_IN_A_LINE};

#[derive(Clone, Debug)]
pub struct Line {
    /// Never empty.
    pub words: Vec<Word>,
    /// The lines indented under it.
    pub block: Vec<Line>,
    indent: usize,
}

impl Line {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.words)
    }

    pub fn span(&self) -> Span {
        self.words[0].span
    }

    /// Its first word, if that is a name.
    pub fn keyword(&self) -> &str {
        self.words[0].name().unwrap_or_default()
    }

    /// Calls `visit` for itself and every line under it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.block.iter().for_each(|line| line.walk(visit));
    }
}

/// The outermost lines. A line that cannot be read is left out.
pub fn lines_of(source: &str, longest: usize, faults: &mut Vec<Fault>) -> Vec<Line> {
    if source.chars().nth(longest).is_some() {
        faults.push(Span::START.fault(format!("This is too long. Keep to {longest} characters.")));
        return Vec::new();
    }
    let mut flat: Vec<Line> = Vec::new();
    let (mut start, mut goes_on) = (0, false);
    for (number, text) in (1..).zip(source.split('\n')) {
        let place = Span { start, end: start, line: number, column: 1 };
        start += text.chars().count() + 1;
        let words = words_of(text, place, faults);
        let Some(last) = words.last() else { continue };
        let was_cut = std::mem::replace(&mut goes_on, words.len() > 1 && last.leaves_the_line_open());
        let indent = text.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
        match flat.last_mut() {
            Some(line) if was_cut && indent > line.indent => line.words.extend(words),
            _ => flat.push(Line { words, block: Vec::new(), indent }),
        }
    }
    flat.retain(|line| {
        let extra = line.words.get(MOST_WORDS_IN_A_LINE);
        faults.extend(extra.map(|word| word.span.fault("This line is too long. Name a part of it with let.")));
        extra.is_none()
    });
    nest(&mut flat.into_iter().peekable(), None, 0, faults)
}

fn nest(
    lines: &mut std::iter::Peekable<std::vec::IntoIter<Line>>,
    parent: Option<usize>,
    depth: usize,
    faults: &mut Vec<Fault>,
) -> Vec<Line> {
    let mut block: Vec<Line> = Vec::new();
    while let Some(mut line) = lines.next_if(|line| parent.is_none_or(|indent| line.indent > indent)) {
        if depth == DEEPEST_NESTING {
            faults.push(line.span().fault(format!("This is indented too deeply. Keep to {DEEPEST_NESTING} levels.")));
            continue;
        }
        if block.first().is_some_and(|first| first.indent != line.indent) {
            faults
                .push(line.span().fault("This lines up with nothing above it. Indent it like the lines of its block."));
        }
        line.block = nest(lines, Some(line.indent), depth + 1, faults);
        block.push(line);
    }
    block
}
