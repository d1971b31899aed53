//! A fighter's stat block.

use super::Game;
use crate::engine::dice::DiceSum;
use crate::engine::language::Cast;
use crate::engine::log::Track;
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
    let values = cast.on_the_sheet(file.derived.iter().map(|it| &*it.0));
    derived.extend(file.derived.iter().zip(values).map(|((key, label, working), value)| Derived {
        key: key.to_string(),
        label: label.to_string(),
        value,
        working: working.clone(),
        main: true,
    }));
    let shows_stats = derived.is_empty();
    let (mut gear, mut notes) = (Vec::new(), Vec::new());
    for field in ruleset.spec().kind(FIGHTERS).into_iter().flat_map(|kind| &kind.fields) {
        let Some(value) = fighter.get(&field.key) else { continue };
        let named =
            |kind: &str, key: &serde_json::Value| Some(name_of(ruleset.library(kind).get(key.as_str()?)?).to_owned());
        match (&field.kind, value.as_i64()) {
            (Kind::Ref { library }, _) => gear.extend(named(library, value)),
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
    let sizes = cast.on_the_sheet(file.tracks.iter().flat_map(|track| [&*track.value, &*track.full]));
    let tracks = file.tracks.iter().zip(sizes.chunks(2)).map(|(track, it)| track_of(track, it[0], it[1])).collect();
    Ok(Sheet { name: name_or_fighter(fighter).to_owned(), gear, derived, tracks, notes })
}

pub fn track_of(track: &crate::engine::language::Track, value: i32, full: i32) -> Track {
    let size = full.max(0);
    let marked = if track.rises { value } else { size.saturating_sub(value) };
    Track { name: track.label.to_string(), size: size as u32, marked: marked.clamp(0, size) as u32 }
}

fn name_or_fighter(fighter: &Record) -> &str {
    Some(name_of(fighter)).filter(|name| !name.is_empty()).unwrap_or("Fighter")
}
