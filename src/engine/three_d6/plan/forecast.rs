//! The odds of one attack under the chain of rolls, from tables that are made once.
//!
//! Harm is counted in fighters: being put out is 1, and a wound is one over the number of such wounds that it takes.

use std::ops::RangeInclusive;

use crate::engine::dice::Edge;
use crate::engine::three_d6::fight::{Rolled, Test};
use crate::engine::three_d6::rules::chain::Shape;
use crate::engine::three_d6::rules::{Rules, core};

#[derive(Default)]
pub struct Forecast {
    /// Each natural result of the dice, with its chance.
    curve: Vec<(u8, f64)>,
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
            curve,
        }
    }

    pub fn chances(&self, rules: &Rules, attempt: Attempt) -> Chances {
        let (chain, Attempt { bonus, tn, defense, excess }) = (&rules.chain, attempt);
        let (shape, mut all) = (chain.shape_of(Test::Attack), Chances::default());
        for &(natural, chance) in &self.curve {
            let score = shape.sign * i32::from(natural) + bonus;
            let margin = score - shape.sign * tn;
            if shape.succeeds(natural, margin) {
                let force = chain.attack_force(Rolled { natural, bonus, score }, margin.max(0));
                let lands = chance * defense.map_or(1.0, |defense| self.fails_to_defend.at(defense - force));
                let added = if chain.adds_margin() { margin.max(0) } else { 0 };
                all.succeeds += chance;
                all.lands += lands;
                all.harm += excess.map_or(0.0, |excess| lands * self.harm_of_hit(excess + added));
            }
        }
        all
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
