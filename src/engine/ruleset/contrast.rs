//! Two values of one field in words, so that the reader sees what differs however long they are.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use serde_json::Value;

use super::{Ruleset, name_of};
use crate::engine::names::{counted, key_for};
use crate::engine::rulebook::{Field, Kind};

/// In characters. Of a longer line, only the stretch that differs is shown, with some context.
const LONGEST_SHOWN: usize = 160;
const CONTEXT: usize = 30;
const MOST_STEPS_TOLD: usize = 20;

/// Such as "4 -> 5". Each value is of the ruleset in the same place.
pub fn contrast(field: &Field, values: [&Value; 2], rulesets: [&Ruleset; 2]) -> String {
    match (&field.kind, values) {
        (Kind::Table { columns, .. }, [Value::Array(old), Value::Array(new)]) => {
            let shown = |row| format!("({})", field.show(row));
            let cells = |old: &Value, new: &Value| {
                let cells = columns.iter().map(|column| (column, [&old[&column.key], &new[&column.key]]));
                let differing = cells.filter(|(_, [old, new])| old != new);
                let told =
                    differing.map(|(it, cell)| format!("{} {}", it.label.to_lowercase(), contrast(it, cell, rulesets)));
                told.collect::<Vec<_>>().join(", ")
            };
            steps("row", [old, new], Value::to_string, shown, cells)
        }
        (kind, [Value::String(old), Value::String(new)])
            if matches!(kind, Kind::Text { .. } | Kind::Source) || old.contains('\n') || new.contains('\n') =>
        {
            contrast_texts(old, new)
        }
        (Kind::Ref { library } | Kind::Refs { library }, _) => {
            let shown = |with_keys| [0, 1].map(|end| entries_named(rulesets[end], library, values[end], with_keys));
            Some(shown(false))
                .filter(|[old, new]| old.to_lowercase() != new.to_lowercase())
                .unwrap_or_else(|| shown(true))
                .join(" -> ")
        }
        _ => values.map(|value| field.show(value)).join(" -> "),
    }
}

/// Text of several lines is compared line by line.
pub fn contrast_texts(old: &str, new: &str) -> String {
    match [old, new].map(|text| text.split('\n').collect::<Vec<_>>()) {
        [old, new] if old.len() == 1 && new.len() == 1 => contrast_lines(old[0], new[0]),
        [old, new] => {
            steps("line", [&old, &new], |line| *line, |line| excerpt(line, 0, 0), |old, new| contrast_lines(old, new))
        }
    }
}

/// Which items of `old` go and which of `new` come, if as many as possible stay.
pub fn align<T: Eq + Hash>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> Diff {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(0) };
    input.update_before(old);
    input.update_after(new);
    Diff::compute(Algorithm::Myers, &input)
}

/// The lines or rows that change, come and go. One that goes has its old number, and the others have their new ones.
fn steps<'a, T, K: Eq + Hash>(
    noun: &str,
    [old, new]: [&'a [T]; 2],
    identity: impl Fn(&'a T) -> K,
    shown: impl Fn(&'a T) -> String,
    changed: impl Fn(&'a T, &'a T) -> String,
) -> String {
    let mut all = Vec::new();
    for hunk in align(old.iter().map(&identity), new.iter().map(&identity)).hunks() {
        let [mut gone, mut come] = [hunk.before, hunk.after].map(|places| places.map(|place| place as usize));
        all.extend(std::iter::repeat_with(|| (gone.next(), come.next())).take_while(|step| *step != (None, None)));
    }
    let told = all.iter().take(MOST_STEPS_TOLD).filter_map(|step| match *step {
        (Some(was), Some(now)) => Some(format!("{noun} {} {}", now + 1, changed(&old[was], &new[now]))),
        (Some(was), None) => Some(format!("{noun} {} {} removed", was + 1, shown(&old[was]))),
        (None, now) => now.map(|now| format!("{noun} {} {} added", now + 1, shown(&new[now]))),
    });
    let untold = all.len().saturating_sub(MOST_STEPS_TOLD) as i64;
    let rest = (untold > 0).then(|| format!("and {}", counted(untold, &format!("more {noun}"))));
    told.chain(rest).collect::<Vec<_>>().join("; ")
}

fn contrast_lines(old: &str, new: &str) -> String {
    let lengths = [old, new].map(|line| line.chars().count());
    let (mut head, mut tail) = (0, 0);
    if lengths.iter().any(|&length| length > LONGEST_SHOWN) {
        head = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
        let ends = old.chars().rev().zip(new.chars().rev()).take(lengths[0].min(lengths[1]) - head);
        tail = ends.take_while(|(a, b)| a == b).count();
    }
    [old, new].map(|line| excerpt(line, head.saturating_sub(CONTEXT), tail.saturating_sub(CONTEXT))).join(" -> ")
}

/// A line in quotes, without its first `head` and its last `tail` characters.
fn excerpt(line: &str, head: usize, tail: usize) -> String {
    let length = line.chars().count();
    let end = (length - tail).min(head + LONGEST_SHOWN);
    let kept: String = line.chars().take(end).skip(head).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let [start, finish] = [head > 0, end < length].map(|is_cut| if is_cut { "…" } else { "" });
    format!("\"{start}{kept}{finish}\"")
}

/// A key outlasts a change of name, so it stands for its entry only while it spells that name.
fn entries_named(ruleset: &Ruleset, library: &str, value: &Value, with_keys: bool) -> String {
    let named = |key: &str| match ruleset.library(library).get(key).map(|entry| name_of(entry)) {
        Some(name) if with_keys => format!("{name} ({key})"),
        Some(name) if key_for(name) != key => name.to_owned(),
        _ => key.replace('_', " "),
    };
    let keys = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let names: Vec<String> = keys.iter().filter_map(Value::as_str).map(named).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_several_lines_shows_the_lines_that_differ() {
        let told = contrast_texts("one\ntwo\nthree\nfour\nfive", "zero\none\ntwo\n  three\nfour");
        assert_eq!(told, r#"line 1 "zero" added; line 4 "three" -> "  three"; line 5 "five" removed"#);
        assert!(contrast_texts(&"a\n".repeat(50), &"b\n".repeat(50)).ends_with("; and 30 more lines"));
    }

    #[test]
    fn a_long_line_shows_the_stretch_that_differs() {
        let (padding, context) = ("é".repeat(500), "é".repeat(CONTEXT));
        let told = contrast_texts(&format!("{padding}4{padding}"), &format!("{padding}55{padding}"));
        assert_eq!(told, format!("\"…{context}4{context}…\" -> \"…{context}55{context}…\""));
        assert_eq!(contrast_texts(&padding, &format!("{padding}é")), format!("\"…{context}\" -> \"…{context}é\""));
    }
}
