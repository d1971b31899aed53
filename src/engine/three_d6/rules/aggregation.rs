use super::prelude::*;

pub fn rule() -> Rule {
    let text = "All successful attacks on one defender in a round meet a single Defense Save, against the highest of \
                them. If it succeeds they all miss; if it fails each gets its own damage check and Toughness save. \
                Off, each attack gets its own Defense Save, without superiority.";
    Rule::new("aggregation", "Aggregation", CORE, Origin::Published, text)
}

#[derive(Deserialize)]
pub struct Params {}
