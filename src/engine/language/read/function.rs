//! Calls that give a value: sums over groups, questions about dice, and a designer's own functions.

use super::{Read, Reader, Typed};
use crate::engine::language::checked::{Expr, FaceQuery, Gathering, Group, Operator, Type, Whose};
use crate::engine::language::fault::Span;
use crate::engine::language::glossary::{self, Topic};
use crate::engine::language::syntax::Cursor;
use crate::engine::names::{self, counted};

impl Reader<'_> {
    /// The cursor stands after the opening bracket.
    pub(super) fn call(&mut self, name: &str, span: Span, cursor: &mut Cursor<'_>) -> Read<Typed> {
        if let Some((full, function)) = self.own_or_shared(name, &self.rule.functions, &self.vocabulary.functions) {
            let arguments = self.arguments(name, &function.parameters, cursor)?;
            return Ok(Typed::new(Expr::Function(full, arguments), function.ty));
        }
        let Some(entry) = glossary::of(Topic::Function).find(|entry| entry.word() == name) else {
            let own = self.rule.functions.keys().chain(self.vocabulary.functions.keys());
            let own = own.map(|name| name.rsplit('/').next().unwrap_or_default());
            let known = glossary::of(Topic::Function).map(|entry| -> &str { entry.word() }).chain(own);
            return Err(span.fault(names::unknown("function", name, known)));
        };
        let value = match name {
            "count" | "any" | "sum" | "highest" | "lowest" | "first" | "random" => {
                self.gathering(name, entry.usage, cursor)?
            }
            _ => self.of_numbers(name, entry.usage, span, cursor)?,
        };
        cursor.require(")", entry.usage).map(|()| value)
    }

    /// Something that this rule declares, or else that the game does, with its full name.
    pub(super) fn own_or_shared<T: Clone>(
        &self,
        name: &str,
        own: &indexmap::IndexMap<super::Name, T>,
        shared: &indexmap::IndexMap<super::Name, T>,
    ) -> Option<(super::Name, T)> {
        let found = own.get_key_value(&self.full_name(name)).or_else(|| shared.get_key_value(name));
        found.map(|(name, it)| (name.clone(), it.clone()))
    }

    /// Reads up to and with the closing bracket.
    pub(super) fn arguments(&mut self, name: &str, types: &[Type], cursor: &mut Cursor<'_>) -> Read<Vec<Expr>> {
        let example = format!("{name}(…), with {} in the brackets", counted(types.len() as u32, "value"));
        let mut arguments = Vec::new();
        for &ty in types {
            if !arguments.is_empty() {
                cursor.require(",", &example)?;
            }
            arguments.push(self.expression_of(ty, cursor)?);
        }
        cursor.require(")", &example).map(|()| arguments)
    }

    fn of_numbers(&mut self, name: &str, usage: &str, span: Span, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let mut numbers = Vec::new();
        while !cursor.sees(")") && (numbers.is_empty() || cursor.take(",")) {
            numbers.push(self.expression_of(Type::Number, cursor)?);
        }
        let mut faces = |query, from: &Expr, to: &Expr| {
            self.rule.looks_at_faces = true;
            Expr::Faces(query, Box::new([from.clone(), to.clone()]))
        };
        let all =
            |operator| numbers.iter().cloned().reduce(|left, right| left.with(operator, right)).unwrap_or(Expr::NO);
        Ok(Typed::number(match (name, &numbers[..]) {
            ("min", [_, _, ..]) => all(Operator::Min),
            ("max", [_, _, ..]) => all(Operator::Max),
            ("floor", [number]) => number.clone(),
            ("abs", [number]) => Expr::Distance(Box::new(number.clone())),
            ("showing", [face]) => faces(FaceQuery::Face, face, &Expr::NO),
            ("showing", [from, to]) => faces(FaceQuery::Showing, from, to),
            ("die", [place]) => faces(FaceQuery::Nth, place, &Expr::NO),
            ("highest_die", []) => faces(FaceQuery::Highest, &Expr::NO, &Expr::NO),
            ("lowest_die", []) => faces(FaceQuery::Lowest, &Expr::NO, &Expr::NO),
            ("matching_dice", []) => faces(FaceQuery::Matching, &Expr::NO, &Expr::NO),
            _ => return Err(span.fault(format!("This has the wrong number of values. Write it like: {usage}"))),
        }))
    }

    fn gathering(&mut self, name: &str, usage: &str, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let depth = self.scope.locals.len();
        let read = self.group("it", usage, cursor).and_then(|group| match name {
            "sum" | "highest" | "lowest" => {
                cursor.require(",", usage)?;
                Ok((group, self.expression_of(Type::Number, cursor)?))
            }
            _ => Ok((group, Expr::YES)),
        });
        self.scope.locals.truncate(depth);
        let (group, value) = read?;
        let gather = |how| Expr::Gather(how, Box::new(group), Box::new(value));
        Ok(match name {
            "count" | "sum" => Typed::number(gather(Gathering::Sum)),
            "any" => Typed::truth(gather(Gathering::Sum).with(Operator::Min, Expr::YES)),
            "highest" | "first" => Typed::new(gather(Gathering::Highest), Type::Fighter),
            "lowest" => Typed::new(gather(Gathering::Lowest), Type::Fighter),
            _ => Typed::new(gather(Gathering::Random), Type::Fighter),
        })
    }

    /// Reads `foes where …`, and leaves `member` in scope.
    pub(super) fn group(&mut self, member: &str, example: &str, cursor: &mut Cursor<'_>) -> Read<Group> {
        let member = self.add_local(member, Type::Fighter, false);
        let whose = cursor.choose(&[("foes", Whose::Foes), ("allies", Whose::Allies)]);
        let whose = whose.ok_or_else(|| cursor.lacks("\"foes\" or \"allies\"", example))?;
        let filter = if cursor.take("where") { self.expression_of(Type::Truth, cursor)? } else { Expr::YES };
        Ok(Group { whose, member, filter })
    }
}
