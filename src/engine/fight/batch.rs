//! The loop over rounds and over fights.

use std::ops::Range;

use super::log::{FightLog, FighterState};
use super::{Arena, Narrator, Sink, Who};
use crate::engine::dice::{Dice, SeededDice};
use crate::engine::{Ending, Outcome, Scenario, Tally};

/// A game's fight in progress.
pub trait Contest: Sized {
    type Dice: Dice;
    type Sink: Sink;
    /// Counts by the game's kinds of roll: an array, or a slice of any length.
    type Rolls: AsRef<[u32]> + ?Sized;

    fn arena(&self) -> &Arena<Self::Dice, Self::Sink>;

    fn arena_mut(&mut self) -> &mut Arena<Self::Dice, Self::Sink>;

    /// Puts the game's state back as every fight starts. The arena has been reset already.
    fn reset(&mut self);

    fn play_round(&mut self);

    /// The last round has been played.
    fn finish(&mut self) {}

    /// The arena, and beside it this fight's rolls.
    fn arena_and_rolls(&mut self) -> (&mut Arena<Self::Dice, Self::Sink>, &Self::Rolls);

    /// This fight's rolls of the kinds that count toward the game's `total`.
    fn total_rolls(&self) -> u32;

    /// Adds what the game has counted over all its fights to a tally's `counters`.
    fn add_counters(&self, counters: &mut [u64]);

    /// A fighter as a log shows it.
    fn state_of(&mut self, who: Who) -> FighterState;

    /// Calls `act` for each fighter standing in these places.
    #[inline(always)]
    fn each(&mut self, places: Range<usize>, mut act: impl FnMut(&mut Self, Who)) {
        for place in places {
            act(self, self.arena().roster.at(place));
        }
    }

    #[inline(always)]
    fn each_of_side(&mut self, side: usize, act: impl FnMut(&mut Self, Who)) {
        self.each(self.arena().roster.places_of(side), act);
    }

    #[inline(always)]
    fn everyone(&mut self, act: impl FnMut(&mut Self, Who)) {
        self.each(self.arena().roster.all_places(), act);
    }
}

/// Plays these fights of the run `seed` into `tally`. `fight` must have played none yet.
pub fn run<C: Contest<Dice = SeededDice>>(
    fight: &mut C,
    seed: u64,
    fights: Range<u64>,
    tally: &mut Tally,
    mut outcomes: Option<&mut Vec<Outcome>>,
) {
    for index in fights {
        fight.arena_mut().dice = SeededDice::for_fight(seed, index);
        let outcome = play(fight, index);
        if let Some(outcomes) = &mut outcomes {
            outcomes.push(outcome);
        }
    }
    tally.merge(fight.arena_mut().tally());
    fight.add_counters(&mut tally.counters);
}

/// Plays fight number `index` with the present dice, and gives its log.
pub fn record<C: Contest<Sink = Narrator>>(fight: &mut C, scenario: &Scenario, index: u64) -> FightLog {
    let outcome = play(fight, index);
    let last = states(fight);
    let (arena, rolls) = fight.arena_and_rolls();
    arena.sink.finish(scenario, outcome, rolls.as_ref(), last)
}

/// Plays fight number `index` from the start with the present dice, and counts it.
#[inline(always)]
pub fn play<C: Contest>(fight: &mut C, index: u64) -> Outcome {
    fight.arena_mut().reset();
    fight.reset();
    show_states(fight, Narrator::start_with);
    let ending = loop {
        let arena = fight.arena_mut();
        arena.round += 1;
        if let Some(narrator) = arena.sink.narrator() {
            narrator.start_round(arena.round);
        }
        fight.play_round();
        let arena = fight.arena();
        match Ending::with_standing(arena.roster.standing) {
            Some(ending) => break ending,
            None if arena.round == arena.max_rounds => break Ending::Timeout,
            None => show_states(fight, Narrator::end_round),
        }
    };
    fight.finish();
    let total_rolls = fight.total_rolls();
    let (arena, rolls) = fight.arena_and_rolls();
    let outcome = Outcome { ending, rounds: arena.round, total_rolls, all_rolls: rolls.as_ref().iter().sum() };
    arena.count_fight(index, outcome, rolls.as_ref());
    outcome
}

#[inline(always)]
fn show_states<C: Contest>(fight: &mut C, show: fn(&mut Narrator, Vec<FighterState>)) {
    let states = fight.arena_mut().sink.listening().is_some().then(|| states(fight));
    if let Some((narrator, states)) = fight.arena_mut().sink.narrator().zip(states) {
        show(narrator, states);
    }
}

fn states(fight: &mut impl Contest) -> Vec<FighterState> {
    fight.arena().roster.all().map(|who| fight.state_of(who)).collect()
}
