//! What follows a round's attack checks: Defense Saves, damage checks and Toughness saves.

use super::showing::show_bonuses_taken_off;
use super::state::UNTOUCHED;
use super::{Check, Fight, Hit, Manner, Play, Stage, Status, Test, Verdict, Who};
use crate::engine::fight::{Cause, Sink, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::gear::DEEPEST_PENETRATION;
use crate::engine::three_d6::plan::Sum;
use crate::engine::three_d6::written::{Live, place};

impl<'p, P: Play> Fight<'p, P> {
    #[inline(always)]
    pub(super) fn resolve_attacks(&mut self) {
        let aggregated = self.shares_saves();
        if aggregated {
            for place in self.in_turn(self.arena.roster.all_places()) {
                self.hold_exchange(self.arena.roster.at(place));
            }
        }
        for index in 0..self.hit_count {
            self.merge_point(Stage::Hits(index), ());
            let Hit { target, line, is_stray, .. } = self.hits[index];
            let (is_stopped, line) = if self.has_eras() && is_stray {
                (false, line)
            } else if aggregated {
                let save = self.narrator().map_or(Cause::NONE, |narrator| *narrator.bookmark(target));
                (self.fighters[target].has_saved, save)
            } else {
                self.save_against(index)
            };
            if !is_stopped {
                self.merge_point(Stage::Landing(index), ());
                self.because_of(
                    line,
                    #[inline(always)]
                    |fight| fight.land(index),
                );
            }
        }
    }

    /// Whether a save of its own stops the hit, and the line that says so.
    #[inline(never)]
    fn save_against(&mut self, index: usize) -> (bool, Cause) {
        let Hit { target, force, line, .. } = self.hits[index];
        self.because_of(line, |fight| (fight.defense_save(target, force, index), fight.topic()))
    }

    #[inline(always)]
    fn shares_saves(&self) -> bool {
        self.plan.aggregated && !(P::RULES && self.is_attacking_freely)
    }

    /// One save against the strongest of all the attacks on a fighter.
    #[inline(always)]
    fn hold_exchange(&mut self, who: Who) {
        let force = self.fighters[who].force_faced;
        if force != UNTOUCHED {
            self.merge_point(Stage::Saves(who), ());
            let strongest = self.fighters[who].strongest_hit as usize;
            let cause = self.cause_of_save(who);
            self.because_of(
                cause,
                #[inline(always)]
                |fight| {
                    fight.fighters[who].has_saved = fight.defense_save(who, force, strongest);
                    let save = fight.topic();
                    if let Some(narrator) = fight.narrator() {
                        *narrator.bookmark(who) = save;
                    }
                },
            );
        }
    }

    /// A save against one attack hangs under it in the log. One against several comes after the last of them.
    #[inline(always)]
    fn cause_of_save(&mut self, who: Who) -> Cause {
        let Some(narrator) = self.arena.sink.listening() else { return Cause::NONE };
        let last = *narrator.bookmark(who);
        if self.fighters[who].attacks_faced == 1 {
            return last;
        }
        let hits = self.hits[..self.hit_count].iter().filter(|hit| hit.target == who && !hit.is_stray);
        hits.for_each(|hit| narrator.concerning(hit.attacker));
        narrator.resume_after(last);
        Cause::NONE
    }

    /// `hit` is the place in the list of the attack that decides which modifiers apply.
    #[inline(always)]
    fn defense_save(&mut self, who: Who, force: i32, hit: usize) -> bool {
        self.look_at_sheet(who);
        let (plan, profile) = (self.plan, self.fighters[who].profile);
        let (name, about) = (plan.name(who), (who, self.hits.get(hit).map(|hit| hit.attacker)));
        if self.actions(who).defenses == 0 || self.is(who, Status::Surprised) {
            self.extras[who].turn.save = [0; 4];
            self.tell(about, Tone::Failure, format_args!("{name} has no defense action, and gets no save."));
            return false;
        }
        let mut check = self.live_check(Test::Defense, who, "defense", Live::Defense, profile.defense);
        if !(P::RULES && self.is_attacking_freely) {
            self.add_superiority(&mut check);
        }
        if P::FULL || self.fighters[who].hooks.meet(Test::Defense) {
            self.add_circumstances(&mut check, self.hits[hit]);
        }
        let verdict = self.roll_to_reach(check, force);
        let saved = verdict.success;
        if P::RULES && plan.written.looks_back {
            self.extras[who].turn.save =
                [1, verdict.roll.natural.into(), self.total_of(Test::Defense, verdict), verdict.margin];
        }
        self.count_result(who, Counter::DefensesFailed, saved);
        let (tone, result) = if saved { (Tone::Success, "defends") } else { (Tone::Failure, "fails to defend") };
        let several = self.shares_saves() && self.fighters[who].attacks_faced > 1;
        let attacks = self.fighters[who].attacks_faced;
        if several {
            self.tell(about, tone, format_args!("{name} {result}, with one save against {attacks} attacks."));
        } else {
            self.tell(about, tone, format_args!("{name} {result}."));
        }
        saved
    }

    #[inline(always)]
    fn add_circumstances(&mut self, check: &mut Check, hit: Hit<'p>) {
        *check = check.after(hit);
        self.note_earlier(place::ATTACK, |_| [hit.natural.into(), hit.total, hit.margin]);
        if self.has_eras() {
            self.before_defense(check, hit);
        }
    }

    /// An attack that nothing stopped.
    #[inline(always)]
    fn land(&mut self, index: usize) {
        let hit = self.hits[index];
        self.note_earlier(place::ATTACK, |_| [hit.natural.into(), hit.total, hit.margin]);
        self.note_earlier(place::DEFENSE, |fight| {
            if fight.has_eras() && hit.is_stray { [0; 4] } else { fight.extras[hit.target].turn.save }
        });
        if self.raise_hit(hit) {
            return;
        }
        if self.has_eras() && hit.is_stray {
            self.count(hit.attacker, Counter::FriendlyHits);
        } else {
            self.count(hit.attacker, Counter::Hits);
            if self.has_eras() && hit.strike.manner == Manner::Ranged {
                self.count(hit.attacker, Counter::ShotsLanded);
            }
        }
        if self.has_eras() {
            self.inflict_condition(hit);
        }
        let Some(damage) = &hit.strike.damage else { return };
        let needed = self.damage_check(hit, damage);
        if self.has_eras() && self.hits_the_mount(hit, needed) {
            return;
        }
        let check = self.toughness_against(hit);
        let verdict = self.toughness_save(check, needed);
        let marked = self.wound_after(check, verdict);
        if !(self.has_eras() && hit.is_stray) {
            self.credit(hit.attacker, hit.target, marked);
        }
    }

    #[inline(always)]
    fn is_spell(&self, hit: Hit<'p>) -> bool {
        P::FULL && hit.strike.manner == Manner::Spell
    }

    #[inline(always)]
    fn toughness_against(&mut self, hit: Hit<'p>) -> Check {
        let (who, usual) = (hit.target, &self.fighters[hit.target].profile.toughness);
        let mut check = self.live_check(Test::Toughness, who, "toughness", Live::Toughness, usual[0]);
        let mut penetration = i32::from(hit.strike.payload.penetration);
        if P::RULES && !self.is_spell(hit) {
            penetration = self.live(hit.attacker, Live::Penetration, penetration).max(0);
        }
        let mut penetrated = usual[penetration as usize & DEEPEST_PENETRATION];
        if P::RULES && self.plan.written.changes(Live::Toughness) {
            self.moment.penetration = penetration;
            penetrated = if penetration == 0 { check.bonus } else { self.live(who, Live::Toughness, penetrated) };
            self.moment.penetration = 0;
        }
        let ignored = penetrated - check.bonus;
        self.add(&mut check, "penetration", ignored);
        check.after(hit)
    }

    /// The score that the Toughness save must reach.
    #[inline(always)]
    fn damage_check(&mut self, hit: Hit<'p>, damage: &Sum) -> i32 {
        let plan = self.plan;
        let mut check = Check::new(Test::Damage, hit.attacker).after(hit);
        self.add_sum(&mut check, damage, (!self.is_spell(hit)).then_some(Live::Damage));
        let (roll, needed) = if P::FULL {
            self.add_charge(&mut check, hit);
            self.damage_by_the_chain(check, hit.margin)
        } else {
            let roll = self.roll(check);
            (roll, roll.score)
        };
        let verdict = Verdict { roll, success: true, margin: 0 };
        self.note_earlier(place::DAMAGE, |fight| [roll.natural.into(), fight.total_of(Test::Damage, verdict)]);
        if self.shape_of(Test::Damage).sign < 0
            && let Some(roll) = self.narrator().and_then(|narrator| narrator.roll().as_mut())
        {
            show_bonuses_taken_off(roll);
        }
        self.tell(
            (hit.attacker, hit.target),
            Tone::Plain,
            format_args!("{} hits {}.", plan.name(hit.attacker), plan.name(hit.target)),
        );
        needed
    }

    #[inline(always)]
    pub fn toughness_save(&mut self, mut check: Check, needed: i32) -> Verdict {
        self.add_ward(&mut check);
        let verdict = self.roll_to_reach(check, needed);
        self.count_result(check.who, Counter::ToughnessFailed, verdict.success);
        verdict
    }
}
