//! Reads lines into checked rules, in one pass that finds every fault.

mod completion;
mod declaration;
mod effect;
mod expression;
mod field;
mod function;
mod game;
mod game_spec;
mod names;
mod report;
mod roll;
mod statement;
mod trigger;

use std::borrow::Cow;

pub use completion::Completions;
pub use field::Outline;
pub use game::{GameFile, Track};
pub use report::{Counted, Remark, Report, Weight};

use super::checked::{Expr, Name, Rule, Timing, Type, Whose};
use super::fault::{Fault, Span};
use super::limits::LONGEST_RULE;
use super::syntax::{Line, Token, lines_of};
use super::vocabulary::{Event, Property, Vocabulary};
use crate::engine::Ruleset;
use crate::engine::rulebook::ABILITIES;

const MOST_FAULTS: usize = 50;
const MOST_USED: usize = 8;

type Read<T> = Result<T, Fault>;

struct Reader<'a> {
    /// The rule whose names are being declared. It is empty in a game, whose names everyone shares.
    owner: String,
    vocabulary: Cow<'a, Vocabulary>,
    ruleset: Option<&'a Ruleset>,
    rule: Rule,
    scope: Scope,
    faults: Vec<Fault>,
    nesting: usize,
    /// How often something was asked of a fighter that has no name.
    unnamed_fighters: usize,
    /// The line that completions are wanted for, and the scope of the nearest line at or above it.
    asked: Option<(usize, Option<(usize, Scope)>)>,
}

/// The names that exist at one place.
#[derive(Clone, Default)]
struct Scope {
    /// Each parameter's short name, with its full one.
    parameters: Vec<(Name, Name, Property)>,
    locals: Vec<Local>,
    event: Option<(Event, Timing, Whose)>,
    /// How often the repeats around the line run it, as far as numbers say. It is 0 outside any.
    turns: i64,
}

#[derive(Clone)]
struct Local {
    name: Name,
    ty: Type,
    can_change: bool,
}

struct Typed {
    expr: Expr,
    ty: Type,
    /// What it was read from, which knows the words that it can be.
    property: Option<Property>,
}

/// Checks an ability or a house rule. `key` sets its counters and conditions apart from any other rule's.
pub fn check(key: &str, source: &str, vocabulary: &Vocabulary, ruleset: &Ruleset) -> Result<Rule, Vec<Fault>> {
    let mut reader = Reader::new(key, Cow::Borrowed(vocabulary), Some(ruleset));
    reader.read_rule(source);
    reader.faults().map(|()| reader.rule)
}

/// Checks a rule that ships with a game's Rust. It names no library entry.
pub fn check_built_in(key: &str, source: &str, vocabulary: &Vocabulary) -> Result<Rule, Vec<Fault>> {
    let mut reader = Reader::new(&format!("rules.{key}"), Cow::Borrowed(vocabulary), None);
    reader.read_rule(source);
    reader.faults().map(|()| reader.rule)
}

impl Vocabulary {
    /// With the values that the `define` lines of this source work out from its others.
    pub fn defining(self, source: &str) -> Result<Self, Vec<Fault>> {
        let mut reader = Reader::new("", Cow::Owned(self), None);
        let lines = lines_of(source, LONGEST_RULE, &mut reader.faults);
        reader.declare_names(&lines);
        reader.faults().map(|()| reader.vocabulary.into_owned())
    }
}

/// What can be typed on a line of an ability or a house rule, counted from 1.
pub fn completions(source: &str, line: usize, vocabulary: &Vocabulary, ruleset: &Ruleset) -> Completions {
    let mut reader = Reader::new("rule", Cow::Borrowed(vocabulary), Some(ruleset));
    reader.asked = Some((line, None));
    reader.read_rule(source);
    reader.completions()
}

impl<'a> Reader<'a> {
    fn new(owner: &str, vocabulary: Cow<'a, Vocabulary>, ruleset: Option<&'a Ruleset>) -> Self {
        let (rule, scope) = Default::default();
        Self {
            owner: owner.to_owned(),
            vocabulary,
            ruleset,
            rule,
            scope,
            faults: Vec::new(),
            nesting: 0,
            unnamed_fighters: 0,
            asked: None,
        }
    }

    fn read_rule(&mut self, source: &str) {
        let lines = lines_of(source, LONGEST_RULE, &mut self.faults);
        for (place, line) in lines.iter().filter(|line| line.keyword() == "uses").enumerate() {
            self.attempt(line, |reader| match place {
                MOST_USED.. => Err(line.span().fault(format!("A rule can use {MOST_USED} others. Remove this one."))),
                _ => reader.import(line),
            });
        }
        self.declare_names(&lines);
        self.declare_steps(&lines);
        self.read_triggers(&lines, None);
    }

    /// Takes in another ability's counters, conditions and rolls.
    fn import(&mut self, line: &Line) -> Read<()> {
        const EXAMPLE: &str = "uses feint";
        let mut cursor = line.cursor();
        cursor.skip();
        let span = cursor.span();
        let key = self.entry(ABILITIES, cursor.name(EXAMPLE)?, span)?;
        cursor.end(EXAMPLE)?;
        let source = self.ruleset.and_then(|it| it.library(ABILITIES).get(&key)?.get("source")?.as_str());
        let lines = lines_of(source.unwrap_or_default(), LONGEST_RULE, &mut Vec::new());
        // Its faults are its own, and are shown where it is edited.
        let own = (std::mem::replace(&mut self.owner, key), std::mem::take(&mut self.faults), self.asked.take());
        self.declare_names(&lines);
        (self.owner, self.faults, self.asked) = own;
        self.scope.parameters.clear();
        Ok(())
    }

    /// Reads one line, and notes its fault if it has one.
    fn attempt<T>(&mut self, line: &Line, read: impl FnOnce(&mut Self) -> Read<T>) -> Option<T> {
        self.nesting = 0;
        let fault = match read(self) {
            Ok(value) => return Some(value),
            Err(fault) => fault,
        };
        if line.words.iter().all(|word| word.token != Token::Faulty) {
            self.faults.push(fault);
        }
        None
    }

    fn faults(&mut self) -> Result<(), Vec<Fault>> {
        let mut faults = std::mem::take(&mut self.faults);
        faults.sort_by_key(|fault| fault.start);
        faults.dedup();
        faults.truncate(MOST_FAULTS);
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    fn full_name(&self, name: &str) -> Name {
        if self.owner.is_empty() { name.into() } else { format!("{}/{name}", self.owner).into() }
    }

    fn site(&self, span: Span) -> Name {
        format!("{}@{}", self.owner, span.start).into()
    }

    /// The key of the library entry that a word means.
    fn entry(&mut self, kind: &str, word: &str, span: Span) -> Read<String> {
        let key = match self.ruleset {
            // A new ability is not in the library yet.
            Some(_) if kind == ABILITIES && word == self.owner => word,
            Some(ruleset) => ruleset.find(kind, word).ok_or_else(|| span.fault(ruleset.unknown_entry(kind, word)))?,
            None => word,
        };
        self.rule.entries.push((kind.to_owned(), key.to_owned()));
        Ok(key.to_owned())
    }
}

impl Typed {
    fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty, property: None }
    }

    fn number(expr: Expr) -> Self {
        Self::new(expr, Type::Number)
    }

    fn truth(expr: Expr) -> Self {
        Self::new(expr, Type::Truth)
    }

    fn of_type(self, wanted: Type, span: Span) -> Read<Expr> {
        let advice = match (self.ty, wanted) {
            (Type::Faulty, _) | (_, Type::Faulty) => return Ok(self.expr),
            _ if self.ty == wanted => return Ok(self.expr),
            (Type::Number, Type::Truth) => " Compare it, as in x > 0.",
            (Type::Truth, Type::Number) => " Write it like: if x then 1 else 0.",
            (Type::Fighter, _) => " Name something of the fighter's after a dot.",
            (Type::Set, _) => " Ask about one with has, as in tags has \"metal\".",
            (Type::Word, _) => " Compare it with ==, or name something of it after a dot.",
            _ => "",
        };
        Err(span.fault(format!("This is {}, and {} is needed here.{advice}", self.ty.described(), wanted.described())))
    }
}
