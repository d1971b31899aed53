//! How the four rolls of an attack lead into each other.

use super::prelude::*;
use crate::engine::Problems;
use crate::engine::three_d6::fight::Rolled;

pub fn rule() -> Rule {
    let direction = || {
        let directions =
            [("over", "3d6 plus the bonus must reach the TN."), ("under", "3d6 must not pass the TN plus the bonus.")];
        Field::choice("direction", "Direction", &directions)
    };
    let shape = || {
        vec![
            direction(),
            Field::choice("ties", "A tie", &[("succeeds", ""), ("fails", "It counts as short by 1.")]),
            Field::ints("always_succeeds", "Always succeeds on", 3..=18).help("Natural results, such as 17, 18."),
            Field::ints("always_fails", "Always fails on", 3..=18).help("It counts as short by at least 1."),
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
            &[("rolled", "3d6 and the bonus."), ("flat", "The base and the bonus, with no roll.")],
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
        .param(Field::group("attack", "Attack check", shape()))
        .param(Field::group("defense", "Defense Save", save()))
        .param(Field::group("damage", "Damage check", damage))
        .param(Field::group("toughness", "Toughness save", save()))
}

#[derive(Deserialize)]
pub struct Params {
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
    always_succeeds: u32,
    always_fails: u32,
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
        self.automatic(natural).unwrap_or(margin >= self.least_margin)
    }

    #[inline(always)]
    pub fn automatic(self, natural: u8) -> Option<bool> {
        ((self.always_succeeds | self.always_fails) >> natural & 1 == 1)
            .then_some(self.always_succeeds >> natural & 1 == 1)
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
    fn needed(&self, earlier: Rolled, margin: i32) -> i32 {
        match self.tn {
            Source::Total => earlier.score,
            Source::Margin => self.shape.sign * self.base + margin,
            Source::Bonus => self.shape.sign * self.base + earlier.bonus,
        }
    }
}

impl Params {
    pub fn is_plain(&self) -> bool {
        [self.attack, self.defense.shape, self.toughness.shape] == [Shape::PLAIN; 3]
            && self.defense.tn == Source::Total
            && self.toughness.tn == Source::Total
            && self.damage.amount == Amount::Rolled
            && !self.damage.add_margin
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

    pub fn attack_force(&self, attack: Rolled, margin: i32) -> i32 {
        self.defense.needed(attack, margin)
    }

    pub(super) fn check(&self, problems: &mut Problems) {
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
    /// Makes a damage check as the chain says, and gives the score that the Toughness save must reach.
    pub fn damage_by_the_chain(&mut self, mut check: Check, attack_margin: i32) -> i32 {
        let chain = &self.plan.rules.chain;
        if chain.damage.add_margin {
            self.add(&mut check, "attack margin", attack_margin);
        }
        let base = chain.shape_of(Test::Damage).sign * chain.damage.base;
        let damage = if chain.damage.amount == Amount::Flat {
            self.apply_house_rules(&mut check);
            Rolled { natural: 0, bonus: check.bonus, score: base + check.bonus }
        } else {
            self.roll(check)
        };
        chain.toughness.needed(damage, damage.score - base)
    }
}
