//! How a caster picks a spell: by the harm that it does or spares, less its toll, against the weapon in hand.

use super::prelude::*;
use crate::engine::three_d6::gear::SpellEffect;
use crate::engine::three_d6::plan::{KnownSpell, Party, harm_of_level};

/// Healing undoes harm that may never have mattered, and one who casts it strikes no blow.
const WORTH_OF_HEALING: f64 = 0.8;

/// A spell must promise this many times its toll, as each casting makes the next one dearer.
const WORTH_THE_RISK: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct SpellChoice<'p> {
    pub known: &'p KnownSpell,
    pub target: Who,
    worth: f64,
}

/// Whether it last found no spell worth casting.
#[derive(Clone, Copy, Default, Hash)]
pub struct Spent(bool);

impl<'p, P: Play> Fight<'p, P> {
    #[inline(always)]
    pub fn has_spells_left(&self, who: Who) -> bool {
        !self.extras[who].is_spent.0
    }

    /// Whether the fighter casts this round.
    #[inline(always)]
    pub fn prefers_a_spell(&mut self, who: Who) -> bool {
        !self.extras[who].troop.spells.is_empty() && self.weigh_spells(who)
    }

    fn weigh_spells(&mut self, who: Who) -> bool {
        let (best, troop) = (self.best_spell(who), self.extras[who].troop);
        let is_in_range = |foe| self.distance_between(who, foe) <= troop.spell_range;
        let is_spent = best.is_none() && self.fighters[who].target.is_some_and(is_in_range);
        if is_spent && !self.extras[who].is_spent.0 {
            self.tell(who, Tone::Plain, format_args!("{} finds no spell worth its toll.", self.plan.name(who)));
        }
        self.extras[who].is_spent.0 = is_spent;
        best.is_some_and(|choice| self.beats_the_weapon(who, &choice))
    }

    pub fn beats_the_weapon(&self, who: Who, choice: &SpellChoice<'p>) -> bool {
        let (extra, profile) = (&self.extras[who], self.fighters[who].profile);
        let target = self.fighters[who].target.filter(|_| self.usable(who, extra.in_hand).is_some());
        let of_round = target.map_or(0.0, |foe| self.worth_of_round(who, profile, extra.held_gun(), foe));
        choice.worth * f64::from(self.actions(who).attacks) > of_round
    }

    /// The spell that is worth the most, if any is worth more than its toll.
    pub fn best_spell(&self, who: Who) -> Option<SpellChoice<'p>> {
        let choices = self.extras[who].troop.spells.iter().filter_map(|known| {
            let (target, gain) =
                if known.spell.is_hostile() { self.use_on_foe(who, known)? } else { self.use_on_ally(who, known)? };
            let cost = self.cost_of_toll(who, known);
            (gain > WORTH_THE_RISK * cost).then_some(SpellChoice { known, target, worth: gain - cost })
        });
        choices.reduce(|best, next| if next.worth > best.worth { next } else { best })
    }

    fn use_on_foe(&self, who: Who, known: &KnownSpell) -> Option<(Who, f64)> {
        let foe = self.fighters[who].target.filter(|&foe| self.distance_between(who, foe) <= known.spell.range)?;
        let (by, target, strike) = (self.party(who), self.party(foe), &known.strike);
        let setting = self.setting(who, foe, strike.payload.area);
        let chances = self.plan.chances_of_spell(by, known, target, setting);
        let is_new = strike.payload.inflicts.is_some_and(|condition| self.could_inflict(foe, condition));
        // A foe who is still far off loses little by being hindered.
        let is_new = is_new && self.gap(foe) <= self.longest_range(foe) + 1;
        let hindrance = if is_new { self.plan.worth_of_condition(strike, target) } else { 0.0 };
        Some((foe, (chances.harm + chances.lands * hindrance) * setting.caught_by(strike)))
    }

    fn use_on_ally(&self, who: Who, known: &KnownSpell) -> Option<(Who, f64)> {
        let (plan, spell) = (self.plan, &known.spell);
        let worth_to = |ally: Who| match spell.effect {
            SpellEffect::Heal => {
                let levels = self.worst_boxes(ally, spell.power).map(|bit| plan.box_tables.level_at(bit) as usize - 1);
                let healed: f64 = levels.map(|level| harm_of_level(&plan.rules.core, level)).sum();
                WORTH_OF_HEALING * self.foes_each(who) * healed
            }
            _ if self.is(ally, Status::Warded) => 0.0,
            _ => self.worth_of_ward(ally, spell.power, spell.payload.duration),
        };
        let allies = self.members(self.side_of(who)).filter(|&ally| self.distance_between(who, ally) <= spell.range);
        let (ally, worth) =
            allies.map(|ally| (ally, worth_to(ally))).reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        Some((ally, worth * plan.chance_to_cast(self.party(who), known)))
    }

    fn worth_of_ward(&self, ally: Who, power: i32, duration: Option<u8>) -> f64 {
        let Some(foe) = self.likely_foe(ally) else { return 0.0 };
        let (bare, gap) = (self.party(ally), self.gap(ally));
        let distance = gap.min(self.fighters[foe].profile.weapon.range);
        let threat = |party| self.threat_to(ally, party, foe, distance);
        let spared = threat(bare) - threat(Party { ward: power, ..bare });
        spared * super::lasting_conditions::worth_of_rounds((gap - distance) as u32, duration)
    }

    /// A wounded caster fears the toll more, as a wound then marks a graver box.
    fn cost_of_toll(&self, who: Who, known: &KnownSpell) -> f64 {
        let fear = self.foes_each(who).sqrt() * (1.0 + f64::from(self.fighters[who].boxes.count_ones()) / 4.0);
        fear * self.plan.harm_of_toll(self.party(who), known.spell.toll, self.castings_of(who))
    }
}
