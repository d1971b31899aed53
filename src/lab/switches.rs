//! Whether a variant has a rule on: a parameter turns its rule on, unless the variant gives the rule's own switch.

use serde_json::Value;

use crate::engine::rulebook::{Step, parse_path, value_at};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::Setting;
use crate::engine::{Change, Ruleset};

const SWITCHABLE: [&str; 2] = ["rules", "house_rules"];

/// Joins the changes of several settings. Switches go last, since a parameter or `turns_on` would undo an "off".
pub fn switches_last(each: &[Vec<Change>]) -> Vec<Change> {
    let switches: Vec<Change> = each.iter().filter_map(|changes| switch_in(changes.last()?)).collect();
    each.iter().flatten().filter(|change| !switches.contains(change)).chain(&switches).cloned().collect()
}

/// The part of a change that says outright whether a rule is on.
fn switch_in(change: &Change) -> Option<Change> {
    let enabled = [Step::Key("enabled".to_owned())];
    let steps = parse_path(&change.path).ok()?;
    let [Step::Key(section), Step::Key(rule), rest @ ..] = &steps[..] else { return None };
    match (rest, &change.value) {
        _ if !SWITCHABLE.contains(&section.as_str()) => None,
        ([], Value::Null) => None,
        ([], Value::Object(_)) => {
            Some(Change::new(format!("{section}.{rule}.enabled"), value_at(&change.value, &enabled)?.clone()))
        }
        _ => (rest.is_empty() || rest == enabled).then(|| change.clone()),
    }
}

/// The title of the rule that is off and that a value for this setting turns on, unless `asked` has its switch.
pub fn turned_on<'a>(ruleset: &'a Ruleset, setting: &Setting, asked: &[Change]) -> Option<&'a str> {
    let (section, key) = match (setting.field.turns_on.as_deref(), &setting.path.splitn(3, '.').collect::<Vec<_>>()[..])
    {
        (Some(rule), _) => ("rules", rule),
        (None, &[section, rule, parameter]) if parameter != "enabled" => (section, rule),
        _ => return None,
    };
    let rule = [section, key].map(|word| Step::Key(word.to_owned()));
    let is_its_switch = |switch: Change| parse_path(&switch.path).is_ok_and(|steps| steps.starts_with(&rule));
    match section {
        _ if asked.iter().filter_map(switch_in).any(is_its_switch) => None,
        "rules" => ruleset.spec().rule(key).filter(|_| !ruleset.is_on(key)).map(|rule| rule.title.as_str()),
        "house_rules" => ruleset.house_rules().get(key).filter(|it| it["enabled"] != true).map(|it| name_of(it)),
        _ => None,
    }
}
