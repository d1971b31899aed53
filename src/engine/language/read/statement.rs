//! Blocks, and the lines that steer them.

use super::names::new_name;
use super::{Read, Reader};
use crate::engine::language::checked::{Expr, Statement, Type};
use crate::engine::language::limits::{MOST_REPEATS, MOST_TURNS};
use crate::engine::language::syntax::{Cursor, Line};

/// An `else if` nests in the one before it, so a chain needs a limit of its own.
const MOST_BRANCHES: usize = 40;

impl Reader<'_> {
    /// The block under `heading`, whose names end with it.
    pub(super) fn block(&mut self, heading: &Line) -> Vec<Statement> {
        let depth = self.scope.locals.len();
        let statements = self.open_block(heading);
        self.scope.locals.truncate(depth);
        statements
    }

    pub(super) fn open_block(&mut self, heading: &Line) -> Vec<Statement> {
        self.note_scope(heading);
        if heading.block.is_empty() && self.faults.iter().all(|fault| fault.line != heading.span().line) {
            self.faults.push(heading.span().fault("Nothing happens here. Put what does on the next line, indented."));
        }
        let mut statements = Vec::new();
        let mut lines = &heading.block[..];
        while let [line, rest @ ..] = lines {
            self.note_scope(line);
            let elses = rest.iter().take_while(|next| line.keyword() == "if" && next.keyword() == "else").count();
            statements.extend(match line.keyword() {
                "if" => self.branches(&lines[..=elses]),
                "repeat" | "for" => self.repetition(line),
                _ => self.simple(line),
            });
            lines = &rest[elses..];
        }
        statements
    }

    fn branches(&mut self, lines: &[Line]) -> Option<Statement> {
        const EXAMPLE: &str = "if margin >= 3, with what follows indented on the next line";
        let mut branches = Vec::new();
        for (place, line) in lines.iter().enumerate() {
            let test = self.attempt(line, |reader| {
                let mut cursor = line.cursor();
                cursor.take("else");
                if place == MOST_BRANCHES {
                    return Err(line.span().fault(format!("Keep to {MOST_BRANCHES} branches, or use a table.")));
                }
                let test = match cursor.take("if") {
                    true => reader.expression_of(Type::Truth, &mut cursor)?,
                    false if place + 1 == lines.len() => Expr::YES,
                    false => return Err(line.span().fault("Another else follows this one. Give this one an if.")),
                };
                cursor.take("then");
                cursor.end(EXAMPLE).map(|()| test)
            });
            let body = self.block(line);
            branches.extend(test.filter(|_| place < MOST_BRANCHES).map(|test| (test, body)));
        }
        branches
            .into_iter()
            .rfold(None, |rest, (test, body)| Some(Statement::If(test, body, rest.into_iter().collect())))
    }

    fn repetition(&mut self, line: &Line) -> Option<Statement> {
        let depth = self.scope.locals.len();
        let heading = self.attempt(line, |reader| reader.loop_heading(&mut line.cursor()));
        let outer = self.scope.turns;
        if let Some(Statement::Repeat(Expr::Number(times), _)) = heading {
            self.scope.turns = outer.max(1) * i64::from(times.max(1));
        }
        let body = self.block(line);
        self.scope.locals.truncate(depth);
        self.scope.turns = outer;
        match heading? {
            Statement::Repeat(times, _) => Some(Statement::Repeat(times, body)),
            Statement::Each(group, _) => Some(Statement::Each(group, body)),
            other => Some(other),
        }
    }

    fn loop_heading(&mut self, cursor: &mut Cursor<'_>) -> Read<Statement> {
        if cursor.take("repeat") {
            let span = cursor.span();
            let times = self.expression_of(Type::Number, cursor)?;
            if matches!(times, Expr::Number(times) if times > MOST_REPEATS) {
                return Err(span.fault(format!("Repeat at most {MOST_REPEATS} times.")));
            }
            if matches!(times, Expr::Number(times) if self.scope.turns * i64::from(times) > MOST_TURNS) {
                let message =
                    format!("With the repeats around it, this is over {MOST_TURNS} times. Repeat less often.");
                return Err(span.fault(message));
            }
            cursor.take("times");
            return cursor.end("repeat 3").map(|()| Statement::Repeat(times, Vec::new()));
        }
        const EXAMPLE: &str = "for each friend in allies where friend.standing";
        cursor.require("for each", EXAMPLE)?;
        let member = new_name(cursor, EXAMPLE)?;
        cursor.require("in", EXAMPLE)?;
        let group = self.group(member, EXAMPLE, cursor)?;
        cursor.end(EXAMPLE).map(|()| Statement::Each(group, Vec::new()))
    }

    fn simple(&mut self, line: &Line) -> Option<Statement> {
        let statement = self.attempt(line, |reader| {
            let mut cursor = line.cursor();
            match line.keyword() {
                "let" => reader.naming(&mut cursor),
                "else" => Err(line.span().fault("This has no if. Put it right under one, at the same indentation.")),
                _ => reader.effect(&mut cursor),
            }
        });
        self.note_scope(line);
        if let (Some(_), Some(stray)) = (&statement, line.block.iter().find(|inner| inner.keyword() != "about")) {
            self.faults.push(stray.span().fault("This is indented under a line that takes no block. Move it left."));
        }
        statement
    }

    fn naming(&mut self, cursor: &mut Cursor<'_>) -> Read<Statement> {
        const EXAMPLE: &str = "let bonus = dex / 2";
        cursor.skip();
        let name = new_name(cursor, EXAMPLE)?;
        let value = cursor.require("=", EXAMPLE).and_then(|()| self.value(cursor));
        let place = self.add_local(name, value.as_ref().map_or(Type::Faulty, |value| value.ty), true);
        let value = value?;
        cursor.end(EXAMPLE).map(|()| Statement::Let(place, value.expr))
    }
}
