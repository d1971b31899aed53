//! Plays a plan's fights.

use std::ops::Range;

use indexmap::IndexMap;

use super::FightPlan;
use crate::engine::dice::SeededDice;
use crate::engine::fight::run;
use crate::engine::scenario::GroupId;
use crate::engine::system::Plan;
use crate::engine::three_d6::fight::{self, Fight, Full, Lean, Melee, Play};
use crate::engine::three_d6::spec::ROLL_KINDS;
use crate::engine::three_d6::{counters, metrics, odds};
use crate::engine::{FightLog, Outcome, Scenario, Table, Tally, Warning};

impl FightPlan {
    fn run_as<P>(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>)
    where
        P: Play<Dice = SeededDice, Sink = ()>,
    {
        run(&mut *Fight::<P>::new(self, SeededDice::for_fight(seed, 0), ()), seed, fights, tally, outcomes);
    }
}

impl Plan for FightPlan {
    fn new_tally(&self) -> Tally {
        Tally::new(self.max_rounds, self.roster.len(), ROLL_KINDS.len(), counters::SLOTS)
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        if !self.eras.is_empty() {
            self.run_as::<Full>(seed, fights, tally, outcomes);
        } else if self.complicates_melee {
            self.run_as::<Melee>(seed, fights, tally, outcomes);
        } else {
            self.run_as::<Lean>(seed, fights, tally, outcomes);
        }
    }

    fn replay(&self, scenario: &Scenario, seed: u64, fight: u64) -> FightLog {
        fight::record(self, scenario, SeededDice::for_fight(seed, fight), seed, fight).0
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        metrics::metrics(self, scenario, tally)
    }

    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        odds::attack_odds(self, scenario, attacker, defender)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn eras(&self) -> Vec<&'static str> {
        self.eras.clone()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::Rulesets;

    #[test]
    fn a_melee_counts_the_same_whether_or_not_the_eras_are_compiled_in() {
        let house_rules = json!({
            "fury": {"when": {"wounded": true, "engaged": true, "melee": true}, "roll": "damage", "amount": 2},
            "pity": {"when": {"foe_wounded": true, "foe_engaged": true, "aiming": false}, "effect": "disadvantage"},
            "wary": {"when": {"outnumbered": true, "foe_aiming": false}, "roll": "defense"},
        });
        let switches = ["initiative", "morale", "gang_up", "flanking", "aggregation"];
        for flags in 0..1_usize << switches.len() {
            let mut rules: serde_json::Value =
                (0..).zip(switches).map(|(bit, key)| (key, flags >> bit & 1 == 1)).collect();
            rules["chain"] = json!({"attack": {"always_fails": [3, 4]}, "damage": {"add_margin": flags % 3 == 0}});
            let targeting = |turn: usize| ["spread", "focus", "strongest", "random"][turn % 4];
            let heroes =
                json!([{"base": "kaveh", "luck": 2}, {"base": "roshan", "weapon": "flail", "sidearm": "dagger"}]);
            let mob = json!([{"base": "bandit", "count": 7, "luck": -1}, {"actions": {"attacks": 0}}]);
            let file = json!({
                "mode": (["standard", "simple_ae", "complex"][flags % 3]),
                "sides": [
                    {"fighters": heroes, "targeting": targeting(flags / 5)},
                    {"fighters": mob, "targeting": targeting(flags / 3)},
                ],
                "rules": rules,
                "house_rules": house_rules,
                "library": {"weapons": {"flail": {"damage": 3, "area": 2}}},
            });
            let plan = FightPlan::new(&Scenario::read(&file, &Rulesets::built_in()).unwrap()).unwrap();
            let [mut melee, mut full] = [plan.new_tally(), plan.new_tally()];
            plan.run_as::<Melee>(1, 0..30, &mut melee, None);
            plan.run_as::<Full>(1, 0..30, &mut full, None);
            assert!(plan.eras.is_empty() && melee == full, "{file}");
        }
    }
}
