//! What makes one candidate better than another: first that it meets the requirements, and then a preference.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::request::{Request, Requirement};
use super::totals::{Aspect, Figure, Totals};
use crate::engine::Problems;
use crate::engine::stats::Estimate;
use crate::workspace::{Expectation, Holding};

/// How far from `about` a rate may be, and as a share of it, an average.
const USUAL_TOLERANCE: (f64, f64) = (0.05, 0.1);
/// In tolerances, for a figure that no fight had anything to measure for.
const MISS_OF_NO_FIGURE: f64 = 1000.0;
const MOST_REQUIREMENTS: usize = 12;

pub struct Goal {
    pub bounds: Vec<Bound>,
    pub preference: Preference,
    /// Not required, but the finding says whether the best answer is within it.
    pub wish: Option<Bound>,
}

/// A figure of one scene should lie from `low` to `high`, of which one may be infinite.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub scene: usize,
    pub aspect: Aspect,
    pub low: f64,
    pub high: f64,
    pub ideal: f64,
    /// The unit in which a miss is measured, so that misses of different figures can be added.
    tolerance: f64,
}

/// Figures are the first scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preference {
    Highest(Figure),
    Lowest(Figure),
    Nearest(Figure, f64),
    SmallestChange,
}

/// Less is better, and any miss outweighs the loss.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Merit {
    pub miss: f64,
    pub loss: f64,
}

impl Goal {
    /// The request's own, which has the preference `usual` unless it names one.
    pub fn of(request: &Request, usual: Preference) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        if request.require.len() > MOST_REQUIREMENTS {
            return Err(Problems::one("require", format!("Give at most {MOST_REQUIREMENTS} requirements.")));
        }
        let mut bounds = Vec::new();
        for (place, requirement) in request.require.iter().enumerate() {
            match Bound::required(requirement) {
                Ok(bound) => bounds.push(bound),
                Err(faults) => problems.extend(faults.under(&format!("require[{place}]"))),
            }
        }
        if request.maximize.is_some() && request.minimize.is_some() {
            problems.add("minimize", "Give a figure to maximize or one to minimize, not both.");
        }
        let named = request.maximize.map(Preference::Highest).or(request.minimize.map(Preference::Lowest));
        problems.or(Self { bounds, preference: named.unwrap_or(usual), wish: None })
    }

    /// With every figure taken `doubt` standard errors worse than it was measured. Below 0 that is a hope.
    pub fn merit(&self, scenes: &[Totals], distance: f64, doubt: f64) -> Merit {
        let merit = self.merit_by(distance, |scene, aspect| {
            let (value, error) = scenes[scene].reading(aspect);
            (value, doubt * error)
        });
        let is_unmeasured = |it: &&Bound| it.aspect.figure().is_none() && it.measured(scenes).is_none();
        Merit {
            miss: merit.miss + MISS_OF_NO_FIGURE * self.bounds.iter().filter(is_unmeasured).count() as f64,
            ..merit
        }
    }

    /// `read` gives a scene's figure, and how much worse to take it.
    pub fn merit_by(&self, distance: f64, read: impl Fn(usize, Aspect) -> (f64, f64)) -> Merit {
        let miss = |bound: &Bound| {
            let (value, shift) = read(bound.scene, bound.aspect);
            ((bound.low - value).max(value - bound.high) + shift).max(0.0) / bound.tolerance
        };
        let (value, shift) = self.preference.figure().map_or((distance, 0.0), |figure| read(0, figure.into()));
        let loss = match self.preference {
            Preference::Highest(_) => shift - value,
            Preference::Lowest(_) | Preference::SmallestChange => shift + value,
            Preference::Nearest(_, ideal) => shift + (value - ideal).abs(),
        };
        Merit { miss: self.bounds.iter().map(miss).sum(), loss }
    }

    /// Less is better. In a short heat many win every fight, and the one that does so most easily is the best guess.
    pub fn tiebreak(&self, scenes: &[Totals]) -> f64 {
        use {Figure::*, Preference::*};
        match self.preference {
            Highest(WinRate) | Lowest(SecondWinRate | AnyoneFalls) => -scenes[0].lead_per_fight(),
            Lowest(WinRate) | Highest(SecondWinRate | AnyoneFalls) => scenes[0].lead_per_fight(),
            _ => 0.0,
        }
    }

    /// Those that it is about, each once.
    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        let all =
            self.preference.figure().into_iter().chain(self.bounds.iter().filter_map(|bound| bound.aspect.figure()));
        all.collect::<IndexSet<Figure>>().into_iter()
    }

    /// The worst verdict on any bound.
    pub fn holding(&self, scenes: &[Totals]) -> Holding {
        self.bounds.iter().map(|bound| bound.holding(scenes)).max().unwrap_or(Holding::Holds)
    }
}

impl Preference {
    pub fn figure(self) -> Option<Figure> {
        match self {
            Self::Highest(figure) | Self::Lowest(figure) | Self::Nearest(figure, _) => Some(figure),
            Self::SmallestChange => None,
        }
    }
}

impl Merit {
    pub fn order(self, other: Self) -> Ordering {
        self.miss.total_cmp(&other.miss).then(self.loss.total_cmp(&other.loss))
    }
}

impl Bound {
    pub fn around(scene: usize, aspect: Aspect, Expectation { value, tolerance }: Expectation) -> Self {
        Self { scene, aspect, low: value - tolerance, high: value + tolerance, ideal: value, tolerance }.open_ended()
    }

    pub fn about(figure: Figure, value: f64) -> Self {
        Self::around(0, figure.into(), Expectation { value, tolerance: usual_tolerance(figure, value) })
    }

    pub fn at_most(figure: Figure, high: f64) -> Self {
        Self { low: f64::NEG_INFINITY, high, ..Self::about(figure, high) }
    }

    pub fn holding(&self, scenes: &[Totals]) -> Holding {
        self.measured(scenes).map_or(Holding::Fails, |it| Holding::of(it, &(self.low..=self.high)))
    }

    pub fn measured(&self, scenes: &[Totals]) -> Option<Estimate> {
        scenes[self.scene].measured(self.aspect)
    }

    /// "70–80%", "at most 5".
    pub fn show(&self) -> String {
        let (scale, unit) = if self.aspect.is_rate() { (100.0, "%") } else { (1.0, "") };
        let [low, high] = [self.low, self.high].map(|end| (end * scale * 1e6).round() / 1e6);
        match (low.is_finite(), high.is_finite()) {
            (true, true) => format!("{low}–{high}{unit}"),
            (true, false) => format!("at least {low}{unit}"),
            (false, true) => format!("at most {high}{unit}"),
            (false, false) => format!("at least 0{unit}"),
        }
    }

    fn required(&Requirement { figure, about, at_least, at_most }: &Requirement) -> Result<Self, Problems> {
        let (most, advice) = if figure.is_rate() {
            (1.0, "Enter a rate from 0 to 100%. A request writes 75% as 0.75.")
        } else {
            (1e7, "Enter a number from 0 to 10,000,000.")
        };
        let mut problems = Problems::default();
        for (path, given) in [("about", about), ("at_least", at_least), ("at_most", at_most)] {
            if given.is_some_and(|given| !(0.0..=most).contains(&given)) {
                problems.add(path, advice);
            }
        }
        problems.or(())?;
        let (ideal, tolerance) = match (about, at_least, at_most) {
            (Some(about), None, None) => return Ok(Self::about(figure, about)),
            (None, Some(low), Some(high)) if low < high => (low.midpoint(high), (high - low) / 2.0),
            (None, Some(_), Some(_)) => return Err(Problems::one("at_most", "Enter more than the least.")),
            (None, Some(end), None) | (None, None, Some(end)) => (end, usual_tolerance(figure, end)),
            _ => return Err(Problems::one("about", "Give either about, or one or both of at_least and at_most.")),
        };
        let (low, high) = (at_least.unwrap_or(f64::NEG_INFINITY), at_most.unwrap_or(f64::INFINITY));
        Ok(Self { scene: 0, aspect: figure.into(), low, high, ideal, tolerance }.open_ended())
    }

    /// Without an end that the figure cannot pass, which doubt could.
    fn open_ended(self) -> Self {
        let low = if self.low <= 0.0 { f64::NEG_INFINITY } else { self.low };
        Self { low, high: if self.aspect.is_rate() && self.high >= 1.0 { f64::INFINITY } else { self.high }, ..self }
    }
}

fn usual_tolerance(figure: Figure, value: f64) -> f64 {
    if figure.is_rate() { USUAL_TOLERANCE.0 } else { USUAL_TOLERANCE.1 * value.max(1.0) }
}
