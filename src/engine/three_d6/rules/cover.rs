use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A side's cover adds to Defense Saves against ranged attacks, for its fighters who are where they \
                started and not engaged. Indirect weapons, such as grenades, ignore it.";
    Rule::new("cover", "Cover", MODERN, Origin::Proposed, text).era(era::MODERN).param(Field::bool(
        "everywhere",
        "It lasts after moving",
        false,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    everywhere: bool,
}

impl<P: Play> Fight<'_, P> {
    pub fn cover_of(&self, who: Who) -> i32 {
        let (extra, rule) = (&self.extras[who], self.plan.rules.cover.as_ref());
        let is_behind_it = rule.is_some_and(|rule| rule.everywhere || extra.advance == extra.troop.starting_advance);
        if is_behind_it && !self.is(who, Status::Engaged) { self.plan.sides[self.side_of(who)].cover } else { 0 }
    }

    #[inline(always)]
    pub fn add_cover(&mut self, save: &mut Check) {
        let cover = self.cover_of(save.who);
        if cover > 0 {
            self.count(save.who, Counter::SavesInCover);
            self.add(save, "cover", cover);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_helps_those_who_stay_put_except_against_grenades() {
        let dug_in = |shooter, foe| scene(shooter, foe).apart(2).set("sides[1].cover", 3);
        assert_eq!(dug_in(archer(), dummy()).play("12, 18").bonus("cover"), [3]);
        assert!(dug_in(archer(), json!({})).play("12, 18").bonus("cover").is_empty());
        assert!(dug_in(json!({"weapon": "grenade"}), dummy()).play("12, 18").bonus("cover").is_empty());
    }
}
