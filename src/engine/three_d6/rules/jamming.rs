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

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_blinds_a_spotter_for_the_round() {
        let shooter = json!({"weapon": "pistol", "firearms": 3, "actions": {"moves": 0}});
        let jammed = scene(json!([shooter, {"spotter": true}]), dummy()).apart(2).set("sides[1].jamming", 2).rounds(2);
        assert_eq!(jammed.play("d6=2, 3 | d6=3, 3").bonus("aim"), [3]);
    }

    #[test]
    fn it_brings_a_strike_drone_down() {
        let strike = scene(json!({"weapon": "strike_drone"}), dummy()).apart(5).set("sides[1].jamming", 2);
        assert!(strike.play("d6=2").has(0, "ammunition 2"));
        assert_eq!(strike.play("d6=3, 3").times("shoots"), 1);
    }
}
