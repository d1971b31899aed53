use super::prelude::*;

const SOURCE: &str = r#"before defense if attackers >= rules.flanking.attackers
  add -rules.flanking.penalty as "flanked"
"#;

pub fn rule() -> Rule {
    let text = "A fighter whom several foes attack in melee takes a penalty to its Defense Saves.";
    Rule::new("flanking", "Flanking", MELEE, Origin::Named, text)
        .off()
        .param(Field::int("attackers", "Attackers needed", 2..=20, 3))
        .param(amount("penalty", "Penalty", 2))
        .written(SOURCE)
}

/// Its source reads them.
pub type Params = serde::de::IgnoredAny;

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_takes_three_attackers_in_melee() {
        let mob = |count| scene(json!({"count": count}), dummy()).set("rules.flanking", true);
        assert_eq!(mob(3).play("10 3 3, 18").bonus("flanked"), [-2]);
        assert!(mob(2).set("mode", "standard").play("10 3 3 3, 18").bonus("flanked").is_empty());
    }
}
