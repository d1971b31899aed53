//! The names that a rule brings: parameters, conditions, counters, functions, tables and steps.

use std::sync::Arc;

use super::field::{PARAMETER_WORDS, read_field};
use super::names::new_name;
use super::{Read, Reader};
use crate::engine::language::VERSION;
use crate::engine::language::checked::{Expr, Function, Name, Operator, Step, Timing, Type, Whose};
use crate::engine::language::fault::Span;
use crate::engine::language::syntax::{Cursor, Line};
use crate::engine::language::vocabulary::{Event, Property, Source};
use crate::engine::names::{quoted, title_for};

const MOST_ROWS: usize = 100;
const MOST_ARGUMENTS: usize = 12;

impl Reader<'_> {
    pub(super) fn declare_names(&mut self, lines: &[Line]) {
        self.declare_rolls(lines);
        for line in lines {
            self.attempt(line, |reader| reader.plain_declaration(line));
        }
        for line in lines {
            self.attempt(line, |reader| reader.worked_declaration(line));
        }
    }

    /// One that holds no expression, and so may be used above it.
    pub(super) fn plain_declaration(&mut self, line: &Line) -> Read<()> {
        let mut cursor = line.cursor();
        cursor.skip();
        let span = cursor.span();
        match line.keyword() {
            "about" => cursor.required_text("about \"What it does.\"").and_then(|_| cursor.end("about \"…\"")),
            "priority" => {
                self.rule.priority = cursor.number("priority 10")?.clamp(-999, 999);
                cursor.end("priority 10")
            }
            "language" => match cursor.number("language 1")? {
                1..=VERSION => cursor.end("language 1"),
                _ => Err(span.fault(format!("This program knows version {VERSION} of the language. Update it."))),
            },
            "condition" => {
                const EXAMPLE: &str = "condition shaken \"Shaken\"";
                let (name, label) = name_and_label(&mut cursor, EXAMPLE)?;
                self.declare(name, Property::new(Type::Truth, &label, about(line)).from(Source::Condition), span)?;
                cursor.end(EXAMPLE)
            }
            word if PARAMETER_WORDS.contains(&word) => {
                let field = read_field(line)?.field;
                let full: Name = format!("{}/parameters/{}", self.owner, field.key).into();
                if self.rule.parameters.insert(full.clone(), field.default.clone()).is_some() {
                    return Err(span.fault(format!("{} is declared twice. Rename one.", quoted(&field.key))));
                }
                self.scope.parameters.extend(Property::of_field(&field).map(|it| (field.key.into(), full, it)));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// One that holds an expression, which can use only what stands above it. So nothing can recurse.
    pub(super) fn worked_declaration(&mut self, line: &Line) -> Read<()> {
        let mut cursor = line.cursor();
        cursor.skip();
        self.note_scope(line);
        let read = match line.keyword() {
            "counter" => self.counter(line, &mut cursor),
            "define" => self.definition(line, &mut cursor),
            "table" => self.table(line, &mut cursor),
            _ => Ok(()),
        };
        self.scope.locals.clear();
        read
    }

    pub(super) fn declare(&mut self, name: &str, property: Property, span: Span) -> Read<Name> {
        let mut full = self.full_name(name);
        match self.vocabulary.properties.get(&full).map(|it| (&it.source, &property.source)) {
            // A track takes over the name of the number that it starts from.
            Some((Source::Given | Source::Alias(_), Source::Track(..))) => full = format!("track/{name}").into(),
            Some(_) => return Err(span.fault(format!("{} is declared twice. Rename one.", quoted(name)))),
            None => {}
        }
        let properties = &mut self.vocabulary.to_mut().properties;
        properties.insert(name.into(), property.clone().from(Source::Alias(full.clone())));
        properties.insert(full.clone(), property.clone());
        self.rule.properties.insert(full.clone(), property);
        Ok(full)
    }

    fn counter(&mut self, line: &Line, cursor: &mut Cursor<'_>) -> Read<()> {
        const EXAMPLE: &str = "counter rage \"Rage\" = 0";
        let span = cursor.span();
        let name = new_name(cursor, EXAMPLE)?;
        let label = cursor.text();
        let start = if cursor.take("=") { self.value(cursor) } else { Ok(super::Typed::number(Expr::NO)) };
        let (ty, expr) = start.as_ref().map_or((Type::Faulty, Expr::NO), |start| (start.ty, start.expr.clone()));
        let counter = Property::new(ty, label.unwrap_or(&title_for(name)), about(line)).changeable();
        self.declare(name, counter.from(Source::Counter(Arc::new(expr), label.is_some())), span)?;
        start.and_then(|_| cursor.end(EXAMPLE))
    }

    pub(super) fn definition(&mut self, line: &Line, cursor: &mut Cursor<'_>) -> Read<()> {
        const EXAMPLE: &str = "define bloodied = hp * 2 <= hp.start, or define half(n) = n / 2";
        let span = cursor.span();
        let name = new_name(cursor, EXAMPLE)?;
        let parameters = if cursor.take("(") { Some(parameters(cursor)?) } else { None };
        let label = cursor.text().map_or_else(|| title_for(name), str::to_owned);
        parameters.iter().flatten().for_each(|&(name, ty)| _ = self.add_local(name, ty, false));
        let value = cursor.require("=", EXAMPLE).and_then(|()| self.value(cursor));
        let (ty, body) = value.as_ref().map_or((Type::Faulty, Expr::NO), |value| (value.ty, value.expr.clone()));
        match parameters {
            Some(parameters) => self.function(name, parameters.iter().map(|it| it.1).collect(), ty, body, span)?,
            None => {
                let rolls_dice = self.rolls_dice(&body);
                let derived = Property::new(ty, &label, about(line)).from(Source::Derived(Arc::new(body), rolls_dice));
                self.declare(name, Property { can_change: !rolls_dice, ..derived }, span)?;
            }
        }
        value.and_then(|_| cursor.end(EXAMPLE))
    }

    fn function(&mut self, name: &str, parameters: Vec<Type>, ty: Type, body: Expr, span: Span) -> Read<()> {
        let function = Function { parameters, ty, rolls_dice: self.rolls_dice(&body), body };
        match self.rule.functions.entry(self.full_name(name)) {
            indexmap::map::Entry::Occupied(_) => {
                Err(span.fault(format!("{} is declared twice. Rename one.", quoted(name))))
            }
            free => {
                free.or_insert(Arc::new(function));
                Ok(())
            }
        }
    }

    fn table(&mut self, line: &Line, cursor: &mut Cursor<'_>) -> Read<()> {
        const EXAMPLE: &str = "table damage_bonus, with rows like \"3 to 5: 1\" indented under it";
        let span = cursor.span();
        let name = new_name(cursor, EXAMPLE)?;
        cursor.end(EXAMPLE)?;
        if !(1..=MOST_ROWS).contains(&line.block.len()) {
            return Err(span.fault(format!("A table has 1 to {MOST_ROWS} rows. Write it like: {EXAMPLE}")));
        }
        self.add_local("", Type::Number, false);
        let mut ty = None;
        let rows: Vec<(Expr, Expr)> = line
            .block
            .iter()
            .filter_map(|row| self.attempt(row, |reader| reader.row(&mut row.cursor(), &mut ty)))
            .collect();
        let missing = if ty == Some(Type::Fighter) { Expr::Nobody } else { Expr::NO };
        let body = rows.into_iter().rfold(missing, |rest, (test, value)| test.choose(value, rest));
        self.function(name, vec![Type::Number], ty.unwrap_or(Type::Faulty), body, span)
    }

    /// Its test and its value. The first row sets the table's type.
    fn row(&mut self, cursor: &mut Cursor<'_>, ty: &mut Option<Type>) -> Read<(Expr, Expr)> {
        const EXAMPLE: &str = "up to 2: 0, or 3 to 5: 1, or 6: 2, or 7 or more: 3, or else: 0";
        let (least, most) = if cursor.take("else") {
            (i32::MIN, i32::MAX)
        } else if cursor.take("up to") {
            (i32::MIN, cursor.number(EXAMPLE)?)
        } else {
            match cursor.number(EXAMPLE)? {
                least if cursor.take("or more") => (least, i32::MAX),
                least if cursor.take("to") => (least, cursor.number(EXAMPLE)?),
                only => (only, only),
            }
        };
        cursor.require(":", EXAMPLE)?;
        let start = *cursor;
        let value = self.value(cursor)?;
        let wanted = *ty.get_or_insert(value.ty);
        let value = value.of_type(wanted, cursor.span_since(start))?;
        let nearest = Expr::Local(0).with(Operator::Max, Expr::Number(least)).with(Operator::Min, Expr::Number(most));
        cursor.end(EXAMPLE).map(|()| (nearest.with(Operator::Equal, Expr::Local(0)), value))
    }

    /// A step can call only those above it.
    pub(super) fn declare_steps(&mut self, lines: &[Line]) {
        for line in lines.iter().filter(|line| ["to", "action"].contains(&line.keyword())) {
            self.attempt(line, |reader| reader.step(line));
            self.scope.event = None;
        }
    }

    fn step(&mut self, line: &Line) -> Read<()> {
        const EXAMPLE: &str = "to strike(amount), or action feint \"Feint\"";
        let mut cursor = line.cursor();
        cursor.skip();
        let span = cursor.span();
        let name = new_name(&mut cursor, EXAMPLE)?;
        let mut arguments = Vec::new();
        if line.keyword() == "to" {
            arguments = if cursor.take("(") { parameters(&mut cursor)? } else { arguments };
            cursor.end(EXAMPLE)?;
        }
        let full = self.full_name(name);
        if self.rule.steps.contains_key(&full) {
            return Err(span.fault(format!("{} is declared twice. Rename one.", quoted(name))));
        }
        let help = format!("The fighter takes the step \"{name}\".");
        let event =
            arguments.iter().fold(Event::new(&help).with_before(), |event, &(name, ty)| event.changeable(name, ty, ""));
        self.scope.event = Some((event.clone(), Timing::After, Whose::Own));
        let body = self.block(line);
        let is_event = !self.vocabulary.events.contains_key(name);
        if is_event {
            self.vocabulary.to_mut().events.insert(name.into(), event.cancellable());
        }
        let parameters = arguments.iter().map(|it| it.1).collect();
        self.rule.steps.insert(
            full.clone(),
            Arc::new(Step { event: is_event.then_some(full), is_action: line.keyword() == "action", parameters, body }),
        );
        Ok(())
    }
}

pub(super) fn name_and_label<'a>(cursor: &mut Cursor<'a>, example: &str) -> Read<(&'a str, String)> {
    let name = new_name(cursor, example)?;
    Ok((name, cursor.text().map_or_else(|| title_for(name), str::to_owned)))
}

/// The text of the `about` line under a declaration.
pub(super) fn about(line: &Line) -> &str {
    let text = |line| Line::cursor(line).after("about").and_then(|mut cursor| cursor.text());
    line.block.iter().find_map(text).unwrap_or_default()
}

/// Reads up to and with the closing bracket.
fn parameters<'a>(cursor: &mut Cursor<'a>) -> Read<Vec<(&'a str, Type)>> {
    const EXAMPLE: &str = "(amount, victim: fighter, critical: switch, kind: word)";
    let types = [("number", Type::Number), ("fighter", Type::Fighter), ("switch", Type::Truth), ("word", Type::Word)];
    let mut parameters = Vec::new();
    while !cursor.sees(")") && (parameters.is_empty() || cursor.take(",")) {
        if parameters.len() == MOST_ARGUMENTS {
            return Err(cursor.span().fault(format!("Keep to {MOST_ARGUMENTS} values.")));
        }
        let name = new_name(cursor, EXAMPLE)?;
        let ty = if cursor.take(":") { cursor.choose(&types) } else { Some(Type::Number) };
        parameters.push((name, ty.ok_or_else(|| cursor.lacks("A type", EXAMPLE))?));
    }
    cursor.require(")", EXAMPLE).map(|()| parameters)
}
