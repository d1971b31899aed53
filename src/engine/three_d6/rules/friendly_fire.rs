use super::prelude::*;
use crate::engine::dice::Dice;

pub fn rule() -> Rule {
    let text = "Shooting at a foe who is engaged with an ally takes a penalty. If the attack check fails, 1d6 says \
                whether it strikes one of those allies at random, who gets no Defense Save. A shooter holds its fire \
                when that risk outweighs the harm to the foe.";
    Rule::new("friendly_fire", "Friendly fire", RANGED, Origin::Named, text)
        .era(era::RANGED)
        .param(amount("penalty", "Penalty", 2))
        .param(Field::int("strikes_on", "Strikes an ally up to", 0..=6, 2))
}

#[derive(Deserialize)]
pub struct Params {
    pub penalty: i32,
    pub strikes_on: u32,
}

impl<P: Play> Fight<'_, P> {
    fn is_in_melee(&self, who: Who) -> bool {
        self.is(who, Status::Engaged) && !self.is_waiting(who)
    }

    pub fn allies_in_the_way(&self, who: Who, target: Who) -> usize {
        let engaged = self.sides[self.side_of(who)].engaged;
        if self.is_in_melee(target) { engaged.saturating_sub(usize::from(self.is_in_melee(who))) } else { 0 }
    }

    pub fn friendly_fire_penalty(&self, who: Who, target: Who) -> i32 {
        self.plan
            .rules
            .friendly_fire
            .as_ref()
            .filter(|_| self.allies_in_the_way(who, target) > 0)
            .map_or(0, |rule| rule.penalty)
    }

    /// Whether its stray shots would cost more than it can hope to do.
    pub fn holds_fire(&mut self, who: Who, target: Who) -> bool {
        let holds = self.plan.rules.friendly_fire.is_some()
            && self.allies_in_the_way(who, target) > 0
            && !self.extras[who].troop.tactics.include(Tactic::KeepShooting)
            && self.worth_of_action(who, target, self.aim_of(who)) < 0.0;
        if holds {
            let name = self.plan.name(who);
            self.tell(who, Tone::Plain, format_args!("{name} holds its fire, as a stray shot would cost more."));
        }
        holds
    }

    pub fn risk_a_stray_shot(&mut self, who: Who, target: Who) {
        let (plan, allies) = (self.plan, self.allies_in_the_way(who, target));
        let Some(rule) = plan.rules.friendly_fire.as_ref().filter(|rule| allies > 0 && rule.strikes_on > 0) else {
            return;
        };
        if self.roll_die(6) > rule.strikes_on {
            self.tell_under(who, Tone::Plain, format_args!("The stray shot misses everyone."));
            return;
        }
        let number = if allies > 1 { self.arena.dice.index_below(allies) } else { 0 };
        let ally = self.members(self.side_of(who)).filter(|&ally| ally != who && self.is_in_melee(ally)).nth(number);
        if let Some(ally) = ally {
            let line =
                self.tell_under((who, ally), Tone::Harm, format_args!("The stray shot strikes {}.", plan.name(ally)));
            let strike = &self.fighters[who].profile.strike;
            self.list_hit(Hit { attacker: who, target: ally, is_stray: true, line, ..Hit::placeholder(strike) }, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn over_the_shoulder(allies: u32) -> Scene {
        scene(json!([with(archer(), &json!({"behind": 1})), with(dummy(), &json!({"count": allies}))]), dummy())
            .apart(0)
    }

    #[test]
    fn shooting_into_a_melee_is_harder() {
        assert_eq!(over_the_shoulder(1).play("12, 18").bonus("shooting into melee"), [-2]);
    }

    #[test]
    fn a_failed_check_strikes_a_random_ally_on_one_or_two_with_no_defense_save() {
        assert_eq!(over_the_shoulder(1).play("3 d6=3").times("misses everyone"), 1);
        let played = over_the_shoulder(2).play("3 d6=2 d2=2, 10 12");
        assert_eq!((played.marked(1), played.marked(2)), (vec![0, 0, 0], vec![1, 0, 0]));
    }
}
