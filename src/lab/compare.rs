//! Compare: any variants side by side, each against the first.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::comparison::against_first;
use super::measure::with_outcome_columns;
use super::setup::{blame, side_names};
use super::{Answer, Setup, settings, switches, wording};
use crate::engine::scenario::apply_changes;
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Change, Problems, Scenario, Simulation, Warning, names};
use crate::jobs::{Effect, RunError, Sums};

const MOST_VARIANTS: usize = 30;
const MOST_CHANGES: usize = 100;
const MOST_CHANGES_IN_A_TITLE: usize = 4;
const LONGEST_TITLE: usize = 120;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CompareRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// The first is the baseline; a single one is compared with the scenario as it is. With none, the system's usual
    /// modes are compared.
    #[serde(default)]
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = CompareVariant)]
pub struct Variant {
    /// Left empty, it is made from the changes.
    pub title: String,
    pub changes: Vec<Change>,
    /// The id of a snapshot whose rules and library it runs under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
    /// With `ticked`, it lets an entry of a system's `comparisons` be sent as it is. Both are ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ticked: Option<bool>,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let mut variants = chosen(setup, request)?;
    let added = variants.len().saturating_sub(request.variants.len());
    let (mut simulations, mut overrides, mut problems) = (Vec::new(), IndexMap::new(), Problems::default());
    for (place, variant) in variants.iter_mut().enumerate() {
        let path = format!("variants[{}]", place.saturating_sub(added));
        match prepare(setup, variant, &path, &mut overrides) {
            Ok(simulation) => simulations.push(simulation),
            Err(faults) => problems.extend(faults),
        }
        setup.check_size(simulations.iter())?;
    }
    problems.or(())?;
    let (sides, overrides) = (side_names(&simulations), Vec::from_iter(overrides.into_values()));
    let held = wording::list_note("The scenario's own settings hold under every snapshot", &overrides);
    let warnings = Vec::from_iter(held.map(|message| Warning::new("overrides", "scenario", message)));
    let title = |place: usize| Some(variants[place].title.clone());
    setup.study(simulations, against_first(variants.len()), title, |sums| Answer {
        warnings: warnings.clone(),
        ..answer(&variants, &sides, sums)
    })
}

fn chosen(setup: &Setup<'_>, request: &Request) -> Result<Vec<Variant>, Problems> {
    let mut variants = request.variants.clone();
    if variants.is_empty() {
        variants = Problems::deserialize(&setup.scenario().ruleset.spec().comparisons).unwrap_or_default();
        let fits = |variant: &Variant| variant.ticked == Some(true) && setup.variant(&variant.changes).is_ok();
        variants.retain(fits);
    }
    match variants.len() {
        0 => Err(Problems::one("variants", "Give a variant, like {\"changes\": [{\"path\": …, \"value\": …}]}.")),
        1 => Ok([Variant::default()].into_iter().chain(variants).collect()),
        2..=MOST_VARIANTS => Ok(variants),
        _ => Err(Problems::one("variants", format!("Compare at most {MOST_VARIANTS} variants at once."))),
    }
}

/// The variant's simulation. It also settles its title and its changes, and adds to `overrides`, by path, the
/// scenario's own settings that hold under its snapshot.
fn prepare(
    setup: &Setup<'_>,
    variant: &mut Variant,
    path: &str,
    overrides: &mut IndexMap<String, String>,
) -> Result<Arc<Simulation>, Problems> {
    if variant.changes.len() > MOST_CHANGES {
        return Err(Problems::one(format!("{path}.changes"), format!("Make at most {MOST_CHANGES} changes.")));
    }
    let (mut parts, changes): (Vec<_>, Vec<_>) =
        variant.changes.iter().map(|it| understood(setup, it, &variant.changes)).unzip();
    variant.changes = switches::switches_last(&changes);
    let simulation = match &variant.snapshot {
        None => setup.variant(&variant.changes),
        Some(id) => {
            let found = setup.lab.archive.snapshot(id);
            let (name, rulesets) = found.map_err(|message| Problems::one(format!("{path}.snapshot"), message))?;
            parts.insert(0, name);
            let json = setup.portable_json();
            // A value that is the workspace's today can still differ from the snapshot's.
            let under_snapshot = Scenario::read(&json, &rulesets).map(|it| it.overrides(&rulesets)).unwrap_or_default();
            for difference in setup.scenario().overrides(setup.lab.rulesets).into_iter().chain(under_snapshot) {
                overrides.entry(difference.path).or_insert(difference.text);
            }
            let changed =
                apply_changes(&json, &variant.changes, &rulesets).and_then(|it| Scenario::read(&it, &rulesets));
            changed.and_then(|it| Simulation::new(it.without_unused_entries())).map(Arc::new)
        }
    };
    if variant.title.trim().is_empty() {
        if parts.len() > MOST_CHANGES_IN_A_TITLE {
            parts.splice(MOST_CHANGES_IN_A_TITLE.., ["…".to_owned()]);
        }
        variant.title = if parts.is_empty() { "As it is".to_owned() } else { parts.join(", ") };
    }
    variant.title = names::shortened(variant.title.trim(), LONGEST_TITLE);
    simulation.map_err(|problems| blame(&format!("{path}.changes"), problems).collect())
}

/// One of the `asked` changes in words, and what it takes to make it.
fn understood(setup: &Setup<'_>, change: &Change, asked: &[Change]) -> (String, Vec<Change>) {
    match settings::find(setup.settings(), &change.path) {
        Ok(setting) if !change.value.is_object() => {
            let value = settings::understood(&setting.field, &change.value);
            let shown = settings::value_label(&setup.scenario().ruleset, &setting.field, &value);
            let turns_on = switches::turned_on(&setup.scenario().ruleset, &setting, asked).is_some();
            let shown = if turns_on { format!("{shown} (rule turned on)") } else { shown };
            (format!("{}: {shown}", settings::label(&setting)), settings::changes(&setting, &value))
        }
        _ => (format!("{} = {}", change.path, change.value), vec![change.clone()]),
    }
}

fn answer(variants: &[Variant], sides: &[String; 2], sums: &Sums) -> Answer {
    let compared: Vec<(&Variant, Effect)> = variants[1..].iter().zip(sums.effects()).collect();
    let sentence = |(variant, effect): &(&Variant, Effect)| {
        let rolls = if effect.rolls.is_clear() { effect.rolls } else { effect.all_rolls };
        let effect = wording::effect(effect, rolls, &sides[0]);
        format!("Against “{}”, “{}” {effect}.", variants[0].title, variant.title)
    };
    let mut ranked = compared.clone();
    ranked.sort_by(|one, other| {
        other.1.is_clear().cmp(&one.1.is_clear()).then(wording::weightier(one.1.win_rate, other.1.win_rate))
    });
    let changes = |variant: &Variant| variant.snapshot.is_none().then(|| variant.changes.clone());
    let figures = side_by_side(variants, sides, sums);
    let outcomes = outcomes(&figures);
    Answer::new(sentence(&ranked[0]))
        .notes(ranked[1..].iter().map(sentence))
        .table("figures", figures)
        .table("differences", differences(&variants[0], &compared, &sides[0]))
        .table("outcomes_by_variant", outcomes)
        .row_points("outcomes_by_variant", variants.iter().map(changes))
}

fn side_by_side(variants: &[Variant], sides: &[String; 2], sums: &Sums) -> Table {
    let row = |(place, variant): (usize, &Variant)| {
        let it = sums.figures(place);
        let cells =
            [it.win_rate, it.second_win_rate, it.draw_rate, it.rounds, it.rolls, it.rolls_per_round, it.all_rolls];
        [variant.title.as_str().into()].into_iter().chain(cells.map(Cell::from)).collect()
    };
    let note = "Rolls per round show the work at the table: a fight can take fewer rolls merely by ending sooner. All \
                rolls also counts those outside attacks.";
    with_outcome_columns(Table::new("Side by side", note).column("variant", "Variant", Unit::Text), sides)
        .column("rounds", "Rounds", Unit::Number)
        .column("rolls", "Rolls per combat", Unit::Number)
        .column("rolls_per_round", "Rolls per round", Unit::Number)
        .column("all_rolls", "All rolls", Unit::Number)
        .rows(variants.iter().enumerate().map(row))
}

/// The table's first columns again, as a chart.
fn outcomes(side_by_side: &Table) -> Table {
    let series = ["first", "second", "draw"];
    let mut table = Table::new("Who wins", "").chart(ChartKind::HorizontalBars, &series);
    table.columns = side_by_side.columns[..=series.len()].to_vec();
    table.rows(side_by_side.rows.iter().map(|row| row[..=series.len()].to_vec()))
}

fn differences(baseline: &Variant, compared: &[(&Variant, Effect)], side: &str) -> Table {
    let row = |(variant, effect): &(&Variant, Effect)| {
        let changes = [
            ("win rate", effect.win_rate),
            ("rounds", effect.rounds),
            ("rolls", effect.rolls),
            ("rolls per round", effect.rolls_per_round),
        ];
        let mut row = vec![variant.title.as_str().into()];
        row.extend(changes.map(|(_, change)| change.into()));
        let unlisted = [("the other side's wins", effect.second_win_rate), ("all rolls", effect.all_rolls)];
        let judged: &[_] = if changes.iter().any(|it| it.1.is_clear()) || !unlisted.iter().any(|it| it.1.is_clear()) {
            &changes
        } else {
            &unlisted
        };
        row.push(wording::verdicts(judged).into());
        row
    };
    Table::new(format!("Differences from “{}”", baseline.title), wording::ABOUT_VERDICTS)
        .column("variant", "Variant", Unit::Text)
        .column("win_rate", format!("{side} wins"), Unit::RateChange)
        .column("rounds", "Rounds", Unit::NumberChange)
        .column("rolls", "Rolls per combat", Unit::NumberChange)
        .column("rolls_per_round", "Rolls per round", Unit::NumberChange)
        .column("verdict", "Verdict", Unit::Text)
        .rows(compared.iter().map(row))
}
