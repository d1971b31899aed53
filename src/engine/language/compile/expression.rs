//! Expressions.

use super::value::{Known, Step, Value};
use super::{Compiler, Frame};
use crate::engine::language::checked::{Expr, FaceQuery, Gathering, Group, Operator};
use crate::engine::language::program::{Code, ROUND};

impl Compiler<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        self.deeper(Value::ZERO, |it| it.value_of(expr))
    }

    fn value_of(&mut self, expr: &Expr) -> Value {
        let variable = |place: usize| self.variables.get(place).copied().unwrap_or(Value::ZERO);
        match expr {
            Expr::Number(number) => Value::Constant(*number),
            Expr::Word(word) => Value::Constant(self.word(word)),
            Expr::Me => self.frame.me,
            Expr::Nobody => self.nobody(),
            Expr::Actor => self.frame.actor,
            Expr::Opponent => self.frame.opponent,
            Expr::Round => Value::Register(ROUND.into()),
            Expr::Local(place) => variable(self.frame.locals + place),
            Expr::EventValue(place) => variable(self.frame.event + place),
            Expr::OfRoll(name, value) => {
                self.record_of(name).map_or(Value::ZERO, |first| variable(first + *value as usize))
            }
            Expr::Property(who, name) => {
                let who = self.value(who);
                self.read(who, name)
            }
            Expr::Setting(name) => self.setting(name),
            Expr::Binary(operator, parts) => {
                let [left, right] = [self.value(&parts[0]), self.value(&parts[1])];
                self.binary(left, *operator, right)
            }
            Expr::If(parts) => {
                let test = self.value(&parts[0]);
                self.branch(test, &mut |it, holds| it.value(&parts[if holds { 1 } else { 2 }]))
            }
            Expr::Dice(dice) => self.loose_dice(dice),
            Expr::Faces(query, range) => {
                let (query, range) = match (query, [self.value(&range[0]), self.value(&range[1])]) {
                    (FaceQuery::Face, [face, _]) => (&FaceQuery::Showing, [face, face]),
                    other => other,
                };
                self.compute(Step::new(Code::Faces, &range).extra(*query as u8), Known::Nothing)
            }
            Expr::Function(name, arguments) => self.function(name, arguments),
            Expr::Gather(how, group, value) => self.gather(*how, group, value),
            Expr::IsStanding(who) => {
                let who = self.value(who);
                self.compute(Step::new(Code::IsStanding, &[who]), Known::Nothing)
            }
            Expr::Distance(number) => {
                let number = self.value(number);
                let opposite = self.binary(Value::ZERO, Operator::Subtract, number);
                self.binary(number, Operator::Max, opposite)
            }
        }
    }

    pub(super) fn word(&mut self, word: &str) -> i32 {
        self.words.get_index_of(word).unwrap_or_else(|| self.words.insert_full(word.into()).0) as i32
    }

    /// An expression that stands on its own, as one fighter would work it out.
    pub(super) fn value_for(&mut self, who: Value, expr: &Expr, arguments: &[Value]) -> Value {
        self.within(Frame { me: who, locals: self.variables.len(), ..self.frame.clone() }, |it| {
            it.variables.extend(arguments);
            it.value(expr)
        })
    }

    fn function(&mut self, name: &str, arguments: &[Expr]) -> Value {
        let arguments: Vec<Value> = arguments.iter().map(|argument| self.value(argument)).collect();
        let cast = self.cast;
        cast.function(name).map_or(Value::ZERO, |function| self.value_for(self.frame.me, &function.body, &arguments))
    }

    /// Compiles `body` for each member of a group, with the member in its local.
    pub(super) fn for_group(&mut self, group: &Group, body: &mut dyn FnMut(&mut Self, Value)) {
        self.each(group.whose, self.frame.me, &mut |it, member| {
            it.set(it.frame.locals + group.member, member);
            let passes = it.value(&group.filter);
            it.when(passes, |it| body(it, member));
        });
    }

    fn gather(&mut self, how: Gathering, group: &Group, value: &Expr) -> Value {
        // The two running values lie above the frame's locals, and above those that groups within this one add.
        let size = self.variables.len();
        self.set(
            size.max(self.frame.locals + group.member + crate::engine::language::limits::DEEPEST_NESTING + 1),
            Value::ZERO,
        );
        let (sum, found) = (self.variable(Value::ZERO), self.variable(self.nobody()));
        self.for_group(group, &mut |it, member| {
            let (so_far, value) = (it.variables[sum], it.value(value));
            if matches!(how, Gathering::Sum | Gathering::Random) {
                it.variables[sum] = it.binary(so_far, Operator::Add, value);
                return;
            }
            let [low, high] = if how == Gathering::Highest { [so_far, value] } else { [value, so_far] };
            let (is_first, is_better) =
                (it.binary(it.variables[found], Operator::Equal, it.nobody()), it.binary(low, Operator::Less, high));
            let takes = it.binary(is_first, Operator::Max, is_better);
            (it.variables[sum], it.variables[found]) =
                (it.select(takes, value, so_far), it.select(takes, member, it.variables[found]));
        });
        if how == Gathering::Random {
            self.variables[sum] = self.compute(Step::new(Code::Die, &[self.variables[sum]]), Known::Nothing);
            self.for_group(group, &mut |it, member| {
                it.variables[sum] = it.binary(it.variables[sum], Operator::Subtract, Value::ONE);
                let is_drawn = it.not(it.variables[sum]);
                it.variables[found] = it.select(is_drawn, member, it.variables[found]);
            });
        }
        let result = self.variables[if how == Gathering::Sum { sum } else { found }];
        self.variables.truncate(size);
        result
    }
}
