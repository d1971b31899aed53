//! An experiment's warnings. Each is told once, of the variants that it holds for.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::engine::table::Unit;
use crate::engine::{Simulation, Warning, figures, names};
use crate::jobs::{FEWEST_TO_JUDGE, Sums};

const MOST_WARNINGS: usize = 30;
const MOST_TITLES: usize = 3;

/// A warning of the scenario's stands as it is only if the scenario itself is played, or every variant has it too. Any
/// other follows the titles of the variants that have it. A variant without a title adds none.
pub fn of_variants(
    base: &Arc<Simulation>,
    variants: &[Arc<Simulation>],
    title: impl Fn(usize) -> Option<String>,
) -> Vec<Warning> {
    let is_played = variants.iter().any(|variant| Arc::ptr_eq(variant, base));
    let holds = |warning: &&Warning| {
        is_played || variants.iter().all(|variant| variant.warnings().iter().any(|it| it.message == warning.message))
    };
    let general: Vec<&Warning> = base.warnings().iter().filter(holds).collect();
    let mut found: IndexMap<&str, (&Warning, IndexSet<String>)> = IndexMap::new();
    for (variant, title) in variants.iter().enumerate().filter_map(|(place, it)| Some((it, title(place)?))) {
        for warning in
            variant.warnings().iter().filter(|warning| general.iter().all(|it| it.message != warning.message))
        {
            found.entry(&warning.message).or_insert((warning, IndexSet::new())).1.insert(title.clone());
        }
    }
    let titled = |(warning, titles): &(&Warning, IndexSet<String>)| {
        let titles = names::listed_up_to(titles, MOST_TITLES);
        Warning::new(&warning.code, &warning.path, format!("{titles}: {}", warning.message))
    };
    let rest = (found.len() > MOST_WARNINGS).then(|| {
        Warning::new("more_warnings", "", "The variants have more warnings. Run one alone to see all of its own.")
    });
    general.into_iter().cloned().chain(found.values().take(MOST_WARNINGS).map(titled)).chain(rest).collect()
}

pub fn of_fights(sums: &Sums) -> impl Iterator<Item = Warning> {
    let message = format!("In under {FEWEST_TO_JUDGE} fights no difference is called real, however large. Run more.");
    let too_few = (sums.fights < FEWEST_TO_JUDGE).then(|| Warning::new("few_fights", "trials", message));
    timeouts(sums).into_iter().chain(too_few)
}

fn timeouts(sums: &Sums) -> Option<Warning> {
    let shares = (0..sums.variants.len()).map(|variant| sums.figures(variant).timeout_rate.value);
    let shares: Vec<f64> = shares.filter(|&share| share > 0.0).collect();
    let most = figures::value(Unit::Rate, &shares.iter().copied().reduce(f64::max)?.into());
    let message = format!(
        "In {} of {} variants some fights reached the round limit, at worst {most} of them. They count as timeouts, and \
         enter the averages at that length.",
        shares.len(),
        sums.variants.len(),
    );
    Some(Warning::new("timeouts", "max_rounds", message))
}
