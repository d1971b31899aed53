use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Each marked box takes its level's penalty off every roll except damage checks and initiative.";
    Rule::new("injury_penalties", "Injury penalties", CORE, Origin::Named, text)
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    /// With the rule off, the plan gives every box a penalty of 0.
    #[inline(always)]
    pub fn add_injury_penalty(&mut self, check: &mut Check) {
        if !matches!(check.test, Test::Damage | Test::Initiative) {
            self.add(check, "wounds", -self.fighters[check.who].penalty);
        }
    }
}
