//! Compiled rules: flat instructions over numbered registers.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::checked::{FaceQuery, Name, Operator, Type};
use super::gate::Gate;
use super::{Hook, Keep, Role};
use crate::engine::fight::Who;
use crate::engine::log::Tone;
use crate::engine::table::{Cell, Unit};
use crate::engine::{Table, Warning};

/// The registers below this hold an event's values.
pub const VALUES: usize = 60;
pub const ME: u16 = 60;
pub const FOE: u16 = 61;
pub const ROUND: u16 = 62;
pub const TURN: u16 = 63;
pub const FIRST_FREE: u16 = 64;
/// The registers that one die fills: its face, the counter of its roll, and values that go by the face.
pub(super) const ROW: usize = 8;
/// The marks of a store: it can change what a [`Hook::Value`] comes to, and it waits for a commit.
pub(super) const MOVES_A_VALUE: u8 = 1;
pub(super) const WAITS: u8 = 2;
/// The rows that one `count` has, and its columns.
pub const MEASURE_SIDE: usize = 8;
pub const MEASURE_CELLS: usize = MEASURE_SIDE * MEASURE_SIDE;

#[derive(Default)]
pub struct Program {
    pub(super) ops: Vec<Op>,
    /// They fill the registers from the last one down.
    pub(super) constants: Vec<i32>,
    pub(super) tables: Vec<i32>,
    /// The fighters, and one row more for nobody.
    pub(super) rows: usize,
    /// Where each column of fighters' state starts.
    pub(super) slots: IndexMap<Name, u32>,
    /// The columns of changes that wait, each with the column that it becomes.
    pub(super) waiting: Vec<[u32; 2]>,
    pub(super) words: Vec<Name>,
    pub(super) tellings: Vec<Telling>,
    pub(super) calls: Vec<CallSite>,
    pub(super) hooks: Vec<Routines>,
    pub(super) start: Routines,
    pub(super) roll_kinds: usize,
    pub(super) counts: Counts,
    /// The first counter of each roll that some routine makes.
    pub(super) made_rolls: HashSet<u32>,
    pub(super) looks_at_faces: bool,
    pub(super) touches: IndexSet<Touch>,
}

/// A routine of one side's reads a value of some side's fighters, changes it at once, or calls a verb on them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Touch {
    pub hook: usize,
    pub name: Name,
    pub by: usize,
    pub of: usize,
    pub is_change: bool,
}

/// What a program counts, and where in a tally's counters. Each has the first side's cells before the second's.
#[derive(Clone, Default)]
pub(super) struct Counts {
    /// By the rule's key: its label, its role, and one cell a side.
    pub fired: IndexMap<String, (Name, Role, u32)>,
    /// Its label, whether it is judged, and a side's failures and successes.
    pub rolls: IndexMap<Name, (Name, bool, u32)>,
    /// Its label, and [`MEASURE_CELLS`] cells a side.
    pub measures: IndexMap<Name, (Name, u32)>,
    pub size: u32,
}

/// One hook's code, for each pair of fighters.
#[derive(Default)]
pub struct Routines {
    /// Empty if no rule acts here.
    pub(super) by_pair: Vec<(Routine, Option<Gate>)>,
    /// By fighter, its class as the one who acts, scaled to a row of `by_pair`, and as the foe.
    pub(super) classes: Vec<[u16; 2]>,
    /// The most steps that one run can take.
    pub cost: u64,
    /// A bit for each of the event's values that any of them reads.
    pub reads: u64,
    /// For a value, the most that it can be.
    pub highest_value: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Idle,
    /// A value that is known already, or all that happens before a roll: this is added.
    Constant(i32),
    At(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    pub code: Code,
    pub extra: u8,
    pub to: u16,
    pub from: [u16; 4],
    /// A place in the instructions, a table, the state or a list, as the code needs.
    pub at: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Code {
    /// A last `Move`.
    End,
    Jump,
    JumpUnlessLess,
    JumpUnlessAtMost,
    JumpUnlessEqual,
    JumpIfEqual,
    Move,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    Select,
    /// A comparison of the first two inputs that chooses between the other two.
    SelectIfLess,
    SelectIfEqual,
    Look,
    Load,
    Store,
    Die,
    /// A die that fills a [`ROW`] of registers from a table.
    Row,
    /// That, and `Rolled`.
    CountedRow,
    Throw,
    /// The dice just thrown are set aside, for others to be thrown in their place.
    SetAside,
    /// Chooses between those two throws.
    Prefer,
    Faces,
    Standing,
    Member,
    IsStanding,
    Ask,
    Call,
    ChangeRoll,
    Count,
    Rolled,
    Tell,
}

pub(super) const FACE_QUERIES: [FaceQuery; 5] =
    [FaceQuery::Showing, FaceQuery::Highest, FaceQuery::Lowest, FaceQuery::Matching, FaceQuery::Nth];

/// What the game's Rust is asked to do, and by which rule.
pub(super) struct CallSite {
    pub request: Request,
    pub rule: Name,
}

#[derive(Clone, Copy)]
pub(super) enum Request {
    Verb { verb: usize, at_once: bool },
    Again(Keep),
    Add,
    Force(bool),
}

/// What only a log needs.
pub(super) enum Telling {
    /// Keeps a value for the next line.
    Value,
    Line {
        depth: usize,
        parts: Vec<Part>,
        tone: Tone,
    },
    OpenRoll,
    /// With true, it changes what a roll must stay under.
    Modifier(Name, bool),
    Remark(String),
    /// The next line takes the roll, whose natural result and needed number are given.
    CloseRoll {
        kind: String,
        /// What its natural result is called, if no dice show it.
        natural: Name,
        against: Option<&'static str>,
    },
}

#[derive(Clone)]
pub(super) enum Part {
    Text(Name),
    Value(Type),
    /// The parts of a roll that threw no dice.
    Working,
}

impl From<Operator> for Code {
    fn from(operator: Operator) -> Self {
        match operator {
            Operator::Add => Self::Add,
            Operator::Subtract => Self::Subtract,
            Operator::Multiply => Self::Multiply,
            Operator::Divide => Self::Divide,
            Operator::Remainder => Self::Remainder,
            Operator::Min => Self::Min,
            Operator::Max => Self::Max,
            Operator::Less => Self::Less,
            Operator::AtMost => Self::AtMost,
            Operator::Equal => Self::Equal,
            Operator::Unequal => Self::Unequal,
        }
    }
}

impl Routine {
    /// Its first instruction, if it takes the machine.
    #[inline(always)]
    pub fn start(self) -> Option<u32> {
        if let Self::At(start) = self { Some(start) } else { None }
    }
}

impl Routines {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.by_pair.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, who: Who, foe: Option<Who>) -> Routine {
        self.with_gate(who, foe).0
    }

    #[inline(always)]
    pub(super) fn with_gate(&self, who: Who, foe: Option<Who>) -> &(Routine, Option<Gate>) {
        let Some([row, _]) = self.classes.get(who.index()) else { return &(Routine::Idle, None) };
        &self.by_pair[usize::from(row + foe.map_or(0, |foe| self.classes[foe.index()][1]))]
    }

    /// Whether none of them needs a machine.
    pub fn are_constant(&self) -> bool {
        self.by_pair.iter().all(|it| it.0.start().is_none())
    }
}

impl Program {
    /// Those of the hook at this place in the list that the program was compiled for.
    #[inline(always)]
    pub fn routines(&self, hook: usize) -> &Routines {
        &self.hooks[hook]
    }

    #[inline(always)]
    pub(super) fn fighter(&self, number: i32) -> Option<Who> {
        ((number as usize) < self.rows - 1).then(|| Who::at(number as usize))
    }

    pub(super) fn mark_stores(&mut self, hooks: &[Hook<'_>]) {
        let values = hooks.iter().zip(&self.hooks).filter(|it| matches!(it.0, Hook::Value(_)));
        let starts = values.flat_map(|it| &it.1.by_pair).filter_map(|it| it.0.start());
        let ops = starts.flat_map(|start| self.ops[start as usize..].iter().take_while(|op| op.code != Code::End));
        let mut read: HashSet<u32> = ops.filter(|op| op.code == Code::Load).map(|op| op.at).collect();
        let waiting: Vec<u32> = self.waiting.iter().filter(|it| read.contains(&it[1])).map(|it| it[0]).collect();
        read.extend(waiting);
        let waits: HashSet<u32> = self.waiting.iter().map(|it| it[0]).collect();
        for op in self.ops.iter_mut().filter(|op| op.code == Code::Store) {
            op.extra = MOVES_A_VALUE * u8::from(read.contains(&op.at)) + WAITS * u8::from(waits.contains(&op.at));
        }
    }

    #[cfg(test)]
    pub fn remove_gates(&mut self) {
        self.hooks.iter_mut().flat_map(|it| &mut it.by_pair).for_each(|it| it.1 = None);
    }

    pub fn hook_count(&self) -> usize {
        self.hooks.len()
    }

    pub fn state_size(&self) -> usize {
        self.slots.len() * self.rows
    }

    /// The written rolls that some routine makes: each one's name, its label, and whether it can succeed.
    pub fn made_rolls(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        let made = self.counts.rolls.iter().filter(|(_, it)| self.made_rolls.contains(&it.2));
        made.map(|(name, it)| (&**name, &*it.0, it.1))
    }

    /// In rising order, each face that rules tell from the one below it. It gives none if they may tell any apart.
    pub fn face_cuts(&self) -> Option<Vec<i32>> {
        let constant = |register: u16| self.constants.get(usize::from(u16::MAX - register)).copied();
        let cuts = |op: &Op| {
            let is_a_count = FACE_QUERIES[usize::from(op.extra)] == FaceQuery::Showing;
            Some([constant(op.from[0])?, constant(op.from[1])?.saturating_add(1)]).filter(|_| is_a_count)
        };
        let mut cuts =
            self.ops.iter().filter(|op| op.code == Code::Faces).map(cuts).collect::<Option<Vec<_>>>()?.concat();
        cuts.sort_unstable();
        Some(cuts)
    }

    /// Whether any rule looks at single dice.
    pub fn needs_faces(&self) -> bool {
        self.looks_at_faces
    }

    /// How many counters of a tally it needs.
    pub fn counters(&self) -> usize {
        self.counts.size as usize
    }

    /// The word that a value of that type stands for.
    pub fn word(&self, value: i32) -> &str {
        self.words.get(value as usize).map_or("none", |word| word)
    }

    /// The value that stands for a word, if any rule can meet it.
    pub fn number_of_word(&self, word: &str) -> Option<i32> {
        self.words.iter().position(|it| **it == *word).map(|place| place as i32)
    }

    /// Where one side's cells of a `count` lie among the counters.
    pub fn counts_of(&self, name: &str, side: usize) -> Option<std::ops::Range<usize>> {
        let first = self.counts.measures.get(name)?.1 as usize + side * MEASURE_CELLS;
        Some(first..first + MEASURE_CELLS)
    }

    /// The failures and the successes of a named roll, for each side.
    pub fn rolled(&self, counters: &[u64], name: &str) -> [[u64; 2]; 2] {
        let at = self.counts.rolls.get(name).map(|it| it.2 as usize);
        [0, 2].map(|side| [0, 1].map(|result| at.map_or(0, |at| counters[at + side + result])))
    }

    /// How often each rule fired, each written roll succeeded and each thing was counted. Empty tables are left out.
    pub fn metrics(&self, sides: [&str; 2], counters: &[u64], fights: u64) -> IndexMap<String, Table> {
        let row = |label: &str, cells: [Cell; 2]| std::iter::once(Cell::from(label)).chain(cells).collect::<Vec<_>>();
        let a_fight = |counts: [u64; 2]| counts.map(|count| Cell::ratio(count, fights));
        let table = |title, note, heading: &str, unit| {
            Table::new(title, note).column(heading.to_lowercase(), heading, Unit::Text).side_columns(sides, unit)
        };
        let fired = self
            .counts
            .fired
            .values()
            .map(|(label, role, at)| (label, role, [0, 1].map(|side| counters[*at as usize + side])));
        let fired = fired.filter(|&(_, role, _)| *role != Role::Used);
        let rates =
            self.made_rolls().filter(|roll| roll.2).map(|(name, label, _)| (label, self.rolled(counters, name)));
        let rates =
            rates.map(|(label, counts)| row(label, counts.map(|[failed, made]| Cell::ratio(made, failed + made))));
        let total = |name: &str, side| self.counts_of(name, side).map_or(0, |cells| counters[cells].iter().sum());
        let measures = self.counts.measures.iter().filter(|(_, it)| !it.0.is_empty());
        let measures = measures.map(|(name, it)| row(&it.0, a_fight([total(name, 0), total(name, 1)])));
        let tables = [
            (
                "roll_success",
                table("Rolls that succeeded", "The share of each side's rolls.", "Roll", Unit::Rate).rows(rates),
            ),
            (
                "counted",
                table("What the rules counted", "The mean for one fight.", "What", Unit::Number).rows(measures),
            ),
            (
                "fired",
                table(
                    "How often each rule fired",
                    "The times in one fight that it did something. A condition counts for the side that is under it.",
                    "Rule",
                    Unit::Number,
                )
                .rows(fired.map(|(label, _, counts)| row(label, a_fight(counts)))),
            ),
        ];
        tables
            .into_iter()
            .filter(|(_, table)| !table.rows.is_empty())
            .map(|(key, table)| (key.to_owned(), table))
            .collect()
    }

    pub fn touches(&self) -> impl Iterator<Item = &Touch> {
        self.touches.iter()
    }

    /// One for each ability and house rule that did nothing in any of these fights.
    pub fn idle_warnings(&self, counters: &[u64]) -> Vec<Warning> {
        let is_idle = |at: u32| counters[at as usize..][..2] == [0, 0];
        let idle = self.counts.fired.iter().filter(|(_, it)| it.1 != Role::Used && is_idle(it.2));
        idle.map(|(key, (label, role, _))| {
            let path = if *role == Role::Ability { format!("library.abilities.{key}") } else { key.clone() };
            let message = format!("{label} never fired, so it changed nothing in these fights. Check when it acts.");
            Warning::new("never_fired", path, message)
        })
        .collect()
    }
}
