use super::prelude::*;
use crate::engine::three_d6::fighter::Kit;

pub fn rule() -> Rule {
    let text = "Effective Draw is strength plus archery, with the skill counting only up to a cap. Ours: each point \
                short of the bow's Draw is a penalty to attack and damage.";
    Rule::new("draw_weight", "Draw weight", RANGED, Origin::Published, text)
        .era(era::RANGED)
        .param(amount("skill_cap", "Most that the skill counts", 6))
        .param(amount("penalty", "Penalty per point short", 1))
}

#[derive(Deserialize)]
pub struct Params {
    skill_cap: i32,
    penalty: i32,
}

impl Params {
    /// The penalty to attack and damage.
    pub fn shortfall(&self, kit: &Kit<'_>, weapon: &Weapon) -> i32 {
        let effective_draw = kit.values.str + kit.values.archery.min(self.skill_cap);
        weapon.draw.filter(|_| weapon.is_ranged()).map_or(0, |draw| (draw - effective_draw).max(0) * self.penalty)
    }
}
