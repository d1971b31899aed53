//! What follows a round's attack checks: Defense Saves, damage checks and Toughness saves.

use super::showing::show_bonuses_taken_off;
use super::state::UNTOUCHED;
use super::{Check, Fight, Hit, Manner, Play, Status, Test, Verdict, Who};
use crate::engine::fight::{Cause, Contest, Sink, Telling};
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::gear::DEEPEST_PENETRATION;
use crate::engine::three_d6::plan::Sum;

impl<'p, P: Play> Fight<'p, P> {
    #[inline(always)]
    pub(super) fn resolve_attacks(&mut self) {
        let aggregated = self.plan.aggregated;
        if aggregated {
            self.everyone(Self::hold_exchange);
        }
        for index in 0..self.hit_count {
            let hit = self.hits[index];
            let (is_stopped, line) = if P::ERAS && hit.is_stray {
                (false, hit.line)
            } else if aggregated {
                let save = self.narrator().map_or(Cause::NONE, |narrator| *narrator.bookmark(hit.target));
                (self.fighters[hit.target].has_saved, save)
            } else {
                self.because_of(hit.line, |fight| (fight.defense_save(hit.target, hit.force, Some(hit)), fight.topic()))
            };
            if !is_stopped {
                self.because_of(line, |fight| fight.land(hit));
            }
        }
    }

    /// One save against the strongest of all the attacks on a fighter.
    #[inline(always)]
    fn hold_exchange(&mut self, who: Who) {
        let force = self.fighters[who].force_faced;
        if force != UNTOUCHED {
            let strongest = P::EXTRAS.then(|| self.hits[self.extras[who].turn.strongest_hit]);
            let cause = self.cause_of_save(who);
            self.because_of(cause, |fight| {
                fight.fighters[who].has_saved = fight.defense_save(who, force, strongest);
                let save = fight.topic();
                if let Some(narrator) = fight.narrator() {
                    *narrator.bookmark(who) = save;
                }
            });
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

    /// `hit` is the attack that decides which modifiers apply. Without one, it is plain melee.
    #[inline(always)]
    fn defense_save(&mut self, who: Who, force: i32, hit: Option<Hit<'p>>) -> bool {
        let (plan, profile) = (self.plan, self.fighters[who].profile);
        let (name, about) = (plan.name(who), (who, hit.map(|hit| hit.attacker)));
        if profile.actions.defenses == 0 || self.is(who, Status::Surprised) {
            self.tell(about, Tone::Failure, format_args!("{name} has no defense action, and gets no save."));
            return false;
        }
        let mut check = self.check(Test::Defense, who, "defense", profile.defense);
        self.add_superiority(&mut check);
        match hit.filter(|_| P::EXTRAS) {
            None => self.add(&mut check, "staff", profile.staff_bonus),
            Some(hit) => self.add_circumstances(&mut check, hit),
        }
        let saved = self.roll_to_reach(check, force).success;
        self.count_result(who, Counter::DefensesFailed, saved);
        let (tone, result) = if saved { (Tone::Success, "defends") } else { (Tone::Failure, "fails to defend") };
        let several = plan.aggregated && self.fighters[who].attacks_faced > 1;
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
        if !P::ERAS || hit.strike.manner == Manner::Melee {
            self.add(check, "staff", self.fighters[check.who].profile.staff_bonus);
        } else {
            self.add_turtle(check);
            if !hit.strike.is_indirect {
                self.add_cover(check);
                self.add_smoke(check);
            }
        }
        self.add_flanking(check);
        self.add_mount_superiority(check);
        self.add_hold(check);
    }

    /// An attack that nothing stopped.
    #[inline(always)]
    fn land(&mut self, hit: Hit<'p>) {
        if P::ERAS && hit.is_stray {
            self.count(hit.attacker, Counter::FriendlyHits);
        } else {
            self.count(hit.attacker, Counter::Hits);
            if P::ERAS && hit.strike.manner == Manner::Ranged {
                self.count(hit.attacker, Counter::ShotsLanded);
            }
        }
        if P::ERAS {
            self.inflict_condition(hit);
        }
        let Some(damage) = &hit.strike.damage else { return };
        let needed = self.damage_check(hit, damage);
        if P::ERAS && self.hits_the_mount(hit, needed) {
            return;
        }
        let profile = self.fighters[hit.target].profile;
        let mut check = self.check(Test::Toughness, hit.target, "toughness", profile.toughness[0]);
        let penetrated = profile.toughness[usize::from(hit.strike.payload.penetration) & DEEPEST_PENETRATION];
        self.add(&mut check, "penetration", penetrated - profile.toughness[0]);
        let verdict = self.toughness_save(check.after(hit), needed);
        // With the default chain a save fails exactly when its margin is negative.
        let marked =
            self.wound(hit.target, Some(hit.attacker), if P::EXTRAS { verdict.shortfall() } else { -verdict.margin });
        if !(P::ERAS && hit.is_stray) {
            self.credit(hit.attacker, marked);
        }
    }

    /// The score that the Toughness save must reach.
    #[inline(always)]
    fn damage_check(&mut self, hit: Hit<'p>, damage: &Sum) -> i32 {
        let plan = self.plan;
        let mut check = Check::new(Test::Damage, hit.attacker).after(hit);
        self.add_sum(&mut check, damage);
        let needed = if P::EXTRAS {
            self.add_charge(&mut check, hit);
            self.damage_by_the_chain(check, hit.margin)
        } else {
            self.roll(check).score
        };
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
