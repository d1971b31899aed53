//! The best build: the strongest way to spend a fighter's points on its stats.

use super::Inquiry;
use super::knobs::Turned;
use crate::engine::names::{self, counted};
use crate::engine::rulebook::{Field, Kind};
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::{Change, Problems};
use crate::jobs::RunError;
use crate::lab::claims::{list_note, some};
use crate::lab::search::arena::Arena;
use crate::lab::search::goal::{Goal, Preference};
use crate::lab::search::request::{Knob, Question, Request};
use crate::lab::search::space::{LARGEST_BUDGET, MOST_DIALS, MOST_POSITIONS};
use crate::lab::search::totals::Figure;
use crate::lab::{Setup, settings};

/// For a fighter that has none to spend anew, and for points on top.
const USUAL_POINTS: i64 = 10;
/// A stat is tried this many points either way, to see whether it matters.
const PROBED_POINTS: i64 = 4;

struct Stat {
    setting: Setting,
    present: i64,
    /// Its value with no points, and its highest.
    floor: i64,
    ceiling: i64,
}

pub fn pose(setup: &Setup<'_>, request: &Request, arena: &mut Arena<'_>) -> Result<Inquiry, RunError> {
    let (id, group) = setup.group(request.fighter, "fighter")?;
    let goal = Goal::of(request, Preference::Highest([Figure::WinRate, Figure::SecondWinRate][id.side]))?;
    let all = stats_of(setup, id, request.on_top);
    let (stats, idle) = if request.stats.is_empty() {
        those_that_matter(all, arena)?
    } else {
        (named(all, &request.stats)?, Vec::new())
    };
    if !(2..=MOST_DIALS).contains(&stats.len()) {
        let message =
            format!("A build needs from 2 to {MOST_DIALS} whole-number stats that matter in this fight. Name them.");
        return Err(Problems::one("stats", message).into());
    }
    let owned: i64 = stats.iter().map(|stat| (stat.present - stat.floor) / stat.setting.field.step).sum();
    let usual = if owned == 0 { USUAL_POINTS } else { owned.min(LARGEST_BUDGET.into()) };
    let points = request.budget.map_or(usual, i64::from);
    if points == 0 {
        return Err(Problems::one("budget", "Enter 1 point or more.").into());
    }
    let knobs: Vec<Knob> = stats.iter().map(|stat| stat.knob(points)).collect();
    let mut turned = Turned::read(&setup.scenario().ruleset, setup.settings(), &knobs, &goal)?;
    turned.knobs.iter_mut().zip(&stats).for_each(|(knob, stat)| knob.label.clone_from(&stat.setting.field.label));
    let mut inquiry = turned.within(Some(points as u32..=points as u32), Question::Build, goal);
    let has =
        if request.on_top { String::new() } else { format!(" As it is, it has {} there.", counted(owned, "point")) };
    let starts: Vec<String> = stats.iter().map(Stat::start).collect();
    inquiry.notes.push(format!("{} spends {} on {}.{has}", group.label(), counted(points, "point"), some(&starts)));
    inquiry.notes.extend(list_note("Left as they are, since they changed no fight in a short trial", &idle));
    Ok(inquiry)
}

/// Those that have room to rise.
fn stats_of(setup: &Setup<'_>, id: GroupId, on_top: bool) -> Vec<Stat> {
    let (spec, prefix) = (setup.scenario().ruleset.spec(), format!("{}.", id.path()));
    let stat = |setting: &Setting| {
        let (field, is_stat) = (&setting.field, setting.path.starts_with(&prefix) && settings::is_stat(spec, setting));
        let (&Kind::Int { min, max }, Some(present), true) = (&field.kind, setting.value.as_i64(), is_stat) else {
            return None;
        };
        let unset = field.empty_means.as_deref().and_then(|path| settings::find(setup.settings(), path).ok());
        let default = unset.and_then(|it| it.value.as_i64()).or(field.default.as_i64()).unwrap_or(min);
        // In whole steps down from its value, so that the build that it has is among the candidates.
        let owned = if on_top { 0 } else { (present - default.max(min)).max(0) / field.step };
        let floor = present - owned * field.step;
        (floor + field.step <= max).then(|| Stat { setting: setting.clone(), present, floor, ceiling: max })
    };
    setup.settings().iter().filter_map(stat).collect()
}

/// With the labels of the rest.
fn those_that_matter(all: Vec<Stat>, arena: &mut Arena<'_>) -> Result<(Vec<Stat>, Vec<String>), RunError> {
    let ends = |stat: &Stat| {
        let reach = PROBED_POINTS * stat.setting.field.step;
        let ends = [(stat.present - reach).max(stat.floor), (stat.present + reach).min(stat.ceiling)];
        ends.map(|value| vec![Change::new(&stat.setting.path, value)])
    };
    let matter = arena.probe(all.iter().flat_map(ends).collect())?;
    let (kept, idle): (Vec<_>, Vec<_>) = all.into_iter().zip(matter.chunks(2)).partition(|it| it.1.contains(&true));
    Ok((kept.into_iter().map(|it| it.0).collect(), idle.into_iter().map(|it| it.0.setting.field.label).collect()))
}

fn named(mut all: Vec<Stat>, keys: &[String]) -> Result<Vec<Stat>, Problems> {
    let known: Vec<String> = all.iter().map(|stat| stat.setting.field.key.clone()).collect();
    let (mut stats, mut problems) = (Vec::new(), Problems::default());
    for key in keys.iter().take(MOST_DIALS + 1) {
        let wanted = names::normalize(key.rsplit('.').next().unwrap_or_default());
        let is_wanted = |field: &Field| field.key == wanted || names::normalize(&field.label) == wanted;
        match all.iter().position(|stat| is_wanted(&stat.setting.field)) {
            Some(place) => stats.push(all.remove(place)),
            None if stats.iter().any(|stat| is_wanted(&stat.setting.field)) => {}
            None => problems.add("stats", names::unknown("stat that can rise", key, known.iter().map(String::as_str))),
        }
    }
    problems.or(stats)
}

impl Stat {
    fn knob(&self, points: i64) -> Knob {
        let step = self.setting.field.step;
        let top = self.ceiling.min(self.floor + step * points.min(MOST_POSITIONS as i64 - 1));
        let [from, to, step] = [self.floor, top, step].map(|number| Some(number as f64));
        Knob { path: self.setting.path.clone(), from, to, step, ..Knob::default() }
    }

    /// "Strength (from 0)", "Agility (from 25, 10 a point)".
    fn start(&self) -> String {
        let (field, floor) = (&self.setting.field, self.floor);
        let worth = if field.step == 1 { String::new() } else { format!(", {} a point", field.step) };
        format!("{} (from {floor}{worth})", field.label)
    }
}
