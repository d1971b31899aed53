//! Who of the fallen will not get up.

use super::{Module, OPTIONAL};
use crate::engine::Record;
use crate::engine::hack100::formulas::Stat;
use crate::engine::hack100::profile::{Candidate, Profile};
use crate::engine::rulebook::{Origin, Rule};

pub struct Death;

impl Module for Death {
    fn rule(&self) -> Rule {
        Rule::new(
            "death",
            "Death",
            OPTIONAL,
            Origin::Published,
            "A fighter dies when its Health reaches minus the sum of its Toughness and Willpower Bonuses. This \
             changes no odds: it adds deaths to the metrics and the log.",
        )
        .off()
    }

    fn shape(&self, _: &Record, fighter: &Candidate<'_>, profile: &mut Profile) {
        profile.death = Some(fighter.stats[Stat::Death]);
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::hack100::testing::{Bout, Reading};

    #[test]
    fn a_fighter_dies_at_minus_its_two_bonuses() {
        let bout = Bout::under("death").first("weapon", "two_handed").second("starting_damage", 19);
        assert!(bout.play("d10=2 d10=1 | 50 60").says("B is dead."));
        assert!(bout.play("d10=2 d10=1 | 40 60").says("B is out."));
    }

    #[test]
    fn the_metrics_count_the_dead() {
        let bout = Bout::under("death").set("formulas.death", "0");
        assert_eq!(bout.simulation().result_of(1, 50).metrics["deaths"].rows[0][2].value(), Some(1.0));
    }
}
