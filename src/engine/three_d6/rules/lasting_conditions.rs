//! Conditions that last for some rounds or until a save. Spells, weapons, wards and suppression all use them.

use super::prelude::*;
use crate::engine::names::counted;
use crate::engine::three_d6::plan::{FightPlan, Party, Strike};

/// What a round is worth against the one before, as the fight may be over by then.
const WORTH_OF_THE_NEXT_ROUND: f64 = 0.6;
/// The rounds that a fighter counts on from something that lasts until a save.
const LIKELY_ROUNDS: u8 = 3;
/// Against 1 for putting it out of the whole fight.
const WORTH_OF_A_FOES_ROUND: f64 = 0.2;
/// The share of its harm that an attack loses to each point of penalty.
const HARM_LOST_TO_A_POINT: f64 = 0.12;
const UNTIL_SAVED: u8 = u8::MAX;
const CONDITIONS: [Condition; 5] =
    [Condition::Held, Condition::Frightened, Condition::Burning, Condition::Warded, Condition::Suppressed];

pub fn rule() -> Rule {
    let text = "A hit that inflicts a condition does so from the next round, for its duration or until a save of \
                will at the end of a round ends it. The held cannot move or attack, and defend badly. The frightened \
                attack badly and do not advance. The burning make a Toughness save at the end of each round.";
    Rule::new("lasting_conditions", "Lasting conditions", MAGIC, Origin::Proposed, text)
        .era(era::MAGIC)
        .param(target_number("recovery_tn", "TN to end one", 12))
        .param(amount("held_penalty", "Penalty to defend when held", 2))
        .param(amount("frightened_penalty", "Penalty to attack when frightened", 2))
        .param(
            target_number("burning_tn", "TN of burning", 13)
                .help("If Toughness saves go under, it is mirrored to be as hard: 13 becomes 8."),
        )
}

#[derive(Deserialize)]
pub struct Params {
    recovery_tn: i32,
    held_penalty: i32,
    frightened_penalty: i32,
    burning_tn: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Held,
    Frightened,
    Burning,
    Warded,
    Suppressed,
}

/// Rounds by [`Condition`].
#[derive(Clone, Copy, Default, Hash)]
pub struct Timers {
    left: [u8; CONDITIONS.len()],
    /// What starts when this round ends.
    incoming: [u8; CONDITIONS.len()],
    /// The foe who gets the credit for what burning does.
    kindled_by: Option<Who>,
}

impl Condition {
    /// Those that a weapon or a spell can inflict.
    pub const INFLICTED: &[(&str, &str)] = &[
        ("held", "It cannot move or attack, and defends badly."),
        ("frightened", "It attacks badly, and does not advance."),
        ("burning", "It makes a Toughness save at the end of each round."),
    ];

    fn status(self) -> Status {
        [Status::Held, Status::Frightened, Status::Burning, Status::Warded, Status::Suppressed][self as usize]
    }
}

impl Timers {
    /// None lasts until a save.
    pub fn start_next_round(&mut self, condition: Condition, duration: Option<u8>) {
        let incoming = &mut self.incoming[condition as usize];
        *incoming = duration.unwrap_or(UNTIL_SAVED).max(*incoming);
    }
}

/// What something that lasts is worth, in rounds like this one, if it does nothing in its first `idle` rounds.
pub fn worth_of_rounds(idle: u32, duration: Option<u8>) -> f64 {
    let worths = std::iter::successors(Some(1.0), |worth| Some(worth * WORTH_OF_THE_NEXT_ROUND));
    worths.take(duration.unwrap_or(LIKELY_ROUNDS).into()).skip(idle as usize).sum()
}

impl FightPlan {
    /// The harm that a strike's condition does to a foe, or that does as much good.
    pub fn worth_of_condition(&self, strike: &Strike, foe: Party<'_>) -> f64 {
        let Some((condition, rule)) = strike.payload.inflicts.zip(self.rules.lasting_conditions.as_ref()) else {
            return 0.0;
        };
        let a_round = match condition {
            Condition::Held => WORTH_OF_A_FOES_ROUND,
            Condition::Burning => {
                self.forecast.harm_of_save(rule.burning_needs(&self.rules) - foe.profile.toughness[0] + foe.penalty)
            }
            _ => WORTH_OF_A_FOES_ROUND * (f64::from(rule.frightened_penalty) * HARM_LOST_TO_A_POINT).min(1.0),
        };
        a_round * WORTH_OF_THE_NEXT_ROUND * worth_of_rounds(0, strike.payload.duration)
    }
}

impl Params {
    /// Going under, the save needs the result that is as hard to get.
    fn burning_needs(&self, rules: &Rules) -> i32 {
        self.burning_tn - if rules.chain.shape_of(Test::Toughness).sign < 0 { rules.chain.dice.mirror() } else { 0 }
    }
}

/// The power of its last ward.
#[derive(Clone, Copy, Default, Hash)]
pub struct Ward(i32);

impl<'p, P: Play> Fight<'p, P> {
    /// Whether inflicting it would be anything new.
    pub fn could_inflict(&self, who: Who, condition: Condition) -> bool {
        self.plan.rules.lasting_conditions.is_some() && self.extras[who].conditions.left[condition as usize] <= 1
    }

    #[inline(always)]
    pub fn inflict_condition(&mut self, hit: Hit<'p>) {
        let payload = hit.strike.payload;
        let Some(condition) = payload.inflicts.filter(|_| self.plan.rules.lasting_conditions.is_some()) else { return };
        self.extras[hit.target].conditions.start_next_round(condition, payload.duration);
        if condition == Condition::Burning {
            self.extras[hit.target].conditions.kindled_by = (!hit.is_stray).then_some(hit.attacker);
        }
        self.count(hit.attacker, Counter::ConditionsInflicted);
        let length = std::fmt::from_fn(|out| match payload.duration {
            Some(rounds) => write!(out, "for {}", counted(rounds, "round")),
            None => write!(out, "until it saves"),
        });
        self.tell_under(
            (hit.target, hit.attacker),
            Tone::Harm,
            format_args!("{} is {} {length}.", self.plan.name(hit.target), condition.status().key()),
        );
    }

    pub fn raise_ward(&mut self, who: Who, power: i32, duration: Option<u8>) {
        self.extras[who].conditions.left[Condition::Warded as usize] = duration.unwrap_or(UNTIL_SAVED);
        self.extras[who].ward.0 = power;
        self.set(who, Status::Warded, true);
        self.count(who, Counter::Wards);
    }

    #[inline(always)]
    pub fn add_ward(&mut self, save: &mut Check) {
        self.add(save, "ward", self.ward_of(save.who));
    }

    #[inline(always)]
    pub fn ward_of(&self, who: Who) -> i32 {
        if self.is(who, Status::Warded) { self.extras[who].ward.0 } else { 0 }
    }

    #[inline(always)]
    pub fn add_hold(&mut self, save: &mut Check) {
        if let Some(rule) = self.plan.rules.lasting_conditions.as_ref().filter(|_| self.is(save.who, Status::Held)) {
            self.add(save, "held", -rule.held_penalty);
        }
    }

    #[inline(always)]
    pub fn add_fright(&mut self, attack: &mut Check) {
        if let Some(rule) =
            self.plan.rules.lasting_conditions.as_ref().filter(|_| self.is(attack.who, Status::Frightened))
        {
            self.add(attack, "frightened", -rule.frightened_penalty);
        }
    }

    pub fn run_down_conditions(&mut self) {
        self.everyone(|fight, who| {
            if fight.extras[who].conditions.left != [0; CONDITIONS.len()] {
                fight.burn(who);
                CONDITIONS.into_iter().for_each(|condition| fight.run_down(who, condition));
            }
        });
    }

    pub fn take_on_conditions(&mut self) {
        self.everyone(|fight, who| {
            let incoming = std::mem::take(&mut fight.extras[who].conditions.incoming);
            for (condition, rounds) in CONDITIONS.into_iter().zip(incoming).filter(|it| it.1 > 0) {
                let left = &mut fight.extras[who].conditions.left[condition as usize];
                *left = rounds.max(*left);
                fight.set(who, condition.status(), true);
            }
        });
    }

    fn burn(&mut self, who: Who) {
        let plan = self.plan;
        let Some(rule) = plan.rules.lasting_conditions.as_ref().filter(|_| self.is(who, Status::Burning)) else {
            return;
        };
        self.tell(who, Tone::Plain, format_args!("{} burns.", plan.name(who)));
        let check = self.live_check(
            Test::Toughness,
            who,
            "toughness",
            Live::Toughness,
            self.fighters[who].profile.toughness[0],
        );
        let verdict = self.toughness_save(check, rule.burning_needs(&plan.rules));
        let marked = self.wound_after(check, verdict);
        if let Some(foe) = self.extras[who].conditions.kindled_by {
            self.credit_later_harm(foe, who, marked);
        }
    }

    fn run_down(&mut self, who: Who, condition: Condition) {
        let before = self.extras[who].conditions.left[condition as usize];
        let left = match before {
            0 => return,
            UNTIL_SAVED if condition != Condition::Warded && self.recovers(who, condition) => 0,
            UNTIL_SAVED => UNTIL_SAVED,
            rounds => rounds - 1,
        };
        self.extras[who].conditions.left[condition as usize] = left;
        self.set(who, condition.status(), left > 0);
    }

    fn recovers(&mut self, who: Who, condition: Condition) -> bool {
        let plan = self.plan;
        let Some(rule) = &plan.rules.lasting_conditions else { return true };
        let recovers = self.test_will(Test::Recovery, who, rule.recovery_tn).success;
        let (tone, state) = if recovers { (Tone::Success, "no longer") } else { (Tone::Failure, "still") };
        self.tell(who, tone, format_args!("{} is {state} {}.", plan.name(who), condition.status().key()));
        recovers
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn burning_is_as_hard_to_bear_when_saves_go_under() {
        let under = json!({"damage": {"direction": "under"}, "toughness": {"direction": "under"}});
        let torch = scene(json!({"weapon": "torch"}), dummy()).rounds(2).set("rules.chain", under);
        let torch = torch.set("library.weapons.torch", json!({"inflicts": "burning", "duration": 1}));
        assert_eq!(torch.play("10, 3, 18 3 | 3, 8").marked(1), [0, 0, 0]);
        assert_eq!(torch.play("10, 3, 18 3 | 3, 9").marked(1), [1, 0, 0]);
    }

    fn struck_by(condition: &str, duration: &serde_json::Value) -> Scene {
        let one_use = json!({"range": 9, "ammo": 1, "damage": -20, "inflicts": condition, "duration": duration});
        let thrower = json!({"weapon": "hex", "sidearm": "dagger", "tactics": "hold"});
        scene(thrower, json!({})).set("library.weapons.hex", one_use).apart(3)
    }

    #[test]
    fn the_held_lose_their_moves_from_the_next_round_for_the_duration() {
        let held = struck_by("held", &json!(2));
        assert_eq!([1, 3, 4].map(|rounds| held.rounds(rounds).play("12, 3, 3 18").positions()[1]), [2, 2, 1]);
    }

    #[test]
    fn the_held_defend_badly_and_the_frightened_attack_badly() {
        assert_eq!(
            struck_by("held", &json!(1))
                .apart(1)
                .rounds(2)
                .set("sides[0].tactics", "keep_shooting")
                .play("14 3, 3, 3 18 | 12, 18")
                .bonus("held"),
            [-2]
        );
        let frightened = struck_by("frightened", &json!(1)).apart(1).rounds(2).set("sides[0].tactics", "keep_shooting");
        assert_eq!(frightened.play("14 3, 3, 3 18 | 3 11").bonus("frightened"), [-2]);
    }

    #[test]
    fn the_burning_save_each_round_until_a_save_of_will_puts_it_out() {
        let played = struck_by("burning", &json!(null)).apart(5).rounds(4).play("12, 3, 3 18 | 12, 11 | 13, 12 |");
        assert_eq!((played.marked(1), played.has(1, "burning")), (vec![1, 0, 0], false));
    }
}
