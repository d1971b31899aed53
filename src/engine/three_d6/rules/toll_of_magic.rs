use super::prelude::*;
use crate::engine::three_d6::plan::{FightPlan, Party};

pub fn rule() -> Rule {
    let text = "After each casting, whether or not it works, the caster rolls will against a base, plus the spell's \
                toll, plus its earlier castings in the fight. Falling short wounds it as a Toughness save would.";
    Rule::new("toll_of_magic", "Toll of Magic", MAGIC, Origin::Proposed, text)
        .era(era::MAGIC)
        .param(target_number("base", "Base TN", 8))
        .param(amount("per_casting", "Added per earlier casting", 1))
        .param(
            Field::decimal("caution", "Caution", 0.0..=10.0, 1.0)
                .help("How much a caster fears the toll's wounds, against 1 for any others that its side takes."),
        )
}

#[derive(Deserialize)]
pub struct Params {
    base: i32,
    per_casting: i32,
    caution: f64,
}

/// Its castings so far in this fight.
#[derive(Clone, Copy, Default, Hash)]
pub struct Castings(i32);

impl Params {
    fn tn(&self, toll: i32, earlier_castings: i32) -> i32 {
        self.base + toll + self.per_casting * earlier_castings
    }
}

impl FightPlan {
    /// The harm that a caster fears from one casting.
    pub fn harm_of_toll(&self, caster: Party<'_>, toll: i32, earlier_castings: i32) -> f64 {
        let rule = self.rules.toll_of_magic.as_ref().filter(|_| !caster.troop.tactics.include(Tactic::Reckless));
        rule.map_or(0.0, |rule| {
            let needed = rule.tn(toll, earlier_castings) - caster.troop.values.wil + caster.penalty;
            rule.caution * self.forecast.harm_of_toll(needed)
        })
    }
}

impl<P: Play> Fight<'_, P> {
    pub fn castings_of(&self, who: Who) -> i32 {
        self.extras[who].castings.0
    }

    pub fn pay_the_toll(&mut self, who: Who, toll: i32) {
        let Some(rule) = &self.plan.rules.toll_of_magic else { return };
        let tn = rule.tn(toll, self.castings_of(who));
        self.extras[who].castings.0 += 1;
        let (name, verdict) = (self.plan.name(who), self.test_will(Test::Toll, who, tn));
        if verdict.success {
            self.tell_under(who, Tone::Plain, format_args!("{name} bears the toll."));
            return;
        }
        let line = self.tell_under(who, Tone::Failure, format_args!("The toll is too much for {name}."));
        self.count(who, Counter::TollWounds);
        self.because_of(line, |fight| fight.wound(who, verdict.shortfall()));
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn it_rises_with_each_casting_and_wounds_like_a_toughness_save() {
        let mage = scene(json!({"spells": ["bolt"], "tactics": "reckless"}), dummy()).apart(2).rounds(3);
        let played = mage.play("3 9 | 3 10 | 3 7");
        assert_eq!((played.times("bears the toll"), played.marked(0)), (2, vec![0, 1, 0]));
    }
}
