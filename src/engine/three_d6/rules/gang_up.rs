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
    pub fn add_gang_up(&mut self, attack: &mut Check, target: Who) {
        let Some(rule) = &self.plan.rules.gang_up else { return };
        let allies = (self.extras[target].turn.melee_attackers - 1).max(0);
        self.add(attack, "gang up", (allies * rule.bonus).min(rule.most));
    }
}
