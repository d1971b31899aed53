//! The alternative to defending against every attack.

use super::{ALTERNATIVES, Module};
use crate::engine::hack100::mechanics::Mechanics;
use crate::engine::hack100::whole;
use crate::engine::rulebook::{Origin, Rule};
use crate::engine::{Field, Record};

pub struct LimitedDefenses;

impl Module for LimitedDefenses {
    fn rule(&self) -> Rule {
        Rule::new(
            "limited_defenses",
            "Limited defenses",
            ALTERNATIVES,
            Origin::Assumed,
            "We assume that a fighter can defend any number of times. With this on, it defends once a round, and \
             further attacks on it are unopposed: they hit if they succeed.",
        )
        .off()
        .param(Field::int("defenses", "Defenses a round", 0..=20, 1))
    }

    fn fold(&self, params: &Record, mechanics: &mut Mechanics) {
        mechanics.defenses_a_round = Some(whole(params, "defenses") as u16);
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn the_second_attack_of_each_round_is_unopposed() {
        let round = |second| format!("d10=9 d10=8 d10=1 | 60 10 | {second} | 60 10 |");
        let log =
            Bout::under("limited_defenses").first("count", 2).rounds(2).play(&format!("{} {}", round(30), round(51)));
        assert_eq!(log.health(), [20, 20, 17]);
        assert!(log.says("B has no defense left"));
    }
}
