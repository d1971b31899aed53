//! Stat weights: what a step up in each of a fighter's stats, and each swap of its gear, is worth to its side.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::claims::{self, Judge, Rank, Reading, list_note};
use super::comparison::against_first;
use super::setup::Played;
use super::{Answer, Setup, settings};
use crate::engine::rulebook::Kind;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::table::{ChartKind, Table, Unit};
use crate::engine::{Change, Problems, figures, names};
use crate::jobs::{Difference, Effect, RunError, Verdict};

const LARGEST_STEP: i64 = 50;
/// Nearer than this to none or all, a win rate has little room to move.
const LOPSIDED: f64 = 0.03;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = WeightsRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// The first by default.
    pub fighter: Option<GroupId>,
    /// How much to add to each stat. By default it is the stat's own step: 1, or 10 for a percentage.
    pub step: Option<i64>,
    /// Also try gear of eras that the fight does not use.
    #[serde(default)]
    pub all_eras: bool,
    /// The gear to try, as lists of keys by the fighter's field, like `{"armor": ["plate", null]}`. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::HashMap<String, Vec<Option<String>>>>)]
    pub gear: Option<Gear>,
}

type Gear = IndexMap<String, Vec<Option<String>>>;

/// One change to the fighter.
struct Tweak {
    label: String,
    is_stat: bool,
    /// The key of the field, if it names a library entry.
    gear: Option<String>,
    change: Change,
}

struct Weighed<'a> {
    tweak: &'a Tweak,
    /// Its place among the study's variants.
    variant: usize,
    /// To the fighter's own side.
    worth: Difference,
    effect: Effect,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let (id, group) = setup.group(request.fighter, "fighter")?;
    let step = request.step;
    if step.is_some_and(|step| step == 0 || !(-LARGEST_STEP..=LARGEST_STEP).contains(&step)) {
        let message = format!("Enter a whole number from -{LARGEST_STEP} to {LARGEST_STEP}, other than 0.");
        return Err(Problems::one("step", message).into());
    }
    let own = own_settings(setup, id);
    let fields = || own.iter().filter(|it| matches!(it.field.kind, Kind::Ref { .. })).map(|it| it.field.key.as_str());
    if let Some(key) = request.gear.iter().flat_map(Gear::keys).find(|key| fields().all(|it| it != *key)) {
        return Err(Problems::one("gear", names::unknown("kind of gear", key, fields())).into());
    }
    let candidates: Vec<Tweak> = own.iter().flat_map(|it| tweaks_of(setup, it, request)).collect();
    let variants = setup.variants(candidates.iter().map(|tweak| vec![tweak.change.clone()]))?;
    let (mut tweaks, mut simulations) = (Vec::new(), vec![Arc::clone(&setup.base)]);
    let (mut refused, mut of_other_eras) = (Vec::new(), 0);
    for (tweak, planned) in candidates.into_iter().zip(variants) {
        match planned {
            Ok(variant) if request.all_eras || setup.keeps_to_its_eras(&variant) => {
                simulations.push(variant);
                tweaks.push(tweak);
            }
            Ok(_) => of_other_eras += 1,
            Err(_) => refused.push(tweak.label),
        }
    }
    let tried = |key| tweaks.iter().filter(move |it| it.gear.as_deref() == Some(key)).map(|it| it.change.value.clone());
    setup.keep("gear", fields().map(|key| (key, tried(key).collect::<Value>())).collect());
    let left_out =
        (of_other_eras > 0).then(|| format!("Swaps left out, since they would bring in another era: {of_other_eras}."));
    let notes: Vec<String> = list_note("Not allowed for this fighter", &refused).into_iter().chain(left_out).collect();
    let (name, side) = (group.label(), setup.scenario().side_names()[id.side]);
    let title = |place: usize| Some(tweaks[place.checked_sub(1)?].label.clone());
    setup.study(simulations, against_first(tweaks.len() + 1), title, |played| {
        answer(&tweaks, &name, (id.side, side), played).notes(notes.clone())
    })
}

/// The settings of the fighter itself, without its number and its placing in this scenario.
fn own_settings(setup: &Setup<'_>, id: GroupId) -> Vec<Setting> {
    let (prefix, placement) = (format!("{}.", id.path()), &setup.scenario().ruleset.spec().placement_fields);
    let is_own = |setting: &Setting| {
        let key = setting.path.strip_prefix(&prefix).and_then(|rest| rest.split(['.', '[']).next());
        key.is_some_and(|key| key != "count" && placement.iter().all(|field| field.key != key))
    };
    settings::in_play(&setup.base).into_iter().filter(is_own).collect()
}

fn tweaks_of(setup: &Setup<'_>, setting: &Setting, request: &Request) -> Vec<Tweak> {
    let (ruleset, field) = (&setup.scenario().ruleset, &setting.field);
    let (step, is_gear) = (request.step.unwrap_or(field.step), matches!(field.kind, Kind::Ref { .. }));
    let tweak = |label, is_stat, value| Tweak {
        label,
        is_stat,
        gear: is_gear.then(|| field.key.clone()),
        change: Change::new(&setting.path, value),
    };
    let swap = |value: Value| {
        tweak(format!("{}: {}", field.label, settings::value_label(ruleset, field, &value)), false, value)
    };
    let values = match (&field.kind, setting.value.as_i64(), &request.gear) {
        (Kind::Int { .. }, Some(now), _) => {
            return vec![tweak(format!("{step:+} {}", field.label), true, json!(now + step))];
        }
        (Kind::Ref { .. }, _, Some(gear)) => gear.get(&field.key).into_iter().flatten().map(|key| json!(key)).collect(),
        (Kind::Ref { .. } | Kind::Choice { .. }, ..) => settings::usual_values(ruleset, setting),
        _ => Vec::new(),
    };
    values.into_iter().filter(|it| *it != setting.value).map(swap).collect()
}

fn answer(tweaks: &[Tweak], fighter: &str, (side, side_name): (usize, &str), played: &Played<'_>) -> Answer {
    let sums = played.sums;
    let weigh = |((tweak, variant), effect): (_, Effect)| Weighed {
        tweak,
        variant,
        worth: [effect.win_rate, effect.second_win_rate][side],
        effect,
    };
    let mut all: Vec<Weighed<'_>> = tweaks.iter().zip(1..).zip(sums.effects()).map(weigh).collect();
    all.sort_by(|one, other| other.worth.value.total_cmp(&one.worth.value));
    let (stats, swaps): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.tweak.is_stat);
    let (idle_swaps, swaps): (Vec<_>, Vec<_>) = swaps.into_iter().partition(|it| it.effect.is_identical());

    let leader = |role: &str, rank, rows: &[Weighed<'_>]| {
        let reading = |it: &Weighed<'_>| Reading { label: it.tweak.label.clone(), figure: it.worth.into() };
        claims::leader(Judge::of(sums, 1), role, rank, Unit::RateChange, &Vec::from_iter(rows.iter().map(reading)))
    };
    let of_stats = if stats.iter().any(|it| it.worth.is_clear()) {
        leader("the stat that weighs most", Rank::Largest, &stats)
    } else {
        "no stat has a weight that this run can tell from none.".to_owned()
    };
    let of_swaps = if swaps.iter().any(|it| it.worth.verdict == Verdict::Higher) {
        leader("The best swap", Rank::Highest, &swaps)
    } else {
        "No swap of gear is a clear gain.".to_owned()
    };
    let idle_stats: Vec<&Weighed<'_>> = stats.iter().filter(|it| it.effect.is_identical()).collect();
    let reasons = played.why_idle(&Vec::from_iter(idle_stats.iter().map(|it| (0, it.variant))));
    let idle_stats = idle_stats.iter().map(|it| it.tweak.label.as_str()).zip(reasons);
    let idle_swaps: Vec<&str> = idle_swaps.iter().map(|it| it.tweak.label.as_str()).collect();
    let base = sums.figures(0);
    let win_rate = [base.win_rate, base.second_win_rate][side];
    let lopsided = !(LOPSIDED..=1.0 - LOPSIDED).contains(&win_rate.value);
    let changes = |list: &[Weighed<'_>]| list.iter().map(|it| Some(vec![it.tweak.change.clone()])).collect::<Vec<_>>();
    let note = format!(
        "The change in the win rate of {side_name}, from {}. {}",
        figures::rate(win_rate),
        claims::ABOUT_VERDICTS
    );
    Answer::new(format!("For {fighter}, {of_stats} {of_swaps}"))
        .notes(
            lopsided.then(|| {
                "This fight is so one-sided that little can move it. Weights say more in an even one.".to_owned()
            }),
        )
        .notes(claims::idle_notes("Stats that change nothing in any fight", idle_stats))
        .notes(list_note("Swaps that change nothing in any fight", &idle_swaps))
        .table("stats", table("Stats", &note, &stats))
        .table("gear", table("Swaps of gear", &note, &swaps))
        .row_points("stats", changes(&stats))
        .row_points("gear", changes(&swaps))
}

fn table(title: &str, note: &str, rows: &[Weighed<'_>]) -> Table {
    let row = |it: &Weighed<'_>| {
        let shown = [("win rate", it.worth), ("rounds", it.effect.rounds)];
        let verdict =
            claims::verdict(&[it.effect], |_| shown.iter().filter(|it| it.1.is_clear()).map(|it| it.0).collect());
        vec![it.tweak.label.as_str().into(), it.worth.into(), it.effect.rounds.into(), verdict.into()]
    };
    Table::new(title, note)
        .column("change", "Change", Unit::Text)
        .column("win_rate", "Win rate", Unit::RateChange)
        .column("rounds", "Rounds", Unit::NumberChange)
        .column("verdict", "Verdict", Unit::Text)
        .chart(ChartKind::HorizontalBars, &["win_rate"])
        .rows(rows.iter().map(row))
}
