//! Runs a program's routines, on state that is allocated once.

mod faces;
mod gates;
mod telling;

use std::hint::select_unpredictable;

pub use faces::{Faces, Throw};

use super::checked::Operator;
use super::limits::MOST_SIDES;
use super::program::{
    CallSite, Code, FACE_QUERIES, FOE, ME, MOVES_A_VALUE, Op, Program, ROUND, ROW, Request, Routine, TURN, VALUES,
    WAITS,
};
use crate::engine::fight::{Cause, Narrator, PerFighter, Roster, Who};
use telling::Story;

const REGISTERS: usize = 1 << u16::BITS;

/// The game that rules act on.
pub trait Host {
    /// From 1 to `sides`.
    fn die(&mut self, sides: u32) -> u32;

    fn throw(&mut self, throw: Throw, faces: &mut Faces) -> i32 {
        throw.roll(faces, |sides| self.die(sides))
    }

    /// It must not change while a routine runs.
    fn roster(&self) -> &Roster;

    /// The live value that a [`Given`](super::Given) promised under this number.
    fn ask(&self, _question: u8, _who: Who) -> i32 {
        0
    }

    /// The machine is busy, so an event that this causes is raised after the routine. It gives whether there is
    /// anything to do.
    fn call(&mut self, call: Call<'_>) -> bool;

    /// Changes the roll that the routine runs after, and writes its [`RollValue`](super::RollValue)s anew.
    fn change_roll(&mut self, _change: RollChange, _rule: &str, _values: &mut [i32]) {}

    /// A rule's lines hang under its present scope.
    fn narrator(&mut self) -> Option<&mut Narrator>;
}

/// One of the vocabulary's verbs, done to `who` by the bearer of a rule.
#[derive(Clone, Copy, Debug)]
pub struct Call<'p> {
    pub verb: usize,
    pub by: Who,
    pub who: Who,
    pub amount: i32,
    /// Of harm, how much the victim's track could still take.
    pub left: i32,
    pub at_once: bool,
    /// The name of the rule, for the log. It is empty for the game's own.
    pub rule: &'p str,
    /// The rule's last line, or [`Cause::NONE`].
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RollChange {
    Again(Keep),
    Add(i32),
    Force(bool),
}

/// Which of a roll and its repeat counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Second,
    Better,
    Worse,
}

pub struct Machine<'p> {
    program: &'p Program,
    registers: Box<[i32; REGISTERS]>,
    /// Column by column. It is all that a fight changes, and starts as zeros.
    pub state: Box<[i32]>,
    /// By fighter, how often in this fight a rule has stored something that a value's routine reads.
    pub changes: PerFighter<u32>,
    /// The marks of all the stores since the last commit.
    kinds_stored: u8,
    /// The dice thrown last. Before an after trigger, the host puts its own roll's here if [`Self::needs_faces`].
    pub faces: Faces,
    set_aside: Faces,
    /// This fight's written rolls, by the game's kinds.
    pub rolls: Box<[u32]>,
    /// Over all fights.
    pub counters: Box<[u64]>,
    story: Story,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program) -> Self {
        let zeros = vec![0; REGISTERS].into_boxed_slice().try_into();
        let mut registers: Box<[i32; REGISTERS]> = zeros.unwrap_or_else(|_| unreachable!("it has that length"));
        registers.iter_mut().rev().zip(&program.constants).for_each(|(register, &constant)| *register = constant);
        Self {
            program,
            registers,
            state: vec![0; program.slots.len() * program.rows].into(),
            changes: PerFighter::filled(0),
            kinds_stored: 0,
            faces: Faces::default(),
            set_aside: Faces::default(),
            rolls: vec![0; program.roll_kinds].into(),
            // One more, for the rolls that have no row.
            counters: vec![0; program.counters() + 1].into(),
            story: Story::default(),
        }
    }

    /// Forgets the last fight, and gives everyone's counters their first values.
    #[inline(always)]
    pub fn start_fight(&mut self, host: &mut impl Host) {
        self.state.fill(0);
        self.rolls.fill(0);
        self.faces.clear();
        self.forget_changes();
        self.set_round(0);
        self.registers[usize::from(TURN)] = 0;
        for who in (0..self.program.rows - 1).map(Who::at) {
            self.run(self.program.start.get(who, None), who, None, host);
        }
    }

    #[inline(always)]
    pub fn forget_changes(&mut self) {
        (0..self.program.rows).for_each(|row| self.changes[row] = 0);
    }

    #[inline(always)]
    pub fn set_round(&mut self, round: u16) {
        self.registers[usize::from(ROUND)] = round.into();
    }

    #[inline(always)]
    pub fn next_turn(&mut self) {
        self.registers[usize::from(TURN)] += 1;
    }

    /// The event's values: the host writes them before a run, and reads those that rules may change after it.
    /// Before a roll, its bonus, advantage and disadvantage start as 0, and so does an action's cost.
    #[inline(always)]
    pub fn values(&mut self) -> &mut [i32] {
        &mut self.registers[..VALUES]
    }

    /// A fighter as a value.
    #[inline(always)]
    pub fn number_of(&self, who: Option<Who>) -> i32 {
        who.map_or(self.program.rows - 1, Who::index) as i32
    }

    #[inline(always)]
    pub fn fighter(&self, number: i32) -> Option<Who> {
        self.program.fighter(number)
    }

    /// Where a fighter's counter or track is kept, unless it is the same in every fight.
    pub fn kept(&mut self, name: &str, who: Who) -> Option<&mut i32> {
        Some(&mut self.state[*self.program.slots.get(name)? as usize + who.index()])
    }

    pub fn needs_faces(&self) -> bool {
        self.program.looks_at_faces
    }

    /// Lets the changes that were waiting take effect.
    #[inline(always)]
    pub fn commit(&mut self) {
        if std::mem::take(&mut self.kinds_stored) & WAITS == 0 {
            return;
        }
        for &[from, to] in &self.program.waiting {
            self.state.copy_within(from as usize..from as usize + self.program.rows, to as usize);
        }
    }

    /// What a [`Hook::Value`](super::Hook::Value) is now.
    #[inline(always)]
    pub fn value(&mut self, routine: Routine, who: Who, host: &mut impl Host) -> i32 {
        if let Routine::Constant(value) = routine {
            return value;
        }
        self.run(routine, who, None, host);
        self.registers[0]
    }

    /// A [`Routine::Constant`] is the host's to apply.
    #[inline(always)]
    pub fn run(&mut self, routine: Routine, who: Who, foe: Option<Who>, host: &mut impl Host) {
        if let Routine::At(start) = routine {
            self.begin(who, foe, host);
            self.run_from(start as usize, host);
        }
    }

    /// As [`Self::run`], for routines that mostly find that they have nothing to do. The caller gets a copy of the
    /// instructions that only work values out, and so saves a call.
    #[inline(always)]
    pub fn run_in_place(&mut self, start: u32, who: Who, foe: Option<Who>, host: &mut impl Host) {
        self.begin(who, foe, host);
        if let Some(next) = self.run_common::<false>(start as usize, host) {
            self.run_from(next, host);
        }
    }

    #[inline(always)]
    fn begin(&mut self, who: Who, foe: Option<Who>, host: &mut impl Host) {
        self.registers[usize::from(ME)] = who.index() as i32;
        self.registers[usize::from(FOE)] = self.number_of(foe);
        if host.narrator().is_some() {
            self.story.begin();
        }
    }

    #[inline(never)]
    fn run_from(&mut self, mut next: usize, host: &mut impl Host) {
        while let Some(rare) = self.run_common::<true>(next, host) {
            let op = &self.program.ops[rare];
            let inputs = [self.registers[usize::from(op.from[0])], self.registers[usize::from(op.from[1])]];
            self.registers[usize::from(op.to)] = self.rarely(op, inputs, host);
            next = rare + 1;
        }
    }

    /// Stops at the routine's end, or else gives the place of an instruction that it leaves to others. Unless it
    /// `ACTS`, those include all that roll dice or call the host to do something.
    #[inline(always)]
    fn run_common<const ACTS: bool>(&mut self, start: usize, host: &mut impl Host) -> Option<usize> {
        let (program, registers) = (self.program, &mut *self.registers);
        let mut rest = &program.ops[start..];
        // Casts and plain indexing, since every call here is a real one in a build that tests use.
        while let [op, after @ ..] = rest {
            rest = after;
            let (a, b) = (registers[op.from[0] as usize], registers[op.from[1] as usize]);
            let jump_unless = |holds: bool| {
                if holds {
                    return after;
                }
                // A real branch lets the processor run ahead, which a conditional move would not.
                std::hint::cold_path();
                &program.ops[op.at as usize..]
            };
            registers[op.to as usize] = match op.code {
                Code::End => {
                    registers[op.to as usize] = a;
                    return None;
                }
                Code::Die | Code::Row | Code::CountedRow | Code::Rolled | Code::Call | Code::ChangeRoll if !ACTS => {
                    break;
                }
                Code::Move => a,
                Code::Add => Operator::Add.apply(a, b),
                Code::Subtract => Operator::Subtract.apply(a, b),
                Code::Multiply => Operator::Multiply.apply(a, b),
                Code::Divide => Operator::Divide.apply(a, b),
                Code::Remainder => Operator::Remainder.apply(a, b),
                Code::Min => Operator::Min.apply(a, b),
                Code::Max => Operator::Max.apply(a, b),
                Code::Less => Operator::Less.apply(a, b),
                Code::AtMost => Operator::AtMost.apply(a, b),
                Code::Equal => Operator::Equal.apply(a, b),
                Code::Unequal => Operator::Unequal.apply(a, b),
                Code::Select => select_unpredictable(a != 0, b, registers[op.from[2] as usize]),
                Code::SelectIfLess => registers[select_unpredictable(a < b, op.from[2], op.from[3]) as usize],
                Code::SelectIfEqual => registers[select_unpredictable(a == b, op.from[2], op.from[3]) as usize],
                Code::Look => program.tables[op.at as usize + a as usize],
                Code::Load => self.state[op.at as usize + a as usize],
                Code::Die => host.die(a.clamp(1, MOST_SIDES) as u32) as i32,
                Code::Ask => program.fighter(a).map_or(0, |who| host.ask(op.extra, who)),
                Code::Jump => {
                    rest = &program.ops[op.at as usize..];
                    continue;
                }
                Code::JumpUnlessLess => {
                    rest = jump_unless(a < b);
                    continue;
                }
                Code::JumpUnlessAtMost => {
                    rest = jump_unless(a <= b);
                    continue;
                }
                Code::JumpUnlessEqual => {
                    rest = jump_unless(a == b);
                    continue;
                }
                Code::JumpIfEqual => {
                    rest = jump_unless(a != b);
                    continue;
                }
                Code::Row => {
                    fill_row(registers, op.to, &program.tables[op.at as usize + host.die(a as u32) as usize * ROW..]);
                    continue;
                }
                Code::CountedRow => {
                    let row = &program.tables[op.at as usize + host.die(a as u32) as usize * ROW..];
                    fill_row(registers, op.to, row);
                    self.rolls[op.extra as usize] += 1;
                    self.counters[row[1] as usize] += 1;
                    continue;
                }
                Code::Store => {
                    self.state[op.at as usize + a as usize] = b;
                    self.changes[a as usize] += u32::from(op.extra & MOVES_A_VALUE);
                    self.kinds_stored |= op.extra;
                    continue;
                }
                Code::Count => {
                    self.counters[op.at as usize + (a + registers[op.from[2] as usize]) as usize] += b.max(0) as u64;
                    continue;
                }
                Code::Rolled => {
                    self.rolls[usize::from(op.extra)] += 1;
                    self.counters[op.at as usize + a as usize] += 1;
                    continue;
                }
                Code::Call => call(program, op, registers, &self.story, host).into(),
                Code::ChangeRoll => {
                    change_roll(&program.calls[op.at as usize], a, &mut registers[..VALUES], host);
                    continue;
                }
                Code::Throw
                | Code::SetAside
                | Code::Prefer
                | Code::Faces
                | Code::Standing
                | Code::Member
                | Code::IsStanding
                | Code::Tell => break,
            };
        }
        Some(program.ops.len() - rest.len() - 1)
    }

    /// The instructions that are kept out of the loop, so that it stays small.
    #[inline(never)]
    fn rarely(&mut self, op: &Op, [a, b]: [i32; 2], host: &mut impl Host) -> i32 {
        let roster = host.roster();
        match op.code {
            Code::Standing => return roster.standing[a as usize & 1] as i32,
            Code::Member => return roster.at(roster.places_of(a as usize).start + b as usize).index() as i32,
            Code::IsStanding => return self.fighter(a).is_some_and(|who| roster.is_standing(who)).into(),
            Code::Faces => return self.faces.answer(FACE_QUERIES[usize::from(op.extra)], a, b),
            Code::Throw => {
                let inputs = op.from.map(|register| self.registers[usize::from(register)]);
                let result = host.throw(Throw::of(inputs, op.extra != 0), &mut self.faces);
                if host.narrator().is_some() {
                    self.story.threw(&self.faces);
                }
                return result;
            }
            Code::SetAside => {
                self.set_aside.clone_from(&self.faces);
                self.story.set_aside();
            }
            Code::Prefer => {
                if a == 0 {
                    self.faces.clone_from(&self.set_aside);
                }
                self.story.prefer(a != 0);
            }
            _ => {
                if let Some(narrator) = host.narrator() {
                    self.story.tell(self.program, op.at as usize, [a, b], narrator);
                }
            }
        }
        0
    }
}

#[inline(always)]
fn fill_row(registers: &mut [i32; REGISTERS], first: u16, row: &[i32]) {
    registers[first as usize..][..ROW].copy_from_slice(&row[..ROW]);
}

#[inline(always)]
fn call(program: &Program, op: &Op, registers: &[i32; REGISTERS], story: &Story, host: &mut impl Host) -> bool {
    let [by, who, amount, left] = op.from.map(|register| registers[usize::from(register)]);
    let site = &program.calls[op.at as usize];
    let (Request::Verb { verb, at_once }, Some(who)) = (site.request, program.fighter(who)) else { return false };
    let cause = if host.narrator().is_some() { story.last_line() } else { Cause::NONE };
    let by = program.fighter(by).unwrap_or(who);
    host.call(Call { verb, by, who, amount, left, at_once, rule: &site.rule, cause })
}

#[inline(always)]
fn change_roll(site: &CallSite, amount: i32, values: &mut [i32], host: &mut impl Host) {
    let change = match site.request {
        Request::Again(keep) => RollChange::Again(keep),
        Request::Force(success) => RollChange::Force(success),
        _ => RollChange::Add(amount),
    };
    host.change_roll(change, &site.rule, values);
}
