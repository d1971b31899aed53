//! Which of a routine's steps are needed, and what they can cost.

use std::collections::HashSet;

use super::value::{Node, Step, Value};
use crate::engine::language::limits::{MOST_DICE, MOST_EXPLOSIONS};
use crate::engine::language::program::Code;

/// Only a long chain of values that each feed the next needs more, and then all the code is kept.
const MOST_PASSES: usize = 24;

/// What is read: a routine's registers, and the columns of state that any routine loads.
struct Used<'a> {
    registers: &'a mut HashSet<usize>,
    columns: &'a mut HashSet<u32>,
}

/// Leaves out every step whose work nothing reads. `waiting` pairs a column with the one that it is copied to.
pub fn drop_dead_code(routines: &mut [Vec<Node>], waiting: &[[u32; 2]]) {
    let (mut registers, mut columns) = (vec![HashSet::new(); routines.len()], HashSet::new());
    let mut known = None;
    for pass in 0.. {
        if pass == MOST_PASSES {
            return;
        }
        let size = registers.iter().map(HashSet::len).sum::<usize>() + columns.len();
        if known.replace(size) == Some(size) {
            break;
        }
        for (code, registers) in routines.iter().zip(&mut registers) {
            Used { registers, columns: &mut columns }.mark(code);
        }
        let feeding: Vec<u32> = waiting.iter().filter(|pair| columns.contains(&pair[1])).map(|pair| pair[0]).collect();
        columns.extend(feeding);
    }
    for (code, registers) in routines.iter_mut().zip(&mut registers) {
        Used { registers, columns: &mut columns }.sweep(code);
    }
}

impl Used<'_> {
    fn needs(&self, step: &Step) -> bool {
        match step.code {
            Code::Store => self.columns.contains(&step.at),
            _ => !step.is_pure() || step.to.is_some_and(|to| self.registers.contains(&to)),
        }
    }

    /// Tells whether any of the code is needed.
    fn mark(&mut self, code: &[Node]) -> bool {
        let mut any = false;
        for node in code.iter().rev() {
            let inputs = match node {
                Node::Step(step) if self.needs(step) => {
                    self.columns.extend((step.code == Code::Load).then_some(step.at));
                    &step.from[..]
                }
                Node::Branch(test, [yes, no]) if self.mark(yes) | self.mark(no) => std::slice::from_ref(test),
                Node::Loop { times, body, .. } if self.mark(body) => std::slice::from_ref(times),
                _ => continue,
            };
            self.registers.extend(inputs.iter().filter_map(|it| it.register()));
            any = true;
        }
        any
    }

    fn sweep(&self, code: &mut Vec<Node>) {
        code.retain_mut(|node| match node {
            Node::Step(step) => self.needs(step),
            Node::Branch(_, arms) => {
                arms.iter_mut().for_each(|arm| self.sweep(arm));
                arms.iter().any(|arm| !arm.is_empty())
            }
            Node::Loop { body, .. } => {
                self.sweep(body);
                !body.is_empty()
            }
        });
    }
}

/// The most steps that the code can take.
pub fn cost(code: &[Node]) -> u64 {
    let of_node = |node: &Node| match node {
        Node::Step(Step { code: Code::Throw, from, extra, at: most_dice, .. }) => {
            let dice = u64::from(*most_dice);
            let sorting = if from[2] == Value::ZERO { 0 } else { dice / 4 };
            dice * (2 + sorting + u64::from(*extra) * MOST_EXPLOSIONS as u64)
        }
        Node::Step(Step { code: Code::Faces, .. }) => MOST_DICE as u64,
        Node::Step(_) => 1,
        Node::Branch(_, [yes, no]) => cost(yes).max(cost(no)).saturating_add(2),
        Node::Loop { most, body, .. } => cost(body).saturating_add(3).saturating_mul(*most),
    };
    code.iter().map(of_node).fold(0, u64::saturating_add)
}
