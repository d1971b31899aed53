//! Every way for a fighter to share out what its mode gives, such as four actions between attack and defense.

use serde_json::Value;

use crate::engine::rulebook::{Field, Kind};
use crate::engine::{Record, Scenario, names};
use crate::lab::settings;

pub struct Split {
    /// Those that count in this fight, with the least and the most of each.
    parts: Vec<(Field, i64, i64)>,
    pub total: i64,
}

impl Split {
    /// The total is that of the mode's group with the same parts.
    pub fn of(scenario: &Scenario, group: &Field) -> Option<Self> {
        let Kind::Group { fields } = &group.kind else { return None };
        let usual = of_the_mode(scenario, fields)?;
        let part = |field: &Field| match (&field.kind, usual.get(&field.key)?.as_i64()) {
            (&Kind::Int { min, max }, Some(_)) => Some((field.clone(), min.max(0), max)),
            _ => None,
        };
        let parts: Vec<_> = fields.iter().filter_map(part).collect();
        let total = parts.iter().filter_map(|part| usual[&part.0.key].as_i64()).sum();
        (parts.len() > 1).then_some(Self { parts, total })
    }

    /// Each as the group's value, with the most of the first part first. It stops after `most`.
    pub fn all(&self, most: usize) -> Vec<Value> {
        let mut starts: Vec<Vec<i64>> = vec![Vec::new()];
        for (place, &(_, least, highest)) in self.parts.iter().enumerate() {
            let later = &self.parts[place + 1..];
            let (needed, room): (i64, i64) = (later.iter().map(|it| it.1).sum(), later.iter().map(|it| it.2).sum());
            let longer = starts.iter().flat_map(|start| {
                let left = self.total - start.iter().sum::<i64>();
                (least.max(left - room)..=highest.min(left - needed)).rev().map(move |it| [&start[..], &[it]].concat())
            });
            starts = longer.take(most).collect();
        }
        starts.into_iter().map(|numbers| self.value(numbers.into_iter().map(Value::from))).collect()
    }

    /// A split as it may be typed: `3+1`, or the group's value.
    pub fn understood(&self, given: &Value) -> Result<Value, String> {
        let typed = given.as_str().map(|text| text.split('+').map(|it| it.trim().parse::<i64>().ok().map(Value::from)));
        let members =
            || self.parts.iter().map(|part| given.get(&part.0.key).filter(|it| it.is_i64()).cloned()).collect();
        let numbers: Option<Vec<Value>> = typed.map_or_else(members, Iterator::collect);
        let labels: Vec<String> = self.parts.iter().map(|part| part.0.label.to_lowercase()).collect();
        let advice = || format!("Write each as whole numbers with a + between them: {}.", labels.join("+"));
        numbers.filter(|it| it.len() == self.parts.len()).map(|it| self.value(it.into_iter())).ok_or_else(advice)
    }

    /// "3 attacks, 1 defense".
    pub fn name(&self, value: &Value) -> String {
        let part = |(field, ..): &(Field, i64, i64)| {
            let (count, label) = (value[&field.key].as_i64().unwrap_or(0), field.label.to_lowercase());
            let singular = label.strip_suffix('s').filter(|it| !it.ends_with('s'));
            singular.map_or_else(|| format!("{count} {label}"), |singular| names::counted(count, singular))
        };
        self.parts.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    fn value(&self, numbers: impl Iterator<Item = Value>) -> Value {
        self.parts.iter().map(|part| part.0.key.clone()).zip(numbers).collect()
    }
}

/// Whether a fighter's field shares out something that the mode gives.
pub fn is_split(scenario: &Scenario, field: &Field) -> bool {
    Split::of(scenario, field).is_some()
}

/// The last of the mode's groups that is in force, and has no member but these.
fn of_the_mode<'a>(scenario: &'a Scenario, parts: &[Field]) -> Option<&'a Record> {
    let is_on = |rule: &String| !settings::is_off(&scenario.ruleset, rule);
    let fits = |group: &&Field| match &group.kind {
        Kind::Group { fields } => fields.iter().all(|field| parts.iter().any(|part| part.key == field.key)),
        _ => false,
    };
    let group = scenario.ruleset.spec().mode_fields.iter().filter(fits).rfind(|it| it.only_with.iter().all(is_on))?;
    scenario.mode_record()?.get(&group.key)?.as_object()
}
