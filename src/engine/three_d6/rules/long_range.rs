use super::prelude::*;

const SOURCE: &str = r#"before attack if at_range
  add -rules.long_range.penalty * max(0, distance - (weapon.range + 1) / 2) as "long range"
"#;

pub fn rule() -> Rule {
    let text = "A weapon's range is a hard limit. Each step beyond half of it, rounded up, is a penalty to the shot.";
    Rule::new("long_range", "Long range", RANGED, Origin::Assumed, text)
        .era(era::RANGED)
        .param(amount("penalty", "Penalty per step", 1))
        .written(SOURCE)
}

#[derive(Deserialize)]
pub struct Params {
    penalty: i32,
}

impl Params {
    /// For a shooter who weighs a shot.
    pub fn penalty_at(&self, weapon: &Weapon, distance: i32) -> i32 {
        self.penalty * (distance - (weapon.range + 1) / 2).max(0)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn each_step_beyond_half_the_range_rounded_up_is_a_penalty() {
        let shot_from = |distance| {
            scene(json!({"weapon": "recurve_bow", "archery": 5, "tactics": "hold"}), dummy()).apart(distance)
        };
        assert_eq!(
            [3, 4, 5].map(|distance| shot_from(distance).play("3").bonus("long range")),
            [vec![], vec![-1], vec![-2]]
        );
        assert_eq!(shot_from(6).play("").times("shoots"), 0);
    }
}
