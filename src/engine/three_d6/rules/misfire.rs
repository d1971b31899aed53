use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A black-powder weapon misfires when the attack check's natural result is low, and more often when \
                wet. The charge is lost and the weapon must be reloaded. If attack checks go under, the same number \
                of high results misfire.";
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

impl<P: Play> Fight<'_, P> {
    pub fn misfires(&mut self, who: Who, shot: Verdict) -> bool {
        let (plan, weapon) = (self.plan, &self.fighters[who].profile.weapon);
        let Some(rule) = plan.rules.misfire.as_ref().filter(|_| weapon.has(Trait::BlackPowder)) else { return false };
        let natural = if self.shape_of(Test::Attack).sign > 0 { shot.roll.natural } else { 21 - shot.roll.natural };
        let misfires = natural <= if plan.ground.is(Terrain::Wet) { rule.wet_up_to } else { rule.up_to };
        if misfires {
            self.count(who, Counter::Misfires);
            self.tell(who, Tone::Failure, format_args!("{}'s {} misfires.", plan.name(who), weapon.name));
        }
        misfires
    }
}
