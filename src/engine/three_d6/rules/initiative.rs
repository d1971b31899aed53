use std::cmp::Reverse;

use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Each round, after any movement, each side rolls 3d6 and the best initiative among those it has \
                standing. The higher side attacks, and its wounds count, before the other acts. A tie is simultaneous.";
    Rule::new("initiative", "Initiative", MELEE, Origin::Assumed, text).off()
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    /// The side that goes first, if one does.
    #[inline(always)]
    pub fn roll_initiative(&mut self) -> Option<usize> {
        self.plan.rules.initiative.as_ref().filter(|_| !self.arena.roster.lacks_a_side())?;
        self.contest_initiative()
    }

    fn contest_initiative(&mut self) -> Option<usize> {
        let mut scores = [0; 2];
        for (side, score) in scores.iter_mut().enumerate() {
            let quickest = self.members(side).min_by_key(|&who| Reverse(self.extras[who].present.initiative))?;
            let check = self.check(Test::Initiative, quickest, "initiative", self.extras[quickest].present.initiative);
            *score = self.roll(check).score;
            self.tell_of_side(side, format_args!("rolls initiative."));
        }
        if scores[0] == scores[1] {
            self.announce(format_args!("Initiative is tied, so both sides act at once."));
            return None;
        }
        let first = usize::from(scores[1] > scores[0]);
        self.tell_of_side(first, format_args!("goes first."));
        Some(first)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn the_higher_side_can_put_its_foe_out_before_it_acts() {
        let played = scene(json!({}), json!([{"dex": -5}, {"dex": 2}]))
            .set("rules.initiative", true)
            .play("10 9 | 3 18, 3, 18 3");
        assert_eq!((played.status(0), played.bonus("initiative")), (Out, vec![0, 2]));
    }

    #[test]
    fn the_lower_side_acts_with_its_fresh_wounds() {
        let played = scene(json!({}), json!({})).set("rules.initiative", true).play("12 9 | 10, 3, 14 10 | 10");
        assert_eq!((played.bonus("wounds"), played.0.rolls["other"]), (vec![-1], 2));
    }

    #[test]
    fn a_tie_is_simultaneous() {
        let played = scene(json!({}), json!({})).set("rules.initiative", true).play("9 9 | 10 10, 3 3, 18 3, 18 3");
        assert_eq!((played.status(0), played.status(1)), (Out, Out));
    }
}
