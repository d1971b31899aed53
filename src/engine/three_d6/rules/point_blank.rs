use super::prelude::*;

pub fn rule() -> Rule {
    let text =
        "Shooting while engaged takes a penalty. It does not stack with that for friendly fire: the worse applies.";
    Rule::new("point_blank", "Point blank", RANGED, Origin::Named, text)
        .era(era::RANGED)
        .param(amount("penalty", "Penalty", 2))
}

#[derive(Deserialize)]
pub struct Params {
    penalty: i32,
}

impl<P: Play> Fight<'_, P> {
    pub fn point_blank_penalty(&self, who: Who) -> i32 {
        self.plan.rules.point_blank.as_ref().filter(|_| self.is(who, Status::Engaged)).map_or(0, |rule| rule.penalty)
    }
}
