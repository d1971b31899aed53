//! The alternative to picking a target on acting.

use super::{ALTERNATIVES, Module};
use crate::engine::Record;
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::rulebook::{Origin, Rule};

pub struct DeclaredTargets;

impl Module for DeclaredTargets {
    fn rule(&self) -> Rule {
        Rule::new(
            "declared_targets",
            "Targets are declared first",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that a fighter picks its target when it acts. With this on, it picks at the start of the \
             round, and loses its attack if that foe is out by then.",
        )
        .off()
    }

    fn fold(&self, _: &Record, mechanics: &mut Mechanics) {
        mechanics.targets_are_declared = true;
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn an_attack_on_a_foe_who_is_out_is_lost() {
        let bout = Bout::under("declared_targets").first("count", 2).second("count", 2).second("starting_damage", 19);
        let log = bout.set("sides[0].targeting", "focus").rounds(1).play("d10=9 d10=8 d10=1 d10=2 | 10 60 | 60 10");
        assert_eq!(log.pairings(), ["A 1 attacks B 1", "B 2 attacks A 2"]);
        assert!(log.says("A 2 loses the attack: the declared target, B 1, is out."));
    }
}
