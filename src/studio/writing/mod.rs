//! What the editor asks about a source while it is being typed. Nothing is saved.

mod proving;
mod trial;

pub use proving::{Proof, fires, quoted_faults};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use trial::{Trial, TrialRequest};
use utoipa::ToSchema;

use super::Studio;
use crate::engine::defined::Game;
use crate::engine::language::{self, Completions, GLOSSARY, Outline, Vocabulary};
use crate::engine::names::{is_key, key_for};
use crate::engine::rulebook::{ABILITIES, Checker, source_in, source_of};
use crate::engine::ruleset::{WrittenRule, name_of};
use crate::engine::scenario::apply_changes;
use crate::engine::{Change, Field, Problem, Problems, Ruleset, Scenario};

const MOST_EXAMPLES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    Ability,
    HouseRule,
    Game,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceDraft {
    kind: SourceKind,
    /// The rule's key, if it has one yet.
    #[serde(default)]
    key: String,
    source: String,
    /// A scenario, or as little of one as its `system`. A rule is checked against its rules and library.
    #[serde(default)]
    #[schema(value_type = Object)]
    scenario: Value,
    /// Edits to those that are not saved yet.
    #[serde(default)]
    changes: Vec<Change>,
    /// The line to offer completions for, from 1.
    line: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct CheckedSource {
    problems: Vec<Problem>,
    /// What a rule says of itself.
    about: String,
    /// The fields of a rule's parameters.
    #[schema(value_type = Vec<Object>)]
    parameters: Vec<Field>,
    completions: Option<Completions>,
}

/// What there is to know in order to write a rule for one game.
#[derive(Serialize, ToSchema)]
pub struct Primer {
    keywords: Vec<&'static str>,
    /// The abilities that ship with the game, or are in its library, to start from.
    pub examples: Vec<Example>,
    /// The language, and this game's events and values, as Markdown.
    pub reference: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = RuleExample)]
pub struct Example {
    pub name: String,
    pub about: String,
    pub source: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HouseRuleForm {
    #[schema(example = "3d6")]
    system: String,
    /// Its `when`, `roll`, `effect` and `amount`.
    #[schema(value_type = Object, example = json!({"when": {"from_round": 2}, "amount": 2}))]
    rule: Value,
}

#[derive(Serialize, ToSchema)]
pub struct FormAsSource {
    source: String,
}

impl SourceKind {
    /// None for a game.
    pub fn rule(self, key: &str) -> Option<WrittenRule> {
        let key = Some(key_for(key)).filter(|key| is_key(key)).unwrap_or_else(|| "new_rule".to_owned());
        match self {
            Self::Ability => Some(WrittenRule::Ability(key)),
            Self::HouseRule => Some(WrittenRule::HouseRule(key)),
            Self::Game => None,
        }
    }
}

/// Every word that the language gives a meaning.
pub fn keywords() -> Vec<&'static str> {
    let words = GLOSSARY.iter().flat_map(|entry| entry.words.split([',', ' '])).filter(|word| !word.is_empty());
    words.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

impl Studio {
    pub fn check_source(&self, draft: &SourceDraft) -> Result<CheckedSource, Problems> {
        let source = &draft.source;
        let Some(rule) = draft.kind.rule(&draft.key) else {
            return Ok(CheckedSource {
                problems: Ruleset::of_game(source, "source").err().into_iter().flatten().collect(),
                about: String::new(),
                parameters: Vec::new(),
                completions: draft.line.map(|line| Game::completions(source, line)),
            });
        };
        let rulesets = &self.rulesets;
        let given = if draft.scenario.is_null() { &serde_json::json!({}) } else { &draft.scenario };
        let scenario = apply_changes(given, &draft.changes, rulesets)?;
        let ruleset = Scenario::sound_rules(&scenario, rulesets).map_err(|problems| problems.under("scenario"))?;
        let (vocabulary, outline) = (Vocabulary::of(&ruleset), Outline::of(source));
        let faults = rule.check(source, &vocabulary, &ruleset).err().into_iter().flatten();
        Ok(CheckedSource {
            problems: faults.map(|fault| Problem { path: "source".to_owned(), ..fault }).collect(),
            about: outline.about,
            parameters: outline.parameters,
            completions: draft.line.map(|line| language::completions(source, line, &vocabulary, &ruleset)),
        })
    }

    pub fn form_as_source(&self, form: &HouseRuleForm) -> Result<FormAsSource, Problems> {
        let (rulesets, mut problems) = (&self.rulesets, Problems::default());
        let ruleset = rulesets.get(&form.system).map_err(|message| Problems::one("system", message))?;
        let mut checker = Checker { ruleset, problems: &mut problems };
        let record = checker.record(&ruleset.spec().house_rule_fields, None, &form.rule, "rule");
        problems.or(FormAsSource { source: source_of(&record) })
    }

    pub fn primer(&self, scenario: &Value) -> Result<Primer, Problems> {
        let ruleset = Scenario::sound_rules(scenario, &self.rulesets)?;
        let mut abilities = ruleset.built_in().library(ABILITIES).clone();
        for (key, own) in ruleset.library(ABILITIES).iter().take(MOST_EXAMPLES) {
            abilities.entry(key.clone()).or_insert_with(|| own.clone());
        }
        let example = |ability: &std::sync::Arc<_>| Example {
            name: name_of(ability).to_owned(),
            about: Outline::of(source_in(ability)).about,
            source: source_in(ability).to_owned(),
        };
        let reference = format!(
            "## {}\n\n{}\n{}",
            ruleset.spec().title,
            Vocabulary::of(&ruleset).reference(),
            language::reference(false)
        );
        Ok(Primer { keywords: keywords(), examples: abilities.values().map(example).collect(), reference })
    }
}
