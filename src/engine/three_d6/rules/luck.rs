use serde_json::json;

use super::prelude::*;
use crate::engine::three_d6::fight::TESTS;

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

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn spend_luck(&mut self, check: &mut Check) {
        let extra = &self.extras[check.who];
        let Some(rule) = self.plan.rules.luck.as_ref().filter(|_| extra.luck_left > 0) else { return };
        let is_good = extra.troop.values.luck > 0;
        let is_kept =
            is_good && (check.has_advantage || (rule.hold_until_wounded && !self.is(check.who, Status::Wounded)));
        if rule.rolls.contains(&check.test) && !is_kept {
            self.extras[check.who].luck_left -= 1;
            self.favour(check, is_good, "luck");
        }
    }
}
