use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A staff in hand adds to Defense Saves against melee.";
    Rule::new("staff_defense", "Staff defense", MELEE, Origin::Named, text).param(amount("bonus", "Bonus", 1))
}

#[derive(Deserialize)]
pub struct Params {
    bonus: i32,
}

impl Params {
    pub fn bonus_for(&self, weapon: &Weapon) -> i32 {
        if weapon.has(Trait::Staff) { self.bonus } else { 0 }
    }
}
