//! What a balance search varies, and what it aims at.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::Request;
use super::search::Search;
use crate::engine::rulebook::Kind;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::table::Unit;
use crate::engine::{Change, Problems};
use crate::jobs::Figures;
use crate::lab::claims::{Aim, Target};
use crate::lab::gauge::{AskedMeasure, Gauge};
use crate::lab::{Setup, settings};

pub struct Goal {
    pub setting: Setting,
    pub target: Target,
    pub gauge: Gauge,
    /// The name of the second side's only kind of fighter, if the question is how many of them make an even fight.
    rivals: Option<String>,
}

/// The figures of some values, and the seed and count that gave them.
pub struct Tried {
    pub figures: BTreeMap<i64, Figures>,
    pub seed: u64,
    pub fights: u64,
}

impl Tried {
    pub fn are_all_alike(&self) -> bool {
        self.figures.len() > 1 && self.figures.values().all(|it| Some(it) == self.figures.values().next())
    }
}

impl Goal {
    pub fn of(setup: &Setup<'_>, request: &Request) -> Result<(Self, Search), Problems> {
        let head_count = format!("{}.count", GroupId { side: 1, index: 0 }.path());
        let ((setting, search), target) = match (searched(setup, request, &head_count), target(request)) {
            (Ok(searched), Ok(target)) => (searched, target),
            (searched, target) => return Err(target.err().into_iter().chain(searched.err()).flatten().collect()),
        };
        let asked = request.measure.clone().map(AskedMeasure::Named).unwrap_or_default();
        let gauge = Gauge::of(setup, &asked, 1)?;
        if matches!(target, Target::Measured(share) if gauge.unit() == Unit::Rate && share >= 1.0) {
            return Err(Problems::one("value", "Enter a share above 0 and below 1 (100%)."));
        }
        let rivals = match &setup.scenario().sides[1].groups[..] {
            [rivals] if setting.path == head_count && target == Target::Even && !setup.scenario().is_a_day() => {
                Some(rivals.name().to_owned())
            }
            _ => None,
        };
        Ok((Self { setting, target, gauge, rivals }, search))
    }

    pub fn changes(&self, value: i64) -> Vec<Change> {
        settings::changes(&self.setting, &json!(value))
    }

    /// How far above the target these figures are, for steering the search.
    pub fn miss(&self, figures: &Figures) -> f64 {
        // Unlike the balance, the lead in wins is there when hardly anyone wins.
        let lead = figures.win_rate.value - figures.second_win_rate.value;
        self.target.miss(figures).filter(|_| self.target != Target::Even).map_or(lead, |miss| miss.value)
    }

    pub fn finding(&self, search: &Search, [searched, confirmed]: [&Tried; 2], side: &str) -> String {
        let aim = Aim {
            target: self.target,
            setting: &settings::label(&self.setting),
            side,
            quantity: self.gauge.quantity(side),
            rivals: self.rivals.as_deref(),
            range: [*search.range().start(), *search.range().end()],
            tried: searched.figures.keys().chain(confirmed.figures.keys()).collect::<BTreeSet<_>>().len(),
            was_crossed: search.crossing().is_some(),
            confirmed: &confirmed.figures,
            fights: confirmed.fights,
        };
        aim.told()
    }
}

fn target(request: &Request) -> Result<Target, Problems> {
    match (&request.measure, request.value) {
        (None, None) => {}
        (None, Some(_)) => return Err(Problems::one("measure", "Name the figure that should have this value.")),
        (Some(_), _) if request.win_rate.or(request.rounds).is_some() => {
            return Err(Problems::one("measure", "Aim at one thing: a win rate, a length or this figure."));
        }
        (Some(_), Some(value)) if value > 0.0 => return Ok(Target::Measured(value)),
        (Some(_), _) => return Err(Problems::one("value", "Enter what the figure should come to, above 0.")),
    }
    match (request.win_rate, request.rounds) {
        (None, None) => Ok(Target::Even),
        (Some(share), None) if share > 0.0 && share < 1.0 => Ok(Target::WinRate(share)),
        (Some(_), None) => Err(Problems::one("win_rate", "Enter a share above 0 and below 1 (100%).")),
        (None, Some(rounds @ 1.0..)) => Ok(Target::Rounds(rounds)),
        (None, Some(_)) => Err(Problems::one("rounds", "Enter a length of 1 round or more.")),
        (Some(_), Some(_)) => Err(Problems::one("rounds", "Ask for a win rate or a length, not both.")),
    }
}

fn searched(setup: &Setup<'_>, request: &Request, default_path: &str) -> Result<(Setting, Search), Problems> {
    let setting = settings::find(setup.settings(), request.path.as_deref().unwrap_or(default_path));
    let setting = setting.map_err(|message| Problems::one("path", message))?;
    let Kind::Int { min, max } = setting.field.kind else {
        return Err(Problems::one("path", "This setting is not a whole number. Sweep it instead."));
    };
    let (from, to) = (request.from.unwrap_or(min), request.to.unwrap_or(max));
    let mut problems = Problems::default();
    for (path, end) in [("from", from), ("to", to)] {
        if !(min..=max).contains(&end) {
            problems.add(path, format!("Enter a whole number from {min} to {max}."));
        }
    }
    let search = Search::new(setting.value.as_i64().unwrap_or(0), from.min(to)..=from.max(to));
    problems.or((setting, search))
}
