use super::prelude::*;

const SOURCE: &str = r#"before attack if in_melee and not casts and (foe.attackers > 1 or is_free)
  let others = max(0, foe.attackers - (if target == foe then 1 else 0))
  add min(others * rules.gang_up.bonus, rules.gang_up.most) as "gang up"
"#;

pub fn rule() -> Rule {
    let text = "A melee attack check gets a bonus for each other fighter in melee on the same target, up to a limit. \
                One who begins the round casting neither gives the bonus nor gets it.";
    Rule::new("gang_up", "Gang up", MELEE, Origin::Named, text)
        .off()
        .param(amount("bonus", "Bonus per ally", 1))
        .param(amount("most", "Highest bonus", 3))
        .written(SOURCE)
}

/// Its source reads them.
pub type Params = serde::de::IgnoredAny;

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn each_attacker_beyond_the_first_adds_one_up_to_three() {
        for (count, bonus) in [(2, 1), (4, 3), (6, 3)] {
            let played = scene(json!({"count": count}), dummy()).set("rules.gang_up", true).play(&"3 ".repeat(count));
            assert_eq!(played.bonus("gang up"), vec![bonus; count]);
        }
    }

    #[test]
    fn shooters_neither_give_nor_get_it() {
        let mixed = scene(json!([{}, archer()]), dummy()).set("rules.gang_up", true).set("rules.friendly_fire", false);
        assert!(mixed.play("3 3").bonus("gang up").is_empty());
    }
}
