//! Who takes part: chosen fighters, or one fighter with each choice of something.

use serde_json::{Value, json};

use super::Request;
use super::splits::Split;
use crate::engine::rulebook::{Kind, parse_path, value_at};
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::{Change, Problems, names};
use crate::lab::setup::{Planned, blame};
use crate::lab::{Setup, claims, settings};

const MOST_ENTRANTS: usize = 24;
/// Leaves room in a side's name for a number that tells namesakes apart.
const LONGEST_NAME: usize = 70;
const ON_THE_LINE: &str = "fighters[0].";

pub struct Entrant {
    pub name: String,
    /// One line of a roster.
    group: Value,
    /// A change to it, with a path from its side.
    change: Option<Change>,
}

impl Entrant {
    /// The changes that make it the whole of one side.
    pub fn on_side(&self, side: usize) -> Vec<Change> {
        let at = |path: &str| format!("sides[{side}].{path}");
        let name = names::shortened(&self.name, LONGEST_NAME);
        let own = self.change.iter().map(|it| Change::new(at(&it.path), it.value.clone()));
        [Change::new(at("name"), name), Change::new(at("fighters"), json!([self.group]))]
            .into_iter()
            .chain(own)
            .collect()
    }

    /// The scenario with it as the first side.
    fn tried(&self, setup: &Setup<'_>) -> Planned {
        setup.variant(&[setup.sides_by_place(), self.on_side(0)].concat())
    }
}

/// At least two entrants with different names, and notes on any left out.
pub fn of(setup: &Setup<'_>, request: &Request) -> Result<(Vec<Entrant>, Vec<String>), Problems> {
    let path = if request.fighters.is_empty() { "values" } else { "fighters" };
    let wrong_count = || Problems::one(path, format!("A tournament takes from 2 to {MOST_ENTRANTS} entrants."));
    if request.fighters.len().max(request.values.len()) > MOST_ENTRANTS {
        return Err(wrong_count());
    }
    let (mut entrants, notes) = match (request.fighters.is_empty(), request.vary.is_none() && request.values.is_empty())
    {
        (true, _) => with_each_choice(setup, request)?,
        (false, true) => (chosen(setup, &request.fighters)?, Vec::new()),
        (false, false) => return Err(Problems::one("vary", "Give either a list of fighters or something to vary.")),
    };
    for place in 1..entrants.len() {
        if entrants[..place].iter().any(|earlier| earlier.name == entrants[place].name) {
            entrants[place].name += &format!(" ({})", place + 1);
        }
    }
    if entrants.len() < 2 { Err(wrong_count()) } else { Ok((entrants, notes)) }
}

fn chosen(setup: &Setup<'_>, fighters: &[Value]) -> Result<Vec<Entrant>, Problems> {
    let (mut entrants, mut problems) = (Vec::new(), Problems::default());
    for (place, fighter) in fighters.iter().enumerate() {
        let group = if fighter.is_string() { json!({"base": fighter}) } else { fighter.clone() };
        let entrant = Entrant { name: String::new(), group, change: None };
        match entrant.tried(setup) {
            Ok(alone) => entrants.push(Entrant { name: alone.scenario().sides[0].groups[0].label(), ..entrant }),
            Err(faults) => problems.extend(blame(&format!("fighters[{place}]"), faults, &[])),
        }
    }
    problems.or(entrants)
}

fn with_each_choice(setup: &Setup<'_>, request: &Request) -> Result<(Vec<Entrant>, Vec<String>), Problems> {
    let (id, fighter) = setup.group(request.fighter, "fighter")?;
    let varied = Varied::of(setup, id, request)?;
    let group =
        parse_path(&id.path()).ok().and_then(|steps| value_at(setup.json(), &steps)).cloned().unwrap_or_default();
    let are_chosen = !request.values.is_empty();
    let (mut entrants, mut problems) = (Vec::new(), Problems::default());
    let (mut left_out, mut too_many) = (Vec::new(), Vec::new());
    for (name, value) in varied.choices {
        let entrant = Entrant { name, group: group.clone(), change: Some(Change::new(&varied.path, value)) };
        if entrants.len() == MOST_ENTRANTS {
            too_many.push(entrant.name);
            continue;
        }
        match entrant.tried(setup) {
            Ok(alone) if are_chosen || setup.keeps_to_its_eras(&alone) => entrants.push(entrant),
            Err(faults) if are_chosen => problems.extend(blame("values", faults, &[])),
            _ => left_out.push(entrant.name),
        }
    }
    setup.keep("vary", json!(varied.path.trim_start_matches(ON_THE_LINE)));
    setup.keep("values", entrants.iter().flat_map(|it| &it.change).map(|it| it.value.clone()).collect());
    let past_the_limit = format!("Past the limit of {MOST_ENTRANTS}, unless you choose the entrants");
    let notes = [
        claims::list_note("Left out, as of another era or not allowed here", &left_out),
        claims::list_note(&past_the_limit, &too_many),
    ];
    let about = format!("Every entrant is {}, with another {}.", fighter.label(), varied.noun);
    problems.or((entrants, [about].into_iter().chain(notes.into_iter().flatten()).collect()))
}

/// What entrants differ in.
struct Varied {
    /// From the side.
    path: String,
    noun: String,
    /// The name and the value of each.
    choices: Vec<(String, Value)>,
}

impl Varied {
    fn of(setup: &Setup<'_>, id: GroupId, request: &Request) -> Result<Self, Problems> {
        let (scenario, wanted) = (setup.scenario(), request.vary.as_deref().map(names::normalize));
        let field =
            scenario.ruleset.spec().group_fields().into_iter().find(|field| Some(&field.key) == wanted.as_ref());
        match field.and_then(|field| Some((Split::of(scenario, &field)?, field.key))) {
            Some((split, key)) => Self::split(&split, &key, &request.values),
            None => Self::setting(setup, id, request),
        }
    }

    fn split(split: &Split, key: &str, given: &[Value]) -> Result<Self, Problems> {
        let chosen: Result<Vec<Value>, String> = given.iter().map(|it| split.understood(it)).collect();
        let chosen = chosen.map_err(|advice| Problems::one("values", advice))?;
        let (values, noun) = if chosen.is_empty() {
            (split.all(MOST_ENTRANTS + 1), format!("split of the mode's {} {key}", split.total))
        } else {
            (chosen, format!("split of its {key}"))
        };
        if values.len() > MOST_ENTRANTS {
            let message = format!("There are more than {MOST_ENTRANTS} splits. Name those that take part, like 3+1+2.");
            return Err(Problems::one("values", message));
        }
        let choices = values.into_iter().map(|value| (split.name(&value), value)).collect();
        Ok(Self { path: format!("{ON_THE_LINE}{key}"), noun, choices })
    }

    /// One of the fighter, or failing that of its side.
    fn setting(setup: &Setup<'_>, id: GroupId, request: &Request) -> Result<Self, Problems> {
        let (ruleset, line, side) =
            (&setup.scenario().ruleset, format!("{}.", id.path()), format!("sides[{}].", id.side));
        let within = |setting: &Setting| {
            let of_side =
                || setting.path.strip_prefix(&side).filter(|it| !it.starts_with("fighters[")).map(str::to_owned);
            setting.path.strip_prefix(&line).map(|it| format!("{ON_THE_LINE}{it}")).or_else(of_side)
        };
        let own: Vec<(&Setting, String)> = setup.settings().iter().filter_map(|it| Some((it, within(it)?))).collect();
        let found = match request.vary.as_deref() {
            Some(key) => {
                let mut found = [&line, &side]
                    .into_iter()
                    .filter_map(|it| settings::find(setup.settings(), &format!("{it}{key}")).ok());
                let known = own.iter().map(|it| it.1.trim_start_matches(ON_THE_LINE));
                let unknown = || names::unknown("field of a fighter in this game", key, known);
                found.find_map(|setting| own.iter().find(|it| it.0.path == setting.path)).ok_or_else(unknown)
            }
            None => {
                let has_choices = |it: &&(&Setting, _)| settings::usual_values(ruleset, it.0).len() > 1;
                let rank = |it: &&(&Setting, _)| (!matches!(it.0.field.kind, Kind::Ref { .. }), it.0.value.is_number());
                own.iter()
                    .filter(|it| it.0.path.starts_with(&line) && it.0.field.key != "count")
                    .filter(has_choices)
                    .min_by_key(rank)
                    .ok_or_else(|| "Name the field to vary.".to_owned())
            }
        };
        let (setting, path) = found.map_err(|message| Problems::one("vary", message))?;
        let (field, label) = (&setting.field, setting.field.label.to_lowercase());
        let named = |value: Value| {
            let name = settings::value_label(ruleset, field, &value);
            let name = match &value {
                Value::Array(items) if items.is_empty() => format!("No {label}"),
                Value::Array(_) | Value::String(_) => name,
                _ => format!("{} {name}", field.label),
            };
            (name, value)
        };
        let values = settings::values_to_try(ruleset, setting, &request.values, (None, None, None), MOST_ENTRANTS)?;
        let noun = if setting.value.is_array() { format!("choice of {label}") } else { label.clone() };
        Ok(Self { path: path.clone(), noun, choices: values.into_iter().map(named).collect() })
    }
}
