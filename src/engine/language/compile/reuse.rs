//! Takes out the steps that work out again what an earlier one has.

use std::collections::HashMap;

use super::value::{Node, Step, Value};
use crate::engine::language::program::{Code, FIRST_FREE, VALUES};

/// How often a routine writes and reads each register.
#[derive(Default)]
pub struct Traffic {
    writes: HashMap<usize, u32>,
    reads: HashMap<usize, u32>,
    /// A change to a roll writes its event's values anew.
    changes_a_roll: bool,
}

impl Traffic {
    pub fn of(code: &[Node]) -> Self {
        let mut traffic = Self::default();
        traffic.note(code);
        traffic
    }

    fn note(&mut self, code: &[Node]) {
        for node in code {
            let inputs = match node {
                Node::Step(step) => {
                    step.to.into_iter().for_each(|to| *self.writes.entry(to).or_default() += 1);
                    self.changes_a_roll |= step.code == Code::ChangeRoll;
                    &step.from[..]
                }
                Node::Branch(test, arms) => {
                    arms.iter().for_each(|arm| self.note(arm));
                    std::slice::from_ref(test)
                }
                Node::Loop { counter, times, body, .. } => {
                    *self.writes.entry(*counter).or_default() += 2;
                    self.note(body);
                    std::slice::from_ref(times)
                }
            };
            inputs.iter().filter_map(|it| it.register()).for_each(|it| *self.reads.entry(it).or_default() += 1);
        }
    }

    /// Whether it is the same wherever it can be read.
    pub fn is_steady(&self, value: Value) -> bool {
        value.register().is_none_or(|register| match self.writes.get(&register) {
            None => register >= VALUES || !self.changes_a_roll,
            Some(&writes) => writes == 1 && register >= usize::from(FIRST_FREE),
        })
    }

    pub fn is_read_once(&self, register: usize) -> bool {
        self.reads.get(&register) == Some(&1)
    }
}

/// A step without its `to`, and the time of the last change to anything else that it depends on.
type Question = (Step, usize);

struct Reuse {
    traffic: Traffic,
    answers: HashMap<Question, Value>,
    /// What stands in for the register of each step that is taken out.
    stand_ins: HashMap<usize, Value>,
    time: usize,
    /// When each column was last stored, the host was last called, and a loop last began.
    stored: HashMap<u32, usize>,
    called: usize,
    looped: usize,
}

pub fn drop_repeats(code: &mut Vec<Node>) {
    let (answers, stand_ins, stored) = Default::default();
    Reuse { traffic: Traffic::of(code), answers, stand_ins, time: 0, stored, called: 0, looped: 0 }.block(code);
}

impl Reuse {
    fn block(&mut self, code: &mut Vec<Node>) {
        let mut answered = Vec::new();
        code.retain_mut(|node| {
            self.time += 1;
            match node {
                Node::Step(step) => return self.is_needed(step, &mut answered),
                Node::Branch(test, arms) => {
                    self.replace(test);
                    arms.iter_mut().for_each(|arm| self.block(arm));
                }
                Node::Loop { times, body, .. } => {
                    self.replace(times);
                    self.looped = self.time;
                    self.block(body);
                }
            }
            true
        });
        // What follows the block may be reached without it.
        for question in &answered {
            self.answers.remove(question);
        }
    }

    fn replace(&self, value: &mut Value) {
        *value = value.register().and_then(|it| self.stand_ins.get(&it).copied()).unwrap_or(*value);
    }

    fn is_needed(&mut self, step: &mut Step, answered: &mut Vec<Question>) -> bool {
        step.from.iter_mut().for_each(|input| self.replace(input));
        let is_steady = step.from.into_iter().chain(step.to.map(Value::Register)).all(|it| self.traffic.is_steady(it));
        if step.code == Code::Store {
            self.stored.insert(step.at, self.time);
        } else if !step.is_pure() {
            self.called = self.time;
        }
        let (question, answer) = match (step.code, step.to) {
            _ if !is_steady => return true,
            (Code::Store, _) => (self.question(&Step::new(Code::Load, &step.from[..1]).at(step.at)), step.from[1]),
            (Code::Move, Some(to)) => {
                self.stand_ins.insert(to, step.from[0]);
                return false;
            }
            (_, Some(to)) if step.is_pure() => {
                let question = self.question(step);
                if let Some(&known) = self.answers.get(&question) {
                    self.stand_ins.insert(to, known);
                    return false;
                }
                (question, Value::Register(to))
            }
            _ => return true,
        };
        answered.push(question.clone());
        self.answers.insert(question, answer);
        true
    }

    fn question(&self, step: &Step) -> Question {
        let changed = match step.code {
            Code::Load => self.stored.get(&step.at).copied().unwrap_or(0).max(self.looped),
            Code::Ask | Code::Faces | Code::Standing | Code::Member | Code::IsStanding => self.called.max(self.looped),
            _ => 0,
        };
        (Step { to: None, ..step.clone() }, changed)
    }
}
