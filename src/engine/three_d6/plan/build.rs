//! Which build of the fight a plan gets.
//!
//! The full build plays everything. The lean one has no machine and none of the state of rules, so a plan gets it only
//! if nothing is left in the plan that would need them: a rule that is on counts until it shows that it cannot act.

use super::{FightPlan, Troop};
use crate::engine::fight::Who;
use crate::engine::language::{Routine, Timing};
use crate::engine::three_d6::fight::Test;

impl FightPlan {
    /// Gives whether the lean build can play the plan, and if so puts what the written rules add into its profiles.
    pub(super) fn fold_for_the_lean_build(&mut self, has_played_rules: bool) -> bool {
        let has_areas = self.troops.iter().flat_map(Troop::profiles).any(|it| it.strike.payload.area > 1);
        if has_played_rules
            || has_areas
            || self.has_eras
            || !self.rules.chain.is_plain()
            || self.written.has_designers_rules
        {
            return false;
        }
        let hooks = [Test::Attack, Test::Defense].map(|test| self.written.around(test, Timing::Before));
        let heard = self.written.triggers().filter(|it| !it.is_idle()).count();
        if heard > hooks.iter().filter(|it| !it.is_idle()).count() {
            return false;
        }
        let mut firsts = vec![Who::at(0); self.troops.len()];
        self.roster.iter().enumerate().rev().for_each(|(index, it)| firsts[it.1] = Who::at(index));
        let sides: Vec<usize> = self.troops.iter().map(|troop| troop.side).collect();
        for (troop, &who) in self.troops.iter_mut().zip(&firsts) {
            let [Some(attack), Some(defense)] = hooks.map(|hook| {
                let bonus = |(&foe, &side): (&Who, &usize)| match hook.get(who, Some(foe)) {
                    Routine::Constant(bonus) => Some(bonus),
                    Routine::At(_) if side != troop.side => None,
                    _ => Some(0),
                };
                firsts.iter().zip(&sides).map(bonus).collect::<Option<Box<[i32]>>>()
            }) else {
                return false;
            };
            // The lean build does not keep track of whose attack a shared save is made against.
            let mut saves = defense.iter().zip(&sides).filter(|it| *it.1 != troop.side).map(|it| *it.0);
            let save = saves.next().unwrap_or_default();
            if saves.any(|other| other != save) {
                return false;
            }
            (troop.main.lean_attack_bonus, troop.main.lean_defense_bonus) = (attack, save);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::engine::system::Plan;
    use crate::engine::three_d6::fight::{Full, Lean};
    use crate::engine::three_d6::rules;
    use crate::engine::{Rulesets, Scenario};

    /// Whether it is lean, having shown that each shortcut that its plan takes changes nothing.
    fn plays_alike(file: &Value) -> bool {
        let mut plan = FightPlan::new(&Scenario::read(file, &Rulesets::built_in()).unwrap()).unwrap();
        let [mut chosen, mut full] = [plan.new_tally(), plan.new_tally()];
        if plan.is_lean {
            plan.run_as::<Lean>(1, 0..30, &mut chosen, None);
        } else {
            plan.run_as::<Full>(1, 0..30, &mut chosen, None);
        }
        plan.has_eras = true;
        plan.run_as::<Full>(1, 0..30, &mut full, None);
        assert!(chosen == full, "{file}");
        plan.is_lean
    }

    #[test]
    fn every_rule_alone_plays_the_same_in_the_build_that_it_gets_as_with_no_shortcut() {
        let declared = rules::declared();
        let switches = || declared.iter().filter(|rule| rule.switchable);
        let heroes = json!([{"base": "kaveh", "luck": 2, "weapon": "spear"}, {"base": "roshan", "weapon": "staff"}]);
        let mob = json!([{"base": "bandit", "count": 6, "luck": -1, "weapon": "mace"}, {"actions": {"attacks": 0}}]);
        let mut lean = 0;
        for (place, alone) in switches().enumerate() {
            let targeting = |place: usize| ["spread", "strongest", "focus", "random"][place % 4];
            let of_all: Value = switches().map(|rule| (rule.key.clone(), rule.key == alone.key)).collect();
            for rules in [of_all, json!({&alone.key: !alone.on_by_default})] {
                lean += usize::from(plays_alike(&json!({
                    "mode": (["standard", "simple", "classic"][place % 3]),
                    "sides": [{"fighters": heroes, "targeting": targeting(place)}, {"fighters": mob, "targeting": targeting(place / 4)}],
                    "field": {"terrain": if alone.key == "constricted" { "constricted" } else { "" }},
                    "rules": rules,
                })));
            }
        }
        assert!(lean > switches().count(), "{lean}");
    }

    #[test]
    fn the_usual_duel_is_lean_and_house_rules_play_the_same_with_no_shortcut() {
        let mut file = json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}]});
        assert!(plays_alike(&file));
        file["house_rules"] = json!({
            "fury": {"when": {"wounded": true, "engaged": true, "melee": true}, "roll": "damage", "amount": 2},
            "pity": {"when": {"foe_wounded": true, "foe_engaged": true, "aiming": false}, "effect": "disadvantage"},
        });
        assert!(!plays_alike(&file));
    }
}
