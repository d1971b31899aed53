use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Each marked box takes its level's penalty off every roll except damage checks and initiative.";
    Rule::new("injury_penalties", "Injury penalties", CORE, Origin::Named, text)
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    /// With the rule off, the plan gives every box a penalty of 0.
    #[inline(always)]
    pub fn add_injury_penalty(&mut self, check: &mut Check) {
        if !matches!(check.test, Test::Damage | Test::Initiative) {
            self.add(check, "wounds", -self.fighters[check.who].penalty);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn marked_boxes_hamper_every_roll_but_damage() {
        let hurt = json!({"wounds": {"light": 1, "serious": 2, "critical": 1}});
        let duel = scene(hurt.clone(), with(dummy(), &hurt));
        assert_eq!(duel.play("14, 3, 3 18").bonus("wounds"), [-4, -4, -4]);
        assert!(duel.set("rules.injury_penalties", false).play("14, 3, 3 18").bonus("wounds").is_empty());
    }

    #[test]
    fn a_wound_only_counts_from_the_next_round() {
        let played =
            scene(json!({"actions": {"attacks": 2}}), dummy()).rounds(2).play("10 10, 3, 14 10, 10 10 | 10 3, 18");
        assert_eq!((played.marked(1), played.bonus("wounds")), (vec![0, 1, 0], vec![-1]));
    }
}
