//! Raises the events of written rules. Where no rule listens, an event costs one test.

use super::{Check, Fight, Hit, Play, Verdict, Who};
use crate::engine::dice::Throw;
use crate::engine::fight::{Contest, Telling};
use crate::engine::language::{Machine, Routine, Routines};
use crate::engine::three_d6::rules::core::OUT;
use crate::engine::three_d6::written::{Event, place};

/// What rules add stops here, so that no sum of a roll overflows.
pub const LARGEST_NUMBER: i32 = 1_000_000;

/// What the rules that are running may ask about.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The fighter whose event it is.
    pub who: Who,
    pub check: Option<Check>,
    pub throw: Throw,
    pub verdict: Verdict,
    /// The score that the roll had to reach.
    pub needed: Option<i32>,
    pub penetration: i32,
    /// Whoever dealt the wound whose events these are.
    pub dealer: Option<Who>,
}

/// The fighter whose event it is, and its foe.
pub(super) type Pair = (Who, Option<Who>);

/// The values of the attack that is being resolved, by their [`place`].
pub type Earlier = [i32; place::ALL];

/// A wound about to be marked.
#[derive(Clone, Copy)]
pub struct Blow {
    pub who: Who,
    pub by: Option<Who>,
    pub shortfall: i32,
    pub earlier: Earlier,
}

impl Default for Moment {
    fn default() -> Self {
        let (check, throw, verdict, needed) = Default::default();
        Self { who: Who::at(0), check, throw, verdict, needed, penetration: 0, dealer: None }
    }
}

impl<'p, P: Play> Fight<'p, P> {
    #[inline(always)]
    pub(super) fn is_heard(&self, event: Event) -> bool {
        P::RULES && self.plan.written.acts_on(event)
    }

    #[inline(always)]
    pub(super) fn hears(&self, who: Who, event: Event) -> bool {
        P::RULES && self.fighters[who].hooks.hear(event)
    }

    /// The pair's routine, unless it can be seen to have nothing to do.
    #[inline(always)]
    pub(super) fn due(
        &mut self,
        routines: &Routines,
        pair: Pair,
        value: impl Fn(&Self, usize) -> Option<i32>,
    ) -> Routine {
        self.moment.who = pair.0;
        let Some(machine) = &self.machine else { return Routine::Idle };
        machine.due(
            routines,
            pair,
            #[inline(always)]
            |place| value(self, place),
            self,
        )
    }

    /// Runs a routine between writing its event's values and reading them, and then does what it called for.
    #[inline(always)]
    pub(super) fn run_rules<T: Default>(
        &mut self,
        start: u32,
        (who, foe): Pair,
        write: impl FnOnce(&Self, &mut Machine<'p>),
        read: impl FnOnce(&Self, &mut Machine<'p>) -> T,
    ) -> T {
        let Some(mut machine) = self.machine.take() else { return T::default() };
        write(self, &mut machine);
        machine.run_in_place(start, who, foe, self);
        let result = read(self, &mut machine);
        self.machine = Some(machine);
        self.moment.check = None;
        if self.orders.len() > self.orders_begun {
            self.carry_out_orders();
        }
        result
    }

    /// Whether a rule cancels the hit.
    #[inline(always)]
    pub(super) fn raise_hit(&mut self, hit: Hit<'p>) -> bool {
        self.hears(hit.attacker, Event::Hit) && {
            let (pair, reads) = ((hit.attacker, Some(hit.target)), self.plan.written.on(Event::Hit).reads);
            let write = |fight: &Self, machine: &mut Machine<'p>| {
                fight.write_attack(pair, Some(hit.strike.manner), reads, machine.values());
                machine.values()[place::HIT_CANCELLED] = 0;
            };
            let read = |_: &Self, machine: &mut Machine<'p>| machine.values()[place::HIT_CANCELLED] != 0;
            self.raise(Event::Hit, hit.attacker, Some(hit.target), write, read).unwrap_or(false)
        }
    }

    /// It gives none if no rule had anything to do.
    #[inline(always)]
    fn raise<T: Default>(
        &mut self,
        event: Event,
        who: Who,
        foe: Option<Who>,
        write: impl FnOnce(&Self, &mut Machine<'p>),
        read: impl FnOnce(&Self, &mut Machine<'p>) -> T,
    ) -> Option<T> {
        self.moment.check = None;
        let routines = self.plan.written.on(event);
        let Routine::At(start) = self.due(routines, (who, foe), |_, _| None) else { return None };
        Some(self.run_apart(start, (who, foe), write, read))
    }

    #[inline(never)]
    fn run_apart<T: Default>(
        &mut self,
        start: u32,
        pair: Pair,
        write: impl FnOnce(&Self, &mut Machine<'p>),
        read: impl FnOnce(&Self, &mut Machine<'p>) -> T,
    ) -> T {
        self.run_rules(start, pair, write, read)
    }

    /// Marks a wound as the rules leave it, and gives the bit of its box, or 0 for none.
    pub(super) fn suffer(&mut self, blow: Blow, is_a_hit: bool) -> u64 {
        let outer = std::mem::replace(&mut self.moment.dealer, blow.by);
        let marked = self.play_wound(blow, is_a_hit);
        self.moment.dealer = outer;
        marked
    }

    #[inline(always)]
    fn play_wound(&mut self, mut blow: Blow, is_a_hit: bool) -> u64 {
        let (who, by, was_short_by) = (blow.who, blow.by, blow.shortfall);
        self.look_at_boxes(who);
        // At a chain's end, a rule that moves a wound could only make it vanish.
        if self.hears(who, Event::BeforeWound)
            && !self.is_at_the_end_of_a_chain()
            && self.box_for(who, blow.shortfall) != 0
        {
            let marked = self.box_for(who, blow.shortfall);
            let changed = self.amid(|fight| fight.raise_wound(Event::BeforeWound, (who, by), &blow, marked));
            self.look_at_boxes(who);
            blow.shortfall = changed.unwrap_or(was_short_by).clamp(0, LARGEST_NUMBER);
            if blow.shortfall == 0 {
                self.tell_spared(who, by, was_short_by);
                return 0;
            }
        }
        let (marked, line) = self.mark(who, by, [was_short_by, blow.shortfall]);
        if marked != 0 {
            self.because_of(line, |fight| {
                fight.raise_wound(Event::Wound, (who, by), &blow, marked);
                by.filter(|_| is_a_hit).map(|by| fight.raise_wound(Event::Wounding, (by, Some(who)), &blow, marked))
            });
        }
        marked
    }

    /// Gives the shortfall that the rules leave, which is 0 if they cancel it.
    #[inline(always)]
    fn raise_wound(&mut self, event: Event, (who, foe): (Who, Option<Who>), blow: &Blow, marked: u64) -> Option<i32> {
        let write = |fight: &Self, machine: &mut Machine<'p>| {
            let level = fight.plan.box_tables.level_at(marked.trailing_zeros());
            let (earlier, own) = machine.values().split_at_mut(place::SHORTFALL);
            earlier.copy_from_slice(&blow.earlier);
            own[..4].copy_from_slice(&[blow.shortfall, level, (marked == OUT).into(), 0]);
        };
        let read = |_: &Self, machine: &mut Machine<'p>| {
            let own = &machine.values()[place::SHORTFALL..];
            if own[3] == 0 { own[0] } else { 0 }
        };
        self.raise(event, who, foe, write, read)
    }

    #[inline(always)]
    pub(super) fn let_rules_pick_targets(&mut self, side: usize) {
        if !self.is_heard(Event::Target) {
            return;
        }
        self.each_of_side(side, |fight, who| {
            let Some(picked) = fight.fighters[who].target else { return };
            let write = |_: &Self, machine: &mut Machine<'p>| machine.values()[0] = machine.number_of(Some(picked));
            let read = |_: &Self, machine: &mut Machine<'p>| {
                let number = machine.values()[0];
                machine.fighter(number)
            };
            match fight.raise(Event::Target, who, Some(picked), write, read) {
                Some(Some(foe)) if !fight.can_reach(who, foe) => fight.tell_out_of_reach(who, foe),
                Some(target) => fight.fighters[who].target = target,
                None => {}
            }
        });
    }

    /// The attack actions that the fighter has left after those that it spends on the actions of rules.
    #[inline(always)]
    pub(super) fn take_actions(&mut self, who: Who) -> u8 {
        self.look_at_sheet(who);
        if self.hears(who, Event::Action) { self.offer_actions(who) } else { self.actions(who).attacks }
    }

    #[inline(never)]
    fn offer_actions(&mut self, who: Who) -> u8 {
        let mut spent = 0;
        loop {
            self.look_at_sheet(who);
            let left = self.actions(who).attacks.saturating_sub(spent);
            if left == 0 {
                return left;
            }
            let write = |_: &Self, machine: &mut Machine<'p>| machine.values()[..2].copy_from_slice(&[left.into(), 0]);
            match self.raise(Event::Action, who, self.fighters[who].target, write, |_, machine| machine.values()[1]) {
                Some(cost @ 1..) => spent += cost.min(left.into()) as u8,
                _ => return left,
            }
        }
    }

    /// Whether a rule cancels it.
    pub(super) fn raise_before_fall(&mut self, who: Who, by: Option<Who>) -> bool {
        let read = |_: &Self, machine: &mut Machine<'p>| machine.values()[0] != 0;
        self.raise(Event::BeforeFall, who, by, |_, machine| machine.values()[0] = 0, read).unwrap_or(false)
    }

    /// An event that has no values.
    #[inline(always)]
    pub(super) fn raise_for(&mut self, event: Event, who: Who, foe: Option<Who>) {
        self.raise(event, who, foe, |_, _| {}, |_, _| {});
    }

    /// Each one's foe is its last target if that still stands, and else the first foe who does.
    #[inline(always)]
    fn raise_for_everyone(&mut self, event: Event) {
        if self.is_heard(event) {
            self.raise_in_turn(event);
        }
    }

    #[inline(never)]
    fn raise_in_turn(&mut self, event: Event) {
        self.everyone_in_turn(|fight, who| {
            if fight.hears(who, event) {
                let last = fight.fighters[who].target.filter(|&foe| fight.stands(foe));
                fight.raise_for(event, who, last.or_else(|| fight.members(1 - fight.side_of(who)).next()));
            }
        });
    }

    /// What rules do as a round begins, with the start of the fight before the first.
    #[inline(always)]
    pub(super) fn open_round(&mut self) {
        self.draw_for_order();
        if self.arena.round == 1 {
            self.start_machine();
            self.raise_with_effect(Event::FightStart);
        }
        if let Some(machine) = &mut self.machine {
            machine.set_round(self.arena.round);
            self.revision += 1;
        }
        self.calls_left = self.plan.most_calls();
        if self.arena.is_staged && self.is_heard(Event::FightStart) {
            self.start_for_arrivals();
        }
        self.raise_with_effect(Event::BeforeRound);
        self.raise_for_everyone(Event::RoundStart);
        self.take_effect();
    }

    fn start_for_arrivals(&mut self) {
        self.everyone(|fight, who| {
            if fight.arena.has_just_arrived(who) {
                let foe = fight.members(1 - fight.side_of(who)).next();
                fight.raise_for(Event::FightStart, who, foe);
            }
        });
        self.take_effect();
    }

    #[inline(always)]
    fn raise_with_effect(&mut self, event: Event) {
        if self.is_heard(event) {
            self.raise_in_turn(event);
            self.take_effect();
        }
    }

    #[inline(always)]
    pub(super) fn close_round(&mut self) {
        self.commit();
        if self.is_heard(Event::RoundEnd) {
            self.take_effect();
            self.raise_in_turn(Event::RoundEnd);
        }
        if !self.free_attacks.is_empty() || self.is_unsettled {
            self.tie_up_the_round();
        }
    }

    #[inline(never)]
    fn tie_up_the_round(&mut self) {
        while !self.free_attacks.is_empty() || self.is_unsettled {
            self.make_free_attacks();
            self.settle();
            self.commit();
        }
    }

    pub(super) fn close_fight(&mut self) {
        self.raise_for_everyone(Event::FightEnd);
        self.free_attacks.clear();
        if let Some(machine) = &self.machine {
            self.rolls.iter_mut().zip(&machine.rolls).for_each(|(all, written)| *all += written);
        }
    }

    fn start_machine(&mut self) {
        self.calls_left = self.plan.most_calls();
        if let Some(mut machine) = self.machine.take() {
            machine.start_fight(self);
            self.machine = Some(machine);
        }
    }

    #[inline(always)]
    fn commit(&mut self) {
        if let Some(machine) = &mut self.machine {
            machine.commit();
            self.revision += 1;
        }
    }

    #[inline(always)]
    fn take_effect(&mut self) {
        self.settle_if_needed();
        if self.plan.written.changes_sheets() {
            self.everyone(Self::look_at_sheet);
        }
    }
}
