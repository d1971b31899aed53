//! What a scenario says of a fight in any game, beyond who fights: who comes late, and what else wins it.

use serde_json::Value;

use super::{Group, MOST_ROUNDS, Scenario, Side, side_path};
use crate::engine::names::{counted, listed, quoted};
use crate::engine::rulebook::Kind;
use crate::engine::{Field, Problems, Warning};

/// A side's further ways to win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Objective<'a> {
    /// Someone of it stands at the end of this round.
    pub survive: Option<u16>,
    /// Every foe with this tag is out.
    pub defeat: Option<&'a str>,
}

impl Field {
    /// For every game's `placement_fields`.
    pub fn arrives() -> Self {
        Self::int("arrives", "Arrives in round", 1..=MOST_ROUNDS.into(), 1)
            .section("At the start")
            .help("It joins at the start of this round, and cannot be attacked before.")
    }

    /// For every game's `side_fields`.
    pub fn objective() -> Self {
        let ways = vec![
            Self::int("survive", "Survive to round", 1..=MOST_ROUNDS.into(), 1)
                .optional()
                .help("It also wins if someone of it stands at the end of this round."),
            Self::new("defeat", "Defeat those tagged", Kind::Tag, Value::Null)
                .optional()
                .help("It also wins once every foe with this tag is out."),
        ];
        Self::group("objective", "Objective", ways).section("Another way to win")
    }
}

impl Group {
    /// The round at whose start it joins.
    pub fn arrives(&self) -> u16 {
        self.values.get("arrives").and_then(Value::as_u64).map_or(1, |round| round as u16)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.values.get("tags").and_then(Value::as_array).is_some_and(|tags| tags.iter().any(|it| it == tag))
    }
}

impl Side {
    pub fn objective(&self) -> Objective<'_> {
        let way = |key: &str| self.settings.get("objective")?.get(key);
        let survive = way("survive").and_then(Value::as_u64).map(|round| round as u16);
        Objective { survive, defeat: way("defeat").and_then(Value::as_str) }
    }

    /// Whether its fighters differ in more than their names and when they come.
    fn is_mixed(&self) -> bool {
        let matters = |(key, _): &(&String, &Value)| !["name", "notes", "arrives"].contains(&key.as_str());
        self.groups
            .windows(2)
            .any(|pair| !pair[0].values.iter().filter(matters).eq(pair[1].values.iter().filter(matters)))
    }
}

impl Scenario {
    /// Whether it matters that a side names its targeting, even if that is the default.
    pub fn has_a_mixed_side(&self) -> bool {
        self.all_sides().any(Side::is_mixed)
    }

    pub fn has_objectives(&self) -> bool {
        self.all_sides().any(|side| side.objective() != Objective::default())
    }

    pub(super) fn check_objectives(&self, problems: &mut Problems) {
        for (number, side) in self.all_sides().enumerate() {
            let Some(tag) = side.objective().defeat else { continue };
            if !self.all_groups().any(|(id, group)| (id.side == 0) != (number == 0) && group.has_tag(tag)) {
                let message = format!("No foe has the tag {}. Add it to the tags of those to defeat.", quoted(tag));
                problems.add(format!("{}.objective.defeat", side_path(number)), message);
            }
        }
    }

    /// For a single fight.
    pub(in crate::engine) fn staging_warnings(&self) -> Vec<Warning> {
        let limit = counted(self.max_rounds, "round");
        let too_late = self.groups().filter(|(_, group)| group.arrives() > self.max_rounds).map(|(id, group)| {
            let message = format!("{} never arrives: the fight ends after {limit}. Raise the limit.", group.name());
            Warning::new("past_the_limit", format!("{}.arrives", id.path()), message)
        });
        let too_long =
            (0..2).filter(|&side| self.sides[side].objective().survive > Some(self.max_rounds)).map(|side| {
                let name = &self.sides[side].name;
                let message =
                    format!("{name} cannot survive that long: the fight ends after {limit}. Raise the limit.");
                Warning::new("past_the_limit", format!("sides[{side}].objective.survive"), message)
            });
        self.list_order_warning().into_iter().chain(too_long).chain(too_late.take(3)).collect()
    }

    fn list_order_warning(&self) -> Option<Warning> {
        let goes_by_order = |&side: &usize| {
            let (own, foes) = (&self.sides[side], &self.sides[1 - side]);
            let is_unnamed = !own.names_targeting && own.targeting() == "spread";
            is_unnamed && (foes.is_mixed() || (own.is_mixed() && foes.head_count() > 1))
        };
        let sides: Vec<usize> = (0..2).filter(goes_by_order).collect();
        let names: Vec<&str> = sides.iter().map(|&side| self.sides[side].name.as_str()).collect();
        let message = format!(
            "The order of the lists decides who attacks whom, which can move the result a long way. Set the targeting \
             of {} to shuffled, or choose spread to keep that order.",
            listed(&names)
        );
        Some(Warning::new("list_order", format!("sides[{}].targeting", sides.first()?), message))
    }
}
