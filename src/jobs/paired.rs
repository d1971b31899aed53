//! A study's sums as figures with 95% intervals, and the differences between variants that shared their seeds.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use utoipa::ToSchema;

use super::sums::{PairSums, Sample, Sums};
use crate::engine::Ending;
use crate::engine::stats::{Estimate, LARGE_SAMPLE, Moments, Z_95};

/// The chance, for a whole experiment, of calling any difference real that is not.
const FALSE_ALARMS: f64 = 0.05;
/// In fewer fights than this the spread is too uncertain to call any difference real.
pub const FEWEST_TO_JUDGE: u64 = 30;
/// Between even sides, fewer wins than this all go one way more than once in twenty times.
const FEWEST_DECIDED: u64 = 6;

/// How one variant plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Figures {
    /// The first side's.
    pub win_rate: Estimate,
    pub second_win_rate: Estimate,
    pub draw_rate: Estimate,
    pub timeout_rate: Estimate,
    /// The first side's share of the fights that either side won, unless hardly any were.
    pub balance: Option<Estimate>,
    pub rounds: Estimate,
    /// Per combat, of the kinds that the system counts in its total.
    pub rolls: Estimate,
    /// Per combat, of every kind.
    pub all_rolls: Estimate,
    /// Of every kind.
    pub rolls_per_round: Estimate,
    /// One more figure, which an experiment was asked to measure.
    #[serde(skip)]
    pub measured: Option<Estimate>,
}

/// A variant's figures less its baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Effect {
    pub win_rate: Difference,
    pub second_win_rate: Difference,
    pub draw_rate: Difference,
    pub timeout_rate: Difference,
    /// Of the first side's share of the fights that either side won, unless too few were to judge it.
    pub balance: Option<Difference>,
    pub rounds: Difference,
    pub rolls: Difference,
    pub all_rolls: Difference,
    pub rolls_per_round: Difference,
}

/// A paired difference and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = PairedDifference)]
pub struct Difference {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub verdict: Verdict,
}

/// It allows for how many differences were looked at, so it is stricter than the interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DifferenceVerdict)]
pub enum Verdict {
    Higher,
    Lower,
    /// The run cannot tell it from none.
    Unclear,
    /// It was the same in every fight.
    Identical,
}

/// How many standard errors make an interval, and how many make a difference real.
struct Margins {
    interval: f64,
    verdict: f64,
}

impl Effect {
    /// How many differences it holds.
    const MEASURES: usize = 9;

    pub fn is_identical(&self) -> bool {
        self.differences().all(|difference| difference.verdict == Verdict::Identical)
    }

    pub fn is_clear(&self) -> bool {
        self.differences().any(Difference::is_clear)
    }

    /// Whether it clearly changes how fights end.
    pub fn moves_endings(&self) -> bool {
        self.of_endings().any(Difference::is_clear)
    }

    fn of_endings(&self) -> impl Iterator<Item = Difference> + use<> {
        [self.win_rate, self.second_win_rate, self.draw_rate, self.timeout_rate].into_iter().chain(self.balance)
    }

    fn differences(&self) -> impl Iterator<Item = Difference> + use<> {
        self.of_endings().chain([self.rounds, self.rolls, self.all_rolls, self.rolls_per_round])
    }
}

/// The first side's share of the wins. The sides are even when it is a half, however many fights nobody wins.
pub fn balance_of([first, second]: [u64; 2]) -> Option<Estimate> {
    let decided = first.saturating_add(second);
    (decided >= FEWEST_DECIDED).then(|| Estimate::rate(first, decided))
}

impl Difference {
    const NONE: Self = Self { value: 0.0, low: 0.0, high: 0.0, verdict: Verdict::Identical };

    pub fn is_clear(self) -> bool {
        matches!(self.verdict, Verdict::Higher | Verdict::Lower)
    }

    fn around(value: f64, standard_error: f64, margins: &Margins) -> Self {
        let verdict = match value {
            _ if value > margins.verdict * standard_error => Verdict::Higher,
            _ if -value > margins.verdict * standard_error => Verdict::Lower,
            _ => Verdict::Unclear,
        };
        let half = margins.interval * standard_error;
        Self { value, low: value - half, high: value + half, verdict }
    }
}

impl From<Difference> for Estimate {
    fn from(Difference { value, low, high, .. }: Difference) -> Self {
        Self { value, low, high }
    }
}

impl Sums {
    pub fn figures(&self, variant: usize) -> Figures {
        let sample = &self.variants[variant];
        let (tally, fights) = (&sample.tally, self.fights);
        let rate = |ending| Estimate::rate(tally.count(ending), fights);
        let per_round = sample.rolls_per_round();
        let half = Z_95 * self.standard_error(sample.scatter());
        Figures {
            win_rate: rate(Ending::First),
            second_win_rate: rate(Ending::Second),
            draw_rate: rate(Ending::Draw),
            timeout_rate: rate(Ending::Timeout),
            balance: balance_of(sample.wins()),
            rounds: tally.round_moments().mean(fights).into(),
            rolls: tally.total_rolls.mean(fights).into(),
            all_rolls: tally.all_rolls.mean(fights).into(),
            rolls_per_round: Estimate { value: per_round, low: per_round - half, high: per_round + half },
            measured: None,
        }
    }

    /// The effect of each of the study's pairs. Verdicts share one chance of a false alarm (Bonferroni).
    pub fn effects(&self) -> Vec<Effect> {
        let verdict = self.verdict_margin(self.pairs.len() * Effect::MEASURES);
        let margins = Margins { interval: self.margin(0.05), verdict };
        self.pairs.iter().map(|pair| self.effect(pair, &margins)).collect()
    }

    /// How many standard errors make a difference real, when so many are looked at.
    pub fn verdict_margin(&self, looks: usize) -> f64 {
        if self.fights < FEWEST_TO_JUDGE { f64::INFINITY } else { self.margin(FALSE_ALARMS / looks.max(1) as f64) }
    }

    /// The standard errors, either way, that a mean exceeds by this chance.
    fn margin(&self, chance: f64) -> f64 {
        let student = StudentsT::new(0.0, 1.0, self.fights.saturating_sub(1).clamp(1, LARGE_SAMPLE) as f64);
        student.map_or(Z_95, |student| student.inverse_cdf(1.0 - chance / 2.0))
    }

    /// The widest 95% interval of any win rate or difference of win rates, as points either way.
    pub(super) fn widest_interval(&self) -> f64 {
        let figures = (0..self.variants.len()).map(|variant| self.figures(variant));
        let rates = figures.flat_map(|it| [it.win_rate, it.second_win_rate]);
        let changes = self.effects().into_iter().flat_map(|it| [it.win_rate.into(), it.second_win_rate.into()]);
        // A Wilson interval is lopsided, and the promise is about its longer arm.
        let longer_arm = |it: Estimate| (it.high - it.value).max(it.value - it.low);
        100.0 * rates.chain(changes).map(longer_arm).fold(0.0, f64::max)
    }

    fn effect(&self, pair: &PairSums, margins: &Margins) -> Effect {
        let (before, after) = (&self.variants[pair.baseline], &self.variants[pair.variant]);
        let mean = |of: fn(&Sample) -> Moments, squares: u128| {
            let sum = i128::from(of(after).sum) - i128::from(of(before).sum);
            let scatter = (squares * u128::from(self.fights)).saturating_sub(sum.unsigned_abs().pow(2));
            let fights = self.fights.max(1) as f64;
            let difference =
                Difference::around(sum as f64 / fights, self.standard_error(scatter as f64 / fights), margins);
            if squares == 0 { Difference::NONE } else { difference }
        };
        let same_play = pair.squared_rounds == 0 && pair.squared_all_rolls == 0;
        let rate = |ending: Ending| {
            let [was, is] = [before, after].map(|sample| sample.tally.count(ending));
            let flipped = was + is - 2 * pair.endings[ending as usize][ending as usize];
            let never_happens = is == 0 && matches!(ending, Ending::Draw | Ending::Timeout);
            if flipped == 0 && (same_play || never_happens) {
                Difference::NONE
            } else {
                self.rate_change(is as f64 - was as f64, flipped, margins)
            }
        };
        Effect {
            win_rate: rate(Ending::First),
            second_win_rate: rate(Ending::Second),
            draw_rate: rate(Ending::Draw),
            timeout_rate: rate(Ending::Timeout),
            balance: self.balance_change(pair, margins),
            rounds: mean(|sample| sample.tally.round_moments(), pair.squared_rounds),
            rolls: mean(|sample| sample.tally.total_rolls, pair.squared_rolls),
            all_rolls: mean(|sample| sample.tally.all_rolls, pair.squared_all_rolls),
            rolls_per_round: if same_play { Difference::NONE } else { self.per_round_change(pair, margins) },
        }
    }

    /// Bonett and Price's standard error, which counts one more fight flipped each way and so holds when few flip.
    fn rate_change(&self, gained: f64, flipped: u64, margins: &Margins) -> Difference {
        let fights = self.fights as f64 + 2.0;
        let variance = ((flipped as f64 + 2.0) / fights - (gained / fights).powi(2)) / fights;
        let change = Difference::around(gained / self.fights.max(1) as f64, variance.sqrt(), margins);
        Difference { low: change.low.max(-1.0), high: change.high.min(1.0), ..change }
    }

    /// By the delta method, again with one more fight flipped each way.
    fn balance_change(&self, pair: &PairSums, margins: &Margins) -> Option<Difference> {
        // With the share comes the pull that one fight of each ending has on it.
        let share_in = |variant: usize| {
            let [first, second] = self.variants[variant].wins();
            let (share, decided) = (first as f64 / (first + second) as f64, (first + second) as f64);
            (first + second >= FEWEST_TO_JUDGE)
                .then_some((share, [(1.0 - share) / decided, -share / decided, 0.0, 0.0]))
        };
        let ((before, pulls_before), (after, pulls_after)) = (share_in(pair.baseline)?, share_in(pair.variant)?);
        let variance_of = |(was, is): (usize, usize)| {
            let fights = pair.endings[was][is] + u64::from(was + is == 1);
            fights as f64 * (pulls_after[is] - pulls_before[was]).powi(2)
        };
        let variance: f64 = (0..4).flat_map(|was| (0..4).map(move |is| (was, is))).map(variance_of).sum();
        Some(if pair.differing == 0 {
            Difference::NONE
        } else {
            Difference::around(after - before, variance.sqrt(), margins)
        })
    }

    /// The difference of two ratios, by the delta method.
    fn per_round_change(&self, pair: &PairSums, margins: &Margins) -> Difference {
        let (before, after) = (&self.variants[pair.baseline], &self.variants[pair.variant]);
        let product = |of: fn(&Sample) -> Moments, squared_gap: u128| {
            (of(before).squares + of(after).squares - squared_gap) as f64 / 2.0
        };
        let (old, new) = (before.rolls_per_round(), after.rolls_per_round());
        let together = product(|sample| sample.tally.all_rolls, pair.squared_all_rolls)
            - new * pair.crossed[0] as f64
            - old * pair.crossed[1] as f64
            + old * new * product(|sample| sample.tally.round_moments(), pair.squared_rounds);
        let scatter = before.scatter() + after.scatter() - 2.0 * together / (before.length() * after.length());
        Difference::around(new - old, self.standard_error(scatter), margins)
    }

    /// Of a mean, from the sum of the fights' squared distances from it.
    fn standard_error(&self, scatter: f64) -> f64 {
        let fights = self.fights as f64;
        if self.fights < 2 { 0.0 } else { (scatter.max(0.0) / (fights * (fights - 1.0))).sqrt() }
    }
}

impl Sample {
    fn wins(&self) -> [u64; 2] {
        [Ending::First, Ending::Second].map(|ending| self.tally.count(ending))
    }

    fn rolls_per_round(&self) -> f64 {
        self.tally.all_rolls.sum as f64 / self.tally.round_moments().sum.max(1) as f64
    }

    fn length(&self) -> f64 {
        self.tally.round_moments().sum.max(1) as f64 / self.tally.fights.max(1) as f64
    }

    /// The sum of squares of each fight's pull on rolls per round: (rolls - ratio × rounds) / mean length.
    fn scatter(&self) -> f64 {
        let ratio = self.rolls_per_round();
        let squares = self.tally.all_rolls.squares as f64 - 2.0 * ratio * self.rolls_by_rounds as f64
            + ratio * ratio * self.tally.round_moments().squares as f64;
        squares / self.length().powi(2)
    }
}
