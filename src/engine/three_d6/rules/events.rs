//! Where the rules that are written in Rust meet the round. The fight raises these events, and each
//! rule's method does nothing while the rule is off. The order within an event is the order of its dice.

use super::prelude::*;
use crate::engine::three_d6::plan::Troop;

impl Rules {
    /// Whether [`Fight::before_any_roll`] can do anything to this kind of roll.
    pub fn may_meet(&self, troop: &Troop, test: Test) -> bool {
        self.heroism.as_ref().is_some_and(|rule| rule.may_meet(troop, test))
            || self.luck.as_ref().is_some_and(|rule| rule.may_meet(troop, test))
    }
}

impl<'p, P: Play> Fight<'p, P> {
    pub fn on_round_start(&mut self) {
        self.everyone(Self::retreat_if_empty);
        self.launch_spotters();
        if self.arena.round == 1 {
            self.spring_ambush();
        }
    }

    /// Everyone has moved and has a weapon in hand.
    pub fn after_movement(&mut self) {
        self.roll_bottleneck();
        self.spot_for_shooters();
        self.form_ranks();
    }

    /// After the written rules, since luck is not wasted on a roll that they have given advantage.
    #[inline(always)]
    pub fn before_any_roll(&mut self, check: &mut Check) {
        self.spend_heroism(check);
        self.spend_luck(check);
    }

    /// A blow, a shot or a casting.
    #[inline(always)]
    pub fn before_attack(&mut self, attack: &mut Check) {
        self.note_attack(attack.who);
        self.use_footing(attack);
        self.add_fright(attack);
        self.add_suppression(attack);
    }

    pub fn after_shot(&mut self, who: Who, target: Who, shot: Verdict) {
        self.lose_aim(who);
        self.note_powder_shot(who, target);
        self.note_suppressing_shot(who, target);
        if !shot.success {
            self.risk_a_stray_shot(who, target);
        }
    }

    /// For a shared save, `hit` is the strongest attack.
    #[inline(always)]
    pub fn before_defense(&mut self, save: &mut Check, hit: Hit<'p>) {
        if hit.strike.manner != Manner::Melee {
            self.add_turtle(save);
            if !hit.strike.is_indirect {
                self.add_cover(save);
                self.add_smoke(save);
            }
        }
        self.add_hold(save);
    }

    /// `fresh` are the boxes that now count against the fighter.
    pub fn on_wounds_felt(&mut self, who: Who, fresh: u64, still_stands: bool) {
        if fresh != 0 {
            self.lose_aim(who);
        }
        if self.is(who, Status::Mounted) && still_stands {
            self.fall_with_the_mount(who);
            self.keep_the_saddle(who, fresh);
        }
    }

    pub fn on_round_end(&mut self) {
        if self.plan.has_conditions {
            self.run_down_conditions();
            self.test_suppression();
            self.take_on_conditions();
            self.settle_if_needed();
        }
        self.thin_smoke();
        self.test_volleys();
        self.let_the_retreating_escape();
        self.settle_if_needed();
    }
}
