//! One fight after another, on state that is allocated once.
//!
//! There is one combat code path. [`Play`] chooses, at compile time, its dice, whether it keeps a log, and what it
//! can leave out. All of them roll the same dice in the same order, so a replay is the very fight that was counted.

mod attack;
mod check;
mod enduring;
mod events;
mod exchange;
mod falls;
mod heading;
mod host;
mod lot;
mod movement;
mod one_attack;
mod one_round;
mod present;
mod roll_events;
mod round;
mod shooting;
mod showing;
mod state;
mod status;
mod targets;
mod verbs;
mod weapons;
mod weighing;
mod wounds;

use std::marker::PhantomData;

pub use attack::Hit;
pub use check::{Check, Rolled, TESTS, Test, Verdict};
pub use one_attack::OneAttack;
use one_round::Stage;
pub use present::MOST_CHANGED_ACTIONS;
pub use showing::{narrator, record};
pub use state::{Extra, Fighter, SideState, Turn};
pub use status::{FACTS, Manner, STATUSES, Status};
pub use weapons::{SIDEARM, WEAPON};

use super::counters::{self, Counter};
use super::plan::FightPlan;
use super::rules::core::{FLED, OUT};
use super::rules::smoke::Smoke;
use super::spec::ROLL_KINDS;
use crate::engine::dice::{Dice, EnumeratingDice, SeededDice};
use crate::engine::fight::Cause;
pub use crate::engine::fight::Who;
use crate::engine::fight::{Arena, Contest, Narrator, PerFighter, Sink};
use crate::engine::language::Machine;
use crate::engine::log::FighterState;
use crate::engine::system::Plan;

pub trait Play {
    type Dice: Dice;
    type Sink: Sink;
    /// False only for melee with the usual chain of rolls, at one foe a blow.
    const FULL: bool = true;
    /// False only if, besides, all that rules do is known before the first fight.
    const RULES: bool = true;
}

pub struct Lean;
pub struct Melee;
pub struct Full;
pub struct Enumerated;
pub struct Recorded<D>(PhantomData<D>);

impl Play for Lean {
    type Dice = SeededDice;
    type Sink = ();
    const FULL: bool = false;
    const RULES: bool = false;
}

impl Play for Melee {
    type Dice = SeededDice;
    type Sink = ();
    const FULL: bool = false;
}

impl Play for Full {
    type Dice = SeededDice;
    type Sink = ();
}

impl Play for Enumerated {
    type Dice = EnumeratingDice;
    type Sink = ();
}

impl<D: Dice> Play for Recorded<D> {
    type Dice = D;
    type Sink = Narrator;
}

pub struct Fight<'p, P: Play> {
    pub plan: &'p FightPlan,
    pub arena: Arena<P::Dice, P::Sink>,
    pub fighters: PerFighter<Fighter<'p>>,
    pub extras: PerFighter<Extra<'p>>,
    pub sides: [SideState; 2],
    pub smoke: Smoke,
    /// The foes among whom the present fighter chooses.
    candidates: PerFighter<Who>,
    /// This round's successful attacks are the first `hit_count`.
    hits: Box<[Hit<'p>]>,
    hit_count: usize,
    rolls: [u32; ROLL_KINDS.len()],
    has_had_contact: bool,
    /// In melee, a side's targets stand until someone falls or a sheet changes, unless they go by wounds or by chance.
    targets_stand: [bool; 2],
    /// Whether `start` has the first round's.
    starts_with_targets: bool,
    /// Whether anyone was wounded or fled since the round was last settled.
    is_unsettled: bool,
    /// Whether the second side won this round's lot.
    is_second_first: bool,
    start: Vec<(Fighter<'p>, Extra<'p>)>,
    /// While the odds of a round are counted, whose they are.
    watch: one_round::Watch,
    /// It is taken out while it runs a routine. There is none if the written rules are all constants.
    machine: Option<Box<Machine<'p>>>,
    moment: events::Moment,
    earlier: events::Earlier,
    /// It rises whenever a passing change may have ended, or a waiting one taken effect.
    revision: u32,
    /// What rules have called for. Those before `orders_begun` are being carried out.
    orders: Vec<verbs::Order>,
    orders_begun: usize,
    depth_of_orders: usize,
    calls_left: usize,
    free_attacks: Vec<verbs::Order>,
    is_attacking_freely: bool,
    /// Those who have just gone out, with the lines that say so.
    fallen: Vec<(Who, Cause)>,
    /// The attacker and target of each wound that is overkill only if no rule cancels the target's fall.
    overkill_in_doubt: Vec<(Who, Who)>,
    /// Over all the fights so far.
    counters: [u64; counters::SLOTS],
}

impl<P: Play> Contest for Fight<'_, P> {
    type Dice = P::Dice;
    type Sink = P::Sink;
    type Rolls = [u32; ROLL_KINDS.len()];

    #[inline(always)]
    fn arena(&self) -> &Arena<P::Dice, P::Sink> {
        &self.arena
    }

    #[inline(always)]
    fn arena_mut(&mut self) -> &mut Arena<P::Dice, P::Sink> {
        &mut self.arena
    }

    #[inline(always)]
    fn reset(&mut self) {
        for (index, start) in self.start.iter().enumerate() {
            self.fighters[index] = start.0;
            if P::RULES {
                self.extras[index] = start.1;
            }
        }
        (self.rolls, self.targets_stand) = (Default::default(), [self.starts_with_targets && !self.arena.is_staged; 2]);
        if P::RULES {
            self.sides.fill(SideState::default());
            (self.smoke, self.has_had_contact) = (Smoke::default(), false);
            (self.revision, self.is_unsettled) = (1, false);
            self.free_attacks.clear();
        }
        if self.has_eras() {
            self.survey_the_field();
        }
    }

    #[inline(always)]
    fn play_round(&mut self) {
        if self.has_designers_rules() {
            self.open_round();
        }
        if !(self.has_designers_rules() && self.is_decided()) {
            self.fight_a_round();
        }
        if self.has_designers_rules() {
            self.close_round();
        }
    }

    #[inline(always)]
    fn finish(&mut self) {
        if self.has_designers_rules() {
            self.close_fight();
        }
    }

    fn make_room_for_arrivals(&mut self) {
        self.targets_stand = [false; 2];
        if self.has_eras() {
            self.place_arrivals();
        }
    }

    #[inline(always)]
    fn wear(&mut self, who: Who) -> u32 {
        (self.fighters[who].boxes & !(OUT | FLED)).count_ones()
    }

    #[inline(always)]
    fn arena_and_rolls(&mut self) -> (&mut Arena<P::Dice, P::Sink>, &Self::Rolls) {
        (&mut self.arena, &self.rolls)
    }

    #[inline(always)]
    fn total_rolls(&self) -> u32 {
        let [attack, defense, damage, toughness, _] = self.rolls;
        attack + defense + damage + toughness
    }

    fn add_counters(&self, counters: &mut [u64]) {
        let of_written_rules = self.machine.iter().flat_map(|machine| &machine.counters);
        counters.iter_mut().zip(self.counters.iter().chain(of_written_rules)).for_each(|(sum, count)| *sum += count);
    }

    fn state_of(&mut self, who: Who) -> FighterState {
        self.shown_state(who)
    }
}

impl<'p, P: Play> Fight<'p, P> {
    pub fn new(plan: &'p FightPlan, dice: P::Dice, sink: P::Sink) -> Box<Self> {
        let troops = plan.roster.iter().map(|&(_, troop)| &plan.troops[troop]);
        let start: Vec<_> = troops.map(|troop| (Fighter::new(plan, troop), Extra::new(plan, troop))).collect();
        let mut fight = Box::new(Self {
            plan,
            arena: Arena::new(&plan.staging, plan.new_tally(), dice, sink),
            fighters: PerFighter::filled(start[0].0),
            extras: PerFighter::filled(start[0].1),
            sides: Default::default(),
            smoke: Smoke::default(),
            candidates: PerFighter::filled(Who::at(0)),
            hits: vec![Hit::placeholder(&plan.troops[0].main.strike); plan.most_hits() + 1].into(),
            hit_count: 0,
            rolls: Default::default(),
            has_had_contact: false,
            targets_stand: [false; 2],
            starts_with_targets: false,
            is_unsettled: false,
            is_second_first: false,
            start,
            watch: Default::default(),
            counters: [0; counters::SLOTS],
            machine: (P::RULES && plan.needs_a_machine()).then(|| Box::new(Machine::new(&plan.written.program))),
            moment: Default::default(),
            earlier: Default::default(),
            revision: 0,
            orders: Vec::with_capacity(plan.most_calls()),
            orders_begun: 0,
            depth_of_orders: 0,
            calls_left: 0,
            free_attacks: Vec::with_capacity(plan.most_calls()),
            is_attacking_freely: false,
            fallen: Vec::with_capacity(plan.roster.len()),
            overkill_in_doubt: Vec::with_capacity(falls::most_overkill_in_doubt(plan)),
        });
        // A designer's rule could tell that they were picked early.
        if (0..2).all(|side| fight.can_keep_targets(side)) && !fight.has_designers_rules() {
            fight.starts_with_targets = true;
            fight.reset();
            (0..2).for_each(|side| fight.choose_targets(side));
            (0..plan.roster.len()).for_each(|index| fight.start[index].0 = fight.fighters[index]);
        }
        fight
    }

    /// Those standing on one side, in roster order.
    pub fn members(&self, side: usize) -> impl Iterator<Item = Who> + Clone {
        self.arena.roster.members(side)
    }

    #[inline(always)]
    pub fn side_of(&self, who: Who) -> usize {
        usize::from(self.fighters[who].is_second)
    }

    /// Without any, everyone is engaged in melee throughout, and the round skips what only they need.
    #[inline(always)]
    pub fn has_eras(&self) -> bool {
        P::FULL && self.plan.has_eras
    }

    #[inline(always)]
    fn has_designers_rules(&self) -> bool {
        P::RULES && self.plan.written.has_designers_rules
    }

    #[inline(always)]
    pub fn stands(&self, who: Who) -> bool {
        self.arena.roster.is_standing(who)
    }

    #[inline(always)]
    pub fn is_decided(&self) -> bool {
        self.arena.roster.is_decided()
    }

    #[inline(always)]
    pub fn is(&self, who: Who, status: Status) -> bool {
        match status {
            _ if P::FULL => self.extras[who].statuses.has(status),
            Status::Wounded => self.fighters[who].settled_boxes != 0,
            _ => status == Status::Engaged,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, who: Who, status: Status, holds: bool) {
        self.extras[who].statuses.set(status, holds);
    }

    /// Counts one for the fighter's side.
    #[inline(always)]
    pub fn count(&mut self, who: Who, counter: Counter) {
        self.count_for(self.side_of(who), counter, 1);
    }

    /// Counts a roll under `failed`, or under the counter after it.
    #[inline(always)]
    pub fn count_result(&mut self, who: Who, failed: Counter, success: bool) {
        // Both are written, as a store to a place that the dice choose holds up every load after it.
        let (side, made) = (self.side_of(who), u64::from(success));
        self.counters[failed.slot_of_result(side, false)] += 1 - made;
        self.counters[failed.slot_of_result(side, true)] += made;
    }

    #[inline(always)]
    pub fn count_for(&mut self, side: usize, counter: Counter, amount: u64) {
        self.counters[counter.slot(side)] += amount;
    }
}
