//! How a caster picks a spell. It is a tactic, not a rule: a rough guess at what each choice is worth, in points by
//! which someone will fall short on a Toughness save. The guess assumes the default chain of rolls.

use super::lasting_conditions::Condition;
use super::prelude::*;

use crate::engine::three_d6::gear::SpellEffect;
use crate::engine::three_d6::plan::{KnownSpell, Strike};

/// What a point of ward spares in a round, and how many rounds ahead a caster thinks.
const WARD_WORTH: f64 = 0.35;
const FORESIGHT: u8 = 3;

#[derive(Clone, Copy)]
pub struct SpellChoice<'p> {
    pub known: &'p KnownSpell,
    pub target: Who,
    worth: f64,
}

fn rounds_ahead(duration: Option<u8>) -> f64 {
    duration.unwrap_or(FORESIGHT - 1).min(FORESIGHT).into()
}

impl<'p, P: Play> Fight<'p, P> {
    /// The average of something over the results of the dice.
    fn average(&self, of: impl Fn(i32) -> f64) -> f64 {
        self.plan.curve.iter().map(|&(natural, chance)| chance * of(natural.into())).sum()
    }

    fn chance(&self, test: impl Fn(i32) -> bool) -> f64 {
        self.average(|natural| f64::from(u8::from(test(natural))))
    }

    /// Whether the fighter casts this round.
    #[inline(always)]
    pub fn prefers_a_spell(&mut self, who: Who) -> bool {
        if self.extras[who].troop.spells.is_empty() {
            return false;
        }
        let best = self.best_spell(who);
        let is_spent = best.is_none() && self.fighters[who].target.is_some();
        if is_spent && !self.extras[who].is_spent {
            self.tell(who, Tone::Plain, format_args!("{} finds no spell worth its toll.", self.plan.name(who)));
        }
        self.extras[who].is_spent = is_spent;
        best.is_some_and(|choice| self.beats_the_weapon(who, &choice))
    }

    pub fn beats_the_weapon(&self, who: Who, choice: &SpellChoice<'p>) -> bool {
        choice.worth > self.worth_of_weapon(who)
    }

    /// The spell that is worth the most, if any is worth more than its toll.
    pub fn best_spell(&self, who: Who) -> Option<SpellChoice<'p>> {
        let choices = self.extras[who].troop.spells.iter().filter_map(|known| {
            let (target, gain) = self.best_use(who, known)?;
            Some(SpellChoice { known, target, worth: gain - self.cost_of_toll(who, known) })
        });
        choices
            .filter(|choice| choice.worth > 0.0)
            .reduce(|best, next| if next.worth > best.worth { next } else { best })
    }

    fn best_use(&self, who: Who, known: &KnownSpell) -> Option<(Who, f64)> {
        let (spell, tn) = (&known.spell, self.casting_tn(known));
        let bonus = self.extras[who].troop.casting - self.fighters[who].penalty;
        let is_in_range = |other: &Who| self.distance_between(who, *other) <= spell.range;
        if spell.is_hostile() {
            let target = self.fighters[who].target.filter(is_in_range)?;
            return Some((target, self.worth_of_attack(bonus, tn, &known.strike, target)));
        }
        let worth_to = |ally: Who| match spell.effect {
            SpellEffect::Heal => {
                let levels =
                    self.worst_boxes(ally, spell.power).filter_map(|bit| self.plan.rules.core.level_of(1 << bit));
                levels.map(|level| f64::from(level.short_by)).sum()
            }
            _ if self.is(ally, Status::Warded) => 0.0,
            _ => {
                WARD_WORTH * f64::from(spell.power) * rounds_ahead(spell.payload.duration)
                    / f64::from(self.gap(ally).max(1))
            }
        };
        let allies = self.members(self.side_of(who)).filter(is_in_range).map(|ally| (ally, worth_to(ally)));
        let (ally, worth) = allies.reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        Some((ally, worth * self.chance(|natural| natural + bonus >= tn)))
    }

    fn worth_of_weapon(&self, who: Who) -> f64 {
        let Fighter { profile, target, penalty, .. } = self.fighters[who];
        let Some(target) = target.filter(|&foe| self.distance_between(who, foe) <= profile.weapon.range) else {
            return 0.0;
        };
        self.worth_of_attack(
            profile.attack.total - profile.hampered - penalty,
            self.plan.rules.core.attack_tn,
            &profile.strike,
            target,
        )
    }

    fn worth_of_attack(&self, bonus: i32, tn: i32, strike: &Strike, target: Who) -> f64 {
        let (foe, payload) = (&self.fighters[target], strike.payload);
        let defense = foe.profile.defense - foe.penalty;
        let hits = self.average(|natural| {
            if natural + bonus >= tn { self.chance(|save| save + defense < natural + bonus) } else { 0.0 }
        });
        let toughness = foe.profile.toughness[usize::from(payload.penetration)] - foe.penalty;
        let harm = strike
            .damage
            .as_ref()
            .map_or(0.0, |damage| self.average(|natural| self.likely_shortfall(natural + damage.total - toughness)));
        let hindrance = match payload.inflicts.filter(|&condition| self.could_inflict(target, condition)) {
            Some(Condition::Held) => 2.0,
            Some(_) => 1.0,
            None => 0.0,
        };
        let caught = 1 + self.bystanders(target).take(usize::from(payload.area - 1)).count();
        hits * (harm + hindrance * rounds_ahead(payload.duration)) * caught as f64
    }

    /// A wounded caster fears the toll more.
    fn cost_of_toll(&self, who: Who, known: &KnownSpell) -> f64 {
        let (fighter, troop) = (&self.fighters[who], self.extras[who].troop);
        let Some((tn, caution)) = self.toll_ahead(who, known.spell.toll) else { return 0.0 };
        let fear = caution * (1.0 + f64::from(fighter.boxes.count_ones()) / 2.0);
        if troop.tactics.include(Tactic::Reckless) {
            0.0
        } else {
            fear * self.likely_shortfall(tn - troop.values.wil + fighter.penalty)
        }
    }

    /// By how much a bare roll falls short of `needed` on average.
    fn likely_shortfall(&self, needed: i32) -> f64 {
        self.average(|natural| f64::from((needed - natural).clamp(0, self.plan.rules.core.out_short_by)))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn opening(caster: &serde_json::Value, foes: u32) -> String {
        let fight = scene(with(json!({"base": "magus"}), caster), with(dummy(), &json!({"count": foes}))).apart(1);
        let log = fight.simulation().replay(1, 0);
        log.rounds[0].lines.iter().map(|line| line.text.clone()).collect()
    }

    #[test]
    fn an_area_spell_is_for_crowds_and_a_bolt_for_one() {
        let both = json!({"spells": ["bolt", "fireburst"]});
        assert!(opening(&both, 1).contains("Bolt") && opening(&both, 3).contains("Fireburst"));
    }

    #[test]
    fn a_caster_holds_back_when_the_toll_outweighs_the_spell_unless_it_is_reckless() {
        let frail = json!({"spells": ["bolt"], "wil": -8, "magic": 12});
        assert!(opening(&frail, 1).contains("finds no spell worth its toll"));
        assert!(opening(&with(frail, &json!({"tactics": "reckless"})), 1).contains("Bolt"));
    }

    #[test]
    fn a_great_swordsman_prefers_his_sword_to_a_weak_spell() {
        let played = scene(json!({"base": "vahram", "spells": ["bolt"]}), dummy()).play("3, 18");
        assert_eq!(played.times("(Greatsword)"), 1);
    }
}
