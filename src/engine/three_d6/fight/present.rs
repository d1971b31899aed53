//! A fighter's sheet as written rules have left it.
//!
//! A number that goes into a roll is worked out again for that roll. The rest is kept in [`Present`], and looked at
//! again as a round starts and before the fighter acts or saves.

use super::events::LARGEST_NUMBER;
use super::{Fight, Play, Who};
use crate::engine::language::{Routine, Routines, Shown};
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
    pub dexterity: i32,
    pub stealth: i32,
    pub skill: i32,
    pub is_laden: bool,
    pub has_shield: bool,
}

impl Present {
    #[inline(always)]
    pub fn new(troop: &Troop, profile: &Profile) -> Self {
        let Profile { actions, sheet_attack: attack, initiative, skill, is_laden, has_shield, .. } = *profile;
        let (dexterity, stealth) = (troop.values.dex, troop.values.stealth);
        Self { actions, track: troop.track, attack, initiative, dexterity, stealth, skill, is_laden, has_shield }
    }

    /// All that the choice of targets in melee reads of a sheet.
    #[inline(always)]
    fn for_targeting(&self) -> (bool, i32) {
        (self.actions.attacks > 0, self.attack)
    }

    pub fn stealth_with_dexterity(self) -> i32 {
        self.dexterity + self.stealth
    }
}

impl<P: Play> Fight<'_, P> {
    /// The number as it is now, or `usual` if no rule can have changed it for this fighter.
    #[inline(always)]
    pub fn live(&mut self, who: Who, live: Live, usual: i32) -> i32 {
        if !P::RULES {
            return usual;
        }
        match self.plan.written.value_of(live) {
            Some(routines) => {
                std::hint::cold_path();
                self.changed(routines, who).unwrap_or(usual)
            }
            None => usual,
        }
    }

    #[inline(never)]
    fn changed(&mut self, routines: &Routines, who: Who) -> Option<i32> {
        routines.get(who, None).start().map(|_| self.value_now(routines, who))
    }

    #[inline(always)]
    fn value_now(&mut self, routines: &Routines, who: Who) -> i32 {
        let Some(machine) = &self.machine else { return 0 };
        let value = match machine.due(routines, (who, None), |_| None, self) {
            Routine::At(start) => self.work_out(start, who),
            Routine::Constant(value) => value,
            Routine::Idle => 0,
        };
        value.clamp(-LARGEST_NUMBER, LARGEST_NUMBER)
    }

    #[inline(never)]
    fn work_out(&mut self, start: u32, who: Who) -> i32 {
        let Some(mut machine) = self.machine.take() else { return 0 };
        machine.run_in_place(start, who, None, self);
        let value = machine.values()[0];
        self.machine = Some(machine);
        value
    }

    #[inline(always)]
    pub fn actions(&self, who: Who) -> &Split {
        if P::RULES { &self.extras[who].present.actions } else { &self.fighters[who].profile.actions }
    }

    #[inline(always)]
    pub(super) fn look_at_sheet(&mut self, who: Who) {
        let Some(machine) = self.machine.as_ref().filter(|_| P::RULES) else { return };
        if machine.changes[who] > 0 && self.extras[who].looked_at != self.revision + machine.changes[who] {
            self.extras[who].looked_at = self.revision + machine.changes[who];
            self.work_out_present(who);
        }
    }

    #[inline(never)]
    fn work_out_present(&mut self, who: Who) {
        let (troop, before) = (self.extras[who].troop, self.extras[who].present.for_targeting());
        if !troop.given_weapons.is_empty() {
            let word = self.live(who, Live::Weapon, -1);
            let given = troop.given_weapons.iter().find(|given| given.word == word);
            self.hold_given_weapon(
                who,
                given.filter(|_| word != troop.own_words[self.extras[who].in_hand]).map(|given| &given.profile),
            );
            self.extras[who].present = Present::new(troop, self.fighters[who].profile);
        }
        for &live in &troop.changing {
            let value = self.value_now(self.plan.written.routines_of(live), who);
            let (present, actions) = (&mut self.extras[who].present, value.clamp(0, MOST_CHANGED_ACTIONS.into()) as u8);
            match live {
                Live::Moves => present.actions.moves = actions,
                Live::Attacks => present.actions.attacks = actions,
                Live::Defenses => present.actions.defenses = actions,
                Live::Attack => present.attack = value,
                Live::Initiative => present.initiative = value,
                Live::Dexterity => present.dexterity = value,
                Live::Stealth => present.stealth = value,
                Live::Skill => present.skill = value,
                Live::Load => present.is_laden = value > 0,
                Live::ShieldInUse => present.has_shield = value != 0,
                Live::LightBoxes | Live::SeriousBoxes | Live::CriticalBoxes => {
                    let room = self.plan.box_tables.boxes_of_level(live as usize - Live::LightBoxes as usize);
                    present.track = present.track & !room | room & !room.unbounded_shl(value.max(0) as u32);
                }
                _ => {}
            }
        }
        if self.extras[who].present.for_targeting() != before {
            self.targets_stand = [false; 2];
        }
    }

    /// Its conditions and counters, in a plan that narrates.
    pub(super) fn notes_of_rules(&mut self, who: Who) -> Vec<String> {
        let Written { program, shown, .. } = &self.plan.written;
        let note = |(hook, shown): (usize, &Shown)| shown.note(self.value_now(program.routines(hook), who), program);
        (program.hook_count() - shown.len()..).zip(shown).filter_map(note).collect()
    }
}
