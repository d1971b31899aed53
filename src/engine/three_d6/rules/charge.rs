use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A rider whose Maneuver succeeds and who reaches contact adds a bonus to its melee damage that round.";
    Rule::new("charge", "Charge", MOUNTED, Origin::Proposed, text).era(era::MOUNTED).param(amount(
        "bonus",
        "Bonus to damage",
        2,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    bonus: i32,
}

impl<'p, P: Play> Fight<'p, P> {
    pub fn charge(&mut self, who: Who) {
        if self.plan.rules.charge.is_some() {
            self.set(who, Status::Charging, true);
            self.count(who, Counter::Charges);
            self.tell(who, Tone::Success, format_args!("{} charges home.", self.plan.name(who)));
        }
    }

    #[inline(always)]
    pub fn add_charge(&mut self, damage: &mut Check, hit: Hit<'p>) {
        let Some(rule) = self.plan.rules.charge.as_ref().filter(|_| hit.strike.manner == Manner::Melee) else { return };
        if self.is(hit.attacker, Status::Charging) && !self.is_braced(hit.target) {
            self.add(damage, "charge", rule.bonus);
        }
        if self.is(hit.target, Status::Charging) && self.is_braced(hit.attacker) {
            self.count(hit.attacker, Counter::BracedHits);
            self.add(damage, "braced", rule.bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_successful_maneuver_into_contact_adds_damage_for_that_round_only() {
        let rider = scene(json!({"mount": "horse"}), dummy())
            .apart(2)
            .set("rules.maneuver", true)
            .set("rules.heroism", false)
            .rounds(2);
        assert_eq!(rider.play("8, 12, 3, 3 18 | 12, 3, 3 18").bonus("charge"), [2]);
        assert!(rider.play("7, 12, 3, 3 18 | 3").bonus("charge").is_empty());
    }

    #[test]
    fn a_rider_who_holds_still_as_the_foe_comes_on_does_not_charge() {
        let meeting = scene(json!({"mount": "horse"}), json!({})).apart(1).set("rules.maneuver", true);
        let charges =
            |coin| meeting.set("rules.heroism", false).play(&format!("10 10 d2={coin}, 3 3")).times("charges");
        assert_eq!([charges(1), charges(2)], [0, 1]);
    }
}
