//! Which of many comes first. One is named alone only if the run can tell it from every other.

use super::{Judge, Reading, size, some};
use crate::engine::figures;
use crate::engine::stats::Estimate;
use crate::engine::table::Unit;

const MOST_NAMED: usize = 4;

#[derive(Clone, Copy)]
pub enum Rank {
    Highest,
    /// Of differences, whatever their signs.
    Largest,
}

/// The places of the first and of all that cannot be told from it, in order.
pub(super) fn leaders(judge: Judge, rank: Rank, readings: &[Reading]) -> Vec<usize> {
    let merit = |place: usize| -> Estimate {
        match rank {
            Rank::Highest => readings[place].figure,
            Rank::Largest => size(readings[place].figure),
        }
    };
    let mut order: Vec<usize> = (0..readings.len()).collect();
    order.sort_by(|&one, &other| merit(other).value.total_cmp(&merit(one).value));
    order.iter().copied().filter(|&place| !judge.is_above(merit(order[0]), merit(place))).collect()
}

/// "`role` is A (61% ± 1)." or "`role` is A (…) or B (…): this run cannot tell which." There must be a reading.
pub fn leader(judge: Judge, role: &str, rank: Rank, unit: Unit, readings: &[Reading]) -> String {
    let leaders = leaders(judge, rank, readings);
    let named = |&place: &usize| {
        format!("{} ({})", readings[place].label, figures::figure(unit, &readings[place].figure.into()))
    };
    let shown = if leaders.len() > MOST_NAMED { MOST_NAMED - 1 } else { leaders.len() };
    let mut names: Vec<String> = leaders[..shown].iter().map(named).collect();
    names.extend((shown < leaders.len()).then(|| format!("one of {} more", leaders.len() - shown)));
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{role} is {} or {last}: this run cannot tell which.", rest.join(", ")),
        _ => format!("{role} is {}.", names.concat()),
    }
}

/// Who leads a field by score, and how that squares with who `beats` whom.
pub fn head_to_head(judge: Judge, scores: &[Reading], beats: impl Fn(usize, usize) -> bool) -> String {
    let role = format!("The leader of the field of {}", scores.len());
    let lead = leader(judge, &role, Rank::Highest, Unit::Rate, scores);
    let others = |one: usize, wanted: &dyn Fn(usize) -> bool| -> Vec<&str> {
        (0..scores.len()).filter(|&it| it != one && wanted(it)).map(|it| scores[it].label.as_str()).collect()
    };
    let unbeaten_by = |one: usize| others(one, &|other| !beats(one, other));
    if let Some(best) = (0..scores.len()).find(|&one| unbeaten_by(one).is_empty()) {
        return format!("{lead} Head to head, {} beats every other.", scores[best].label);
    }
    let [top] = leaders(judge, Rank::Highest, scores)[..] else { return lead };
    let (name, stronger) = (&scores[top].label, others(top, &|other| beats(other, top)));
    if stronger.is_empty() {
        format!("{lead} Head to head, this run cannot tell {name} from {}.", some(&unbeaten_by(top)))
    } else {
        format!("{lead} But {name} loses to {}.", some(&stronger))
    }
}

/// An entrant, and its share of an equilibrium if it may have a place there.
pub type Share<'a> = (&'a str, Option<Estimate>);

/// The choice that dominates, or else the mix that cannot be exploited.
pub fn dominance(dominant: Option<&str>, mix: &[Share<'_>]) -> Option<String> {
    if let Some(name) = dominant {
        return Some(format!("So {name} dominates: no other has a place beside it."));
    }
    let mut shares: Vec<(&str, Estimate)> = mix.iter().filter_map(|&(name, share)| Some((name, share?))).collect();
    shares.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let lead =
        if shares.iter().all(|it| it.1.high < 1.0) { "No choice dominates" } else { "No choice clearly dominates" };
    let told = |&(name, share): &(&str, Estimate)| format!("{name} at {}", figures::rate(share));
    let mixed: Vec<String> = shares.iter().filter(|it| it.1.value > 0.0).map(told).collect();
    (!mixed.is_empty()).then(|| format!("{lead}: the mix that cannot be exploited is {}.", some(&mixed)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::claims::around;

    fn best(rank: Rank, values: &[f64]) -> String {
        let reading = |(label, &value): (char, _)| Reading { label: label.into(), figure: around(value, 3.0) };
        let readings: Vec<Reading> = ('A'..).zip(values).map(reading).collect();
        leader(Judge::BY_INTERVALS, "The best", rank, Unit::Number, &readings)
    }

    #[test]
    fn one_leads_alone_only_if_no_other_interval_meets_its_own() {
        assert_eq!(best(Rank::Highest, &[10.0, 17.0, -30.0]), "The best is B (17 ± 3).");
        assert_eq!(best(Rank::Largest, &[10.0, 17.0, -30.0]), "The best is C (−30 ± 3).");
        let tied = "The best is B (15 ± 3) or A (10 ± 3): this run cannot tell which.";
        assert_eq!(best(Rank::Highest, &[10.0, 15.0, 2.0]), tied);
        assert!(best(Rank::Highest, &[1.0; 9]).contains("C (1 ± 3) or one of 6 more:"));
    }
}
