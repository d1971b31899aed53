use super::prelude::*;

pub fn rule() -> Rule {
    let text = "In broken terrain a step costs more moves for a fighter with any load or a mount; moves carry over \
                toward the step. A Maneuver that fails badly there loses the round's movement, so a formation arrives \
                in pieces.";
    Rule::new("broken_ground", "Broken ground", GROUND, Origin::Named, text)
        .era(era::GROUND)
        .param(Field::int("light_cost", "Moves a step, unladen", 1..=10, 1))
        .param(Field::int("heavy_cost", "Moves a step, laden or mounted", 1..=10, 2))
        .param(Field::int("stumble_by", "Movement lost on failing by", 1..=50, 3))
}

#[derive(Deserialize)]
pub struct Params {
    light_cost: u8,
    heavy_cost: u8,
    stumble_by: i32,
}

impl<'p, P: Play> Fight<'p, P> {
    fn broken_ground(&self) -> Option<&'p Params> {
        self.plan.rules.broken_ground.as_ref().filter(|_| self.plan.ground.is(Terrain::Broken))
    }

    pub fn moves_per_step(&self, who: Who) -> u8 {
        let is_heavy = self.extras[who].present.is_laden || self.is(who, Status::Mounted);
        self.broken_ground().map_or(1, |rule| if is_heavy { rule.heavy_cost } else { rule.light_cost })
    }

    pub fn stumbles(&mut self, who: Who, maneuver: Verdict) -> bool {
        let stumbles = self.broken_ground().is_some_and(|rule| maneuver.shortfall() >= rule.stumble_by);
        if stumbles {
            self.count(who, Counter::Stumbles);
            self.tell_under(
                who,
                Tone::Failure,
                format_args!("{} gets nowhere on the broken ground.", self.plan.name(who)),
            );
        }
        stumbles
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_step_costs_two_moves_with_any_load_or_a_mount_and_moves_carry_over() {
        let three = json!([{"armor": "leather"}, {"armor": "mail"}, {"mount": "horse"}]);
        let crossing = scene(three, dummy()).apart(9).terrain("broken").set("sides[0].tactics", "rush");
        assert_eq!(crossing.play("").positions(), [1, 0, 1, 9]);
        assert_eq!(crossing.rounds(2).play("").positions(), [2, 1, 2, 9]);
    }

    #[test]
    fn failing_the_maneuver_by_three_loses_the_rounds_movement() {
        let crossing = scene(json!({"count": 2}), dummy()).apart(9).terrain("broken").set("rules.maneuver", true);
        assert_eq!(crossing.set("mode", "skirmish").play("10 9").positions(), [2, 0, 9]);
    }
}
