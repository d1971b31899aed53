use super::prelude::*;
use crate::engine::three_d6::ground::Ground;

pub fn rule() -> Rule {
    let text = "A black-powder weapon misfires when the attack check's natural result is low, and more often when \
                wet. The charge is lost and the weapon must be reloaded, but superiority still counts the attack \
                action. If attack checks go under, the same number of high results misfire.";
    Rule::new("misfire", "Misfire", FIREARMS, Origin::Proposed, text)
        .era(era::FIREARMS)
        .param(Field::int("up_to", "Misfires up to", 2..=18, 5))
        .param(Field::int("wet_up_to", "When wet, up to", 2..=18, 8))
}

#[derive(Deserialize)]
pub struct Params {
    up_to: u8,
    wet_up_to: u8,
}

impl Params {
    /// The highest natural result that misfires.
    pub fn highest_on(&self, ground: &Ground) -> u8 {
        if ground.is(Terrain::Wet) { self.wet_up_to } else { self.up_to }
    }
}

impl<P: Play> Fight<'_, P> {
    pub fn misfires(&mut self, who: Who, target: Who, shot: Verdict) -> bool {
        let (plan, weapon) = (self.plan, &self.fighters[who].profile.weapon);
        let Some(rule) = plan.rules.misfire.as_ref().filter(|_| weapon.has(Trait::BlackPowder)) else { return false };
        let natural = if self.shape_of(Test::Attack).sign > 0 {
            shot.roll.natural
        } else {
            plan.rules.chain.dice.mirror() as u8 - shot.roll.natural
        };
        let misfires = natural <= rule.highest_on(&plan.ground);
        if misfires {
            self.count(who, Counter::Misfires);
            self.tell((who, target), Tone::Failure, format_args!("{}'s {} misfires.", plan.name(who), weapon.name));
        }
        misfires
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_low_natural_result_misfires_however_good_the_shooter_and_more_so_when_wet() {
        let shot = scene(json!({"weapon": "arquebus", "firearms": 9}), with(dummy(), &json!({"defense": 20}))).apart(2);
        let shot = shot.set("rules.aim", false);
        assert_eq!([shot.play("5"), shot.play("6, 3")].map(|it| it.times("misfires")), [1, 0]);
        assert_eq!(
            [shot.terrain("wet").play("8"), shot.terrain("wet").play("9, 3")].map(|it| it.times("misfires")),
            [1, 0]
        );
    }

    #[test]
    fn the_charge_is_lost_and_the_long_reload_begins() {
        let played = scene(json!({"weapon": "arquebus"}), dummy()).apart(2).rounds(4).play("3 | | | 6");
        assert_eq!((played.times("reload"), played.has(0, "ammunition 10")), (5, true));
    }
}
