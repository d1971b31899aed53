//! Named rolls. Each is an event, with its own line in logs and its own row in results.

use super::declaration::about;
use super::names::new_name;
use super::{Read, Reader};
use crate::engine::language::checked::{Expr, Gathering, Name, Operator, Roll, Statement, Type};
use crate::engine::language::syntax::{Cursor, Line};
use crate::engine::language::vocabulary::{Event, RollValue, Source};
use crate::engine::names::{quoted, title_for};

type Modifiers = Vec<(Name, Expr)>;

const EXAMPLE: &str = "roll to_hit \"To hit\" = d20 + attack against foe.ac";

impl Reader<'_> {
    /// Makes an event of every roll in these lines, so that a trigger may stand above the roll that it meets.
    pub(super) fn declare_rolls(&mut self, lines: &[Line]) {
        let mut declare = |line: &Line| {
            let mut cursor = line.cursor();
            let is_roll = cursor.take("roll") || (cursor.path("").is_ok() && cursor.take("rolls"));
            let Some(name) = cursor.name("").ok().filter(|&name| is_roll && name != "again") else { return };
            let label = cursor.text();
            let is_judged = line.words.iter().any(|word| matches!(word.name(), Some("against" | "under")));
            let help = match about(line) {
                "" => format!("The roll \"{}\".", label.map_or_else(|| title_for(name), str::to_owned)),
                text => text.to_owned(),
            };
            let is_written = self.is_written_roll(name);
            let event = self.vocabulary.to_mut().events.entry(name.into());
            if !is_written && matches!(event, indexmap::map::Entry::Occupied(_)) {
                return;
            }
            event.or_insert_with(|| Event::roll(&help, false)).is_judged |= is_judged;
            let known = self.vocabulary.rolls.get(name).cloned().unwrap_or_else(|| (title_for(name).into(), false));
            let known = self.rule.rolls.entry(name.into()).or_insert(known);
            known.1 |= is_judged;
            if let Some(label) = label {
                known.0 = label.into();
            }
        };
        lines.iter().for_each(|line| line.walk(&mut declare));
    }

    /// The cursor stands at the roll's name.
    pub(super) fn roll(&mut self, roller: Expr, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let values = self.scope.locals.len();
        (0..RollValue::COUNT).for_each(|_| _ = self.add_local("", Type::Number, false));
        let roll = self.roll_line(roller, values, cursor);
        // Also after a fault, so that the lines below it are judged on their own.
        self.name_values(values, roll.as_ref().map_or(true, |roll| roll.needed.is_some()));
        self.scope.locals[values + RollValue::Advantage as usize].name = "".into();
        roll.map(|roll| Statement::Roll(Box::new(roll)))
    }

    fn name_values(&mut self, values: usize, is_judged: bool) {
        for (value, name, ty, _) in RollValue::READ {
            if matches!(value, RollValue::Natural | RollValue::Total) || (is_judged && value != RollValue::Made) {
                let local = &mut self.scope.locals[values + value as usize];
                (local.name, local.ty) = (name.into(), ty);
            }
        }
    }

    fn roll_line(&mut self, roller: Expr, values: usize, cursor: &mut Cursor<'_>) -> Read<Roll> {
        let span = cursor.span();
        let name = new_name(cursor, EXAMPLE)?;
        if !self.is_written_roll(name) {
            return Err(span.fault(format!("The game has an event called {}. Choose another name.", quoted(name))));
        }
        cursor.text();
        cursor.require("=", EXAMPLE)?;
        // While the dice are read, the place of advantage holds advantage less disadvantage.
        self.scope.locals[values + RollValue::Advantage as usize].name = "edge".into();
        self.scope.locals[values + RollValue::Needed as usize].name = "needed".into();
        let start = *cursor;
        let (dice, dice_name, modifiers) = self.terms(cursor)?;
        self.scope.locals[values + RollValue::Needed as usize].name = "".into();
        let minds_the_edge = cursor.names_since(start).any(|name| name == "edge");
        let needed = match cursor.choose(&[("against", false), ("under", true)]) {
            Some(is_under) => Some((self.part_of(Type::Number, cursor, Self::sum)?, is_under)),
            None => None,
        };
        let is_aimed = cursor.names_since(start).any(|name| name == "foe") && matches!(roller, Expr::Me);
        self.name_values(values, needed.is_some());
        let (always, never) = (Expr::NO, Expr::NO);
        let mut roll = Roll {
            name: name.into(),
            roller,
            values,
            dice,
            dice_name,
            is_counted: true,
            modifiers,
            needed,
            always,
            never,
            minds_the_edge,
            is_aimed,
            is_quiet: false,
        };
        loop {
            if roll.needed.is_some() && cursor.option("always if") {
                roll.always = self.expression_of(Type::Truth, cursor)?;
            } else if roll.needed.is_some() && cursor.option("never if") {
                roll.never = self.expression_of(Type::Truth, cursor)?;
            } else if cursor.option("not counted") {
                roll.is_counted = false;
            } else if cursor.option("quietly") {
                roll.is_quiet = true;
            } else {
                return cursor.end(EXAMPLE).map(|()| roll);
            }
        }
    }

    /// The sum of the terms that roll dice with the first one's name, and the others under their names.
    fn terms(&mut self, cursor: &mut Cursor<'_>) -> Read<(Expr, Name, Modifiers)> {
        let (mut dice, mut dice_name, mut modifiers) = (None::<Expr>, Name::from(""), Vec::new());
        let mut sign = Some(Operator::Add);
        while let Some(operator) = sign {
            let start = *cursor;
            let term = self.part_of(Type::Number, cursor, Self::product)?;
            let is_late = cursor.names_since(start).any(|name| name == "edge" || name == "needed");
            let written = cursor.text_since(start).replace(['_', '.'], " ");
            let name =
                if cursor.take("as") { cursor.required_text("d20 + 2 as \"flanking\"")?.to_owned() } else { written };
            // A field's flat part is no part of what its dice show.
            let (term, flat) = match term {
                Expr::Binary(Operator::Add, parts) if matches!(&parts[1], Expr::Property(_, it) if it.ends_with("#flat")) =>
                {
                    let [dice, flat] = *parts;
                    (dice, Some(flat))
                }
                term => (term, None),
            };
            modifiers.extend(flat.map(|flat| (name.as_str().into(), Expr::NO.with(operator, flat))));
            match dice {
                _ if !is_late && !self.rolls_dice(&term) => {
                    let name =
                        if matches!(term, Expr::Number(_)) && name.parse::<i32>().is_ok() { "flat" } else { &name };
                    modifiers.push((name.into(), Expr::NO.with(operator, term)));
                }
                None if operator == Operator::Add => (dice, dice_name) = (Some(term), name.into()),
                _ => dice = Some(dice.unwrap_or(Expr::NO).with(operator, term)),
            }
            sign = cursor.choose(&[("+", Operator::Add), ("-", Operator::Subtract)]);
        }
        Ok((dice.unwrap_or(Expr::NO), dice_name, modifiers))
    }

    pub(super) fn rolls_dice(&self, expr: &Expr) -> bool {
        let any = |parts: &[Expr]| parts.iter().any(|part| self.rolls_dice(part));
        match expr {
            Expr::Dice(_) | Expr::Gather(Gathering::Random, ..) => true,
            Expr::Binary(_, parts) | Expr::Faces(_, parts) => any(&**parts),
            Expr::If(parts) => any(&**parts),
            Expr::Distance(inner) | Expr::IsStanding(inner) => self.rolls_dice(inner),
            Expr::Gather(_, group, value) => self.rolls_dice(&group.filter) || self.rolls_dice(value),
            Expr::Function(name, arguments) => {
                let function = self.rule.functions.get(name).or_else(|| self.vocabulary.functions.get(name));
                function.is_some_and(|it| it.rolls_dice) || any(arguments)
            }
            Expr::Property(who, name) => {
                let source = self.vocabulary.properties.get(name).map(|it| &it.source);
                matches!(source, Some(Source::Derived(_, true))) || self.rolls_dice(who)
            }
            _ => false,
        }
    }
}
