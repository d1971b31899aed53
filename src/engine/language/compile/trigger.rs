//! Events, and the triggers that they set off.

use std::rc::Rc;

use super::property::{Layer, TURNS_BEGUN, TURNS_ENDED, clock_of};
use super::statement::Said;
use super::value::{Step, Value};
use super::{Compiler, Frame};
use crate::engine::language::Role;
use crate::engine::language::checked::{Clock, Expr, Name, Operator, Period, Roll, Timing, Trigger, Whose};
use crate::engine::language::limits::DEEPEST_TRIGGER;
use crate::engine::language::program::{Code, ROUND, TURN};
use crate::engine::language::vocabulary::{ACTION, ANY_ROLL, RollValue};
use crate::engine::log::Tone;
use crate::engine::rulebook::ABILITIES;

impl<'a> Compiler<'a> {
    fn triggers_of(&self, event: &str, timing: Timing) -> Vec<(usize, &'a Trigger)> {
        let cast = self.cast;
        let is_roll = self.record_of(event).is_some() || cast.vocabulary.events.get(event).is_some_and(|it| it.is_roll);
        let hears = |it: &Trigger| it.timing == timing && (*it.event == *event || (is_roll && &*it.event == ANY_ROLL));
        let mut triggers: Vec<_> = cast.triggers().filter(|(_, trigger)| hears(trigger)).collect();
        if event == ACTION {
            // What a fighter does when nothing else applies is the game's own list.
            triggers.sort_by_key(|&(rule, _)| cast.rules[rule].role == Role::Game);
        }
        triggers
    }

    pub(super) fn is_heard(&self, event: &str, timing: Timing) -> bool {
        self.clock_of_event(event).is_some() || !self.triggers_of(event, timing).is_empty()
    }

    fn clock_of_event(&self, event: &str) -> Option<&'static str> {
        let clock = [("turn_start", TURNS_BEGUN), ("turn_end", TURNS_ENDED)].into_iter().find(|it| it.0 == event)?;
        self.cast.changes.values().flatten().any(|change| clock_of(change) == Clock::Turns).then_some(clock.1)
    }

    /// Counts a fighter's turns, if anything lasts for some.
    pub(super) fn keep_time(&mut self, event: &str) {
        if let Some(clock) = self.clock_of_event(event) {
            let turns = self.load(self.frame.me, clock, Layer::Present);
            let turns = self.binary(turns, Operator::Add, Value::ONE);
            self.store(self.frame.me, clock, Layer::Present, turns);
        }
    }

    /// `values` is where the event's values start among the variables.
    pub(super) fn raise(
        &mut self,
        event: &'a str,
        timing: Timing,
        values: usize,
        [actor, opponent]: [Value; 2],
        roll: Option<&Rc<(&'a Roll, Frame<'a>)>>,
    ) {
        self.work += self.cast.triggers().count() / 8;
        for (rule, trigger) in self.triggers_of(event, timing) {
            // No trigger sets itself off, however indirectly.
            if self.running.len() > DEEPEST_TRIGGER || self.running.contains(&&*trigger.site) {
                continue;
            }
            self.running.push(&trigger.site);
            let records = self.variables[..self.program.counts.rolls.len() * RollValue::COUNT].to_vec();
            let (roll, is_rolling) = (roll.cloned(), false);
            let frame = Frame {
                actor,
                opponent,
                event: values,
                event_name: event,
                timing,
                roll,
                is_rolling,
                ..self.frame.clone()
            };
            self.within(frame, |it| it.find_bearers(rule, trigger));
            // The rolls that a trigger makes do not hide those of the attack that set it off.
            self.variables[..records.len()].copy_from_slice(&records);
            self.running.pop();
        }
    }

    fn find_bearers(&mut self, rule: usize, trigger: &'a Trigger) {
        let Frame { actor, opponent, .. } = self.frame;
        match trigger.whose {
            Whose::Own => _ = self.fire(rule, trigger, actor, opponent),
            _ if trigger.is_on_me => {
                let sides = [self.side_of(actor), self.side_of(opponent)];
                let is_foe = self.binary(sides[0], Operator::Unequal, sides[1]);
                let exists = self.binary(opponent, Operator::Unequal, self.nobody());
                let is_there = self.select(exists, is_foe, Value::ZERO);
                self.when(is_there, |it| _ = it.fire(rule, trigger, opponent, actor));
            }
            whose => {
                let done = self.variable(Value::ZERO);
                self.each(whose, actor, &mut |it, bearer| {
                    let may = it.not(it.variables[done]);
                    it.when(may, |it| {
                        let acted = it.fire(rule, trigger, bearer, if whose == Whose::Foes { actor } else { opponent });
                        it.variables[done] = if trigger.stacks { Value::ZERO } else { acted };
                    });
                });
            }
        }
    }

    /// Plays a trigger for one fighter if that bears it and all its tests pass, and gives whether it did anything.
    fn fire(&mut self, rule: usize, trigger: &'a Trigger, me: Value, foe: Value) -> Value {
        let in_play = &self.cast.rules[rule];
        let label: Name = match (&trigger.label, trigger.cost.is_some() && in_play.role == Role::Game) {
            (_, true) => "".into(),
            (label, false) => label.as_ref().unwrap_or(&in_play.label).clone(),
        };
        let size = self.variables.len();
        let (acted, stopped) = (self.variable(Value::ZERO), self.variable(Value::ZERO));
        self.within(
            Frame {
                me,
                foe,
                acted,
                stopped,
                locals: stopped + 1,
                label,
                is_games: in_play.role == Role::Game,
                ..self.frame.clone()
            },
            |it| {
                let bears = match (&trigger.condition, in_play.role) {
                    (Some(condition), _) => it.read(me, condition),
                    (None, Role::Game | Role::HouseRule) => Value::ONE,
                    (None, Role::Ability | Role::Used) => {
                        it.value(&it.cast.vocabulary.has(&Expr::Me, ABILITIES, &in_play.key))
                    }
                };
                it.when(bears, |it| {
                    let is_on = it.value(&trigger.is_on);
                    it.when(is_on, |it| it.fire_if_due(rule, trigger));
                });
            },
        );
        let acted = self.variables[acted];
        self.variables.truncate(size);
        acted
    }

    fn fire_if_due(&mut self, rule: usize, trigger: &'a Trigger) {
        let (left, spent) = (self.frame.event, self.frame.event + 1);
        let cost =
            trigger.cost.as_ref().map(|cost| self.value(cost)).map(|cost| self.binary(cost, Operator::Max, Value::ONE));
        let mut is_open = Value::ONE;
        if let Some(cost) = cost {
            // A fighter with no action left is not asked.
            let can_pay =
                if cost == Value::ONE { cost } else { self.binary(cost, Operator::AtMost, self.variables[left]) };
            let is_undecided = self.not(self.variables[spent]);
            is_open = self.select(is_undecided, can_pay, Value::ZERO);
        }
        let uses = trigger.limit.as_ref().map(|(times, period)| (self.value(times), self.uses_of(trigger, *period)));
        if let Some((times, uses)) = uses {
            let has_one = self.binary(uses, Operator::Less, times);
            is_open = self.select(is_open, has_one, Value::ZERO);
        }
        let is_due = self.branch(is_open, &mut |it, holds| if holds { it.value(&trigger.test) } else { Value::ZERO });
        self.when(is_due, |it| {
            if let Some(cost) = cost {
                it.variables[spent] = cost;
                it.note_act(Value::ONE);
                it.tell_choice(trigger);
            }
            (it.frame.first_depth, it.frame.quiet_roller) = (it.frame.depth, None);
            it.frame.author = Some(it.author_of(trigger));
            it.block(&trigger.body);
            let acted = it.variables[it.frame.acted];
            if let Some(((_, period), (_, uses))) = trigger.limit.as_ref().zip(uses) {
                it.spend_use(trigger, *period, uses, acted);
            }
            if let Some(&(_, _, at)) =
                it.program.counts.fired.get(&it.cast.rules[rule].key).filter(|_| acted != Value::ZERO)
            {
                let side = it.side_of(it.frame.me);
                it.emit(Step::new(Code::Count, &[side, acted]).at(at));
            }
        });
    }

    /// An action that has a reason says so, and what follows hangs under that.
    fn tell_choice(&mut self, trigger: &Trigger) {
        if trigger.test_text.is_empty() && self.frame.label.is_empty() {
            return;
        }
        let reason = if trigger.test_text.is_empty() {
            String::new()
        } else {
            format!(", as {}", trigger.test_text.replace('_', " "))
        };
        let text = format!(" chooses {}{reason}.", trigger.label.as_deref().unwrap_or_default());
        let label = std::mem::replace(&mut self.frame.label, "".into());
        self.say(self.frame.me, &[Said::Fighter(self.frame.me), Said::Text(&text)], Tone::Plain);
        (self.frame.label, self.frame.depth) = (label, self.frame.depth + 1);
    }

    fn uses_of(&mut self, trigger: &Trigger, period: Period) -> Value {
        let uses = self.load(self.frame.me, &format!("{}, uses", trigger.site), Layer::Present);
        let Some(now) = stamp(period) else { return uses };
        let then = self.load(self.frame.me, &format!("{}, last used", trigger.site), Layer::Present);
        let is_same = self.binary(then, Operator::Equal, now);
        self.select(is_same, uses, Value::ZERO)
    }

    fn spend_use(&mut self, trigger: &Trigger, period: Period, uses: Value, acted: Value) {
        let uses = self.binary(uses, Operator::Add, acted);
        self.store(self.frame.me, &format!("{}, uses", trigger.site), Layer::Present, uses);
        if let Some(now) = stamp(period) {
            self.store(self.frame.me, &format!("{}, last used", trigger.site), Layer::Present, now);
        }
    }
}

fn stamp(period: Period) -> Option<Value> {
    match period {
        Period::Turn => Some(Value::Register(TURN.into())),
        Period::Round => Some(Value::Register(ROUND.into())),
        Period::Fight => None,
    }
}
