use super::prelude::*;

const SOURCE: &str = r#"before defense if in_melee and weapon.traits has "staff"
  add rules.staff_defense.bonus as "staff"
"#;

pub fn rule() -> Rule {
    let text = "A staff in hand adds to Defense Saves against melee.";
    Rule::new("staff_defense", "Staff defense", MELEE, Origin::Named, text)
        .param(amount("bonus", "Bonus", 1))
        .written(SOURCE)
}

#[derive(Deserialize)]
pub struct Params {
    pub bonus: i32,
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_staff_helps_against_melee_but_not_arrows() {
        let monk = with(dummy(), &json!({"weapon": "staff"}));
        assert_eq!(scene(json!({}), monk.clone()).play("10, 9").bonus("staff"), [1]);
        assert!(scene(archer(), monk).play("12, 18").bonus("staff").is_empty());
    }

    #[test]
    fn in_a_mixed_exchange_it_follows_the_highest_attack() {
        let mixed = scene(json!([{}, archer()]), with(dummy(), &json!({"weapon": "staff"})));
        assert_eq!(mixed.play("13 12, 18").bonus("staff"), [1]);
        assert!(mixed.play("12 13, 18").bonus("staff").is_empty());
    }
}
