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

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_braced_weapon_turns_the_bonus_on_the_charger() {
        let charge = scene(json!({"mount": "horse"}), json!({"weapon": "pike", "tactics": "hold"}))
            .apart(2)
            .set("rules.maneuver", true)
            .set("rules.heroism", false);
        let dice = "8, 12 12, 3 3, 3 18, 3 d6=6 18";
        assert_eq!((charge.play(dice).bonus("charge"), charge.play(dice).bonus("braced")), (vec![], vec![2]));
        assert_eq!(charge.set("rules.bracing", false).play(dice).bonus("charge"), [2]);
    }
}
