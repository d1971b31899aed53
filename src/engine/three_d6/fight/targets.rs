//! Each fighter picks one target for all its attack actions, among the foes that it can attack.

use super::{Fight, Fighter, Play, Status, Who};
use crate::engine::fight::Telling;
use crate::engine::log::Tone;
use crate::engine::targeting::{Choices, Targeting};
use crate::engine::three_d6::written::Event;

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub(super) fn can_keep_targets(&self, side: usize) -> bool {
        !self.has_eras() && !self.is_heard(Event::Target) && self.plan.sides[side].targeting.is_steady()
    }

    #[inline(always)]
    pub(super) fn choose_targets(&mut self, side: usize) {
        let targeting = self.plan.sides[side].targeting;
        if self.has_eras() {
            return self.choose_targets_in_range(side, targeting);
        }
        let foes = self.arena.roster.places_of(1 - side);
        let choices = self.choices(targeting, foes.clone().map(|place| self.arena.roster.at_for(targeting, place)));
        for (rank, place) in self.arena.roster.places_of(side).enumerate() {
            let who = self.arena.roster.at_for(targeting, place);
            if self.actions(who).attacks > 0 {
                let picked = choices.pick(rank, &mut self.arena.dice);
                self.fighters[who].target =
                    picked.map(|number| self.arena.roster.at_for(targeting, foes.start + number));
            } else if P::RULES {
                self.fighters[who].target = None;
            }
        }
    }

    fn choose_targets_in_range(&mut self, side: usize, targeting: Targeting) {
        // Neighbours in the roster mostly reach the same foes, so the last list is kept.
        let (mut listed_from, mut choices) = (None, self.choices(targeting, std::iter::empty()));
        let mut pick_within = |fight: &mut Self, who: Who, rank, range: i32| {
            let least_advance = fight.plan.ground.distance - fight.extras[who].advance - range;
            if listed_from.replace(least_advance) != Some(least_advance) {
                let count = fight.list_candidates(targeting, 1 - side, least_advance);
                choices = fight.choices(targeting, (0..count).map(|place| fight.candidates[place]));
            }
            fight.fighters[who].target = choices.pick(rank, &mut fight.arena.dice).map(|place| fight.candidates[place]);
        };
        for (rank, place) in self.arena.roster.places_of(side).enumerate() {
            let who = self.arena.roster.at_for(targeting, place);
            self.fighters[who].target = None;
            let Some(farthest) = self.farthest_target(who) else { continue };
            pick_within(self, who, rank, farthest);
            self.extras[who].turn.casts = self.prefers_a_spell(who);
            // Its spells may reach farther than its weapon does.
            let range = self.fighters[who].profile.weapon.range;
            if range < farthest
                && !self.extras[who].turn.casts
                && self.fighters[who].target.is_some_and(|foe| self.distance_between(who, foe) > range)
            {
                pick_within(self, who, rank, range);
            }
        }
    }

    /// Ganging up and flanking count only those who attack in melee.
    #[inline(always)]
    pub(super) fn count_as_attacker(&mut self, who: Who) {
        let Fighter { profile, target, .. } = self.fighters[who];
        if let Some(foe) =
            target.filter(|_| !(self.has_eras() && (self.extras[who].turn.casts || profile.weapon.is_ranged())))
        {
            self.extras[foe].turn.melee_attackers += 1;
        }
    }

    #[inline(always)]
    fn choices(&self, targeting: Targeting, foes: impl ExactSizeIterator<Item = Who>) -> Choices {
        let wounds = |foe| self.fighters[foe].settled_boxes.count_ones() as i32;
        targeting.among(foes, wounds, |foe| {
            if P::RULES { self.extras[foe].present.attack } else { self.fighters[foe].profile.sheet_attack }
        })
    }

    fn list_candidates(&mut self, targeting: Targeting, side: usize, least_advance: i32) -> usize {
        let mut count = 0;
        for place in self.arena.roster.places_of(side) {
            let foe = self.arena.roster.at_for(targeting, place);
            let can_be_attacked = self.extras[foe].advance >= least_advance && !self.is_waiting(foe);
            self.candidates[count] = foe;
            count += usize::from(can_be_attacked);
        }
        count
    }

    /// How far away the fighter's target can be, if it attacks at all. One that is engaged fights those on it.
    fn farthest_target(&self, who: Who) -> Option<i32> {
        let has_attacks = self.actions(who).attacks > 0 || self.has_parting_shot(who);
        if !has_attacks || !self.can_act(who) || self.gives_up_attacking(who) {
            return None;
        }
        let farthest = self.fighters[who].profile.weapon.range.max(self.extras[who].troop.spell_range);
        Some(if self.is(who, Status::Engaged) { 0 } else { farthest })
    }

    pub(super) fn can_reach(&self, who: Who, foe: Who) -> bool {
        let is_in_range = || {
            self.farthest_target(who).is_some_and(|range| self.distance_between(who, foe) <= range)
                && !self.is_waiting(foe)
        };
        self.side_of(who) != self.side_of(foe) && self.stands(foe) && (!self.has_eras() || is_in_range())
    }

    pub(super) fn tell_out_of_reach(&mut self, who: Who, foe: Who) {
        let (name, other) = (self.plan.name(who), self.plan.name(foe));
        self.tell((who, foe), Tone::Plain, format_args!("{name} cannot attack {other}, and keeps its target."));
    }

    /// Whether the fighter has its attack actions for itself this round.
    pub fn can_act(&self, who: Who) -> bool {
        let hindered = [Status::Surprised, Status::Held, Status::Retreating].into_iter().any(|it| self.is(who, it));
        !(hindered || self.is_waiting(who) || self.flies_spotter(who))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn targets_of(targeting: &str, dice: &str) -> [usize; 3] {
        let foe = |more| with(dummy(), &more);
        let foes = json!([
            foe(json!({"melee": 1})),
            foe(json!({"melee": 3, "wounds": {"light": 1}})),
            foe(json!({"melee": 3, "wounds": {"light": 2}}))
        ]);
        let played = scene(json!({"count": 4}), foes).set("sides[0].targeting", targeting).play(dice);
        ["attacks B 1", "attacks B 2", "attacks B 3"].map(|words| played.times(words))
    }

    #[test]
    fn each_way_of_targeting_picks_its_foe_with_ties_to_the_earlier() {
        assert_eq!(targets_of("spread", "3 3 3 3"), [2, 1, 1]);
        assert_eq!(targets_of("focus", "3 3 3 3"), [0, 0, 4]);
        assert_eq!(targets_of("strongest", "3 3 3 3"), [0, 4, 0]);
        assert_eq!(targets_of("random", "d3=3 d3=1 d3=3 d3=3, 3 3 3 3"), [1, 0, 3]);
    }

    #[test]
    fn a_fighter_with_a_melee_weapon_throws_its_sidearm_on_the_way_in() {
        let played = scene(json!({"weapon": "sword", "sidearm": "javelin"}), dummy()).apart(2).rounds(2).play("3 | 3");
        assert_eq!((played.times("(Javelin, distance 1)"), played.times("(Sword)")), (1, 1));
    }

    #[test]
    fn one_who_never_attacks_draws_no_random_target_in_a_batch_or_in_its_replay() {
        let fight = scene(json!([dummy(), {"melee": 3}]), json!({"count": 3})).set("sides[0].targeting", "random");
        let (fight, mut outcomes) = (fight.rounds(30).simulation(), Vec::new());
        fight.run(1, 0..20, &mut fight.new_tally(), Some(&mut outcomes));
        assert!((0..).zip(outcomes).all(|(index, outcome)| fight.replay(1, index).rolls["all"] == outcome.all_rolls));
    }

    #[test]
    fn a_caster_who_casts_nothing_takes_a_target_that_its_weapon_reaches() {
        let frail = json!({"weapon": "javelin", "spells": ["bolt"], "wil": -8, "tactics": "hold"});
        let foes = json!([with(dummy(), &json!({"behind": 2})), dummy()]);
        assert_eq!(scene(frail, foes).apart(1).play("3").times("shoots at B 2"), 1);
    }
}
