use super::core::OUT;
use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A rider who fails its Maneuver badly is thrown, and loses the rest of its movement. One who takes a \
                serious wound or worse rolls its mounted maneuver to stay in the saddle. The unhorsed fight on foot.";
    Rule::new("unhorsing", "Unhorsing", MOUNTED, Origin::Proposed, text)
        .era(era::MOUNTED)
        .param(Field::int("thrown_by", "Thrown on failing by", 1..=50, 5))
        .param(Field::int("wound_level", "Checked from wound level", 1..=20, 2).help("The lightest level is 1."))
        .param(target_number("tn", "TN to stay on", 12))
}

#[derive(Deserialize)]
pub struct Params {
    thrown_by: i32,
    wound_level: usize,
    tn: i32,
}

impl<P: Play> Fight<'_, P> {
    pub fn is_thrown(&mut self, who: Who, maneuver: Verdict) -> bool {
        let is_thrown = self.plan.rules.unhorsing.as_ref().is_some_and(|rule| maneuver.shortfall() >= rule.thrown_by);
        if is_thrown {
            self.unhorse(who);
        }
        is_thrown
    }

    /// `fresh` are the boxes that it has just marked.
    pub fn keep_the_saddle(&mut self, who: Who, fresh: u64) {
        let plan = self.plan;
        let Some(rule) = plan.rules.unhorsing.as_ref().filter(|_| fresh != 0 && self.is(who, Status::Mounted)) else {
            return;
        };
        if plan.rules.core.level_masks().skip(rule.wound_level - 1).chain([OUT]).all(|mask| mask & fresh == 0) {
            return;
        }
        let check = self.live_check(
            Test::Riding,
            who,
            "mounted maneuver",
            Live::MountedManeuver,
            self.fighters[who].profile.mounted_maneuver,
        );
        if self.roll_against(check, rule.tn).success {
            self.tell(who, Tone::Success, format_args!("{} reels, but stays in the saddle.", plan.name(who)));
        } else {
            self.unhorse(who);
        }
    }

    fn unhorse(&mut self, who: Who) {
        self.set(who, Status::Mounted, false);
        self.count(who, Counter::Unhorsings);
        self.tell(who, Tone::Harm, format_args!("{} is unhorsed, and fights on foot.", self.plan.name(who)));
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_maneuver_that_fails_by_five_throws_the_rider() {
        let rider = scene(json!({"mount": "horse"}), dummy()).apart(5).set("rules.maneuver", true);
        assert_eq!((rider.play("3").has(0, "mounted"), rider.play("3").positions()), (false, vec![0, 5]));
        assert!(rider.play("4").has(0, "mounted"));
    }

    #[test]
    fn a_serious_wound_calls_for_a_check_to_stay_on() {
        let blow = scene(json!({}), with(dummy(), &json!({"mount": "horse"})));
        assert!(blow.play("12, 3, 13 d6=6 10").has(1, "mounted"));
        assert!(blow.play("12, 3, 14 d6=6 10, 12").has(1, "mounted"));
        assert!(!blow.play("12, 3, 14 d6=6 10, 11").has(1, "mounted"));
    }

    #[test]
    fn so_does_a_wound_whose_fall_is_cancelled() {
        let blow = scene(json!({}), with(dummy(), &json!({"mount": "horse"})))
            .set("house_rules.tough", json!({"source": "before fall\n  cancel"}));
        assert!(blow.play("12, 3, 18 d6=6 3, 12").has(1, "mounted"));
        assert!(!blow.play("12, 3, 18 d6=6 3, 11").has(1, "mounted"));
    }
}
