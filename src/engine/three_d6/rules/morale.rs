use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Once in a fight, at the end of a round in which a side lost someone and is down to half or fewer, \
                each of its fighters rolls will or flees. There is no check if no foe is left.";
    Rule::new("morale", "Morale", MELEE, Origin::Assumed, text)
        .off()
        .param(target_number("tn", "TN", 10))
        .param(Field::int("percent_left", "Checked at percent left", 1..=100, 50))
}

#[derive(Deserialize)]
pub struct Params {
    tn: i32,
    percent_left: usize,
}

/// Whether a side has had its check.
#[derive(Clone, Copy, Default, Hash)]
pub struct Tested(bool);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn test_morale(&mut self) {
        if let Some(rule) = self.plan.rules.morale.as_ref().filter(|_| !self.is_decided()) {
            self.test_the_mauled(rule);
        }
    }

    fn test_the_mauled(&mut self, rule: &Params) {
        for side in [0, 1].map(|turn| self.side_in_turn(turn)) {
            let is_mauled =
                self.arena.roster.standing[side] * 100 <= self.arena.roster.joined[side] * rule.percent_left;
            if is_mauled && self.sides[side].lost_someone && !self.sides[side].has_tested_morale.0 {
                self.sides[side].has_tested_morale.0 = true;
                self.each_of_side(side, |fight, who| {
                    fight.stands_firm(who, rule.tn, "its side's losses");
                });
            }
        }
    }

    /// A check of will, on failing which the fighter flees.
    pub fn stands_firm(&mut self, who: Who, tn: i32, cause: &str) -> bool {
        let (name, stands) = (self.plan.name(who), self.test_will(Test::Morale, who, tn).success);
        if stands {
            self.tell(who, Tone::Success, format_args!("{name} stands firm despite {cause}."));
        } else {
            self.tell(who, Tone::Loss, format_args!("{name} loses heart at {cause}, and flees."));
            self.flee(who);
        }
        stands
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn one_against(count: u32) -> Scene {
        scene(json!({}), with(dummy(), &json!({"count": count}))).set("rules.morale", true)
    }

    #[test]
    fn it_is_tested_at_half_and_those_who_fail_flee() {
        let played = one_against(2).play("10, 3, 18 3 | 9");
        assert_eq!((played.status(2), played.0.ending), (Fled, crate::engine::Ending::First));
        assert_eq!(one_against(3).play("10, 3, 18 3").0.rolls["other"], 0);
    }

    #[test]
    fn it_is_tested_only_once() {
        let played = one_against(4).rounds(3).play("10, 3, 18 3 | 10, 3, 18 3, 10 10 | 10, 3, 18 3");
        assert_eq!(played.times("stands firm"), 2);
    }

    #[test]
    fn nobody_flees_from_a_foe_who_has_fallen() {
        let played = scene(json!({}), json!([{}, dummy()])).set("rules.morale", true).play("10 10, 3 3, 18 3, 18 3");
        assert_eq!(played.status(2), Standing);
    }
}
