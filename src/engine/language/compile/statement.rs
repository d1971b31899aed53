//! Blocks of statements, and what they tell a log.

use super::value::{Known, Step, Value};
use super::{Compiler, Frame, Purpose};
use crate::engine::language::checked::{Expr, Operator, Piece, Statement, Timing, Type};
use crate::engine::language::limits::MOST_REPEATS;
use crate::engine::language::program::{CallSite, Code, MEASURE_CELLS, Part, Request, Telling};
use crate::engine::log::Tone;

/// A piece of a log's line.
#[derive(Clone, Copy)]
pub enum Said<'t> {
    Text(&'t str),
    Fighter(Value),
    Number(Value),
    Value(Value, Type),
    Working,
}

impl<'a> Compiler<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement]) {
        for (place, statement) in statements.iter().enumerate() {
            self.deeper((), |it| it.statement(statement));
            let stopped = self.variables[self.frame.stopped];
            if stopped != Value::ZERO {
                let goes_on = self.not(stopped);
                return self.when(goes_on, |it| {
                    it.variables[it.frame.stopped] = Value::ZERO;
                    it.block(&statements[place + 1..]);
                });
            }
        }
    }

    /// A turn of a loop is left out once an earlier one has stopped.
    fn unless_stopped(&mut self, body: &'a [Statement]) {
        let goes_on = self.not(self.variables[self.frame.stopped]);
        self.when(goes_on, |it| {
            it.variables[it.frame.stopped] = Value::ZERO;
            it.block(body);
        });
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Let(place, expr) => {
                let value = self.value(expr);
                self.set(self.frame.locals + place, value);
            }
            Statement::If(test, yes, no) => {
                let test = self.value(test);
                self.branch(test, &mut |it, holds| {
                    it.block(if holds { yes } else { no });
                    Value::ZERO
                });
            }
            Statement::Repeat(times, body) => {
                let times = self.value(times);
                let times = self.binary(times, Operator::Min, Value::Constant(MOST_REPEATS));
                self.repeat(times, times.constant().unwrap_or(MOST_REPEATS).max(0) as u64, &mut |it, _| {
                    it.unless_stopped(body);
                });
            }
            Statement::Each(group, body) => self.for_group(group, &mut |it, _| it.unless_stopped(body)),
            Statement::Stop => self.variables[self.frame.stopped] = Value::ONE,
            Statement::Change(change) => self.change(change),
            Statement::Roll(roll) => self.roll(roll),
            Statement::Add(amount, name) => self.add(amount, name.as_ref()),
            Statement::Favour(is_good) => self.favour(*is_good),
            Statement::RollAgain(keep) => self.change_roll(Request::Again(*keep), Value::ZERO),
            Statement::Force(success) => self.force(*success),
            Statement::Cancel(place) => {
                let is_news = self.not(self.variables[self.frame.event + place]);
                self.set(self.frame.event + place, Value::ONE);
                self.note_act(is_news);
                let what = format!(
                    "the {} is cancelled.",
                    self.frame.event_name.rsplit('/').next().unwrap_or_default().replace('_', " ")
                );
                self.say_if(is_news, self.frame.actor, &[Said::Text(&what)], Tone::Plain);
            }
            Statement::Step { name, who, foe, arguments } => self.step(name, who, foe, arguments),
            Statement::Verb { verb, who, amount, at_once } => {
                let (who, amount) = (self.value(who), self.value(amount));
                let inputs = [self.culprit(who), who, amount];
                if let Some((name, _)) = self.cast.vocabulary.verbs.get_index(*verb) {
                    self.note_touch(who, name, true);
                }
                let request = Request::Verb { verb: *verb, at_once: *at_once || self.frame.is_at_once };
                let step = self.requesting(Code::Call, request, &inputs);
                let is_taken = self.compute(step, Known::Nothing);
                self.note_act(is_taken);
            }
            Statement::Count(name, row, amount) => self.count(name, row, amount),
            Statement::Say(pieces, tone) => self.say_pieces(pieces, *tone),
        }
    }

    /// What follows the first roll of a trigger, an action or a step is told under it.
    pub(super) fn hang_under_the_roll(&mut self) {
        self.frame.depth = self.frame.depth.max(self.frame.first_depth + 1);
    }

    pub(super) fn note_act(&mut self, acts: Value) {
        let acted = self.variables[self.frame.acted];
        self.variables[self.frame.acted] = self.select(acted, Value::ONE, acts);
    }

    pub(super) fn request(&mut self, code: Code, request: Request, inputs: &[Value]) {
        let step = self.requesting(code, request, inputs);
        self.emit(step);
    }

    fn requesting(&mut self, code: Code, request: Request, inputs: &[Value]) -> Step {
        self.program.calls.push(CallSite { request, rule: self.frame.label.clone() });
        Step::new(code, inputs).at(self.program.calls.len() as u32 - 1)
    }

    pub(super) fn call(&mut self, verb: &str, inputs: [Value; 4], at_once: bool) {
        if let Some(verb) = self.cast.vocabulary.verbs.get_index_of(verb) {
            self.request(Code::Call, Request::Verb { verb, at_once }, &inputs);
        }
    }

    fn count(&mut self, name: &str, row: &Expr, amount: &Expr) {
        let Some(&(_, at)) = self.program.counts.measures.get(name) else { return };
        let (row, amount, side) = (self.value(row), self.value(amount), self.side_of(self.frame.me));
        let first = self.binary(side, Operator::Multiply, Value::Constant(MEASURE_CELLS as i32));
        let cell = self.binary(first, Operator::Add, row);
        self.emit(Step::new(Code::Count, &[cell, amount]).at(at));
        self.note_act(Value::ONE);
    }

    fn step(&mut self, name: &str, who: &Expr, foe: &Expr, arguments: &[Expr]) {
        let cast = self.cast;
        let Some((owner, step)) = cast.step(name) else { return };
        let pair = [who, foe].map(|fighter| self.value(fighter)).map(|fighter| self.kept(fighter));
        let arguments: Vec<Value> = arguments.iter().map(|argument| self.value(argument)).collect();
        let first = self.variables.len();
        arguments
            .into_iter()
            .chain([Value::ZERO])
            .enumerate()
            .for_each(|(place, value)| self.set(first + place, value));
        let event = step.event.as_deref().unwrap_or_default();
        self.raise(event, Timing::Before, first, pair, None);
        let exists = self.binary(pair[0], Operator::Unequal, self.nobody());
        let goes_on = self.select(self.variables[first + step.parameters.len()], Value::ZERO, exists);
        self.when(goes_on, |it| {
            let is_games = cast.rules[owner].role == crate::engine::language::Role::Game;
            if is_games
                && !it.frame.label.is_empty()
                && it.frame.event_name != crate::engine::language::vocabulary::ACTION
            {
                let what = format!(" gets a free {}.", name.replace('_', " "));
                let is_free = step.is_action;
                it.say_if(
                    Value::Constant(is_free.into()),
                    pair[0],
                    &[Said::Fighter(pair[0]), Said::Text(&what)],
                    Tone::Plain,
                );
                it.frame.depth += usize::from(is_free);
            }
            let ([me, foe], stopped) = (pair, it.variable(Value::ZERO));
            let label = if is_games { "".into() } else { it.frame.label.clone() };
            let (locals, roll) = (stopped + 1, None);
            let frame = Frame {
                me,
                foe,
                actor: me,
                opponent: foe,
                locals,
                event: first,
                stopped,
                roll,
                label,
                ..it.frame.clone()
            };
            it.within(frame, |it| {
                it.frame.first_depth = it.frame.depth;
                it.block(&step.body);
            });
            it.frame.depth += 1;
            it.raise(event, Timing::After, first, pair, None);
        });
        self.variables.truncate(first);
    }

    pub(super) fn narrates(&self) -> bool {
        self.purpose == Purpose::Log
    }

    pub(super) fn tell(&mut self, telling: impl FnOnce() -> Telling, inputs: &[Value]) {
        if self.narrates() {
            self.program.tellings.push(telling());
            self.emit(Step::new(Code::Tell, inputs).at(self.program.tellings.len() as u32 - 1));
        }
    }

    pub(super) fn say_if(&mut self, test: Value, about: Value, said: &[Said<'_>], tone: Tone) {
        if self.narrates() {
            self.when(test, |it| it.say(about, said, tone));
        }
    }

    /// A line under the name of the rule that acts.
    pub(super) fn say(&mut self, about: Value, said: &[Said<'_>], tone: Tone) {
        if !self.narrates() {
            return;
        }
        let label = &self.frame.label;
        let mut parts: Vec<Part> =
            (!label.is_empty()).then(|| Part::Text(format!("{label}: ").into())).into_iter().collect();
        for &piece in said {
            let (value, ty) = match piece {
                Said::Text(text) => {
                    parts.push(Part::Text(text.into()));
                    continue;
                }
                Said::Working => {
                    parts.push(Part::Working);
                    continue;
                }
                Said::Fighter(who) => (who, Type::Fighter),
                Said::Number(number) => (number, Type::Number),
                Said::Value(value, ty) => (value, ty),
            };
            parts.push(Part::Value(ty));
            self.tell(|| Telling::Value, &[value]);
        }
        let (is_mine, depth) = (self.binary(about, Operator::Equal, self.frame.me), self.frame.depth);
        let other = self.select(is_mine, self.frame.foe, self.frame.me);
        self.tell(|| Telling::Line { depth, parts, tone }, &[about, other]);
    }

    fn say_pieces(&mut self, pieces: &[Piece], tone: Tone) {
        self.note_act(Value::ONE);
        if self.narrates() {
            let mut said = Vec::new();
            for piece in pieces {
                said.push(match piece {
                    Piece::Text(text) => Said::Text(text),
                    Piece::Working => Said::Working,
                    Piece::Value(expr, ty) => Said::Value(self.value(expr), *ty),
                });
            }
            let about = self.frame.quiet_roller.unwrap_or(self.frame.me);
            self.say(about, &said, tone);
        }
        if self.frame.quiet_roller.take().is_some() {
            self.hang_under_the_roll();
        }
    }
}
