//! Raises the events of written rules. Where no rule listens, an event costs one test.

use super::{Check, Fight, Hit, Manner, Play, Test, Verdict, Who};
use crate::engine::dice::Throw;
use crate::engine::fight::{Contest, Telling};
use crate::engine::language::{Machine, RollValue, Routine, Routines, Timing};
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
}

/// The fighter whose event it is, and its foe.
type Pair = (Who, Option<Who>);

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
        Self { who: Who::at(0), check, throw, verdict, needed, penetration: 0 }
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
    fn run_rules<T: Default>(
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

    /// For a roll on which all that rules do is known beforehand.
    #[inline(always)]
    pub(super) fn add_constant(&mut self, check: &mut Check) {
        if let Routine::Constant(bonus) = self.plan.written.around(check.test, Timing::Before).get(check.who, check.foe)
        {
            self.add(check, "rules", bonus);
        }
    }

    #[inline(always)]
    pub fn before_roll(&mut self, check: &mut Check) {
        if !self.plan.written.acts_around(check.test, Timing::Before) {
            return;
        }
        let (routines, pair, manner) =
            (self.plan.written.around(check.test, Timing::Before), (check.who, check.foe), check.manner);
        if self.has_eras() {
            self.moment.check = Some(check.field_by_field());
        }
        let value = |fight: &Self, place: usize| fight.earlier_value(manner, place.wrapping_sub(RollValue::COUNT));
        match self.due(routines, pair, value) {
            Routine::Idle => {}
            Routine::Constant(bonus) => self.add(check, "rules", bonus),
            Routine::At(start) => {
                let (bonus, advantage, disadvantage) = self.changes_to_the_roll((start, routines), pair, manner);
                check.bonus += bonus;
                check.has_advantage |= advantage;
                check.has_disadvantage |= disadvantage;
            }
        }
        if self.has_eras() {
            self.moment.check = None;
        }
    }

    /// What rules add to a roll, and whether they give it advantage and disadvantage.
    #[inline(never)]
    fn changes_to_the_roll(
        &mut self,
        routine: (u32, &Routines),
        pair: Pair,
        manner: Option<Manner>,
    ) -> (i32, bool, bool) {
        let read = |_: &Self, machine: &mut Machine<'p>| {
            let mut value = |it: RollValue| machine.values()[it as usize];
            let bonus = value(RollValue::Bonus).clamp(-LARGEST_NUMBER, LARGEST_NUMBER);
            (bonus, value(RollValue::Advantage) != 0, value(RollValue::Disadvantage) != 0)
        };
        let write = |fight: &Self, machine: &mut Machine<'p>| {
            let (roll, attack) = machine.values().split_at_mut(RollValue::COUNT);
            roll[RollValue::Bonus as usize..].fill(0);
            fight.write_attack(pair, manner, routine.1.reads >> RollValue::COUNT, attack);
        };
        self.amid(|fight| fight.run_rules(routine.0, pair, write, read))
    }

    /// Gives the roll as the rules leave it.
    #[inline(always)]
    pub fn after_roll(&mut self, check: Check, verdict: Verdict, needed: Option<i32>) -> Verdict {
        if !self.plan.written.acts_around(check.test, Timing::After) {
            return verdict.field_by_field();
        }
        let routines = self.plan.written.around(check.test, Timing::After);
        if self.has_eras() {
            self.moment.check = Some(check.field_by_field());
        }
        let (roll, manner) = (self.values_of(check.test, verdict, needed), check.manner);
        let value = |fight: &Self, place: usize| match roll.get(place) {
            Some(&value) => Some(value),
            None => fight.earlier_value(manner, place.wrapping_sub(RollValue::COUNT)),
        };
        let Routine::At(start) = self.due(routines, (check.who, check.foe), value) else {
            if self.has_eras() {
                self.moment.check = None;
            }
            return verdict.field_by_field();
        };
        self.moment.check = Some(check.field_by_field());
        (self.moment.verdict, self.moment.needed) = (verdict.field_by_field(), needed);
        self.change_verdict(start, routines);
        self.moment.verdict.field_by_field()
    }

    /// Of the moment's roll.
    #[inline(never)]
    fn change_verdict(&mut self, start: u32, routines: &Routines) {
        let Some(Check { test, who, foe, manner, .. }) = self.moment.check else { return };
        let write = |fight: &Self, machine: &mut Machine<'p>| {
            let (roll, attack) = machine.values().split_at_mut(RollValue::COUNT);
            fight.write_roll(test, roll);
            fight.write_attack((who, foe), manner, routines.reads >> RollValue::COUNT, attack);
            if machine.needs_faces() {
                machine.faces.clear();
                let faces = fight.plan.rules.chain.dice.faces(fight.moment.throw);
                faces.filter(|(_, dropped)| !dropped).for_each(|(face, _)| machine.faces.push(face));
            }
        };
        // The orders that the rules give leave the moment as they found it.
        self.amid(|fight| fight.run_rules(start, (who, foe), write, |_, _| {}));
    }

    #[inline(always)]
    pub(super) fn write_roll(&self, test: Test, values: &mut [i32]) {
        let roll = self.values_of(test, self.moment.verdict, self.moment.needed);
        values[..roll.len()].copy_from_slice(&roll);
    }

    /// A roll as the table would read it, by [`RollValue`].
    #[inline(always)]
    fn values_of(&self, test: Test, verdict: Verdict, needed: Option<i32>) -> [i32; RollValue::Bonus as usize] {
        let needed = needed.map_or(0, |it| if self.shape_of(test).sign > 0 { it } else { verdict.roll.bonus - it });
        let (natural, total) = (verdict.roll.natural.into(), self.total_of(test, verdict));
        [natural, total, needed, verdict.margin, verdict.success.into(), verdict.shortfall(), 1]
    }

    /// A value of one of the attack's earlier rolls, if that is what has this place.
    #[inline(always)]
    fn earlier_value(&self, manner: Option<Manner>, place: usize) -> Option<i32> {
        self.earlier.get(place).copied().filter(|_| place >= place::OF_THE_ATTEMPT && manner.is_some())
    }

    /// The bonuses of a roll that goes under belong to what it needs.
    #[inline(always)]
    pub(super) fn total_of(&self, test: Test, Verdict { roll, .. }: Verdict) -> i32 {
        match self.shape_of(test).sign {
            1 => roll.score,
            _ if test.is_judged() => roll.natural.into(),
            _ => -roll.score,
        }
    }

    /// Writes the attack's values that have a bit in `reads`. A roll that belongs to no attack has no earlier ones.
    #[inline(always)]
    fn write_attack(&self, (who, foe): (Who, Option<Who>), manner: Option<Manner>, reads: u64, values: &mut [i32]) {
        if reads == 0 {
            return;
        }
        let is = |wanted| i32::from(manner == Some(wanted));
        let distance = foe.filter(|_| self.has_eras()).map_or(0, |foe| self.distance_between(who, foe));
        let is_free = i32::from(self.is_attacking_freely && manner.is_some());
        let attempt = [is(Manner::Melee), is(Manner::Ranged), is(Manner::Spell), is_free, distance];
        values[..place::OF_THE_ATTEMPT].copy_from_slice(&attempt);
        // One at a time, as they were written: a wider copy would stall the processor.
        let mut left = reads & ((1 << place::ALL) - (1 << place::OF_THE_ATTEMPT));
        while left != 0 {
            let place = left.trailing_zeros() as usize;
            values[place] = if manner.is_some() { self.earlier[place] } else { 0 };
            left &= left - 1;
        }
    }

    #[inline(always)]
    pub(super) fn earlier_of(&self, check: Check) -> Earlier {
        let mut values = [0; place::ALL];
        self.write_attack((check.who, check.foe), check.manner, u64::MAX, &mut values);
        values
    }

    /// Keeps an attack's rolls so far for the rules of its later ones.
    #[inline(always)]
    pub(super) fn note_earlier<const N: usize>(&mut self, first: usize, values: impl FnOnce(&Self) -> [i32; N]) {
        if P::RULES && self.plan.written.looks_back {
            let values = values(self);
            self.earlier[first..first + N].copy_from_slice(&values);
        }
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
    pub(super) fn suffer(&mut self, mut blow: Blow, is_a_hit: bool) -> u64 {
        let (who, by, was_short_by) = (blow.who, blow.by, blow.shortfall);
        if self.hears(who, Event::BeforeWound) && self.box_for(who, blow.shortfall) != 0 {
            let marked = self.box_for(who, blow.shortfall);
            let changed = self.amid(|fight| fight.raise_wound(Event::BeforeWound, (who, by), &blow, marked));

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
        self.everyone(|fight, who| {
            if fight.hears(who, event) {
                let last = fight.fighters[who].target.filter(|&foe| fight.stands(foe));
                fight.raise_for(event, who, last.or_else(|| fight.members(1 - fight.side_of(who)).next()));
            }
        });
    }

    /// What rules do as a round begins, with the start of the fight before the first.
    #[inline(always)]
    pub(super) fn open_round(&mut self) {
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
