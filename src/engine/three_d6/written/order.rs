//! Whether written rules can tell which side's rolls are made first. If so, a fight draws lots for that.

use std::collections::HashSet;

use super::{Event, Live, ROLL_HOOKS};
use crate::engine::language::Program;
use crate::engine::three_d6::fight::Test;

/// A part of a round that is played for all of one side, and then for all of the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Attacks,
    Saves,
    Hits,
    /// Any other roll or event, by its first hook.
    Other(usize),
}

/// It may say yes where the order cannot matter after all, which only costs a die.
pub(super) fn is_order_seen(program: &Program) -> bool {
    // Each is a step, the side whose part of it this is, a value, and the side that has the value.
    let mut changed: Vec<_> = (0..2).map(|side| (Step::Attacks, side, "attacks_faced", 1 - side)).collect();
    let mut read = HashSet::new();
    for touch in program.touches() {
        let Some((step, is_the_victims)) = step_of(touch.hook) else { continue };
        let place = (step, touch.by ^ usize::from(is_the_victims), &*touch.name, touch.of);
        if !touch.is_change {
            read.insert(place);
        } else if &*touch.name == "wound" && touch.by != touch.of {
            // Which box a wound marks depends on those before it.
            return true;
        } else {
            changed.push(place);
        }
    }
    changed.into_iter().any(|(step, side, name, of)| read.contains(&(step, 1 - side, name, of)))
}

/// With whether the hook is the victim's, which is played in its attacker's part of the step.
fn step_of(hook: usize) -> Option<(Step, bool)> {
    let first_value = ROLL_HOOKS + Event::HOOKS.len();
    let is_among = |test: Test, events: &[Event], values: &[Live]| {
        test as usize == hook / 2
            || events.iter().any(|&it| ROLL_HOOKS + it as usize == hook)
            || values.iter().any(|&it| first_value + it as usize == hook)
    };
    if is_among(Test::Attack, &[Event::Action], &[Live::Attack, Live::Attacks, Live::Weapon]) {
        Some((Step::Attacks, false))
    } else if is_among(Test::Defense, &[], &[Live::Defense, Live::Defenses]) {
        Some((Step::Saves, false))
    } else if is_among(Test::Damage, &[Event::Hit, Event::Wounding], &[Live::Damage, Live::Penetration]) {
        Some((Step::Hits, false))
    } else if is_among(Test::Toughness, &[Event::BeforeWound, Event::Wound], &[Live::Toughness])
        || is_among(Test::Toughness, &[], &Live::BOXES)
    {
        Some((Step::Hits, true))
    } else {
        (hook < first_value).then_some((Step::Other(if hook < ROLL_HOOKS { hook & !1 } else { hook }), false))
    }
}
