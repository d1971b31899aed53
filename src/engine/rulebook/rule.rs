//! The declaration of one rule module.

use serde::Serialize;

use super::Field;

/// Whose rule it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The author states the mechanic.
    Published,
    /// The author names the rule; how it works here is our reconstruction.
    Named,
    /// The author names it as a future theme; the mechanics are our proposal.
    Proposed,
    /// Ours altogether.
    Assumed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    pub key: String,
    pub title: String,
    /// The heading that it is listed under.
    pub group: String,
    pub origin: Origin,
    /// What it does at its defaults. Where only a part is the author's, it says which.
    pub text: String,
    pub on_by_default: bool,
    /// False for the settings of the game's core, which cannot be turned off.
    pub switchable: bool,
    /// It only matters in fights that use this era.
    pub era: Option<&'static str>,
    pub params: Vec<Field>,
    /// What it does in the rule language, if it is written in that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<&'static str>,
}

impl Origin {
    pub fn label(self) -> &'static str {
        match self {
            Self::Published => "Published",
            Self::Named => "Named",
            Self::Proposed => "Our proposal",
            Self::Assumed => "Assumed",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Published => "The author states this mechanic.",
            Self::Named => "The author names this rule; how it works here is our reconstruction.",
            Self::Proposed => "The author plans this theme; the mechanics are our proposal.",
            Self::Assumed => "This is ours altogether.",
        }
    }
}

impl Rule {
    /// A rule that is on by default and has no parameters.
    pub fn new(key: &str, title: &str, group: &str, origin: Origin, text: &str) -> Self {
        let [key, title, group, text] = [key, title, group, text].map(str::to_owned);
        Self {
            key,
            title,
            group,
            origin,
            text,
            on_by_default: true,
            switchable: true,
            era: None,
            params: Vec::new(),
            source: None,
        }
    }

    pub fn off(self) -> Self {
        Self { on_by_default: false, ..self }
    }

    pub fn always_on(self) -> Self {
        Self { switchable: false, ..self }
    }

    pub fn era(self, era: &'static str) -> Self {
        Self { era: Some(era), ..self }
    }

    pub fn written(self, source: &'static str) -> Self {
        Self { source: Some(source), ..self }
    }

    pub fn param(mut self, param: Field) -> Self {
        self.params.push(param);
        self
    }

    /// The fields of its record: `enabled`, then its parameters.
    pub fn fields(&self) -> Vec<Field> {
        std::iter::once(Field::bool("enabled", "On", self.on_by_default)).chain(self.params.iter().cloned()).collect()
    }
}
