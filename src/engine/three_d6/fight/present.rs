//! A fighter's sheet as written rules have left it.
//!
//! A number that goes into a roll is worked out again for that roll. The rest is kept in [`Present`], and looked at
//! again as a round starts and before the fighter acts or saves.

use super::events::LARGEST_NUMBER;
use super::{Fight, Play, Who};
use crate::engine::language::{Routine, Shown};
use crate::engine::three_d6::plan::{Profile, Troop};
use crate::engine::three_d6::spec::Split;
use crate::engine::three_d6::written::{Live, Written};

/// Rules can raise each kind of a fighter's actions to this many.
pub const MOST_CHANGED_ACTIONS: u8 = 20;

#[derive(Clone, Copy, Hash)]
pub struct Present {
    pub actions: Split,
    /// The bits of the boxes that it has, with that of being out.
    pub track: u64,
    pub attack: i32,
    pub initiative: i32,
    /// With dexterity.
    pub stealth: i32,
    pub skill: i32,
    pub is_laden: bool,
    pub has_shield: bool,
}

impl Present {
    #[inline(always)]
    pub fn new(troop: &Troop, profile: &Profile) -> Self {
        let Profile { actions, sheet_attack: attack, initiative, skill, is_laden, has_shield, .. } = *profile;
        let stealth = troop.values.dex + troop.values.stealth;
        Self { actions, track: troop.track, attack, initiative, stealth, skill, is_laden, has_shield }
    }
}

impl<P: Play> Fight<'_, P> {
    /// The number as it is now, or `usual` if no rule can have changed it for this fighter.
    #[inline(always)]
    pub fn live(&mut self, who: Who, live: Live, usual: i32) -> i32 {
        match self.plan.written.value_of(live).filter(|_| P::FULL).map(|routines| routines.get(who, None)) {
            Some(routine @ Routine::At(_)) => self.work_out(routine, who),
            _ => usual,
        }
    }

    #[inline(never)]
    fn work_out(&mut self, routine: Routine, who: Who) -> i32 {
        let Some(mut machine) = self.machine.take() else { return 0 };
        let value = machine.value(routine, who, self);
        self.machine = Some(machine);
        value.clamp(-LARGEST_NUMBER, LARGEST_NUMBER)
    }

    #[inline(always)]
    pub fn actions(&self, who: Who) -> Split {
        if P::FULL { self.extras[who].present.actions } else { self.fighters[who].profile.actions }
    }

    #[inline(always)]
    pub(super) fn look_at_sheet(&mut self, who: Who) {
        if P::FULL && self.plan.written.changes_sheets() && self.extras[who].looked_at != self.revision {
            self.extras[who].looked_at = self.revision;
            self.work_out_present(who);
        }
    }

    fn work_out_present(&mut self, who: Who) {
        let troop = self.extras[who].troop;
        if !troop.given_weapons.is_empty() {
            let word = self.live(who, Live::Weapon, -1);
            let given = troop.given_weapons.iter().find(|given| given.word == word);
            self.hold_given_weapon(
                who,
                given.filter(|_| word != troop.own_words[self.extras[who].in_hand]).map(|given| &given.profile),
            );
        }
        let usual = Present::new(troop, self.fighters[who].profile);
        let mut actions =
            |live, usual: u8| self.live(who, live, usual.into()).clamp(0, MOST_CHANGED_ACTIONS.into()) as u8;
        let Split { moves, attacks, defenses } = usual.actions;
        let (moves, attacks) = (actions(Live::Moves, moves), actions(Live::Attacks, attacks));
        let actions = Split { moves, attacks, defenses: actions(Live::Defenses, defenses) };
        let mut track = usual.track;
        for (level, live) in Live::BOXES.into_iter().enumerate().filter(|&(_, live)| self.plan.written.changes(live)) {
            let room = self.plan.box_tables.boxes_of_level(level);
            let boxes = self.live(who, live, (room & track).count_ones() as i32).max(0);
            track = track & !room | room & !room.unbounded_shl(boxes as u32);
        }
        self.extras[who].present = Present {
            actions,
            track,
            attack: self.live(who, Live::Attack, usual.attack),
            initiative: self.live(who, Live::Initiative, usual.initiative),
            stealth: self.live(who, Live::Dexterity, troop.values.dex)
                + self.live(who, Live::Stealth, troop.values.stealth),
            skill: self.live(who, Live::Skill, usual.skill),
            is_laden: self.live(who, Live::Load, usual.is_laden.into()) > 0,
            has_shield: self.live(who, Live::ShieldInUse, usual.has_shield.into()) != 0,
        };
    }

    /// Its conditions and counters, in a plan that narrates.
    pub(super) fn notes_of_rules(&mut self, who: Who) -> Vec<String> {
        let Written { program, shown, .. } = &self.plan.written;
        let note = |(hook, shown): (usize, &Shown)| {
            shown.note(self.work_out(program.routines(hook).get(who, None), who), program)
        };
        (program.hook_count() - shown.len()..).zip(shown).filter_map(note).collect()
    }
}
