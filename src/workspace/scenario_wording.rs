//! What differs between two scenarios, in the game's words.

use indexmap::IndexMap;
use serde_json::Value;

use super::is_in;
use crate::engine::names::{listed, normalize};
use crate::engine::rulebook::CUSTOM_STATS;
use crate::engine::ruleset::GAME;
use crate::engine::ruleset::{SECTIONS, align, contrast, contrast_texts};
use crate::engine::scenario::{Group, Setting, side_in};
use crate::engine::{Rulesets, Scenario, join_path};

/// Sentences, each with the path of the value that it is about.
type Told = Vec<(String, String)>;

/// What differs between two scenarios, of all that their fights use.
pub fn scenario_differences(old: &Scenario, new: &Scenario) -> Vec<String> {
    if let Some(systems) = system_edit([old, new]) {
        return vec![systems];
    }
    let mut pair = [old.clone(), new.clone()];
    let mut found = Vec::from_iter(encounters_edit(&pair));
    found.extend((0..shared_sides(&pair)).filter_map(|side| Some(match_roster(&mut pair, side)?.0)));
    // The rulesets word these better, and also know of table rows and house rules that come or go.
    let is_of_rules = |path: &str| [GAME, "rules", "formulas", "house_rules"].iter().any(|part| is_in(path, part));
    let sources: Vec<String> = new.written_rules().iter().map(|it| join_path(&it.0.path(), "source")).collect();
    let of_rules = old.ruleset.differences(&new.ruleset).into_iter();
    let of_rules = of_rules.filter(|it| is_of_rules(&it.path) || sources.contains(&it.path));
    found.extend(of_rules.map(|difference| difference.text));
    found.extend(setting_edits(&pair).into_iter().filter(|(path, _)| !is_of_rules(path)).map(|(_, text)| text));
    found
}

/// All that differs between two kept scenarios, whether or not their fights use it. None if one cannot be read.
pub(super) fn kept_differences(kept: [&Value; 2], rulesets: [&Rulesets; 2]) -> Option<Vec<String>> {
    let mut pair = [Scenario::read(kept[0], rulesets[0]).ok()?, Scenario::read(kept[1], rulesets[1]).ok()?];
    if let Some(systems) = system_edit(pair.each_ref()) {
        return Some(vec![systems]);
    }
    let (mut kept, mut found) = (kept.map(Value::clone), Vec::new());
    found.extend(encounters_edit(&pair));
    let shared = shared_sides(&pair);
    for later in kept.iter_mut().filter_map(|json| json.get_mut("then")?.as_array_mut()) {
        later.truncate(shared - 2);
    }
    for json in kept.iter_mut().filter_map(Value::as_object_mut).filter(|_| shared == 2) {
        json.shift_remove("then");
    }
    for side in 0..shared {
        let Some((text, origins)) = match_roster(&mut pair, side) else { continue };
        let ends = kept.each_mut().map(|json| side_in(json, side)["fighters"].clone());
        side_in(&mut kept[0], side)["fighters"] = origins.iter().map(|&(end, line)| ends[end][line].clone()).collect();
        found.push(text);
    }
    let [old_cells, new_cells] = kept.each_ref().map(cells);
    let paths = new_cells.keys().chain(old_cells.keys().filter(|path| !new_cells.contains_key(*path)));
    // The name is the saved scenario's, whose heading tells it.
    let differing: Vec<&String> =
        paths.filter(|&path| path != "name" && old_cells.get(path) != new_cells.get(path)).collect();

    let of_ruleset = pair[0].ruleset.differences(&pair[1].ruleset).into_iter().map(|it| (it.path, it.text));
    let is_of_ruleset = |path: &str| SECTIONS.iter().any(|section| is_in(path, section));
    let mut told: Told =
        of_ruleset.chain(setting_edits(&pair).into_iter().filter(|it| !is_of_ruleset(&it.0))).collect();
    // Whatever neither sets is the workspace's, and is told there.
    told.retain(|(path, _)| differing.iter().any(|cell| overlap(path, cell)));
    let untold = differing.iter().filter(|cell| !told.iter().any(|(path, _)| overlap(path, cell)));
    let untold: Vec<String> =
        untold.map(|&path| cell_edit(path, [&old_cells, &new_cells].map(|it| it.get(path).copied()))).collect();
    found.extend(told.into_iter().map(|(_, text)| text).chain(untold));
    Some(found)
}

pub(super) fn edit<T: ToString>(label: &str, values: [Option<T>; 2]) -> Option<String> {
    let [old, new] = values.map(|value| value.map_or_else(|| "none".to_owned(), |value| value.to_string()));
    (old != new).then(|| format!("{label} {old} -> {new}"))
}

/// How many of a day's sides both have.
fn shared_sides([old, new]: &[Scenario; 2]) -> usize {
    2 + old.then.len().min(new.then.len())
}

fn encounters_edit(pair: &[Scenario; 2]) -> Option<String> {
    let foes = |day: &Scenario| Some(listed(&day.then.iter().map(|it| it.foes.name.as_str()).collect::<Vec<_>>()));
    let later = pair.each_ref().map(|day| foes(day).filter(|_| day.is_a_day()));
    edit("later encounters", later).filter(|_| pair[0].then.len() != pair[1].then.len())
}

fn system_edit(pair: [&Scenario; 2]) -> Option<String> {
    let specs = pair.map(|it| it.ruleset.spec());
    (specs[0].key != specs[1].key).then(|| format!("system {} -> {}", specs[0].title, specs[1].title))
}

/// If lines of a side's roster come or go, tells so, and gives the old roster the new one's shape, so that the lines
/// that stay can be compared in place. Each of its lines is then from one of the pair, at some place in that roster.
fn match_roster(pair: &mut [Scenario; 2], side: usize) -> Option<(String, Vec<(usize, usize)>)> {
    let [old, new] = pair.each_ref().map(|scenario| &scenario.side(side).groups);
    if old.iter().map(|group| &group.base).eq(new.iter().map(|group| &group.base)) {
        return None;
    }
    let text = [old, new].map(|groups| listed(&groups.iter().map(Group::label).collect::<Vec<_>>())).join(" -> ");
    let identity = |group: &Group| (group.base.clone(), group.name().to_owned());
    let diff = align(old.iter().map(identity), new.iter().map(identity));
    let mut staying = (0..old.len()).filter(|&line| !diff.is_removed(line as u32));
    let origin = |line: usize| if diff.is_added(line as u32) { Some((1, line)) } else { Some((0, staying.next()?)) };
    let origins: Vec<(usize, usize)> = (0..new.len()).filter_map(origin).collect();
    let groups = origins.iter().map(|&(end, line)| [old, new][end][line].clone()).collect();
    match side.checked_sub(2) {
        None => pair[0].sides[side].groups = groups,
        Some(later) => pair[0].then[later].foes.groups = groups,
    }
    Some((text, origins))
}

fn setting_edits(pair: &[Scenario; 2]) -> Told {
    let by_path = |scenario: &Scenario| scenario.settings().into_iter().map(|it| (it.path.clone(), it)).collect();
    let settings: [IndexMap<String, Setting>; 2] = pair.each_ref().map(by_path);
    let gone = settings[0].values().filter(|it| !settings[1].contains_key(&it.path));
    let mut told = Told::new();
    for Setting { path, subject, field, .. } in settings[1].values().chain(gone) {
        let values = settings.each_ref().map(|it| it.get(path).map(|setting| &setting.value));
        // Gear that only one of them uses has nothing to be compared with. A stat of something that both use has.
        let is_own_stat = || {
            let owner = path.split_once(&format!(".{CUSTOM_STATS}."));
            owner.is_some_and(|(owner, _)| settings.iter().all(|it| it.keys().any(|path| is_in(path, owner))))
        };
        let [old, new] = values.map(|value| value.unwrap_or(&field.default));
        if old != new && (values.iter().all(Option::is_some) || is_own_stat()) {
            let values = values.map(|value| value.unwrap_or(&Value::Null));
            let change = contrast(field, values, pair.each_ref().map(|it| &it.ruleset));
            told.push((path.clone(), format!("{subject}: {} {change}", field.label.to_lowercase())));
        }
    }
    let [old, new] = pair;
    told.extend(edit("fights", [old.trials, new.trials]).map(|text| ("trials".to_owned(), text)));
    told.extend(edit("seed", [old.seed, new.seed]).map(|text| ("seed".to_owned(), text)));
    told
}

/// The single values of some JSON, by path.
fn cells(json: &Value) -> IndexMap<String, &Value> {
    fn gather<'a>(value: &'a Value, path: String, cells: &mut IndexMap<String, &'a Value>) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, it)| gather(it, join_path(&path, &normalize(key)), cells));
            }
            Value::Array(rows) if rows.iter().any(Value::is_object) => {
                rows.iter().enumerate().for_each(|(index, row)| gather(row, format!("{path}[{index}]"), cells));
            }
            single => drop(cells.insert(path, single)),
        }
    }
    let mut cells = IndexMap::new();
    gather(json, String::new(), &mut cells);
    cells
}

/// Whether one path leads to the other, or into it.
fn overlap(one: &str, other: &str) -> bool {
    let leads = |outer, inner: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    leads(one, other) || leads(other, one)
}

/// For a value that no fight tells apart, such as a name, or one that is set to what it would have been anyway.
fn cell_edit(path: &str, values: [Option<&Value>; 2]) -> String {
    let step = |step: &str| match step.split_once('[') {
        Some((list, index)) => {
            let number = index.trim_end_matches(']').parse().map_or(0, |index: usize| index + 1);
            format!("{} {number}", list.trim_end_matches('s'))
        }
        None => step.replace('_', " "),
    };
    let change = match values {
        [Some(Value::String(old)), Some(Value::String(new))] => contrast_texts(old, new),
        _ => values.map(|value| value.map_or_else(|| "not set".to_owned(), Value::to_string)).join(" -> "),
    };
    format!("{} {change}", path.split('.').map(step).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn against_a_bandit(side: &Value) -> Value {
        json!({"sides": [side, {"fighters": [{"base": "bandit"}]}]})
    }

    #[test]
    fn a_line_that_joins_a_roster_hides_no_change_to_the_others() {
        let rulesets = Rulesets::built_in();
        let old = against_a_bandit(&json!({"fighters": [{"base": "kaveh", "str": 7}]}));
        let new =
            json!({"name": "Heroes", "fighters": [{"base": "roshan"}, {"base": "kaveh", "str": 8, "notes": "Limps"}]});
        let expected = [
            "Kaveh -> Roshan and Kaveh",
            "Kaveh: strength 7 -> 8",
            r#"side 1, name not set -> "Heroes""#,
            r#"side 1, fighter 2, notes not set -> "Limps""#,
        ];
        assert_eq!(kept_differences([&old, &against_a_bandit(&new)], [&rulesets; 2]).unwrap(), expected);
    }

    #[test]
    fn a_value_in_a_stat_that_came_later_is_told() {
        let plain = against_a_bandit(&json!({"fighters": [{"base": "kaveh"}]}));
        let mut gritty = against_a_bandit(&json!({"fighters": [{"base": "kaveh", "custom": {"grit": 5}}]}));
        gritty["custom_stats"] = json!({"grit": {}});
        let [old, new] = [plain, gritty].map(|json| Scenario::read(&json, &Rulesets::built_in()).unwrap());
        assert_eq!(scenario_differences(&old, &new), ["Kaveh, your own stats: grit none -> 5"]);
    }
}
