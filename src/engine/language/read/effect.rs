//! The lines that do something.

use super::names::new_name;
use super::{Read, Reader, Typed};
use crate::engine::language::Keep;
use crate::engine::language::checked::{Change, Clock, Expr, How, Operator, Piece, Place, Statement, Timing, Type};
use crate::engine::language::fault::{Fault, Span};
use crate::engine::language::glossary::{self, Topic};
use crate::engine::language::program::MEASURE_SIDE;
use crate::engine::language::syntax::{Cursor, Token, words_of};
use crate::engine::language::vocabulary::Source;
use crate::engine::log::Tone;
use crate::engine::names::{self, quoted, title_for};

const HOW: [(&str, How); 3] = [("gains", How::Gains), ("loses", How::Loses), ("becomes", How::Becomes)];

impl Reader<'_> {
    pub(super) fn effect(&mut self, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let start = *cursor;
        let mut ahead = start;
        let path = ahead.path("add 2, or foe.armor loses 1")?;
        let span = ahead.span_since(start);
        let known = glossary::of(Topic::Effect).find(|entry| entry.word() == path);
        *cursor = ahead;
        if let Some(how) = cursor.choose(&HOW) {
            let subject = self.resolve(&path, span)?;
            return self.change(&path, &subject, how, span, cursor);
        }
        let statement = match path.as_str() {
            "stop" => Statement::Stop,
            "add" | "advantage" | "disadvantage" | "succeed" | "fail" => self.on_the_roll(&path, span, cursor)?,
            "roll" if cursor.take("again") => self.on_the_roll("roll again", span, cursor)?,
            "roll" => return self.roll(Expr::Me, cursor),
            "cancel" => self.cancellation(span)?,
            "free" => self.free_action(cursor)?,
            "flee" => self.verb("flee", Expr::Me, Expr::NO, span, cursor)?,
            "count" => self.counting(cursor)?,
            "say" => self.saying(cursor)?,
            "is" => return self.condition_change(Expr::Me, span, cursor),
            "first" | "random" | "highest" | "lowest" if cursor.sees("(") && self.step_names().all(|it| it != path) => {
                let advice =
                    format!("Name this fighter on a line above, like: let victim = {path}(…). Then use that name.");
                return Err(span.fault(advice));
            }
            _ if cursor.take("(") => self.step_call(&path, span, cursor)?,
            _ => {
                let verbs = [("is", "is"), ("rolls", "rolls"), ("flees", "flee"), ("falls", "fall")];
                let Some(verb) = cursor.choose(&verbs) else { return Err(self.unknown_effect(&path, span, *cursor)) };
                let who = self.resolve(&path, span)?.of_type(Type::Fighter, span)?;
                match verb {
                    "is" => return self.condition_change(who, span, cursor),
                    "rolls" => return self.roll(who, cursor),
                    _ => self.verb(verb, who, Expr::NO, span, cursor)?,
                }
            }
        };
        cursor.end(known.map_or("one effect on a line", |entry| entry.usage)).map(|()| statement)
    }

    fn unknown_effect(&self, path: &str, span: Span, rest: Cursor<'_>) -> Fault {
        let message = if ["before", "after", "on", "action", "condition", "counter", "number"].contains(&path) {
            format!("{} starts a part of its own. Move it to the left margin.", quoted(path))
        } else if self.resolve(path, span).is_ok() || rest.sees("=") {
            format!("Say what happens to it, like: {path} gains 1, {path} loses 1 or {path} becomes 0.")
        } else {
            let known = glossary::of(Topic::Effect).map(glossary::Entry::word);
            names::unknown("effect", path, known.filter(|word| word.starts_with(char::is_lowercase)))
        };
        span.fault(message)
    }

    fn on_the_roll(&mut self, verb: &str, span: Span, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let Some((event, timing, _)) = self.scope.event.as_ref().filter(|event| event.0.is_roll) else {
            return Err(span.fault(format!("There is no roll here. Put \"{verb}\" in a trigger before or after one.")));
        };
        let misplaced = |advice: &str| Err(span.fault(format!("\"{verb}\" {advice}")));
        match (verb, timing) {
            ("add", _) => {
                let amount = self.expression_of(Type::Number, cursor)?;
                let (has_label, at) = (cursor.take("as"), cursor.span());
                let name = if has_label { Some(cursor.required_text("add 1 as \"high ground\"")?) } else { None };
                if name.is_some_and(|name| name.contains('{')) {
                    return Err(at.fault("A label cannot hold a value. Leave it out, or show it with say."));
                }
                Ok(Statement::Add(amount, name.map(Into::into)))
            }
            ("advantage" | "disadvantage", Timing::Before) => Ok(Statement::Favour(verb == "advantage")),
            ("advantage" | "disadvantage", _) => misplaced("comes too late after the roll. Use before, or roll again."),
            (_, Timing::Before) => misplaced("needs the roll's result. Use an after trigger."),
            ("roll again", _) => {
                cursor.take(",");
                let keep = cursor.choose(&[("keeping the better", Keep::Better), ("keeping the worse", Keep::Worse)]);
                Ok(Statement::RollAgain(keep.unwrap_or(Keep::Second)))
            }
            _ if event.is_judged => Ok(Statement::Force(verb == "succeed")),
            _ => misplaced("needs a roll with a number to reach. Change this one's total with add."),
        }
    }

    fn cancellation(&self, span: Span) -> Read<Statement> {
        match &self.scope.event {
            Some((event, timing, _)) if *timing == event.timings.first().copied().unwrap_or(*timing) => {
                if let Some(place) = event.place_of("cancelled") {
                    return Ok(Statement::Cancel(place));
                }
            }
            _ => {}
        }
        let events = self.vocabulary.events.iter().filter(|(_, event)| event.place_of("cancelled").is_some());
        let word = |timings: &[Timing]| if timings.contains(&Timing::Before) { "before" } else { "on" };
        let events: Vec<String> = events.map(|(name, event)| format!("\"{} {name}\"", word(&event.timings))).collect();
        let advice = format!("It works at {}. A roll can be made to fail.", names::listed_up_to(&events, 6));
        Err(span.fault(format!("There is nothing to cancel here. {advice}")))
    }

    fn free_action(&mut self, cursor: &mut Cursor<'_>) -> Read<Statement> {
        const EXAMPLE: &str = "free attack on foe";
        let span = cursor.span();
        let name = cursor.name(EXAMPLE)?;
        cursor.require("on", EXAMPLE)?;
        let foe = self.expression_of(Type::Fighter, cursor)?;
        match self.own_or_shared(name, &self.rule.steps, &self.vocabulary.steps) {
            Some((name, step)) if step.parameters.is_empty() => {
                Ok(Statement::Step { name, who: Expr::Me, foe, arguments: Vec::new() })
            }
            _ if name == "attack" && self.vocabulary.verbs.contains_key("free_attack") => {
                self.verb("free_attack", foe, Expr::NO, span, cursor)
            }
            _ => Err(span.fault(names::unknown("action", name, self.step_names()))),
        }
    }

    pub(super) fn step_names(&self) -> impl Iterator<Item = &str> {
        let steps = self.rule.steps.keys().chain(self.vocabulary.steps.keys());
        let verbs = self.vocabulary.verbs.keys().filter(|verb| !["flee", "fall", "free_attack"].contains(&&***verb));
        steps.chain(verbs).map(|name| name.rsplit('/').next().unwrap_or_default())
    }

    fn verb(&mut self, name: &str, who: Expr, amount: Expr, span: Span, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let Some(verb) = self.vocabulary.verbs.get_index_of(name) else {
            return Err(span.fault(names::unknown("step", name, self.step_names())));
        };
        self.rule.verbs.push(verb);
        Ok(Statement::Verb { verb, who, amount, at_once: cursor.option("at once") })
    }

    /// The cursor stands after the opening bracket.
    fn step_call(&mut self, path: &str, span: Span, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let (who, name) = match path.rsplit_once('.') {
            Some((who, name)) => (Some(self.resolve(who, span)?.of_type(Type::Fighter, span)?), name),
            None => (None, path),
        };
        let Some((full, step)) = self.own_or_shared(name, &self.rule.steps, &self.vocabulary.steps) else {
            if !self.vocabulary.verbs.contains_key(name) {
                return Err(span.fault(names::unknown("step", name, self.step_names())));
            }
            let example = format!("{name}(foe, 1)");
            let who = self.expression_of(Type::Fighter, cursor)?;
            let amount = if cursor.take(",") { self.expression_of(Type::Number, cursor)? } else { Expr::YES };
            cursor.require(")", &example)?;
            return self.verb(name, who, amount, span, cursor);
        };
        let arguments = self.arguments(name, &step.parameters, cursor)?;
        let foe = match &who {
            _ if cursor.take("on") => self.expression_of(Type::Fighter, cursor)?,
            Some(Expr::Me) | None => self.resolve("foe", span).map_or(Expr::Nobody, |foe| foe.expr),
            Some(_) => Expr::Me,
        };
        Ok(Statement::Step { name: full, who: who.unwrap_or(Expr::Me), foe, arguments })
    }

    fn change(
        &mut self,
        path: &str,
        subject: &Typed,
        how: How,
        span: Span,
        cursor: &mut Cursor<'_>,
    ) -> Read<Statement> {
        const EXAMPLE: &str = "foe.armor loses 1, down to 0, for 2 rounds";
        let is_open = |place| {
            let mut events = self.scope.event.iter().map(|event| &event.0);
            events.any(|event| {
                event.values.iter().zip(event.first_place()..).any(|(it, at)| at == place && it.can_change)
            })
        };
        let place = match (&subject.expr, &subject.property) {
            _ if subject.ty == Type::Faulty => return Ok(Statement::Stop),
            (Expr::Local(place), _) if self.scope.locals[*place].can_change => Place::Local(*place),
            (Expr::EventValue(place), _) if is_open(*place) => Place::EventValue(*place, path.into(), subject.ty),
            (Expr::Property(who, name), Some(it)) if it.can_change => Place::Property((**who).clone(), name.clone()),
            (_, Some(it)) if matches!(it.source, Source::Condition) => {
                return Err(
                    span.fault("This is a condition. Write it like: foe is shaken, or foe is no longer shaken.")
                );
            }
            _ => {
                let advice = "Change what it comes from, add to a roll, or keep a counter of your own.";
                return Err(span.fault(format!("{} cannot be changed. {advice}", quoted(path))));
            }
        };
        if how != How::Becomes && subject.ty != Type::Number {
            return Err(span.fault(format!("This is {}. Change it with becomes.", subject.ty.described())));
        }
        let value = self.match_for(subject, cursor, Self::expression)?;
        let is_gear = subject.property.as_ref().is_some_and(super::Property::is_gear);
        if is_gear && !matches!(value, Expr::Word(_)) {
            return Err(span.fault("Name the piece of gear, like: weapon becomes \"unarmed\", or shield becomes none."));
        }
        let has_bound = how != How::Becomes && cursor.option(if how == How::Gains { "up to" } else { "down to" });
        let bound = if has_bound { Some(self.expression_of(Type::Number, cursor)?) } else { None };
        self.lasting(place, how, value, bound, span, cursor).and_then(|it| cursor.end(EXAMPLE).map(|()| it))
    }

    fn condition_change(&mut self, who: Expr, span: Span, cursor: &mut Cursor<'_>) -> Read<Statement> {
        const EXAMPLE: &str = "foe is shaken for 1 round";
        let holds = !(cursor.take("no longer") || cursor.take("not"));
        let name_span = cursor.span();
        let name = cursor.name(EXAMPLE)?;
        let is_condition = |name: &&str| self.declared(name).is_some_and(|it| matches!(it.1.source, Source::Condition));
        let Some((full, _)) = self.declared(name).filter(|_| is_condition(&name)) else {
            let message = names::unknown("condition", name, self.property_names().filter(is_condition));
            return Err(name_span.fault(format!("{message} To make it, add a line at the margin: condition {name}")));
        };
        let place = Place::Property(who, full.clone());
        let statement = self.lasting(place, How::Becomes, Expr::Number(holds.into()), None, span, cursor)?;
        if matches!(&statement, Statement::Change(change) if change.lasts.is_some() && !holds) {
            return Err(span.fault("A condition ends for good. Remove the duration."));
        }
        cursor.end(EXAMPLE).map(|()| statement)
    }

    /// Reads how long a change lasts, and when it starts.
    fn lasting(
        &mut self,
        place: Place,
        how: How,
        value: Expr,
        bound: Option<Expr>,
        span: Span,
        cursor: &mut Cursor<'_>,
    ) -> Read<Statement> {
        let site = self.site(span);
        let mut change =
            Change { place, how, value, bound, lasts: None, at_once: false, is_quiet: false, switch: None, site };
        loop {
            let start = *cursor;
            if cursor.option("for") {
                change.lasts = Some(self.duration(cursor)?);
                // If it waited for the end of the round, it would never count.
                change.at_once |= matches!(change.lasts, Some((Clock::Rounds, Expr::Number(0))));
                let is_track = |name: &str| matches!(self.vocabulary.properties[name].source, Source::Track(..));
                if !matches!(&change.place, Place::Property(_, name) if !is_track(name)) {
                    let message = "Only a stat, a counter, gear or a condition can change for a time. Remove this.";
                    return Err(cursor.span_since(start).fault(message));
                }
            } else if cursor.option("at once") {
                change.at_once = true;
            } else if cursor.option("quietly") {
                change.is_quiet = true;
            } else {
                break;
            }
        }
        if matches!(change.place, Place::Property(..)) {
            self.rule.changes.push(change.clone());
        }
        Ok(Statement::Change(Box::new(change)))
    }

    fn duration(&mut self, cursor: &mut Cursor<'_>) -> Read<(Clock, Expr)> {
        let length = if cursor.take("this") { Expr::NO } else { self.part_of(Type::Number, cursor, Self::sum)? };
        let span = cursor.span();
        let clocks =
            [("rounds", Clock::Rounds), ("round", Clock::Rounds), ("turns", Clock::Turns), ("turn", Clock::Turns)];
        match cursor.choose(&clocks) {
            Some(Clock::Turns) if !self.vocabulary.has_turns => {
                Err(span.fault("This game has no turns. Count rounds."))
            }
            Some(clock) => Ok((clock, length)),
            None => Err(cursor.lacks("\"rounds\"", "for 2 rounds, or for this round")),
        }
    }

    fn counting(&mut self, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let name = new_name(cursor, "count criticals \"Critical hits\" by 1")?;
        let label = self.rule.measures.entry(name.into()).or_insert_with(|| title_for(name).into());
        if let Some(given) = cursor.text() {
            *label = given.into();
        }
        let mut place = |word| {
            let place = if cursor.option(word) { self.expression_of(Type::Number, cursor)? } else { Expr::NO };
            Ok(place.with(Operator::Max, Expr::NO).with(Operator::Min, Expr::Number(MEASURE_SIDE as i32 - 1)))
        };
        let row = place("in row")?.with(Operator::Multiply, Expr::Number(MEASURE_SIDE as i32));
        let row = row.with(Operator::Add, place("in column")?);
        let amount = if cursor.option("by") { self.expression_of(Type::Number, cursor)? } else { Expr::YES };
        Ok(Statement::Count(name.into(), row, amount))
    }

    /// A text with values between braces.
    pub(super) fn pieces(&mut self, cursor: &mut Cursor<'_>) -> Read<Vec<Piece>> {
        let span = cursor.span();
        let text = cursor.required_text("say \"{self} trips {foe}.\"")?;
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            let (inner, tail) = after.split_once('}').ok_or_else(|| span.fault("A { has no }. Close it."))?;
            if inner == "working" {
                pieces.extend([Piece::Text(before.into()), Piece::Working]);
                rest = tail;
                continue;
            }
            let at = 1 + text[..text.len() - after.len()].chars().count();
            let place = Span { start: span.start + at, column: span.column + at, ..span };
            let words = words_of(inner, place, &mut self.faults);
            if words.is_empty() || words.len() > 50 || words.iter().any(|word| word.token == Token::Faulty) {
                return Err(span.fault("Put a short value between { and }, like {foe} or {total}."));
            }
            let mut inner = Cursor::new(&words);
            let value = self.value(&mut inner)?;
            inner.end("{foe}")?;
            if self.rolls_dice(&value.expr) {
                return Err(span.fault("A log line cannot roll dice. Name the result with let first."));
            }
            pieces.extend([Piece::Text(before.into()), Piece::Value(value.expr, value.ty)]);
            rest = tail;
        }
        pieces.push(Piece::Text(rest.into()));
        Ok(pieces)
    }

    fn saying(&mut self, cursor: &mut Cursor<'_>) -> Read<Statement> {
        let pieces = self.pieces(cursor)?;
        cursor.take(",");
        let tones = [
            ("as success", Tone::Success),
            ("as failure", Tone::Failure),
            ("as harm", Tone::Harm),
            ("as loss", Tone::Loss),
        ];
        Ok(Statement::Say(pieces, cursor.choose(&tones).unwrap_or(Tone::Plain)))
    }
}
