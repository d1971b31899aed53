//! Whether a variant has a rule on: a parameter turns its rule on, unless the variant gives the rule's own switch.

use serde_json::Value;

use crate::engine::rulebook::{ABILITIES, Step, module_depth, parse_path, value_at};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::Setting;
use crate::engine::{Change, Ruleset};

/// Joins the changes of several settings. Switches go last, since a parameter or `turns_on` would undo an "off".
pub fn switches_last(each: &[Vec<Change>]) -> Vec<Change> {
    let switches: Vec<Change> = each.iter().filter_map(|changes| switch_in(changes.last()?)).collect();
    each.iter().flatten().filter(|change| !switches.contains(change)).chain(&switches).cloned().collect()
}

/// The part of a change that says outright whether a rule is on.
fn switch_in(change: &Change) -> Option<Change> {
    let enabled = [Step::Key("enabled".to_owned())];
    let steps = parse_path(&change.path).ok()?;
    let rest = &steps[module_depth(&steps)?..];
    match (rest, &change.value) {
        ([], Value::Null) => None,
        ([], Value::Object(_)) => {
            Some(Change::new(format!("{}.enabled", change.path), value_at(&change.value, &enabled)?.clone()))
        }
        _ => (rest.is_empty() || rest == enabled).then(|| change.clone()),
    }
}

/// The title of the rule that is off and that a value for this setting turns on, unless `asked` has its switch.
pub fn turned_on<'a>(ruleset: &'a Ruleset, setting: &Setting, asked: &[Change]) -> Option<&'a str> {
    let switched = setting.field.turns_on.as_ref().map(|rule| format!("rules.{rule}"));
    let steps = parse_path(switched.as_ref().unwrap_or(&setting.path)).ok()?;
    let (module, rest) = steps.split_at(module_depth(&steps)?);
    let is_its_switch = |switch: Change| parse_path(&switch.path).is_ok_and(|steps| steps.starts_with(module));
    if rest == [Step::Key("enabled".to_owned())] || asked.iter().filter_map(switch_in).any(is_its_switch) {
        return None;
    }
    let written = match module {
        [Step::Key(section), Step::Key(key)] if section == "rules" => {
            return ruleset.spec().rule(key).filter(|_| !ruleset.is_on(key)).map(|rule| rule.title.as_str());
        }
        [_, Step::Key(key)] => ruleset.house_rules().get(key),
        [_, _, Step::Key(key)] => ruleset.library(ABILITIES).get(key),
        _ => None,
    };
    written.filter(|it| it["enabled"] != true).map(|it| name_of(it))
}
