use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A shooter with the tactic kite backs away from a foe that comes too near, but never out of its own \
                range or past its side's edge.";
    Rule::new("kiting", "Kiting", RANGED, Origin::Named, text).era(era::RANGED).param(Field::int(
        "distance",
        "Distance kept",
        1..=30,
        2,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    distance: i32,
}

impl<P: Play> Fight<'_, P> {
    #[inline]
    pub fn kites_away(&self, who: Who) -> bool {
        if !self.feels_crowded(who) {
            return false;
        }
        let gap = self.gap(who);
        let nearest = || self.members(1 - self.side_of(who)).filter(|&foe| self.distance_between(who, foe) == gap);
        let backs_away_too = |foe: Who| self.extras[foe].turn.moves_left > 0 && self.feels_crowded(foe);
        // Steps are made at once, so two who back away from each other open the gap by two.
        (gap + 2 <= self.longest_range(who) || !nearest().all(backs_away_too)) && !self.lures_the_foe(who)
    }

    #[inline]
    fn feels_crowded(&self, who: Who) -> bool {
        let (extra, rule) = (&self.extras[who], self.plan.rules.kiting.as_ref());
        extra.troop.tactics.include(Tactic::Kite)
            && extra.advance > -self.plan.ground.depth
            && rule.is_some_and(|rule| self.gap(who) < rule.distance.min(self.longest_range(who)))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_kiter_keeps_its_distance_as_far_back_as_its_edge() {
        let kiter = with(archer(), &json!({"tactics": "kite", "actions": {"attacks": 0}}));
        let chase = scene(kiter, json!({})).apart(2).set("field.depth", 2);
        assert_eq!(chase.rounds(3).play("").positions(), [-2, -1]);
        assert_eq!(chase.rounds(4).play("3").positions(), [-2, -2]);
        assert_eq!(chase.rounds(2).set("rules.kiting", false).play("3").positions(), [0, 0]);
    }

    #[test]
    fn two_ways_of_moving_are_refused() {
        assert!(scene(json!({"tactics": "kite, hold"}), json!({})).faults().contains("tactics: \"kite\" and \"hold\""));
    }

    #[test]
    fn a_foe_with_a_move_left_follows_at_once() {
        let played = scene(with(archer(), &json!({"tactics": "kite"})), json!({})).apart(0).play("3 3");
        assert_eq!((played.positions(), played.times("B attacks A")), (vec![-1, -1], 1));
    }

    #[test]
    fn two_kiters_do_not_back_out_of_each_others_range() {
        let kiter = with(archer(), &json!({"tactics": "kite"}));
        let duel = scene(kiter.clone(), kiter).apart(2).set("rules.kiting.distance", 3);
        assert_eq!(duel.play("3 3").positions(), [0, 2]);
    }
}
