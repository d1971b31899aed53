//! Changing a local, an event's value, or something of a fighter's.

use super::Compiler;
use super::property::{Layer, TURNS_BEGUN, clock_of, is_literal, timer};
use super::statement::Said::{self, Fighter, Number, Text};
use super::value::Value;
use crate::engine::language::checked::{Change, Clock, Expr, How, Operator, Place, Timing, Type};
use crate::engine::language::program::ROUND;
use crate::engine::language::vocabulary::{HARM, IS_OUT, Property, Source};
use crate::engine::log::Tone;

impl Compiler<'_> {
    pub(super) fn change(&mut self, change: &Change) {
        let variable = match &change.place {
            Place::Local(place) => self.frame.locals + place,
            Place::EventValue(place, ..) => self.frame.event + place,
            Place::Property(who, name) => {
                let (cast, who) = (self.cast, self.value(who));
                let exists = self.binary(who, Operator::Unequal, self.nobody());
                let Some(property) = cast.property(name) else { return };
                return self.when(exists, |it| it.change_property(change, who, name, property));
            }
        };
        let (amount, bound) = (self.amount_of(change), change.bound.as_ref().map(|bound| self.value(bound)));
        let old = self.variables.get(variable).copied().unwrap_or(Value::ZERO);
        let new = self.changed(old, change.how, amount, bound);
        if let Place::EventValue(_, name, ty) = &change.place {
            let differs = self.binary(old, Operator::Unequal, new);
            let is_told = !change.is_quiet && !self.frame.label.is_empty();
            let name = name.replace('_', " ");
            let said = [Text("the "), Text(&name), Text(" becomes "), Said::Value(new, *ty), Text(".")];
            self.say_if(if is_told { differs } else { Value::ZERO }, self.frame.me, &said, Tone::Plain);
            self.note_act(differs);
        }
        self.set(variable, new);
    }

    /// A bound stops a change, and never turns it round.
    fn changed(&mut self, old: Value, how: How, amount: Value, bound: Option<Value>) -> Value {
        let new = if how == How::Becomes { amount } else { self.binary(old, Operator::Add, amount) };
        let Some(bound) = bound else { return new };
        let (toward, away) =
            if how == How::Gains { (Operator::Min, Operator::Max) } else { (Operator::Max, Operator::Min) };
        let furthest = self.binary(bound, away, old);
        self.binary(new, toward, furthest)
    }

    fn change_property(&mut self, change: &Change, who: Value, name: &str, property: &Property) {
        if let Source::Track(_, rises) = property.source {
            return self.change_track(change, who, name, property, rises);
        }
        let (amount, bound) = (self.amount_of(change), change.bound.as_ref().map(|bound| self.value(bound)));
        let length = change.lasts.as_ref().map(|(_, length)| self.value(length));
        let is_counter = matches!(property.source, Source::Counter(..));
        let layers: &[Layer] =
            match (self.cast.vocabulary.defers && !is_counter, change.at_once || self.frame.is_at_once) {
                (false, _) => &[Layer::Present],
                (true, false) => &[Layer::Waiting],
                (true, true) => &[Layer::Waiting, Layer::Present],
            };
        if layers.contains(&Layer::Present) {
            self.note_touch(who, name, true);
        }
        let mut news = (Value::ONE, amount);
        for &layer in layers {
            news = match (&property.source, length) {
                (Source::Condition, _) => (self.change_condition(change, who, name, length, layer), amount),
                (_, Some(length)) => self.change_for_a_time(change, who, name, (amount, bound), length, layer),
                _ => self.change_for_good(change.how, who, name, property, (amount, bound), layer),
            };
        }
        let waiting = self.waiting.entry(name.into()).or_default();
        waiting.is_deferred |= layers == [Layer::Waiting];
        waiting.columns.extend(self.just_waiting.drain(..));
        self.note_act(news.0);
        if !change.is_quiet && !matches!(property.source, Source::Counter(_, false)) {
            self.tell_change(change, who, name, property, news, length);
        }
    }

    fn end_of(&mut self, who: Value, clock: Clock, length: Value) -> Value {
        let start = match clock {
            Clock::Rounds => self.binary(Value::Register(ROUND.into()), Operator::Add, Value::ONE),
            Clock::Turns => self.load(who, TURNS_BEGUN, Layer::Present),
        };
        let end = self.binary(start, Operator::Add, length);
        // Before the first round, "this round" is the first.
        let is_early = clock == Clock::Rounds && self.frame.event_name == "fight_start";
        if is_early { self.binary(end, Operator::Max, Value::Constant(2)) } else { end }
    }

    /// Gives whether that is news.
    fn change_condition(
        &mut self,
        change: &Change,
        who: Value,
        name: &str,
        length: Option<Value>,
        layer: Layer,
    ) -> Value {
        if matches!(change.value, Expr::Number(0)) {
            let held = self.read(who, name);
            let clocks = [Clock::Rounds, Clock::Turns].into_iter();
            for clock in
                clocks.filter(|&clock| self.changes_of(name).iter().any(|it| clock_of(it) == clock)).collect::<Vec<_>>()
            {
                self.store(who, &timer(name, clock), layer, Value::ZERO);
            }
            return held;
        }
        self.note_giver(who, name);
        let clock = clock_of(change);
        let end = length.map_or(Value::Constant(i32::MAX), |length| self.end_of(who, clock, length));
        let old = self.load(who, &timer(name, clock), layer);
        let later = if length.is_some() { self.binary(old, Operator::Max, end) } else { end };
        self.store(who, &timer(name, clock), layer, later);
        self.binary(old, Operator::Less, end)
    }

    /// Gives whether anything moved, and the amount or the new value.
    fn change_for_a_time(
        &mut self,
        change: &Change,
        who: Value,
        name: &str,
        (mut amount, bound): (Value, Option<Value>),
        length: Value,
        layer: Layer,
    ) -> (Value, Value) {
        if bound.is_some() {
            let old = self.read_without(who, name, Some(&change.site), layer);
            let new = self.changed(old, change.how, amount, bound);
            amount = self.binary(new, Operator::Subtract, old);
        }
        if !is_literal(change) {
            self.store(who, &change.site, layer, amount);
        }
        let end = self.end_of(who, clock_of(change), length);
        self.store(who, &timer(&change.site, clock_of(change)), layer, end);
        (
            if change.how == How::Becomes { Value::ONE } else { self.binary(amount, Operator::Unequal, Value::ZERO) },
            amount,
        )
    }

    fn change_for_good(
        &mut self,
        how: How,
        who: Value,
        name: &str,
        property: &Property,
        (amount, bound): (Value, Option<Value>),
        layer: Layer,
    ) -> (Value, Value) {
        let old = self.lasting(who, name, layer);
        let new = self.changed(old, how, amount, bound);
        let kept = match property.source {
            Source::Counter(..) | Source::Track(..) => new,
            _ if property.ty == Type::Number => {
                let base = self.base(who, name);
                self.binary(new, Operator::Subtract, base)
            }
            _ => self.binary(new, Operator::Add, Value::ONE),
        };
        self.store(who, name, layer, kept);
        (
            self.binary(old, Operator::Unequal, new),
            if how == How::Becomes { new } else { self.binary(new, Operator::Subtract, old) },
        )
    }

    fn tell_change(
        &mut self,
        change: &Change,
        who: Value,
        name: &str,
        property: &Property,
        (is_news, amount): (Value, Value),
        length: Option<Value>,
    ) {
        if !self.narrates() {
            return;
        }
        let slot = name.split_once('.').map(|it| it.0).filter(|slot| self.cast.vocabulary.is_gear(slot));
        let label = slot.into_iter().chain([&*property.label]).collect::<Vec<_>>().join(" ").to_lowercase();
        let size = if change.how == How::Loses { self.binary(Value::ZERO, Operator::Subtract, amount) } else { amount };
        let mut said = match (&property.source, change.how) {
            (Source::Condition, _) if amount == Value::ZERO => vec![Fighter(who), Text(" is no longer "), Text(&label)],
            (Source::Condition, _) => vec![Fighter(who), Text(" is "), Text(&label)],
            (_, How::Becomes) => {
                vec![Fighter(who), Text("'s "), Text(&label), Text(" becomes "), Said::Value(amount, property.ty)]
            }
            (_, How::Gains) => vec![Fighter(who), Text(" gains "), Number(size), Text(" "), Text(&label)],
            (_, How::Loses) => vec![Fighter(who), Text(" loses "), Number(size), Text(" "), Text(&label)],
        };
        let unit = if clock_of(change) == Clock::Rounds { " round" } else { " turn" };
        match length {
            None => {}
            Some(Value::Constant(0)) => said.extend([Text(" for this"), Text(unit)]),
            Some(Value::Constant(1)) => said.extend([Text(" for 1"), Text(unit)]),
            Some(length) => said.extend([Text(" for "), Number(length), Text(unit), Text("s")]),
        }
        said.push(Text("."));
        self.say_if(is_news, who, &said, Tone::Plain);
    }

    fn change_track(&mut self, change: &Change, who: Value, name: &str, track: &Property, rises: bool) {
        let bound = change.bound.as_ref().map(|bound| self.value(bound));
        if change.how == if rises { How::Gains } else { How::Loses } {
            let size = self.value(&change.value);
            return self.harm(change, who, name, track, rises, (size, bound));
        }
        let amount = self.amount_of(change);
        let news = self.change_for_good(change.how, who, name, track, (amount, bound), Layer::Present);
        self.note_act(news.0);
        if !change.is_quiet {
            self.tell_change(change, who, name, track, news, None);
        }
        self.fall_if_out(who);
    }

    /// Harm is an event of its victim's, and counts for the bearer of the rule that does it.
    fn harm(
        &mut self,
        change: &Change,
        who: Value,
        name: &str,
        track: &Property,
        rises: bool,
        (size, bound): (Value, Option<Value>),
    ) {
        let (first, source) = (self.variables.len(), self.culprit(who));
        let which = Value::Constant(self.word(name.trim_start_matches("track/")));
        let size = self.kept(size);
        self.variables.extend([size, which, Value::ZERO]);
        self.raise(HARM, Timing::Before, first, [who, source], None);
        let size = self.binary(self.variables[first], Operator::Max, Value::ZERO);
        let size = self.select(self.variables[first + 2], Value::ZERO, size);
        let old = self.lasting(who, name, Layer::Present);
        let mut new = self.binary(old, if rises { Operator::Add } else { Operator::Subtract }, size);
        let mut size = size;
        if bound.is_some() {
            let amount = self.binary(new, Operator::Subtract, old);
            new = self.changed(old, change.how, amount, bound);
            size = if rises {
                self.binary(new, Operator::Subtract, old)
            } else {
                self.binary(old, Operator::Subtract, new)
            };
        }
        self.store(who, name, Layer::Present, new);
        let left = if rises {
            let full = self.read(who, &format!("{}.full", name.trim_start_matches("track/")));
            self.binary(full, Operator::Subtract, old)
        } else {
            old
        };
        self.call(HARM, [source, who, size, left], true);
        let hurts = self.binary(Value::ZERO, Operator::Less, size);
        self.note_act(hurts);
        let label = track.label.to_lowercase();
        let (verb, tail) = if rises { (" takes ", ", up to ") } else { (" loses ", ", down to ") };
        let said =
            [Fighter(who), Text(verb), Number(size), Text(" "), Text(&label), Text(tail), Number(new), Text(".")];
        self.say_if(if change.is_quiet { Value::ZERO } else { hurts }, who, &said, Tone::Harm);
        self.variables[first] = size;
        if self.is_heard(HARM, Timing::After) {
            self.when(hurts, |it| {
                it.frame.depth += 1;
                it.raise(HARM, Timing::After, first, [who, source], None);
            });
        }
        self.variables.truncate(first);
        self.fall_if_out(who);
    }

    fn fall_if_out(&mut self, who: Value) {
        let is_out = self.read(who, IS_OUT);
        self.when(is_out, |it| {
            let by = it.culprit(who);
            it.call("fall", [by, who, Value::ZERO, Value::ZERO], true);
        });
    }
}
