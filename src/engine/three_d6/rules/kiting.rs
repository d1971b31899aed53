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
    pub fn kites_away(&self, who: Who, gap: i32, range: i32) -> bool {
        let extra = &self.extras[who];
        extra.troop.tactics.include(Tactic::Kite)
            && extra.advance > -self.plan.ground.depth
            && self.plan.rules.kiting.as_ref().is_some_and(|rule| gap < rule.distance.min(range))
    }
}
