use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A rider whose Maneuver succeeds and who breaks contact gets one more attack action, for a ranged \
                weapon. A weapon that is quick to reload is readied for it at no cost. A kiting rider who can outrun \
                its foes lets them come up to it first.";
    Rule::new("parting_shot", "Parting shot", MOUNTED, Origin::Proposed, text).era(era::MOUNTED).param(amount(
        "free_reload",
        "Longest Reload that is free",
        1,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    free_reload: i32,
}

/// Whether it has earned one this round.
#[derive(Clone, Copy, Default, Hash)]
pub struct Earned(bool);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn has_parting_shot(&self, who: Who) -> bool {
        self.extras[who].turn.has_parting_shot.0
    }

    pub fn earn_parting_shot(&mut self, who: Who) {
        self.extras[who].turn.has_parting_shot.0 = self.plan.rules.parting_shot.is_some();
    }

    /// Whether a kiting rider lets the foe come up to it, being sure to get away again with a parting shot.
    pub fn lures_the_foe(&self, who: Who) -> bool {
        let (rules, extra) = (&self.plan.rules, &self.extras[who]);
        let room = (extra.advance + self.plan.ground.depth).min(extra.turn.moves_left.into());
        let is_outrun = |foe: Who| {
            self.fighters[foe].profile.weapon.range == 0 && i32::from(self.extras[foe].turn.moves_left) < room.max(1)
        };
        rules.parting_shot.is_some()
            && rules.maneuver.is_some()
            && rules.mounted_maneuver.is_some()
            && self.is(who, Status::Mounted)
            && !(self.is(who, Status::Engaged) || extra.turn.was_engaged)
            && self.moves_per_step(who) == 1
            && room > 1
            && self.members(1 - self.side_of(who)).all(is_outrun)
    }

    /// Whether the shooter has the extra action.
    pub fn take_parting_shot(&mut self, who: Who) -> bool {
        let plan = self.plan;
        let Some(rule) = plan.rules.parting_shot.as_ref().filter(|_| self.has_parting_shot(who)) else {
            return false;
        };
        if !self.is_loaded(who) && self.reload_cost(who) <= rule.free_reload {
            self.load_at_once(who);
        }
        let shoots = self.can_shoot(who);
        if shoots {
            self.count(who, Counter::PartingShots);
            self.tell(who, Tone::Plain, format_args!("{} turns in the saddle for a parting shot.", plan.name(who)));
        }
        shoots
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_successful_maneuver_out_of_contact_gives_one_more_action_to_shoot() {
        let rider = with(archer(), &json!({"mount": "horse", "tactics": "kite"}));
        let breaking_off = scene(rider, dummy())
            .apart(0)
            .set("rules.maneuver", true)
            .set("rules.heroism", false)
            .set("sides[0].ready", false);
        assert_eq!(breaking_off.play("8, 3").times("parting shot"), 1);
        assert_eq!(breaking_off.play("7").times("shoots"), 0);
    }

    #[test]
    fn a_rider_who_likes_to_aim_takes_it_all_the_same() {
        let rider = with(archer(), &json!({"archery": 9, "mount": "horse", "tactics": "kite, aim"}));
        let breaking_off = scene(rider, dummy()).apart(0).set("rules.maneuver", true).set("rules.heroism", false);
        assert_eq!(breaking_off.set("rules.friendly_fire", false).play("18, 3, 18").times("shoots"), 1);
    }
}
