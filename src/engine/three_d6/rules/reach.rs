use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A melee attack check gets a bonus against a foe whose weapon has less reach.";
    Rule::new("reach", "Reach", MELEE, Origin::Named, text).param(amount("bonus", "Bonus", 1))
}

#[derive(Deserialize)]
pub struct Params {
    pub bonus: i32,
}

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn add_reach(&mut self, attack: &mut Check, target: Who) {
        let (mine, theirs) = (self.fighters[attack.who].profile, self.fighters[target].profile);
        self.add(attack, "reach", if mine.reach > theirs.reach { mine.reach_bonus } else { 0 });
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn only_the_longer_weapon_gets_the_bonus() {
        let spear_against = |weapon| scene(json!({"weapon": "spear"}), json!({"weapon": weapon}));
        assert_eq!(spear_against("sword").play("9 9, 18").bonus("reach"), [1]);
        assert!(spear_against("lance").play("9 9").bonus("reach").is_empty());
        assert!(spear_against("sword").set("rules.reach", false).play("9 9").bonus("reach").is_empty());
    }
}
