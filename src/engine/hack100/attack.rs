//! One attack, from the dice to the damage. Fights and exact odds both play it.

use super::house_rules::{Adjustment, Changed, Party};
use super::mechanics::{Grade, Mechanics, Score};
use super::plan::FightPlan;
use super::profile::{Profile, Task};
use super::rules::{damage, extra_die, opposed_roll};
use crate::engine::dice::Dice;

/// The circumstances of an attack.
#[derive(Clone, Copy)]
pub struct Engagement<'a> {
    pub round: u16,
    /// The attacker's and the defender's.
    pub profiles: [&'a Profile; 2],
    pub parties: [Party; 2],
    /// Whether the defender rolls.
    pub opposed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Attack {
    pub roll: TaskRoll,
    pub defense: Option<TaskRoll>,
    pub hits: bool,
    /// What the dice give toward the damage.
    pub damage_die: i32,
    pub damage_adjustment: Adjustment,
    /// 0 for a miss.
    pub damage: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct TaskRoll {
    /// From 1 to 100.
    pub value: u32,
    /// What the tens die that was not kept would have made it.
    pub dropped: Option<u32>,
    pub chance: i32,
    pub score: Score,
    pub adjustment: Adjustment,
}

/// What a fight and its statistics need to know of an attack.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub manner: Manner,
    pub damage: i32,
}

/// The attack's grade, the defense's grade if there was one, and whether it hit, as one small number.
#[derive(Clone, Copy, Debug)]
pub struct Manner(u8);

#[inline(always)]
pub fn resolve(plan: &FightPlan, engagement: Engagement<'_>, dice: &mut impl Dice) -> Attack {
    let rolls = if engagement.opposed { dice.two_dice(100) } else { [dice.die(100), 0] };
    resolve_rolled(plan, engagement, rolls, dice)
}

/// The rest of an attack, once the attacker's and the defender's d100 have fallen.
#[inline(always)]
pub fn resolve_rolled(plan: &FightPlan, engagement: Engagement<'_>, rolls: [u32; 2], dice: &mut impl Dice) -> Attack {
    let Engagement { round, profiles: [attacker, defender], parties: [striker, struck], opposed } = engagement;
    let mechanics = &plan.mechanics;
    let adjust = |roll, roller, foe| plan.house_rules.adjust(roll, round, roller, foe, attacker.shoots);
    let roll = task_roll(mechanics, &attacker.attack, adjust(Changed::Attack, striker, struck), rolls[0], dice);
    let mut defense = None;
    if opposed {
        defense =
            Some(task_roll(mechanics, &defender.defense, adjust(Changed::Defense, struck, striker), rolls[1], dice));
    }
    let hits = opposed_roll::hits(mechanics, roll.score, defense.map(|defense| defense.score));
    let damage_adjustment = adjust(Changed::Damage, striker, struck);
    let damage_die = damage::die(mechanics, roll.value, damage_adjustment.extra_die);
    let rolled = damage_die + damage_adjustment.modifier;
    let damage = damage::of_hit(mechanics, rolled, roll.score.grade(), attacker, defender);
    // Whether it hits is a coin toss, which a branch would keep guessing wrong.
    let damage = std::hint::select_unpredictable(hits, damage, 0);
    Attack { roll, defense, hits, damage_die, damage_adjustment, damage }
}

#[inline(always)]
fn task_roll(mechanics: &Mechanics, task: &Task, adjustment: Adjustment, first: u32, dice: &mut impl Dice) -> TaskRoll {
    let chance = mechanics.chance(task.ability + task.difficulty + adjustment.modifier);
    let (value, dropped) = extra_die::roll(mechanics, task.extra_die.and(adjustment.extra_die), first, chance, dice);
    TaskRoll { value, dropped, chance, score: mechanics.score(value, chance), adjustment }
}

impl Attack {
    #[inline(always)]
    pub fn impact(&self) -> Impact {
        let manner = Manner::new(self.roll.score.grade(), self.defense.map(|it| it.score.grade()), self.hits);
        Impact { manner, damage: self.damage }
    }
}

impl Manner {
    /// Every manner's [`index`](Self::index) is below this.
    pub const COUNT: usize = 64;

    #[inline(always)]
    pub fn new(attack: Grade, defense: Option<Grade>, hits: bool) -> Self {
        Self((attack as u8) << 4 | defense.map_or(4, |grade| grade as u8) << 1 | u8::from(hits))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}
