//! How the four rolls of an attack lead into each other.

use super::prelude::*;
use crate::engine::dice::{DiceSum, Pool};
use crate::engine::three_d6::fight::Rolled;
use crate::engine::{Problems, Ruleset};

pub fn rule() -> Rule {
    let direction = || {
        let directions = [
            ("over", "The dice plus the bonus must reach the TN."),
            ("under", "The dice must not pass the TN plus the bonus."),
        ];
        Field::choice("direction", "Direction", &directions)
    };
    let shape = || {
        vec![
            direction(),
            Field::choice("ties", "A tie", &[("succeeds", ""), ("fails", "It counts as short by 1.")]),
            Field::ints("always_succeeds", "Always succeeds on", 1..=Pool::HIGHEST_RESULT.into())
                .help("Natural results, such as 17, 18."),
            Field::ints("always_fails", "Always fails on", 1..=Pool::HIGHEST_RESULT.into())
                .help("It counts as short by at least 1."),
        ]
    };
    let save = || {
        let sources = [
            ("total", "The earlier roll's total."),
            ("margin", "The base, made harder by the earlier roll's margin."),
            ("bonus", "The base, made harder by the attacker's bonus."),
        ];
        [shape(), vec![Field::choice("tn", "Its TN", &sources), Field::int("base", "Base", -50..=100, 10)]].concat()
    };
    let damage = vec![
        Field::choice(
            "amount",
            "Amount",
            &[("rolled", "The dice and the bonus."), ("flat", "The base and the bonus, with no roll.")],
        ),
        Field::bool("add_margin", "Add the attack's margin", false),
        direction().help("Only for rolled damage. It has no TN, so it neither succeeds nor fails."),
        Field::int("base", "Base", -50..=100, 10)
            .help("It stands in for the dice of flat damage. A margin counts from it."),
    ];
    let text = "The author states the four rolls; how they chain is ours. An attack check that succeeds sets the TN \
                of the Defense Save. If that fails, the damage check sets the TN of the Toughness save. Each goes \
                over, wins ties, and never succeeds or fails automatically. Other rolls always go over.";
    Rule::new("chain", "The chain of rolls", CORE, Origin::Assumed, text)
        .always_on()
.param(Field::dice("dice", "Dice", Pool::THREE_D6.as_sum()).help("Of every check and save, such as 2d10. Advantage and disadvantage roll one die more, and drop the worst or the best."))
        .param(Field::group("attack", "Attack check", shape()))
        .param(Field::group("defense", "Defense Save", save()))
        .param(Field::group("damage", "Damage check", damage))
        .param(Field::group("toughness", "Toughness save", save()))
}

#[derive(Deserialize)]
pub struct Params {
    pub dice: Pool,
    attack: Shape,
    defense: Save,
    damage: Damage,
    toughness: Save,
}

/// When a roll succeeds.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(from = "WrittenShape")]
pub struct Shape {
    /// 1 for a roll that goes over, -1 for under.
    pub sign: i32,
    least_margin: i32,
    /// A bit for each natural result.
    always_succeeds: u128,
    always_fails: u128,
}

#[derive(Deserialize)]
struct WrittenShape {
    direction: Direction,
    ties: String,
    always_succeeds: Vec<u8>,
    always_fails: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Over = 1,
    Under = -1,
}

#[derive(Deserialize)]
struct Save {
    #[serde(flatten)]
    shape: Shape,
    tn: Source,
    base: i32,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Total,
    Margin,
    Bonus,
}

#[derive(Deserialize)]
struct Damage {
    amount: Amount,
    add_margin: bool,
    direction: Direction,
    base: i32,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Amount {
    Rolled,
    Flat,
}

impl From<WrittenShape> for Shape {
    fn from(written: WrittenShape) -> Self {
        let bits = |naturals: &[u8]| naturals.iter().fold(0, |bits, natural| bits | 1 << natural);
        Self {
            sign: written.direction as i32,
            least_margin: i32::from(written.ties == "fails"),
            always_succeeds: bits(&written.always_succeeds),
            always_fails: bits(&written.always_fails),
        }
    }
}

impl Shape {
    pub const PLAIN: Self = Self { sign: 1, least_margin: 0, always_succeeds: 0, always_fails: 0 };

    #[inline(always)]
    pub fn succeeds(self, natural: u8, margin: i32) -> bool {
        if self.always_succeeds | self.always_fails == 0 {
            return margin >= self.least_margin;
        }
        // Dice are unpredictable, so this has no branch on them.
        let is_among = |naturals: u128| naturals >> natural & 1 == 1;
        is_among(self.always_succeeds) | (!is_among(self.always_fails) & (margin >= self.least_margin))
    }

    pub fn automatic(self, natural: u8) -> Option<bool> {
        ((self.always_succeeds | self.always_fails) >> natural & 1 == 1).then(|| self.succeeds(natural, 0))
    }

    pub fn describe(self, tn: i32) -> String {
        match (self.sign, self.least_margin) {
            (1, 0) => format!("against {tn}"),
            (1, _) => format!("needing over {tn}"),
            (_, 0) => format!("needing {tn} or under"),
            _ => format!("needing under {tn}"),
        }
    }
}

impl Save {
    /// The score that this save must reach after an earlier roll.
    #[inline(always)]
    fn needed(&self, earlier: Rolled, margin: i32) -> i32 {
        match self.tn {
            Source::Total => earlier.score,
            Source::Margin => self.shape.sign * self.base + margin,
            Source::Bonus => self.shape.sign * self.base + earlier.bonus,
        }
    }
}

impl Params {
    pub fn adds_margin(&self) -> bool {
        self.damage.add_margin
    }

    pub fn rolls_damage(&self) -> bool {
        self.damage.amount == Amount::Rolled
    }

    /// The score that the Toughness save must reach after a damage check with no bonus.
    pub fn needed_after_damage(&self, natural: u8) -> i32 {
        let sign = self.shape_of(Test::Damage).sign;
        let score = sign * if self.rolls_damage() { natural.into() } else { self.damage.base };
        self.toughness.needed(Rolled { natural, bonus: 0, score }, score - sign * self.damage.base)
    }

    pub fn is_plain(&self) -> bool {
        [self.attack, self.defense.shape, self.toughness.shape] == [Shape::PLAIN; 3]
            && self.defense.tn == Source::Total
            && self.toughness.tn == Source::Total
            && self.damage.amount == Amount::Rolled
            && !self.damage.add_margin
            && self.dice == Pool::THREE_D6
    }

    #[inline(always)]
    pub fn shape_of(&self, test: Test) -> Shape {
        match test {
            Test::Attack => self.attack,
            Test::Defense => self.defense.shape,
            Test::Damage if self.damage.amount == Amount::Flat => self.toughness.shape,
            Test::Damage => Shape { sign: self.damage.direction as i32, ..Shape::PLAIN },
            Test::Toughness => self.toughness.shape,
            _ => Shape::PLAIN,
        }
    }

    #[inline(always)]
    pub fn attack_force(&self, attack: Rolled, margin: i32) -> i32 {
        self.defense.needed(attack, margin)
    }

    pub(super) fn check(&self, ruleset: &Ruleset, problems: &mut Problems) {
        if ruleset.rules().get("chain").and_then(|chain| Pool::of(DiceSum::of(chain.get("dice")?))).is_none() {
            let (dice, result) = (Pool::MOST_DICE, Pool::HIGHEST_RESULT);
            let message = format!(
                "Enter up to {dice} dice of one kind that show at most {result} together, such as 2d10 or 1d20."
            );
            problems.add("rules.chain.dice", message);
        }
        for (key, save, earlier) in
            [("defense", &self.defense, Test::Attack), ("toughness", &self.toughness, Test::Damage)]
        {
            if save.tn == Source::Total && save.shape.sign != self.shape_of(earlier).sign {
                let message = "A total cannot be the TN of a roll that goes the other way. Give both rolls the same \
                               direction, or choose margin or bonus.";
                problems.add(format!("rules.chain.{key}.tn"), message);
            }
        }
        for (key, shape) in
            [("attack", self.attack), ("defense", self.defense.shape), ("toughness", self.toughness.shape)]
        {
            if shape.always_succeeds & shape.always_fails != 0 {
                let natural = (shape.always_succeeds & shape.always_fails).trailing_zeros();
                problems.add(
                    format!("rules.chain.{key}.always_fails"),
                    format!("{natural} also always succeeds. Keep it in one list."),
                );
            }
        }
    }
}

impl<P: Play> Fight<'_, P> {
    /// Makes a damage check as the chain says, and gives it with the score that the Toughness save must reach.
    #[inline(always)]
    pub fn damage_by_the_chain(&mut self, mut check: Check, attack_margin: i32) -> (Rolled, i32) {
        let chain = &self.plan.rules.chain;
        if chain.damage.add_margin {
            self.add(&mut check, "attack margin", attack_margin);
        }
        let base = chain.shape_of(Test::Damage).sign * chain.damage.base;
        let damage = if chain.damage.amount == Amount::Flat {
            self.take_flat(check.field_by_field(), base).field_by_field()
        } else {
            self.roll(check)
        };
        (damage, chain.toughness.needed(damage, damage.score - base))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_roll_that_goes_under_succeeds_up_to_the_tn_plus_its_bonus() {
        let under = json!({"attack": {"direction": "under"}, "defense": {"direction": "under"}});
        let attack = scene(json!({"melee": 2}), dummy()).set("rules.chain", under);
        assert_eq!(attack.play("13").times("fails"), 1);
        assert_eq!(attack.play("12, 10").times("B defends"), 1);
        assert_eq!(attack.play("12, 11, 3 18").times("B fails to defend"), 1);
    }

    #[test]
    fn the_log_of_a_roll_that_goes_under_adds_the_bonuses_to_what_is_needed() {
        let under = json!({"attack": {"direction": "under"}, "defense": {"direction": "under"}});
        let attack = scene(json!({"melee": 4}), dummy()).set("rules.chain", under).set("house_rules.mud.amount", -1);
        let played = attack.play("14");
        let roll = played.0.rounds[0].lines[0].roll.as_ref().unwrap();
        assert_eq!((roll.total, roll.against.as_deref()), (14, Some("needing 13 or under")));
        assert_eq!((played.bonus("attack"), played.bonus("Mud")), (vec![4], vec![-1]));
    }

    #[test]
    fn other_dice_are_those_of_every_roll_and_advantage_adds_one() {
        let duel =
            scene(json!({}), dummy()).set("rules.chain.dice", "1d20").set("house_rules.luck.effect", "advantage");
        let played = duel.play("20+, 1, 1 20");
        let dice = played.0.rounds[0]
            .lines
            .iter()
            .flat_map(|line| &line.roll)
            .map(|roll| (roll.dice.len(), roll.dice[0].sides));
        assert_eq!(dice.collect::<Vec<_>>(), [(2, 20), (1, 20), (1, 20), (1, 20)]);
    }

    #[test]
    fn advantage_keeps_the_lowest_dice_of_a_roll_that_goes_under() {
        let under = json!({"attack": {"direction": "under"}, "defense": {"direction": "under"}});
        let lucky =
            scene(json!({}), with(dummy(), &json!({"luck": 1}))).set("rules.chain", under).set("rules.luck", true);
        assert_eq!(lucky.play("10, 5-").times("B defends"), 1);
    }

    #[test]
    fn ties_and_natural_results_can_be_set_for_each_roll() {
        let attack = scene(json!({}), dummy());
        assert_eq!(attack.set("rules.chain.attack.ties", "fails").play("10").times("fails"), 1);
        assert_eq!(attack.set("rules.chain.attack.always_succeeds", "3, 4").play("4, 18").times("on target"), 1);
        assert_eq!(attack.set("rules.chain.toughness.ties", "fails").play("10, 3, 12 12").marked(1), [1, 0, 0]);
        assert_eq!(attack.set("rules.chain.toughness.always_fails", 18).play("10, 3, 3 18").marked(1), [1, 0, 0]);
    }

    #[test]
    fn a_saves_tn_can_be_a_base_plus_the_margin_or_the_bonus() {
        let attack = scene(json!({"melee": 2}), dummy()).set("rules.chain.defense.base", 8);
        for (source, tn) in [("margin", 13), ("bonus", 10)] {
            let attack = attack.set("rules.chain.defense.tn", source);
            assert_eq!(attack.play(&format!("13, {tn}")).times("B defends"), 1);
            assert_eq!(attack.play(&format!("13, {}, 3 18", tn - 1)).times("B fails to defend"), 1);
        }
    }

    #[test]
    fn damage_can_be_flat_and_raised_by_the_attacks_margin() {
        let flat = scene(json!({"str": 2}), dummy()).set("rules.chain.damage.amount", "flat");
        assert_eq!(flat.play("14, 3, 11").times("falls short by 1 "), 1);
        assert_eq!(flat.set("rules.chain.damage.add_margin", true).play("14, 3, 11").times("falls short by 5 "), 1);
    }

    #[test]
    fn a_total_cannot_be_the_tn_of_a_roll_that_goes_the_other_way() {
        let mixed = scene(json!({}), json!({})).set("rules.chain.attack.direction", "under");
        assert!(mixed.faults().starts_with("rules.chain.defense.tn: "));
    }

    /// By hand, from the 216 falls of 3d6. The attack needs 12 or under: 160 falls. The save needs 10 + 1 - 2 = 9 or
    /// under, so 135 fail. Flat damage of 3 leaves a Toughness save of 10 + 1 - 3 = 8 or under; of the results above
    /// that, 9-10 are 52 falls, 11-12 are 52, 13-14 are 36, 15-16 are 16 and 17-18 are 4.
    #[test]
    fn a_roll_under_game_with_flat_damage_and_four_levels_has_the_odds_worked_out_by_hand() {
        let level = |name, short_by| json!({"name": name, "short_by": short_by, "boxes": 1});
        let game = scene(json!({"melee": 2, "str": 3}), json!({"defense": 1, "end": 1}))
            .set(
                "rules.core",
                json!({"levels": [level("a", 1), level("b", 3), level("c", 5), level("d", 7)], "out_short_by": 9}),
            )
            .set(
                "rules.chain",
                json!({
                    "attack": {"direction": "under"},
                    "defense": {"direction": "under", "tn": "bonus"},
                    "damage": {"amount": "flat"},
                    "toughness": {"direction": "under"},
                }),
            );
        let odds = game.simulation().attack_odds(crate::engine::scenario::GroupId { side: 0, index: 0 }, 0).unwrap();
        let hits = 160.0 / 216.0 * 135.0 / 216.0;
        let by_hand = [56.0, 52.0, 52.0, 36.0, 16.0, 4.0].map(|falls| hits * falls / 216.0);
        assert_eq!(odds["results"].rows.len(), 7);
        for (row, by_hand) in odds["results"].rows.iter().zip([1.0 - hits].into_iter().chain(by_hand)) {
            assert!((row[1].value().unwrap() - by_hand).abs() < 1e-12, "{row:?} is not {by_hand}");
        }
    }
}
