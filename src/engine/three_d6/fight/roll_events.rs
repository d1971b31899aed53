//! Lets written rules act before and after a roll, and keeps what they can read of an attack's earlier rolls.

use super::events::{Earlier, LARGEST_NUMBER, Pair};
use super::{Check, Fight, Manner, Play, Test, Verdict, Who};
use crate::engine::fight::Telling;
use crate::engine::language::{Machine, RollValue, Routine, Routines, Timing};
use crate::engine::three_d6::written::place;

impl<'p, P: Play> Fight<'p, P> {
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
    pub(super) fn write_attack(
        &self,
        (who, foe): (Who, Option<Who>),
        manner: Option<Manner>,
        reads: u64,
        values: &mut [i32],
    ) {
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
}
