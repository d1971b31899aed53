//! What a model is taught of the language: its generated reference, and the examples nearest to what is wanted.

use std::collections::HashSet;

use serde_json::Value;

use crate::engine::language::{self, Outline};
use crate::engine::{Problems, Rulesets, Scenario};
use crate::playtester::briefing::{Need, Piece};
use crate::studio::Studio;
use crate::studio::writing::Example;

const RULES_SHOWN: usize = 5;
const GAMES_SHOWN: usize = 2;
/// A longer file teaches little for its tokens.
const LONGEST_EXAMPLE: usize = 6000;
/// Words are compared by so many letters, so that "parries" meets "parry".
const STEM: usize = 4;

/// For an ability or a house rule in the game of `scenario`.
pub fn for_rule(studio: &Studio, scenario: &Value, wanted: &str) -> Result<Vec<Piece>, Problems> {
    let (primer, ruleset) = (studio.primer(scenario)?, Scenario::sound_rules(scenario, &studio.rulesets)?);
    let mut pieces = vec![Piece::always(format!("\n\n{}", primer.reference))];
    if let Some(source) = ruleset.system().source() {
        let text = format!("## The game's own file\n\nYour rule is added to this.\n\n```\n{source}\n```");
        pieces.push(Piece::optional(Need::Background, "the game's file", &text));
    } else {
        let rules = ruleset.spec().rules.iter().filter(|rule| !rule.switchable);
        let texts: String = rules.map(|rule| format!("- {}\n", rule.text)).collect();
        pieces.push(Piece::optional(Need::Background, "the core rules", &format!("## How the game plays\n\n{texts}")));
    }
    pieces.extend(nearest(primer.examples, wanted, RULES_SHOWN));
    Ok(pieces)
}

pub fn for_game(wanted: &str) -> Vec<Piece> {
    let shipped = Rulesets::built_in();
    let games = shipped.iter().filter_map(|ruleset| {
        let source = ruleset.system().source()?;
        Some(Example {
            name: ruleset.spec().title.clone(),
            about: Outline::of(source).about,
            source: source.to_owned(),
        })
    });
    let reference = Piece::always(format!("\n\n{}", language::reference(true)));
    std::iter::once(reference).chain(nearest(games.collect(), wanted, GAMES_SHOWN)).collect()
}

/// By the words that they share with what is wanted, of which a rare one counts for more.
fn nearest(mut examples: Vec<Example>, wanted: &str, count: usize) -> impl Iterator<Item = Piece> {
    examples.retain(|example| example.source.len() <= LONGEST_EXAMPLE);
    let words: Vec<HashSet<String>> = examples.iter().map(|it| stems(&format!("{} {}", it.name, it.source))).collect();
    let wanted = stems(wanted);
    let weight = |stem: &String| 1000 / words.iter().filter(|it| it.contains(stem)).count();
    let scores = words.iter().map(|own| own.intersection(&wanted).map(weight).sum::<usize>());
    let mut ranked: Vec<(usize, Example)> = scores.zip(examples).collect();
    ranked.sort_by_key(|it| std::cmp::Reverse(it.0));
    ranked.into_iter().take(count).map(|(_, Example { name, source, .. })| {
        let text = format!("## An example: {name}\n\n```\n{}\n```", source.trim_end());
        Piece::optional(Need::Detail, format!("the example {name}"), &text)
    })
}

fn stems(text: &str) -> HashSet<String> {
    let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() >= STEM - 1);
    words.map(|word| word.to_lowercase().chars().take(STEM).collect()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_nearest_example_comes_first() {
        let studio = Studio { rulesets: Rulesets::built_in() };
        let pieces = for_rule(&studio, &json!({}), "a clean parry gives a free attack, as a riposte").unwrap();
        assert_eq!(pieces.iter().find(|it| it.name.contains("example")).unwrap().name, "the example Riposte");
        assert!(for_game("Roll a pool of dice and count successes. Soak the rest.")[1].text.contains("game pool"));
    }
}
