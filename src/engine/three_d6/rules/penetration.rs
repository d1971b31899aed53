use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A weapon or spell ignores as much protection as its penetration, if there is that much: a mace 1, a \
                firearm more. The toughness formula is worked out again with what is left.";
    Rule::new("penetration", "Penetration", MELEE, Origin::Assumed, text)
}

#[derive(Deserialize)]
pub struct Params {}
