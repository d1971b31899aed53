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
        if self.sides[1 - side].has_spotter {
            return self.tell_of_side(side, format_args!("is seen by the spotter drone, and its ambush fails."));
        }
        let stealth = |who: Who| self.extras[who].troop.values.dex + self.extras[who].troop.values.stealth;
        let Some((loudest, stealth)) = self.members(side).map(|who| (who, stealth(who))).min_by_key(|it| it.1) else {
            return;
        };
        let mut check = self.check(Test::Stealth, loudest, "dexterity and stealth", stealth);
        self.add(&mut check, "ambush", rule.stealth_bonus);
        let hidden = self.roll(check).score;
        self.tell_of_side(side, format_args!("lies in ambush."));
        self.each(self.places_of(1 - side), |fight, who| {
            let check = fight.check(Test::Perception, who, "perception", fight.extras[who].troop.values.per);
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
