use super::prelude::*;

pub fn rule() -> Rule {
    let text = "In narrow terrain 1d6 each round sets a ratio: one to one on 1-3, two to one on 4-5, three to one on \
                6. Ours: it is rolled while the sides are in contact, with zones on or off. The side with more engaged \
                fighters fields at most that many times the other's, in roster order, and the rest wait out of reach.";
    let rule = Rule::new("bottleneck", "Bottleneck", GROUND, Origin::Published, text).era(era::GROUND);
    rule.param(Field::int("two_to_one_from", "Two to one from", 1..=7, 4)).param(Field::int(
        "three_to_one_from",
        "Three to one from",
        1..=7,
        6,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    two_to_one_from: u32,
    three_to_one_from: u32,
}

/// Whether it finds no room at the front this round.
#[derive(Clone, Copy, Default, Hash)]
pub struct Waiting(bool);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn is_waiting(&self, who: Who) -> bool {
        self.extras[who].turn.is_waiting.0
    }

    pub fn roll_bottleneck(&mut self) {
        let plan = self.plan;
        let engaged = self.sides.map(|side| side.engaged);
        let Some(rule) = plan.rules.bottleneck.as_ref().filter(|_| plan.ground.is(Terrain::Narrow) && engaged[0] > 0)
        else {
            return;
        };
        let face = self.roll_die(6);
        let ratio = if face >= rule.three_to_one_from { 3 } else { 1 + usize::from(face >= rule.two_to_one_from) };
        let larger = usize::from(engaged[1] > engaged[0]);
        let mut room = engaged[larger].min(ratio * engaged[1 - larger]);
        let waiting = engaged[larger] - room;
        self.announce(format_args!("The narrow ground allows {ratio} to 1, so {waiting} must wait."));
        self.sides[larger].engaged = room;
        self.count_for(larger, Counter::Waits, waiting as u64);
        self.each_of_side(larger, |fight, who| {
            if fight.is(who, Status::Engaged) {
                fight.extras[who].turn.is_waiting.0 = room == 0;
                room = room.saturating_sub(1);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn the_die_sets_how_many_of_the_larger_side_fight() {
        let bridge = scene(json!({"count": 5}), dummy()).terrain("narrow");
        for (face, fielded) in [(1, 1), (3, 1), (4, 2), (5, 2), (6, 3)] {
            assert_eq!(bridge.play(&format!("d6={face}, {}", "3 ".repeat(fielded))).times("attacks B"), fielded);
        }
    }

    #[test]
    fn those_who_wait_are_out_of_reach() {
        let crowd = json!([dummy(), with(dummy(), &json!({"wounds": {"light": 1}}))]);
        let bridge = scene(json!({}), crowd).terrain("narrow").set("sides[0].targeting", "focus");
        assert_eq!(bridge.play("d6=1, 3").times("attacks B 1"), 1);
        assert_eq!(bridge.play("d6=4, 3").times("attacks B 2"), 1);
    }

    #[test]
    fn with_zones_on_it_waits_for_contact() {
        let bridge = scene(json!({"count": 3}), dummy()).terrain("narrow").apart(2).rounds(2);
        assert_eq!(bridge.play("| d6=1, 3").times("2 must wait"), 1);
    }
}
