use super::prelude::*;

pub fn rule() -> Rule {
    let text = "When enough of a side's black-powder weapons go off in one round, each foe that they were aimed at \
                rolls will at the end of the round, or flees. This does not need the rule morale.";
    Rule::new("volley", "Volleys", FIREARMS, Origin::Proposed, text)
        .era(era::FIREARMS)
        .param(Field::int("shots", "Shots that make a volley", 1..=250, 3))
        .param(target_number("tn", "TN", 8))
}

#[derive(Deserialize)]
pub struct Params {
    shots: u32,
    tn: i32,
}

/// Whether a black-powder weapon was fired at it this round.
#[derive(Clone, Copy, Default, Hash)]
pub struct FacedPowder(bool);

/// A side's black-powder shots in this round.
#[derive(Clone, Copy, Default, Hash)]
pub struct Shots(u32);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn powder_shots(&self, side: usize) -> u32 {
        self.sides[side].powder_shots.0
    }

    pub fn note_powder_shot(&mut self, who: Who, target: Who) {
        if self.fighters[who].profile.weapon.has(Trait::BlackPowder) {
            let side = self.side_of(who);
            self.sides[side].powder_shots.0 += 1;
            let makes_a_volley =
                self.plan.rules.volley.as_ref().is_some_and(|rule| self.sides[side].powder_shots.0 == rule.shots);
            self.count_for(side, Counter::Volleys, makes_a_volley.into());
            self.extras[target].turn.faced_powder.0 = true;
        }
    }

    pub fn test_volleys(&mut self) {
        let Some(rule) = self.plan.rules.volley.as_ref().filter(|_| !self.is_decided()) else { return };
        for side in 0..2 {
            if self.sides[side].powder_shots.0 >= rule.shots {
                self.each_of_side(1 - side, |fight, who| {
                    if fight.extras[who].turn.faced_powder.0 && !fight.stands_firm(who, rule.tn, "the volley") {
                        fight.count(who, Counter::VolleyRouts);
                    }
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn three_shots_together_make_those_shot_at_check_their_will() {
        let line =
            |count| scene(json!({"weapon": "arquebus", "count": count}), with(dummy(), &json!({"count": 4}))).apart(2);
        let played = line(3).play("6 6 6 | 8 7 8");
        assert_eq!([3, 4, 5, 6].map(|foe| played.status(foe)), [Standing, Fled, Standing, Standing]);
        assert_eq!(line(3).play("6 6 3").times("volley"), 0);
    }
}
