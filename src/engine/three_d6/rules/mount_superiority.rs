use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A rider gets a bonus to attack checks and Defense Saves against someone on foot, except in broken or \
                narrow terrain.";
    Rule::new("mount_superiority", "Mount superiority", MOUNTED, Origin::Proposed, text)
        .era(era::MOUNTED)
        .param(amount("bonus", "Bonus", 1))
        .param(Field::bool("melee_only", "In melee only", false))
}

#[derive(Deserialize)]
pub struct Params {
    bonus: i32,
    melee_only: bool,
}

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn add_mount_superiority(&mut self, check: &mut Check) {
        let ground = &self.plan.ground;
        if self.is(check.who, Status::Mounted)
            && let Some(rule) = &self.plan.rules.mount_superiority
            && check.foe.is_some_and(|foe| !self.is(foe, Status::Mounted))
            && (!rule.melee_only || check.manner == Some(Manner::Melee))
            && !(ground.is(Terrain::Broken) || ground.is(Terrain::Narrow))
        {
            self.add(check, "mounted", rule.bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_helps_attack_and_save_against_those_on_foot_on_open_ground() {
        let duel =
            scene(json!({"mount": "horse"}), json!({})).set("rules.heroism", false).set("rules.bottleneck", false);
        assert_eq!(duel.play("3 10, 18").bonus("mounted"), [1, 1]);
        for level in [duel.terrain("broken"), duel.terrain("narrow"), duel.set("sides[1].fighters[0].mount", "camel")] {
            assert!(level.play("3 10, 18").bonus("mounted").is_empty());
        }
    }
}
