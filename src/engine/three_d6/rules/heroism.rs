use serde_json::json;

use super::prelude::*;
use crate::engine::three_d6::fight::TESTS;
use crate::engine::three_d6::plan::Troop;

pub fn rule() -> Rule {
    let text = "In the setting's Persian tradition it is less heroic to fight on foot. While mounted, a rider has \
                advantage on one roll of the encounter, the first of the chosen kinds, and a bonus to morale.";
    Rule::new("heroism", "The rider's heroism", MOUNTED, Origin::Proposed, text)
        .era(era::MOUNTED)
        .param(Field::choices("rolls", "Used on", TESTS).default(json!(["attack"])))
        .param(amount("morale_bonus", "Bonus to morale", 2))
}

#[derive(Deserialize)]
pub struct Params {
    rolls: Vec<Test>,
    morale_bonus: i32,
}

impl Params {
    pub fn may_meet(&self, troop: &Troop, test: Test) -> bool {
        troop.mount.is_some() && self.rolls.contains(&test)
    }
}

/// Whether it has had its advantage.
#[derive(Clone, Copy, Default, Hash)]
pub struct Spent(bool);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn spend_heroism(&mut self, check: &mut Check) {
        if self.is(check.who, Status::Mounted)
            && !self.extras[check.who].heroism.0
            && !check.has_advantage
            && self.plan.rules.heroism.as_ref().is_some_and(|rule| rule.rolls.contains(&check.test))
        {
            self.extras[check.who].heroism.0 = true;
            self.favour(check, true, "heroism");
        }
    }

    #[inline(always)]
    pub fn add_heroic_morale(&mut self, check: &mut Check) {
        let applies = check.test == Test::Morale && self.is(check.who, Status::Mounted);
        if let Some(rule) = self.plan.rules.heroism.as_ref().filter(|_| applies) {
            self.add(check, "heroism", rule.morale_bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_rider_has_advantage_on_one_roll_of_the_encounter() {
        assert_eq!(scene(json!({"mount": "horse"}), dummy()).rounds(2).play("3+ | 3").times("attacks"), 2);
    }

    #[test]
    fn a_rider_has_better_morale() {
        let pair = json!([dummy(), with(dummy(), &json!({"mount": "horse"}))]);
        let played = scene(json!({}), pair).set("rules.morale", true).play("12, 3, 18 3 | 8");
        assert_eq!((played.bonus("heroism"), played.status(2)), (vec![2], Standing));
    }
}
