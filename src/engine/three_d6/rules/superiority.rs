use serde_json::json;

use super::prelude::*;
use crate::engine::Problems;

pub fn rule() -> Rule {
    let columns =
        vec![Field::decimal("ratio", "Ratio", 1.01..=100.0, 2.0), Field::int("modifier", "Modifier", 0..=50, 1)];
    let steps = [(1.5, 1), (2.0, 2), (3.0, 3), (4.0, 4), (5.0, 5), (10.0, 10)];
    let steps = steps.iter().map(|(ratio, modifier)| json!({"ratio": ratio, "modifier": modifier})).collect();
    let text = "The attack actions aimed at a defender are compared with its defense actions, and the larger count \
                over the smaller gives the highest step reached. Ours: failed checks count too, and the modifier is \
                applied once, to the Defense Save, in favour of whoever has more actions.";
    Rule::new("superiority", "Superiority", CORE, Origin::Published, text)
        .param(Field::table("steps", "Steps", columns, 0..=20, steps))
        .param(
            Field::int("multiplier", "Multiplier", 0..=10, 1)
                .help("2 reads it as a bonus for one side and a penalty for the other."),
        )
}

#[derive(Deserialize)]
pub struct Params {
    steps: Vec<Step>,
    multiplier: i32,
}

#[derive(Deserialize)]
struct Step {
    ratio: f64,
    modifier: i32,
}

impl Params {
    /// The modifier to a save with so many defense actions, by the number of attack actions, up to the last step.
    pub fn table(&self, defenses: u8) -> Box<[i32]> {
        let defenses = f64::from(defenses.max(1));
        let most_attacks = (self.steps.last().map_or(1.0, |step| step.ratio) * defenses).ceil() as u32;
        let modifier = |attacks: f64| {
            let ratio = attacks.max(defenses) / attacks.min(defenses);
            let step = self.steps.iter().rfind(|step| ratio >= step.ratio).map_or(0, |step| step.modifier);
            self.multiplier * if defenses > attacks { step } else { -step }
        };
        (0..=most_attacks).map(|attacks| modifier(attacks.max(1).into())).collect()
    }

    pub(super) fn check(&self, problems: &mut Problems) {
        for (index, pair) in self.steps.windows(2).enumerate().filter(|(_, pair)| pair[0].ratio >= pair[1].ratio) {
            let message = format!("The steps must rise. Enter more than {}.", pair[0].ratio);
            problems.add(format!("rules.superiority.steps[{}].ratio", index + 1), message);
        }
    }
}

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn add_superiority(&mut self, save: &mut Check) {
        let defender = &self.fighters[save.who];
        let table = match &self.plan.superiority[..] {
            by_defenses @ [_, ..] if P::RULES => &by_defenses[usize::from(self.actions(save.who).defenses)],
            _ => &defender.profile.superiority,
        };
        let modifier = table[(defender.attacks_faced as usize).min(table.len() - 1)];
        self.add(save, "superiority", modifier);
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn modifier(attacks: usize, defenses: usize, multiplier: i32) -> i32 {
        let defender = json!({"defense": 50, "actions": {"attacks": 0, "defenses": defenses}});
        let exchange = scene(json!({"count": attacks}), defender).set("rules.superiority.multiplier", multiplier);
        // Only the last attack succeeds: failed checks count too.
        exchange.play(&format!("{} 10, 10", "3 ".repeat(attacks - 1))).bonus("superiority").iter().sum()
    }

    #[test]
    fn each_step_favours_whoever_has_more_actions() {
        let steps = [
            (1, 1, 0),
            (4, 3, 0),
            (3, 2, 1),
            (5, 3, 1),
            (2, 1, 2),
            (5, 2, 2),
            (3, 1, 3),
            (4, 1, 4),
            (5, 1, 5),
            (7, 1, 5),
            (9, 1, 5),
            (10, 1, 10),
        ];
        for (more, fewer, step) in steps {
            assert_eq!((modifier(more, fewer, 1), modifier(fewer, more, 1)), (-step, step), "{more} to {fewer}");
        }
    }

    #[test]
    fn the_authors_other_examples_hold() {
        assert_eq!((modifier(12, 5, 1), modifier(25, 1, 1)), (-2, -10));
    }

    #[test]
    fn the_multiplier_doubles_it() {
        assert_eq!((modifier(3, 1, 2), modifier(2, 3, 2)), (-6, 2));
    }
}
