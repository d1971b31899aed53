//! Triggers and actions: when a rule acts.

use super::{Read, Reader};
use crate::engine::language::checked::{Expr, Name, Period, Statement, Timing, Trigger, Type, Whose};
use crate::engine::language::glossary::{self, Topic};
use crate::engine::language::syntax::{Cursor, Line, Token};
use crate::engine::language::vocabulary::{ACTION, ANY_ROLL, Event};
use crate::engine::names::{self, title_for};

const EXAMPLE: &str = "after attack if margin >= 3, once a round";

impl Reader<'_> {
    /// `label` names them in logs, if their rule's name does not.
    pub(super) fn read_triggers(&mut self, lines: &[Line], label: Option<&Name>) {
        for line in lines {
            match line.keyword() {
                "before" | "after" | "on" | "action" => self.trigger(line, None, label),
                "condition" => self.triggers_of_a_condition(line),
                word if self.glossary_at_the_margin().any(|known| known == word) && word != "once" => {}
                word => {
                    self.attempt(line, |reader| {
                        let message = match glossary::of(Topic::Effect).any(|entry| entry.word() == word) {
                            true => format!("Say when this happens. Indent it under a trigger, like: {EXAMPLE}"),
                            false => names::unknown("way to start a line", word, reader.glossary_at_the_margin()),
                        };
                        Err::<(), _>(line.span().fault(message))
                    });
                }
            }
        }
    }

    pub(super) fn glossary_at_the_margin(&self) -> impl Iterator<Item = &'static str> + use<> {
        let of_games = glossary::of(Topic::Game).filter({
            let is_game = self.owner.is_empty();
            move |_| is_game
        });
        glossary::of(Topic::Trigger).chain(glossary::of(Topic::Declaration)).chain(of_games).map(glossary::Entry::word)
    }

    fn triggers_of_a_condition(&mut self, line: &Line) {
        let name = line.words.get(1).and_then(|word| word.name());
        let Some((name, label)) = name.and_then(|it| self.declared(it)).map(|it| (it.0.clone(), it.1.label.clone()))
        else {
            return;
        };
        for inner in &line.block {
            match inner.keyword() {
                "before" | "after" | "on" => self.trigger(inner, Some(&name), Some(&label)),
                "about" => {}
                _ => self.faults.push(inner.span().fault(format!("A condition holds triggers, like: {EXAMPLE}"))),
            }
        }
    }

    pub(super) fn new_trigger(&self, event: &str, line: &Line) -> Trigger {
        Trigger {
            timing: Timing::After,
            event: event.into(),
            whose: Whose::Own,
            is_on_me: false,
            condition: None,
            label: None,
            cost: None,
            is_on: Expr::YES,
            test: Expr::YES,
            test_text: "".into(),
            limit: None,
            stacks: true,
            body: Vec::new(),
            site: self.site(line.span()),
        }
    }

    fn trigger(&mut self, line: &Line, condition: Option<&Name>, label: Option<&Name>) {
        let mut trigger =
            Trigger { condition: condition.cloned(), label: label.cloned(), ..self.new_trigger(ACTION, line) };
        let is_action = line.keyword() == "action";
        let read = self.attempt(line, |reader| {
            let mut cursor = line.cursor();
            if is_action {
                reader.action(&mut trigger, &mut cursor)?;
            } else {
                reader.event(&mut trigger, &mut cursor)?;
            }
            reader.clauses(&mut trigger, &mut cursor)
        });
        // Without its event, every value of the event's would be one more fault.
        if !is_action && self.scope.event.is_some() {
            trigger.body = self.block(line);
        }
        self.scope.event = None;
        self.rule.triggers.extend(read.map(|()| trigger));
    }

    fn action(&mut self, trigger: &mut Trigger, cursor: &mut Cursor<'_>) -> Read<()> {
        cursor.skip();
        let name = cursor.name("action feint \"Feint\" costing 1 if attacks >= 2")?;
        trigger.label = Some(cursor.text().map_or_else(|| title_for(name), str::to_owned).into());
        self.scope.event = Some((Event::action().1, Timing::After, Whose::Own));
        let cost = if cursor.option("costing") { self.part_of(Type::Number, cursor, Self::sum)? } else { Expr::YES };
        cursor.choose(&[("action", ()), ("actions", ()), ("attack", ()), ("attacks", ())]);
        trigger.cost = Some(cost);
        let name = self.full_name(name);
        trigger.body = vec![Statement::Step { name, who: Expr::Me, foe: Expr::Opponent, arguments: Vec::new() }];
        Ok(())
    }

    fn event(&mut self, trigger: &mut Trigger, cursor: &mut Cursor<'_>) -> Read<()> {
        let word_span = cursor.span();
        let word = cursor.name(EXAMPLE)?;
        trigger.whose = cursor.choose(&[("ally 's", Whose::Allies), ("foe 's", Whose::Foes)]).unwrap_or(Whose::Own);
        let span = cursor.span();
        let event = if cursor.take(ANY_ROLL) {
            trigger.event = ANY_ROLL.into();
            Event::roll("", true)
        } else {
            let name = cursor.name(EXAMPLE)?;
            let own_step = self.rule.steps.get(&self.full_name(name)).and_then(|step| step.event.clone());
            trigger.event = own_step.unwrap_or_else(|| name.into());
            let event = self.vocabulary.events.get(name).filter(|event| !event.timings.is_empty());
            let known = self.vocabulary.events.iter().filter(|(_, event)| !event.timings.is_empty());
            event.ok_or_else(|| span.fault(names::unknown("event", name, known.map(|(name, _)| &**name))))?.clone()
        };
        trigger.timing = if word == "before" { Timing::Before } else { Timing::After };
        let is_timely = event.timings.contains(&trigger.timing);
        self.scope.event = Some((event, trigger.timing, trigger.whose));
        if !is_timely {
            return Err(word_span.fault(format!("Nothing comes before this event. Write: on {}", trigger.event)));
        }
        let span = cursor.span();
        trigger.is_on_me = cursor.take("on me");
        if trigger.is_on_me && trigger.whose != Whose::Foes {
            return Err(span.fault("Only a foe's event is on me. Write it like: before foe's attack on me"));
        }
        Ok(())
    }

    fn clauses(&mut self, trigger: &mut Trigger, cursor: &mut Cursor<'_>) -> Read<()> {
        loop {
            if trigger.test_text.is_empty() && cursor.option("if") {
                let start = *cursor;
                trigger.test = self.expression_of(Type::Truth, cursor)?;
                trigger.test_text = cursor.text_since(start).into();
            } else if cursor.option("not stacking") {
                trigger.stacks = false;
            } else if trigger.limit.is_none() && (cursor.take(",") || cursor.sees("once") || cursor.sees("twice")) {
                trigger.limit = Some(self.limit(cursor)?);
            } else {
                return cursor.end(EXAMPLE);
            }
        }
    }

    fn limit(&mut self, cursor: &mut Cursor<'_>) -> Read<(Expr, Period)> {
        const EXAMPLE: &str = "once a round, twice a fight or 3 times a fight";
        let times = match cursor.choose(&[("once", 1), ("twice", 2)]) {
            Some(times) => Expr::Number(times),
            None if matches!(cursor.peek(), None | Some(Token::Text(_))) => {
                return Err(cursor.lacks("A limit", EXAMPLE));
            }
            None => {
                let times = self.part_of(Type::Number, cursor, Self::sum)?;
                cursor.require("times", EXAMPLE).map(|()| times)?
            }
        };
        cursor.choose(&[("a", ()), ("per", ())]);
        let span = cursor.span();
        match cursor.choose(&[("turn", Period::Turn), ("round", Period::Round), ("fight", Period::Fight)]) {
            Some(Period::Turn) if !self.vocabulary.has_turns => Err(span.fault("This game has no turns. Use a round.")),
            Some(period) => Ok((times, period)),
            None => Err(cursor.lacks("\"round\" or \"fight\"", EXAMPLE)),
        }
    }
}
