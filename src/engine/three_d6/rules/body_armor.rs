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

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn hardness_cancels_penetration() {
        let shot_at =
            |armor| scene(json!({"weapon": "bolt_action_rifle"}), with(dummy(), &json!({"armor": armor}))).apart(2);
        assert_eq!(shot_at("lamellar").play("12, 3, 3 18").bonus("penetration"), [-4]);
        assert_eq!(shot_at("ballistic_vest").play("12, 3, 3 18").bonus("penetration"), [-2]);
        assert_eq!(
            shot_at("ballistic_vest").set("rules.body_armor", false).play("12, 3, 3 18").bonus("penetration"),
            [-4]
        );
    }
}
