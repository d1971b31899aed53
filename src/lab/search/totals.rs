//! The figures that a goal can be about, and the few sums that give them.

use std::hash::Hash;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::stats::{Estimate, Moments, Z_95};
use crate::engine::table::Unit;
use crate::engine::{Ending, Tally};
use crate::workspace::Quantity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SearchFigure)]
pub enum Figure {
    /// The first side's.
    WinRate,
    SecondWinRate,
    /// The share of fights in which one of the first side or more is put out.
    AnyoneFalls,
    Rounds,
    /// Per combat, of every kind.
    Rolls,
    /// Per combat, of the kinds that the game counts in its total.
    TotalRolls,
}

/// What a goal reads of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Usual(Figure),
    /// One that the scene's target pins, by its place among those.
    Metric {
        place: usize,
        is_rate: bool,
    },
}

/// Of some fights of one scenario. A search keeps thousands, so they are smaller than a tally.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub fights: u64,
    wins: [u64; 2],
    falls: u64,
    /// The first side's harm done less the second's, without overkill.
    lead: i64,
    rounds: Moments,
    rolls: Moments,
    total_rolls: Moments,
    /// None where there was nothing to measure.
    metrics: Vec<Option<Estimate>>,
}

enum Sum {
    Count(u64),
    Moments(Moments),
}

impl Figure {
    pub fn is_rate(self) -> bool {
        matches!(self, Self::WinRate | Self::SecondWinRate | Self::AnyoneFalls)
    }

    pub fn unit(self) -> Unit {
        Aspect::from(self).unit()
    }

    /// The key of its column.
    pub fn key(self) -> &'static str {
        match self {
            Self::WinRate => "first",
            Self::SecondWinRate => "second",
            Self::AnyoneFalls => "anyone_falls",
            Self::Rounds => "rounds",
            Self::Rolls => "all_rolls",
            Self::TotalRolls => "total_rolls",
        }
    }

    /// As a heading.
    pub fn label(self, sides: &[String; 2]) -> String {
        match self {
            Self::WinRate => format!("{} wins", sides[0]),
            Self::SecondWinRate => format!("{} wins", sides[1]),
            Self::AnyoneFalls => "Anyone falls".to_owned(),
            Self::Rounds => "Rounds".to_owned(),
            Self::Rolls => "All rolls".to_owned(),
            Self::TotalRolls => "Main rolls".to_owned(),
        }
    }

    /// A clause that gives it the value `shown`.
    pub fn clause(self, sides: &[String; 2], shown: &str) -> String {
        match self {
            Self::WinRate | Self::SecondWinRate => format!("{} {shown}", self.label(sides)),
            Self::AnyoneFalls => format!("the first side loses someone in {shown}"),
            Self::Rounds => format!("a fight lasts {shown} rounds"),
            Self::Rolls => format!("a fight takes {shown} rolls"),
            Self::TotalRolls => format!("a fight takes {shown} main rolls"),
        }
    }

    pub fn pinned_as(quantity: Quantity) -> Option<Self> {
        match quantity {
            Quantity::WinRate => Some(Self::WinRate),
            Quantity::Rounds => Some(Self::Rounds),
            Quantity::Rolls => Some(Self::TotalRolls),
            Quantity::Metric => None,
        }
    }
}

impl From<Figure> for Aspect {
    fn from(figure: Figure) -> Self {
        Self::Usual(figure)
    }
}

impl Aspect {
    pub fn is_rate(self) -> bool {
        match self {
            Self::Usual(figure) => figure.is_rate(),
            Self::Metric { is_rate, .. } => is_rate,
        }
    }

    pub fn unit(self) -> Unit {
        if self.is_rate() { Unit::Rate } else { Unit::Number }
    }

    pub fn figure(self) -> Option<Figure> {
        if let Self::Usual(figure) = self { Some(figure) } else { None }
    }
}

impl Totals {
    pub fn of(tally: &Tally, metrics: Vec<Option<Estimate>>) -> Self {
        let (first, second) = tally.fighters.split_at(tally.party.end.len());
        let [dealt, taken] =
            [first, second].map(|side| side.iter().map(|it| it.harm as i64 - it.overkill as i64).sum::<i64>());
        Self {
            fights: tally.fights,
            wins: [Ending::First, Ending::Second].map(|ending| tally.count(ending)),
            falls: tally.lost_anyone[0],
            lead: dealt - taken,
            rounds: tally.round_moments(),
            rolls: tally.all_rolls,
            total_rolls: tally.total_rolls,
            metrics,
        }
    }

    pub fn lead_per_fight(&self) -> f64 {
        self.lead as f64 / self.fights as f64
    }

    /// The metrics are then only near what one run of all those fights would give, which is enough for a race.
    pub fn merge(&mut self, other: &Self) {
        let share = other.fights as f64 / (self.fights + other.fights) as f64;
        for (mine, &theirs) in self.metrics.iter_mut().zip(&other.metrics) {
            let joined = mine.zip(theirs).map(|(mine, theirs)| {
                let value = (1.0 - share) * mine.value + share * theirs.value;
                around(value, ((1.0 - share) * mine.half_width()).hypot(share * theirs.half_width()))
            });
            *mine = joined.or(*mine).or(theirs);
        }
        self.fights += other.fights;
        self.wins = [0, 1].map(|side| self.wins[side] + other.wins[side]);
        self.falls += other.falls;
        self.lead += other.lead;
        self.rounds.merge(other.rounds);
        self.rolls.merge(other.rolls);
        self.total_rolls.merge(other.total_rolls);
    }

    pub fn estimate(&self, figure: Figure) -> Estimate {
        match self.sum(figure) {
            Sum::Count(count) => Estimate::rate(count, self.fights),
            Sum::Moments(moments) => moments.mean(self.fights).into(),
        }
    }

    pub fn measured(&self, aspect: Aspect) -> Option<Estimate> {
        match aspect {
            Aspect::Usual(figure) => Some(self.estimate(figure)),
            Aspect::Metric { place, .. } => self.metrics[place],
        }
    }

    /// Its value and a standard error, which is above 0 even if all fights were alike.
    pub fn reading(&self, aspect: Aspect) -> (f64, f64) {
        let fights = self.fights.max(1) as f64;
        let Aspect::Usual(figure) = aspect else {
            let (value, error) = self.measured(aspect).map_or((0.0, 0.0), |it| (it.value, it.half_width() / Z_95));
            return (value, error.max(1.0 / fights));
        };
        let (sum, squares) = match self.sum(figure) {
            Sum::Count(count) => (count as f64, count as f64),
            Sum::Moments(moments) => (moments.sum as f64, moments.squares as f64),
        };
        let value = sum / fights;
        (value, (((squares / fights - value * value).max(0.0) + 1.0 / fights) / fights).sqrt())
    }

    fn sum(&self, figure: Figure) -> Sum {
        match figure {
            Figure::WinRate => Sum::Count(self.wins[0]),
            Figure::SecondWinRate => Sum::Count(self.wins[1]),
            Figure::AnyoneFalls => Sum::Count(self.falls),
            Figure::Rounds => Sum::Moments(self.rounds),
            Figure::Rolls => Sum::Moments(self.rolls),
            Figure::TotalRolls => Sum::Moments(self.total_rolls),
        }
    }
}

pub fn around(value: f64, half_width: f64) -> Estimate {
    Estimate { value, low: value - half_width, high: value + half_width }
}

/// Two candidates with the same played the same fights.
pub fn fingerprint(scenes: &[Totals]) -> impl Hash + Eq + use<> {
    let of_scene = |it: &Totals| {
        let metrics: Vec<_> = it.metrics.iter().map(|metric| metric.map(|it| it.value.to_bits())).collect();
        (it.fights, it.wins, it.falls, it.lead, [it.rounds, it.rolls, it.total_rolls], metrics)
    };
    scenes.iter().map(of_scene).collect::<Vec<_>>()
}
