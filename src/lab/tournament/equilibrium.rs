//! The mix of entrants that no entrant beats: the equilibrium of the tournament as a game of two players who each pick one.
//!
//! The measured matrix is not the true one. A mix is *plausible* if no entrant beats it once every score is moved in the
//! mix's favour by its margin. The true equilibrium is among those, so what holds of them all holds of it.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use crate::engine::stats::Estimate;

/// Far below any margin, and above the solver's tolerance.
const ROUNDING: f64 = 1e-6;

/// The row's score against the column, less a half.
pub type Leads = Vec<Vec<f64>>;

/// Each entrant's share of the mix, from the leads as measured and at the high ends of their intervals.
pub fn mix(measured: &Leads, at_best: &Leads) -> Option<Vec<Estimate>> {
    let count = measured.len();
    let shares = unbeaten(measured, &vec![0.0; count])?;
    let share = |entrant: usize| {
        let end = |sign: f64| {
            let weights: Vec<f64> = (0..count).map(|it| if it == entrant { sign } else { 0.0 }).collect();
            Some(unbeaten(at_best, &weights)?[entrant])
        };
        let value = shares[entrant];
        Some(Estimate { value, low: end(1.0)?.min(value), high: end(-1.0)?.max(value) })
    };
    (0..count).map(share).collect()
}

/// Whether every plausible mix beats this entrant, which then has no share in any equilibrium.
pub fn has_no_place(entrant: usize, at_best: &Leads) -> bool {
    let at_worst: Vec<f64> = at_best[entrant].iter().map(|lead| -lead).collect();
    let lead_of = |shares: Vec<f64>| shares.iter().zip(&at_worst).map(|(share, lead)| share * lead).sum::<f64>();
    unbeaten(at_best, &at_worst).is_some_and(|shares| lead_of(shares) > ROUNDING)
}

/// Of the mixes that no entrant beats, the one whose shares weigh least.
fn unbeaten(leads: &Leads, weights: &[f64]) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let shares: Vec<_> = weights.iter().map(|&weight| problem.add_var(weight, (0.0, 1.0))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for opponent in 0..leads.len() {
        problem.add_constraint(
            shares.iter().zip(leads).map(|(&share, row)| (share, row[opponent])),
            ComparisonOp::Ge,
            0.0,
        );
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let tidy = |share: f64| ((share / ROUNDING).round() * ROUNDING).clamp(0.0, 1.0).abs();
    Some(shares.iter().map(|&share| tidy(solution.var_value(share))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As measured and at best, from the leads above the diagonal.
    fn game(count: usize, above: &[f64], margin: f64) -> (Leads, Leads) {
        let mut leads = vec![vec![0.0; count]; count];
        let mut at_best = leads.clone();
        for ((one, other), &lead) in (0..count).flat_map(|one| (one + 1..count).map(move |it| (one, it))).zip(above) {
            (leads[one][other], leads[other][one]) = (lead, -lead);
            (at_best[one][other], at_best[other][one]) = (lead + margin, margin - lead);
        }
        (leads, at_best)
    }

    #[test]
    fn each_of_a_cycle_has_the_share_of_the_lead_between_the_other_two() {
        let (leads, at_best) = game(4, &[0.1, -0.2, 0.3, 0.3, 0.2, -0.1], 0.01);
        let shares = mix(&leads, &at_best).unwrap();
        for (share, exact) in shares.iter().zip([3.0 / 6.0, 2.0 / 6.0, 1.0 / 6.0, 0.0]) {
            assert!((share.value - exact).abs() < 1e-5 && share.high - share.low < 0.15, "{shares:?}");
        }
        assert_eq!([0, 1, 2, 3].map(|entrant| has_no_place(entrant, &at_best)), [false, false, false, true]);
    }

    #[test]
    fn a_lead_within_the_noise_costs_nobody_its_place() {
        let (leads, at_best) = game(3, &[0.004, 0.2, 0.2], 0.01);
        let shares = mix(&leads, &at_best).unwrap();
        assert_eq!((shares[0].value, shares[0].low, shares[1].high), (1.0, 0.0, 1.0));
        assert_eq!([0, 1, 2].map(|entrant| has_no_place(entrant, &at_best)), [false, false, true]);
    }
}
