//! A whole game: its fields, tracks, turn order and rules.

use std::borrow::Cow;
use std::sync::Arc;

use super::declaration::{about, name_and_label};
use super::field::PARAMETER_WORDS;
use super::game_spec::spec_of;
use super::{Completions, Read, Reader, Remark, Report};
use crate::engine::language::checked::{
    Change, Expr, How, Name, Operator, Place, Rule, Statement, Timing, Type, Whose,
};
use crate::engine::language::fault::{Fault, Span};
use crate::engine::language::glossary::{self, Topic};
use crate::engine::language::limits::LONGEST_GAME;
use crate::engine::language::syntax::{Cursor, Line, lines_of};
use crate::engine::language::vocabulary::{Event, IS_OUT, Property, RollValue, Source, Vocabulary};
use crate::engine::rulebook::{Formula, Kind, RollKind, Variable, value_of_fact};
use crate::engine::{Field, Spec};

const MOST_ROLLS: usize = 40;
const RULE_DETAILS: [&str; 5] = ["about", "origin", "group", "off", "always"];

/// A game's checked source.
pub struct GameFile {
    pub spec: Spec,
    pub vocabulary: Vocabulary,
    pub rule: Arc<Rule>,
    pub order: Order,
    pub tracks: Vec<Track>,
    /// The labelled `define`s, each with its label and its text.
    pub derived: Vec<(Name, Name, String)>,
    pub reports: Vec<Report>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    pub is_once: bool,
    pub is_by_side: bool,
    pub is_together: bool,
}

pub struct Track {
    pub label: Name,
    /// The properties that hold its present value and its size.
    pub value: Name,
    pub full: Name,
    pub rises: bool,
}

#[derive(Default)]
struct Parts {
    order: Option<Order>,
    tracks: Vec<Track>,
    derived: Vec<(Name, Name, String)>,
    reports: Vec<Report>,
    remarks: Vec<Remark>,
}

impl GameFile {
    /// The property by which `focus` finds the most wounded.
    pub const HURT: &str = "game/hurt";

    /// `host` holds the events and verbs of the Rust that plays game files.
    pub fn read(source: &str, host: Vocabulary) -> Result<Self, Vec<Fault>> {
        let mut reader = Reader::new("", Cow::Owned(host), None);
        let (spec, parts) = reader.read_game(source);
        reader.faults()?;
        let (mut vocabulary, rule) = (reader.vocabulary.into_owned(), reader.rule);
        (vocabulary.rolls, vocabulary.functions, vocabulary.steps) =
            (rule.rolls.clone(), rule.functions.clone(), rule.steps.clone());
        let Parts { order, tracks, derived, reports, remarks } = parts;
        Ok(Self {
            spec,
            vocabulary,
            rule: Arc::new(rule),
            order: order.unwrap_or_default(),
            tracks,
            derived,
            reports,
            remarks,
        })
    }

    pub fn completions(source: &str, line: usize, host: Vocabulary) -> Completions {
        let mut reader = Reader::new("", Cow::Owned(host), None);
        reader.asked = Some((line, None));
        reader.read_game(source);
        reader.completions()
    }
}

impl Reader<'_> {
    fn read_game(&mut self, source: &str) -> (Spec, Parts) {
        let mut lines = lines_of(source, LONGEST_GAME, &mut self.faults);
        // The rest may be indented under the first line, or not.
        let under_the_first =
            lines.first_mut().filter(|line| line.keyword() == "game").map(|line| std::mem::take(&mut line.block));
        lines.splice(lines.len().min(1)..lines.len().min(1), under_the_first.unwrap_or_default());
        self.declare_rolls(&lines);
        if self.rule.rolls.len() > MOST_ROLLS {
            self.faults.push(Span::START.fault(format!("A game can have {MOST_ROLLS} named rolls. Remove some.")));
        }
        let mut spec = spec_of(&lines, &self.rule.rolls, &self.vocabulary, &mut self.faults);
        self.vocabulary.to_mut().add_fields(&spec);
        for formula in &spec.formulas {
            let property = Property::new(Type::Number, &formula.label, &formula.help).changeable();
            let (properties, full) =
                (&mut self.vocabulary.to_mut().properties, Name::from(format!("sheet.{}", formula.key)));
            properties.entry(formula.key.as_str().into()).or_insert(property.clone().from(Source::Alias(full.clone())));
            properties.insert(full, property.from(Source::Formula(formula.key.as_str().into())));
        }
        for line in &lines {
            self.attempt(line, |reader| match line.keyword() {
                word if PARAMETER_WORDS.contains(&word) || word == "uses" => Err(line
                    .span()
                    .fault("In a game, this belongs to a rule. Indent it under a line like: rule core \"Core\"")),
                _ => reader.plain_declaration(line),
            });
        }
        let mut parts = Parts::default();
        for line in &lines {
            self.attempt(line, |reader| reader.game_declaration(line, &mut spec, &mut parts));
            self.scope.event = None;
        }
        self.add_usual_values(&parts);
        self.check_formulas(&lines, &spec);
        self.declare_steps(&lines);
        for line in &lines {
            match line.keyword() {
                "rule" => self.optional_rule(line),
                "note" | "warn" | "refuse" => parts.remarks.extend(self.attempt(line, |reader| reader.remark(line))),
                "formula" => {
                    line.block.iter().for_each(|inner| _ = self.attempt(inner, |reader| reader.showing(line, inner)));
                }
                "fact" => _ = self.attempt(line, |reader| reader.fact(line, &mut spec)),
                "order" => parts.order = self.attempt(line, |reader| reader.order(line, parts.order.is_some())),
                _ => self.read_triggers(std::slice::from_ref(line), None),
            }
        }
        for line in lines.iter().filter(|line| line.keyword() == "report") {
            parts.reports.extend(self.attempt(line, |reader| reader.report(line)));
        }
        if self.faults.is_empty() && self.rule.triggers.iter().all(|trigger| trigger.cost.is_none()) {
            self.faults
                .push(Span::START.fault("Nobody can do anything yet. Add a line like: action attack \"Attack\""));
        }
        let mut uncounted = vec!["other", "total", "all"];
        for line in &lines {
            line.walk(&mut |line| {
                let is_uncounted =
                    line.keyword() == "roll" && line.words.iter().any(|word| word.name() == Some("counted"));
                uncounted.extend(line.words.get(1).and_then(|word| word.name()).filter(|_| is_uncounted));
            });
        }
        let kinds = self.rule.rolls.iter().filter(|(name, _)| !uncounted.contains(&&***name));
        spec.roll_kinds = kinds.map(|(name, (label, _))| RollKind::new(name, label, true)).collect();
        spec.roll_kinds.push(RollKind::new("other", "Other", false));
        (spec, parts)
    }

    fn game_declaration(&mut self, line: &Line, spec: &mut Spec, parts: &mut Parts) -> Read<()> {
        let mut cursor = line.cursor();
        cursor.skip();
        self.note_scope(line);
        match line.keyword() {
            "track" => self.track(line, &mut cursor).map(|track| parts.tracks.push(track)),
            "out" => {
                const EXAMPLE: &str = "out when hp <= 0";
                cursor.require("when", EXAMPLE)?;
                if self.rule.properties.contains_key(IS_OUT) {
                    return Err(line.span().fault("A game has one such line. Join the two with or."));
                }
                let test = self.expression_of(Type::Truth, &mut cursor)?;
                self.derive(IS_OUT, Property::new(Type::Truth, "Out", ""), test);
                cursor.end(EXAMPLE)
            }
            "variable" => {
                let start = cursor;
                self.definition(line, &mut cursor)?;
                let (key, text) = name_and_label(&mut start.clone(), "")?;
                let is_fixed = |it: &Property| it.ty == Type::Number && matches!(it.source, Source::Derived(_, false));
                if !self.declared(key).is_some_and(|it| is_fixed(it.1)) {
                    return Err(cursor
                        .span_since(start)
                        .fault("A variable is a number with no dice. Use define for this."));
                }
                spec.variables.push(Variable { key: key.to_owned(), text });
                Ok(())
            }
            "rule" => {
                line.block.iter().filter(|inner| !PARAMETER_WORDS.contains(&inner.keyword())).for_each(|inner| {
                    self.attempt(inner, |reader| {
                        reader.plain_declaration(inner).and_then(|()| reader.worked_declaration(inner))
                    });
                });
                Ok(())
            }
            word => {
                self.worked_declaration(line)?;
                if let ("define", Ok(name), Some(label), true) =
                    (word, cursor.name(""), cursor.text(), cursor.take("="))
                    && self.declared(name).is_some_and(|it| it.1.ty == Type::Number && it.1.can_change)
                {
                    parts.derived.push((name.into(), label.into(), cursor.rest()));
                }
                Ok(())
            }
        }
    }

    /// A line under a formula that says when a sheet shows it.
    fn showing(&mut self, formula: &Line, line: &Line) -> Read<()> {
        const EXAMPLE: &str = "shown if shield != none, or main if parry >= dodge";
        let mut cursor = line.cursor();
        match cursor.name(EXAMPLE)? {
            "about" => Ok(()),
            word @ ("shown" | "main") => {
                cursor.require("if", EXAMPLE)?;
                let test = self.expression_of(Type::Truth, &mut cursor)?;
                let key = formula.words.get(1).and_then(|word| word.name()).unwrap_or_default();
                self.derive(&GameFile::hiding(key, word == "main"), Property::new(Type::Truth, "", ""), test.negated());
                cursor.end(EXAMPLE)
            }
            _ => Err(line.span().fault(format!("Under a formula stands about, or a line like: {EXAMPLE}"))),
        }
    }

    /// Adds a condition to the form of a house rule.
    fn fact(&mut self, line: &Line, spec: &mut Spec) -> Read<()> {
        const EXAMPLE: &str = "fact wounded \"Wounded\", or fact foe_wounded \"Foe is wounded\"";
        let mut cursor = line.cursor();
        cursor.skip();
        let span = cursor.span();
        let (key, label) = name_and_label(&mut cursor, EXAMPLE)?;
        let field = match (key.strip_prefix("foe_").unwrap_or(key), Field::bool(key, &label, true).optional()) {
            ("weapon_trait", field) => {
                let traits = self.resolve("weapon.traits", span)?.property.map(|it| it.options).unwrap_or_default();
                Field::choice(key, &field.label, &traits.iter().map(|it| (&**it, "")).collect::<Vec<_>>()).optional()
            }
            (name, field) => self.resolve(value_of_fact(name), span)?.of_type(Type::Truth, span).map(|_| field)?,
        };
        for group in spec.house_rule_fields.iter_mut().filter(|field| field.key == "when") {
            if let Kind::Group { fields } = &mut group.kind {
                fields.retain(|it| it.key != field.key);
                fields.push(field.clone());
            }
        }
        cursor.end(EXAMPLE)
    }

    fn derive(&mut self, name: &str, property: Property, expr: Expr) {
        let property = property.from(Source::Derived(Arc::new(expr), false));
        self.vocabulary.to_mut().properties.insert(name.into(), property.clone());
        self.rule.properties.insert(name.into(), property);
    }

    fn track(&mut self, line: &Line, cursor: &mut Cursor<'_>) -> Read<Track> {
        const EXAMPLE: &str = "track hp \"Hit points\" from 10 + vigor, or track wounds up to 3";
        let span = cursor.span();
        let (name, label) = name_and_label(cursor, EXAMPLE)?;
        let rises = cursor.choose(&[("from", false), ("up to", true)]).ok_or_else(|| cursor.lacks("\"from\"", EXAMPLE));
        let size = rises.clone().and_then(|_| self.expression_of(Type::Number, cursor));
        // It is declared in any case, so that the lines that use it are judged on their own.
        let counter = Source::Counter(Arc::new(size.clone().unwrap_or(Expr::NO)), false);
        let full = Property::new(Type::Number, &label, "What the track holds when it is whole.").from(counter);
        let full = self.declare(&format!("{name}.full"), full, span)?;
        let rises = rises.unwrap_or_default();
        let usual = if rises { Expr::NO } else { Expr::Me.property(&full) };
        let start = if size.is_ok() && cursor.option("starting at") {
            self.expression_of(Type::Number, cursor)
        } else {
            Ok(usual)
        };
        let source = Source::Track(Arc::new(start.clone().unwrap_or(Expr::NO)), rises);
        let value =
            self.declare(name, Property::new(Type::Number, &label, about(line)).changeable().from(source), span)?;
        size.and(start).and_then(|_| cursor.end(EXAMPLE)).map(|()| Track { label: label.into(), value, full, rises })
    }

    /// What the Rust that plays a game asks of every fighter, where the file does not say.
    fn add_usual_values(&mut self, parts: &Parts) {
        let of = |name: &Name| Expr::Me.property(name);
        let marked =
            |it: &Track| if it.rises { of(&it.value) } else { of(&it.full).with(Operator::Subtract, of(&it.value)) };
        let hurt = parts.tracks.iter().map(marked).fold(Expr::NO, |sum, marked| sum.with(Operator::Add, marked));
        let is_spent = |it: &Track| of(&it.full).with(Operator::AtMost, marked(it));
        let usual = [
            (GameFile::HURT, Type::Number, "", hurt),
            (IS_OUT, Type::Truth, "", parts.tracks.last().map_or(Expr::NO, is_spent)),
            ("actions", Type::Number, "The actions that it takes in a turn.", Expr::YES),
            ("threat", Type::Number, "What the targeting \"strongest\" goes by.", Expr::NO),
        ];
        for (name, ty, help, expr) in usual {
            if !self.vocabulary.properties.contains_key(name) {
                self.derive(name, Property::new(ty, &crate::engine::names::title_for(name), help).changeable(), expr);
            }
        }
    }

    fn check_formulas(&mut self, lines: &[Line], spec: &Spec) {
        let variables: Vec<&str> = spec.variables.iter().map(|variable| variable.key.as_str()).collect();
        for field in &spec.formulas {
            let Err(error) = Formula::parse(field.default.as_str().unwrap_or_default(), &variables) else { continue };
            let is_its = |line: &&Line| {
                line.keyword() == "formula" && line.words.get(1).and_then(|it| it.name()) == Some(&field.key)
            };
            let span = lines
                .iter()
                .find(is_its)
                .map_or(Span::START, |line| line.span().to(line.words[line.words.len() - 1].span));
            self.faults.push(
                span.fault(format!("In this formula, {} Formulas use number stats and variables.", error.message)),
            );
        }
    }

    fn order(&mut self, line: &Line, is_second: bool) -> Read<Order> {
        const EXAMPLE: &str = "order each round by fighter, or order once by side, together";
        if is_second {
            return Err(line.span().fault("A game has one order. Remove this one."));
        }
        let mut cursor = line.cursor();
        cursor.skip();
        let is_once = cursor.choose(&[("once", true), ("each round", false)]);
        let is_once = is_once.ok_or_else(|| cursor.lacks("\"once\" or \"each round\"", EXAMPLE))?;
        let is_by_side = cursor.choose(&[("by side", true), ("by fighter", false)]).unwrap_or_default();
        let order = Order { is_once, is_by_side, is_together: cursor.option("together") };
        cursor.end(EXAMPLE)?;
        if line.block.is_empty() {
            return Ok(order);
        }
        self.scope.event = Some((GameFile::order_event(), Timing::After, Whose::Own));
        let mut trigger = self.new_trigger("order", line);
        trigger.body = self.block(line);
        self.scope.event = None;
        let mut sets_the_rank = false;
        line.walk(&mut |line| sets_the_rank |= line.keyword() == "rank");
        let last_roll = trigger
            .body
            .iter()
            .rev()
            .find_map(|it| if let Statement::Roll(roll) = it { Some(roll.values) } else { None });
        if let Some(values) = last_roll.filter(|_| !sets_the_rank) {
            let (place, value) =
                (Place::EventValue(0, "rank".into(), Type::Number), Expr::Local(values + RollValue::Total as usize));
            let site = trigger.site.clone();
            let change = Change {
                place,
                how: How::Becomes,
                value,
                bound: None,
                lasts: None,
                at_once: true,
                is_quiet: true,
                switch: None,
                site,
            };
            trigger.body.push(Statement::Change(Box::new(change)));
        }
        self.rule.triggers.insert(0, trigger);
        Ok(order)
    }

    /// Its triggers and actions act only while it is on, and know its parameters by their short names.
    fn optional_rule(&mut self, line: &Line) {
        let Ok((key, title)) = name_and_label(&mut line.cursor().after("rule").unwrap_or(line.cursor()), "") else {
            return;
        };
        let prefix = format!("rules.{key}.");
        let own = |(name, it): (&Name, &Property)| Some((name.strip_prefix(&prefix)?.into(), name.clone(), it.clone()));
        self.scope.parameters = self.vocabulary.settings.iter().filter_map(own).collect();
        let (first, first_change) = (self.rule.triggers.len(), self.rule.changes.len());
        self.declare_steps(&line.block);
        for inner in line.block.iter().filter(|inner| !RULE_DETAILS.contains(&inner.keyword())) {
            match inner.keyword() {
                word if glossary::of(Topic::Game).any(|entry| entry.word() == word) => {
                    self.faults.push(inner.span().fault("This belongs to the whole game. Move it to the left margin."));
                }
                _ => self.read_triggers(std::slice::from_ref(inner), Some(&title.as_str().into())),
            }
        }
        self.rule.triggers[first..].iter_mut().for_each(|it| it.is_on = Expr::Setting(format!("rules.{key}").into()));
        // A step may be taken from anywhere, so what it changes may change with the rule off.
        if line.block.iter().all(|inner| inner.keyword() != "to" && inner.keyword() != "action") {
            self.rule.changes[first_change..].iter_mut().for_each(|it| it.switch = Some(format!("rules.{key}").into()));
        }
        self.scope.parameters.clear();
    }
}

impl GameFile {
    /// The property that tells whether a formula is left off a sheet, or with true, off its short line.
    pub fn hiding(formula: &str, from_the_line: bool) -> String {
        format!("game/hides/{formula}/{from_the_line}")
    }

    /// The event in which a fighter finds its place in the turn order.
    pub fn order_event() -> Event {
        Event::new("A fighter, or a side's first, finds its place in the turn order.").changeable(
            "rank",
            Type::Number,
            "The higher goes first.",
        )
    }
}
