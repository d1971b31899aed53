use serde_json::json;

use super::prelude::*;
use crate::engine::three_d6::fight::TESTS;
use crate::engine::three_d6::plan::Troop;

pub fn rule() -> Rule {
    let text = "Each point of luck is one roll in the encounter made with 4d6, keeping the best three, or the worst \
                three if luck is negative. Ours: they go on the fighter's first saves, and good luck is not wasted on \
                a roll that already has advantage.";
    Rule::new("luck", "Luck", MELEE, Origin::Published, text)
        .off()
        .param(Field::choices("rolls", "Used on", TESTS).default(json!(["defense", "toughness"])))
        .param(Field::bool("hold_until_wounded", "Hold good luck until wounded", false))
}

#[derive(Deserialize)]
pub struct Params {
    rolls: Vec<Test>,
    hold_until_wounded: bool,
}

impl Params {
    pub fn may_meet(&self, troop: &Troop, test: Test) -> bool {
        troop.values.luck != 0 && self.rolls.contains(&test)
    }
}

/// The points that it has used.
#[derive(Clone, Copy, Default, Hash)]
pub struct Spent(i32);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn luck_left(&self, who: Who) -> i32 {
        self.extras[who].troop.values.luck.abs() - self.extras[who].luck.0
    }

    #[inline(always)]
    pub fn spend_luck(&mut self, check: &mut Check) {
        let extra = &self.extras[check.who];
        let Some(rule) = self.plan.rules.luck.as_ref().filter(|_| self.luck_left(check.who) > 0) else { return };
        let is_good = extra.troop.values.luck > 0;
        let is_kept =
            is_good && (check.has_advantage || (rule.hold_until_wounded && !self.is(check.who, Status::Wounded)));
        if rule.rolls.contains(&check.test) && !is_kept {
            self.extras[check.who].luck.0 += 1;
            self.favour(check, is_good, "luck");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn attack_on(luck: i32) -> Scene {
        scene(json!({}), with(dummy(), &json!({"luck": luck}))).set("rules.luck", true).rounds(2)
    }

    #[test]
    fn it_goes_on_the_first_saves_until_it_runs_out() {
        assert!(attack_on(4).play("10, 3+, 3 18+ | 10, 18+").has(1, "luck 1"));
        assert_eq!(attack_on(1).play("10, 3+, 3 18 | 10, 18").times("B defends"), 1);
    }

    #[test]
    fn bad_luck_keeps_the_worst_three() {
        assert_eq!(attack_on(-2).play("10, 3-, 3 18- | 10, 18").times("B defends"), 1);
    }

    #[test]
    fn it_can_be_held_until_wounded_or_kept_for_other_rolls() {
        assert_eq!(
            attack_on(1).set("rules.luck.hold_until_wounded", true).play("10, 3, 10 9 | 10, 18+").marked(1),
            [1, 0, 0]
        );
        assert_eq!(attack_on(1).set("rules.luck.rolls", "toughness").play("10, 3, 10 10+ | 3").marked(1), [0, 0, 0]);
    }
}
