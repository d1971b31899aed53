use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A fighter on foot with a brace weapon in hand turns the charge bonus around: a charger gets none \
                against it, and it gets the bonus against a charger. The surprised and the held cannot brace.";
    Rule::new("bracing", "Bracing", MOUNTED, Origin::Proposed, text).era(era::MOUNTED).param(Field::bool(
        "must_stand_still",
        "Only if it did not move",
        false,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    must_stand_still: bool,
}

impl<P: Play> Fight<'_, P> {
    pub fn is_braced(&self, who: Who) -> bool {
        self.plan.rules.bracing.as_ref().is_some_and(|rule| !(rule.must_stand_still && self.is(who, Status::Moved)))
            && self.fighters[who].profile.weapon.has(Trait::Brace)
            && ![Status::Mounted, Status::Surprised, Status::Held].into_iter().any(|status| self.is(who, status))
    }
}
