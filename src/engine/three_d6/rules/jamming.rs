use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A side's jamming is the chance in 6 that a foe's drone fails: a spotter for one round, and a strike \
                drone for good. A strike drone is a weapon with the trait drone, flown by the fighter who carries it.";
    Rule::new("jamming", "Jamming", MODERN, Origin::Proposed, text).era(era::MODERN)
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    pub fn is_jammed(&mut self, operator: Who, drone: &str) -> bool {
        let plan = self.plan;
        let jamming = plan.sides[1 - self.side_of(operator)].jamming;
        if jamming == 0 || plan.rules.jamming.is_none() {
            return false;
        }
        let is_jammed = self.roll_die(6) <= jamming;
        self.count_for(self.side_of(operator), Counter::DronesJammed, is_jammed.into());
        let (tone, result) =
            if is_jammed { (Tone::Failure, "is jammed") } else { (Tone::Success, "gets through the jamming") };
        self.tell(operator, tone, format_args!("{}'s {drone} {result}.", plan.name(operator)));
        is_jammed
    }

    pub fn loses_drone_to_jamming(&mut self, who: Who) -> bool {
        self.fighters[who].profile.weapon.has(Trait::Drone) && self.is_jammed(who, "strike drone")
    }
}
