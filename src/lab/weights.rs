//! Stat weights: what a step up in each of a fighter's stats, and each swap of its gear, is worth to its side.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::comparison::against_first;
use super::wording::{self, list_note};
use super::{Answer, Setup, settings};
use crate::engine::rulebook::Kind;
use crate::engine::scenario::{GroupId, Setting};
use crate::engine::table::{ChartKind, Table, Unit};
use crate::engine::{Change, Problems, figures};
use crate::jobs::{Difference, Effect, RunError, Sums, Verdict};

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
}

/// One change to the fighter.
struct Tweak {
    label: String,
    is_stat: bool,
    change: Change,
}

struct Weighed<'a> {
    tweak: &'a Tweak,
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
    let candidates: Vec<Tweak> = own_settings(setup, id).iter().flat_map(|it| tweaks_of(setup, it, step)).collect();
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
    let left_out =
        (of_other_eras > 0).then(|| format!("Swaps left out, since they would bring in another era: {of_other_eras}."));
    let notes: Vec<String> = list_note("Not allowed for this fighter", &refused).into_iter().chain(left_out).collect();
    let (name, side) = (group.label(), setup.scenario().side_names()[id.side]);
    let title = |place: usize| Some(tweaks[place.checked_sub(1)?].label.clone());
    setup.study(simulations, against_first(tweaks.len() + 1), title, |sums| {
        answer(&tweaks, &name, (id.side, side), sums).notes(notes.clone())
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

fn tweaks_of(setup: &Setup<'_>, setting: &Setting, step: Option<i64>) -> Vec<Tweak> {
    let (ruleset, field) = (&setup.scenario().ruleset, &setting.field);
    let step = step.unwrap_or(field.step);
    let tweak = |label, is_stat, value| Tweak { label, is_stat, change: Change::new(&setting.path, value) };
    let swap = |value: Value| {
        tweak(format!("{}: {}", field.label, settings::value_label(ruleset, field, &value)), false, value)
    };
    match (&field.kind, setting.value.as_i64()) {
        (Kind::Int { .. }, Some(now)) => vec![tweak(format!("{step:+} {}", field.label), true, json!(now + step))],
        (Kind::Ref { .. } | Kind::Choice { .. }, _) => {
            settings::usual_values(ruleset, setting).into_iter().filter(|it| *it != setting.value).map(swap).collect()
        }
        _ => Vec::new(),
    }
}

fn answer(tweaks: &[Tweak], fighter: &str, (side, side_name): (usize, &str), sums: &Sums) -> Answer {
    let weigh = |(tweak, effect): (_, Effect)| Weighed {
        tweak,
        worth: [effect.win_rate, effect.second_win_rate][side],
        effect,
    };
    let mut all: Vec<Weighed<'_>> = tweaks.iter().zip(sums.effects()).map(weigh).collect();
    all.sort_by(|one, other| other.worth.value.total_cmp(&one.worth.value));
    let (stats, swaps): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.tweak.is_stat);
    let (idle_swaps, swaps): (Vec<_>, Vec<_>) = swaps.into_iter().partition(|it| it.effect.is_identical());

    let worded = |it: &Weighed<'_>| format!("{} ({})", it.tweak.label, figures::rate_change(it.worth.into()));
    let heaviest = stats.iter().min_by(|one, other| wording::weightier(one.worth, other.worth));
    let of_stats = heaviest.filter(|it| it.worth.is_clear()).map_or_else(
        || "no stat has a weight that this run can tell from none".to_owned(),
        |it| format!("the stat that weighs most is {}", worded(it)),
    );
    let of_swaps = swaps.iter().find(|it| it.worth.verdict == Verdict::Higher).map_or_else(
        || "No swap of gear is a clear gain.".to_owned(),
        |it| format!("The best swap is {}.", worded(it)),
    );
    let base = sums.figures(0);
    let win_rate = [base.win_rate, base.second_win_rate][side];
    let lopsided = !(LOPSIDED..=1.0 - LOPSIDED).contains(&win_rate.value);
    let labels = |list: &[Weighed<'_>], wanted: fn(&Weighed<'_>) -> bool| -> Vec<String> {
        list.iter().filter(|it| wanted(it)).map(|it| it.tweak.label.clone()).collect()
    };
    let changes = |list: &[Weighed<'_>]| list.iter().map(|it| Some(vec![it.tweak.change.clone()])).collect::<Vec<_>>();
    let note = format!(
        "The change in the win rate of {side_name}, from {}. {}",
        figures::rate(win_rate),
        wording::ABOUT_VERDICTS
    );
    Answer::new(format!("For {fighter}, {of_stats}. {of_swaps}"))
        .notes(
            lopsided.then(|| {
                "This fight is so one-sided that little can move it. Weights say more in an even one.".to_owned()
            }),
        )
        .notes(list_note("Stats that change nothing in any fight", &labels(&stats, |it| it.effect.is_identical())))
        .notes(list_note("Swaps that change nothing in any fight", &labels(&idle_swaps, |_| true)))
        .table("stats", table("Stats", &note, &stats))
        .table("gear", table("Swaps of gear", &note, &swaps))
        .row_points("stats", changes(&stats))
        .row_points("gear", changes(&swaps))
}

fn table(title: &str, note: &str, rows: &[Weighed<'_>]) -> Table {
    let row = |it: &Weighed<'_>| {
        let verdict = wording::verdicts(&[("win rate", it.worth), ("rounds", it.effect.rounds)]);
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
