//! Who acts when.

use super::{CORE, Module};
use crate::engine::dice::Dice;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::house_rules::{Adjustment, Changed};
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::hack100::plan::FightPlan;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::hack100::slots::Slots;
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

/// Up to this many fighters, putting each turn in its place at once is quicker than counting totals.
const FEW: usize = 8;

/// A fighter's place in a round. Turns sort by initiative total, the highest first, and then by roster.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(u32);

impl Turn {
    #[inline(always)]
    pub fn fighter(self) -> usize {
        usize::from(self.0 as u16)
    }

    /// How far its total is below the highest possible. Turns on the same count are simultaneous.
    #[inline(always)]
    pub fn count(self) -> usize {
        (self.0 >> 16) as usize
    }
}

/// The turns of a round. Ordering them takes the same time for each fighter, however many there are.
pub struct Order {
    highest_total: i32,
    pub turns: Slots<Turn>,
    /// Room for sorting many: the turns as they were rolled, and for each count where its next turn goes.
    rolled: Vec<Turn>,
    places: Vec<u16>,
}

impl Order {
    pub fn new(plan: &FightPlan) -> Self {
        let bonuses = || plan.profiles.iter().map(|profile| profile.initiative);
        let margin = plan.house_rules.greatest_modifier(Changed::Initiative);
        let highest_total = bonuses().max().unwrap_or_default() + margin + plan.mechanics.initiative_die as i32;
        let counts = (highest_total - bonuses().min().unwrap_or_default() + margin) as usize;
        let rolled = Vec::with_capacity(plan.roster.len());
        Self { highest_total, turns: Slots::default(), rolled, places: vec![0; counts] }
    }

    /// Adds turn number `added` of `all`. They come in roster order, and [`finish`](Self::finish) follows them.
    #[inline(always)]
    pub fn add(&mut self, added: usize, all: usize, fighter: usize, total: i32) {
        let mut turn = Turn(((self.highest_total - total) as u32) << 16 | fighter as u32);
        if all <= FEW {
            for place in 0..added {
                (self.turns[place], turn) =
                    (Turn(self.turns[place].0.min(turn.0)), Turn(self.turns[place].0.max(turn.0)));
            }
        }
        self.turns[added] = turn;
    }

    #[inline(always)]
    pub fn finish(&mut self, all: usize) {
        if all > FEW {
            self.sort_by_counting(all);
        }
    }

    fn sort_by_counting(&mut self, all: usize) {
        self.rolled.clear();
        self.rolled.extend_from_slice(self.turns.first(all));
        self.places.fill(0);
        self.rolled.iter().for_each(|turn| self.places[turn.count()] += 1);
        self.places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
        for &turn in &self.rolled {
            let place = &mut self.places[turn.count()];
            self.turns[usize::from(*place)] = turn;
            *place += 1;
        }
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
    fn many_fighters_also_act_by_total_and_then_by_roster() {
        let initiative = [3, 9, 3, 1, 10, 2, 9, 4, 5, 6].map(|face| format!("d10={face} ")).concat();
        let log = Bout::brawl().first("count", 9).rounds(1).play(&(initiative + &"60 10 ".repeat(10)));
        let attackers: Vec<&str> = log.pairings().iter().map(|it| it.split(" attacks").next().unwrap()).collect();
        assert_eq!(attackers, ["A 5", "A 2", "A 7", "B", "A 9", "A 8", "A 1", "A 3", "A 6", "A 4"]);
    }

    #[test]
    fn totals_far_apart_keep_their_order() {
        let bout = Bout::brawl().set("formulas.initiative", "agility * -90").first("agility", 100).second("agility", 0);
        assert_eq!(bout.rounds(1).play("d10=10 d10=1 | 99 10 | 99 10").pairings(), ["B attacks A", "A attacks B"]);
    }
}
