//! The short forms in which flags give changes, values and fighters.

use serde_json::{Value, json};

use crate::cli::Failure;
use crate::engine::scenario::{Group, GroupId};
use crate::engine::{Scenario, names};

/// `PATH=VALUE,PATH=VALUE`
pub fn variant(text: &str) -> Result<Value, String> {
    let change = |part: &str| match part.split_once('=') {
        Some((path, typed)) => Ok(json!({"path": path.trim(), "value": value(typed)})),
        None => Err("write each change as PATH=VALUE, such as mode=standard".to_owned()),
    };
    Ok(json!({"changes": parts(text).into_iter().map(change).collect::<Result<Vec<_>, _>>()?}))
}

/// `PATH`, `PATH=FROM..TO`, `PATH=FROM..TO:STEP` or `PATH=A,B,C`
pub fn axis(text: &str) -> Result<Value, String> {
    let Some((path, (from, rest))) = text.split_once('=').and_then(|(path, it)| Some((path, it.split_once("..")?)))
    else {
        let (path, values) = listed_values(text);
        return Ok(json!({"path": path, "values": values}));
    };
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    Ok(json!({"path": path, "from": number(from)?, "to": number(to)?, "step": number(step)?}))
}

/// `PATH` or `PATH=FROM..TO`
pub fn range(text: &str) -> Result<Value, String> {
    let Some((path, ends)) = text.split_once('=') else { return Ok(json!({"path": text})) };
    let whole = |end: &str| end.trim().parse::<i64>().ok();
    let ends = ends.split_once("..").and_then(|(from, to)| whole(from).zip(whole(to)));
    let (from, to) = ends.ok_or("write the range as two whole numbers, such as 1..20")?;
    Ok(json!({"path": path, "from": from, "to": to}))
}

/// `NAME` or `NAME=A,B,C`
pub fn listed_values(text: &str) -> (&str, Vec<Value>) {
    text.split_once('=').map_or((text, Vec::new()), |(name, list)| (name, parts(list).into_iter().map(value).collect()))
}

/// A number, or a share as a percentage.
pub fn figure(text: &str) -> Result<f64, String> {
    text.strip_suffix('%').map_or_else(|| number(text), |percent| number(percent).map(|percent| percent / 100.0))
}

pub fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
        .ok_or_else(|| format!("{} is not a number", names::quoted(text)))
}

/// `0.75` or `75%`
pub fn share(text: &str) -> Result<f64, String> {
    let share = text.trim().strip_suffix('%').map_or_else(|| number(text), |percent| Ok(number(percent)? / 100.0))?;
    if share > 0.0 && share < 1.0 {
        Ok(share)
    } else {
        Err("give a share between none and all, such as 0.75 or 75%".into())
    }
}

/// The first fighter, of `side` if one is given, with this name, library key or `SIDE.LINE`.
pub fn fighter(scenario: &Scenario, flag: &str, name: &str, side: Option<usize>) -> Result<GroupId, Failure> {
    let wanted = names::normalize(name);
    let candidates = || scenario.groups().filter(|(id, _)| side.is_none_or(|side| side == id.side));
    let is_wanted = |(id, group): &(GroupId, &Group)| {
        [names::normalize(group.name()), format!("{}.{}", id.side, id.index)]
            .iter()
            .chain(&group.base)
            .any(|it| *it == wanted)
    };
    candidates().find(is_wanted).map(|(id, _)| id).ok_or_else(|| {
        let known: Vec<String> = candidates().map(|(_, group)| names::normalize(group.name())).collect();
        let what = if side.is_some() { "fighter on the other side" } else { "fighter in this scenario" };
        Failure::Input(format!("{flag}: {}", names::unknown(what, name, known.iter().map(String::as_str))))
    })
}

fn value(typed: &str) -> Value {
    serde_json::from_str(typed).unwrap_or_else(|_| json!(typed.trim()))
}

/// Splits at the commas outside brackets, which a formula or a JSON value may have inside.
fn parts(text: &str) -> Vec<&str> {
    let mut depth = 0_i32;
    let is_divider = |letter: char| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == ',' && depth <= 0
    };
    text.split(is_divider).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_inside_a_formula_do_not_start_a_change() {
        let changes = json!([{"path": "formulas.damage", "value": "max(str, 1)"}, {"path": "max_rounds", "value": 5}]);
        assert_eq!(variant("formulas.damage=max(str, 1),max_rounds=5").unwrap()["changes"], changes);
        assert!(variant("standard").is_err());
    }

    #[test]
    fn an_axis_is_a_range_a_list_or_a_bare_path() {
        assert_eq!(axis("a=-2..4:2").unwrap(), json!({"path": "a", "from": -2.0, "to": 4.0, "step": 2.0}));
        assert_eq!(axis("a=axe, 3").unwrap(), json!({"path": "a", "values": ["axe", 3]}));
        assert_eq!(axis("a").unwrap(), json!({"path": "a", "values": []}));
        assert!(axis("a=1..NaN").is_err());
    }
}
