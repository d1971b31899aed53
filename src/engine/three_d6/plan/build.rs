//! Which build of the fight a plan gets.
//!
//! The full build plays everything. The others are the same code with less compiled in, so a plan gets one only if
//! nothing is left in the plan that would need the rest: a rule that is on counts until it shows that it cannot act.

use super::{FightPlan, Troop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    Lean,
    Melee,
    Full,
}

impl FightPlan {
    pub(super) fn quickest_build(&self, has_played_rules: bool) -> Build {
        let has_areas = self.troops.iter().flat_map(Troop::profiles).any(|it| it.strike.payload.area > 1);
        if self.has_eras || has_areas || self.written.sees_order || !self.rules.chain.is_plain() {
            Build::Full
        } else if has_played_rules || self.needs_a_machine() {
            Build::Melee
        } else {
            Build::Lean
        }
    }
}
