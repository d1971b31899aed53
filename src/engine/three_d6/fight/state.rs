//! What changes during a fight. [`Fighter`] is what plain melee needs; [`Extra`] is the rest.
//!
//! A rule's own state has a type of that rule's, whose inside only that rule can see.

use super::heading::Intent;
use super::present::Present;
use super::status::{Status, Statuses};
use super::weapons::GIVEN;
use crate::engine::fight::Who;
use crate::engine::three_d6::plan::{FightPlan, Hooks, Profile, Troop};
use crate::engine::three_d6::rules::{
    aim, bottleneck, firing_by_ranks, heroism, lasting_conditions, luck, maneuver, morale, mounted_maneuver, mounts,
    parting_shot, spell_choice, spotter_drone, suppression, toll_of_magic, turtle, volley,
};

/// The force of the strongest attack on a fighter whom no attack has reached.
pub const UNTOUCHED: i32 = i32::MIN;

/// One cache line each, which also makes finding one a shift.
#[derive(Clone, Copy, Hash)]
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
    /// Where in the list of hits that one is.
    pub strongest_hit: u32,
    pub has_saved: bool,
    pub is_second: bool,
    pub hooks: Hooks,
}

#[derive(Clone, Copy, Hash)]
pub struct Extra<'p> {
    pub troop: &'p Troop,
    pub statuses: Statuses,
    pub present: Present,
    /// The fight's `revision`, with the machine's changes to this fighter, for which `present` was worked out.
    pub looked_at: u32,
    /// A weapon that a rule has put in its hand.
    pub given: Option<&'p Profile>,
    pub felled_by: Option<Who>,
    /// Whether it is out, and no rule has cancelled that.
    pub has_fallen: bool,
    pub turn: Turn,
    /// Moves from its side's line toward the foe.
    pub advance: i32,
    /// Moves already spent on its next step, and which way that step goes.
    pub stride: u8,
    pub heading: i32,
    /// 0 for the weapon and 1 for the sidearm, here and in `guns`.
    pub in_hand: usize,
    /// The last is for a given weapon.
    pub guns: [Gun; 3],
    pub aim: aim::Aim,
    pub waiting_since: firing_by_ranks::Waiting,
    pub luck: luck::Spent,
    pub heroism: heroism::Spent,
    pub mount_wounds: mounts::MountWounds,
    pub castings: toll_of_magic::Castings,
    pub is_spent: spell_choice::Spent,
    pub conditions: lasting_conditions::Timers,
    pub ward: lasting_conditions::Ward,
}

/// The state of a ranged weapon.
#[derive(Clone, Copy, Default, Hash)]
pub struct Gun {
    pub ammo: u16,
    pub loaded: u16,
    pub reload_spent: u8,
}

/// What lasts for one round only.
#[derive(Clone, Copy, Default, Hash)]
pub struct Turn {
    /// Its statuses before anyone acted, which are the ones that attack checks against it see.
    pub statuses_before_acting: Statuses,
    pub moves_left: u8,
    pub step: i32,
    pub step_reason: &'static str,
    pub intent: Intent,
    /// Whether it began the round engaged, or has stepped out of contact since.
    pub was_engaged: bool,
    /// Its advance before it moved.
    pub began_at: i32,
    pub rode_well: mounted_maneuver::RodeWell,
    pub footing: maneuver::Footing,
    pub has_parting_shot: parting_shot::Earned,
    pub is_in_firing_rank: firing_by_ranks::InRank,
    pub is_waiting: bottleneck::Waiting,
    pub flies_spotter: spotter_drone::Flying,
    pub casts: bool,
    /// The boxes that are cleared when wounds next take effect.
    pub healing: u64,
    pub has_attacked: turtle::Attacked,
    pub melee_attackers: i32,
    /// Its last Defense Save, as rules read it.
    pub save: [i32; 4],
    pub faced_powder: volley::FacedPowder,
    pub suppressing_shots: suppression::ShotsFaced,
}

#[derive(Clone, Copy, Default, Hash)]
pub struct SideState {
    /// The advance of its foremost fighter.
    pub front: i32,
    pub foremost: Option<Who>,
    /// Its fighters who are engaged and not waiting.
    pub engaged: usize,
    pub has_tested_morale: morale::Tested,
    /// In this round.
    pub lost_someone: bool,
    pub powder_shots: volley::Shots,
    pub has_spotter: spotter_drone::Flying,
    pub rank_left: firing_by_ranks::PlacesLeft,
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
            strongest_hit: 0,
            has_saved: false,
            is_second: troop.side == 1,
            hooks: troop.hooks,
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
            present: Present::new(troop, &troop.main),
            looked_at: 0,
            given: None,
            felled_by: None,
            has_fallen: false,
            advance: troop.starting_advance,
            stride: 0,
            heading: 0,
            in_hand: 0,
            guns: [
                gun(&troop.main, troop.ammo[0]),
                troop.sidearm.as_ref().map(|it| gun(it, troop.ammo[1])).unwrap_or_default(),
                Gun::default(),
            ],
            aim: Default::default(),
            waiting_since: Default::default(),
            luck: Default::default(),
            heroism: Default::default(),
            mount_wounds: Default::default(),
            castings: Default::default(),
            is_spent: Default::default(),
            conditions: Default::default(),
            ward: Default::default(),
        }
    }

    pub fn gun(&mut self) -> &mut Gun {
        &mut self.guns[if self.given.is_some() { GIVEN } else { self.in_hand }]
    }

    pub fn held_gun(&self) -> Gun {
        self.guns[if self.given.is_some() { GIVEN } else { self.in_hand }]
    }
}
