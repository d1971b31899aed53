use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A melee attack check gets a bonus for each other fighter in melee on the same target, up to a limit.";
    Rule::new("gang_up", "Gang up", MELEE, Origin::Named, text)
        .off()
        .param(amount("bonus", "Bonus per ally", 1))
        .param(amount("most", "Highest bonus", 3))
}

#[derive(Deserialize)]
pub struct Params {
    bonus: i32,
    most: i32,
}

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn add_gang_up(&mut self, attack: &mut Check, target: Who) {
        let Some(rule) = &self.plan.rules.gang_up else { return };
        // One who began the round casting is not among the attackers.
        let itself = i32::from(!self.extras[attack.who].turn.casts);
        let allies = (self.extras[target].turn.melee_attackers - itself).max(0);
        self.add(attack, "gang up", (allies * rule.bonus).min(rule.most));
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn each_attacker_beyond_the_first_adds_one_up_to_three() {
        for (count, bonus) in [(2, 1), (4, 3), (6, 3)] {
            let played = scene(json!({"count": count}), dummy()).set("rules.gang_up", true).play(&"3 ".repeat(count));
            assert_eq!(played.bonus("gang up"), vec![bonus; count]);
        }
    }

    #[test]
    fn shooters_neither_give_nor_get_it() {
        let mixed = scene(json!([{}, archer()]), dummy()).set("rules.gang_up", true).set("rules.friendly_fire", false);
        assert!(mixed.play("3 3").bonus("gang up").is_empty());
    }
}
