use super::prelude::*;

pub fn rule() -> Rule {
    let text =
        "Shooting while engaged takes a penalty. It does not stack with that for friendly fire: the worse applies.";
    Rule::new("point_blank", "Point blank", RANGED, Origin::Named, text)
        .era(era::RANGED)
        .param(amount("penalty", "Penalty", 2))
}

#[derive(Deserialize)]
pub struct Params {
    pub penalty: i32,
}

impl<P: Play> Fight<'_, P> {
    pub fn point_blank_penalty(&self, who: Who) -> i32 {
        self.plan.rules.point_blank.as_ref().filter(|_| self.is(who, Status::Engaged)).map_or(0, |rule| rule.penalty)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_does_not_stack_with_friendly_fire() {
        let played = scene(json!([archer(), dummy()]), dummy()).play("12, 18");
        assert_eq!((played.bonus("point blank"), played.bonus("shooting into melee")), (vec![-2], vec![]));
    }

    #[test]
    fn an_engaged_shooter_draws_a_better_sidearm_unless_told_to_keep_shooting() {
        let engaged = scene(with(archer(), &json!({"sidearm": "dagger", "melee": 4})), dummy());
        assert_eq!(engaged.set("sides[0].fighters[0].melee", -3).play("3").times("shoots at B"), 1);
        assert_eq!(engaged.play("3").times("attacks B (Dagger)"), 1);
        assert_eq!(engaged.set("sides[0].tactics", "keep_shooting").play("3").bonus("point blank"), [-2]);
    }
}
