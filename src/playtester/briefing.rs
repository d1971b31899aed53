//! What the model is told about a run: a prompt with its placeholders filled, in pieces that can be left out whole.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::condense::condensed;
use super::conversation::estimate_tokens;
use super::describe;
use super::prompts::{Segment, Slot};
use crate::engine::Scenario;
use crate::report::{Report, log_text, plain_table};

const INSTRUCTIONS: &str = include_str!("instructions.md");
/// By the labels of a report's sample logs, the most telling first.
const LOGS_SENT: [&str; 3] = ["typical", "upset", "longest"];
const CONDENSED_LOG_TOKENS: usize = 900;

/// It holds all that later turns need, so a conversation goes on unchanged when its prompt is edited.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    pub pieces: Vec<Piece>,
    /// Standalone, with the seed and the number of fights that suggestions are measured on.
    pub scenario: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// Empty in a piece that is too long ever to be sent.
    pub text: String,
    /// What the page calls it when it is left out. A piece that is always sent has no name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub need: Need,
    /// The name of a shorter form of it, which is sent only where this is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
}

/// The later the kind, the sooner it is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Always,
    LatestExchange,
    Detail,
    CondensedLog,
    Alternatives,
    Background,
    EarlierExchange,
    Log,
    Extra,
}

/// A stored run or experiment, and what the designer wants to know about it.
pub struct Subject<'a> {
    pub scenario: &'a Scenario,
    /// The eras that the fight uses. Rules and fields of others would only distract.
    pub eras: &'a [&'static str],
    pub report: &'a Report,
    pub question: &'a str,
    pub goal: Option<&'a str>,
}

impl Piece {
    pub fn always(text: impl Into<String>) -> Self {
        Self { text: text.into(), name: String::new(), need: Need::Always, replaces: None }
    }

    pub fn optional(need: Need, name: impl Into<String>, text: &str) -> Self {
        Self { text: format!("\n\n{}", text.trim_end()), name: name.into(), need, replaces: None }
    }
}

impl Briefing {
    /// A piece of more than `most_tokens` is not kept.
    pub fn new(template: &[Segment<'_>], subject: &Subject<'_>, most_tokens: usize) -> Self {
        let mut pieces = Vec::new();
        for segment in template {
            match segment {
                Segment::Text(text) => pieces.push(Piece::always(*text)),
                Segment::Slot(slot) => pieces.extend(subject.fill(*slot)),
            }
        }
        if !template.contains(&Segment::Slot(Slot::Question)) {
            pieces.push(Piece::always(format!("\n\n{}", subject.wishes())));
        }
        pieces.push(Piece::always(format!("\n\n{}\n\n{}", INSTRUCTIONS.trim(), super::inquiry::offer())));
        for piece in pieces.iter_mut().filter(|it| it.need != Need::Always && estimate_tokens(&it.text) > most_tokens) {
            piece.text.clear();
        }
        Self { pieces, scenario: subject.scenario.standalone() }
    }
}

impl Subject<'_> {
    fn fill(&self, slot: Slot) -> Vec<Piece> {
        let spec = self.scenario.ruleset.spec();
        match slot {
            Slot::Title => vec![Piece::always(&self.report.title)],
            Slot::Game => vec![Piece::always(format!("{}. {} {}", spec.title, spec.summary, spec.credit))],
            Slot::Rules => describe::rules(self.scenario, self.eras),
            Slot::Sheets => describe::sheets(self.scenario, self.eras),
            Slot::Statistics => self.statistics(),
            Slot::Logs => self.logs(),
            Slot::Question => vec![Piece::always(self.wishes())],
        }
    }

    fn statistics(&self) -> Vec<Piece> {
        let facts = self.report.facts.iter().map(|fact| format!("\n- {}: {}", fact.label, fact.value));
        let warnings = self.report.warnings.iter().map(|warning| format!("\n- Warning: {}", warning.message));
        let notes = self.report.notes.iter().map(|note| format!("\n- {note}"));
        let head = format!(
            "{}\n{}\n\nA ± or a range in brackets is a 95% interval: how sure a figure is, not how much fights vary.",
            self.report.finding,
            facts.chain(notes).chain(warnings).collect::<String>()
        );
        let tables = self.report.tables.values().enumerate().map(|(index, table)| {
            let need = if index == 0 { Need::Detail } else { Need::Background };
            let text = format!("### {}\n\n{}\n\n{}", table.title, table.note, plain_table(table));
            Piece::optional(need, format!("the table \"{}\"", table.title), &text)
        });
        std::iter::once(Piece::always(head)).chain(tables).collect()
    }

    fn logs(&self) -> Vec<Piece> {
        let mut pieces = vec![Piece::always("Any logs here are single fights: examples, not evidence.")];
        let mut trials = Vec::new();
        for label in LOGS_SENT {
            let sample = self.report.logs.iter().find(|sample| sample.label.to_lowercase().contains(label));
            if let Some(sample) = sample.filter(|sample| !trials.contains(&sample.log.trial)) {
                trials.push(sample.log.trial);
                let text = format!("### The {label} fight\n\n{}", log_text(&sample.log));
                let name = format!("the log of the {label} fight");
                if trials.len() > 1 {
                    pieces.push(Piece::optional(Need::Log, name, &text));
                    continue;
                }
                let short = condensed(&sample.log, CONDENSED_LOG_TOKENS);
                let short = format!("### The {label} fight, without its dice\n\n{short}");
                pieces.push(Piece::optional(Need::CondensedLog, &name, &short));
                let full = Piece::optional(Need::Log, format!("the dice and details of the {label} fight"), &text);
                pieces.push(Piece { replaces: Some(name), ..full });
            }
        }
        if trials.is_empty() { vec![Piece::always("This result has no combat logs.")] } else { pieces }
    }

    fn wishes(&self) -> String {
        let question = (!self.question.is_empty())
            .then(|| format!("The designer's own question, which you should answer first: {}", self.question));
        let goal = self.goal.map(|goal| {
            format!(
                "The designer's goal, which comes before the rest of your task: {goal}\n\nSuggest a few different \
                 ways to reach it. You will be told what each one measured, and can then try again."
            )
        });
        question.into_iter().chain(goal).collect::<Vec<_>>().join("\n\n")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::rulebook::Kind;
    use crate::engine::{Rulesets, Simulation};
    use crate::playtester::conversation::Conversation;
    use crate::playtester::{Turn, prompts};

    /// What a context of 16,384 tokens leaves beside the reply.
    const SMALL_ROOM: usize = 16_384 - 16_384 / 6;

    /// The prompt, and what it left out.
    fn fitted(simulation: &Simulation, room: usize) -> (String, Vec<String>) {
        let report = Report::of_simulation(simulation, &simulation.result_of(1, 30), || true);
        let subject = Subject {
            scenario: simulation.scenario(),
            eras: &simulation.eras(),
            report: &report,
            question: "",
            goal: None,
        };
        let briefing =
            Briefing::new(&prompts::parse(include_str!("../../prompts/balance.md")).unwrap(), &subject, room);
        let conversation = Conversation::new(&briefing, &[Turn::default()], false);
        let left_out = conversation.fit(room).unwrap();
        (conversation.without(&left_out).remove(0).content, left_out)
    }

    #[test]
    fn every_preset_sends_a_small_model_a_log_its_choices_and_its_main_table() {
        let mut wanting = Vec::new();
        for preset in Rulesets::built_in().iter().flat_map(|ruleset| ruleset.system().presets()) {
            let (text, left_out) = fitted(&Simulation::built_in(&preset.scenario), SMALL_ROOM);
            if ["### The typical fight", "Round 1\n", "Fields and choices:", "| --- |"]
                .iter()
                .any(|it| !text.contains(it))
            {
                wanting.push((preset.key.clone(), left_out));
            }
            assert!(!text.contains("&lt;") && !text.contains("&amp;"), "{}", preset.key);
        }
        assert_eq!(wanting, []);
    }

    #[test]
    fn every_choice_comes_with_its_meaning_and_tags_are_shown() {
        let mage = json!({"base": "magus", "tags": ["elder"]});
        let simulation =
            Simulation::built_in(&json!({"sides": [{"fighters": [mage]}, {"fighters": [{"base": "bandit"}]}]}));
        let (text, _) = fitted(&simulation, usize::MAX / 2);
        let ruleset = &simulation.scenario().ruleset;
        let spec = ruleset.spec();
        let of_library = spec.library.iter().flat_map(|kind| &kind.fields);
        for field in of_library.chain(&spec.side_fields).chain(&spec.ground_fields).filter(|it| !it.descriptive) {
            let (Kind::Choice { options } | Kind::Choices { options }) = &field.kind else { continue };
            let is_offered = crate::engine::is_in_use(field.era, &simulation.eras());
            for option in options.iter().filter(|_| is_offered) {
                assert!(text.contains(option.help.trim_end_matches('.')), "{}", option.key);
            }
        }
        for kind in ["spells", "mounts"] {
            assert!(ruleset.library(kind).keys().all(|key| text.contains(&format!("- `library.{kind}.{key}`: "))));
        }
        assert!(
            text.contains("standard (zones_off={attacks=2, defenses=2}") && text.contains(r#"tags=["elder"]"#),
            "{text}"
        );
    }
}
