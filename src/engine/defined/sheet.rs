//! A fighter's stat block.

use indexmap::IndexMap;
use serde_json::Value;

use super::Game;
use crate::engine::dice::DiceSum;
use crate::engine::language::{Cast, GameFile, Remark, Weight};
use crate::engine::log::Track;
use crate::engine::names::listed;
use crate::engine::rulebook::{FIGHTERS, Kind};
use crate::engine::ruleset::name_of;
use crate::engine::system::{Derived, Sheet, Sheets};
use crate::engine::{Problem, Problems, Record, Ruleset};

pub fn sheets(game: Game, ruleset: &Ruleset) -> Result<Sheets<'_>, Problems> {
    Ok(Box::new(move |fighter: &Record| sheet(&game, ruleset, fighter)))
}

/// Each formula worked out for one fighter, or what is wrong with it.
pub fn formula_values(game: &Game, ruleset: &Ruleset, fighter: &Record) -> Result<Vec<Derived>, Problems> {
    let spec = ruleset.spec();
    if spec.formulas.is_empty() {
        return Ok(Vec::new());
    }
    let variables =
        Cast::alone(ruleset, fighter, game.own_rules()).on_the_sheet(spec.variables.iter().map(|it| it.key.as_str()));
    let variables: Vec<i64> = variables.into_iter().map(i64::from).collect();
    let derive = |field: &crate::engine::Field| {
        let formula = ruleset.formula(&field.key)?;
        let value = formula.evaluate(&variables).map_err(|error| {
            let message = format!("{error} This happens for {}.", name_or_fighter(fighter));
            Problem { position: Some(error.position), ..Problem::new(format!("formulas.{}", field.key), message) }
        })?;
        Ok(Derived {
            key: field.key.clone(),
            label: field.label.clone(),
            value,
            working: formula.working(&variables),
            main: true,
        })
    };
    spec.formulas.iter().map(derive).collect()
}

fn sheet(game: &Game, ruleset: &Ruleset, fighter: &Record) -> Result<Sheet, Problems> {
    let (file, cast) = (&game.file, Cast::alone(ruleset, fighter, game.own_rules()));
    let mut derived = formula_values(game, ruleset, fighter)?;
    let hides = |formula: &Derived, from_the_line| {
        cast.on_the_sheet([GameFile::hiding(&formula.key, from_the_line).as_str()]) != [0]
    };
    derived.retain(|formula| !hides(formula, false));
    derived.iter_mut().for_each(|formula| formula.main = !hides(formula, true));
    let values = cast.on_the_sheet(file.derived.iter().map(|it| &*it.0));
    derived.extend(file.derived.iter().zip(values).map(|((key, label, working), value)| Derived {
        key: key.to_string(),
        label: label.to_string(),
        value,
        working: working.clone(),
        main: true,
    }));
    let shows_stats = file.spec.formulas.is_empty();
    let (mut gear, mut notes) = (Vec::new(), Vec::new());
    for field in ruleset.spec().kind(FIGHTERS).into_iter().flat_map(|kind| &kind.fields) {
        let Some(value) = fighter.get(&field.key) else { continue };
        let named = |kind: &str, key: &Value| Some(name_of(ruleset.library(kind).get(key.as_str()?)?).to_owned());
        match (&field.kind, value.as_i64()) {
            (Kind::Ref { library }, _) => {
                gear.extend(named(library, value));
                notes.extend(dice_of_gear(ruleset, library, value));
            }
            (Kind::Refs { library }, _) => {
                gear.extend(value.as_array().into_iter().flatten().filter_map(|key| named(library, key)));
            }
            (Kind::Int { .. } | Kind::Dice, Some(number)) if shows_stats => {
                let (key, label) = (field.key.clone(), field.label.clone());
                derived.push(Derived { key, label, value: number as i32, working: String::new(), main: true });
            }
            (Kind::Dice, None) => notes.push(format!("{}: {}.", field.label, DiceSum::of(value))),
            (Kind::Bool, _) if value == true => notes.push(format!("{}.", field.label)),
            _ => {}
        }
    }
    notes.extend(empty_fields(ruleset, fighter, &cast));
    notes.extend(remarks(game, ruleset, fighter).into_iter().map(|(_, _, text)| text));
    let sizes = cast.on_the_sheet(file.tracks.iter().flat_map(|track| [&*track.value, &*track.full]));
    let tracks = file.tracks.iter().zip(sizes.chunks(2)).map(|(track, it)| track_of(track, it[0], it[1])).collect();
    Ok(Sheet { name: name_or_fighter(fighter).to_owned(), gear, derived, tracks, notes })
}

fn dice_of_gear(ruleset: &Ruleset, kind: &str, key: &Value) -> Vec<String> {
    let Some(piece) = key.as_str().and_then(|key| ruleset.library(kind).get(key)) else { return Vec::new() };
    let fields = ruleset.spec().kind(kind).into_iter().flat_map(|kind| &kind.fields).filter(|it| it.kind == Kind::Dice);
    fields
        .map(|it| format!("{} {}: {}.", name_of(piece), it.label.to_lowercase(), DiceSum::of(&piece[&it.key])))
        .collect()
}

pub fn is_of_a_setting(remark: &Remark) -> bool {
    remark.path.starts_with("rules.")
}

/// What there is to say of a fighter, each with its weight and its field.
pub fn remarks(game: &Game, ruleset: &Ruleset, fighter: &Record) -> Vec<(Weight, String, String)> {
    let (cast, name, spec) =
        (Cast::alone(ruleset, fighter, game.own_rules()), name_or_fighter(fighter), ruleset.spec());
    let written = game.file.remarks.iter().filter(|it| !is_of_a_setting(it));
    let written = written.filter_map(|it| Some((it.weight.clone(), it.path.clone(), cast.remark(it, name)?)));
    let fields = spec.kind(FIGHTERS).into_iter().flat_map(|kind| &kind.fields).chain(&spec.placement_fields);
    let idle = fields.filter(|field| fighter.get(&field.key).is_some_and(|value| *value != field.default)).filter_map(
        |field| {
            let rule = spec.rule(field.turns_on.as_ref()?).filter(|rule| !ruleset.is_on(&rule.key))?;
            let message = format!(
                "The {} of {name} does nothing while the rule \"{}\" is off. Turn it on.",
                field.label.to_lowercase(),
                rule.title
            );
            Some((Weight::Warning("rule_off".to_owned()), field.key.clone(), message))
        },
    );
    written.chain(idle).collect()
}

/// A note for each value that stands in for fields that were left empty.
fn empty_fields(ruleset: &Ruleset, fighter: &Record, cast: &Cast<'_>) -> Vec<String> {
    let fields = ruleset.spec().kind(FIGHTERS).into_iter().flat_map(|kind| &kind.fields);
    let mut labels: IndexMap<i32, Vec<&str>> = IndexMap::new();
    for field in
        fields.filter(|field| field.empty_means.is_some() && fighter.get(&field.key).is_none_or(Value::is_null))
    {
        labels.entry(cast.on_the_sheet([field.key.as_str()])[0]).or_default().push(&field.label);
    }
    labels.iter().map(|(value, labels)| format!("Not given, so {value}: {}.", listed(labels))).collect()
}

pub fn track_of(track: &crate::engine::language::Track, value: i32, full: i32) -> Track {
    let size = full.max(0);
    let marked = if track.rises { value } else { size.saturating_sub(value) };
    Track { name: track.label.to_string(), size: size as u32, marked: marked.clamp(0, size) as u32 }
}

fn name_or_fighter(fighter: &Record) -> &str {
    Some(name_of(fighter)).filter(|name| !name.is_empty()).unwrap_or("Fighter")
}
