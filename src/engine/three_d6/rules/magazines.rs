use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A weapon with a magazine fires that many shots before it must be reloaded. Off, nobody counts: such a \
                weapon never needs reloading.";
    Rule::new("magazines", "Magazines", MODERN, Origin::Proposed, text).era(era::MODERN)
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    pub fn never_runs_dry(&self, weapon: &Weapon) -> bool {
        weapon.magazine > 1 && self.plan.rules.magazines.is_none()
    }
}
