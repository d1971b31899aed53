//! One fight after another, on state that is allocated once.
//!
//! There is one combat code path. [`Play`] chooses, at compile time, its dice, whether it keeps a log, and how much
//! it looks at beyond plain melee. All of them roll the same dice in the same order, so a replay is the very
//! fight that was counted.

mod attack;
mod check;
mod exchange;
mod movement;
mod narrator;
mod one_attack;
mod round;
mod shooting;
mod state;
mod status;
mod targets;
mod weapons;
mod wounds;

use std::marker::PhantomData;
use std::ops::Range;

pub use attack::Hit;
pub use check::{Check, Rolled, TESTS, Test, Verdict};
pub use narrator::{Sink, record};
pub use one_attack::OneAttack;
pub use state::{Extra, Fighter, PerFighter, SideState, Turn, Who};
pub use status::{FACTS, Manner, Status};
pub use weapons::{SIDEARM, WEAPON};

use super::counters::{self, Counter};
use super::plan::FightPlan;
use super::spec::ROLL_KINDS;
use crate::engine::Tally;
use crate::engine::dice::{Dice, EnumeratingDice, SeededDice};
use crate::engine::stats::FighterTally;
use crate::engine::system::Plan;

pub trait Play {
    type Dice: Dice;
    type Sink: Sink;
    /// False only for a plan that has nothing for the code under `if P::EXTRAS` to do.
    const EXTRAS: bool = true;
    /// False only for a plan that uses no era, so that everyone is engaged in melee throughout.
    const ERAS: bool = Self::EXTRAS;
}

pub struct Lean;
pub struct Melee;
pub struct Full;
pub struct Enumerated;
pub struct Recorded<D>(PhantomData<D>);

impl Play for Lean {
    type Dice = SeededDice;
    type Sink = ();
    const EXTRAS: bool = false;
}

impl Play for Melee {
    type Dice = SeededDice;
    type Sink = ();
    const ERAS: bool = false;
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
    type Sink = narrator::Narrator;
}

pub struct Fight<'p, P: Play> {
    pub plan: &'p FightPlan,
    pub dice: P::Dice,
    sink: P::Sink,
    pub round: u16,
    pub fighters: PerFighter<Fighter<'p>>,
    pub extras: PerFighter<Extra<'p>>,
    pub sides: [SideState; 2],
    /// The powder smoke in the air.
    pub smoke: u64,
    /// Those still in the fight, in roster order: `standing[0]` of the first side, then the second side's.
    order: PerFighter<Who>,
    pub standing: [usize; 2],
    /// The foes among whom the present fighter chooses.
    candidates: PerFighter<Who>,
    /// This round's successful attacks are the first `hit_count`.
    hits: Box<[Hit<'p>]>,
    hit_count: usize,
    rolls: [u32; ROLL_KINDS.len()],
    lost_anyone: [bool; 2],
    has_had_contact: bool,
    /// In plain melee, targets stand until someone falls, unless they go by wounds or by chance.
    targets_stand: bool,
    /// Whether anyone was wounded or fled since the round was last settled.
    is_unsettled: bool,
    start: Vec<Fighter<'p>>,
    // What the fights so far add up to.
    counters: [u64; counters::SLOTS],
    ledger: PerFighter<FighterTally>,
    tally: Tally,
}

impl<'p, P: Play> Fight<'p, P> {
    pub fn new(plan: &'p FightPlan, dice: P::Dice, sink: P::Sink) -> Box<Self> {
        let start: Vec<Fighter<'p>> =
            plan.roster.iter().map(|&(_, troop)| Fighter::new(plan, &plan.troops[troop])).collect();
        let mut fight = Box::new(Self {
            plan,
            dice,
            sink,
            round: 0,
            fighters: PerFighter::filled(start[0]),
            extras: PerFighter::filled(Extra::new(plan, &plan.troops[0])),
            sides: Default::default(),
            smoke: 0,
            order: PerFighter::filled(Who::at(0)),
            standing: [0; 2],
            candidates: PerFighter::filled(Who::at(0)),
            hits: vec![Hit::placeholder(&plan.troops[0].main.strike); plan.most_hits() + 1].into(),
            hit_count: 0,
            rolls: Default::default(),
            lost_anyone: [false; 2],
            has_had_contact: false,
            targets_stand: false,
            is_unsettled: false,
            start,
            counters: [0; counters::SLOTS],
            ledger: PerFighter::filled(FighterTally::default()),
            tally: plan.new_tally(),
        });
        if fight.can_keep_targets() {
            fight.reset();
            (0..2).for_each(|side| fight.choose_targets(side));
            fight.start = (0..plan.roster.len()).map(|index| fight.fighters[index]).collect();
        }
        fight
    }

    /// What all the fights played add up to.
    pub fn tally(&mut self) -> &Tally {
        self.tally.counters.copy_from_slice(&self.counters);
        for (index, fighter) in self.tally.fighters.iter_mut().enumerate() {
            *fighter = self.ledger[Who::at(index)];
        }
        &self.tally
    }

    #[inline(always)]
    fn reset(&mut self) {
        let plan = self.plan;
        for (index, &fighter) in self.start.iter().enumerate() {
            self.fighters[Who::at(index)] = fighter;
            self.order[index] = Who::at(index);
        }
        (self.round, self.standing, self.rolls, self.lost_anyone) =
            (0, plan.head_counts, Default::default(), [false; 2]);
        self.targets_stand = self.can_keep_targets();
        if P::EXTRAS {
            for (index, &(_, troop)) in plan.roster.iter().enumerate() {
                self.extras[Who::at(index)] = Extra::new(plan, &plan.troops[troop]);
            }
            (self.sides, self.smoke, self.has_had_contact) = (Default::default(), 0, false);
        }
        if P::ERAS {
            self.survey_the_field();
        }
    }

    /// The places in the order of those standing on one side.
    #[inline(always)]
    pub fn places_of(&self, side: usize) -> Range<usize> {
        if side == 0 { 0..self.standing[0] } else { self.standing[0]..self.standing[0] + self.standing[1] }
    }

    #[inline(always)]
    pub fn all_places(&self) -> Range<usize> {
        0..self.standing[0] + self.standing[1]
    }

    /// Calls `act` for each fighter standing in these places.
    #[inline(always)]
    pub fn each(&mut self, places: Range<usize>, mut act: impl FnMut(&mut Self, Who)) {
        for place in places {
            act(self, self.order[place]);
        }
    }

    #[inline(always)]
    pub fn everyone(&mut self, act: impl FnMut(&mut Self, Who)) {
        self.each(self.all_places(), act);
    }

    /// Those standing on one side, in roster order.
    pub fn members(&self, side: usize) -> impl Iterator<Item = Who> + Clone {
        let order = &self.order;
        self.places_of(side).map(move |place| order[place])
    }

    #[inline(always)]
    pub fn side_of(&self, who: Who) -> usize {
        usize::from(self.fighters[who].is_second)
    }

    pub fn is_decided(&self) -> bool {
        self.standing.contains(&0)
    }

    #[inline(always)]
    pub fn is(&self, who: Who, status: Status) -> bool {
        if P::ERAS || status == Status::Wounded {
            self.extras[who].statuses.has(status)
        } else {
            status == Status::Engaged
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
        self.counters[failed.slot_of_result(self.side_of(who), success)] += 1;
    }

    #[inline(always)]
    pub fn count_for(&mut self, side: usize, counter: Counter, amount: u64) {
        self.counters[counter.slot(side)] += amount;
    }
}
