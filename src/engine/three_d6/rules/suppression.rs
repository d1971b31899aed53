use super::lasting_conditions::Condition;
use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A fighter at whom enough shots from suppressing weapons are fired in a round, hit or miss, rolls will. \
                If it fails, in the next round it attacks badly and does not advance.";
    Rule::new("suppression", "Suppression", MODERN, Origin::Proposed, text)
        .era(era::MODERN)
        .param(Field::int("shots", "Shots needed", 1..=100, 3))
        .param(target_number("tn", "TN", 12))
        .param(amount("penalty", "Penalty to attack", 2))
}

#[derive(Deserialize)]
pub struct Params {
    shots: u32,
    tn: i32,
    penalty: i32,
}

/// The shots of suppressing weapons at it this round.
#[derive(Clone, Copy, Default, Hash)]
pub struct ShotsFaced(u32);

impl<P: Play> Fight<'_, P> {
    pub fn note_suppressing_shot(&mut self, who: Who, target: Who) {
        self.extras[target].turn.suppressing_shots.0 +=
            u32::from(self.fighters[who].profile.weapon.has(Trait::Suppressing));
    }

    pub fn test_suppression(&mut self) {
        let plan = self.plan;
        let Some(rule) = &plan.rules.suppression else { return };
        self.everyone(|fight, who| {
            if fight.extras[who].turn.suppressing_shots.0 < rule.shots {
                return;
            }
            if fight.test_will(Test::Morale, who, rule.tn).success {
                fight.tell(who, Tone::Success, format_args!("{} keeps its head under fire.", plan.name(who)));
                return;
            }
            fight.tell(who, Tone::Failure, format_args!("{} is suppressed for the next round.", plan.name(who)));
            fight.extras[who].conditions.start_next_round(Condition::Suppressed, Some(1));
            fight.count(who, Counter::Suppressions);
        });
    }

    #[inline(always)]
    pub fn add_suppression(&mut self, attack: &mut Check) {
        if let Some(rule) = self.plan.rules.suppression.as_ref().filter(|_| self.is(attack.who, Status::Suppressed)) {
            self.add(attack, "suppressed", -rule.penalty);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn failing_the_check_costs_a_rounds_advance_and_spoils_its_attacks() {
        let under_fire = |foe| scene(json!({"weapon": "assault_rifle", "tactics": "hold"}), foe).apart(3).rounds(2);
        assert_eq!(under_fire(json!({})).play("3 3 3, 11 | 3 3 3, 12").positions(), [0, 2]);
        assert_eq!(under_fire(json!({})).play("3 3 3, 12 | 3 3 3, 12").positions(), [0, 1]);
        assert_eq!(under_fire(archer()).play("3 3 3 3, 11 | 3 3 3 3, 12").bonus("suppressed"), [-2]);
    }
}
