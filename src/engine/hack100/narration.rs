//! Tells a fight as prose: every die, its grade, who won and why, the damage and the Health left.

use super::attack::{Attack, Impact, TaskRoll};
use super::events::{Blow, Fall, LostAttack, Sink};
use super::formulas::Stat;
use super::house_rules::Adjustment;
use super::mechanics::{DOUBLE_ZERO, Grade, Mechanics};
use super::plan::FightPlan;
use super::profile::{Profile, Task};
use super::rules::initiative::{InitiativeRoll, Turn};
use super::sheet::health_track;
use super::slots::Slots;
use super::spec::{ROLL_KINDS, Roll};
use crate::engine::log::{FighterState, Line, LogWriter, LoggedDie, LoggedRoll, NamedModifier, Status, Tone};
use crate::engine::names::listed;
use crate::engine::rulebook::Effect;
use crate::engine::{FightLog, Outcome, Scenario};

/// More fighters than this on one count are counted, not named.
const MOST_NAMED: usize = 6;

pub struct Narrator<'a> {
    words: Words<'a>,
    writer: LogWriter,
    states: Vec<FighterState>,
}

/// What wording a line needs to know.
#[derive(Clone, Copy)]
struct Words<'a> {
    plan: &'a FightPlan,
    scenario: &'a Scenario,
}

impl<'a> Narrator<'a> {
    pub fn new(plan: &'a FightPlan, scenario: &'a Scenario, seed: u64, trial: u64) -> Self {
        let state = |fighter| {
            let profile = plan.profile_of(fighter);
            let tracks = vec![health_track(profile, profile.starting_health())];
            FighterState { fighter, status: Status::Standing, position: None, tracks, notes: Vec::new() }
        };
        let states: Vec<FighterState> = (0..plan.roster.len()).map(state).collect();
        let writer = LogWriter::new(scenario, seed, trial, states.clone(), None);
        Self { words: Words { plan, scenario }, writer, states }
    }

    pub fn finish(self, outcome: Outcome, rolls: &[u32]) -> FightLog {
        self.writer.finish(self.words.scenario, outcome, rolls)
    }
}

impl Sink for Narrator<'_> {
    fn round_starts(&mut self, round: u16) {
        self.writer.start_round(round);
    }

    fn rolls_initiative(&mut self, fighter: usize, roll: InitiativeRoll) {
        self.writer.line(|log| {
            let text = format!("{} has initiative {}.", log.name(fighter), roll.total);
            Line::new(Some(fighter), Tone::Plain, text).with_roll(self.words.initiative_roll(fighter, roll))
        });
    }

    fn rolls_for_target(&mut self, fighter: usize, target: usize, face: u32, foes: u32) {
        self.writer.line(|log| {
            let text = format!("{} picks {} at random.", log.name(fighter), log.name(target));
            let dice = vec![LoggedDie { sides: foes, face, dropped: false }];
            Line::new(Some(fighter), Tone::Plain, text).with_roll(logged(Roll::Other, dice, face as i32))
        });
    }

    fn turn_comes(&mut self, order: &Slots<Turn>, place: usize, turns: usize) {
        let count = order[place].count();
        if place > 0 && order[place - 1].count() == count {
            return;
        }
        let tied =
            order.first(turns)[place..].iter().take_while(|turn| turn.count() == count).map(|turn| turn.fighter());
        let acting: Vec<usize> = tied.filter(|&fighter| self.states[fighter].status == Status::Standing).collect();
        if acting.len() > 1 {
            self.writer.line(|log| {
                let who = match acting.len() {
                    ..=MOST_NAMED => listed(&acting.iter().map(|&fighter| log.name(fighter)).collect::<Vec<_>>()),
                    many => format!("{many} fighters"),
                };
                Line::new(None, Tone::Plain, format!("{who} have the same initiative, and act at the same time."))
            });
        }
    }

    fn loses_attack(&mut self, fighter: usize, reason: LostAttack) {
        self.writer.line(|log| {
            let why = match reason {
                LostAttack::Fumbled => "the last one was a fumble".to_owned(),
                LostAttack::TargetIsOut(target) => format!("the declared target, {}, is out", log.name(target)),
            };
            Line::new(Some(fighter), Tone::Failure, format!("{} loses the attack: {why}.", log.name(fighter)))
        });
    }

    fn plays_attack(&mut self, blow: Blow, attack: &Attack) {
        let words = self.words;
        self.writer.line(|log| words.attack(log, blow, attack));
        if let Some(defense) = attack.defense {
            self.writer.line(|log| words.defense(log, blow.defender, defense).indented());
        }
        self.writer.line(|log| words.verdict(log, blow, attack).indented());
        if attack.hits {
            self.writer.line(|log| words.damage(log, blow, attack).indented());
        }
    }

    fn strikes(&mut self, blow: Blow, impact: Impact) {
        let profile = self.words.plan.profile_of(blow.defender);
        self.states[blow.defender].tracks[0] = health_track(profile, blow.health_before - impact.damage);
    }

    fn falls(&mut self, Fall { fighter, dead, .. }: Fall) {
        let fate = if dead { "dead" } else { "out" };
        self.writer.line(|log| Line::new(Some(fighter), Tone::Loss, format!("{} is {fate}.", log.name(fighter))));
        self.states[fighter].status = Status::Out;
        self.states[fighter].notes.extend(dead.then(|| fate.to_owned()));
    }

    fn round_ends(&mut self) {
        self.writer.end_round(self.states.clone());
    }
}

impl Words<'_> {
    fn attack(self, log: &LogWriter, blow: Blow, attack: &Attack) -> Line {
        let profile = self.plan.profile_of(blow.attacker);
        let verb = if profile.shoots { "shoots at" } else { "attacks" };
        let (attacker, defender) = (log.name(blow.attacker), log.name(blow.defender));
        let roll = self.task_roll(Roll::Attack, profile.attack_stat(), profile.attack, attack.roll);
        let text = format!("{attacker} {verb} {defender} with {}.", reading(attack.roll));
        Line::new(Some(blow.attacker), Tone::Plain, text).with_roll(roll)
    }

    fn defense(self, log: &LogWriter, defender: usize, defense: TaskRoll) -> Line {
        let profile = self.plan.profile_of(defender);
        let verb = if profile.parries { "parries" } else { "dodges" };
        let roll = self.task_roll(Roll::Defense, profile.defense_stat(), profile.defense, defense);
        let text = format!("{} {verb} with {}.", log.name(defender), reading(defense));
        Line::new(Some(defender), Tone::Plain, text).with_roll(roll)
    }

    fn verdict(self, log: &LogWriter, blow: Blow, attack: &Attack) -> Line {
        let (attacker, defender) = (log.name(blow.attacker), log.name(blow.defender));
        let result = if attack.hits { "hits" } else { "misses" };
        let text = match attack.defense {
            Some(defense) => {
                let winner = if attack.hits { attacker } else { defender };
                format!("{winner} wins the opposed roll: {}.", reason(&self.plan.mechanics, attack, defense))
            }
            None if self.plan.profile_of(blow.attacker).shoots => format!("The shot {result}: a missile is unopposed."),
            None => format!("The attack {result}: {defender} has no defense left, so it is unopposed."),
        };
        Line::new(Some(blow.attacker), if attack.hits { Tone::Success } else { Tone::Failure }, text)
    }

    fn damage(self, log: &LogWriter, blow: Blow, attack: &Attack) -> Line {
        let [attacker, defender] = [blow.attacker, blow.defender].map(|fighter| self.plan.profile_of(fighter));
        let (name, damage, left) = (log.name(blow.defender), attack.damage, blow.health_before - attack.damage);
        let working = self.damage_working(attack, attacker, defender).join(", ");
        let text =
            format!("{name} takes {damage} damage ({working}) and has {left} of {} Health left.", defender.health);
        Line::new(Some(blow.defender), if damage > 0 { Tone::Harm } else { Tone::Plain }, text)
    }

    fn damage_working(self, attack: &Attack, attacker: &Profile, defender: &Profile) -> Vec<String> {
        let critical = i32::from(attack.roll.score.grade() == Grade::Critical);
        let modifiers = [
            ("weapon", attacker.damage),
            ("armor", defender.armor),
            ("shield", defender.shield),
            ("critical", critical * attacker.critical_bonus),
            ("critical past armor", critical * -defender.bypassed),
        ];
        let is_tens = attack.damage_die == i32::from(self.plan.mechanics.tens[attack.roll.value as usize]);
        let mut parts = vec![format!("{} die {}", if is_tens { "tens" } else { "units" }, attack.damage_die)];
        parts.extend(modifiers.iter().filter(|it| it.1 != 0).map(|(name, value)| format!("{name} {value:+}")));
        parts.extend(self.house_rule_notes(attack.damage_adjustment));
        let sum = attack.damage_die + attack.damage_adjustment.modifier + modifiers.iter().map(|it| it.1).sum::<i32>();
        parts.extend((sum < attack.damage).then(|| format!("but at least {}", attack.damage)));
        parts
    }

    /// The tens die shows 00 to 90, so that the dice add up to the roll. Modifiers change the Ability, not the roll.
    fn task_roll(self, kind: Roll, stat: Stat, task: Task, roll: TaskRoll) -> LoggedRoll {
        let tens = |value: u32, dropped| LoggedDie { sides: 100, face: value / 10 % 10 * 10, dropped };
        let mut dice = vec![tens(roll.value, false), LoggedDie { sides: 10, face: roll.value % 10, dropped: false }];
        dice.extend(roll.dropped.map(|value| tens(value, true)));
        let mut notes = vec![format!("{} {}", self.label(stat), task.ability)];
        notes.extend((task.difficulty != 0).then(|| format!("difficulty {:+}", task.difficulty)));
        notes.extend(task.extra_die.bonus.then(|| "bonus die".to_owned()));
        notes.extend(task.extra_die.penalty.then(|| "penalty die".to_owned()));
        notes.extend(self.house_rule_notes(roll.adjustment));
        let against = Some(format!("needing {} or under", roll.chance));
        LoggedRoll { against, notes, ..logged(kind, dice, roll.value as i32) }
    }

    fn initiative_roll(self, fighter: usize, roll: InitiativeRoll) -> LoggedRoll {
        let die = |face, dropped| LoggedDie { sides: self.plan.mechanics.initiative_die, face, dropped };
        let dice = std::iter::once(die(roll.face, false)).chain(roll.dropped.map(|face| die(face, true))).collect();
        let mut logged = logged(Roll::Initiative, dice, roll.total);
        let own = self.plan.profile_of(fighter).initiative;
        logged.modifiers.push(NamedModifier { name: self.label(Stat::Initiative).to_owned(), value: own });
        for (bit, rule) in self.plan.house_rules.among(roll.adjustment.applied) {
            match rule.effect {
                Effect::Modifier(value) => logged.modifiers.push(NamedModifier { name: rule.name.clone(), value }),
                _ => logged.notes.extend(self.house_rule_notes(Adjustment { applied: 1 << bit, ..roll.adjustment })),
            }
        }
        logged
    }

    fn house_rule_notes(self, adjustment: Adjustment) -> Vec<String> {
        let notes = self.plan.house_rules.among(adjustment.applied).map(|(_, rule)| match rule.effect {
            Effect::Modifier(amount) => format!("{} {amount:+}", rule.name),
            Effect::Advantage => format!("advantage from {}", rule.name),
            Effect::Disadvantage => format!("disadvantage from {}", rule.name),
        });
        notes.collect()
    }

    fn label(&self, stat: Stat) -> &str {
        &self.scenario.ruleset.spec().formulas[stat as usize].label
    }
}

fn logged(kind: Roll, dice: Vec<LoggedDie>, total: i32) -> LoggedRoll {
    let kind = ROLL_KINDS[kind as usize].0.to_owned();
    LoggedRoll { target: Vec::new(), kind, dice, modifiers: Vec::new(), total, against: None, notes: Vec::new() }
}

fn reading(roll: TaskRoll) -> String {
    let (tens, units) = (roll.value / 10 % 10, roll.value % 10);
    format!("{tens}{units} (tens {tens}, units {units}), a {}", roll.score.grade().name())
}

/// Why an opposed roll went as it did.
fn reason(mechanics: &Mechanics, attack: &Attack, defense: TaskRoll) -> String {
    let (winner, loser) = if attack.hits { (attack.roll, defense) } else { (defense, attack.roll) };
    let (best, worst) = (winner.score.grade().name(), loser.score.grade().name());
    let rank = |roll: TaskRoll| match roll.value as usize {
        DOUBLE_ZERO => mechanics.double_zero_rank.into(),
        value => value,
    };
    if attack.roll.score < mechanics.least_hitting_score {
        "an attack roll that fails always misses".to_owned()
    } else if best != worst {
        format!("a {best} beats a {worst}")
    } else if winner.score == loser.score {
        format!("equal rolls go to the {}", if attack.hits { "attacker" } else { "defender" })
    } else {
        format!(
            "both rolled a {best}, and the {} roll wins",
            if rank(winner) > rank(loser) { "higher" } else { "lower" }
        )
    }
}
