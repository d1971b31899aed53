//! Values while compiling, and the sums that can be done on them at once.

use std::rc::Rc;

use super::Compiler;
use crate::engine::language::checked::Operator;
use crate::engine::language::program::{Code, VALUES};

/// Larger dice are not worth a table.
pub const LARGEST_TABLE: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Constant(i32),
    /// Written once, unless it joins two branches or goes round a loop.
    Register(usize),
}

/// What is known of a register beyond its number.
#[derive(Clone)]
pub enum Known {
    Nothing,
    /// Its value for each face of the die in another register. Place 0 repeats place 1.
    ByFace(usize, Rc<[i32]>),
    /// It holds a fighter of one of these kinds. The kind after the last is nobody's.
    Among(Rc<[usize]>),
    AtMost(i32),
}

#[derive(Clone)]
pub enum Node {
    Step(Step),
    Branch(Value, [Vec<Node>; 2]),
    /// The register counts the turns from 0, of which there are at most `most`.
    Loop {
        counter: usize,
        times: Value,
        most: u64,
        body: Vec<Node>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Step {
    pub code: Code,
    pub extra: u8,
    pub to: Option<usize>,
    pub from: [Value; 4],
    pub at: u32,
    pub table: Option<Rc<[i32]>>,
}

impl Value {
    pub const ZERO: Self = Self::Constant(0);
    pub const ONE: Self = Self::Constant(1);

    pub fn constant(self) -> Option<i32> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn register(self) -> Option<usize> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }
}

impl Step {
    pub fn new(code: Code, inputs: &[Value]) -> Self {
        let from = std::array::from_fn(|place| inputs.get(place).copied().unwrap_or(Value::ZERO));
        Self { code, extra: 0, to: None, from, at: 0, table: None }
    }

    pub fn at(self, at: u32) -> Self {
        Self { at, ..self }
    }

    pub fn extra(self, extra: u8) -> Self {
        Self { extra, ..self }
    }

    /// Whether it only gives a value, so that it may be dropped or done in advance.
    pub fn is_pure(&self) -> bool {
        use Code::*;
        let acts =
            matches!(self.code, Store | Die | Throw | SetAside | Prefer | Call | ChangeRoll | Count | Rolled | Tell);
        !acts && self.to.is_none_or(|to| to >= VALUES)
    }
}

impl Compiler<'_> {
    pub(super) fn register(&mut self, known: Known) -> usize {
        self.known.push(known);
        self.known.len() - 1
    }

    /// Adds a step that gives nothing.
    pub(super) fn emit(&mut self, step: Step) {
        self.work += 1;
        self.code.push(Node::Step(step));
    }

    pub(super) fn emit_to(&mut self, register: usize, code: Code, inputs: &[Value]) {
        self.emit(Step { to: Some(register), ..Step::new(code, inputs) });
    }

    pub(super) fn compute(&mut self, step: Step, known: Known) -> Value {
        let register = self.register(known);
        self.emit(Step { to: Some(register), ..step });
        Value::Register(register)
    }

    /// A value that stays as it is when the event's values change.
    pub(super) fn kept(&mut self, value: Value) -> Value {
        match value {
            Value::Register(place) if place < VALUES => self.compute(Step::new(Code::Move, &[value]), Known::Nothing),
            _ => value,
        }
    }

    pub(super) fn die(&mut self, sides: Value) -> Value {
        let known = match sides {
            Value::Constant(sides @ 1..=LARGEST_TABLE) => {
                Known::ByFace(self.known.len(), (0..=sides).map(|it| it.max(1)).collect())
            }
            _ => Known::Nothing,
        };
        self.compute(Step::new(Code::Die, &[sides]), known)
    }

    pub(super) fn look_up(&mut self, index: Value, table: Rc<[i32]>, known: Known) -> Value {
        self.compute(Step { table: Some(table), ..Step::new(Code::Look, &[index]) }, known)
    }

    /// The result as a constant or one table, if the inputs depend on no more than one die.
    pub(super) fn tabled<const N: usize>(
        &mut self,
        inputs: [Value; N],
        apply: impl Fn([i32; N]) -> i32,
    ) -> Option<Value> {
        let mut die = None;
        let mut columns = [(0, None); N];
        for (input, column) in inputs.into_iter().zip(&mut columns) {
            *column = match input {
                Value::Constant(value) => (value, None),
                Value::Register(register) => match &self.known[register] {
                    Known::ByFace(of, faces) if die.get_or_insert((*of, faces.len())).0 == *of => (0, Some(&**faces)),
                    _ => return None,
                },
            };
        }
        let at = |face: usize| apply(columns.map(|(constant, faces)| faces.map_or(constant, |faces| faces[face])));
        let Some((die, faces)) = die else { return Some(Value::Constant(at(0))) };
        let table: Rc<[i32]> = (0..faces).map(at).collect();
        self.work += faces / 8;
        if table.iter().all(|&value| value == table[0]) {
            return Some(Value::Constant(table[0]));
        }
        let same = inputs.into_iter().zip(columns).find(|(_, column)| column.1 == Some(&*table)).map(|it| it.0);
        Some(same.unwrap_or_else(|| self.look_up(Value::Register(die), table.clone(), Known::ByFace(die, table))))
    }

    pub(super) fn binary(&mut self, left: Value, operator: Operator, right: Value) -> Value {
        use {Operator::*, Value::Constant};
        match (left, operator, right) {
            (same, Add | Subtract, Constant(0)) | (Constant(0), Add, same) => same,
            (same, Multiply | Divide, Constant(1)) | (Constant(1), Multiply, same) => same,
            (_, Multiply, Constant(0)) | (Constant(0), Multiply, _) => Value::ZERO,
            (_, Equal | AtMost, _) if left == right => Value::ONE,
            (_, Unequal | Less | Subtract, _) if left == right => Value::ZERO,
            (_, Equal | Unequal, _) if self.are_strangers(left, right) => Constant((operator == Unequal).into()),
            _ => self.tabled([left, right], |[left, right]| operator.apply(left, right)).unwrap_or_else(|| {
                let known =
                    if matches!(operator, Less | AtMost | Equal | Unequal) { Known::AtMost(1) } else { Known::Nothing };
                self.compute(Step::new(operator.into(), &[left, right]), known)
            }),
        }
    }

    /// Whether one is known to hold a fighter that the other cannot be.
    fn are_strangers(&self, left: Value, right: Value) -> bool {
        let is_fighter = |value| matches!(value, Value::Register(it) if matches!(self.known[it], Known::Among(_)));
        (is_fighter(left) || is_fighter(right)) && {
            let theirs = self.kinds_of(right);
            self.kinds_of(left).iter().all(|kind| theirs.binary_search(kind).is_err())
        }
    }

    pub(super) fn not(&mut self, truth: Value) -> Value {
        self.binary(truth, Operator::Equal, Value::ZERO)
    }

    pub(super) fn select(&mut self, test: Value, yes: Value, no: Value) -> Value {
        match test {
            _ if yes == no => yes,
            Value::Constant(holds) => {
                if holds == 0 {
                    no
                } else {
                    yes
                }
            }
            _ if (yes, no) == (Value::ONE, Value::ZERO) => self.kept(test),
            _ => {
                self.tabled([test, yes, no], |[test, yes, no]| if test == 0 { no } else { yes }).unwrap_or_else(|| {
                    let most = self.most(yes).zip(self.most(no)).map(|(yes, no)| Known::AtMost(yes.max(no)));
                    self.compute(Step::new(Code::Select, &[test, yes, no]), most.unwrap_or(Known::Nothing))
                })
            }
        }
    }

    /// The most that it can be, where that is known.
    pub(super) fn most(&self, value: Value) -> Option<i32> {
        match value {
            Value::Constant(value) => Some(value),
            Value::Register(register) => {
                if let Known::AtMost(most) = self.known[register] {
                    Some(most)
                } else {
                    None
                }
            }
        }
    }

    pub(super) fn nobody(&self) -> Value {
        Value::Constant(self.cast.roster.len() as i32)
    }

    /// The fighter in one of the machine's own registers, which is a constant if only one can be there.
    pub(super) fn fighter_among(&mut self, register: u16, kinds: &[usize]) -> Value {
        let rows = self.cast.roster.iter().copied().chain([self.cast.kinds.len()]);
        let mut fighters = (0..).zip(rows).filter(|(_, kind)| kinds.binary_search(kind).is_ok());
        if let (Some((only, _)), None) = (fighters.next(), fighters.next()) {
            return Value::Constant(only);
        }
        self.known[usize::from(register)] = Known::Among(kinds.into());
        Value::Register(register.into())
    }

    /// In rising order.
    pub(super) fn kinds_of(&self, who: Value) -> Rc<[usize]> {
        let nobody = self.cast.kinds.len();
        match who {
            Value::Constant(who) => [self.cast.roster.get(who as usize).copied().unwrap_or(nobody)].into(),
            Value::Register(register) => match &self.known[register] {
                Known::Among(kinds) => kinds.clone(),
                _ => (0..=nobody).collect(),
            },
        }
    }
}
