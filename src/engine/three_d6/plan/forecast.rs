//! The odds of one attack under the chain of rolls, from tables that are made once.
//!
//! Harm is counted in fighters: being put out is 1, and a wound is one over the number of such wounds that it takes.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::engine::dice::Edge;
use crate::engine::three_d6::fight::{Rolled, Test};
use crate::engine::three_d6::rules::chain::Shape;
use crate::engine::three_d6::rules::{Rules, core};

#[derive(Default)]
pub struct Forecast {
    /// Each natural result of the dice, with its chance.
    curve: Vec<(u8, f64)>,
    /// No roll reaches this.
    span: i32,
    /// By what the attack check has over its TN, from `-span`. Few of them are ever needed.
    rows: Box<[OnceLock<Row>]>,
    /// By the defense less the attack's force.
    fails_to_defend: Along,
    /// By what a Toughness save must reach, less the toughness.
    harm_of_save: Along,
    /// The same for the Toll of Magic, which always goes over.
    harm_of_toll: Along,
    /// By the damage less the toughness.
    harm_of_hit: Along,
}

/// One attack, with every modifier added in.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub bonus: i32,
    pub tn: i32,
    /// None for a foe who gets no save.
    pub defense: Option<i32>,
    /// The damage less the toughness, if it does any.
    pub excess: Option<i32>,
}

#[derive(Clone, Copy, Default)]
pub struct Chances {
    pub succeeds: f64,
    pub lands: f64,
    pub harm: f64,
}

struct Row {
    succeeds: f64,
    /// That of a success, rounded.
    mean_margin: i32,
    /// By the defense.
    lands: Along,
}

/// A function of a whole number that is constant beyond both ends.
#[derive(Default)]
struct Along {
    first: i32,
    values: Box<[f64]>,
}

impl Along {
    fn over(range: RangeInclusive<i32>, value: impl Fn(i32) -> f64) -> Self {
        Self { first: *range.start(), values: range.map(value).collect() }
    }

    #[inline]
    fn at(&self, place: i32) -> f64 {
        let place = ((place - self.first).max(0) as usize).min(self.values.len().saturating_sub(1));
        self.values.get(place).copied().unwrap_or_default()
    }
}

/// The harm of marking a box of this level, or of being out for the one past the last.
pub fn harm_of_level(core: &core::Params, level: usize) -> f64 {
    1.0 / f64::from(1 + core.levels.iter().skip(level).map(|level| level.boxes).sum::<u32>())
}

impl Forecast {
    pub fn new(rules: &Rules) -> Self {
        let (chain, core) = (&rules.chain, &rules.core);
        let curve = chain.dice.curve(Edge::Plain);
        let average = |of: &dyn Fn(u8) -> f64| curve.iter().map(|&(natural, chance)| chance * of(natural)).sum();
        let span = i32::from(*chain.dice.results().end()) + 1;

        let by_shortfall = Along::over(0..=core.out_short_by, |shortfall| {
            let reached = core.levels.iter().rposition(|level| shortfall >= level.short_by);
            if shortfall >= core.out_short_by { 1.0 } else { reached.map_or(0.0, |it| harm_of_level(core, it)) }
        });
        let harm_of = |shape: Shape| {
            Along::over(-span..=span + core.out_short_by, |needed| {
                average(&|natural| {
                    let margin = shape.sign * i32::from(natural) - needed;
                    if shape.succeeds(natural, margin) { 0.0 } else { by_shortfall.at((-margin).max(1)) }
                })
            })
        };
        let harm_of_save = harm_of(chain.shape_of(Test::Toughness));
        let (save, middle) = (chain.shape_of(Test::Defense), -chain.needed_after_damage(0));
        Self {
            fails_to_defend: Along::over(-span..=span, |lead| {
                average(&|natural| f64::from(!save.succeeds(natural, save.sign * i32::from(natural) + lead)))
            }),
            harm_of_hit: Along::over(middle - 2 * span..=middle + 2 * span + core.out_short_by, |excess| {
                average(&|natural| harm_of_save.at(chain.needed_after_damage(natural) + excess))
            }),
            harm_of_toll: harm_of(Shape::PLAIN),
            harm_of_save,
            span,
            rows: (-span..=span).map(|_| OnceLock::new()).collect(),
            curve,
        }
    }

    #[inline]
    pub fn chances(&self, rules: &Rules, Attempt { bonus, tn, defense, excess }: Attempt) -> Chances {
        let chain = &rules.chain;
        let lead = bonus - chain.shape_of(Test::Attack).sign * tn;
        let nearest = lead.clamp(-self.span, self.span);
        let row = self.rows[(nearest + self.span) as usize].get_or_init(|| self.row(rules, nearest));
        let force = |bonus, margin| chain.attack_force(Rolled { natural: 0, bonus, score: bonus }, margin);
        let lands = defense.map_or(row.succeeds, |it| row.lands.at(it - force(bonus, lead) + force(nearest, nearest)));
        let added = if chain.adds_margin() { row.mean_margin } else { 0 };
        Chances { succeeds: row.succeeds, lands, harm: excess.map_or(0.0, |it| lands * self.harm_of_hit(it + added)) }
    }

    /// For this bonus against a TN of 0.
    fn row(&self, rules: &Rules, bonus: i32) -> Row {
        let (chain, shape) = (&rules.chain, rules.chain.shape_of(Test::Attack));
        let success = |&(natural, chance): &(u8, f64)| {
            let score = shape.sign * i32::from(natural) + bonus;
            let force = chain.attack_force(Rolled { natural, bonus, score }, score.max(0));
            shape.succeeds(natural, score).then_some((chance, score.max(0), force))
        };
        let successes: Vec<(f64, i32, i32)> = self.curve.iter().filter_map(success).collect();
        let succeeds: f64 = successes.iter().map(|it| it.0).sum();
        let margins: f64 = successes.iter().map(|it| it.0 * f64::from(it.1)).sum();
        let forces = || successes.iter().map(|it| it.2);
        let defenses = forces().min().unwrap_or(0) - self.span..=forces().max().unwrap_or(0) + self.span;
        let lands = |defense| successes.iter().map(|it| it.0 * self.fails_to_defend.at(defense - it.2)).sum();
        Row { succeeds, mean_margin: (margins / succeeds).round() as i32, lands: Along::over(defenses, lands) }
    }

    /// The chance of at most this natural result.
    pub fn chance_up_to(&self, highest: u8) -> f64 {
        self.curve.iter().filter(|it| it.0 <= highest).map(|it| it.1).sum()
    }

    pub fn harm_of_hit(&self, excess: i32) -> f64 {
        self.harm_of_hit.at(excess)
    }

    pub fn harm_of_save(&self, needed: i32) -> f64 {
        self.harm_of_save.at(needed)
    }

    pub fn harm_of_toll(&self, needed: i32) -> f64 {
        self.harm_of_toll.at(needed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::three_d6::script::*;

    #[test]
    fn the_chance_to_land_is_that_of_one_round_under_any_chain() {
        let duel = scene(json!({"melee": 3}), json!({"defense": 2, "actions": {"attacks": 0}}));
        let chains = [
            json!({}),
            json!({"dice": "1d20", "attack": {"always_fails": [1], "always_succeeds": [20]}}),
            json!({"defense": {"tn": "margin", "ties": "fails"}}),
            json!({"defense": {"tn": "bonus"}}),
            json!({"attack": {"direction": "under"}, "defense": {"direction": "under"}}),
        ];
        for chain in chains {
            let simulation = duel.set("rules.chain", chain.clone()).simulation();
            let plan = super::super::FightPlan::new(simulation.scenario()).unwrap();
            let (bonus, defense) = (plan.troops[0].main.attack.total, Some(plan.troops[1].main.defense));
            let attempt = Attempt { bonus, tn: plan.rules.core.attack_tn, defense, excess: None };
            let lands = Forecast::new(&plan.rules).chances(&plan.rules, attempt).lands;
            let exact =
                simulation.round_odds(crate::engine::scenario::GroupId { side: 0, index: 0 }, 0).unwrap().unwrap();
            assert!((lands - exact.hits_per_attack().value().unwrap()).abs() < 1e-9, "{chain}: {lands}");
        }
    }
}
