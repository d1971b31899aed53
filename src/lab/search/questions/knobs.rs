//! Settings as the dials of a space.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::{Inquiry, Knobs};
use crate::engine::names::listed;
use crate::engine::rulebook::{Checker, Kind, Origin};
use crate::engine::scenario::Setting;
use crate::engine::{Change, Problems, Ruleset};
use crate::lab::claims::list_note;
use crate::lab::search::goal::{Goal, Preference};
use crate::lab::search::request::{Knob, Question, Request};
use crate::lab::search::space::{Dial, MOST_DIALS, MOST_POSITIONS, Position, Space};
use crate::lab::{settings, switches};

/// Of all values that one knob may take, written as JSON. Every candidate holds a copy of one.
const MOST_BYTES_OF_VALUES: usize = 32 << 10;

pub struct Turned {
    pub knobs: Vec<Scale>,
    /// Whether a knob that stays as it is counts as no change, and goes unmentioned.
    tells_changes: bool,
}

/// A knob with its values settled.
pub struct Scale {
    setting: Setting,
    pub label: String,
    values: Vec<Value>,
    labels: Vec<String>,
    present_label: String,
    dial: Dial,
    /// Whether giving it a value turns on a rule that is off.
    wakes_a_rule: bool,
    is_published: bool,
}

impl Turned {
    pub fn read(ruleset: &Ruleset, all: &[Setting], knobs: &[Knob], goal: &Goal) -> Result<Self, Problems> {
        if !(1..=MOST_DIALS).contains(&knobs.len()) {
            let message = format!("Give from 1 to {MOST_DIALS} settings that the search may change.");
            return Err(Problems::one("knobs", message));
        }
        let tells_changes = goal.preference == Preference::SmallestChange;
        let (mut scales, mut problems) = (Vec::<Scale>::new(), Problems::default());
        for (place, knob) in knobs.iter().enumerate() {
            let scale = Scale::read(ruleset, all, knob, tells_changes).and_then(|scale| {
                let is_new = scales.iter().all(|earlier| earlier.setting.path != scale.setting.path);
                if is_new { Ok(scale) } else { Err(Problems::one("path", "This setting is a knob already.")) }
            });
            match scale {
                Ok(scale) => scales.push(scale),
                Err(faults) => problems.extend(faults.under(&format!("knobs[{place}]"))),
            }
        }
        problems.or(Self { knobs: scales, tells_changes })
    }

    pub fn inquiry(self, question: Question, request: &Request, goal: Goal) -> Result<Inquiry, Problems> {
        let has_costs = request.knobs.iter().any(|knob| knob.cost.is_some() || !knob.costs.is_empty());
        if request.budget.is_none() && (has_costs || request.spend_all) {
            return Err(Problems::one("budget", "Give the budget that the knobs' costs are paid from."));
        }
        let budget = request.budget.map(|most| if request.spend_all { most..=most } else { 0..=most });
        Ok(self.within(budget, question, goal))
    }

    pub fn within(self, budget: Option<RangeInclusive<u32>>, question: Question, goal: Goal) -> Inquiry {
        let labels = |test: fn(&Scale) -> bool| -> Vec<&str> {
            self.knobs.iter().filter(|it| test(it)).map(|it| it.label.as_str()).collect()
        };
        let notes = [
            list_note("These belong to rules that are off, and a value turns them on", &labels(|it| it.wakes_a_rule)),
            list_note("These belong to rules that the game's author published", &labels(|it| it.is_published)),
        ];
        Inquiry {
            question,
            space: Space::new(self.knobs.iter().map(|knob| knob.dial.clone()).collect(), budget, None),
            goal,
            wants_other_knobs: self.tells_changes,
            notes: notes.into_iter().flatten().collect(),
            knobs: Box::new(self),
        }
    }

    fn positions(&self, candidate: &[u8]) -> impl Iterator<Item = (&Scale, usize)> {
        self.knobs.iter().zip(candidate.iter().map(|&position| usize::from(position)))
    }
}

impl Knobs for Turned {
    fn changes(&self, candidate: &[u8]) -> Vec<Change> {
        let counts = |&(knob, at): &(&Scale, usize)| knob.is_moved(at) || (knob.wakes_a_rule && !self.tells_changes);
        let wakes = self.positions(candidate).any(|it| counts(&it) && it.0.wakes_a_rule);
        // A rule's own switch has the last word.
        let (switches, others): (Vec<_>, Vec<_>) = self.positions(candidate).partition(|it| it.0.is_switch());
        let written = others.into_iter().filter(counts).chain(switches.into_iter().filter(|it| wakes || counts(it)));
        written.flat_map(|(knob, at)| settings::changes(&knob.setting, &knob.values[at])).collect()
    }

    fn describe(&self, candidate: &[u8]) -> String {
        if self.tells_changes {
            let moved = self.positions(candidate).filter(|&(knob, at)| knob.is_moved(at));
            let told = moved.map(|(knob, at)| format!("{} {} → {}", knob.label, knob.present_label, knob.labels[at]));
            let told: Vec<String> = told.collect();
            // A label may have those words in it too.
            if told.iter().any(|it| it.contains(", ") || it.contains(" and ")) {
                told.join("; ")
            } else {
                listed(&told)
            }
        } else {
            let told = self.positions(candidate).map(|(knob, at)| format!("{} {}", knob.label, knob.labels[at]));
            told.collect::<Vec<_>>().join(", ")
        }
    }
}

impl Scale {
    fn read(ruleset: &Ruleset, all: &[Setting], knob: &Knob, may_stay: bool) -> Result<Self, Problems> {
        let setting = settings::find(all, &knob.path).map_err(|message| Problems::one("path", message))?;
        let mut priced = priced_values(ruleset, &setting, knob)?;
        let is_listed = priced.iter().any(|(value, _)| is_same(value, &setting.value));
        // To give a rule that is off the value that it has is to turn it on, which is a step away from staying.
        let is_twice = may_stay && is_listed && setting.field.turns_on.is_none() && wakes_a_rule(ruleset, &setting);
        if (may_stay && !is_listed) || is_twice {
            priced.insert(0, (setting.value.clone(), 0));
            sort_numbers(&mut priced);
        }
        let numbers: Option<Vec<f64>> = priced.iter().map(|(value, _)| value.as_f64()).collect();
        let gaps = numbers.iter().flat_map(|numbers| numbers.windows(2)).map(|pair| pair[1] - pair[0]);
        let step = match setting.field.kind {
            Kind::Int { .. } => setting.field.step as f64,
            _ => knob.step.or_else(|| gaps.filter(|&gap| gap > 0.0).reduce(f64::min)).unwrap_or(1.0),
        };
        let position = |&(ref value, cost): &(Value, u32)| {
            let steps = value.as_f64().zip(setting.value.as_f64()).map(|(new, old)| (new - old).abs() / step);
            let distance = steps.unwrap_or_else(|| f64::from(!is_same(value, &setting.value)));
            Position { cost, distance: (distance * 1e6).round() / 1e6 }
        };
        let label_of = |value: &Value| settings::value_label(ruleset, &setting.field, value);
        let rule = setting.path.strip_prefix("rules.").and_then(|rest| ruleset.spec().rule(rest.split('.').next()?));
        let (mut labels, mut positions): (Vec<_>, Vec<_>) =
            priced.iter().map(|it| (label_of(&it.0), position(it))).unzip();
        if let Some(turned_on) = positions.iter().rposition(|it| it.distance == 0.0).filter(|_| is_twice) {
            positions[turned_on].distance = 1.0;
            labels[turned_on] += " (turned on)";
        }
        Ok(Self {
            label: settings::label(&setting),
            labels,
            present_label: label_of(&setting.value),
            dial: Dial { positions, is_ordered: numbers.is_some() },
            values: priced.into_iter().map(|(value, _)| value).collect(),
            wakes_a_rule: wakes_a_rule(ruleset, &setting),
            is_published: rule.is_some_and(|rule| rule.origin == Origin::Published),
            setting,
        })
    }

    fn is_moved(&self, position: usize) -> bool {
        self.dial.positions[position].distance > 0.0
    }

    fn is_switch(&self) -> bool {
        self.setting.field.key == "enabled"
    }
}

pub fn wakes_a_rule(ruleset: &Ruleset, setting: &Setting) -> bool {
    switches::turned_on(ruleset, setting, &[]).is_some()
}

/// The different values of a knob, numbers in order, each with its cost.
fn priced_values(ruleset: &Ruleset, setting: &Setting, knob: &Knob) -> Result<Vec<(Value, u32)>, Problems> {
    let wrong_count = || Problems::one("values", format!("Give from 2 to {MOST_POSITIONS} different values to try."));
    let values =
        settings::values_to_try(ruleset, setting, &knob.values, (knob.from, knob.to, knob.step), MOST_POSITIONS)?;
    if values.len() > MOST_POSITIONS {
        return Err(wrong_count());
    }
    if values.iter().map(|value| value.to_string().len()).sum::<usize>() > MOST_BYTES_OF_VALUES {
        return Err(Problems::one("values", "These values are too long to try. Shorten them."));
    }
    if !knob.costs.is_empty() && (knob.costs.len() != knob.values.len() || knob.cost.is_some()) {
        return Err(Problems::one("costs", "Give one cost for each of the values, or else a single cost."));
    }
    let (mut priced, mut problems) = (Vec::<(Value, u32)>::new(), Problems::default());
    for (place, value) in values.iter().enumerate() {
        let checked = Checker { ruleset, problems: &mut problems }.value(&setting.field, value, "");
        let value = checked.unwrap_or_default();
        if !priced.iter().any(|(earlier, _)| is_same(earlier, &value)) {
            priced.push((value, knob.costs.get(place).copied().unwrap_or(0)));
        }
    }
    if let Some(fault) = problems.iter().next() {
        return Err(Problems::one(if knob.from.is_some() { "to" } else { "values" }, &fault.message));
    }
    let are_numbers = sort_numbers(&mut priced);
    if knob.costs.is_empty() {
        let each = knob.cost.unwrap_or(u32::from(are_numbers));
        for (place, (_, cost)) in (0_u32..).zip(&mut priced) {
            *cost = each.saturating_mul(if are_numbers { place } else { place.min(1) });
        }
    }
    if priced.len() < 2 { Err(wrong_count()) } else { Ok(priced) }
}

/// Whether they are all numbers, and so now in order.
fn sort_numbers(priced: &mut [(Value, u32)]) -> bool {
    let are_numbers = priced.iter().all(|(value, _)| value.is_number());
    if are_numbers {
        priced.sort_by(|one, other| one.0.as_f64().unwrap_or(0.0).total_cmp(&other.0.as_f64().unwrap_or(0.0)));
    }
    are_numbers
}

fn is_same(one: &Value, other: &Value) -> bool {
    one == other || one.as_f64().is_some_and(|number| Some(number) == other.as_f64())
}
