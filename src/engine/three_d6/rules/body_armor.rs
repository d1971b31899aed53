use super::prelude::*;
use crate::engine::three_d6::fighter::Kit;

pub fn rule() -> Rule {
    let text = "An armor's hardness cancels that much of an attack's penetration, so a ballistic vest still protects \
                where plate would not.";
    Rule::new("body_armor", "Body armor", MODERN, Origin::Proposed, text).era(era::MODERN)
}

#[derive(Deserialize)]
pub struct Params {}

impl Params {
    /// The penetration that the fighter's armor cancels.
    pub fn stops(&self, kit: &Kit<'_>) -> i32 {
        kit.armor.as_ref().map_or(0, |armor| armor.hardness)
    }
}
