use super::prelude::*;
use crate::engine::three_d6::ground::Ground;

pub fn rule() -> Rule {
    let text = "In constricted terrain a long weapon takes a penalty to attack, and loses its reach bonus.";
    Rule::new("constricted", "Constricted space", MELEE, Origin::Named, text).param(amount("penalty", "Penalty", 2))
}

#[derive(Deserialize)]
pub struct Params {
    penalty: i32,
}

impl Params {
    pub fn penalty_for(&self, weapon: &Weapon, ground: &Ground) -> Option<i32> {
        (weapon.has(Trait::Long) && ground.is(Terrain::Constricted)).then_some(self.penalty)
    }
}
