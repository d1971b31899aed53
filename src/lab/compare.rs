//! Compare: any variants side by side, each against the first.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::comparison::against_first;
use super::measure::{OUTCOMES, figure_row, with_figure_columns};
use super::setup::{Played, blame, side_names};
use super::{Answer, Setup, claims, settings, switches};
use crate::engine::scenario::{Original, apply_changes};
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Change, Problems, Rulesets, Scenario, Simulation, Warning, names};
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
    /// modes or optional rules are compared.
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
    let asked: Vec<Vec<Change>> = variants.iter().map(|variant| variant.changes.clone()).collect();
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
    keep_whole(setup, &mut variants, asked, &simulations)?;
    let (sides, overrides) = (side_names(&simulations), Vec::from_iter(overrides.into_values()));
    let held = claims::list_note("The scenario's own settings hold under every snapshot", &overrides);
    let warnings = Vec::from_iter(held.map(|message| Warning::new("overrides", "scenario", message)));
    let title = |place: usize| Some(variants[place].title.clone());
    setup.study(simulations, against_first(variants.len()), title, |played| Answer {
        warnings: warnings.clone(),
        ..answer(&variants, &sides, played)
    })
}

/// Where a variant's changes would give another fight in the result's own scenario, as they do without their snapshot,
/// they become changes that spell out its whole fight.
fn keep_whole(
    setup: &Setup<'_>,
    variants: &mut [Variant],
    asked: Vec<Vec<Change>>,
    simulations: &[Arc<Simulation>],
) -> Result<(), RunError> {
    let (json, built_in) =
        (setup.scenario().standalone_for(simulations.iter().map(|it| it.scenario())), Rulesets::built_in());
    let whole = Original::new(Scenario::read(&json, &built_in)?, &json, &built_in);
    let (mut kept, at_the_start) = (Vec::new(), setup.scenario().fight());
    for ((variant, mut changes), simulation) in variants.iter_mut().zip(asked).zip(simulations) {
        setup.lab.runner.check_cancelled()?;
        if !whole.variant(&variant.changes).is_ok_and(|it| it.is_same_fight(simulation.scenario())) {
            let fight = simulation.scenario().fight();
            let members = [&at_the_start, &fight].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
            changes =
                members.collect::<IndexSet<_>>().into_iter().map(|it| Change::new(it, fight[it].clone())).collect();
            variant.changes.clone_from(&changes);
        }
        kept.push(json!({"title": variant.title, "changes": changes}));
    }
    setup.keep("variants", kept.into());
    Ok(())
}

fn chosen(setup: &Setup<'_>, request: &Request) -> Result<Vec<Variant>, Problems> {
    let mut variants = request.variants.clone();
    if variants.is_empty() {
        variants = Problems::deserialize(&setup.scenario().ruleset.spec().comparisons).unwrap_or_default();
        let fits = |variant: &Variant| variant.ticked == Some(true) && setup.variant(&variant.changes).is_ok();
        variants.retain(fits);
    }
    match variants.len() {
        0 => Err(Problems::one("variants", "Add a variant to compare with the scenario.")),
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
    simulation.map_err(|problems| blame(&format!("{path}.changes"), problems, setup.settings()))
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

fn answer(variants: &[Variant], sides: &[String; 2], played: &Played<'_>) -> Answer {
    let (effects, names) = (played.sums.effects(), sides.each_ref().map(String::as_str));
    let compared = || variants[1..].iter().map(|it| it.title.as_str()).zip(&effects);
    let idle: Vec<_> =
        (1..variants.len()).filter(|place| effects[place - 1].is_identical()).map(|it| (0, it)).collect();
    let mut reasons = played.why_idle(&idle).into_iter();
    let sentence = |(title, effect): (&str, &Effect)| {
        let reason = effect.is_identical().then(|| reasons.next()).flatten().flatten();
        let subject = format!("Against “{}”, “{title}”", variants[0].title);
        (claims::change(&subject, effect, names, reason.as_ref()), *effect)
    };
    let mut ranked: Vec<(String, Effect)> = compared().map(sentence).collect();
    ranked.sort_by(|one, other| {
        other.1.is_clear().cmp(&one.1.is_clear()).then(claims::weightier(one.1.win_rate, other.1.win_rate))
    });
    let mut sentences = ranked.into_iter().map(|it| it.0);
    let figures = side_by_side(variants, sides, played.sums);
    let outcomes = outcomes(&figures);
    Answer::new(sentences.next().unwrap_or_default())
        .notes(sentences)
        .table("figures", figures)
        .table("differences", differences(&variants[0], compared(), &sides[0]))
        .table("outcomes_by_variant", outcomes)
        .table("endings", claims::endings_table("Variant", names, compared()))
        .row_points("outcomes_by_variant", variants.iter().map(|variant| Some(variant.changes.clone())))
}

fn side_by_side(variants: &[Variant], sides: &[String; 2], sums: &Sums) -> Table {
    let row = |(place, variant): (usize, &Variant)| {
        let it = sums.figures(place);
        [figure_row([variant.title.as_str().into()], &it), vec![it.rolls_per_round.into(), it.rolls.into()]].concat()
    };
    let note = "Rolls per round show the work at the table: a fight can take fewer rolls merely by ending sooner. They \
                count every roll, as findings do. Main rolls are the Total of a run's rolls per combat.";
    with_figure_columns(Table::new("Side by side", note).column("variant", "Variant", Unit::Text), sides)
        .column("rolls_per_round", "Rolls per round", Unit::Number)
        .column("rolls", "Main rolls", Unit::Number)
        .rows(variants.iter().enumerate().map(row))
}

/// The table's first columns again, as a chart.
fn outcomes(side_by_side: &Table) -> Table {
    let mut table = Table::new("Who wins", "").chart(ChartKind::HorizontalBars, &OUTCOMES);
    table.columns = side_by_side.columns[..=OUTCOMES.len()].to_vec();
    table.rows(side_by_side.rows.iter().map(|row| row[..=OUTCOMES.len()].to_vec()))
}

fn differences<'a>(baseline: &Variant, compared: impl Iterator<Item = (&'a str, &'a Effect)>, side: &str) -> Table {
    let moved = |it: &Effect| {
        let lesser = [("rolls per round", it.rolls_per_round), ("main rolls", it.rolls)];
        let main = Some(claims::figures_moved(it)).filter(|moved| !moved.is_empty());
        main.unwrap_or_else(|| lesser.iter().filter(|it| it.1.is_clear()).map(|it| it.0).collect())
    };
    let row = |(title, it): (&str, &Effect)| {
        let changes = [it.win_rate, it.rounds, it.all_rolls, it.rolls_per_round, it.rolls].map(Cell::from);
        [title.into()].into_iter().chain(changes).chain([claims::verdict(&[*it], moved).into()]).collect()
    };
    Table::new(format!("Differences from “{}”", baseline.title), claims::ABOUT_VERDICTS)
        .column("variant", "Variant", Unit::Text)
        .column("win_rate", format!("{side} wins"), Unit::RateChange)
        .column("rounds", "Rounds", Unit::NumberChange)
        .column("all_rolls", "All rolls", Unit::NumberChange)
        .column("rolls_per_round", "Rolls per round", Unit::NumberChange)
        .column("rolls", "Main rolls", Unit::NumberChange)
        .column("verdict", "Verdict", Unit::Text)
        .rows(compared.map(row))
}
