//! What can be typed at a place.

use serde::Serialize;
use utoipa::ToSchema;

use super::Reader;
use crate::engine::language::glossary::{GLOSSARY, Topic};
use crate::engine::language::syntax::Line;
use crate::engine::language::vocabulary::RollValue;

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Completions {
    pub here: Vec<Completion>,
    /// What can follow a fighter and a dot.
    pub of_a_fighter: Vec<Completion>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Completion {
    pub text: String,
    /// `keyword`, `function`, `event`, `variable` or `property`.
    pub kind: &'static str,
    pub help: String,
}

impl Reader<'_> {
    pub(super) fn note_scope(&mut self, line: &Line) {
        let number = line.span().line;
        if let Some((asked, nearest)) = &mut self.asked
            && number <= *asked
            && nearest.as_ref().is_none_or(|nearest| nearest.0 <= number)
        {
            *nearest = Some((number, self.scope.clone()));
        }
    }

    pub(super) fn completions(mut self) -> Completions {
        if let Some((_, Some((_, scope)))) = self.asked.take() {
            self.scope = scope;
        }
        let offer = |text: &str, kind, help: &str| Completion { text: text.to_owned(), kind, help: help.to_owned() };
        let described = |it: &super::Property| if it.help.is_empty() { it.label.clone() } else { it.help.clone() };
        let property =
            |name| offer(name, "property", &self.declared(name).map(|it| described(it.1)).unwrap_or_default());
        let of_a_fighter: Vec<Completion> = self.property_names().map(property).collect();
        let mut here: Vec<Completion> = self.event_values().map(|it| offer(it.0, "variable", it.3)).collect();
        here.extend(
            self.scope.locals.iter().filter(|it| !it.name.is_empty()).map(|it| offer(&it.name, "variable", "")),
        );
        here.extend(self.scope.parameters.iter().map(|it| offer(&it.0, "variable", &described(&it.2))));
        for roll in self.rule.rolls.keys().chain(self.vocabulary.rolls.keys()) {
            here.extend(RollValue::READ.iter().map(|it| offer(&format!("{roll}.{}", it.1), "variable", it.3)));
        }
        let events = self.vocabulary.events.iter().filter(|(_, event)| !event.timings.is_empty());
        here.extend(events.map(|(name, event)| offer(name, "event", &event.help)));
        for entry in GLOSSARY.iter().filter(|entry| entry.topic != Topic::Game || self.owner.is_empty()) {
            let kind = if entry.topic == Topic::Function { "function" } else { "keyword" };
            here.extend(
                entry.words.split(", ").map(|word| offer(word, kind, &format!("{} {}", entry.meaning, entry.usage))),
            );
        }
        here.extend(
            self.step_names().map(|name| offer(name, "function", self.vocabulary.verbs.get(name).map_or("", |it| it))),
        );
        here.extend(of_a_fighter.iter().cloned());
        here.extend(self.vocabulary.settings.iter().map(|(name, it)| offer(name, "variable", &described(it))));
        let mut seen = std::collections::HashSet::new();
        here.retain(|it| seen.insert(it.text.clone()));
        Completions { here, of_a_fighter }
    }
}
