//! Who acts when.

use super::{CORE, Module};
use crate::engine::dice::Dice;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::house_rules::{Adjustment, Changed};
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::hack100::plan::FightPlan;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::hack100::whole;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct Initiative;

impl Module for Initiative {
    fn rule(&self) -> Rule {
        Rule::new(
            "initiative",
            "Initiative",
            CORE,
            Origin::Published,
            "Every round, each fighter rolls 1d10 and adds its Agility Bonus. The highest total acts first. Equal \
             totals act at the same time, so both can fall and a fight can be a draw.",
        )
        .always_on()
        .param(Field::int("die", "Sides of the die", 1..=100, 10))
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.initiative_die = whole(params, "die") as u32;
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.initiative = fighter.stats[Stat::Initiative];
    }
}

#[derive(Clone, Copy, Debug)]
pub struct InitiativeRoll {
    pub face: u32,
    pub dropped: Option<u32>,
    pub adjustment: Adjustment,
    pub total: i32,
}

#[inline(always)]
pub fn roll(mechanics: &Mechanics, profile: &Profile, adjustment: Adjustment, dice: &mut impl Dice) -> InitiativeRoll {
    let (mut face, mut dropped) = (dice.die(mechanics.initiative_die), None);
    if adjustment.extra_die.applies() {
        let other = dice.die(mechanics.initiative_die);
        let (low, high) = (face.min(other), face.max(other));
        (face, dropped) = if adjustment.extra_die.bonus { (high, Some(low)) } else { (low, Some(high)) };
    }
    InitiativeRoll { face, dropped, adjustment, total: face as i32 + profile.initiative + adjustment.modifier }
}

/// The order of a round, without a sort: a rung for each possible total, the highest first, with a list of its fighters.
pub struct Ladder {
    highest_total: i32,
    /// A bit for each rung that has fighters who are yet to act.
    occupied: Vec<u64>,
    /// No word of `occupied` before this one has a bit set.
    next_word: usize,
    /// The first and the last fighter on each occupied rung.
    rungs: Vec<Count>,
    /// For each fighter but the last on a rung, the one after it.
    following: Vec<u16>,
}

/// Fighters who share a total, in roster order.
#[derive(Clone, Copy, Default)]
pub struct Count {
    first: u16,
    last: u16,
}

const NOBODY: u16 = u16::MAX;

impl Ladder {
    pub fn new(plan: &FightPlan) -> Self {
        let bonuses = || plan.profiles.iter().map(|profile| profile.initiative);
        let margin = plan.house_rules.greatest_modifier(Changed::Initiative);
        let highest_total = bonuses().max().unwrap_or_default() + margin + plan.mechanics.initiative_die as i32;
        let rungs = (highest_total - bonuses().min().unwrap_or_default() + margin) as usize;
        Self {
            highest_total,
            occupied: vec![0; rungs.div_ceil(64)],
            next_word: 0,
            rungs: vec![Count::default(); rungs],
            following: vec![NOBODY; plan.roster.len()],
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        while self.next_count().is_some() {}
    }

    #[inline(always)]
    pub fn place(&mut self, fighter: usize, total: i32) {
        let rung = (self.highest_total - total) as usize;
        let (word, bit, count) = (&mut self.occupied[rung / 64], 1 << (rung % 64), &mut self.rungs[rung]);
        if *word & bit == 0 {
            count.first = fighter as u16;
        } else {
            self.following[usize::from(count.last)] = fighter as u16;
        }
        count.last = fighter as u16;
        *word |= bit;
    }

    /// Takes the highest total off the ladder. Once it has given none, it is ready for the next round.
    #[inline(always)]
    pub fn next_count(&mut self) -> Option<Count> {
        while let Some(word) = self.occupied.get_mut(self.next_word) {
            if *word != 0 {
                let rung = self.next_word * 64 + word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(self.rungs[rung]);
            }
            self.next_word += 1;
        }
        self.next_word = 0;
        None
    }

    /// Takes the first fighter off a count.
    #[inline(always)]
    pub fn next_fighter(&self, count: &mut Count) -> Option<usize> {
        let fighter = Some(count.first).filter(|&fighter| fighter != NOBODY)?;
        count.first = if fighter == count.last { NOBODY } else { self.following[usize::from(fighter)] };
        Some(usize::from(fighter))
    }

    pub fn fighters_on(&self, mut count: Count) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.next_fighter(&mut count))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::Ending;
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn the_higher_total_acts_first_and_is_rolled_anew_each_round() {
        let log = Bout::brawl()
            .second("agility", 79)
            .rounds(2)
            .play("d10=6 d10=5 | 60 10 | 60 10 | d10=8 d10=5 | 99 10 | 99 10");
        assert_eq!(log.pairings(), ["B attacks A", "A attacks B", "A attacks B", "B attacks A"]);
    }

    #[test]
    fn equal_totals_act_at_once_so_both_can_fall() {
        let log = Bout::brawl()
            .first("starting_damage", 19)
            .second("starting_damage", 19)
            .play("d10=4 d10=4 | 10 60 | 10 60");
        assert_eq!(log.ending, Ending::Draw);
        assert!(log.says("A and B have the same initiative"));
    }

    #[test]
    fn totals_far_apart_keep_their_order() {
        let bout = Bout::brawl().set("formulas.initiative", "agility * -90").first("agility", 100).second("agility", 0);
        assert_eq!(bout.rounds(1).play("d10=10 d10=1 | 99 10 | 99 10").pairings(), ["B attacks A", "A attacks B"]);
    }
}
