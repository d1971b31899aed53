//! Dice, the named rolls that rules make, and what triggers do to a roll.

use std::rc::Rc;

use super::statement::Said::{Fighter, Number, Text};
use super::value::{Known, Step, Value};
use super::{Compiler, Frame, Purpose};
use crate::engine::language::Keep;
use crate::engine::language::checked::{DiceExpr, Expr, Name, Operator, Roll, Timing};
use crate::engine::language::limits::{MOST_DICE, MOST_SIDES};
use crate::engine::language::program::{Code, Request, Telling};
use crate::engine::language::vocabulary::{Advantage, RollValue};
use crate::engine::log::Tone;

impl<'a> Compiler<'a> {
    /// Where the latest roll of this name lies among the variables.
    pub(super) fn record_of(&self, name: &str) -> Option<usize> {
        self.program
            .counts
            .rolls
            .get_index_of(name)
            .map(|place| place * RollValue::COUNT)
            .filter(|_| self.purpose != Purpose::Sheet)
    }

    /// Dice wherever they stand. Outside a named roll they are a roll of their own, of the last kind.
    pub(super) fn loose_dice(&mut self, dice: &DiceExpr) -> Value {
        let count = self.value(&dice.count);
        if self.frame.is_rolling || self.purpose == Purpose::Sheet {
            return self.throw(dice, count, Value::ZERO);
        }
        let are_any = self.binary(Value::ZERO, Operator::Less, count);
        self.branch(are_any, &mut |it, holds| {
            if !holds {
                return Value::ZERO;
            }
            it.tell(|| Telling::OpenRoll, &[]);
            let result = it.throw(dice, count, Value::ZERO);
            let kind = it.kind_of("");
            it.tell(|| Telling::CloseRoll { kind: kind.1, natural: "".into(), against: None }, &[result]);
            it.say(it.frame.me, &[Fighter(it.frame.me), Text(" rolls "), Number(result), Text(".")], Tone::Plain);
            it.emit(Step::new(Code::Rolled, &[]).extra(kind.0).at(it.program.counts.size));
            result
        })
    }

    /// An `edge` of 1 or -1 adds a die and drops the lowest or the highest.
    fn throw(&mut self, dice: &DiceExpr, mut count: Value, edge: Value) -> Value {
        if count == Value::ZERO {
            return Value::ZERO;
        }
        let sides = self.value(&dice.sides);
        let [mut keep, reroll, counting] =
            [&dice.keep, &dice.reroll, &dice.counting].map(|part| part.as_ref().map(|part| self.value(part)));
        if self.purpose == Purpose::Sheet {
            let faces = self.binary(sides, Operator::Add, Value::ONE);
            let twice = self.binary(
                keep.and_then(Value::constant).map_or(count, |it| Value::Constant(it.abs())),
                Operator::Multiply,
                faces,
            );
            return self.binary(twice, Operator::Divide, Value::Constant(2));
        }
        if edge != Value::ZERO {
            keep = Some(self.binary(count, Operator::Multiply, edge));
            let more = self.binary(edge, Operator::Unequal, Value::ZERO);
            count = self.binary(count, Operator::Add, more);
        }
        let is_plain = !dice.explodes && [keep, reroll, counting] == [None; 3];
        if let (Value::Constant(count @ 1..=4), true) =
            (count, is_plain && !self.narrates() && !self.program.looks_at_faces)
        {
            return (0..count).fold(Value::ZERO, |sum, _| {
                let face = self.die(sides);
                self.binary(sum, Operator::Add, face)
            });
        }
        let mut within = |part: Option<Value>, least, most| {
            let part = part.map_or(Value::ZERO, |part| self.binary(part, Operator::Max, Value::Constant(least)));
            self.binary(part, Operator::Min, Value::Constant(most))
        };
        let (reroll, counting) = (within(reroll, 0, MOST_SIDES), within(counting, 1, i16::MAX.into()));
        let counting = self.binary(counting, Operator::Multiply, Value::Constant(1 << 16));
        let marks = self.binary(counting, Operator::Add, reroll);
        let step = Step::new(Code::Throw, &[count, sides, keep.unwrap_or(Value::ZERO), marks]);
        let most = self.most(count).unwrap_or(MOST_DICE).clamp(1, MOST_DICE + 1);
        self.compute(step.extra(dice.explodes.into()).at(most as u32), Known::Nothing)
    }

    /// The place and the key of the game's kind of roll that one of this name counts under.
    fn kind_of(&self, name: &str) -> (u8, String) {
        let kinds = &self.cast.ruleset.spec().roll_kinds;
        let place = kinds.iter().position(|kind| kind.key == name).unwrap_or(kinds.len().saturating_sub(1));
        (place as u8, kinds.get(place).map(|kind| kind.key.clone()).unwrap_or_default())
    }

    pub(super) fn roll(&mut self, roll: &'a Roll) {
        let (cast, first) = (self.cast, self.frame.locals + roll.values);
        let at = |value: RollValue| first + value as usize;
        let roller = self.value(&roll.roller);
        let (roller, is_mine) = (self.kept(roller), self.binary(roller, Operator::Equal, self.frame.me));
        let pair = [roller, self.select(is_mine, self.frame.foe, self.frame.me)];
        (0..RollValue::COUNT).for_each(|place| self.set(first + place, Value::ZERO));
        self.tell(|| Telling::OpenRoll, &[]);
        let is_under = is_under(roll);
        let mut flat = Value::ZERO;
        for (name, modifier) in &roll.modifiers {
            let modifier = self.value(modifier);
            self.tell(|| Telling::Modifier(name.clone(), false), &[modifier]);
            flat = self.binary(flat, Operator::Add, modifier);
        }
        let needed = roll.needed.as_ref().map_or(Value::ZERO, |needed| self.value(&needed.0));
        if is_under {
            self.tell(|| Telling::Modifier("target".into(), true), &[needed]);
        }
        for name in &cast.vocabulary.roll_modifiers {
            let modifier = self.read(roller, name);
            let label = cast.property(name).map_or_else(|| name.clone(), |it| it.label.to_lowercase().into());
            self.tell(|| Telling::Modifier(label, is_under), &[modifier]);
            self.variables[at(RollValue::Bonus)] =
                self.binary(self.variables[at(RollValue::Bonus)], Operator::Add, modifier);
        }
        let context = Rc::new((roll, self.frame.clone()));
        self.raise(&roll.name, Timing::Before, first, pair, Some(&context));
        let [bonus, advantage, disadvantage] =
            [RollValue::Bonus, RollValue::Advantage, RollValue::Disadvantage].map(|it| self.variables[at(it)]);
        self.variables[at(RollValue::Advantage)] = self.binary(advantage, Operator::Subtract, disadvantage);
        let (flat, needed) = if is_under {
            (flat, self.binary(needed, Operator::Add, bonus))
        } else {
            (self.binary(flat, Operator::Add, bonus), needed)
        };
        (self.variables[at(RollValue::Needed)], self.variables[at(RollValue::Made)]) = (self.kept(needed), Value::ONE);
        let natural = self.natural(roll);
        self.judge(roll, natural, flat);
        self.close(roll, natural);
        self.note_act(Value::ONE);
        if roll.is_quiet {
            self.frame.quiet_roller = Some(roller);
        } else {
            self.tell_result(roll, pair, false);
            self.hang_under_the_roll();
        }
        self.raise(&roll.name, Timing::After, first, pair, Some(&context));
        self.publish(roll);
        if !roll.is_counted {
            return;
        }
        let side = self.side_of(roller);
        let cell = self.binary(side, Operator::Multiply, Value::Constant(2));
        let cell = self.binary(cell, Operator::Add, self.variables[at(RollValue::Success)]);
        let counter = self.program.counts.rolls.get(&roll.name).map_or(0, |it| it.2);
        self.emit(Step::new(Code::Rolled, &[cell]).extra(self.kind_of(&roll.name).0).at(counter));
    }

    fn of_roll(&self, roll: &Roll, value: RollValue) -> Value {
        self.variables[self.frame.locals + roll.values + value as usize]
    }

    fn set_of_roll(&mut self, roll: &Roll, value: RollValue, to: Value) {
        self.set(self.frame.locals + roll.values + value as usize, to);
    }

    /// Throws a roll's dice, with its advantage or disadvantage.
    fn natural(&mut self, roll: &Roll) -> Value {
        let was_rolling = std::mem::replace(&mut self.frame.is_rolling, true);
        let edge = if roll.minds_the_edge { Value::ZERO } else { self.of_roll(roll, RollValue::Advantage) };
        let upward = if is_under(roll) { self.binary(Value::ZERO, Operator::Subtract, edge) } else { edge };
        let natural = match first_dice(&roll.dice).filter(|_| self.cast.vocabulary.advantage == Advantage::AddsADie) {
            Some((dice, rest)) => {
                let count = self.value(&dice.count);
                let (first, rest) =
                    (self.throw(dice, count, upward), rest.map_or(Value::ZERO, |rest| self.value(rest)));
                self.binary(first, Operator::Add, rest)
            }
            None => {
                let (first, has_edge) = (self.value(&roll.dice), self.binary(edge, Operator::Unequal, Value::ZERO));
                self.branch(has_edge, &mut |it, holds| {
                    if holds { it.better_of_two(roll, first, upward) } else { first }
                })
            }
        };
        self.frame.is_rolling = was_rolling;
        natural
    }

    fn better_of_two(&mut self, roll: &Roll, first: Value, upward: Value) -> Value {
        let shows_dice = self.narrates() || self.program.looks_at_faces;
        if shows_dice {
            self.emit(Step::new(Code::SetAside, &[]));
        }
        let second = self.value(&roll.dice);
        let gain = self.binary(second, Operator::Subtract, first);
        let gain = self.binary(gain, Operator::Multiply, upward);
        let is_better = self.binary(Value::ZERO, Operator::Less, gain);
        if shows_dice {
            self.emit(Step::new(Code::Prefer, &[is_better]));
        }
        self.select(is_better, second, first)
    }

    /// Works out a roll's values from its dice and what is added to them.
    fn judge(&mut self, roll: &Roll, natural: Value, flat: Value) {
        let (total, needed) = (self.binary(natural, Operator::Add, flat), self.of_roll(roll, RollValue::Needed));
        self.set_of_roll(roll, RollValue::Natural, natural);
        self.set_of_roll(roll, RollValue::Total, total);
        self.set_of_roll(roll, RollValue::Bonus, flat);
        if roll.needed.is_some() {
            let [low, high] = if is_under(roll) { [total, needed] } else { [needed, total] };
            let (margin, reaches) =
                (self.binary(high, Operator::Subtract, low), self.binary(low, Operator::AtMost, high));
            self.set_of_roll(roll, RollValue::Margin, margin);
            self.decide(roll, reaches);
            let (always, never) = (self.value(&roll.always), self.value(&roll.never));
            let success = self.select(always, Value::ONE, reaches);
            let success = self.select(never, Value::ZERO, success);
            self.decide(roll, success);
        }
        self.publish(roll);
    }

    fn decide(&mut self, roll: &Roll, success: Value) {
        let missed_by = self.binary(Value::ZERO, Operator::Subtract, self.of_roll(roll, RollValue::Margin));
        let missed_by = self.binary(missed_by, Operator::Max, Value::ONE);
        let shortfall = self.select(success, Value::ZERO, missed_by);
        self.set_of_roll(roll, RollValue::Success, success);
        self.set_of_roll(roll, RollValue::Shortfall, shortfall);
    }

    fn publish(&mut self, roll: &Roll) {
        if let Some(record) = self.record_of(&roll.name) {
            let first = self.frame.locals + roll.values;
            self.variables.copy_within(first..first + RollValue::COUNT, record);
        }
    }

    fn close(&mut self, roll: &Roll, natural: Value) {
        let against = roll.needed.as_ref().map(|needed| if needed.1 { "needing {} or under" } else { "against {}" });
        let kind = self.kind_of(&roll.name).1;
        self.tell(
            || Telling::CloseRoll { kind, natural: roll.dice_name.clone(), against },
            &[natural, self.of_roll(roll, RollValue::Needed)],
        );
    }

    fn tell_result(&mut self, roll: &Roll, [roller, foe]: [Value; 2], is_again: bool) {
        if !self.narrates() {
            return;
        }
        let label = self.program.counts.rolls.get(&roll.name).map(|it| it.0.to_lowercase()).unwrap_or_default();
        let verb = format!(" rolls {label}{}", if is_again { " again" } else { "" });
        let total = self.of_roll(roll, RollValue::Total);
        if roll.needed.is_none() {
            return self.say(
                roller,
                &[Fighter(roller), Text(&verb), Text(": "), Number(total), Text(".")],
                Tone::Plain,
            );
        }
        let is_aimed = if roll.is_aimed { self.binary(foe, Operator::Unequal, self.nobody()) } else { Value::ZERO };
        self.branch(self.of_roll(roll, RollValue::Success), &mut |it, success| {
            let (result, tone) =
                if success { (" and succeeds.", Tone::Success) } else { (" and fails.", Tone::Failure) };
            it.branch(is_aimed, &mut |it, is_aimed| {
                let against = [Text(" against "), Fighter(foe)].into_iter().filter(|_| is_aimed);
                let said: Vec<_> =
                    [Fighter(roller), Text(&verb)].into_iter().chain(against).chain([Text(result)]).collect();
                it.say(roller, &said, tone);
                Value::ZERO
            })
        });
    }

    pub(super) fn add(&mut self, amount: &Expr, name: Option<&Name>) {
        let amount = self.value(amount);
        let counts = self.binary(amount, Operator::Unequal, Value::ZERO);
        if self.frame.timing == Timing::After {
            return self.when(counts, |it| it.change_roll(Request::Add, amount));
        }
        let bonus = self.frame.event + RollValue::Bonus as usize;
        let sum = self.binary(self.variables[bonus], Operator::Add, amount);
        self.set(bonus, sum);
        self.note_act(counts);
        let label = self.frame.label.clone();
        let name = match name {
            Some(own) if self.frame.is_games || label.to_lowercase() == own.to_lowercase() => own.clone(),
            Some(own) => format!("{label}: {own}").into(),
            None => label,
        };
        let is_under = self.frame.roll.as_ref().is_some_and(|roll| is_under(roll.0));
        self.tell(|| Telling::Modifier(if name.is_empty() { "modifier".into() } else { name }, is_under), &[amount]);
    }

    pub(super) fn favour(&mut self, is_good: bool) {
        let (value, word) =
            if is_good { (RollValue::Advantage, "advantage") } else { (RollValue::Disadvantage, "disadvantage") };
        let is_news = self.not(self.variables[self.frame.event + value as usize]);
        self.set(self.frame.event + value as usize, Value::ONE);
        self.note_act(is_news);
        let label = self.frame.label.clone();
        self.tell(
            || Telling::Remark(if label.is_empty() { word.to_owned() } else { format!("{word} from {label}") }),
            &[],
        );
    }

    pub(super) fn force(&mut self, success: bool) {
        let now = self.variables[self.frame.event + RollValue::Success as usize];
        let differs = self.binary(now, Operator::Unequal, Value::Constant(success.into()));
        self.when(differs, |it| it.change_roll(Request::Force(success), Value::ZERO));
    }

    /// Changes the roll that the present trigger comes after.
    pub(super) fn change_roll(&mut self, request: Request, amount: Value) {
        self.note_act(Value::ONE);
        let Some(context) = self.frame.roll.clone() else {
            // The game's Rust writes the roll's values anew, in the registers that the variables stand for.
            return self.request(Code::ChangeRoll, request, &[amount]);
        };
        let (roll, Frame { label, depth, actor, opponent, .. }) = (context.0, self.frame.clone());
        self.within(Frame { label, depth, ..context.1.clone() }, |it| {
            // The roll's own expressions may name locals of groups, which must not land on the trigger's.
            let own = it.frame.locals..it.frame.locals + roll.values + RollValue::COUNT;
            it.frame.locals = it.variables.len();
            it.variables.extend_from_within(own.clone());
            it.redo(roll, request, amount, [actor, opponent]);
            let changed = it.frame.locals + roll.values;
            it.variables.copy_within(changed..changed + RollValue::COUNT, own.start + roll.values);
        });
    }

    fn redo(&mut self, roll: &Roll, request: Request, amount: Value, pair: [Value; 2]) {
        let (natural, flat) = (self.of_roll(roll, RollValue::Natural), self.of_roll(roll, RollValue::Bonus));
        match request {
            Request::Again(keep) => {
                self.tell(|| Telling::OpenRoll, &[]);
                self.tell(|| Telling::Modifier("as before".into(), false), &[flat]);
                let second = self.natural(roll);
                self.judge(roll, second, flat);
                self.close(roll, second);
                self.tell_result(roll, pair, true);
                self.emit(Step::new(Code::Rolled, &[]).extra(self.kind_of(&roll.name).0).at(self.program.counts.size));
                if keep != Keep::Second {
                    let kept = self.binary(
                        natural,
                        if (keep == Keep::Better) == is_under(roll) { Operator::Min } else { Operator::Max },
                        second,
                    );
                    self.judge(roll, kept, flat);
                    let is_first = self.binary(kept, Operator::Unequal, second);
                    self.say_if(is_first, pair[0], &[Text("the first roll stands.")], Tone::Plain);
                }
                return;
            }
            Request::Force(success) => self.decide(roll, Value::Constant(success.into())),
            _ if is_under(roll) => {
                let needed = self.binary(self.of_roll(roll, RollValue::Needed), Operator::Add, amount);
                self.set_of_roll(roll, RollValue::Needed, needed);
                self.judge(roll, natural, flat);
            }
            _ => {
                let flat = self.binary(flat, Operator::Add, amount);
                self.judge(roll, natural, flat);
            }
        }
        self.publish(roll);
        let (total, needed) = (self.of_roll(roll, RollValue::Total), self.of_roll(roll, RollValue::Needed));
        let figures = match request {
            Request::Force(_) => vec![Text("the roll")],
            _ if is_under(roll) => vec![Text("the roll now needs "), Number(needed), Text(" or under, and")],
            _ if roll.needed.is_some() => vec![Text("the total becomes "), Number(total), Text(", and the roll")],
            _ => return self.say(pair[0], &[Text("the total becomes "), Number(total), Text(".")], Tone::Plain),
        };
        let success = if self.narrates() { self.of_roll(roll, RollValue::Success) } else { Value::ZERO };
        self.branch(success, &mut |it, success| {
            let (result, tone) = if success { (" succeeds.", Tone::Success) } else { (" fails.", Tone::Failure) };
            it.say(pair[0], &[&figures[..], &[Text(result)]].concat(), tone);
            Value::ZERO
        });
    }
}

fn is_under(roll: &Roll) -> bool {
    roll.needed.as_ref().is_some_and(|needed| needed.1)
}

/// The plain dice that a sum starts with, and the rest of it.
fn first_dice(sum: &Expr) -> Option<(&DiceExpr, Option<&Expr>)> {
    match sum {
        Expr::Dice(dice) if dice.keep.is_none() => Some((dice, None)),
        Expr::Binary(Operator::Add, parts) => {
            first_dice(&parts[0]).filter(|it| it.1.is_none()).map(|it| (it.0, Some(&parts[1])))
        }
        _ => None,
    }
}
