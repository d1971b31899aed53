//! Where a fight takes place: the scenario's `field`.

use serde::Deserialize;

use super::era;
use crate::engine::Field;

pub const FARTHEST: i64 = 30;

pub const TERRAINS: &[(&str, &str)] = &[
    ("broken", "Rocks or scrub, which slow the laden and scatter a formation."),
    ("narrow", "A bridge or a pass, where numbers cannot all be brought to bear."),
    ("constricted", "Too tight to swing a long weapon."),
    ("shadowed", "Dim enough for an ambush."),
    ("wet", "Rain, which spoils black powder."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Terrain {
    Broken,
    Narrow,
    Constricted,
    Shadowed,
    Wet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SideKey {
    First,
    Second,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Ground {
    pub distance: i32,
    pub depth: i32,
    pub terrain: Vec<Terrain>,
    pub ambush: Option<SideKey>,
}

impl Ground {
    pub fn fields() -> Vec<Field> {
        vec![
            Field::choices("terrain", "Terrain", TERRAINS),
            Field::int("distance", "Distance", 0..=FARTHEST, 0)
                .turns_on("zones")
                .help("In moves: 0 is engaged, 1 near, 2 or 3 far, 4 and more distant."),
            Field::int("depth", "Depth", 0..=FARTHEST, 4)
                .era(era::GROUND)
                .help("How far behind each side its edge is."),
            Field::side("ambush", "Ambush by")
                .era(era::GROUND)
                .help("The side that lies in wait. It needs shadowed terrain."),
        ]
    }

    pub fn is(&self, terrain: Terrain) -> bool {
        self.terrain.contains(&terrain)
    }
}

impl Terrain {
    pub fn key(self) -> &'static str {
        TERRAINS[self as usize].0
    }
}
