use super::prelude::*;
use crate::engine::three_d6::ground::Ground;

const SOURCE: &str = r#"before attack if not by_spell and field.terrain has "constricted" and weapon.traits has "long"
  add -rules.constricted.penalty as "constricted"
"#;

pub fn rule() -> Rule {
    let text = "In constricted terrain a long weapon takes a penalty to attack, and loses its reach bonus.";
    Rule::new("constricted", "Constricted space", MELEE, Origin::Named, text)
        .param(amount("penalty", "Penalty", 2))
        .written(SOURCE)
}

#[derive(Deserialize)]
pub struct Params {
    penalty: i32,
}

impl Params {
    /// For a fighter who weighs its weapon against another, or a spell.
    pub fn penalty_for(&self, weapon: &Weapon, ground: &Ground) -> Option<i32> {
        (weapon.has(Trait::Long) && ground.is(Terrain::Constricted)).then_some(self.penalty)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_long_weapon_takes_a_penalty_and_loses_its_reach_bonus() {
        let played = scene(json!({"weapon": "spear"}), dummy()).terrain("constricted").play("11");
        assert_eq!((played.bonus("constricted"), played.bonus("reach")), (vec![-2], vec![]));
    }

    #[test]
    fn without_a_long_weapon_the_terrain_gets_a_warning() {
        let swordsman = scene(json!({"weapon": "sword"}), dummy()).terrain("constricted");
        assert_eq!(
            (swordsman.play("3").bonus("reach"), swordsman.warnings()),
            (vec![1], vec!["terrain_no_effect".to_owned()])
        );
    }
}
