//! Who attacks whom. Picking a target takes the same time however many fight.

use serde::Deserialize;

use super::{CORE, Module};
use crate::engine::dice::Dice;
use crate::engine::hack100::profile::Profile;
use crate::engine::rulebook::typed;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::targeting::Targeting;
use crate::engine::{Problems, Scenario};

pub struct Groups;

impl Module for Groups {
    fn rule(&self) -> Rule {
        Rule::new(
            "groups",
            "Groups",
            CORE,
            Origin::Assumed,
            "When it acts, a fighter picks a target among the foes still standing, by its side's targeting. Focus \
             takes the foe who has lost the most Health. A fighter can defend any number of times a round. A \
             fight ends in a win, a draw when nobody is left, or a timeout at the round limit.",
        )
        .always_on()
    }
}

/// A side before the fight. Its fighters are `first..first + size` in the roster.
pub struct Formation {
    pub first: usize,
    pub size: usize,
    targeting: Targeting,
    /// Its fighters in the order that its foes' targeting goes by.
    order: Vec<u16>,
}

/// Those of a side who still stand.
pub struct Line<'a> {
    formation: &'a Formation,
    standing: usize,
    /// Those who stand come first, in the formation's `order`.
    order: Box<[u16]>,
    /// For each fighter of the side, how many of those before it in the roster still stand.
    ranks: Box<[u8]>,
}

impl Formation {
    pub fn of_sides(scenario: &Scenario, roster: &[&Profile]) -> Result<[Self; 2], Problems> {
        #[derive(Deserialize)]
        struct Tactics {
            targeting: Targeting,
        }
        let tactics = |side: usize| typed::<Tactics>(&scenario.sides[side].settings, &format!("sides[{side}]"));
        let targeting = [tactics(0)?.targeting, tactics(1)?.targeting];
        let sizes = scenario.sides.each_ref().map(|side| side.head_count() as usize);
        Ok([0, 1].map(|side| {
            let (first, size) = (side * sizes[0], sizes[side]);
            let mut order: Vec<u16> = (first as u16..).take(size).collect();
            // A side that focuses harms only its target, so the most wounded foe stays so until it is out.
            order.sort_by_key(|&fighter| match targeting[1 - side] {
                Targeting::Focus => -roster[usize::from(fighter)].starting_damage,
                Targeting::Strongest => -roster[usize::from(fighter)].attack.ability,
                Targeting::Spread | Targeting::Random => 0,
            });
            Self { first, size, targeting: targeting[side], order }
        }))
    }
}

impl<'a> Line<'a> {
    pub fn new(formation: &'a Formation) -> Self {
        Self { formation, standing: 0, order: formation.order.clone().into(), ranks: vec![0; formation.size].into() }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        self.standing = self.order.len();
        if self.standing > 1 {
            self.order.copy_from_slice(&self.formation.order);
            self.ranks.iter_mut().enumerate().for_each(|(place, rank)| *rank = place as u8);
        }
    }

    #[inline(always)]
    pub fn standing(&self) -> usize {
        self.standing
    }

    #[inline(always)]
    pub fn remove(&mut self, fighter: usize) {
        self.standing -= 1;
        if self.standing > 0 {
            self.close_ranks(fighter);
        }
    }

    fn close_ranks(&mut self, fighter: usize) {
        let place = fighter - self.formation.first;
        // Its rank is its place in `order`, unless the foes go by another order, and then it is their first.
        let gap = if usize::from(self.order[0]) == fighter { 0 } else { usize::from(self.ranks[place]) };
        self.order.copy_within(gap + 1..=self.standing, gap);
        self.ranks[place + 1..].iter_mut().for_each(|rank| *rank -= 1);
    }

    /// The foe that one of this line attacks, and the die that chose it if one did.
    #[inline(always)]
    pub fn target_of(&self, fighter: usize, foes: &Self, dice: &mut impl Dice) -> (usize, Option<u32>) {
        let count = foes.standing as u32;
        let (place, face) = match self.formation.targeting {
            _ if count == 1 => (0, None),
            Targeting::Spread => (u32::from(self.ranks[fighter - self.formation.first]) % count, None),
            Targeting::Focus | Targeting::Strongest => (0, None),
            Targeting::Random => {
                let face = dice.die(count);
                (face - 1, Some(face))
            }
        };
        (usize::from(foes.order[place as usize]), face)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::Ending;
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn spread_pairs_those_who_stand_at_the_moment_of_each_attack() {
        let bout = Bout::brawl().first("count", 3).second("count", 2).second("starting_damage", 19).rounds(1);
        let log = bout.play("d10=7 d10=6 d10=9 d10=1 d10=8 | 10 60 | 60 10 | 60 10 | 60 10");
        assert_eq!(log.pairings(), ["A 3 attacks B 1", "B 2 attacks A 1", "A 1 attacks B 2", "A 2 attacks B 2"]);
    }

    #[test]
    fn focus_and_strongest_take_their_foes_one_after_another() {
        let foes = json!([{"name": "X"}, {"name": "Y", "starting_damage": 5}, {"name": "Z", "hand_to_hand": 31}]);
        let bout =
            Bout::brawl().first("count", 2).set("sides[1].fighters", foes).set("formulas.damage", "50").rounds(1);
        for (targeting, first) in [("focus", "A 1 attacks Y"), ("strongest", "A 1 attacks Z")] {
            let log = bout
                .clone()
                .set("sides[0].targeting", targeting)
                .play("d10=9 d10=8 d10=1 d10=1 d10=1 | 10 60 | 10 60 | 60 10");
            assert_eq!(log.pairings()[..2], [first, "A 2 attacks X"]);
        }
    }

    #[test]
    fn random_targeting_is_a_roll_of_its_own() {
        let bout = Bout::brawl().second("count", 2).set("sides[0].targeting", "random").rounds(1);
        let log = bout.play("d10=9 d10=2 d10=1 | d2=2 60 10 | 60 10 | 60 10");
        assert_eq!((log.pairings()[0], log.rolls["other"], log.rolls["defense"]), ("A attacks B 2", 1, 3));
    }

    #[test]
    fn the_largest_sides_can_all_act_on_one_count() {
        let bout = Bout::brawl().first("count", 250).second("count", 250).set("rules.initiative.die", 1);
        let tally = bout.simulation().tally_of(1, 3);
        assert_eq!(tally.count(Ending::Timeout), 0);
        assert_eq!(
            tally.fighters.iter().map(|it| it.out).sum::<u64>(),
            tally.fighters.iter().map(|it| it.felled).sum::<u64>()
        );
    }
}
