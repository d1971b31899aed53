use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A wound whose level is full moves up to the first free box, and past the last level the fighter is \
                out. Off, such a wound marks nothing.";
    Rule::new("spillover", "Spillover", CORE, Origin::Named, text)
}

#[derive(Deserialize)]
pub struct Params {}

impl Params {
    /// The boxes of a level, and all those of the track above it.
    pub fn reach_from(&self, level: u64, track: u64) -> u64 {
        track & u64::MAX.unbounded_shl(level.trailing_zeros())
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_wound_whose_level_is_full_moves_up_and_past_the_last_level_is_out() {
        let light_wound_on =
            |wounds| scene(json!({}), with(dummy(), &json!({"wounds": wounds}))).set("rules.injury_penalties", false);
        assert_eq!(light_wound_on(json!({"light": 2})).play("10, 3, 10 9").marked(1), [2, 1, 0]);
        assert_eq!(light_wound_on(json!({"light": 2, "serious": 2})).play("10, 3, 10 9").marked(1), [2, 2, 1]);
        assert_eq!(light_wound_on(json!({"light": 2, "serious": 2, "critical": 1})).play("10, 3, 10 9").status(1), Out);
        assert_eq!(light_wound_on(json!({"critical": 1})).play("10, 3, 10 3").status(1), Out);
    }

    #[test]
    fn without_it_such_a_wound_marks_nothing() {
        let full = scene(json!({}), with(dummy(), &json!({"wounds": {"light": 2}}))).set("rules.spillover", false);
        assert_eq!(full.play("10, 3, 10 9").marked(1), [2, 0, 0]);
    }
}
