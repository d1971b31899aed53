//! What changes during a fight. [`Fighter`] is what plain melee needs; [`Extra`] is the rest.

use super::status::{Status, Statuses};
use crate::engine::fight::Who;
use crate::engine::three_d6::plan::{FightPlan, Profile, Troop};
use crate::engine::three_d6::rules::lasting_conditions::Timers;

/// The force of the strongest attack on a fighter whom no attack has reached.
pub const UNTOUCHED: i32 = i32::MIN;

/// One cache line each, which also makes finding one a shift.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Fighter<'p> {
    /// Its numbers with the weapon in hand.
    pub profile: &'p Profile,
    /// One bit for each condition box, with the wounds of this round.
    pub boxes: u64,
    /// The boxes and penalty that this round started with, which are the ones that count.
    pub settled_boxes: u64,
    pub penalty: i32,
    pub next_penalty: i32,
    pub target: Option<Who>,
    /// The attack actions aimed at it this round.
    pub attacks_faced: u32,
    /// What its Defense Save must reach: the force of the strongest of those attacks.
    pub force_faced: i32,
    pub has_saved: bool,
    pub is_second: bool,
}

#[derive(Clone, Copy)]
pub struct Extra<'p> {
    pub troop: &'p Troop,
    pub statuses: Statuses,
    pub turn: Turn,
    /// Moves from its side's line toward the foe.
    pub advance: i32,
    /// Moves already spent on its next step, and which way that step goes.
    pub stride: u8,
    pub heading: i32,
    /// 0 for the weapon and 1 for the sidearm, here and in `guns`.
    pub in_hand: usize,
    pub guns: [Gun; 2],
    pub aim: i32,
    /// The round since which it has waited for its rank's turn to fire.
    pub waiting_since: Option<u16>,
    pub luck_left: i32,
    pub has_heroism: bool,
    pub mount_wounds: u8,
    pub castings: i32,
    /// Whether it last found no spell worth casting.
    pub is_spent: bool,
    pub conditions: Timers,
    pub ward: i32,
}

/// The state of a ranged weapon.
#[derive(Clone, Copy, Default)]
pub struct Gun {
    pub ammo: u16,
    pub loaded: u16,
    pub reload_spent: u8,
}

/// What lasts for one round only.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// Its statuses before anyone acted, which are the ones that attack checks against it see.
    pub statuses_before_acting: Statuses,
    pub moves_left: u8,
    pub step: i32,
    pub step_reason: &'static str,
    pub began_engaged: bool,
    /// Its advance before it moved.
    pub began_at: i32,
    /// Whether its mounted Maneuver succeeded.
    pub rode_well: bool,
    /// Advantage or disadvantage from a Maneuver, for its next attack check.
    pub footing: Option<bool>,
    pub has_parting_shot: bool,
    pub is_in_firing_rank: bool,
    pub is_waiting: bool,
    pub flies_spotter: bool,
    pub casts: bool,
    /// The boxes that are cleared when wounds next take effect.
    pub healing: u64,
    pub has_attacked: bool,
    pub melee_attackers: i32,
    /// Where in the list of hits the strongest attack on it is.
    pub strongest_hit: usize,
    pub faced_powder: bool,
    pub suppressing_shots: u32,
}

#[derive(Clone, Copy, Default)]
pub struct SideState {
    /// The advance of its foremost fighter.
    pub front: i32,
    /// Its fighters who are engaged and not waiting.
    pub engaged: usize,
    pub has_tested_morale: bool,
    /// In this round.
    pub lost_someone: bool,
    pub powder_shots: u32,
    pub has_spotter: bool,
    /// How many more of those who fire by ranks may fire.
    pub rank_left: usize,
}

impl<'p> Fighter<'p> {
    pub fn new(plan: &FightPlan, troop: &'p Troop) -> Self {
        let (boxes, penalty) = (troop.starting_boxes, plan.box_tables.penalty_of(troop.starting_boxes));
        Self {
            profile: &troop.main,
            boxes,
            settled_boxes: boxes,
            penalty,
            next_penalty: penalty,
            target: None,
            attacks_faced: 0,
            force_faced: UNTOUCHED,
            has_saved: false,
            is_second: troop.side == 1,
        }
    }
}

impl<'p> Extra<'p> {
    pub fn new(plan: &FightPlan, troop: &'p Troop) -> Self {
        let gun = |profile: &Profile, ammo: u16| Gun {
            ammo,
            loaded: if plan.sides[troop.side].ready { profile.weapon.magazine } else { 0 },
            reload_spent: 0,
        };
        let mut statuses = Statuses::default();
        statuses.set(Status::Wounded, troop.starting_boxes != 0);
        statuses.set(Status::Engaged, plan.rules.zones.is_none());
        statuses.set(Status::Mounted, troop.mount.is_some());
        Self {
            troop,
            statuses,
            turn: Turn::default(),
            advance: troop.starting_advance,
            stride: 0,
            heading: 0,
            in_hand: 0,
            guns: [
                gun(&troop.main, troop.ammo[0]),
                troop.sidearm.as_ref().map(|it| gun(it, troop.ammo[1])).unwrap_or_default(),
            ],
            aim: 0,
            waiting_since: None,
            luck_left: troop.values.luck.abs(),
            has_heroism: true,
            mount_wounds: 0,
            castings: 0,
            is_spent: false,
            conditions: Timers::default(),
            ward: 0,
        }
    }

    pub fn gun(&mut self) -> &mut Gun {
        &mut self.guns[self.in_hand]
    }
}
