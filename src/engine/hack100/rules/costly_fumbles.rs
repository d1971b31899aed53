//! The alternative to fumbles having no further effect.

use super::{ALTERNATIVES, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::rulebook::{Origin, Rule};

pub struct CostlyFumbles;

impl Module for CostlyFumbles {
    fn rule(&self) -> Rule {
        Rule::new(
            "costly_fumbles",
            "A fumble costs the next attack",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that a fumble is only the worst grade. With this on, a fighter who fumbles an attack makes \
             none in the next round.",
        )
        .off()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.fumbles_cost_an_attack = true;
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn the_attacker_misses_one_round_and_a_fumbled_defense_costs_nothing() {
        let log = Bout::under("costly_fumbles")
            .rounds(3)
            .play("d10=2 d10=1 | 55 66 | 60 10 | d10=2 d10=1 | 60 10 | d10=2 d10=1 | 60 10 | 60 10");
        assert_eq!(log.pairings()[2..4], ["B attacks A", "A attacks B"]);
        assert!(log.says("A loses the attack"));
    }
}
