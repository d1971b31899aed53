//! Branches and loops, and what they leave in the variables.

use super::Compiler;
use super::value::{Known, Node, Step, Value};
use crate::engine::language::checked::{Operator, Whose};
use crate::engine::language::program::Code;

/// Doing this many steps for nothing costs less than a branch that is guessed wrong.
const MOST_HOISTED: usize = 8;

impl Compiler<'_> {
    pub(super) fn variable(&mut self, value: Value) -> usize {
        self.variables.push(value);
        self.variables.len() - 1
    }

    pub(super) fn set(&mut self, variable: usize, value: Value) {
        if self.variables.len() <= variable {
            self.variables.resize(variable + 1, Value::ZERO);
        }
        self.variables[variable] = self.kept(value);
    }

    pub(super) fn when(&mut self, test: Value, mut then: impl FnMut(&mut Self)) {
        self.branch(test, &mut |it, holds| {
            if holds {
                then(it);
            }
            Value::ZERO
        });
    }

    /// Compiles `arm` for when the test holds and for when it does not, and gives whichever value is reached.
    pub(super) fn branch(&mut self, test: Value, arm: &mut dyn FnMut(&mut Self, bool) -> Value) -> Value {
        let (size, depth) = (self.variables.len(), self.frame.depth);
        if let Value::Constant(holds) = test {
            let value = self.deeper(Value::ZERO, |it| arm(it, holds != 0));
            self.variables.truncate(size);
            self.frame.depth = depth;
            return value;
        }
        self.work += size / 16;
        let test = self.kept(test);
        let (before, outer) = (self.variables.clone(), std::mem::take(&mut self.code));
        let [(mut yes, after_yes), (mut no, after_no)] = [true, false].map(|holds| {
            let value = self.deeper(Value::ZERO, |it| arm(it, holds));
            let mut after = std::mem::replace(&mut self.variables, before.clone());
            after.truncate(size);
            after.push(value);
            self.frame.depth = depth;
            (std::mem::take(&mut self.code), after)
        });
        self.code = outer;
        let is_hoisted = can_hoist(&yes, &no);
        if is_hoisted {
            self.code.append(&mut yes);
            self.code.append(&mut no);
        }
        let place = self.code.len();
        let mut join = |(first, second): (Value, Value)| match self.joined(test, first, second, is_hoisted) {
            Some(value) => value,
            None => {
                let to = Some(self.register(Known::Nothing));
                yes.push(Node::Step(Step { to, ..Step::new(Code::Move, &[first]) }));
                no.push(Node::Step(Step { to, ..Step::new(Code::Move, &[second]) }));
                Value::Register(self.known.len() - 1)
            }
        };
        let mut joined: Vec<Value> = after_yes.into_iter().zip(after_no).map(&mut join).collect();
        if !is_hoisted {
            self.code.insert(place, Node::Branch(test, [yes, no]));
        }
        let value = joined.pop().unwrap_or(Value::ZERO);
        self.variables = joined;
        value
    }

    /// One value for both arms, where it needs no step inside them.
    fn joined(&mut self, test: Value, yes: Value, no: Value, is_hoisted: bool) -> Option<Value> {
        if is_hoisted || yes == no || (yes.constant().is_some() && no.constant().is_some()) {
            return Some(self.select(test, yes, no));
        }
        None
    }

    /// Compiles `body` with the number of the turn, from 0.
    pub(super) fn repeat(&mut self, times: Value, most: u64, body: &mut dyn FnMut(&mut Self, Value)) {
        let (size, depth) = (self.variables.len(), self.frame.depth);
        let mut turn = |it: &mut Self, number| {
            it.deeper((), |it| body(it, number));
            it.variables.truncate(size);
            it.frame.depth = depth;
        };
        if let Value::Constant(times @ ..=2) = times {
            return (0..times).for_each(|number| turn(self, Value::Constant(number)));
        }
        let (times, counter) = (self.kept(times), self.register(Known::Nothing));
        // A variable that the body changes needs a register of its own, and giving it one may change others.
        let mut carried: Vec<(usize, usize)> = Vec::new();
        loop {
            let (before, outer) = (self.variables.clone(), std::mem::take(&mut self.code));
            turn(self, Value::Register(counter));
            let is_new =
                |&place: &usize| self.variables[place] != before[place] && carried.iter().all(|it| it.0 != place);
            let changed: Vec<usize> = (0..size).filter(is_new).collect();
            if changed.is_empty() {
                let copy = |&(place, _): &(usize, usize)| {
                    self.compute(Step::new(Code::Move, &[self.variables[place]]), Known::Nothing)
                };
                let copies: Vec<Value> = carried.iter().map(copy).collect();
                carried.iter().zip(copies).for_each(|(&(_, home), copy)| self.emit_to(home, Code::Move, &[copy]));
            }
            let body = std::mem::replace(&mut self.code, outer);
            self.variables = before;
            if changed.is_empty() {
                return self.code.push(Node::Loop { counter, times, most, body });
            }
            for place in changed {
                self.variables[place] = self.compute(Step::new(Code::Move, &[self.variables[place]]), Known::Nothing);
                carried.push((place, self.known.len() - 1));
            }
        }
    }

    /// Compiles `body` for each standing ally or foe of a fighter, in roster order.
    pub(super) fn each(&mut self, whose: Whose, of: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        let own = self.side_of(of);
        let side = if whose == Whose::Foes { self.not(own) } else { own };
        let is_there = |kind: usize| side.constant().is_none_or(|side| self.cast.kinds[kind].1 as i32 == side);
        let kinds: std::rc::Rc<[usize]> = (0..self.cast.kinds.len()).filter(|&kind| is_there(kind)).collect();
        let most = self.cast.roster.iter().filter(|&&kind| is_there(kind)).count() as u64;
        if whose == Whose::Allies && most <= 1 {
            return;
        }
        let standing = self.compute(Step::new(Code::Standing, &[side]), Known::Nothing);
        let exists = self.binary(of, Operator::Unequal, self.nobody());
        let standing = self.select(exists, standing, Value::ZERO);
        self.repeat(standing, most, &mut |it, place| {
            let member = it.compute(Step::new(Code::Member, &[side, place]), Known::Among(kinds.clone()));
            let is_another = it.binary(member, Operator::Unequal, of);
            it.when(is_another, |it| body(it, member));
        });
    }
}

fn can_hoist(yes: &[Node], no: &[Node]) -> bool {
    let weight = |node: &Node| match node {
        // Most of a die's tables are never read, and go with the dead code.
        Node::Step(step) if step.is_pure() => usize::from(step.code != Code::Look),
        _ => MOST_HOISTED + 1,
    };
    yes.iter().chain(no).map(weight).sum::<usize>() <= MOST_HOISTED
}
