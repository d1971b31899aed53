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

impl<P: Play> Fight<'_, P> {
    pub fn note_powder_shot(&mut self, who: Who, target: Who) {
        if self.fighters[who].profile.weapon.has(Trait::BlackPowder) {
            self.sides[self.side_of(who)].powder_shots += 1;
            self.extras[target].turn.faced_powder = true;
        }
    }

    pub fn test_volleys(&mut self) {
        let Some(rule) = self.plan.rules.volley.as_ref().filter(|_| !self.is_decided()) else { return };
        for side in 0..2 {
            if self.sides[side].powder_shots >= rule.shots {
                self.count_for(side, Counter::Volleys, 1);
                self.each(self.places_of(1 - side), |fight, who| {
                    if fight.extras[who].turn.faced_powder && !fight.stands_firm(who, rule.tn, "the volley") {
                        fight.count(who, Counter::VolleyRouts);
                    }
                });
            }
        }
    }
}
