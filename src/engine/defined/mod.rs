//! A game that is written in the rule language. The Rust here keeps turns and targets, and the file does the rest.

mod branching;
mod fight;
mod hooks;
mod odds;
mod plan;
mod reports;
mod sheet;
mod shipped;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::Value;
pub use shipped::shipped_games;

use super::language::{Cast, Completions, Fault, GameFile, InPlay, Role, Vocabulary, Weight};
use super::system::{BuiltInTarget, Plan, Preset, Sheets};
use super::{Problem, Problems, Record, Ruleset, Scenario, Spec, System};

#[derive(Clone)]
pub struct Game {
    source: Arc<str>,
    file: Arc<GameFile>,
    layers: Vec<Value>,
    presets: Vec<Preset>,
    targets: Vec<BuiltInTarget>,
}

impl Game {
    pub fn read(source: &str) -> Result<Self, Vec<Fault>> {
        let file = Arc::new(GameFile::read(source, hooks::vocabulary())?);
        Ok(Self { source: source.into(), file, layers: Vec::new(), presets: Vec::new(), targets: Vec::new() })
    }

    /// What can be typed on a line of a game's file, counted from 1.
    pub fn completions(source: &str, line: usize) -> Completions {
        GameFile::completions(source, line, hooks::vocabulary())
    }

    /// What rules can name in any game that is a file, before it declares anything.
    #[cfg(test)]
    pub fn shared_vocabulary() -> Vocabulary {
        hooks::vocabulary()
    }

    fn own_rules(&self) -> Vec<InPlay> {
        let (key, label, rule) = (String::new(), "".into(), self.file.rule.clone());
        vec![InPlay { key, label, role: Role::Game, rule, parameters: Default::default() }]
    }
}

impl System for Game {
    fn spec(&self) -> &Spec {
        &self.file.spec
    }

    fn vocabulary(&self) -> &Vocabulary {
        &self.file.vocabulary
    }

    fn source(&self) -> Option<&str> {
        Some(&self.source)
    }

    fn built_in_layers(&self) -> Vec<Value> {
        self.layers.clone()
    }

    fn presets(&self) -> &[Preset] {
        &self.presets
    }

    fn targets(&self) -> &[BuiltInTarget] {
        &self.targets
    }

    fn check(&self, ruleset: &Ruleset, problems: &mut Problems) {
        let nobody = Record::new();
        for remark in self.file.remarks.iter().filter(|it| it.weight == Weight::Refusal && sheet::is_of_a_setting(it)) {
            let message = Cast::alone(ruleset, &nobody, self.own_rules()).remark(remark, "");
            problems.extend(message.map(|message| Problem::new(&remark.path, message)));
        }
    }

    fn sheets<'a>(&self, ruleset: &'a Ruleset) -> Result<Sheets<'a>, Problems> {
        sheet::sheets(self.clone(), ruleset)
    }

    fn plan(&self, scenario: &Scenario) -> Result<Box<dyn Plan>, Problems> {
        Ok(Box::new(plan::GamePlan::new(self, scenario)?))
    }
}
