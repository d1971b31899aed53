use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Distance is counted in move actions, an idea that the author credits to ICRPG: 0 is engaged, which \
                melee needs. Off, everyone is engaged. Ours: the sides start on a line, each with an edge behind it, \
                and move before attacking, a step at a time and all at once. Nobody passes a standing foe, a coin \
                says who holds still when two would cross, and someone engaged attacks only those engaged with it.";
    Rule::new("zones", "Zones", GROUND, Origin::Published, text).off()
}

#[derive(Deserialize)]
pub struct Params {}
