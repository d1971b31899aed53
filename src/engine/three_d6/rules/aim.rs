use super::prelude::*;

/// A later shot must promise this many times the harm for each action, as the shooter may not live to take it.
const WORTH_THE_WAIT: f64 = 1.25;

pub fn rule() -> Rule {
    let text = "Each action spent aiming adds to the next shot, up to the weapon's skill. Ours: a loaded shooter aims \
                with any action that it has no other use for, or when the better shot is worth the wait. It loses \
                its aim on shooting, moving or being wounded.";
    Rule::new("aim", "Aim", RANGED, Origin::Published, text).era(era::RANGED).param(Field::int(
        "bonus",
        "Bonus per action",
        1..=20,
        1,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    bonus: i32,
}

/// The bonus that its next shot gets.
#[derive(Clone, Copy, Default, Hash)]
pub struct Aim(i32);

impl Rules {
    /// A shooter's aim after so many more actions of it.
    pub fn aim_after(&self, aim: i32, actions: u8, skill: i32) -> i32 {
        self.aim.as_ref().map_or(0, |rule| (aim + rule.bonus * i32::from(actions)).min(skill).max(aim))
    }
}

impl<P: Play> Fight<'_, P> {
    fn can_aim_better(&self, who: Who) -> bool {
        self.plan.rules.aim.is_some() && self.extras[who].aim.0 < self.extras[who].present.skill
    }

    pub fn aim_of(&self, who: Who) -> i32 {
        self.extras[who].aim.0
    }

    /// Why it would rather aim than shoot, if it would.
    pub fn reason_to_aim(&self, who: Who, target: Who) -> Option<&'static str> {
        let rule = self.plan.rules.aim.as_ref().filter(|_| self.can_aim_better(who) && self.gap(who) > 1)?;
        if self.extras[who].troop.tactics.include(Tactic::Aim) {
            return Some(" (tactic: aim)");
        }
        // A shot that costs no more than a round is never worth putting off.
        let (aim, actions) = (self.aim_of(who), self.actions(who));
        let cycle = 1 + self.reload_cost(who);
        let is_slow = self.extras[who].held_gun().loaded == 1 && cycle > i32::from(actions.attacks + actions.moves);
        let for_each_action = |aim, actions: i32| self.worth_of_action(who, target, aim) / f64::from(actions);
        (is_slow && for_each_action(aim + rule.bonus, cycle + 1) > WORTH_THE_WAIT * for_each_action(aim, cycle).abs())
            .then_some(", as the better shot is worth the wait")
    }

    pub fn improve_aim(&mut self, who: Who, bonus: i32) -> bool {
        let improves = self.can_aim_better(who) && bonus > 0;
        if improves {
            self.extras[who].aim.0 = (self.extras[who].aim.0 + bonus).min(self.extras[who].present.skill);
            self.set(who, Status::Aiming, true);
        }
        improves
    }

    /// Spends one action on it.
    pub fn take_aim(&mut self, who: Who, reason: &str) {
        if self.improve_aim(who, self.plan.rules.aim.as_ref().map_or(0, |rule| rule.bonus)) {
            let (name, aim) = (self.plan.name(who), self.extras[who].aim.0);
            self.count(who, Counter::AimActions);
            self.tell(who, Tone::Plain, format_args!("{name} aims{reason}: now +{aim}."));
        }
    }

    #[inline(always)]
    pub fn add_aim(&mut self, shot: &mut Check) {
        self.add(shot, "aim", self.extras[shot.who].aim.0);
    }

    pub fn lose_aim(&mut self, who: Who) {
        self.extras[who].aim.0 = 0;
        self.set(who, Status::Aiming, false);
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_slow_weapon_that_would_mostly_miss_is_aimed_first() {
        let shot = scene(json!({"weapon": "arquebus", "firearms": 9}), with(dummy(), &json!({"defense": 20}))).apart(2);
        assert_eq!(shot.play("").times("aims, as the better shot is worth the wait"), 1);
    }

    #[test]
    fn spare_actions_add_up_to_the_weapons_skill() {
        let waiting = scene(with(archer(), &json!({"tactics": "hold"})), json!({})).apart(7).rounds(4);
        assert_eq!(waiting.play("3").bonus("aim"), [2]);
    }

    #[test]
    fn it_is_lost_on_shooting() {
        let javelins = scene(json!({"weapon": "javelin", "athletics": 3}), dummy()).apart(1).set("mode", "complex");
        assert_eq!(javelins.play("3 3").bonus("aim"), [1]);
    }

    #[test]
    fn it_is_lost_on_being_wounded() {
        let patient = with(archer(), &json!({"archery": 3, "tactics": "aim"}));
        let duel = scene(patient, with(archer(), &json!({"ammo": 1}))).apart(2).rounds(2);
        assert_eq!(duel.play("3 | 3").bonus("aim"), [1, 3]);
        assert_eq!(duel.play("15, 3, 10 10 |").bonus("aim"), [1]);
    }

    #[test]
    fn it_is_lost_on_moving() {
        let kiter = with(archer(), &json!({"tactics": "kite", "actions": {"attacks": 0}}));
        let chased = scene(kiter, json!({})).apart(3);
        assert!(chased.play("").has(0, "aiming") && !chased.rounds(2).play("").has(0, "aiming"));
    }
}
