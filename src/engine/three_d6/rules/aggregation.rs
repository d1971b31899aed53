use super::prelude::*;

pub fn rule() -> Rule {
    let text = "All successful attacks on one defender in a round meet a single Defense Save, against the highest of \
                them. If it succeeds they all miss; if it fails each gets its own damage check and Toughness save. \
                Ours: that highest attack alone decides which modifiers the save gets, so cover that helps against it \
                also helps against a grenade thrown in the same round. \
                Off, each attack gets its own Defense Save, without superiority.";
    Rule::new("aggregation", "Aggregation", CORE, Origin::Published, text)
}

#[derive(Deserialize)]
pub struct Params {}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn one_save_against_the_highest_attack_stops_them_all() {
        let two_on_one = scene(json!({"count": 2}), dummy()).set("rules.superiority", false);
        assert_eq!(two_on_one.play("11 15, 15").times("B defends"), 1);
        assert_eq!(two_on_one.play("11 15, 14, 10 9, 10 9").marked(2), [2, 0, 0]);
    }

    #[test]
    fn every_hit_is_rolled_even_when_the_first_puts_the_defender_out() {
        let played = scene(json!({"count": 2}), dummy()).play("11 15, 3, 18 3, 18 3");
        assert_eq!((played.0.rolls["toughness"], played.times("out in any case")), (2, 1));
    }

    #[test]
    fn without_it_each_attack_is_resolved_in_turn_and_without_superiority() {
        let two_on_one = scene(json!({"count": 2}), dummy());
        for unaggregated in [two_on_one.set("rules.aggregation", false), two_on_one.set("mode", "classic")] {
            let played = unaggregated.play("15 11 | 14, 10 9 | 11");
            assert_eq!((played.marked(2), played.bonus("superiority")), (vec![1, 0, 0], vec![]));
        }
    }

    #[test]
    fn a_fighter_with_no_defense_action_gets_no_save() {
        let helpless = json!({"actions": {"attacks": 0, "defenses": 0}});
        assert_eq!(scene(json!({}), helpless).play("10, 10 9").marked(1), [1, 0, 0]);
    }
}
