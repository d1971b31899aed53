use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Distance is counted in move actions, an idea that the author credits to ICRPG: 0 is engaged, which \
                melee needs. Off, everyone is engaged. Ours: the sides start on a line, each with an edge behind it, \
                and move before attacking, a step at a time and all at once. A move not yet spent can answer a foe's step. Nobody passes \
                a standing foe, a coin \
                says who holds still when two would cross, and someone engaged attacks only those engaged with it.";
    Rule::new("zones", "Zones", GROUND, Origin::Published, text).off()
}

#[derive(Deserialize)]
pub struct Params {}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_fighter_with_nobody_to_attack_advances_and_attacks_on_arriving() {
        let approach = scene(json!({}), dummy()).apart(2);
        assert_eq!(approach.play("").positions(), [1, 2]);
        assert_eq!(approach.rounds(2).play("3").positions(), [2, 2]);
        assert_eq!(approach.set("mode", "skirmish").play("3").positions(), [2, 2]);
    }

    #[test]
    fn a_coin_says_who_holds_still_when_two_would_cross() {
        let near = scene(json!({}), json!({})).apart(1);
        assert_eq!(near.play("d2=1, 3 3").positions(), [0, 0]);
        assert_eq!(near.play("d2=2, 3 3").positions(), [1, 1]);
    }

    #[test]
    fn nobody_passes_a_standing_foe_to_reach_those_behind() {
        let screen = json!([dummy(), with(dummy(), &json!({"behind": 2}))]);
        let played = scene(json!({"count": 2}), screen).apart(1).rounds(2).play("3 3 | 3 3");
        assert_eq!((played.positions(), played.times("attacks B 1")), (vec![1, 1, 1, 3], 4));
    }

    #[test]
    fn each_mode_has_its_own_split() {
        for (mode, moves, attacks) in
            [("simple", 1, 1), ("standard", 1, 1), ("complex", 1, 2), ("skirmish", 2, 1), ("classic", 1, 1)]
        {
            let duel = scene(json!({}), dummy()).set("mode", mode);
            assert_eq!(duel.apart(5).play("").positions()[0], moves, "{mode}");
            assert_eq!(duel.apart(0).play(&"3 ".repeat(attacks)).times("attacks"), attacks, "{mode}");
        }
    }

    #[test]
    fn what_needs_zones_gets_a_warning_without_them() {
        let duel = scene(json!({}), json!({}));
        assert_eq!(duel.set("field.distance", 3).warnings(), ["zones_off"]);
        assert_eq!(duel.set("mode", "skirmish").warnings(), ["same_game"]);
        assert_eq!(scene(archer(), json!({})).warnings(), ["ranged_without_zones"]);
    }

    #[test]
    fn nobody_starts_past_a_foe_or_an_edge() {
        let placed = |behind: i32| scene(json!({"behind": behind}), json!({})).apart(2).faults();
        assert!(
            placed(-3).contains("behind: This is past the nearest foe") && placed(5).contains("past the side's edge")
        );
    }
}
