//! Lays a routine's tree of steps out as instructions.

use std::collections::{HashMap, HashSet};

use super::Compiler;
use super::value::{Node, Step, Value};
use crate::engine::language::limits::{MOST_DICE, MOST_EXPLOSIONS};
use crate::engine::language::program::{Code, FIRST_FREE, Op};

/// Of the registers, half are for constants.
const MOST_REGISTERS: usize = 30_000;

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
            self.registers
                .extend(inputs.iter().filter_map(|it| if let Value::Register(it) = it { Some(*it) } else { None }));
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

impl Compiler<'_> {
    /// Gives the routine's first instruction, unless it needs more registers than there are.
    pub(super) fn assemble(&mut self, code: Vec<Node>) -> Option<u32> {
        let start = self.program.ops.len() as u32;
        let mut registers = HashMap::new();
        self.lay_out(code, &mut registers);
        self.place(Step::new(Code::End, &[]), &mut registers);
        (registers.len().max(self.constants.len()) <= MOST_REGISTERS).then_some(start)
    }

    fn lay_out(&mut self, code: Vec<Node>, registers: &mut HashMap<usize, u16>) {
        let land = |it: &mut Self, jump: usize| it.program.ops[jump].at = it.program.ops.len() as u32;
        for node in code {
            match node {
                Node::Step(step) => _ = self.place(step, registers),
                Node::Branch(test, [yes, no]) => {
                    let (code, first, second) =
                        if yes.is_empty() { (Code::JumpIf, no, yes) } else { (Code::JumpUnless, yes, no) };
                    let mut jump = self.place(Step::new(code, &[test]), registers);
                    self.lay_out(first, registers);
                    if !second.is_empty() {
                        let over = self.place(Step::new(Code::Jump, &[]), registers);
                        land(self, std::mem::replace(&mut jump, over));
                        self.lay_out(second, registers);
                    }
                    land(self, jump);
                }
                Node::Loop { counter, times, body, .. } => {
                    let (turn, goes_on) = (Value::Register(counter), usize::MAX - counter);
                    let into = |to, code, inputs: &[Value]| Step { to: Some(to), ..Step::new(code, inputs) };
                    self.place(into(counter, Code::Move, &[Value::ZERO]), registers);
                    let enter = self.place(Step::new(Code::Jump, &[]), registers);
                    self.lay_out(body, registers);
                    self.place(into(counter, Code::Add, &[turn, Value::ONE]), registers);
                    land(self, enter);
                    self.place(into(goes_on, Code::Less, &[turn, times]), registers);
                    self.place(Step::new(Code::JumpIf, &[Value::Register(goes_on)]).at(enter as u32 + 1), registers);
                }
            }
        }
    }

    fn place(&mut self, step: Step, registers: &mut HashMap<usize, u16>) -> usize {
        let mut number = |value: Value| match value {
            Value::Constant(constant) => u16::MAX - self.constants.insert_full(constant).0 as u16,
            Value::Register(fixed) if fixed < usize::from(FIRST_FREE) => fixed as u16,
            Value::Register(register) => {
                // The first free register takes what nothing reads.
                let next = (FIRST_FREE + 1).wrapping_add(registers.len() as u16);
                *registers.entry(register).or_insert(next)
            }
        };
        let (from, to) = (step.from.map(&mut number), step.to.map_or(FIRST_FREE, |to| number(Value::Register(to))));
        let tables = &mut self.program.tables;
        let at = step.table.map_or(step.at, |table| {
            *self.placed_tables.entry(table).or_insert_with_key(|table| {
                tables.extend(table.iter());
                (tables.len() - table.len()) as u32
            })
        });
        self.program.ops.push(Op { code: step.code, extra: step.extra, to, from, at });
        self.program.ops.len() - 1
    }
}
