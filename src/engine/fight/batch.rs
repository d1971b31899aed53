//! The loop over rounds and over fights.

use std::ops::Range;

use super::log::{FightLog, FighterState, Status};
use super::{Arena, Fate, Narrator, Roster, Sink, Who, staging};
use crate::engine::dice::{Dice, SeededDice};
use crate::engine::names::counted;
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

    /// The arena's [arrivals](Arena::arrivals) have just taken their places, and the round is about to be played.
    fn make_room_for_arrivals(&mut self);

    /// How much of its tracks a fighter has marked: 0 if it is unhurt.
    fn wear(&mut self, who: Who) -> u32;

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
    with_verdict(arena.sink.finish(scenario, outcome, rolls.as_ref(), last), &arena.roster)
}

/// The log of the fight just played, if it has a narrator.
pub(super) fn finish_log<C: Contest>(fight: &mut C, scenario: &Scenario, outcome: Outcome) -> Option<FightLog> {
    let last = states(fight);
    let (arena, rolls) = fight.arena_and_rolls();
    Some(with_verdict(arena.sink.narrator()?.finish(scenario, outcome, rolls.as_ref(), last), &arena.roster))
}

/// A draw by an objective leaves someone standing.
fn with_verdict(mut log: FightLog, roster: &Roster) -> FightLog {
    if log.ending == Ending::Draw && !(roster.is_beaten(0) && roster.is_beaten(1)) {
        log.verdict = format!("A draw in {}: both sides win at once.", counted(log.rounds.len() as i64, "round"));
    }
    log
}

/// Plays fight number `index` from the start with the present dice, and counts it.
#[inline(always)]
pub fn play<C: Contest>(fight: &mut C, index: u64) -> Outcome {
    let arena = fight.arena_mut();
    arena.reset();
    if arena.is_staged {
        arena.stage(std::iter::empty());
    }
    fight.reset();
    fight_out(fight, index)
}

/// Plays and counts a fight that is ready for its first round.
#[inline(always)]
pub(super) fn fight_out<C: Contest>(fight: &mut C, index: u64) -> Outcome {
    let is_staged = fight.arena().is_staged;
    show_states(fight, Narrator::start_with);
    let ending = loop {
        let arena = fight.arena_mut();
        arena.round += 1;
        if let Some(narrator) = arena.sink.narrator() {
            narrator.start_round(arena.round);
        }
        if is_staged {
            staging::admit_latecomers(fight);
        }
        fight.play_round();
        let ending =
            if is_staged { staging::ending(fight) } else { Ending::with_standing(fight.arena().roster.standing) };
        let arena = fight.arena();
        match ending {
            Some(ending) => break ending,
            None if arena.round == arena.staging.max_rounds => break Ending::Timeout,
            None => show_states(fight, Narrator::end_round),
        }
    };
    fight.finish();
    // One fighter's risk is in the outcomes, and a duel is spared the counting.
    let party = fight.arena().roster.head_counts[0];
    for member in 0..if party > 1 { party } else { 0 } {
        let (is_out, wear) =
            (fight.arena().roster.fate(Who::at(member)).status == Status::Out, fight.wear(Who::at(member)));
        fight.arena_mut().tally.party.add_end(member, is_out, wear);
    }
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
    let everyone = fight.arena().roster.all();
    let state = |who| match fight.arena().roster.fate(who) {
        Fate { status: status @ (Status::Waiting | Status::Out), round: 0 } => {
            FighterState { status, position: None, notes: Vec::new(), ..fight.state_of(who) }
        }
        _ => fight.state_of(who),
    };
    everyone.map(state).collect()
}
