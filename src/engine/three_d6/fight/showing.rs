//! How this game's rolls and fighters look in a log.

use super::status::STATUSES;
use super::{Fight, Play, Recorded, Status};
use crate::engine::dice::Dice;
use crate::engine::fight::{self, Narrator, Who};
use crate::engine::log::{self, FighterState, LoggedRoll, NamedModifier};
use crate::engine::three_d6::plan::FightPlan;
use crate::engine::three_d6::rules::chain::Shape;
use crate::engine::three_d6::rules::core::{FLED, OUT};
use crate::engine::{FightLog, Scenario};

/// Plays one fight with these dice and records it. It gives the dice back.
pub fn record<D: Dice>(plan: &FightPlan, scenario: &Scenario, dice: D, seed: u64, index: u64) -> (FightLog, D) {
    let mut fight = Fight::<Recorded<D>>::new(plan, dice, narrator(plan, scenario, seed, index));
    (fight::record(&mut *fight, scenario, index), fight.arena.dice)
}

pub fn narrator(plan: &FightPlan, scenario: &Scenario, seed: u64, index: u64) -> Narrator {
    let edges = plan.rules.zones.as_ref().map(|_| [-plan.ground.depth, plan.ground.distance + plan.ground.depth]);
    Narrator::new(scenario, seed, index, edges)
}

/// Says what a roll needed. At the table, the bonuses of one that goes under raise that number.
pub(super) fn show_needed(roll: &mut LoggedRoll, shape: Shape, natural: u8, needed: i32) {
    let mut tn = shape.sign * needed;
    if shape.sign < 0 {
        roll.target = vec![NamedModifier { name: "TN".to_owned(), value: tn }];
        roll.target.append(&mut roll.modifiers);
        tn = roll.target.iter().map(|part| part.value).sum();
        roll.total = natural.into();
    }
    roll.against = Some(shape.describe(tn));
    let always = |success| format!("a natural {natural} always {}", if success { "succeeds" } else { "fails" });
    roll.notes.extend(shape.automatic(natural).map(always));
}

/// A damage check that goes under has no number to raise, and sets one for the save.
pub(super) fn show_bonuses_taken_off(roll: &mut LoggedRoll) {
    for modifier in &mut roll.modifiers {
        roll.total -= 2 * modifier.value;
        modifier.value = -modifier.value;
    }
    roll.notes.push("lower is harder to save against, so bonuses come off".to_owned());
}

#[inline(always)]
pub(super) fn status_with(boxes: u64) -> log::Status {
    match (boxes & OUT, boxes & FLED) {
        (0, 0) => log::Status::Standing,
        (0, _) => log::Status::Fled,
        _ => log::Status::Out,
    }
}

impl<P: Play> Fight<'_, P> {
    pub(super) fn shown_state(&mut self, who: Who) -> FighterState {
        let of_rules = self.notes_of_rules(who);
        let (plan, boxes, extra) = (self.plan, self.fighters[who].boxes, &self.extras[who]);
        let status = status_with(boxes);
        let position = if self.side_of(who) == 0 { extra.advance } else { plan.ground.distance - extra.advance };
        // The boxes and the strip of positions already show these.
        let shown = |status: &Status| {
            self.is(who, *status) && ![Status::Wounded, Status::Engaged, Status::Moved].contains(status)
        };
        let mut notes: Vec<String> = STATUSES.iter().filter(|it| shown(&it.0)).map(|it| it.1.to_owned()).collect();
        if self.fighters[who].profile.weapon.is_ranged() && plan.rules.ammo.is_some() {
            notes.push(format!("ammunition {}", extra.held_gun().ammo));
        }
        if plan.rules.luck.is_some() && self.luck_left(who) > 0 {
            notes.push(format!("luck {}", self.luck_left(who) * extra.troop.values.luck.signum()));
        }
        notes.extend(of_rules);
        FighterState {
            fighter: who.index(),
            status,
            position: plan.rules.zones.as_ref().map(|_| position),
            tracks: plan.rules.core.tracks(boxes, extra.present.track),
            notes: if status == log::Status::Standing { notes } else { Vec::new() },
        }
    }
}
