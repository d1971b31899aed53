use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Moving is a Maneuver check that can give advantage or disadvantage. Ours: a fighter rolls once a \
                round, as it sets out, against the hardest TN that the terrain has. A clear success gives advantage on \
                its next attack check that round, and a failure disadvantage.";
    Rule::new("maneuver", "Maneuver", GROUND, Origin::Published, text)
        .era(era::GROUND)
        .param(target_number("open_tn", "TN in the open", 8))
        .param(target_number("narrow_tn", "TN when narrow", 10))
        .param(target_number("shadowed_tn", "TN when shadowed", 10))
        .param(target_number("broken_tn", "TN when broken", 12))
        .param(amount("advantage_by", "Advantage on success by", 5))
}

#[derive(Deserialize)]
pub struct Params {
    open_tn: i32,
    narrow_tn: i32,
    shadowed_tn: i32,
    broken_tn: i32,
    advantage_by: i32,
}

impl Params {
    fn tn_in(&self, terrain: &[Terrain]) -> i32 {
        let tns = terrain.iter().filter_map(|terrain| match terrain {
            Terrain::Narrow => Some(self.narrow_tn),
            Terrain::Shadowed => Some(self.shadowed_tn),
            Terrain::Broken => Some(self.broken_tn),
            Terrain::Constricted | Terrain::Wet => None,
        });
        tns.max().unwrap_or(self.open_tn)
    }
}

/// Advantage or disadvantage for its next attack check.
#[derive(Clone, Copy, Default, Hash)]
pub struct Footing(Option<bool>);

impl<P: Play> Fight<'_, P> {
    /// Whether the fighter gets to move.
    pub fn roll_maneuver(&mut self, who: Who) -> bool {
        let plan = self.plan;
        let Some(rule) = &plan.rules.maneuver else { return true };
        let tn = rule.tn_in(&plan.ground.terrain);
        self.count(who, Counter::Maneuvers);
        if let Some(verdict) = self.roll_mounted_maneuver(who, tn) {
            return !self.is_thrown(who, verdict) && !self.stumbles(who, verdict);
        }
        let check =
            self.live_check(Test::Maneuver, who, "maneuver", Live::Maneuver, self.fighters[who].profile.maneuver);
        let verdict = self.roll_against(check, tn);
        let (footing, tone, result) = match verdict.success {
            true if verdict.margin >= rule.advantage_by => {
                (Some(true), Tone::Success, " well: advantage on its next attack")
            }
            true => (None, Tone::Plain, ""),
            false => (Some(false), Tone::Failure, " badly: disadvantage on its next attack"),
        };
        self.extras[who].turn.footing.0 = footing;
        self.tell(who, tone, format_args!("{} maneuvers{result}.", plan.name(who)));
        !self.stumbles(who, verdict)
    }

    #[inline(always)]
    pub fn use_footing(&mut self, attack: &mut Check) {
        if let Some(good) = self.extras[attack.who].turn.footing.0.take() {
            self.favour(attack, good, "its Maneuver");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_clear_success_gives_advantage_and_a_failure_disadvantage_on_the_next_attack() {
        let approach = scene(json!({}), dummy()).apart(1).set("mode", "complex").set("rules.maneuver", true);
        assert_eq!(approach.play("13, 3+ 3").times("maneuvers well"), 1);
        assert_eq!(approach.play("12, 3 3").times("maneuvers."), 1);
        assert_eq!(approach.play("7, 3- 3").times("maneuvers badly"), 1);
    }

    #[test]
    fn it_is_rolled_once_a_round_and_lasts_no_longer() {
        let approach = scene(json!({}), dummy()).set("mode", "skirmish").apart(3).set("rules.maneuver", true).rounds(2);
        assert_eq!(approach.play("18 | 8, 3").0.rolls["other"], 2);
    }

    #[test]
    fn the_hardest_terrain_sets_the_tn() {
        for (terrain, tn) in [("wet", 8), ("narrow", 10), ("shadowed", 10), ("shadowed, broken", 12)] {
            let approach = scene(json!({}), dummy()).apart(3).set("rules.maneuver", true).terrain(terrain);
            assert_eq!([tn, tn - 1].map(|roll| approach.play(&roll.to_string()).times("badly")), [0, 1], "{terrain}");
        }
    }
}
