//! The rules that are written in the rule language: the game's plain modifiers, house rules and abilities.
//!
//! `vocabulary` says what they can refer to, and `questions` what of that is known before the first fight. A fight
//! raises their events in `fight/events.rs`.

#[cfg(test)]
mod effect_tests;
mod events;
mod order;
mod questions;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::sync::{Arc, LazyLock};

pub use events::{Event, Live, Verb, place};
pub use questions::{Question, Stage};
pub use vocabulary::vocabulary;

use super::fight::{TESTS, Test};
use super::rules;
use crate::engine::language::{Cast, Hook, InPlay, Program, Role, RollValue, Routines, Shown, Timing, check_built_in};
use crate::engine::{Problems, Scenario};

/// So many calls of verbs for each fighter take effect in one round, and any more are dropped.
pub const CALLS_FOR_A_FIGHTER: usize = 20;

const ROLL_HOOKS: usize = 2 * TESTS.len();

pub struct Written {
    pub program: Program,
    /// Whether any is a house rule or an ability.
    pub has_designers_rules: bool,
    pub calls_verbs: bool,
    /// Whether what one side's rules do at once bears on the other's rolls in the same step of a round.
    pub sees_order: bool,
    /// Whether any reads the earlier rolls of an attack.
    pub looks_back: bool,
    /// A bit for each hook of a roll or an event at which some rule acts.
    heard: u64,
    /// A bit for each [`Live`] number that some rule can change.
    live: u32,
    /// What a log notes beside a fighter. Their hooks come last.
    pub shown: Vec<Shown>,
}

/// The rules that can act in this scenario.
pub fn cast(scenario: &Scenario) -> Result<Cast<'_>, Problems> {
    static BUILT_IN: LazyLock<Vec<InPlay>> = LazyLock::new(|| {
        let in_play = |rule: crate::engine::rulebook::Rule| {
            // A test shows that each one reads.
            let checked = Arc::new(check_built_in(&rule.key, rule.source?, vocabulary()).unwrap_or_default());
            let (key, label) = (format!("rules.{}", rule.key), rule.title.into());
            Some(InPlay { key, label, role: Role::Game, rule: checked, parameters: Default::default() })
        };
        rules::declared().into_iter().filter_map(in_play).collect()
    });
    let is_on = |rule: &&InPlay| scenario.ruleset.is_on(rule.key.trim_start_matches("rules."));
    Cast::new(scenario, BUILT_IN.iter().filter(is_on).cloned().collect())
}

impl Written {
    pub fn new(cast: &Cast<'_>, stage: &Stage<'_>, narrates: bool) -> Result<Self, Problems> {
        let of_rolls = TESTS.iter().flat_map(|test| [Timing::Before, Timing::After].map(|it| Hook::Event(test.0, it)));
        let mut hooks: Vec<Hook<'_>> = of_rolls.chain(Event::HOOKS).collect();
        // The names of a rule's own counters and conditions start with its key and a slash.
        if cast.changed().any(|name| !name.contains('/')) {
            hooks.extend(Live::NAMES.map(Hook::Value));
        }
        let values = ROLL_HOOKS + Event::HOOKS.len()..hooks.len();
        let shown = if narrates { cast.shown() } else { Vec::new() };
        hooks.extend(shown.iter().map(|it| Hook::Value(&it.name)));
        let program = cast.compile(&hooks, &|kind, name| stage.given(kind, name), narrates)?;
        let values = values.map(|hook| program.routines(hook));
        let by_hook = || (0..ROLL_HOOKS + Event::HOOKS.len()).map(|hook| (hook, program.routines(hook)));
        let first_of_attack = |hook| if hook < ROLL_HOOKS { RollValue::COUNT } else { 0 };
        Ok(Self {
            looks_back: by_hook().any(|(hook, it)| it.reads >> (first_of_attack(hook) + place::OF_THE_ATTEMPT) != 0),
            heard: by_hook().map(|(hook, routines)| u64::from(!routines.is_idle()) << hook).sum(),
            live: values.enumerate().map(|(bit, routines)| u32::from(!routines.are_constant()) << bit).sum(),
            has_designers_rules: cast.rules.iter().any(|rule| rule.role != Role::Game),
            calls_verbs: Verb::ALL.iter().any(|verb| cast.calls_of(verb.1) > 0),
            sees_order: order::is_order_seen(&program),
            program,
            shown,
        })
    }

    #[inline(always)]
    pub fn around(&self, test: Test, timing: Timing) -> &Routines {
        self.program.routines(2 * test as usize + usize::from(timing == Timing::After))
    }

    #[inline(always)]
    pub fn acts_around(&self, test: Test, timing: Timing) -> bool {
        self.heard >> (2 * test as usize + usize::from(timing == Timing::After)) & 1 == 1
    }

    #[inline(always)]
    pub fn acts_on(&self, event: Event) -> bool {
        self.heard >> (ROLL_HOOKS + event as usize) & 1 == 1
    }

    #[inline(always)]
    pub fn on(&self, event: Event) -> &Routines {
        self.program.routines(ROLL_HOOKS + event as usize)
    }

    #[inline(always)]
    pub fn value_of(&self, live: Live) -> Option<&Routines> {
        self.changes(live).then(|| self.routines_of(live))
    }

    /// For a number that some rule [changes](Self::changes).
    #[inline(always)]
    pub fn routines_of(&self, live: Live) -> &Routines {
        self.program.routines(ROLL_HOOKS + Event::HOOKS.len() + live as usize)
    }

    #[inline(always)]
    pub fn changes(&self, live: Live) -> bool {
        self.live >> live as u32 & 1 == 1
    }

    #[inline(always)]
    pub fn changes_sheets(&self) -> bool {
        self.live != 0
    }

    /// By [`Event`].
    pub fn events(&self) -> impl Iterator<Item = &Routines> {
        self.triggers().skip(ROLL_HOOKS)
    }

    /// The routines of every roll and event.
    fn triggers(&self) -> impl Iterator<Item = &Routines> {
        (0..ROLL_HOOKS + Event::HOOKS.len()).map(|hook| self.program.routines(hook))
    }

    /// The most steps that the designer's rules can take for one attack, and for one fighter's round besides.
    pub fn costs(&self) -> [u64; 2] {
        if !self.has_designers_rules {
            return [0; 2];
        }
        let values = (0..Live::NAMES.len()).filter(|bit| self.live >> bit & 1 == 1);
        let sheet: u64 = values.map(|live| self.program.routines(ROLL_HOOKS + Event::HOOKS.len() + live).cost).sum();
        let of_rolls: u64 = self.triggers().take(2 * (Test::Toughness as usize + 1)).map(|it| it.cost).sum();
        let of_events: u64 = Event::OF_AN_ATTACK.iter().map(|&event| self.on(event).cost).sum();
        let all: u64 = self.triggers().map(|it| it.cost).sum();
        [of_rolls + of_events + sheet, all - of_rolls - of_events + 4 * sheet]
    }
}
