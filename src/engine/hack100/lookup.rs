//! Attacks worked out in advance. Where nothing but the two d100 can change an attack, it is played once for each way
//! that they can fall, and a run then draws one of those results.

use super::attack::{self, Impact, Manner};
use super::plan::FightPlan;
use crate::engine::dice::{Dice, SeededDice};

/// With more pairs of an attacking and a defending group, the results would no longer stay in the processor's cache.
const MOST_PAIRS: usize = 32;

pub struct Lookup {
    results: Vec<(Manner, u8)>,
    /// For each attacking group and each defending group, where the results start.
    starts: Vec<u32>,
    groups: usize,
}

/// One pair's results.
#[derive(Clone, Copy, Default)]
pub struct Page<'a>(&'a [(Manner, u8)]);

impl Lookup {
    pub const EMPTY: &'static Self = &Self { results: Vec::new(), starts: Vec::new(), groups: 0 };

    /// None if a rule in play looks at more than the two d100, or the results would not fit.
    pub fn new(plan: &FightPlan) -> Option<Self> {
        let (groups, first_of_second_side) = (plan.profiles.len(), usize::from(plan.roster[plan.sides[1].first]));
        if plan.has_changing_attacks() || 2 * first_of_second_side * (groups - first_of_second_side) > MOST_PAIRS {
            return None;
        }
        let mut lookup = Self { results: Vec::new(), starts: vec![0; groups * groups], groups };
        let mut done = Vec::new();
        let pairs =
            (0..first_of_second_side).flat_map(|first| (first_of_second_side..groups).map(move |it| [first, it]));
        for pair in pairs.flat_map(|[first, second]| [[first, second], [second, first]]) {
            let profiles = pair.map(|group| plan.profiles[group]);
            let start = match done.iter().find(|(alike, _)| *alike == profiles) {
                Some(&(_, start)) => start,
                None => lookup.add(plan, pair)?,
            };
            done.push((profiles, start));
            lookup.starts[pair[0] * groups + pair[1]] = start;
        }
        Some(lookup)
    }

    /// Lists the results in the order in which one draw gives [two dice](Dice::two_dice).
    fn add(&mut self, plan: &FightPlan, pair: [usize; 2]) -> Option<u32> {
        let (start, engagement) = (self.results.len() as u32, plan.opening(pair));
        let never_rolled = &mut SeededDice::for_fight(0, 0);
        for attack in 1..=100 {
            for defense in 1..=if engagement.opposed { 100 } else { 1 } {
                let impact = attack::resolve_rolled(plan, engagement, [attack, defense], never_rolled).impact();
                self.results.push((impact.manner, impact.damage.try_into().ok()?));
            }
        }
        Some(start)
    }

    #[inline(always)]
    pub fn page(&self, [attacker, defender]: [u16; 2], opposed: bool) -> Page<'_> {
        let start = self.starts[usize::from(attacker) * self.groups + usize::from(defender)] as usize;
        Page(&self.results[start..start + if opposed { 100 * 100 } else { 100 }])
    }
}

impl Page<'_> {
    #[inline(always)]
    pub fn draw(self, dice: &mut impl Dice) -> Impact {
        let (manner, damage) = self.0[dice.index_below(self.0.len())];
        Impact { manner, damage: damage.into() }
    }
}
