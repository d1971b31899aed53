//! Turns: picking targets, spending actions, and removing those who are out.

use super::{At, Fight, Leaving, Thrower};
use crate::engine::defined::plan::MOST_ACTIONS;
use crate::engine::fight::{Contest, Sink, Targeting, Telling, Who};
use crate::engine::log::{LoggedDie, Status, Tone};
use crate::engine::names::listed_up_to;

const MOST_NAMED: usize = 6;

impl<D: Thrower, S: Sink> Fight<'_, D, S> {
    #[inline(always)]
    pub(super) fn declare_targets(&mut self) {
        if self.is_heard(At::Declare) {
            self.everyone(|fight, who| {
                let target = fight.usual_target(who);
                fight.raise(At::Declare, who, target);
            });
        }
    }

    /// Says who acts at once, where that is news.
    fn tell_tie(&mut self, first: usize) {
        let tied = self.turns[first..].iter().take_while(|turn| turn.0 == self.turns[first].0);
        let tied: Vec<Who> = tied.map(|turn| turn.1).filter(|&who| self.is_in(who)).collect();
        let is_news = tied.len() > 1 && self.is_heard(At::Order) && !self.plan.game.file.order.is_by_side;
        if let Some(narrator) = self.narrator().filter(|_| is_news) {
            tied.iter().take(MOST_NAMED).for_each(|&who| narrator.concerning(who));
            let names = listed_up_to(&tied.iter().map(|&who| narrator.name(who)).collect::<Vec<_>>(), MOST_NAMED);
            self.announce(format_args!("{names} have the same initiative, and act at the same time."));
        }
    }

    #[inline(always)]
    pub(super) fn take_turns(&mut self) {
        let is_together = self.plan.game.file.order.is_together;
        let mut first = 0;
        for place in 0..self.turns.len() {
            let (rank, who) = self.turns[place];
            if is_together && place == first && self.narrator().is_some() {
                self.tell_tie(first);
            }
            if self.is_in(who) {
                self.take_turn(who, !is_together);
            }
            if is_together && self.turns.get(place + 1).is_some_and(|next| next.0 == rank) {
                continue;
            }
            if is_together && self.is_heard(At::PhaseEnd) {
                for place in first..=place {
                    let who = self.turns[place].1;
                    if self.is_in(who) {
                        self.raise(At::PhaseEnd, who, None);
                    }
                }
            }
            first = place + 1;
            if self.settle() && self.field.arena.roster.is_decided() {
                return;
            }
        }
    }

    #[inline(always)]
    fn is_in(&self, who: Who) -> bool {
        self.field.status[who] == Status::Standing
    }

    #[inline(always)]
    fn take_turn(&mut self, who: Who, settles: bool) {
        self.machine.next_turn();
        self.raise(At::TurnStart, who, None);
        let mut spent = 0;
        loop {
            if settles && self.settle() && (self.field.arena.roster.is_decided() || !self.is_in(who)) {
                return;
            }
            let left = self.value(At::Actions as usize, who).min(MOST_ACTIONS).saturating_sub(spent);
            let Some(target) = (if left > 0 { self.target_of(who) } else { None }) else { break };
            match self.act(who, target, left) {
                0 => break,
                cost => spent += cost,
            }
        }
        self.raise(At::TurnEnd, who, None);
    }

    /// Takes the first action that applies, and gives its cost, or 0 if none does.
    #[inline(always)]
    pub fn act(&mut self, who: Who, target: Who, actions_left: i32) -> i32 {
        self.machine.values()[..2].copy_from_slice(&[actions_left, 0]);
        self.raise(At::Action, who, Some(target));
        self.machine.values()[1]
    }

    #[inline(always)]
    fn usual_target(&mut self, who: Who) -> Option<Who> {
        let side = self.field.arena.roster.side_of(who);
        let (targeting, foes) = (self.plan.targeting[side], self.field.arena.roster.places_of(1 - side));
        let place = match targeting {
            _ if foes.len() == 1 => 0,
            Targeting::Random if !foes.is_empty() => self.roll_for_target(who, foes.clone()),
            Targeting::Focus => self.foe_with_most(At::Hurt, foes.clone())?,
            Targeting::Strongest => self.foe_with_most(At::Threat, foes.clone())?,
            _ => {
                let choices = targeting.among(foes.clone().map(Who::at), |_| 0, |_| 0);
                choices.pick(self.places[who].into(), &mut self.field.arena.dice)?
            }
        };
        Some(self.field.arena.roster.at_for(targeting, foes.start + place))
    }

    fn roll_for_target(&mut self, who: Who, foes: std::ops::Range<usize>) -> usize {
        let (sides, place) = (foes.len() as u32, self.field.arena.dice.index_below(foes.len()));
        self.machine.rolls.last_mut().into_iter().for_each(|other| *other += 1);
        let target = self.field.arena.roster.at(foes.start + place);
        if let Some(narrator) = self.narrator() {
            narrator.rolled(
                "other",
                vec![LoggedDie { sides, face: place as u32 + 1, dropped: false }],
                place as i32 + 1,
            );
            let text = format!("{} picks {} at random.", narrator.name(who), narrator.name(target));
            self.tell((who, target), Tone::Plain, format_args!("{text}"));
        }
        place
    }

    #[inline(always)]
    fn target_of(&mut self, who: Who) -> Option<Who> {
        let (usual, side) = (self.usual_target(who)?, self.field.arena.roster.side_of(who));
        if !self.is_heard(At::Target) {
            return Some(usual);
        }
        self.machine.values()[0] = self.machine.number_of(Some(usual));
        self.raise(At::Target, who, Some(usual));
        let wanted = self.machine.values()[0];
        let is_foe = |&it: &Who| self.is_in(it) && self.field.arena.roster.side_of(it) != side;
        Some(self.machine.fighter(wanted).filter(is_foe).unwrap_or(usual))
    }

    /// The earlier on a tie.
    fn foe_with_most(&mut self, value: At, foes: std::ops::Range<usize>) -> Option<usize> {
        let values = foes.map(|place| self.value(value as usize, self.field.arena.roster.at(place)));
        values.enumerate().min_by_key(|&(_, value)| std::cmp::Reverse(value)).map(|(place, _)| place)
    }

    /// Removes those who are out or have fled, and tells whether there were any.
    #[inline(always)]
    pub fn settle(&mut self) -> bool {
        let is_due = !self.field.leaving.is_empty();
        if is_due {
            self.remove_those_leaving();
        }
        is_due
    }

    fn remove_those_leaving(&mut self) {
        // Falls may bring falls. Nobody is listed twice, so the chain has an end.
        let mut next = 0;
        while next < self.field.leaving.len() {
            let wave = next..self.field.leaving.len();
            next = wave.end;
            wave.clone().for_each(|place| self.leave(self.field.leaving[place]));
            let status = &self.field.status;
            self.field.arena.remove_the_lost(|who| status[who]);
            for place in if self.is_heard(At::Fall) { wave } else { 0..0 } {
                let Leaving { who, by, cause, .. } = self.field.leaving[place];
                if self.field.status[who] == Status::Out {
                    self.because_of(cause, |fight| fight.raise(At::Fall, who, (by != who).then_some(by)));
                }
            }
        }
        self.field.leaving.clear();
        self.number_places();
    }

    /// Whether a rule cancels it.
    pub fn stops_the_fall(&mut self, who: Who, by: Who) -> bool {
        self.machine.values()[0] = 0;
        self.raise(At::BeforeFall, who, (by != who).then_some(by));
        self.machine.values()[0] != 0
    }

    fn leave(&mut self, Leaving { who, status, by, cause }: Leaving) {
        let foe = (by != who).then_some(by);
        self.because_of(cause, |fight| {
            if status == Status::Out && fight.stops_the_fall(who, by) {
                return;
            }
            fight.field.status[who] = status;
            let roster = &fight.field.arena.roster;
            let is_felled = status == Status::Out && roster.side_of(by) != roster.side_of(who);
            fight.field.arena.credit(by, 0, is_felled);
            if let Some(name) = fight.narrator().map(|narrator| narrator.name(who).to_owned()) {
                fight.tell(
                    (who, foe),
                    Tone::Loss,
                    format_args!("{name} {}.", if status == Status::Out { "is out" } else { "flees" }),
                );
            }
        });
    }
}
