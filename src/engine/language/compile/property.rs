//! Reading what a fighter has: from a table if nothing changes it, and else from the fight's state.
//!
//! State starts as zeros. A number keeps there how far it has moved from what was given, and anything else keeps
//! its new value plus one. Each line that changes a value for a time has columns of its own, which lie over it.

use std::rc::Rc;

use indexmap::IndexSet;

use super::value::{Known, Node, Step, Value};
use super::{Compiler, Purpose};
use crate::engine::language::cast::{Given, Question, part_of_dice, split};
use crate::engine::language::checked::{Change, Clock, Expr, How, Name, Operator, Type};
use crate::engine::language::program::{Code, FOE, ME, ROUND, VALUES};
use crate::engine::language::vocabulary::Source;
use crate::engine::rulebook::Term;

const LOOK_BACK: usize = 64;
pub const TURNS_BEGUN: &str = "turns begun";
pub const TURNS_ENDED: &str = "turns ended";

/// A property of one kind of fighter.
#[derive(Clone, PartialEq, Eq)]
pub enum Cell {
    Fixed(i32),
    Asked(u8),
    OneOf(u8, Rc<[i32]>),
}

/// The values that count now, or those that will after the next commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Present,
    Waiting,
}

/// The waiting columns of one property, each with the column that it becomes.
#[derive(Default)]
pub struct Waiting {
    pub columns: IndexSet<[u32; 2]>,
    /// If every change to it is made at once, they never differ from those.
    pub is_deferred: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn setting(&mut self, name: &str) -> Value {
        match self.cell(self.cast.setting(name), Question::Whole) {
            Cell::Fixed(value) => Value::Constant(value),
            _ => Value::ZERO,
        }
    }

    pub(super) fn side_of(&mut self, who: Value) -> Value {
        let cast = self.cast;
        self.by_kind(who, &|kind| cast.kinds.get(kind).map_or(0, |it| it.1 as i32))
    }

    pub(super) fn changes_of(&self, name: &str) -> &'a [Change] {
        self.cast.changes.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn read(&mut self, who: Value, name: &str) -> Value {
        self.note_touch(who, name, false);
        self.deeper(Value::ZERO, |it| match it.cast.property(name).map(|property| &property.source) {
            Some(Source::Condition) => it.has_condition(who, name),
            _ => it.read_without(who, name, None, Layer::Present),
        })
    }

    fn has_condition(&mut self, who: Value, name: &str) -> Value {
        let is_given = |change: &&Change| !matches!(change.value, Expr::Number(0));
        let clocks: Vec<Clock> = self.changes_of(name).iter().filter(is_given).map(clock_of).collect();
        [Clock::Rounds, Clock::Turns].into_iter().filter(|clock| clocks.contains(clock)).fold(
            Value::ZERO,
            |so_far, clock| {
                let holds = self.is_in_force(who, name, clock, Layer::Present);
                self.select(so_far, Value::ONE, holds)
            },
        )
    }

    pub(super) fn is_in_force(&mut self, who: Value, name: &str, clock: Clock, layer: Layer) -> Value {
        let now = match clock {
            Clock::Rounds => Value::Register(ROUND.into()),
            Clock::Turns => self.load(who, TURNS_ENDED, Layer::Present),
        };
        let end = self.load(who, &timer(name, clock), layer);
        self.binary(now, Operator::Less, end)
    }

    /// The value under every passing change but the one from `skipped`.
    pub(super) fn read_without(&mut self, who: Value, name: &str, skipped: Option<&str>, layer: Layer) -> Value {
        let mut value = self.lasting(who, name, layer);
        for change in self.changes_of(name).iter().filter(|it| it.lasts.is_some() && Some(&*it.site) != skipped) {
            let holds = self.is_in_force(who, &change.site, clock_of(change), layer);
            let amount = if is_literal(change) { self.amount_of(change) } else { self.load(who, &change.site, layer) };
            let changed = if change.how == How::Becomes { amount } else { self.binary(value, Operator::Add, amount) };
            value = self.select(holds, changed, value);
        }
        value
    }

    /// With its sign.
    pub(super) fn amount_of(&mut self, change: &Change) -> Value {
        let value = self.value(&change.value);
        if change.how == How::Loses { self.binary(Value::ZERO, Operator::Subtract, value) } else { value }
    }

    /// The value without passing changes.
    pub(super) fn lasting(&mut self, who: Value, name: &str, layer: Layer) -> Value {
        let property = self.cast.property(name);
        if let Some(Source::Counter(start, _) | Source::Track(start, _)) = property.map(|it| &it.source) {
            let is_carried =
                self.cast.carries_tracks && property.is_some_and(|it| matches!(it.source, Source::Track(..)));
            let is_kept = is_carried || self.changes_of(name).iter().any(|change| change.lasts.is_none());
            let fixed = if is_kept { None } else { self.constant_for(who, start) };
            return fixed.map_or_else(|| self.load(who, name, Layer::Present), Value::Constant);
        }
        let base = self.base(who, name);
        if self.changes_of(name).iter().all(|change| change.lasts.is_some()) {
            return base;
        }
        let kept = self.load(who, name, layer);
        if property.is_some_and(|it| it.ty == Type::Number) {
            return self.binary(base, Operator::Add, kept);
        }
        let (is_replaced, new) =
            (self.binary(kept, Operator::Unequal, Value::ZERO), self.binary(kept, Operator::Subtract, Value::ONE));
        self.select(is_replaced, new, base)
    }

    /// An expression's value, if working it out takes no step.
    fn constant_for(&mut self, who: Value, expr: &Expr) -> Option<i32> {
        let outer = std::mem::take(&mut self.code);
        let value = self.value_for(who, expr, &[]);
        let is_idle = std::mem::replace(&mut self.code, outer).is_empty();
        value.constant().filter(|_| is_idle || self.purpose == Purpose::Sheet)
    }

    /// The value before any rule changed it.
    pub(super) fn base(&mut self, who: Value, name: &str) -> Value {
        let cast = self.cast;
        match cast.property(name).map(|it| &it.source) {
            Some(Source::Derived(expr, _)) => self.value_for(who, expr, &[]),
            Some(Source::Formula(key)) => {
                let formula = self.formula(key);
                self.value_for(who, &formula, &[])
            }
            _ => match name.split_once('.').filter(|(slot, _)| cast.vocabulary.is_gear(slot)) {
                Some((slot, member)) => self.of_gear(who, slot, member),
                None => self.given(who, name),
            },
        }
    }

    fn formula(&mut self, key: &Name) -> Rc<Expr> {
        let ruleset = self.cast.ruleset;
        let build = |term: Term<Expr>| match term {
            Term::Number(number) => Expr::Number(number.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            Term::Variable(place) => {
                // A designer's own stat keeps its meaning here even if the game's rules have a word of that name.
                let (key, system) = (&ruleset.spec().variables[place].key, ruleset.system());
                let is_hidden =
                    place >= system.spec().variables.len() && system.vocabulary().properties.contains_key(&**key);
                Expr::Me.property(&if is_hidden {
                    format!("{}.{key}", crate::engine::rulebook::CUSTOM_STATS)
                } else {
                    key.clone()
                })
            }
            Term::Apply(left, sign, right) => left.with(Operator::of_sign(sign), right),
        };
        let read = || Rc::new(ruleset.formula(key).map_or(Expr::NO, |formula| formula.fold(&build)));
        self.formulas.entry(key.clone()).or_insert_with(read).clone()
    }

    fn cell(&mut self, given: Given, question: Question<'_>) -> Cell {
        match (given, question) {
            (Given::Dice(dice), Question::OfDice(part)) => Cell::Fixed(part_of_dice(dice, part)),
            (Given::Dice(_), _) => Cell::Fixed(0),
            (Given::Number(number), _) => Cell::Fixed(number),
            (Given::Word(word), _) => Cell::Fixed(self.word(&word)),
            (Given::Asked(question), _) => Cell::Asked(question),
            (Given::OneOf(question, keys), _) => Cell::OneOf(question, keys.iter().map(|key| self.word(key)).collect()),
        }
    }

    /// A property for each kind of fighter, and last for nobody.
    fn column(&mut self, name: &str) -> Rc<[Cell]> {
        if let Some(column) = self.columns.get(name) {
            return column.clone();
        }
        let (cast, givens, (whole, question)) = (self.cast, self.givens, split(name));
        let given = |kind: usize| {
            let Some(&(record, _)) = cast.kinds.get(kind) else { return Given::Number(0) };
            let dice = || givens(kind, whole).filter(|given| matches!(given, Given::Dice(_)));
            givens(kind, name).or_else(dice).unwrap_or_else(|| cast.recorded(Some(record), name))
        };
        self.work += cast.kinds.len();
        let column: Rc<[Cell]> = (0..=cast.kinds.len()).map(|kind| self.cell(given(kind), question)).collect();
        self.columns.insert(name.into(), column.clone());
        column
    }

    fn by_kind(&mut self, who: Value, value_of: &dyn Fn(usize) -> i32) -> Value {
        let kinds = self.kinds_of(who);
        self.work += kinds.len() / 16;
        let first = kinds.first().map_or(0, |&kind| value_of(kind));
        if kinds.iter().all(|&kind| value_of(kind) == first) {
            return Value::Constant(first);
        }
        self.work += self.cast.roster.len() / 16;
        let table = self.cast.roster.iter().copied().chain([self.cast.kinds.len()]).map(value_of).collect();
        self.look_up(who, table, Known::Nothing)
    }

    fn given(&mut self, who: Value, name: &str) -> Value {
        let (column, kinds) = (self.column(name), self.kinds_of(who));
        let option = |kind: usize, place: usize| match &column[kind] {
            Cell::Fixed(value) => *value,
            Cell::Asked(_) => 0,
            Cell::OneOf(_, options) => options.get(place).copied().unwrap_or_default(),
        };
        let mut value = self.by_kind(who, &|kind| option(kind, 0));
        let Some(live) = kinds.iter().map(|&kind| &column[kind]).find(|cell| !matches!(cell, Cell::Fixed(_))) else {
            return value;
        };
        let (Cell::Asked(question) | Cell::OneOf(question, _)) = live else { return value };
        let options = column.iter().map(|cell| if let Cell::OneOf(_, options) = cell { options.len() } else { 0 });
        let (options, ask) = (options.max().unwrap_or_default(), Step::new(Code::Ask, &[who]).extra(*question));
        if matches!(live, Cell::Asked(_)) {
            let answer = self.compute(ask, Known::Nothing);
            let is_asked = self.by_kind(who, &|kind| matches!(column[kind], Cell::Asked(_)).into());
            return self.select(is_asked, answer, value);
        }
        let answer = self.option_in_use(ask, options);
        for place in 1..options {
            let (is_this, this) = (
                self.binary(answer, Operator::Equal, Value::Constant(place as i32)),
                self.by_kind(who, &|kind| option(kind, place)),
            );
            value = self.select(is_this, this, value);
        }
        value
    }

    /// No rule changes it in the middle of a routine. So it is asked once, and tables go by it as by a die's face.
    fn option_in_use(&mut self, ask: Step, options: usize) -> Value {
        if let Some(known) = self.asked_first.iter().find(|it| (it.from, it.extra) == (ask.from, ask.extra)) {
            return known.to.map_or(Value::ZERO, Value::Register);
        }
        let to = Some(self.register(Known::ByFace(self.known.len(), (0..options as i32).collect())));
        if ask.from[0].register().is_none_or(|who| who == usize::from(ME) || who == usize::from(FOE)) {
            self.asked_first.push(Step { to, ..ask });
        } else {
            self.emit(Step { to, ..ask });
        }
        Value::Register(self.known.len() - 1)
    }

    fn of_gear(&mut self, who: Value, slot: &str, member: &str) -> Value {
        let (cast, column) = (self.cast, self.column(slot));
        let mut pieces: Vec<i32> = cast.gear_given(slot).map(|key| self.word(key)).collect();
        for &kind in self.kinds_of(who).iter() {
            match &column[kind] {
                Cell::Fixed(piece) => pieces.push(*piece),
                Cell::OneOf(_, options) => pieces.extend(options.iter()),
                Cell::Asked(_) => {}
            }
        }
        pieces.sort_unstable();
        pieces.dedup();
        self.work += pieces.len();
        let mut table = vec![0; pieces.last().map_or(0, |&last| last as usize) + 1];
        for &piece in &pieces {
            let given = cast.recorded(cast.gear_entry(slot, &self.words[piece as usize]), member);
            if let Cell::Fixed(value) = self.cell(given, Question::Whole) {
                table[piece as usize] = value;
            }
        }
        let first = pieces.first().map_or(0, |&piece| table[piece as usize]);
        if pieces.iter().all(|&piece| table[piece as usize] == first) {
            return Value::Constant(first);
        }
        // A step that is done in advance may be given any fighter, and so any piece.
        let piece = self.read(who, slot);
        let piece = self.binary(piece, Operator::Min, Value::Constant(table.len() as i32 - 1));
        let tabled = self.tabled([piece], |[piece]| table[piece as usize]);
        tabled.unwrap_or_else(|| self.look_up(piece, table.into(), Known::Nothing))
    }

    fn slot(&mut self, name: &str, layer: Layer) -> u32 {
        let program = &mut self.program;
        let mut column = |name: &str| {
            let next = (program.slots.len() * program.rows) as u32;
            program.slots.get(name).copied().unwrap_or_else(|| *program.slots.entry(name.into()).or_insert(next))
        };
        let present = column(name);
        if layer == Layer::Present {
            return present;
        }
        let waiting = column(&format!("{name}, waiting"));
        self.just_waiting.push([waiting, present]);
        waiting
    }

    pub(super) fn load(&mut self, who: Value, name: &str, layer: Layer) -> Value {
        let at = self.slot(name, layer);
        // What was just stored or loaded is still at hand.
        let steps = self
            .code
            .iter()
            .rev()
            .take(LOOK_BACK)
            .map_while(|node| if let Node::Step(step) = node { Some(step) } else { None });
        let latest = steps.into_iter().find(|step| matches!(step.code, Code::Load | Code::Store) && step.at == at);
        let is_steady = |value: Value| !matches!(value, Value::Register(register) if register < VALUES);
        let known = latest.filter(|step| step.from[0] == who).map(|step| step.to.map_or(step.from[1], Value::Register));
        if let Some(value) = known.filter(|&value| is_steady(value) && is_steady(who)) {
            return value;
        }
        self.compute(Step::new(Code::Load, &[who]).at(at), Known::Nothing)
    }

    pub(super) fn store(&mut self, who: Value, name: &str, layer: Layer, value: Value) {
        let at = self.slot(name, layer);
        self.emit(Step::new(Code::Store, &[who, value]).at(at));
    }

    /// The routine that gives a fighter's counters and tracks their first values.
    pub(super) fn start_counters(&mut self) -> Option<i32> {
        let (cast, me) = (self.cast, self.frame.me);
        let mut started = std::collections::HashSet::new();
        for (name, property) in cast.rules.iter().flat_map(|it| &it.rule.properties) {
            let (Source::Counter(start, _) | Source::Track(start, _)) = &property.source else { continue };
            if !started.insert(name) {
                continue;
            }
            self.frame.label = property.label.clone();
            let value = self.value_for(me, start, &[]);
            if value != Value::ZERO {
                self.store(me, name, Layer::Present, value);
            }
        }
        self.frame.label = "".into();
        None
    }
}

pub fn clock_of(change: &Change) -> Clock {
    change.lasts.as_ref().map_or(Clock::Rounds, |lasts| lasts.0)
}

/// The column that holds when something ends.
pub fn timer(name: &str, clock: Clock) -> String {
    format!("{name}, in {clock:?}")
}

/// Whether a passing change is the same every time, so that its amount need not be kept.
pub fn is_literal(change: &Change) -> bool {
    change.bound.is_none() && matches!(change.value, Expr::Number(_) | Expr::Word(_) | Expr::Setting(_))
}
