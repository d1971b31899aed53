use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A weapon or spell ignores as much protection as its penetration, if there is that much: a mace 1, a \
                firearm more. The toughness formula is worked out again with what is left.";
    Rule::new("penetration", "Penetration", MELEE, Origin::Assumed, text)
}

#[derive(Deserialize)]
pub struct Params {}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_mace_ignores_one_protection_if_there_is_any() {
        let mace_on = |armor| scene(json!({"weapon": "mace"}), with(dummy(), &json!({"armor": armor})));
        assert_eq!(mace_on("mail").play("12, 3, 3 18").bonus("penetration"), [-1]);
        assert!(mace_on("none").play("12, 3, 3 18").bonus("penetration").is_empty());
        assert!(mace_on("mail").set("rules.penetration", false).play("12, 3, 3 18").bonus("penetration").is_empty());
    }

    #[test]
    fn it_goes_through_the_toughness_formula() {
        let plated = scene(json!({"weapon": "mace"}), with(dummy(), &json!({"armor": "plate"})));
        assert_eq!(plated.set("formulas.toughness", "protection * 2").play("12, 3, 3 18").bonus("penetration"), [-2]);
    }
}
