//! Expressions, from the loosest binding to the tightest.

use super::{Read, Reader, Typed};
use crate::engine::language::checked::{Expr, Operator, Type};
use crate::engine::language::fault::Span;
use crate::engine::language::limits::{DEEPEST_NESTING, MOST_DICE, MOST_SIDES};
use crate::engine::language::syntax::{Cursor, Token};

const DICE: &str = "2d6, (skill)d6 or d(size)";

impl Reader<'_> {
    pub(super) fn expression_of(&mut self, ty: Type, cursor: &mut Cursor<'_>) -> Read<Expr> {
        self.part_of(ty, cursor, Self::expression)
    }

    pub(super) fn part_of(
        &mut self,
        ty: Type,
        cursor: &mut Cursor<'_>,
        read: fn(&mut Self, &mut Cursor<'_>) -> Read<Typed>,
    ) -> Read<Expr> {
        let start = *cursor;
        read(self, cursor)?.of_type(ty, cursor.span_since(start))
    }

    /// An expression that is kept, which a list of words cannot be.
    pub(super) fn value(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let start = *cursor;
        match self.expression(cursor)? {
            list if list.ty == Type::Set => list.of_type(Type::Number, cursor.span_since(start)).map(Typed::number),
            value => Ok(value),
        }
    }

    pub(super) fn expression(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        self.nested(cursor, |reader, cursor| {
            if !cursor.take("if") {
                return reader.either(cursor);
            }
            const EXAMPLE: &str = "if wounded then 2 else 0";
            let test = reader.expression_of(Type::Truth, cursor)?;
            cursor.require("then", EXAMPLE)?;
            let yes = reader.value(cursor)?;
            cursor.require("else", EXAMPLE)?;
            // A chain of else-ifs is no nesting to a reader.
            reader.nesting -= 1;
            let no = reader.expression_of(yes.ty, cursor);
            reader.nesting += 1;
            Ok(Typed::new(test.choose(yes.expr, no?), yes.ty))
        })
    }

    fn nested(&mut self, cursor: &mut Cursor<'_>, read: fn(&mut Self, &mut Cursor<'_>) -> Read<Typed>) -> Read<Typed> {
        if self.nesting > DEEPEST_NESTING {
            return Err(cursor.span().fault(format!("This is nested too deeply. Keep to {DEEPEST_NESTING} levels.")));
        }
        self.nesting += 1;
        let value = read(self, cursor);
        self.nesting -= 1;
        value
    }

    fn either(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        self.chain(cursor, Type::Truth, &[("or", ())], Self::both, |left, (), right| left.choose(Expr::YES, right))
    }

    fn both(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        self.chain(cursor, Type::Truth, &[("and", ())], Self::negation, |left, (), right| left.choose(right, Expr::NO))
    }

    fn negation(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        if !cursor.take("not") {
            return self.comparison(cursor);
        }
        let denied = self.part_of(Type::Truth, cursor, |reader, cursor| reader.nested(cursor, Self::negation))?;
        Ok(Typed::truth(denied.negated()))
    }

    fn comparison(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let start = *cursor;
        let left = self.sum(cursor)?;
        let span = cursor.span_since(start);
        let orders = [
            ("<", (Operator::Less, false)),
            ("<=", (Operator::AtMost, false)),
            (">", (Operator::Less, true)),
            (">=", (Operator::AtMost, true)),
        ];
        if let Some((operator, is_turned)) = cursor.choose(&orders) {
            let (left, right) = (left.of_type(Type::Number, span)?, self.part_of(Type::Number, cursor, Self::sum)?);
            return Ok(Typed::truth(if is_turned { right.with(operator, left) } else { left.with(operator, right) }));
        }
        if let Some(operator) = cursor.choose(&[("==", Operator::Equal), ("!=", Operator::Unequal)]) {
            if left.ty == Type::Set {
                return left.of_type(Type::Word, span).map(Typed::truth);
            }
            let right = self.match_for(&left, cursor, Self::sum)?;
            return Ok(Typed::truth(left.expr.with(operator, right)));
        }
        if cursor.sees("=") {
            return Err(cursor.span().fault("Compare with ==, or change a value with becomes."));
        }
        if let Some(holds) = cursor.choose(&[("is not", false), ("is", true)]) {
            let start = *cursor;
            let name = cursor.path("foe is shaken")?;
            let span = cursor.span_since(start);
            let test = self.member(left, &name, span)?.of_type(Type::Truth, span)?;
            return Ok(Typed::truth(if holds { test } else { test.negated() }));
        }
        if cursor.take("has") { self.membership(left, span, cursor) } else { Ok(left) }
    }

    /// A value of the same sort as `other`, and one of its words if it has fixed ones.
    pub(super) fn match_for(
        &mut self,
        other: &Typed,
        cursor: &mut Cursor<'_>,
        read: fn(&mut Self, &mut Cursor<'_>) -> Read<Typed>,
    ) -> Read<Expr> {
        let start = *cursor;
        if other.ty == Type::Word && cursor.take("none") {
            return Ok(Expr::Word("none".into()));
        }
        match self.part_of(other.ty, cursor, read)? {
            Expr::Word(word) => self.word_for(other.property.as_ref(), &word, cursor.span_since(start)).map(Expr::Word),
            value => Ok(value),
        }
    }

    fn membership(&mut self, list: Typed, span: Span, cursor: &mut Cursor<'_>) -> Read<Typed> {
        const EXAMPLE: &str = "foe.tags has \"undead\"";
        let word_span = cursor.span();
        let word = cursor.required_text(EXAMPLE)?;
        let word = self.word_for(list.property.as_ref(), word, word_span)?;
        match (list.ty, list.expr) {
            (Type::Set, Expr::Property(who, name)) => Ok(Typed::truth(self.vocabulary.has(&who, &name, &word))),
            (Type::Set, Expr::Setting(name)) => Ok(Typed::truth(Expr::Setting(format!("{name} has {word}").into()))),
            (Type::Faulty, expr) => Ok(Typed::truth(expr)),
            _ => Err(span.fault(format!("Only a list of words has anything. Write it like: {EXAMPLE}"))),
        }
    }

    pub(super) fn sum(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        self.chain(cursor, Type::Number, &[("+", Operator::Add), ("-", Operator::Subtract)], Self::product, Expr::with)
    }

    pub(super) fn product(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let operators = [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(cursor, Type::Number, &operators, Self::signed, Expr::with)
    }

    fn chain<T: Copy>(
        &mut self,
        cursor: &mut Cursor<'_>,
        ty: Type,
        operators: &[(&str, T)],
        operand: fn(&mut Self, &mut Cursor<'_>) -> Read<Typed>,
        join: fn(Expr, T, Expr) -> Expr,
    ) -> Read<Typed> {
        let start = *cursor;
        let mut left = operand(self, cursor)?;
        let span = cursor.span_since(start);
        while let Some(operator) = cursor.choose(operators) {
            left = Typed::new(join(left.of_type(ty, span)?, operator, self.part_of(ty, cursor, operand)?), ty);
        }
        Ok(left)
    }

    fn signed(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let Some(operator) = cursor.choose(&[("-", Operator::Subtract), ("+", Operator::Add)]) else {
            return self.dice(cursor);
        };
        let value = self.part_of(Type::Number, cursor, |reader, cursor| reader.nested(cursor, Self::signed))?;
        Ok(Typed::number(Expr::Number(0).with(operator, value)))
    }

    fn dice(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let start = *cursor;
        let count = if cursor.peek() == Some(&Token::Die) { Typed::number(Expr::YES) } else { self.atom(cursor)? };
        if cursor.peek() != Some(&Token::Die) {
            return Ok(count);
        }
        let count = count.of_type(Type::Number, cursor.span_since(start))?;
        cursor.skip();
        let mut dice = Expr::dice(count, self.part_of(Type::Number, cursor, Self::atom)?);
        let is_outside = |part: &Expr, least, most| matches!(part, Expr::Number(it) if !(least..=most).contains(it));
        if is_outside(&dice.count, 0, MOST_DICE) || is_outside(&dice.sides, 1, MOST_SIDES) {
            let message = format!("Roll at most {MOST_DICE} dice, of 1 to {MOST_SIDES} sides, like {DICE}.");
            return Err(cursor.span_since(start).fault(message));
        }
        loop {
            if cursor.take("exploding") {
                dice.explodes = true;
            } else if let Some(way) =
                cursor.choose(&[("keep highest", Operator::Add), ("keep lowest", Operator::Subtract)])
            {
                let is_counted = matches!(cursor.peek(), Some(Token::Number(_) | Token::Sign("(")));
                let kept = if is_counted { self.part_of(Type::Number, cursor, Self::atom)? } else { Expr::YES };
                dice.keep = Some(Expr::Number(0).with(way, kept.with(Operator::Max, Expr::YES)));
            } else if cursor.take("rerolling") {
                dice.reroll = Some(self.part_of(Type::Number, cursor, Self::atom)?);
            } else if cursor.take("counting") {
                dice.counting = Some(self.part_of(Type::Number, cursor, Self::atom)?);
            } else {
                return Ok(Typed::number(Expr::Dice(Box::new(dice))));
            }
        }
    }

    pub(super) fn atom(&mut self, cursor: &mut Cursor<'_>) -> Read<Typed> {
        let (start, unnamed_before) = (*cursor, self.unnamed_fighters);
        let value = match cursor.peek() {
            Some(Token::Number(_)) => return cursor.number("3").map(|number| Typed::number(Expr::Number(number))),
            Some(Token::Text(text)) => {
                cursor.skip();
                return Ok(Typed::new(Expr::Word(text.as_str().into()), Type::Word));
            }
            Some(Token::Sign("(")) => {
                cursor.skip();
                let inner = self.expression(cursor)?;
                cursor.require(")", "(dex + 1) * 2").map(|()| inner)?
            }
            Some(Token::Name(name)) if name == "if" => return self.expression(cursor),
            Some(Token::Name(_)) => {
                let path = cursor.path("foe.armor")?;
                let span = cursor.span_since(start);
                if cursor.is_joined() && cursor.take("(") {
                    self.call(&path, span, cursor)?
                } else {
                    self.resolve(&path, span)?
                }
            }
            _ => return Err(cursor.lacks("A value", "3, dex + 1 or 2d6")),
        };
        if !cursor.take(".") {
            return Ok(value);
        }
        let path = cursor.path("first(foes).armor")?;
        let (span, is_random) = (cursor.span_since(start), self.rolls_dice(&value.expr));
        let member = self.member(value, &path, span)?;
        // Dice and lists find their fighter several times over, which must give the same one and must not multiply.
        let is_compound = member.ty == Type::Set || !matches!(member.expr, Expr::Property(..) | Expr::IsStanding(_));
        if is_compound && (is_random || self.unnamed_fighters > unnamed_before) {
            return Err(span.fault("Name this fighter first, like: let victim = random(foes)"));
        }
        self.unnamed_fighters += 1;
        Ok(member)
    }
}
