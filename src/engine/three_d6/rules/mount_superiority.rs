use super::prelude::*;

const SOURCE: &str = r#"define has_room = not (field.terrain has "broken" or field.terrain has "narrow")
define rides_above(other: fighter) = mounted and has_room and other != nobody and not other.mounted

before attack if rides_above(foe) and (in_melee or not rules.mount_superiority.melee_only)
  add rules.mount_superiority.bonus as "mounted"
before defense if rides_above(foe) and (in_melee or not rules.mount_superiority.melee_only)
  add rules.mount_superiority.bonus as "mounted"
"#;

pub fn rule() -> Rule {
    let text = "A rider gets a bonus to attack checks and Defense Saves against someone on foot, except in broken or \
                narrow terrain.";
    Rule::new("mount_superiority", "Mount superiority", MOUNTED, Origin::Proposed, text)
        .era(era::MOUNTED)
        .param(amount("bonus", "Bonus", 1))
        .param(Field::bool("melee_only", "In melee only", false))
        .written(SOURCE)
}

#[derive(Deserialize)]
pub struct Params {
    pub bonus: i32,
    pub melee_only: bool,
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_helps_attack_and_save_against_those_on_foot_on_open_ground() {
        let duel =
            scene(json!({"mount": "horse"}), json!({})).set("rules.heroism", false).set("rules.bottleneck", false);
        assert_eq!(duel.play("3 10, 18").bonus("mounted"), [1, 1]);
        for level in [duel.terrain("broken"), duel.terrain("narrow"), duel.set("sides[1].fighters[0].mount", "camel")] {
            assert!(level.play("3 10, 18").bonus("mounted").is_empty());
        }
    }
}
