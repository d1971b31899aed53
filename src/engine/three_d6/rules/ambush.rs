use super::prelude::*;

pub fn rule() -> Rule {
    let text = "In shadowed terrain the side in ambush rolls 3d6 and its worst dexterity plus stealth. Each foe that \
                fails a perception check against that total has no actions in round 1, and so no Defense Save.";
    Rule::new("ambush", "Ambush", GROUND, Origin::Named, text).era(era::GROUND).param(Field::int(
        "stealth_bonus",
        "Bonus to the ambush",
        -20..=20,
        0,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    stealth_bonus: i32,
}

impl<P: Play> Fight<'_, P> {
    pub fn side_in_ambush(&self) -> Option<usize> {
        let ground = &self.plan.ground;
        ground
            .ambush
            .filter(|_| ground.is(Terrain::Shadowed) && self.plan.rules.ambush.is_some())
            .map(|side| side as usize)
    }

    pub fn spring_ambush(&mut self) {
        let plan = self.plan;
        let Some((side, rule)) = self.side_in_ambush().zip(plan.rules.ambush.as_ref()) else { return };
        if self.has_spotter(1 - side) {
            return self.tell_of_side(side, format_args!("is seen by the spotter drone, and its ambush fails."));
        }
        let stealth = |who: Who| self.extras[who].present.stealth_with_dexterity();
        let Some((loudest, stealth)) = self.members(side).map(|who| (who, stealth(who))).min_by_key(|it| it.1) else {
            return;
        };
        let mut check = self.check(Test::Stealth, loudest, "dexterity and stealth", stealth);
        self.add(&mut check, "ambush", rule.stealth_bonus);
        let hidden = self.roll(check).score;
        self.tell_of_side(side, format_args!("lies in ambush."));
        self.each_of_side(1 - side, |fight, who| {
            let check = fight.live_check(
                Test::Perception,
                who,
                "perception",
                Live::Perception,
                fight.extras[who].troop.values.per,
            );
            if fight.roll_against(check, hidden).success {
                fight.tell_under(who, Tone::Success, format_args!("{} sees it coming.", plan.name(who)));
            } else {
                fight.tell_under(
                    who,
                    Tone::Failure,
                    format_args!("{} is surprised, and loses this round.", plan.name(who)),
                );
                fight.set(who, Status::Surprised, true);
                fight.count(who, Counter::Surprises);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn ambush() -> Scene {
        let hidden = json!([{"stealth": 5}, with(dummy(), &json!({"stealth": 1, "dex": 1}))]);
        scene(hidden, json!({"per": 1})).terrain("shadowed").set("field.ambush", "first")
    }

    #[test]
    fn a_foe_that_fails_perception_neither_attacks_nor_saves_in_round_one() {
        let played = ambush().rounds(2).play("10 10 | 10, 10 9 | 3 3");
        assert_eq!((played.bonus("dexterity and stealth"), played.marked(2)), (vec![2], vec![1, 0, 0]));
    }

    #[test]
    fn a_foe_that_meets_the_total_fights_as_usual() {
        assert_eq!(ambush().play("10 11 | 10 3, 18").times("sees it coming"), 1);
    }

    #[test]
    fn the_side_can_be_given_by_name_and_needs_shadows() {
        let named = ambush().set("sides[1].name", "Hill Folk").set("field.ambush", "hill-folk");
        assert_eq!(named.simulation().scenario().field["ambush"], "second");
        let in_the_open = ambush().set("field.terrain", json!([]));
        let in_the_open = in_the_open.set("sides[0].targeting", "spread").set("sides[1].targeting", "spread");
        assert_eq!(in_the_open.warnings(), ["no_ambush"]);
    }
}
