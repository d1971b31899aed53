//! How a side's fighters choose among the foes that they can attack. The choices are the same in every system.

use serde::Deserialize;

use super::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Targeting {
    Spread,
    Focus,
    Strongest,
    Random,
}

impl Targeting {
    pub fn field() -> Field {
        let options = [
            ("spread", "The first fighter takes the first foe, the second the second, and so on around."),
            ("focus", "Everyone takes the most wounded foe."),
            ("strongest", "Everyone takes the foe with the best attack."),
            ("random", "Each takes any foe, anew each round."),
        ];
        Field::choice("targeting", "Targeting", &options).help("Ties go to the earlier in the roster.")
    }
}
