//! Where written rules see that the first side's rolls are made before the second's.

use super::{Event, Live, ROLL_HOOKS, Written};
use crate::engine::language::Cast;
use crate::engine::three_d6::fight::Test;
use crate::engine::{Warning, names};

const MOST_NAMED: usize = 3;

/// A part of a round that is played for all of the first side, and then for all of the second.
#[derive(PartialEq, Eq, Hash)]
enum Step {
    Attacks,
    Saves,
    Hits,
    /// Any other roll or event, by its first hook.
    Other(usize),
}

impl Written {
    /// With initiative, a roll decides which side attacks first.
    pub fn order_warning(&self, cast: &Cast<'_>, has_initiative: bool) -> Option<Warning> {
        let raced = self
            .program
            .raced_values(|hook| step_of(hook).filter(|it| !has_initiative || matches!(it, Step::Other(_))));
        let labels: Vec<&str> = raced.into_iter().filter_map(|name| cast.label_of(name)).collect();
        let message = format!(
            "The order of the sides may sway this fight: a rule changes {} at once, and the other side's rules read \
             that in the same step, in which the first side goes first. Swap the sides to see by how much.",
            names::listed_up_to(&labels, MOST_NAMED)
        );
        (!labels.is_empty()).then(|| Warning::new("side_order", "sides", message))
    }
}

fn step_of(hook: usize) -> Option<Step> {
    let is_roll = |tests: &[Test]| tests.iter().any(|&it| it as usize == hook / 2);
    let is_event = |events: &[Event]| events.iter().any(|&it| ROLL_HOOKS + it as usize == hook);
    let first_value = ROLL_HOOKS + Event::HOOKS.len();
    let is_value = |values: &[Live]| values.iter().any(|&it| first_value + it as usize == hook);
    if is_roll(&[Test::Attack]) || is_event(&[Event::Action]) || is_value(&[Live::Attack, Live::Attacks]) {
        Some(Step::Attacks)
    } else if is_roll(&[Test::Defense]) || is_value(&[Live::Defense]) {
        Some(Step::Saves)
    } else if is_roll(&[Test::Damage, Test::Toughness])
        || is_event(&[Event::Hit, Event::BeforeWound, Event::Wound, Event::Wounding])
        || is_value(&[Live::Damage, Live::Toughness, Live::Penetration])
    {
        Some(Step::Hits)
    } else {
        (hook < first_value).then_some(Step::Other(if hook < ROLL_HOOKS { hook & !1 } else { hook }))
    }
}
