//! One roll of the dice: its modifiers, its advantage, and whether it succeeds.
//!
//! A designer can make a roll go under instead of over, so results are compared as *scores*, in which more is always
//! better: `natural + bonus` for a roll that goes over, and `bonus - natural` for one that goes under.

use serde::Deserialize;

use super::showing::show_needed;
use super::{Fight, Hit, Manner, Play, Who};
use crate::engine::dice::{Dice, Edge, Pool, Throw};
use crate::engine::fight::Telling;
use crate::engine::log::LoggedDie;
use crate::engine::three_d6::plan::Sum;
use crate::engine::three_d6::rules::chain::Shape;
use crate::engine::three_d6::spec::ROLL_KINDS;
use crate::engine::three_d6::written::{Live, place};

const OTHER: usize = ROLL_KINDS.len() - 1;

/// By [`Test`]. The first four are the game's four kinds of roll.
pub const TESTS: &[(&str, &str)] = &[
    ("attack", "Attack checks and castings. All of a round's are rolled before its first Defense Save."),
    ("defense", "Defense Saves."),
    ("damage", "Damage checks."),
    ("toughness", "Toughness saves."),
    ("initiative", "A side's initiative, by its quickest fighter."),
    ("morale", "Morale checks, and those against volleys and suppression."),
    ("maneuver", "Maneuver checks, on foot or mounted."),
    ("stealth", "An ambush, by its least stealthy fighter."),
    ("perception", "Noticing an ambush."),
    ("toll", "The Toll of Magic."),
    ("recovery", "Saves to end a lasting condition."),
    ("riding", "Staying in the saddle."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u16)]
pub enum Test {
    Attack,
    Defense,
    Damage,
    Toughness,
    Initiative,
    Morale,
    Maneuver,
    Stealth,
    Perception,
    Toll,
    Recovery,
    Riding,
}

/// A roll about to be made. Whatever borrows one is inlined, so that it stays in registers: copying it through
/// memory just after its fields were written stalls the processor. Padding would force such a copy, so [`Test`] and
/// [`Manner`] are wide enough to leave none.
#[derive(Clone, Copy)]
pub struct Check {
    pub test: Test,
    pub who: Who,
    pub foe: Option<Who>,
    pub manner: Option<Manner>,
    /// For a roll that follows an attack, by when the attacker's aim is spent.
    pub was_aimed: Option<bool>,
    pub bonus: i32,
    pub has_advantage: bool,
    pub has_disadvantage: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Rolled {
    pub natural: u8,
    pub bonus: i32,
    pub score: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub roll: Rolled,
    pub success: bool,
    /// The score less what was needed.
    pub margin: i32,
}

impl Test {
    pub const ALL: [Self; TESTS.len()] = {
        use Test::*;
        [Attack, Defense, Damage, Toughness, Initiative, Morale, Maneuver, Stealth, Perception, Toll, Recovery, Riding]
    };

    /// Whether it has a number to reach.
    pub fn is_judged(self) -> bool {
        !matches!(self, Self::Damage | Self::Initiative | Self::Stealth)
    }

    /// How many of an attack's values a rule can read at this roll.
    pub fn values_known(self) -> usize {
        match self {
            Self::Defense => place::DEFENSE,
            Self::Damage => place::DAMAGE,
            Self::Toughness => place::TOUGHNESS,
            _ => place::OF_THE_ATTEMPT,
        }
    }
}

impl Check {
    #[inline(always)]
    pub fn new(test: Test, who: Who) -> Self {
        Self {
            test,
            who,
            foe: None,
            manner: None,
            was_aimed: None,
            bonus: 0,
            has_advantage: false,
            has_disadvantage: false,
        }
    }

    #[inline(always)]
    pub fn against(self, foe: Who, manner: Manner) -> Self {
        Self { foe: Some(foe), manner: Some(manner), ..self }
    }

    /// A copy that leaves this one in registers, as for [`Rolled`].
    #[inline(always)]
    pub fn field_by_field(&self) -> Self {
        let Self { test, who, foe, manner, was_aimed, bonus, has_advantage, has_disadvantage } = *self;
        Self { test, who, foe, manner, was_aimed, bonus, has_advantage, has_disadvantage }
    }

    /// A damage check or a save that follows from an attack.
    #[inline(always)]
    pub fn after(self, hit: Hit<'_>) -> Self {
        let foe = if self.test == Test::Damage { hit.target } else { hit.attacker };
        Self { was_aimed: Some(hit.was_aimed), ..self.against(foe, hit.strike.manner) }
    }
}

impl Rolled {
    /// A copy that stays in registers. A plain one goes through memory with its padding, which stalls the processor.
    #[inline(always)]
    pub fn field_by_field(&self) -> Self {
        Self { natural: self.natural, bonus: self.bonus, score: self.score }
    }
}

impl Verdict {
    #[inline(always)]
    pub fn field_by_field(&self) -> Self {
        Self { roll: self.roll.field_by_field(), success: self.success, margin: self.margin }
    }

    /// 0 for a success. A lost tie or an automatic failure falls short by at least 1.
    #[inline(always)]
    pub fn shortfall(self) -> i32 {
        std::hint::select_unpredictable(self.success, 0, (-self.margin).max(1))
    }
}

impl<P: Play> Fight<'_, P> {
    /// A check with the number from the fighter's sheet.
    #[inline(always)]
    pub fn check(&mut self, test: Test, who: Who, name: &str, bonus: i32) -> Check {
        let mut check = Check::new(test, who);
        self.add(&mut check, name, bonus);
        check
    }

    #[inline(always)]
    pub fn add(&mut self, check: &mut Check, name: &str, value: i32) {
        check.bonus += value;
        if let Some(narrator) = self.narrator() {
            narrator.modifier(name, value);
        }
    }

    #[inline(always)]
    pub fn add_sum(&mut self, check: &mut Check, sum: &Sum, live: Option<Live>) {
        let base = live.map_or(sum.base, |live| self.live(check.who, live, sum.base));
        self.add(check, sum.name, base);
        self.add(check, "heavy draw", sum.total - sum.base);
    }

    /// A check with a number of the fighter's that rules may have changed from the usual.
    #[inline(always)]
    pub fn live_check(&mut self, test: Test, who: Who, name: &str, live: Live, usual: i32) -> Check {
        let bonus = self.live(who, live, usual);
        self.check(test, who, name, bonus)
    }

    /// Gives advantage if `good`, else disadvantage. Neither stacks, and they cancel.
    #[inline(always)]
    pub fn favour(&mut self, check: &mut Check, good: bool, source: &str) {
        check.has_advantage |= good;
        check.has_disadvantage |= !good;
        if let Some(narrator) = self.narrator() {
            narrator.remark(format!("{} from {source}", if good { "advantage" } else { "disadvantage" }));
        }
    }

    #[inline(always)]
    pub fn shape_of(&self, test: Test) -> Shape {
        if P::FULL { self.plan.rules.chain.shape_of(test) } else { Shape::PLAIN }
    }

    /// Rolls against a target number.
    #[inline(always)]
    pub fn roll_against(&mut self, check: Check, tn: i32) -> Verdict {
        self.roll_to_reach(check, self.shape_of(check.test).sign * tn)
    }

    /// Rolls against a score.
    #[inline(always)]
    pub fn roll_to_reach(&mut self, check: Check, needed: i32) -> Verdict {
        let verdict = self.make(check, Some(needed));
        self.tell_needed(check.test, verdict.roll, needed);
        verdict
    }

    /// Rolls with nothing to reach.
    #[inline(always)]
    pub fn roll(&mut self, check: Check) -> Rolled {
        self.make(check, None).roll
    }

    /// A check with a flat score in place of its dice. Only written rules bear on it.
    pub fn take_flat(&mut self, mut check: Check, score: i32) -> Rolled {
        self.before_roll(&mut check);
        self.moment.throw = Default::default();
        let roll = Rolled { natural: 0, bonus: check.bonus, score: score + check.bonus };
        self.after_roll(check, self.verdict_on(check.test, roll, None), None).roll
    }

    /// Rolls with all that bears on every roll of a fighter's.
    #[inline(always)]
    fn make(&mut self, mut check: Check, needed: Option<i32>) -> Verdict {
        self.add_injury_penalty(&mut check);
        let hooks = &self.fighters[check.who].hooks;
        if hooks.meet(check.test) {
            std::hint::cold_path();
            if P::RULES && hooks.are_played_at(check.test) {
                self.before_roll(&mut check);
                self.before_any_roll(&mut check);
                let roll = self.throw_for_rules(check);
                return self.after_roll(check, self.verdict_on(check.test, roll, needed), needed);
            }
            self.add_constant(&mut check);
        }
        let roll = self.throw(check);
        self.verdict_on(check.test, roll, needed)
    }

    /// Rolls the check just as it is.
    #[inline(always)]
    pub fn throw(&mut self, check: Check) -> Rolled {
        self.throw_dice(check).0
    }

    /// The same, keeping the faces for rules to read.
    #[inline(always)]
    pub(super) fn throw_for_rules(&mut self, check: Check) -> Rolled {
        let (roll, throw) = self.throw_dice(check);
        self.moment.throw = throw;
        roll
    }

    #[inline(always)]
    fn throw_dice(&mut self, check: Check) -> (Rolled, Throw) {
        let sign = self.shape_of(check.test).sign;
        let pool = if P::FULL { self.plan.rules.chain.dice } else { Pool::THREE_D6 };
        let throw = if check.has_advantage == check.has_disadvantage {
            self.arena.dice.pool(pool, Edge::Plain)
        } else {
            self.arena.dice.pool(pool, if check.has_advantage == (sign > 0) { Edge::Highest } else { Edge::Lowest })
        };
        let kind = (check.test as usize).min(OTHER);
        self.rolls[kind] += 1;
        if let Some(narrator) = self.narrator() {
            let die = |(face, dropped)| LoggedDie { sides: pool.sides, face, dropped };
            narrator.rolled(ROLL_KINDS[kind].0, pool.faces(throw).map(die).collect(), throw.natural.into());
        }
        let score = sign * i32::from(throw.natural) + check.bonus;
        (Rolled { natural: throw.natural, bonus: check.bonus, score }, throw)
    }

    #[inline(always)]
    pub fn judge(&mut self, test: Test, roll: Rolled, needed: i32) -> Verdict {
        self.tell_needed(test, roll, needed);
        self.verdict_on(test, roll, Some(needed))
    }

    #[inline(always)]
    pub(super) fn verdict_on(&self, test: Test, roll: Rolled, needed: Option<i32>) -> Verdict {
        let Some(needed) = needed else { return Verdict { roll, success: true, margin: 0 } };
        let margin = roll.score - needed;
        Verdict { roll, success: self.shape_of(test).succeeds(roll.natural, margin), margin }
    }

    #[inline(always)]
    fn tell_needed(&mut self, test: Test, roll: Rolled, needed: i32) {
        let shape = self.shape_of(test);
        if let Some(shown) = self.narrator().and_then(|narrator| narrator.roll().as_mut()) {
            show_needed(shown, shape, roll.natural, needed);
        }
    }

    /// Rolls one die at the table.
    pub fn roll_die(&mut self, sides: u32) -> u32 {
        let face = self.arena.dice.die(sides);
        self.rolls[OTHER] += 1;
        if let Some(narrator) = self.narrator() {
            narrator.rolled(ROLL_KINDS[OTHER].0, vec![LoggedDie { sides, face, dropped: false }], face as i32);
        }
        face
    }

    /// A check of the fighter's will.
    pub fn test_will(&mut self, test: Test, who: Who, tn: i32) -> Verdict {
        let mut check = self.live_check(test, who, "will", Live::Will, self.extras[who].troop.values.wil);
        self.add_heroic_morale(&mut check);
        self.roll_against(check, tn)
    }
}
