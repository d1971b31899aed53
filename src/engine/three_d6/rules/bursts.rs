use super::prelude::*;

pub fn rule() -> Rule {
    let text = "One attack action fires a weapon's whole burst. Each shot is an attack action of its own, so \
                superiority stands for firepower, and each takes more recoil than the one before. Off, it fires once.";
    Rule::new("bursts", "Bursts", MODERN, Origin::Proposed, text).era(era::MODERN).param(amount(
        "recoil",
        "Penalty per earlier shot",
        1,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    pub recoil: i32,
}

impl Rules {
    /// The most shots that one attack action fires.
    pub fn burst_of(&self, weapon: &Weapon) -> u16 {
        if self.bursts.is_some() { weapon.burst } else { 1 }
    }
}

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn add_recoil(&mut self, shot: &mut Check, earlier_shots: u16) {
        if let Some(rule) = &self.plan.rules.bursts {
            self.count_for(self.side_of(shot.who), Counter::Bursts, u64::from(earlier_shots == 1));
            self.add(shot, "recoil", -rule.recoil * i32::from(earlier_shots));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn rifle() -> Scene {
        scene(json!({"weapon": "assault_rifle"}), dummy()).apart(2).set("rules.suppression", false)
    }

    #[test]
    fn each_shot_is_an_attack_action_with_more_recoil() {
        let played = rifle().play("10 3 3, 18");
        assert_eq!((played.bonus("recoil"), played.bonus("superiority")), (vec![-1, -2], vec![-3]));
        assert!(played.has(0, "ammunition 177"));
    }

    #[test]
    fn a_burst_ends_with_the_ammunition_and_without_the_rule_is_one_shot() {
        assert_eq!(rifle().set("sides[0].fighters[0].ammo", 2).play("3 3").times("shoots"), 2);
        assert_eq!(rifle().set("rules.bursts", false).play("3").times("shoots"), 1);
    }
}
