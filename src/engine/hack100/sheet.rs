//! A fighter's stat block.

use super::formulas::{Formulas, Stat};
use super::mechanics::Mechanics;
use super::profile::{Candidate, Profile, name_or_fighter};
use super::rules;
use super::spec::ABILITIES;
use crate::engine::log::Track;
use crate::engine::names::listed;
use crate::engine::ruleset::name_of;
use crate::engine::system::{Derived, Sheet, Sheets};
use crate::engine::{Problems, Record, Ruleset};

pub fn sheets(ruleset: &Ruleset) -> Result<Sheets<'_>, Problems> {
    let (mechanics, formulas) = (Mechanics::new(ruleset), Formulas::parse(ruleset)?);
    Ok(Box::new(move |fighter: &Record| sheet(ruleset, &mechanics, &formulas, fighter)))
}

fn sheet(ruleset: &Ruleset, mechanics: &Mechanics, formulas: &Formulas, fighter: &Record) -> Result<Sheet, Problems> {
    let candidate = Candidate::new(ruleset, mechanics, formulas, fighter)?;
    let profile = candidate.profile(ruleset);
    let critical = if profile.shoots { Stat::MissileCritical } else { Stat::MeleeCritical };
    // Each number, whether it is shown at all, and whether it belongs on a short stat line.
    let numbers = [
        (Stat::Health, true, true),
        (Stat::Initiative, true, true),
        (profile.attack_stat(), true, true),
        (Stat::Parry, true, profile.parries),
        (Stat::Dodge, true, !profile.parries),
        (Stat::Damage, true, true),
        (Stat::Armor, true, profile.armor != 0),
        (Stat::Shield, true, profile.shield != 0),
        (critical, profile.critical_bonus != 0, false),
        (Stat::Death, profile.death.is_some(), false),
    ];
    let derived = numbers.into_iter().filter(|&(_, shown, _)| shown).map(|(stat, _, main)| {
        let (field, formula) = formulas.get(stat);
        let (value, working) = (candidate.stats[stat], formula.working(&candidate.values));
        Derived { key: field.key.clone(), label: field.label.clone(), value, working, main }
    });
    let warnings = rules::warnings(ruleset, fighter).into_iter().map(|warning| warning.message);
    Ok(Sheet {
        name: name_or_fighter(fighter).to_owned(),
        gear: candidate.gear.pieces().into_iter().flatten().map(|piece| name_of(piece).to_owned()).collect(),
        derived: derived.collect(),
        tracks: vec![health_track(&profile, profile.starting_health())],
        notes: notes(fighter, mechanics, &profile).into_iter().chain(warnings).collect(),
    })
}

pub fn health_track(profile: &Profile, health_left: i32) -> Track {
    let size = profile.health.max(0);
    Track { name: "Health".to_owned(), size: size as u32, marked: (size - health_left).clamp(0, size) as u32 }
}

fn notes(fighter: &Record, mechanics: &Mechanics, profile: &Profile) -> Vec<String> {
    let mut notes = Vec::new();
    let lacking = ABILITIES.into_iter().filter(|(key, ..)| fighter.get(*key).is_none_or(serde_json::Value::is_null));
    let lacking: Vec<&str> = lacking.map(|(_, label, _)| label).collect();
    if !lacking.is_empty() {
        notes.push(format!("Not given, so {}: {}.", mechanics.untrained, listed(&lacking)));
    }
    for (rolls, task) in [("Attacks", profile.attack), ("Defends", profile.defense)] {
        if task.difficulty != 0 {
            notes.push(format!("{rolls} at {:+} for difficulty.", task.difficulty));
        }
        if task.extra_die.applies() {
            notes.push(format!("{rolls} with a {} die.", if task.extra_die.bonus { "bonus" } else { "penalty" }));
        }
    }
    if profile.starting_health() <= 0 {
        notes.push("It has no Health left, so it cannot fight.".to_owned());
    }
    notes
}
