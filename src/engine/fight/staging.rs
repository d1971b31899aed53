//! What a scenario sets for a fight in any game: who is there from when, and how it can end.

use super::log::{Status, Tone};
use super::targeting::Targeting;
use super::{Contest, Roster, Telling, Who};
use crate::engine::{Ending, Scenario, Tally};

#[derive(Clone)]
pub struct Staging {
    pub(super) head_counts: [usize; 2],
    pub(super) max_rounds: u16,
    /// Those who are not there in round 1, each with the round in which it joins.
    pub(super) latecomers: Vec<(Who, u16)>,
    goals: [Goal; 2],
    /// Whether a side's targeting needs an order drawn for each fight.
    pub(super) shuffles: bool,
}

/// A side's objective.
#[derive(Clone)]
struct Goal {
    survive: Option<u16>,
    /// Empty if it has no such objective, or if none of these foes has the tag.
    defeat: Vec<Who>,
}

impl Staging {
    pub fn new(scenario: &Scenario) -> Self {
        let fighters = || {
            let each =
                scenario.groups().flat_map(|(id, group)| std::iter::repeat_n((id.side, group), group.count as usize));
            each.enumerate().map(|(index, (side, group))| (Who::at(index), side, group))
        };
        let goal = |own: usize| {
            let objective = scenario.sides[own].objective();
            let tagged =
                fighters().filter(|(_, side, it)| *side != own && objective.defeat.is_some_and(|tag| it.has_tag(tag)));
            Goal { survive: objective.survive, defeat: tagged.map(|(who, ..)| who).collect() }
        };
        let is_shuffled = scenario.sides.iter().any(|side| side.targeting() == Targeting::SHUFFLED);
        Self {
            head_counts: scenario.sides.each_ref().map(|side| side.head_count() as usize),
            max_rounds: scenario.max_rounds,
            latecomers: fighters().map(|(who, _, it)| (who, it.arrives())).filter(|&(_, round)| round > 1).collect(),
            goals: [goal(0), goal(1)],
            shuffles: is_shuffled && scenario.head_count() > 2,
        }
    }

    /// A tally of no fights, for a game with so many kinds of roll and counters of its own.
    pub fn new_tally(&self, roll_kinds: usize, counters: usize) -> Tally {
        let [party, foes] = self.head_counts;
        Tally::new(self.max_rounds, party + foes, roll_kinds, counters).with_party(party)
    }

    /// Whether everyone stands in roster order from the start, and fights to the last.
    pub(super) fn is_plain(&self) -> bool {
        self.latecomers.is_empty()
            && !self.shuffles
            && self.goals.iter().all(|it| it.survive.is_none() && it.defeat.is_empty())
    }
}

impl Goal {
    /// What the side has done, if it is met at the end of this round.
    fn met(&self, side: usize, roster: &Roster, round: u16) -> Option<&'static str> {
        if !self.defeat.is_empty() && self.defeat.iter().all(|&foe| roster.fate(foe).status == Status::Out) {
            Some("those whom it had to defeat are out")
        } else {
            (self.survive == Some(round) && roster.standing[side] > 0).then_some("it has survived this long")
        }
    }
}

/// Lets in those who join in this round.
pub(super) fn admit_latecomers<C: Contest>(fight: &mut C) {
    let mut anyone = false;
    for place in 0..fight.arena().staging.latecomers.len() {
        let arena = fight.arena_mut();
        let (who, round) = arena.staging.latecomers[place];
        if round == arena.round && arena.roster.fate(who).status == Status::Waiting {
            arena.admit(who);
            anyone = true;
            let name = fight.narrator().map(|narrator| narrator.name(who).to_owned()).unwrap_or_default();
            fight.tell(who, Tone::Plain, format_args!("{name} arrives."));
        }
    }
    if anyone {
        fight.arena_mut().roster.line_up();
        fight.make_room_for_arrivals();
    }
}

/// How the fight ends with this round, if it does. Sides that win at once draw.
pub(super) fn ending<C: Contest>(fight: &mut C) -> Option<Ending> {
    let wins = [0, 1].map(|side| {
        let arena = fight.arena();
        let (deed, has_won) =
            (arena.staging.goals[side].met(side, &arena.roster, arena.round), arena.roster.is_beaten(1 - side));
        if let Some(deed) = deed.filter(|_| !has_won) {
            fight.tell_of_side(side, format_args!("meets its objective: {deed}."));
        }
        has_won || deed.is_some()
    });
    match wins {
        [true, true] => Some(Ending::Draw),
        [true, false] => Some(Ending::First),
        [false, true] => Some(Ending::Second),
        [false, false] => None,
    }
}
