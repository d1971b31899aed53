//! One fight after another of a game's file, on state that is allocated once.

mod enduring;
mod order;
mod turn;

use super::hooks::{At, FIRST_SHOWN, VERB_FALL, VERB_HARM};
use super::plan::GamePlan;
use super::sheet::track_of;
use crate::engine::dice::{Dice, SeededDice};
use crate::engine::fight::{Arena, Cause, Contest, Narrator, PerFighter, Roster, Sink, Who};
use crate::engine::language::{Call, Faces, Host, Machine, Program, Throw};
use crate::engine::log::{FighterState, Status};
use crate::engine::system::Plan;

pub struct Fight<'p, D, S> {
    plan: &'p GamePlan,
    program: &'p Program,
    pub machine: Machine<'p>,
    pub field: Field<D, S>,
    /// The turn order, with each fighter's rank.
    turns: Vec<(i32, Who)>,
    /// Each standing fighter's place among those of its side.
    places: PerFighter<u16>,
    /// In an order by side, the one that acts first.
    first_side: usize,
}

/// Dice that can throw a whole handful.
pub trait Thrower: Dice {
    #[inline(always)]
    fn throw(&mut self, throw: Throw, faces: &mut Faces) -> i32 {
        throw.roll(faces, |sides| self.die(sides))
    }
}

impl Thrower for SeededDice {}

/// What rules act on.
pub struct Field<D, S> {
    pub arena: Arena<D, S>,
    pub status: PerFighter<Status>,
    /// Those who will leave the fight when it is next settled.
    pub leaving: Vec<Leaving>,
}

#[derive(Clone, Copy)]
pub struct Leaving {
    pub who: Who,
    pub status: Status,
    pub by: Who,
    cause: Cause,
}

impl<'p, D: Thrower, S: Sink> Fight<'p, D, S> {
    pub fn new(plan: &'p GamePlan, program: &'p Program, dice: D, sink: S) -> Box<Self> {
        let arena = Arena::new(&plan.staging, plan.new_tally(), dice, sink);
        let fighters = plan.head_counts[0] + plan.head_counts[1];
        let field =
            Field { arena, status: PerFighter::filled(Status::Standing), leaving: Vec::with_capacity(fighters) };
        let (machine, turns) = (Machine::new(program), Vec::with_capacity(fighters));
        Box::new(Self { plan, program, machine, field, turns, places: PerFighter::filled(0), first_side: 0 })
    }

    #[inline(always)]
    fn is_heard(&self, at: At) -> bool {
        !self.program.routines(at as usize).is_idle()
    }

    #[inline(always)]
    pub fn raise(&mut self, at: At, who: Who, foe: Option<Who>) {
        self.machine.run(self.program.routines(at as usize).get(who, foe), who, foe, &mut self.field);
    }

    #[inline(always)]
    fn raise_for_everyone(&mut self, at: At) {
        if self.is_heard(at) {
            self.everyone(|fight, who| fight.raise(at, who, None));
            self.settle();
        }
    }

    #[inline(always)]
    pub fn value(&mut self, hook: usize, who: Who) -> i32 {
        self.machine.value(self.program.routines(hook).get(who, None), who, &mut self.field)
    }

    /// What happens before the first round's turn order.
    #[inline(always)]
    pub fn open_round(&mut self) {
        let round = self.field.arena.round;
        if round == 1 {
            self.raise_for_everyone(At::FightStart);
        }
        self.machine.set_round(round);
        self.raise_for_everyone(At::RoundStart);
    }

    #[inline(always)]
    fn number_places(&mut self) {
        let roster = &self.field.arena.roster;
        for side in 0..2 {
            let members = roster.places_of(side).map(|place| roster.at_for(self.plan.targeting[side], place));
            (0..).zip(members).for_each(|(place, who)| self.places[who] = place);
        }
    }
}

impl<D: Thrower, S: Sink> Contest for Fight<'_, D, S> {
    type Dice = D;
    type Sink = S;
    type Rolls = [u32];

    #[inline(always)]
    fn arena(&self) -> &Arena<D, S> {
        &self.field.arena
    }

    #[inline(always)]
    fn arena_mut(&mut self) -> &mut Arena<D, S> {
        &mut self.field.arena
    }

    #[inline(always)]
    fn reset(&mut self) {
        self.field.arena.roster.all().for_each(|who| self.field.status[who] = self.field.arena.roster.fate(who).status);
        self.field.leaving.clear();
        self.turns.clear();
        self.number_places();
        self.machine.start_fight(&mut self.field);
    }

    #[inline(always)]
    fn play_round(&mut self) {
        self.open_round();
        if !self.field.arena.roster.is_decided() {
            self.find_order();
            self.declare_targets();
            self.take_turns();
        }
        if !self.field.arena.roster.is_decided() {
            self.raise_for_everyone(At::RoundEnd);
        }
    }

    fn make_room_for_arrivals(&mut self) {
        self.field.arena.arrivals().for_each(|who| self.field.status[who] = Status::Standing);
        self.number_places();
        self.machine.set_round(self.field.arena.round);
        for who in self.field.arena.roster.all() {
            if self.field.arena.has_just_arrived(who) {
                self.raise(At::FightStart, who, None);
                self.join_the_order(who);
            }
        }
        self.settle();
    }

    #[inline(always)]
    fn wear(&mut self, who: Who) -> u32 {
        self.value(At::Hurt as usize, who).max(0) as u32
    }

    #[inline(always)]
    fn finish(&mut self) {
        if self.is_heard(At::FightEnd) {
            self.everyone(|fight, who| fight.raise(At::FightEnd, who, None));
        }
    }

    #[inline(always)]
    fn arena_and_rolls(&mut self) -> (&mut Arena<D, S>, &[u32]) {
        (&mut self.field.arena, &self.machine.rolls)
    }

    #[inline(always)]
    fn total_rolls(&self) -> u32 {
        self.machine.rolls.iter().rev().skip(1).sum()
    }

    fn add_counters(&self, counters: &mut [u64]) {
        counters.iter_mut().zip(&self.machine.counters).for_each(|(sum, count)| *sum += count);
    }

    fn state_of(&mut self, who: Who) -> FighterState {
        let (plan, program) = (self.plan, self.program);
        let mut values = (FIRST_SHOWN..program.hook_count()).map(|hook| self.value(hook, who));
        let tracks = plan
            .game
            .file
            .tracks
            .iter()
            .filter_map(|track| Some(track_of(track, values.next()?, values.next()?)))
            .collect();
        let notes = plan.noted.iter().zip(values).filter_map(|(shown, value)| shown.note(value, program)).collect();
        FighterState { fighter: who.index(), status: self.field.status[who], position: None, tracks, notes }
    }
}

impl<D: Thrower, S: Sink> Host for Field<D, S> {
    #[inline(always)]
    fn die(&mut self, sides: u32) -> u32 {
        self.arena.dice.die(sides)
    }

    #[inline(always)]
    fn throw(&mut self, throw: Throw, faces: &mut Faces) -> i32 {
        self.arena.dice.throw(throw, faces)
    }

    #[inline(always)]
    fn roster(&self) -> &Roster {
        &self.arena.roster
    }

    #[inline(always)]
    fn call(&mut self, Call { verb, by, who, amount, left, cause, .. }: Call<'_>) -> bool {
        if verb == VERB_HARM {
            let amount = if self.arena.roster.side_of(by) == self.arena.roster.side_of(who) { 0 } else { amount };
            self.arena.credit(by, amount as u64, false);
            self.arena.credit_overkill(by, amount.saturating_sub(left.max(0)).max(0) as u64);
        } else if self.status[who] == Status::Standing && self.leaving.iter().all(|it| it.who != who) {
            self.leaving.push(Leaving {
                who,
                status: if verb == VERB_FALL { Status::Out } else { Status::Fled },
                by,
                cause,
            });
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    fn narrator(&mut self) -> Option<&mut Narrator> {
        self.arena.sink.narrator()
    }
}
