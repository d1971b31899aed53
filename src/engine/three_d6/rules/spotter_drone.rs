use super::prelude::*;

pub fn rule() -> Rule {
    let text = "An operator who is not engaged flies its side's spotter drone, and neither moves nor attacks, for as \
                long as an ally has something to shoot with. Each round that it is not jammed, the drone gives those \
                shooters aim, up to their skill, and it foils an ambush.";
    Rule::new("spotter_drone", "Spotter drone", MODERN, Origin::Proposed, text).era(era::MODERN).param(amount(
        "aim",
        "Aim each round",
        3,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    aim: i32,
}

/// Of a fighter, whether it flies the drone this round. Of a side, whether the drone is overhead.
#[derive(Clone, Copy, Default, Hash)]
pub struct Flying(bool);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn flies_spotter(&self, who: Who) -> bool {
        self.extras[who].turn.flies_spotter.0
    }

    #[inline(always)]
    pub fn has_spotter(&self, side: usize) -> bool {
        self.sides[side].has_spotter.0
    }

    pub fn launch_spotters(&mut self) {
        let plan = self.plan;
        if plan.rules.spotter_drone.is_none() {
            return;
        }
        for side in 0..2 {
            self.sides[side].has_spotter.0 = false;
            let Some(operator) = self.operator_of(side) else { continue };
            self.extras[operator].turn.flies_spotter.0 = true;
            if !self.is_jammed(operator, "spotter drone") {
                self.sides[side].has_spotter.0 = true;
                self.count(operator, Counter::SpottedRounds);
                self.tell(operator, Tone::Plain, format_args!("{} flies the spotter drone.", plan.name(operator)));
            }
        }
    }

    fn operator_of(&self, side: usize) -> Option<Who> {
        let can_fly =
            |&who: &Who| self.extras[who].troop.values.spotter && self.can_act(who) && !self.is(who, Status::Engaged);
        let operator = self.members(side).find(can_fly)?;
        let shoots = |who: Who| self.usable(who, self.extras[who].in_hand).is_some_and(|it| it.weapon.is_ranged());
        let fears_ambush = self.arena.round == 1 && self.side_in_ambush() == Some(1 - side);
        (fears_ambush || self.members(side).any(|who| who != operator && shoots(who))).then_some(operator)
    }

    pub fn spot_for_shooters(&mut self) {
        let Some(rule) = &self.plan.rules.spotter_drone else { return };
        for side in 0..2 {
            if self.sides[side].has_spotter.0 {
                self.each_of_side(side, |fight, who| {
                    if fight.fighters[who].profile.weapon.is_ranged() && fight.can_act(who) {
                        fight.improve_aim(who, rule.aim);
                    }
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn team() -> Scene {
        let shooter = json!({"weapon": "pistol", "firearms": 5, "actions": {"moves": 0}});
        scene(json!([shooter, {"spotter": true, "weapon": "pistol"}]), dummy()).apart(2)
    }

    #[test]
    fn the_operator_gives_up_its_attacks_to_give_its_allies_aim() {
        let played = team().play("3, 18");
        assert_eq!((played.bonus("aim"), played.times("shoots")), (vec![3], 1));
    }

    #[test]
    fn it_foils_an_ambush() {
        assert_eq!(team().terrain("shadowed").set("field.ambush", "second").play("3, 18").times("its ambush fails"), 1);
    }

    #[test]
    fn it_needs_its_operator_free() {
        let overrun = team().apart(0).set("rules.friendly_fire", false).play("3 3");
        assert!(overrun.bonus("aim").is_empty());
    }
}
