//! Makes up valid rules for tests.

use crate::engine::dice::{Dice, SeededDice};

/// Each placeholder, and what can stand for it. Deep down only the first two are chosen, which must lead to an end.
pub type Grammar = [(&'static str, &'static [&'static str])];

pub fn expanded(grammar: &Grammar, text: &str, dice: &mut SeededDice) -> String {
    expanded_at(grammar, text, 0, 0, dice)
}

/// `>` in a choice indents a line one level more than `indent`.
fn expanded_at(grammar: &Grammar, text: &str, indent: usize, depth: usize, dice: &mut SeededDice) -> String {
    let line = |(place, line): (usize, &str)| {
        let indent = indent + usize::from(line.starts_with('>'));
        let mut text = if place == 0 { String::new() } else { "  ".repeat(indent) };
        let mut rest = line.trim_start_matches('>');
        while let Some((at, (name, choices))) = grammar.iter().filter_map(|it| Some((rest.find(it.0)?, it))).min() {
            let choice = choices[dice.index_below(if depth > 3 { 2 } else { choices.len() })];
            text += &(rest[..at].to_owned() + &expanded_at(grammar, choice, indent, depth + 1, dice));
            rest = &rest[at + name.len()..];
        }
        text + rest
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}
