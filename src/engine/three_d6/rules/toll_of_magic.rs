use super::prelude::*;

pub fn rule() -> Rule {
    let text = "After each casting, whether or not it works, the caster rolls will against a base, plus the spell's \
                toll, plus its earlier castings in the fight. Falling short wounds it as a Toughness save would.";
    Rule::new("toll_of_magic", "Toll of Magic", MAGIC, Origin::Proposed, text)
        .era(era::MAGIC)
        .param(target_number("base", "Base TN", 8))
        .param(amount("per_casting", "Added per earlier casting", 1))
        .param(
            Field::decimal("caution", "Caution", 0.0..=10.0, 1.0)
                .help("How much a caster fears its own wounds, against 1 for a foe's."),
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

impl<P: Play> Fight<'_, P> {
    /// The TN that the next casting brings, and the caster's caution.
    pub fn toll_ahead(&self, who: Who, toll: i32) -> Option<(i32, f64)> {
        let rule = self.plan.rules.toll_of_magic.as_ref()?;
        Some((rule.base + toll + rule.per_casting * self.extras[who].castings.0, rule.caution))
    }

    pub fn pay_the_toll(&mut self, who: Who, toll: i32) {
        let Some((tn, _)) = self.toll_ahead(who, toll) else { return };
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
