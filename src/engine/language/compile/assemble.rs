//! Lays a routine's tree of steps out as instructions. Each costs about the same to run, so some do several steps.

use std::collections::HashMap;
use std::rc::Rc;

use super::Compiler;
use super::reuse::{Traffic, drop_repeats};
use super::value::{LARGEST_TABLE, Node, Step, Value};
use crate::engine::language::program::{Code, FIRST_FREE, Op, ROW};

/// Of the registers, half are for constants.
const MOST_REGISTERS: usize = 30_000;

/// Past this many entries of tables, rows would no longer be near the processor.
const ROOM_FOR_ROWS: usize = 1 << 15;

struct Assembler<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    traffic: Traffic,
    numbers: HashMap<usize, u16>,
    taken: usize,
    /// The steps that wait for their one reader, which may be able to do their work too.
    held: HashMap<usize, Step>,
    rows: HashMap<usize, Row>,
}

/// A die that brings with it the values that depend on its face.
struct Row {
    op: usize,
    sides: usize,
    /// The block that throws it, by its first instruction and its depth.
    block: (usize, usize),
    /// The place of its roll's counter, by face, if it counts the roll.
    counter: Option<Rc<[i32]>>,
    columns: Vec<(usize, Rc<[i32]>)>,
}

impl Compiler<'_> {
    /// Gives the routine's first instruction, unless it needs more registers than there are.
    pub(super) fn assemble(&mut self, mut code: Vec<Node>) -> Option<u32> {
        drop_repeats(&mut code);
        let (start, traffic) = (self.program.ops.len() as u32, Traffic::of(&code));
        let end = match code.pop_if(|last| matches!(last, Node::Step(Step { code: Code::Move, .. }))) {
            Some(Node::Step(last)) => Step { code: Code::End, ..last },
            _ => Step::new(Code::End, &[]),
        };
        let (numbers, held, rows) = Default::default();
        let mut assembler = Assembler { compiler: self, traffic, numbers, taken: 0, held, rows };
        assembler.lay_out(code, 0);
        assembler.place(end);
        assembler.fill_rows();
        (assembler.taken.max(self.constants.len()) <= MOST_REGISTERS).then_some(start)
    }

    fn place_table(&mut self, table: Rc<[i32]>) -> u32 {
        let tables = &mut self.program.tables;
        *self.placed_tables.entry(table).or_insert_with_key(|table| {
            tables.extend(table.iter());
            (tables.len() - table.len()) as u32
        })
    }
}

impl Assembler<'_, '_> {
    fn lay_out(&mut self, code: Vec<Node>, depth: usize) {
        let block = (self.compiler.program.ops.len(), depth);
        for node in code {
            match node {
                Node::Step(step) => self.step(step, block),
                Node::Branch(test, [yes, no]) => {
                    let (holds, first, second) = if yes.is_empty() { (false, no, yes) } else { (true, yes, no) };
                    let mut jump = self.jump_unless(test, holds);
                    self.lay_out(first, depth + 1);
                    if !second.is_empty() {
                        let over = self.place(Step::new(Code::Jump, &[]));
                        self.land(std::mem::replace(&mut jump, over));
                        self.lay_out(second, depth + 1);
                    }
                    self.land(jump);
                }
                Node::Loop { counter, times, body, .. } => {
                    let turn = Value::Register(counter);
                    let set = |code, inputs: &[Value]| Step { to: Some(counter), ..Step::new(code, inputs) };
                    self.place(set(Code::Move, &[Value::ZERO]));
                    let enter = self.place(Step::new(Code::Jump, &[]));
                    self.lay_out(body, depth + 1);
                    self.place(set(Code::Add, &[turn, Value::ONE]));
                    self.land(enter);
                    self.place(Step::new(Code::JumpUnlessAtMost, &[times, turn]).at(enter as u32 + 1));
                }
            }
        }
    }

    fn land(&mut self, jump: usize) {
        let ops = &mut self.compiler.program.ops;
        ops[jump].at = ops.len() as u32;
    }

    fn step(&mut self, mut step: Step, block: (usize, usize)) {
        if step.code == Code::Rolled {
            self.compiler.program.made_rolls.insert(step.at);
        }
        let is_steady = step.from.into_iter().chain(step.to.map(Value::Register)).all(|it| self.traffic.is_steady(it));
        match (step.code, step.to, step.from[0]) {
            (Code::Add | Code::Less | Code::AtMost | Code::Equal | Code::Unequal, Some(to), _)
                if is_steady && self.traffic.is_read_once(to) =>
            {
                step.from.into_iter().for_each(|input| self.release(input));
                self.held.insert(to, step);
                return;
            }
            (Code::Die, Some(to), Value::Constant(sides @ 1..=LARGEST_TABLE))
                if self.compiler.program.tables.len() + self.rows.len() * ROW * (LARGEST_TABLE as usize)
                    < ROOM_FOR_ROWS =>
            {
                let op = self.place(step);
                self.taken += ROW - 1;
                self.rows.insert(to, Row { op, sides: sides as usize, block, counter: None, columns: Vec::new() });
                return;
            }
            (Code::Look, Some(to), Value::Register(die)) if is_steady && self.joins_row(to, die, &step) => return,
            (Code::Select, ..) => step = self.with_its_comparison(step),
            (Code::Rolled, ..) if self.counts_with_its_die(&step, block) => return,
            (Code::Count, _, Value::Register(cell)) if self.held.get(&cell).is_some_and(|it| it.code == Code::Add) => {
                let parts = self.held.remove(&cell).map_or(step.from, |sum| sum.from);
                (step.from[0], step.from[2]) = (parts[0], parts[1]);
            }
            _ => {}
        }
        self.place(step);
    }

    fn take_comparison(&mut self, test: Value) -> Option<Step> {
        let is_comparison = |register: &usize| self.held.get(register).is_some_and(|it| it.code != Code::Add);
        test.register().filter(is_comparison).and_then(|it| self.held.remove(&it))
    }

    fn with_its_comparison(&mut self, select: Step) -> Step {
        let [test, yes, no, _] = select.from;
        let (comparison, yes) = match self.take_comparison(test) {
            // Between two truths this is `and`, which may be read the other way round.
            None if no == Value::ZERO => (self.take_comparison(yes), test),
            taken => (taken, yes),
        };
        let Some(Step { code, from: [a, b, ..], .. }) = comparison else { return select };
        let (code, from) = match code {
            Code::Less => (Code::SelectIfLess, [a, b, yes, no]),
            Code::AtMost => (Code::SelectIfLess, [b, a, no, yes]),
            Code::Equal => (Code::SelectIfEqual, [a, b, yes, no]),
            _ => (Code::SelectIfEqual, [a, b, no, yes]),
        };
        Step { code, from, ..select }
    }

    fn joins_row(&mut self, to: usize, die: usize, look: &Step) -> bool {
        let Some((row, table)) = self.rows.get_mut(&die).zip(look.table.as_ref()) else { return false };
        let fits = table.len() == row.sides + 1 && row.columns.len() < ROW - 2;
        if fits {
            self.numbers.insert(to, self.numbers[&die].wrapping_add(2 + row.columns.len() as u16));
            row.columns.push((to, table.clone()));
        }
        fits
    }

    /// The block's last die can count a roll whose cell depends on nothing else.
    fn counts_with_its_die(&mut self, rolled: &Step, block: (usize, usize)) -> bool {
        let rows = self.rows.values_mut().filter(|row| row.block == block && row.counter.is_none());
        let Some(row) = rows.max_by_key(|row| row.op) else { return false };
        let cells = match rolled.from[0] {
            Value::Constant(cell) => Some(vec![cell; row.sides + 1].into()),
            Value::Register(cell) => row.columns.iter().find(|it| it.0 == cell).map(|it| it.1.clone()),
        };
        row.counter = cells.map(|cells| cells.iter().map(|cell| rolled.at as i32 + cell).collect());
        self.compiler.program.ops[row.op].extra = rolled.extra;
        row.counter.is_some()
    }

    fn fill_rows(&mut self) {
        let mut rows: Vec<Row> = std::mem::take(&mut self.rows).into_values().collect();
        rows.sort_unstable_by_key(|row| row.op);
        for row in rows.into_iter().filter(|row| row.counter.is_some() || !row.columns.is_empty()) {
            let entry = |place: usize| match (place / ROW, place % ROW) {
                (face, 0) => face as i32,
                (face, 1) => row.counter.as_ref().map_or(0, |cells| cells[face]),
                (face, column) => row.columns.get(column - 2).map_or(0, |it| it.1[face]),
            };
            let at = self.compiler.place_table((0..(row.sides + 1) * ROW).map(entry).collect());
            let op = &mut self.compiler.program.ops[row.op];
            (op.code, op.at) = (if row.counter.is_some() { Code::CountedRow } else { Code::Row }, at);
        }
    }

    /// A jump that is taken unless the test comes out as `holds`.
    fn jump_unless(&mut self, test: Value, holds: bool) -> usize {
        let Step { code, from: [a, b, ..], .. } =
            self.take_comparison(test).unwrap_or(Step::new(Code::Unequal, &[test, Value::ZERO]));
        let (code, inputs) = match (code, holds) {
            (Code::Less, true) => (Code::JumpUnlessLess, [a, b]),
            (Code::Less, false) => (Code::JumpUnlessAtMost, [b, a]),
            (Code::AtMost, true) => (Code::JumpUnlessAtMost, [a, b]),
            (Code::AtMost, false) => (Code::JumpUnlessLess, [b, a]),
            (Code::Equal, true) | (Code::Unequal, false) => (Code::JumpUnlessEqual, [a, b]),
            _ => (Code::JumpIfEqual, [a, b]),
        };
        self.place(Step::new(code, &inputs))
    }

    fn release(&mut self, value: Value) {
        if let Some(step) = value.register().and_then(|it| self.held.remove(&it)) {
            self.place(step);
        }
    }

    fn place(&mut self, step: Step) -> usize {
        step.from.into_iter().for_each(|input| self.release(input));
        let mut number = |value: Value| match value {
            Value::Constant(constant) => u16::MAX - self.compiler.constants.insert_full(constant).0 as u16,
            Value::Register(fixed) if fixed < usize::from(FIRST_FREE) => fixed as u16,
            // The first free register takes what nothing reads.
            Value::Register(register) => *self.numbers.entry(register).or_insert_with(|| {
                self.taken += 1;
                FIRST_FREE.wrapping_add(self.taken as u16)
            }),
        };
        let (from, to) = (step.from.map(&mut number), step.to.map_or(FIRST_FREE, |to| number(Value::Register(to))));
        let at = step.table.map_or(step.at, |table| self.compiler.place_table(table));
        let ops = &mut self.compiler.program.ops;
        ops.push(Op { code: step.code, extra: step.extra, to, from, at });
        ops.len() - 1
    }
}
