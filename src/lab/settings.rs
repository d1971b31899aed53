//! The things in a scenario that an experiment can vary: their names, and the values worth trying.

use std::cell::LazyCell;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::engine::dice::DiceSum;
use crate::engine::names::{self, normalize};
use crate::engine::rulebook::{CUSTOM_STATS, FIGHTERS, Field, Kind, Step, parse_path, value_at};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::Setting;
use crate::engine::{Change, Problems, Ruleset, Scenario, Simulation, Spec, is_in_use};

/// The usual sweep of a number takes this many values, if its range has them.
const USUAL_STEPS: i64 = 10;
pub const MOST_VALUES: usize = 50;

/// Every setting, each with the value that it has in effect.
pub fn all(scenario: &Scenario) -> Vec<Setting> {
    let mut settings = scenario.settings();
    let whole = LazyCell::new(|| scenario.spelled_out());
    for setting in settings.iter_mut().filter(|setting| setting.value.is_null()) {
        let source = setting.field.empty_means.as_deref().and_then(|path| parse_path(path).ok());
        setting.value = source.and_then(|steps| value_at(&whole, &steps).cloned()).unwrap_or_default();
    }
    settings
}

/// The settings that can matter in this fight, and those that bring a rule into it.
pub fn in_play(simulation: &Simulation) -> Vec<Setting> {
    let eras = simulation.eras();
    let matters = |field: &Field| field.turns_on.is_some() || is_in_use(field.era, &eras);
    all(simulation.scenario()).into_iter().filter(|setting| matters(&setting.field)).collect()
}

/// The setting at a path, however it is spelled. The path of a rule stands for its switch.
pub fn find(all: &[Setting], path: &str) -> Result<Setting, String> {
    let word = |step| match step {
        Step::Key(key) => key,
        Step::Index(index) => index.to_string(),
    };
    let wanted: Vec<String> = parse_path(path)?.into_iter().map(word).collect();
    // A setting's own path needs no parsing, and a large fight has thousands.
    let is_wanted = |setting: &&Setting| {
        let mut words = setting.path.split(['.', '[', ']']).filter(|word| !word.is_empty());
        wanted.iter().all(|word| words.next() == Some(word)) && words.all(|rest| rest == "enabled")
    };
    let found = all.iter().find(is_wanted).cloned();
    found.ok_or_else(|| names::unknown("setting of this scenario", path, all.iter().map(|it| it.path.as_str())))
}

/// Whether it is one of a fighter's own whole numbers, and has a value.
pub fn is_stat(spec: &Spec, setting: &Setting) -> bool {
    let within_line = setting.path.strip_prefix("sides[").and_then(|rest| rest.splitn(3, '.').nth(2));
    let own = spec.kind(FIGHTERS).map_or(&[][..], |kind| &kind.fields);
    let is_own = |key: &str| own.iter().any(|field| field.key == key) || key.split('.').next() == Some(CUSTOM_STATS);
    matches!(setting.field.kind, Kind::Int { .. }) && setting.value.is_i64() && within_line.is_some_and(is_own)
}

pub fn is_off(ruleset: &Ruleset, rule: &str) -> bool {
    ruleset.rules().get(rule).is_some_and(|rule| rule.get("enabled") == Some(&json!(false)))
}

/// "Kaveh's Strength", "Bandit count", or a rule's title for its switch.
pub fn label(setting: &Setting) -> String {
    let (subject, field) = (&setting.subject, &setting.field);
    match (setting.path.split(['.', '[']).next(), field.key.as_str()) {
        (_, "enabled") => subject.clone(),
        (Some("sides" | "then"), "count") => format!("{subject} count"),
        (Some("sides" | "library"), _) if !subject.contains(',') => format!("{subject}'s {}", field.label),
        (Some("field" | "mode" | "max_rounds"), _) => field.label.clone(),
        _ => format!("{subject}: {}", field.label),
    }
}

pub fn value_label(ruleset: &Ruleset, field: &Field, value: &Value) -> String {
    if let Some(items) = value.as_array().filter(|items| !items.is_empty() && items.iter().all(Value::is_string)) {
        return items.iter().map(|item| value_label(ruleset, field, item)).collect::<Vec<_>>().join(" + ");
    }
    let typed = value.as_str().unwrap_or_default();
    let name = match (&field.kind, value) {
        (Kind::Ref { library } | Kind::Refs { library }, _) => {
            ruleset.find(library, typed).map(|key| name_of(&ruleset.library(library)[key]))
        }
        (Kind::Choice { options } | Kind::Choices { options }, _) => {
            options.iter().find(|it| it.key == normalize(typed)).map(|it| it.label.as_str())
        }
        (Kind::Bool, &Value::Bool(on)) if field.key == "enabled" => Some(if on { "on" } else { "off" }),
        _ => None,
    };
    name.map_or_else(|| field.show(value), str::to_owned)
}

/// A value as it may be typed in a list of them: a number as text, `none`, or `a+b` for several choices.
pub fn understood(field: &Field, value: &Value) -> Value {
    let Some(text) = value.as_str().map(str::trim) else { return value.clone() };
    let is_none = text.eq_ignore_ascii_case("none");
    match &field.kind {
        Kind::Choices { .. } | Kind::Refs { .. } | Kind::Tags | Kind::Ints { .. } => {
            text.split('+').filter(|_| !is_none).map(str::trim).collect()
        }
        _ if is_none && field.optional => Value::Null,
        Kind::Int { .. } | Kind::Decimal { .. } => text.parse().ok().and_then(number).unwrap_or_else(|| value.clone()),
        Kind::Bool if ["on", "yes", "true"].contains(&text) => json!(true),
        Kind::Bool if ["off", "no", "false"].contains(&text) => json!(false),
        _ => value.clone(),
    }
}

/// The changes that give a setting this value and let it take effect.
pub fn changes(setting: &Setting, value: &Value) -> Vec<Change> {
    let switch = setting.field.turns_on.clone().map(|rule| Change::new(format!("rules.{rule}"), true));
    switch.into_iter().chain([Change::new(&setting.path, value.clone())]).collect()
}

/// The `listed` values, or those of a range with its step, or with neither the usual ones. A range stops one past `most`.
pub fn values_to_try(
    ruleset: &Ruleset,
    setting: &Setting,
    listed: &[Value],
    (from, to, step): (Option<f64>, Option<f64>, Option<f64>),
    most: usize,
) -> Result<Vec<Value>, Problems> {
    match (from, to, step.unwrap_or(1.0), listed.is_empty()) {
        (None, None, _, true) => Ok(usual_values(ruleset, setting)),
        (None, None, _, false) => Ok(listed.iter().map(|it| understood(&setting.field, it)).collect()),
        (Some(_), Some(_), ..=0.0, true) => Err(Problems::one("step", "Enter a step above 0.")),
        (Some(from), Some(to), step, true) => Ok(steps(from.min(to)..=from.max(to), step).take(most + 1).collect()),
        _ => Err(Problems::one("values", "Give either a list of values, or both from and to.")),
    }
}

/// Every choice of a listed setting, or some numbers around its present value. Free text has none.
pub fn usual_values(ruleset: &Ruleset, setting: &Setting) -> Vec<Value> {
    let none = setting.field.optional.then_some(Value::Null);
    match &setting.field.kind {
        &Kind::Int { min, max } => {
            let present = setting.value.as_i64().unwrap_or(0).clamp(min, max);
            // A percentage moves in fives where a bonus moves in ones.
            let step = if present.abs() >= 2 * USUAL_STEPS { 5 } else { 1 };
            let first = (present - step * (USUAL_STEPS / 2 - 1)).min(max - step * (USUAL_STEPS - 1)).max(min);
            (0..USUAL_STEPS).map(|place| first + place * step).take_while(|&it| it <= max).map(Value::from).collect()
        }
        &Kind::Decimal { min, max } => around(setting.value.as_f64().unwrap_or(min), &(min..=max)),
        Kind::Bool => vec![json!(false), json!(true)],
        Kind::Choice { options } => none.into_iter().chain(options.iter().map(|it| json!(it.key))).collect(),
        Kind::Choices { options } => [json!([])].into_iter().chain(options.iter().map(|it| json!([it.key]))).collect(),
        Kind::Refs { library } => {
            [json!([])].into_iter().chain(ruleset.library(library).keys().map(|key| json!([key]))).collect()
        }
        Kind::Dice => {
            let present = DiceSum::of(&setting.value);
            let steps = (1 - USUAL_STEPS as i32 / 2)..=USUAL_STEPS as i32 / 2;
            let sums = steps.map(|step| DiceSum { flat: present.flat + step, ..present });
            sums.filter(|sum| sum.to_string().parse::<DiceSum>().is_ok()).map(DiceSum::to_json).collect()
        }
        Kind::Ref { library } => {
            none.into_iter().chain(ruleset.library(library).keys().map(|key| json!(key))).collect()
        }
        _ => Vec::new(),
    }
}

/// `present` and its nearest neighbours in the range, a round step of about a fifth of it apart.
fn around(present: f64, range: &RangeInclusive<f64>) -> Vec<Value> {
    let size = if present == 0.0 { 1.0 } else { present.abs() }.min((range.end() - range.start()) / 2.0);
    let mut round_steps = (-2..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = round_steps.find(|step| step * 5.0 >= size).unwrap_or(size);
    let outward = (1..=USUAL_STEPS).flat_map(|place| [1 - place, place]);
    let allowed = outward.map(|place| rounded(present + place as f64 * step)).filter(|it| range.contains(it));
    let mut values: Vec<f64> = allowed.take(USUAL_STEPS as usize).collect();
    values.sort_by(f64::total_cmp);
    values.into_iter().filter_map(number).collect()
}

/// The numbers of a range, which may be endless: take only what you need.
pub fn steps(range: RangeInclusive<f64>, step: f64) -> impl Iterator<Item = Value> {
    let (first, last) = range.into_inner();
    let all = (0_u32..).map(move |place| rounded(first + f64::from(place) * step));
    all.take_while(move |&it| it <= last).map_while(number)
}

/// Keeps 0.1 + 0.2 from being shown, or falling past the end of a range, as 0.30000000000000004.
fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

fn number(number: f64) -> Option<Value> {
    let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
    if is_whole { Some(json!(number as i64)) } else { serde_json::Number::from_f64(number).map(Value::Number) }
}
