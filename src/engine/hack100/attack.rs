//! One attack, from the dice to the damage. Fights and exact odds both play it.

use super::house_rules::{Adjustment, Changed, Party};
use super::mechanics::{Mechanics, Score};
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

/// `EXTRAS` may be false only for a plan that [needs none](FightPlan::needs_extras).
#[inline(always)]
pub fn resolve<const EXTRAS: bool>(plan: &FightPlan, engagement: Engagement<'_>, dice: &mut impl Dice) -> Attack {
    let Engagement { round, profiles: [attacker, defender], parties: [striker, struck], opposed } = engagement;
    let mechanics = &plan.mechanics;
    let adjust = |roll, roller, foe| match EXTRAS {
        true => plan.house_rules.adjust(roll, round, roller, foe, attacker.shoots),
        false => Adjustment::default(),
    };
    let [attack_value, defense_value] = if opposed { dice.two_dice(100) } else { [dice.die(100), 0] };
    let adjustment = adjust(Changed::Attack, striker, struck);
    let roll = task_roll::<EXTRAS>(mechanics, &attacker.attack, adjustment, attack_value, dice);
    let defense = opposed.then(|| {
        let adjustment = adjust(Changed::Defense, struck, striker);
        task_roll::<EXTRAS>(mechanics, &defender.defense, adjustment, defense_value, dice)
    });
    let hits = opposed_roll::hits(mechanics, roll.score, defense.map(|defense| defense.score));
    let damage_adjustment = adjust(Changed::Damage, striker, struck);
    let damage_die = damage::die(mechanics, roll.value, damage_adjustment.extra_die);
    let rolled = damage_die + damage_adjustment.modifier;
    let damage = damage::of_hit::<EXTRAS>(mechanics, rolled, roll.score.grade(), attacker, defender);
    // Whether it hits is a coin toss, which a branch would keep guessing wrong.
    let damage = std::hint::select_unpredictable(hits, damage, 0);
    Attack { roll, defense, hits, damage_die, damage_adjustment, damage }
}

#[inline(always)]
fn task_roll<const EXTRAS: bool>(
    mechanics: &Mechanics,
    task: &Task,
    adjustment: Adjustment,
    first: u32,
    dice: &mut impl Dice,
) -> TaskRoll {
    let (mut chance, mut value, mut dropped) = (task.chance, first, None);
    if EXTRAS {
        chance = mechanics.chance(task.ability + task.difficulty + adjustment.modifier);
        (value, dropped) = extra_die::roll(mechanics, task.extra_die.and(adjustment.extra_die), first, chance, dice);
    }
    TaskRoll { value, dropped, chance, score: mechanics.score(value, chance), adjustment }
}
