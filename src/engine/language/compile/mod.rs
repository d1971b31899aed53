//! Turns a cast's rules into routines, each for one event and one pair of fighters.
//!
//! Everything is inlined, and whatever is known before the first fight is worked out here: stats and parameters
//! become constants, branches that cannot be taken vanish, and what depends on one die alone becomes a table.

mod assemble;
mod blame;
mod change;
mod expression;
mod flow;
mod gate;
mod liveness;
mod property;
mod reuse;
mod roll;
mod statement;
mod touch;
mod trigger;
mod value;

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::cast::{Cast, Given, Givens, Role};
use super::checked::{Name, Piece, Roll, Timing, Type};
use super::program::{Code, Counts, FOE, ME, MEASURE_CELLS, Program, Routine, Routines, VALUES};
use super::read::Remark;
use super::vocabulary::{ACTION, RollValue};
use crate::engine::{Problems, names};
use gate::Yield;
use value::{Known, Node, Step, Value};

/// With more pairs of roster lines than this, one routine serves each side.
const MOST_PAIRS: usize = 49;
/// Steps of compiling, for a whole program.
const MOST_WORK: usize = 3_000_000;
const DEEPEST_INLINING: usize = 400;
/// Steps of one run of one routine, at worst.
const MOST_COST: u64 = 1_000_000;

/// A place where a game's Rust runs rules.
#[derive(Clone, Copy, Debug)]
pub enum Hook<'a> {
    Event(&'a str, Timing),
    /// A property's present value.
    Value(&'a str),
}

struct Compiler<'a> {
    cast: &'a Cast<'a>,
    givens: Givens<'a>,
    purpose: Purpose,
    program: Program,
    words: IndexSet<Name>,
    constants: IndexSet<i32>,
    /// Each property by kind of fighter, or by piece of gear.
    columns: HashMap<Name, Rc<[property::Cell]>>,
    formulas: HashMap<Name, Rc<super::checked::Expr>>,
    placed_tables: HashMap<Rc<[i32]>, u32>,
    waiting: IndexMap<Name, property::Waiting>,
    /// Those that the change in the making has met.
    just_waiting: Vec<[u32; 2]>,
    /// The routines so far. They are laid out last, when it is known which of the state anything reads.
    drafts: Vec<(Vec<Node>, Draft)>,
    yields: Yield,
    highest_value: i32,
    work: usize,
    inlining: usize,
    // The routine in the making.
    code: Vec<Node>,
    /// The steps that go before all of that.
    asked_first: Vec<Step>,
    known: Vec<Known>,
    variables: Vec<Value>,
    frame: Frame<'a>,
    /// Of the fighter whose routine it is, unless that routine's foe is of its own side.
    side: Option<usize>,
    /// The sites of the triggers that are running.
    running: Vec<&'a str>,
}

/// What is known of a routine besides its code.
struct Draft {
    /// What can stand for it if it needs no code.
    constant: Option<i32>,
    pair: [Value; 2],
    yields: Yield,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Statistics,
    Log,
    /// Dice give their averages, and nothing has changed yet.
    Sheet,
}

/// What the lines being compiled stand in.
#[derive(Clone)]
struct Frame<'a> {
    me: Value,
    /// The bearer's opponent.
    foe: Value,
    actor: Value,
    opponent: Value,
    /// Where its locals and its event's values start among the variables.
    locals: usize,
    event: usize,
    /// The variables that say whether it has stopped, and whether it has done anything.
    stopped: usize,
    acted: usize,
    /// The written roll that is its event, with the frame of that roll's line.
    roll: Option<Rc<(&'a Roll, Frame<'a>)>>,
    /// Whose doing the trigger is.
    author: Option<Value>,
    event_name: &'a str,
    timing: Timing,
    label: Name,
    /// Whether they are the game's own, and not an ability's or a house rule's.
    is_games: bool,
    /// How far its lines are indented in a log.
    depth: usize,
    first_depth: usize,
    /// Who made the roll that waits for a `say`.
    quiet_roller: Option<Value>,
    is_at_once: bool,
    /// Whether dice thrown now belong to a named roll.
    is_rolling: bool,
}

impl Cast<'_> {
    /// A program that `narrates` rolls the same dice as one that does not, and also tells its host's narrator.
    pub fn compile(&self, hooks: &[Hook<'_>], givens: Givens<'_>, narrates: bool) -> Result<Program, Problems> {
        let purpose = if narrates { Purpose::Log } else { Purpose::Statistics };
        let by_side: Vec<usize> = self.kinds.iter().map(|kind| kind.1).collect();
        let by_kind: Vec<usize> = (0..self.kinds.len()).collect();
        let first = by_side.iter().filter(|&&side| side == 0).count();
        let is_few = first * (by_side.len() - first) <= MOST_PAIRS && by_side.len() <= 16;
        let compile = |classes: &[usize]| Compiler::new(self, givens, purpose).program(hooks, classes);
        let detailed = if is_few && by_side.len() > 2 { compile(&by_kind) } else { None };
        detailed.or_else(|| compile(&by_side)).ok_or_else(|| self.too_much())
    }

    fn too_much(&self) -> Problems {
        let labels = self.rules.iter().filter(|it| it.role != Role::Game).map(|it| names::quoted(&it.label));
        let labels: Vec<String> = labels.collect();
        let place = if labels.is_empty() { String::new() } else { format!(" in {}", names::listed_up_to(&labels, 5)) };
        let advice = format!("Use fewer repeats, groups and triggers within triggers{place}.");
        Problems::one("", format!("These rules are too much for one fight. {advice}"))
    }

    /// Properties of the first fighter as a fight would begin, with dice at their averages.
    pub fn on_the_sheet<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<i32> {
        let mut compiler = Compiler::new(self, &|_, _| None, Purpose::Sheet);
        names.into_iter().map(|name| compiler.read(Value::Constant(0), name).constant().unwrap_or_default()).collect()
    }

    /// What a remark says of the first fighter, if its test holds.
    pub fn remark(&self, remark: &Remark, name: &str) -> Option<String> {
        let mut compiler = Compiler::new(self, &|_, _| None, Purpose::Sheet);
        let mut value = |expr| compiler.value_for(Value::Constant(0), expr, &[]).constant().unwrap_or_default();
        if value(&remark.test) == 0 {
            return None;
        }
        let word = |piece: &Piece| match piece {
            Piece::Text(text) => text.to_string(),
            Piece::Value(_, Type::Fighter) | Piece::Working => name.to_owned(),
            Piece::Value(expr, ty) => {
                let value = compiler.value_for(Value::Constant(0), expr, &[]).constant().unwrap_or_default();
                let word = compiler.words.get_index(value as usize).filter(|_| *ty == Type::Word);
                word.map_or_else(|| value.to_string(), |word| word.replace('_', " "))
            }
        };
        Some(remark.pieces.iter().map(word).collect())
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        let mut size = 0;
        let mut take = |cells: usize| {
            size += cells as u32;
            size - cells as u32
        };
        for it in &self.rules {
            if it.role != Role::Game {
                counts.fired.insert(it.key.clone(), (it.label.clone(), it.role, take(2)));
            }
            for (name, (label, is_judged)) in &it.rule.rolls {
                counts.rolls.entry(name.clone()).or_insert_with(|| (label.clone(), *is_judged, take(4)));
            }
            for (name, label) in &it.rule.measures {
                counts.measures.entry(name.clone()).or_insert_with(|| (label.clone(), take(2 * MEASURE_CELLS)));
            }
        }
        Counts { size, ..counts }
    }
}

impl<'a> Compiler<'a> {
    fn new(cast: &'a Cast<'a>, givens: Givens<'a>, purpose: Purpose) -> Self {
        let program = Program {
            rows: cast.roster.len() + 1,
            roll_kinds: cast.ruleset.spec().roll_kinds.len(),
            counts: cast.counts(),
            looks_at_faces: cast.rules.iter().any(|it| it.rule.looks_at_faces),
            ..Program::default()
        };
        let nobody = Value::Constant(cast.roster.len() as i32);
        let frame = Frame {
            me: nobody,
            foe: nobody,
            actor: nobody,
            opponent: nobody,
            locals: 0,
            event: 0,
            stopped: 0,
            acted: 0,
            roll: None,
            author: None,
            event_name: "",
            timing: Timing::After,
            label: "".into(),
            is_games: true,
            depth: 0,
            first_depth: 0,
            quiet_roller: None,
            is_at_once: true,
            is_rolling: false,
        };
        let (constants, columns, formulas, placed_tables, code, known, variables, running) = Default::default();
        let words = IndexSet::from(["none".into()]);
        Self {
            cast,
            givens,
            purpose,
            program,
            words,
            constants,
            columns,
            formulas,
            placed_tables,
            waiting: IndexMap::new(),
            just_waiting: Vec::new(),
            drafts: Vec::new(),
            yields: Yield::Changes,
            highest_value: 0,
            work: 0,
            inlining: 0,
            code,
            asked_first: Vec::new(),
            known,
            variables,
            frame,
            side: None,
            running,
        }
    }

    /// `classes` says for each kind of fighter which routines it shares. It gives none if the rules are too much.
    fn program(mut self, hooks: &[Hook<'a>], classes: &[usize]) -> Option<Program> {
        self.program.start = self.routines(classes, false, Self::start_counters)?;
        self.program.touches.clear();
        for &hook in hooks {
            let routines = match hook {
                Hook::Event(event, timing) if !self.is_heard(event, timing) => Routines::default(),
                Hook::Event(event, timing) => self.routines(classes, true, |it| it.host_event(event, timing))?,
                Hook::Value(name) => {
                    self.highest_value = i32::MIN;
                    let routines = self.routines(classes, false, |it| it.host_value(name))?;
                    Routines { highest_value: self.highest_value, ..routines }
                }
            };
            self.program.hooks.push(routines);
        }
        self.lay_out_routines()?;
        self.program.mark_stores(hooks);
        Some(Program {
            constants: self.constants.into_iter().collect(),
            words: self.words.into_iter().collect(),
            ..self.program
        })
    }

    /// `body` may give the constant that stands for the routine if that needs no code.
    fn routines(
        &mut self,
        classes: &[usize],
        has_foe: bool,
        body: impl Fn(&mut Self) -> Option<i32>,
    ) -> Option<Routines> {
        let (cast, count) = (self.cast, classes.iter().max().map_or(0, |last| last + 1));
        let kinds_of = |class| (0..classes.len()).filter(|&kind| classes[kind] == class).collect::<Vec<_>>();
        let mut routines = Routines::default();
        for class in 0..count {
            let mine = kinds_of(class);
            let side = mine.first().map(|&kind| cast.kinds[kind].1);
            // One routine serves for no foe and for one of the fighter's own side.
            let strangers =
                (0..=classes.len()).filter(|&kind| cast.kinds.get(kind).is_none_or(|it| Some(it.1) == side));
            self.side = side.filter(|_| !has_foe);
            let stranger = self.routine(&mine, &strangers.collect::<Vec<_>>(), &body)?;
            self.side = side;
            routines.by_pair.push((stranger, None));
            for theirs in (0..count).map(kinds_of) {
                let is_foe = has_foe && theirs.first().map(|&kind| cast.kinds[kind].1) != side;
                let routine = if is_foe { self.routine(&mine, &theirs, &body)? } else { stranger };
                routines.by_pair.push((routine, None));
            }
        }
        let class_of = |&kind: &usize| [classes[kind] * (count + 1), classes[kind] + 1].map(|it| it as u16);
        routines.classes = cast.roster.iter().map(class_of).collect();
        Some(routines)
    }

    /// The routine that it gives is a place among the drafts.
    fn routine(
        &mut self,
        mine: &[usize],
        theirs: &[usize],
        body: &impl Fn(&mut Self) -> Option<i32>,
    ) -> Option<Routine> {
        self.known = vec![Known::Nothing; usize::from(super::program::FIRST_FREE)];
        self.variables = vec![Value::ZERO; self.program.counts.rolls.len() * RollValue::COUNT + 2];
        let (me, foe) = (self.fighter_among(ME, mine), self.fighter_among(FOE, theirs));
        let (stopped, acted) = (self.variables.len() - 2, self.variables.len() - 1);
        let locals = self.variables.len();
        self.frame = Frame {
            me,
            foe,
            actor: me,
            opponent: foe,
            stopped,
            acted,
            locals,
            event: locals,
            is_at_once: true,
            ..self.frame.clone()
        };
        let constant = body(self);
        let code = self.asked_first.drain(..).map(Node::Step).chain(self.code.drain(..)).collect();
        self.drafts.push((code, Draft { constant, pair: [me, foe], yields: self.yields }));
        (!self.is_spent()).then_some(Routine::At(self.drafts.len() as u32 - 1))
    }

    fn lay_out_routines(&mut self) -> Option<()> {
        let (mut codes, drafts): (Vec<_>, Vec<_>) = std::mem::take(&mut self.drafts).into_iter().unzip();
        let deferred = self.waiting.values().filter(|it| it.is_deferred);
        self.program.waiting = deferred.flat_map(|it| &it.columns).copied().collect();
        liveness::drop_dead_code(&mut codes, &self.program.waiting);
        let lay_out = |(code, draft): (Vec<Node>, Draft)| match (liveness::cost(&code), draft.constant) {
            (cost, _) if cost > MOST_COST => None,
            (0, _) => Some(((Routine::Idle, None), 0, 0)),
            (1, Some(constant)) => Some(((Routine::Constant(constant), None), 1, 0)),
            (cost, _) => {
                let gate = gate::find(&code, draft.pair, draft.yields);
                let start = self.assemble(code)?;
                let inputs = self.program.ops[start as usize..].iter().flat_map(|op| op.from);
                let reads = inputs.filter(|&it| usize::from(it) < VALUES).fold(0, |bits, it| bits | 1 << it);
                Some(((Routine::At(start), gate), cost, reads))
            }
        };
        let laid_out: Vec<_> = codes.into_iter().zip(drafts).map(lay_out).collect::<Option<_>>()?;
        for routines in self.program.hooks.iter_mut().chain([&mut self.program.start]) {
            for routine in &mut routines.by_pair {
                let Routine::At(draft) = routine.0 else { continue };
                let (placed, cost, reads) = laid_out[draft as usize];
                (*routine, routines.cost, routines.reads) = (placed, routines.cost.max(cost), routines.reads | reads);
            }
            if routines.by_pair.iter().all(|it| it.0 == Routine::Idle) {
                *routines = Routines::default();
            }
        }
        Some(())
    }

    fn host_value(&mut self, name: &str) -> Option<i32> {
        self.yields = Yield::Value;
        let value = self.read(self.frame.me, name);
        self.emit_to(0, Code::Move, &[value]);
        self.highest_value = self.highest_value.max(self.most(value).unwrap_or(i32::MAX));
        value.constant()
    }

    fn host_event(&mut self, name: &'a str, timing: Timing) -> Option<i32> {
        let event = self.cast.vocabulary.events.get(name)?;
        let is_before_a_roll = event.is_roll && timing == Timing::Before;
        self.yields = if is_before_a_roll { Yield::Bonus(RollValue::Bonus as usize) } else { Yield::Changes };
        let starts_empty = |place| (is_before_a_roll && place < RollValue::COUNT) || (name == ACTION && place == 1);
        let known = |place: usize| {
            let value = format!("{name}:{}", event.values[place.checked_sub(event.first_place())?].name);
            if let Some(Given::Number(number)) = (self.givens)(0, &value) {
                Some(Value::Constant(number))
            } else {
                None
            }
        };
        let input =
            |place| if starts_empty(place) { Value::ZERO } else { known(place).unwrap_or(Value::Register(place)) };
        let inputs: Vec<Value> = (0..event.size()).map(input).collect();
        let first = self.variables.len();
        self.variables.extend(&inputs);
        self.frame.is_at_once = event.is_at_once;
        self.keep_time(name);
        self.raise(name, timing, first, [self.frame.me, self.frame.foe], None);
        let mut changed = Vec::new();
        for (place, input) in inputs.into_iter().enumerate() {
            let value = self.variables[first + place];
            if value != input && (is_before_a_roll || place >= event.first_place()) {
                self.emit_to(place, Code::Move, &[value]);
                changed.push((place, value));
            }
        }
        match changed[..] {
            [(place, Value::Constant(bonus))] if is_before_a_roll && place == RollValue::Bonus as usize => Some(bonus),
            _ => None,
        }
    }

    fn is_spent(&self) -> bool {
        self.work > MOST_WORK
    }

    /// Compiles something that may nest without end, unless the budget is spent.
    fn deeper<T>(&mut self, otherwise: T, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.work += if self.inlining > DEEPEST_INLINING { MOST_WORK } else { 1 };
        if self.is_spent() {
            self.work = MOST_WORK + 1;
            return otherwise;
        }
        self.inlining += 1;
        let result = compile(self);
        self.inlining -= 1;
        result
    }

    /// Compiles in another frame, whose variables end with it.
    fn within<T>(&mut self, frame: Frame<'a>, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, size) = (std::mem::replace(&mut self.frame, frame), self.variables.len());
        let result = compile(self);
        self.variables.truncate(size);
        self.frame = outer;
        result
    }
}
