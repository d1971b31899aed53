use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Black-powder shots leave smoke, which from the next round adds to everyone's saves against ranged \
                attacks. Part of it drifts off each round.";
    Rule::new("smoke", "Smoke", FIREARMS, Origin::Proposed, text)
        .era(era::FIREARMS)
        .param(Field::int("shots_per_point", "Shots for each +1", 1..=500, 4))
        .param(amount("most", "Highest bonus", 3))
        .param(Field::int("percent_kept", "Percent that stays a round", 0..=100, 75))
}

#[derive(Deserialize)]
pub struct Params {
    shots_per_point: u64,
    most: u64,
    percent_kept: u64,
}

/// Smoke is counted in parts of a shot, so that it thins evenly.
const PARTS: u64 = 100;

/// The powder smoke in the air, in [`PARTS`].
#[derive(Clone, Copy, Default, Hash)]
pub struct Smoke(u64);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn add_smoke(&mut self, save: &mut Check) {
        let Some(rule) = self.plan.rules.smoke.as_ref().filter(|_| self.smoke.0 > 0) else { return };
        let bonus = (self.smoke.0 / (PARTS * rule.shots_per_point)).min(rule.most);
        self.count_for(self.side_of(save.who), Counter::SavesInSmoke, u64::from(bonus > 0));
        self.add(save, "smoke", bonus as i32);
    }

    pub fn thin_smoke(&mut self) {
        if let Some(rule) = &self.plan.rules.smoke {
            let shots = self.powder_shots(0) + self.powder_shots(1);
            self.smoke.0 = self.smoke.0 * rule.percent_kept / 100 + PARTS * u64::from(shots);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_builds_up_from_the_next_round_and_drifts_off() {
        let line = json!([{"weapon": "arquebus", "count": 4, "tactics": "hold"}, archer()]);
        let smoky = scene(line, dummy()).apart(2).set("rules.volley", false).set("rules.superiority", false).rounds(3);
        assert_eq!(smoky.play("6 6 6 6 12, 18 | 12, 18 | 12, 18").bonus("smoke"), [1]);
    }
}
