use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Readying or reloading a weapon costs its Reload in spare move actions or in attack actions. The work \
                carries over between rounds. A side starts ready unless told otherwise.";
    Rule::new("reload", "Ready and reload", RANGED, Origin::Named, text).era(era::RANGED).param(
        Field::int("extra_actions", "Extra actions to reload", -20..=20, 0)
            .help("For every weapon that needs reloading."),
    )
}

#[derive(Deserialize)]
pub struct Params {
    extra_actions: i32,
}

impl Rules {
    /// In actions.
    pub fn reload_cost(&self, weapon: &Weapon) -> i32 {
        let rule = self.reload.as_ref().filter(|_| weapon.reload > 0 && !self.never_runs_dry(weapon));
        rule.map_or(0, |rule| i32::from(weapon.reload) + rule.extra_actions)
    }
}

impl<P: Play> Fight<'_, P> {
    /// Of the weapon in hand.
    pub fn reload_cost(&self, who: Who) -> i32 {
        self.plan.rules.reload_cost(&self.fighters[who].profile.weapon)
    }

    pub fn is_loaded(&self, who: Who) -> bool {
        let extra = &self.extras[who];
        extra.held_gun().loaded > 0 || self.reload_cost(who) <= 0
    }

    pub fn unload(&mut self, who: Who) {
        let gun = self.extras[who].gun();
        gun.loaded = gun.loaded.saturating_sub(1);
    }

    pub fn load_at_once(&mut self, who: Who) {
        let magazine = self.fighters[who].profile.weapon.magazine;
        let gun = self.extras[who].gun();
        (gun.loaded, gun.reload_spent) = (magazine, 0);
    }

    /// Spends one action on it.
    pub fn reload(&mut self, who: Who) {
        let (name, cost) = (self.plan.name(who), self.reload_cost(who));
        self.count(who, Counter::ReloadActions);
        self.extras[who].gun().reload_spent += 1;
        let spent = self.extras[who].gun().reload_spent;
        if i32::from(spent) < cost {
            self.tell(who, Tone::Plain, format_args!("{name} is reloading: {spent} of {cost} actions."));
        } else {
            self.load_at_once(who);
            self.tell(who, Tone::Plain, format_args!("{name} reloads."));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_spare_move_reloads_a_bow_so_that_it_shoots_every_round() {
        let played = scene(archer(), dummy()).apart(2).rounds(3).play("3 | 3 | 3");
        assert_eq!(played.times("reloads"), 2);
    }

    #[test]
    fn a_long_reload_takes_attack_actions_too_and_carries_over() {
        let crossbow = scene(json!({"weapon": "crossbow"}), dummy()).apart(2).rounds(3);
        assert_eq!(crossbow.play("3 | | 3").times("reload"), 3);
        assert_eq!(crossbow.set("rules.reload", false).play("3 | 3 | 3").times("reload"), 0);
    }

    #[test]
    fn a_side_that_is_not_ready_starts_unloaded() {
        let unready = scene(json!({"weapon": "crossbow"}), dummy()).apart(2).set("sides[0].ready", false);
        assert_eq!(unready.play("").times("reloading"), 2);
    }
}
