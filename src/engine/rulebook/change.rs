//! One edit, addressed by path. Variants, sweeps, suggestions and differences all use it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Record, module_depth};
use crate::engine::names::{normalize, quoted};

const DEEPEST_PATH: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// Such as `rules.gang_up`, `library.weapons.sword.damage` or `sides[0].fighters[1].count`.
    pub path: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The steps of a path. `sides.0` also works for `sides[0]`, since shells treat brackets specially.
pub fn parse_path(path: &str) -> Result<Vec<Step>, String> {
    let faulty = || format!("{} is not a path. Write it like sides[0].fighters[0].count.", quoted(path));
    let mut steps = Vec::new();
    for part in path.split('.') {
        let mut pieces = part.split('[');
        let key = pieces.next().map(normalize).filter(|key| !key.is_empty()).ok_or_else(faulty)?;
        steps.push(Step::Key(key));
        for piece in pieces {
            let index = piece.trim_end().strip_suffix(']').and_then(|digits| digits.trim().parse().ok());
            steps.push(Step::Index(index.ok_or_else(faulty)?));
        }
    }
    if steps.len() > DEEPEST_PATH { Err(faulty()) } else { Ok(steps) }
}

pub fn value_at<'a>(root: &'a Value, steps: &[Step]) -> Option<&'a Value> {
    steps.iter().try_fold(root, |value, step| match (value, step) {
        (Value::Array(items), step) => items.get(step.index()?),
        (Value::Object(members), Step::Key(key)) => members.get(spelling_in(members, key)?),
        _ => None,
    })
}

impl Step {
    fn index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Key(digits) => digits.parse().ok(),
        }
    }
}

impl Change {
    pub fn new(path: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { path: path.into(), value: value.into() }
    }

    /// Writes the change into a layer or a scenario. Lists are replaced whole, so an edit inside one that the layer
    /// lacks starts from the list that `inherited` gives for that path.
    pub(in crate::engine) fn write(
        &self,
        layer: &mut Value,
        inherited: impl Fn(&[Step]) -> Option<Value>,
    ) -> Result<(), String> {
        let steps = parse_path(&self.path)?;
        let module = module_depth(&steps);
        let mut place = layer;
        for (depth, step) in steps.iter().enumerate() {
            if place.is_null() && step.index().is_some() {
                *place = inherited(&steps[..depth]).filter(Value::is_array).unwrap_or_default();
            }
            if module == Some(depth) {
                // As in a file, giving a parameter turns the rule on.
                let params = place.as_object().into_iter().flatten().filter(|(key, _)| normalize(key) != "enabled");
                *place = params.map(|(key, value)| (key.clone(), value.clone())).collect();
            }
            // Only a whole record adds an item, so that a slip in an index cannot bring in one of defaults.
            if let Value::Array(items) = place
                && step.index() == Some(items.len())
                && depth + 1 == steps.len()
                && self.value.is_object()
            {
                items.push(Value::Null);
            }
            place = step_into(place, step)?;
        }
        match (&mut *place, &self.value) {
            (Value::Object(_), Value::Bool(_)) if module == Some(steps.len()) => {
                *step_into(place, &Step::Key("enabled".to_owned()))? = self.value.clone();
            }
            (Value::Object(_), Value::Object(members)) if module == Some(steps.len()) => {
                *step_into(place, &Step::Key("enabled".to_owned()))? = json!(true);
                for (key, value) in members {
                    *step_into(place, &Step::Key(normalize(key)))? = value.clone();
                }
            }
            _ => *place = self.value.clone(),
        }
        Ok(())
    }
}

/// The key among `members` that means the normalized `key`.
fn spelling_in<'a>(members: &'a Record, key: &'a String) -> Option<&'a String> {
    if members.contains_key(key) { Some(key) } else { members.keys().find(|it| means(it, key)) }
}

/// Most keys are normalized already, and a long list of changes compares each with all the others.
fn means(spelling: &str, key: &str) -> bool {
    let is_plain = spelling.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
    if is_plain { spelling == key } else { normalize(spelling) == key }
}

fn step_into<'a>(place: &'a mut Value, step: &Step) -> Result<&'a mut Value, String> {
    if place.is_null() {
        *place = json!({});
    }
    match (place, step) {
        (Value::Array(items), step) => {
            let length = items.len();
            let item = step.index().and_then(|index| items.get_mut(index));
            let advice = format!("Count its items from 0. To add one, end the path at [{length}] and give an object.");
            item.ok_or_else(|| format!("The path leaves a list of {length}. {advice}"))
        }
        (Value::Object(members), Step::Key(key)) => {
            let spelling = spelling_in(members, key).unwrap_or(key).clone();
            Ok(members.entry(spelling).or_insert(Value::Null))
        }
        (Value::Object(_), Step::Index(index)) => Err(format!("There is no list here to take item [{index}] from.")),
        _ => Err("The path goes on past a single value. Shorten it.".to_owned()),
    }
}
