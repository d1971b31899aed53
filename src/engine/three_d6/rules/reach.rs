use super::prelude::*;

const SOURCE: &str = r#"define cramped = rules.constricted and field.terrain has "constricted" and weapon.traits has "long"

before attack if in_melee and reach > foe.reach and not cramped
  add rules.reach.bonus as "reach"
"#;

pub fn rule() -> Rule {
    let text = "A melee attack check gets a bonus against a foe whose weapon has less reach.";
    Rule::new("reach", "Reach", MELEE, Origin::Named, text).param(amount("bonus", "Bonus", 1)).written(SOURCE)
}

#[derive(Deserialize)]
pub struct Params {
    pub bonus: i32,
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn only_the_longer_weapon_gets_the_bonus() {
        let spear_against = |weapon| scene(json!({"weapon": "spear"}), json!({"weapon": weapon}));
        assert_eq!(spear_against("sword").play("9 9, 18").bonus("reach"), [1]);
        assert!(spear_against("lance").play("9 9").bonus("reach").is_empty());
        assert!(spear_against("sword").set("rules.reach", false).play("9 9").bonus("reach").is_empty());
    }
}
