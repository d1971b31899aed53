use super::Rules;
use super::prelude::*;
use crate::engine::three_d6::fighter::Kit;

pub fn rule() -> Rule {
    let text = "Effective Draw is strength plus archery, with the skill counting only up to a cap. Ours: each point \
                short of the bow's Draw is a penalty to attack and damage.";
    Rule::new("draw_weight", "Draw weight", RANGED, Origin::Published, text)
        .era(era::RANGED)
        .param(amount("skill_cap", "Most that the skill counts", 6))
        .param(amount("penalty", "Penalty per point short", 1))
}

#[derive(Deserialize)]
pub struct Params {
    skill_cap: i32,
    penalty: i32,
}

impl Rules {
    /// The penalty to attack and damage.
    pub fn draw_penalty(&self, kit: &Kit<'_>, weapon: &Weapon) -> i32 {
        let Some(rule) = &self.draw_weight else { return 0 };
        let effective_draw = kit.values.str + kit.values.archery.min(rule.skill_cap);
        weapon.draw.filter(|_| weapon.is_ranged()).map_or(0, |draw| (draw - effective_draw).max(0) * rule.penalty)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn heavy_bow(str: i32, archery: i32) -> Scene {
        scene(json!({"weapon": "heavy_composite_bow", "str": str, "archery": archery}), dummy()).apart(2)
    }

    #[test]
    fn each_point_short_is_a_penalty_to_attack_and_damage() {
        assert_eq!(heavy_bow(2, 5).play("12, 3, 3 18").bonus("heavy draw"), [-2, -2]);
        assert_eq!(heavy_bow(2, 5).warnings(), ["bow_too_heavy"]);
    }

    #[test]
    fn the_skill_counts_up_to_six_and_no_further() {
        for (str, archery, penalty) in
            [(3, 6, vec![]), (2, 6, vec![-1, -1]), (2, 7, vec![-1, -1]), (2, 10, vec![-1, -1])]
        {
            assert_eq!(heavy_bow(str, archery).play("12, 3, 3 18").bonus("heavy draw"), penalty, "{str} + {archery}");
        }
    }
}
