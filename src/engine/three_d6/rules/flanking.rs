use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A fighter whom several foes attack in melee takes a penalty to its Defense Saves.";
    Rule::new("flanking", "Flanking", MELEE, Origin::Named, text)
        .off()
        .param(Field::int("attackers", "Attackers needed", 2..=20, 3))
        .param(amount("penalty", "Penalty", 2))
}

#[derive(Deserialize)]
pub struct Params {
    attackers: i32,
    penalty: i32,
}

impl<P: Play> Fight<'_, P> {
    pub fn add_flanking(&mut self, save: &mut Check) {
        if let Some(rule) = &self.plan.rules.flanking
            && self.extras[save.who].turn.melee_attackers >= rule.attackers
        {
            self.add(save, "flanked", -rule.penalty);
        }
    }
}
