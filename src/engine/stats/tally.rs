//! What a batch of fights adds up to. Everything is a whole number and merging commutes, so neither the number of
//! threads nor the size of batches can change a result. A tally's size does not depend on the number of fights.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Moments, PartyTally, spread};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The first side won.
    First,
    Second,
    /// Both sides won at once, as they do when nobody is left on either.
    Draw,
    Timeout,
}

/// One fight in brief, for comparisons that pair fights by seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub ending: Ending,
    pub rounds: u16,
    /// Rolls of the kinds that count toward the system's `total`.
    pub total_rolls: u32,
    pub all_rolls: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    pub fights: u64,
    /// By round number; the entry for round 0 is unused.
    pub rounds: Vec<RoundTally>,
    /// By the system's kinds of roll.
    pub rolls: Vec<Moments>,
    pub total_rolls: Moments,
    pub all_rolls: Moments,
    /// In roster order, the first side first.
    pub fighters: Vec<FighterTally>,
    /// For each side, the fights in which one of its fighters or more was put out.
    pub lost_anyone: [u64; 2],
    pub party: PartyTally,
    /// For a day, each encounter over the days that reached it.
    pub encounters: Vec<Tally>,
    /// Whatever else the system counts for its metrics.
    pub counters: Vec<u64>,
    /// If it [keeps groups](Self::keeping_groups), the tally of each by the number of its first fight.
    groups: Option<BTreeMap<u64, Tally>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoundTally {
    /// The fights that ended in this round, by [`Ending`].
    pub endings: [u64; 4],
    /// The lowest index among each of those, or `u64::MAX`.
    pub first_fight: [u64; 4],
    /// For each side, the fighters who went out or fled in this round.
    pub losses: [u64; 2],
    /// And those who joined at its start, after the first round.
    pub arrivals: [u64; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FighterTally {
    pub out: u64,
    pub fled: u64,
    /// Harm done to foes, in the system's unit.
    pub harm: u64,
    /// The part of that harm which went beyond putting a foe out.
    pub overkill: u64,
    /// Foes to whom this fighter dealt the last blow.
    pub felled: u64,
}

impl FighterTally {
    /// Adds what it did, and not what became of it.
    pub fn add_deeds(&mut self, other: &Self) {
        self.harm += other.harm;
        self.overkill += other.overkill;
        self.felled += other.felled;
    }
}

impl Outcome {
    /// A day so far, with one more encounter.
    pub fn followed_by(self, next: Self) -> Self {
        Self {
            ending: next.ending,
            rounds: self.rounds + next.rounds,
            total_rolls: self.total_rolls + next.total_rolls,
            all_rolls: self.all_rolls + next.all_rolls,
        }
    }
}

impl Ending {
    pub const ALL: [Self; 4] = [Self::First, Self::Second, Self::Draw, Self::Timeout];

    /// How a fight ends with so many standing on each side, if it does.
    #[inline(always)]
    pub fn with_standing(standing: [usize; 2]) -> Option<Self> {
        [None, Some(Self::Second), Some(Self::First), Some(Self::Draw)]
            [usize::from(standing[0] == 0) + 2 * usize::from(standing[1] == 0)]
    }
}

impl Tally {
    pub fn new(max_rounds: u16, fighters: usize, roll_kinds: usize, counters: usize) -> Self {
        let round = RoundTally { endings: [0; 4], first_fight: [u64::MAX; 4], losses: [0; 2], arrivals: [0; 2] };
        Self {
            fights: 0,
            rounds: vec![round; usize::from(max_rounds) + 1],
            rolls: vec![Moments::default(); roll_kinds],
            total_rolls: Moments::default(),
            all_rolls: Moments::default(),
            fighters: vec![FighterTally::default(); fighters],
            lost_anyone: [0; 2],
            counters: vec![0; counters],
            party: PartyTally::default(),
            encounters: Vec::new(),
            groups: None,
        }
    }

    /// It then also counts how a first side of so many fares.
    pub fn with_party(self, members: usize) -> Self {
        Self { party: PartyTally::of(members), ..self }
    }

    /// Counts how many of each side are out at the end of a fight.
    #[inline(always)]
    pub fn add_fallen(&mut self, fallen: [usize; 2]) {
        self.party.fallen[fallen[0]] += 1;
        for (fights, fallen) in self.lost_anyone.iter_mut().zip(fallen) {
            *fights += u64::from(fallen > 0);
        }
    }

    /// One of a day's encounters, with its part of each group.
    pub fn of_encounter(&self, number: usize) -> Self {
        let parts = self.groups.iter().flatten().map(|(&start, group)| (start, group.encounters[number].clone()));
        Self { groups: Some(parts.filter(|(_, part)| part.fights > 0).collect()), ..self.encounters[number].clone() }
    }

    /// It then also tallies a run's first fights in groups, which gives ratios their [intervals](spread).
    pub fn keeping_groups(self) -> Self {
        Self { groups: Some(BTreeMap::new()), ..self }
    }

    pub fn groups(&self) -> impl Iterator<Item = &Self> {
        self.groups.iter().flat_map(BTreeMap::values)
    }

    /// Has `play` add these fights, a group at a time if it keeps groups. `empty` makes a tally of no fights.
    pub fn add_fights(
        &mut self,
        fights: Range<u64>,
        empty: impl Fn() -> Self,
        mut play: impl FnMut(Range<u64>, &mut Self),
    ) {
        let mut next = fights.start;
        for group in spread::groups().take(if self.groups.is_some() { usize::MAX } else { 0 }) {
            let end = group.end.min(fights.end);
            if next < end {
                let mut part = empty();
                play(next..end, &mut part);
                self.merge(&part);
                self.merge_group(group.start, &part.shortened());
                next = end;
            }
        }
        if next < fights.end {
            play(next..fights.end, self);
        }
    }

    /// Without the rounds that no fight reached.
    fn shortened(mut self) -> Self {
        self.rounds = self.rounds[..=self.longest_fight()].to_vec();
        self.encounters = self.encounters.into_iter().map(Self::shortened).collect();
        self
    }

    fn merge_group(&mut self, start: u64, part: &Self) {
        let groups = self.groups.get_or_insert_default();
        groups.entry(start).and_modify(|group| group.merge(part)).or_insert_with(|| part.clone());
    }

    /// In rounds.
    pub fn longest_fight(&self) -> usize {
        self.rounds.iter().rposition(|round| round.endings != [0; 4]).unwrap_or_default()
    }

    /// Counts the end of fight number `fight`. The system adds the rest as the fight goes.
    #[inline(always)]
    pub fn add_fight(&mut self, fight: u64, outcome: Outcome, rolls: &[u32]) {
        self.fights += 1;
        let round = &mut self.rounds[usize::from(outcome.rounds)];
        round.endings[outcome.ending as usize] += 1;
        let first = &mut round.first_fight[outcome.ending as usize];
        *first = fight.min(*first);
        self.rolls.iter_mut().zip(rolls).for_each(|(moments, &count)| moments.add(count));
        self.total_rolls.add(outcome.total_rolls);
        self.all_rolls.add(outcome.all_rolls);
    }

    /// Adds a tally of other fights of the same plan.
    pub fn merge(&mut self, other: &Self) {
        self.fights += other.fights;
        for (mine, theirs) in self.rounds.iter_mut().zip(&other.rounds) {
            add_each(&mut mine.endings, &theirs.endings);
            add_each(&mut mine.losses, &theirs.losses);
            add_each(&mut mine.arrivals, &theirs.arrivals);
            mine.first_fight = std::array::from_fn(|ending| mine.first_fight[ending].min(theirs.first_fight[ending]));
        }
        self.rounds.extend(other.rounds.iter().skip(self.rounds.len()));
        self.rolls.iter_mut().zip(&other.rolls).for_each(|(mine, &theirs)| mine.merge(theirs));
        self.total_rolls.merge(other.total_rolls);
        self.all_rolls.merge(other.all_rolls);
        for (mine, theirs) in self.fighters.iter_mut().zip(&other.fighters) {
            mine.out += theirs.out;
            mine.fled += theirs.fled;
            mine.add_deeds(theirs);
        }
        self.party.merge(&other.party);
        self.encounters.iter_mut().zip(&other.encounters).for_each(|(mine, theirs)| mine.merge(theirs));
        add_each(&mut self.lost_anyone, &other.lost_anyone);
        add_each(&mut self.counters, &other.counters);
        other.groups.iter().flatten().for_each(|(&start, group)| self.merge_group(start, group));
    }

    pub fn count(&self, ending: Ending) -> u64 {
        self.rounds.iter().map(|round| round.endings[ending as usize]).sum()
    }

    pub fn round_moments(&self) -> Moments {
        let mut moments = Moments::default();
        for (length, round) in (0_u64..).zip(&self.rounds) {
            let fights: u64 = round.endings.iter().sum();
            moments.merge(Moments { sum: length * fights, squares: u128::from(length * length) * u128::from(fights) });
        }
        moments
    }
}

fn add_each(sums: &mut [u64], more: &[u64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
