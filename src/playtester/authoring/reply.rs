//! Takes a reply apart into a name, a source and assumptions. It is lenient, as a reply may be copied from a chat's page.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

const UNNAMED: &str = "New rule";
const LONGEST_NAME: usize = 60;
const MOST_ASSUMPTIONS: usize = 20;

#[derive(Debug, PartialEq, Eq)]
pub struct Written {
    pub name: String,
    /// Empty if the reply has none.
    pub source: String,
    pub assumptions: Vec<String>,
}

pub fn read(reply: &str) -> Written {
    let (place, source) = source_in(reply).unwrap_or_default();
    let lines = || reply[..place.start].lines().chain(reply[place.end..].lines());
    let name = lines().find_map(|line| labelled(line, "name").filter(|name| !name.is_empty()));
    let first = lines().find_map(|line| labelled(line, "assumptions"));
    let rest = lines().skip_while(|line| labelled(line, "assumptions").is_none()).skip(1);
    let assumptions = first.into_iter().chain(rest).map(without_bullet);
    let is_said = |line: &&str| !line.is_empty() && !line.trim_end_matches('.').eq_ignore_ascii_case("none");
    Written {
        name: name.unwrap_or(UNNAMED).chars().take(LONGEST_NAME).collect(),
        source: source.trim().to_owned(),
        assumptions: assumptions.filter(is_said).take(MOST_ASSUMPTIONS).map(str::to_owned).collect(),
    }
}

/// What the reply says besides its name, its source and its assumptions.
pub fn prose(reply: &str) -> String {
    let place = source_in(reply).unwrap_or_default().0;
    let lines = reply[..place.start].lines().chain(reply[place.end..].lines());
    let before_the_list = lines.take_while(|line| labelled(line, "assumptions").is_none());
    before_the_list.filter(|line| labelled(line, "name").is_none()).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// The longest fenced block, or without one, from the source's usual first line to the assumptions.
fn source_in(reply: &str) -> Option<(Range<usize>, String)> {
    let (mut blocks, mut is_inside) = (Vec::<(Range<usize>, String)>::new(), false);
    for (event, place) in Parser::new(reply).into_offset_iter() {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(kind)), _) if kind.is_fenced() => {
                blocks.push((place, String::new()));
                is_inside = true;
            }
            (Event::Text(text), Some(block)) if is_inside => block.1 += &text,
            (Event::End(TagEnd::CodeBlock), _) => is_inside = false,
            _ => {}
        }
    }
    blocks.into_iter().max_by_key(|block| block.1.len()).or_else(|| {
        let starts = std::iter::once(0).chain(reply.match_indices('\n').map(|(at, _)| at + 1));
        let mut lines = starts.map(|at| (at, reply[at..].lines().next().unwrap_or_default()));
        let (start, _) = lines.find(|(_, line)| line.starts_with("about \"") || line.starts_with("game "))?;
        let end = lines.find(|(_, line)| labelled(line, "assumptions").is_some()).map_or(reply.len(), |it| it.0);
        Some((start..end, reply[start..end].to_owned()))
    })
}

/// What follows a label such as `**Name:**` or `## Assumptions`.
fn labelled<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let is_mark = |letter: char| "#*_`\" \t".contains(letter);
    let (start, rest) = line.split_once(':').unwrap_or((line, ""));
    start.trim_matches(is_mark).eq_ignore_ascii_case(label).then(|| rest.trim_matches(is_mark))
}

fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    let is_bullet =
        |word: &str| matches!(word.trim_start_matches(|it: char| it.is_ascii_digit()), "-" | "*" | "•" | ".");
    line.split_once(' ').filter(|(word, _)| is_bullet(word)).map_or(line, |(_, rest)| rest.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "about \"It aims.\"\nbefore attack\n  add 1";

    #[test]
    fn a_reply_reads_the_same_with_markdown_without_it_and_cut_short() {
        let whole = format!(
            "Here it is.\n**Name:** Keen\n\n```rules\n{SOURCE}\n```\n\n## Assumptions\n1. It is +1.\n- 2 is too much."
        );
        let copied = format!("Here it is.\nName: Keen\n{SOURCE}\nAssumptions: It is +1.\n2 is too much.");
        for reply in [whole, copied] {
            let assumptions = vec!["It is +1.".to_owned(), "2 is too much.".to_owned()];
            assert_eq!(read(&reply), Written { name: "Keen".into(), source: SOURCE.into(), assumptions });
            assert_eq!(prose(&reply), "Here it is.");
        }
        assert_eq!(read(&format!("```\n{SOURCE}")).source, SOURCE);
        let refusal = read("I cannot do that.\nAssumptions: none.");
        assert_eq!((refusal.source.len(), refusal.assumptions.len()), (0, 0));
    }
}
