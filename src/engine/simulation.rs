//! A checked scenario with its plan: the thing that runs.

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::Value;

use super::day::Day;
use super::result::EncounterResult;
use super::round_odds::RoundOdds;
use super::scenario::{GroupId, Rest};
use super::stats::Estimate;
use super::system::Plan;
use super::{FightLog, Outcome, Problems, Rulesets, RunResult, Scenario, Table, Tally, Warning};

pub struct Simulation {
    scenario: Scenario,
    plan: Box<dyn Plan>,
    warnings: Vec<Warning>,
}

impl Simulation {
    /// Reads a scenario file's JSON over the rules in force, or finds every fault in it.
    pub fn read(scenario: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        Self::new(Scenario::read(scenario, rulesets)?)
    }

    pub fn new(scenario: Scenario) -> Result<Self, Problems> {
        let (plan, mut warnings): (Box<dyn Plan>, _) = if scenario.is_a_day() {
            (Box::new(Day::new(&scenario)?), Vec::new())
        } else {
            (scenario.ruleset.system().plan(&scenario)?, scenario.staging_warnings())
        };
        warnings.extend_from_slice(plan.warnings());
        Ok(Self { scenario, plan, warnings })
    }

    pub(super) fn plan(&self) -> &dyn Plan {
        &*self.plan
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn new_tally(&self) -> Tally {
        self.plan.new_tally()
    }

    /// Plays these fights of the run `seed` into `tally`, and appends each one's outcome if asked.
    pub fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, mut outcomes: Option<&mut Vec<Outcome>>) {
        let play = |fights, tally: &mut Tally| self.plan.run(seed, fights, tally, outcomes.as_deref_mut());
        tally.add_fights(fights, || self.new_tally(), play);
    }

    pub fn result(&self, seed: u64, tally: &Tally) -> RunResult {
        let rests = std::iter::once(Rest::None).chain(self.scenario.then.iter().map(|encounter| encounter.rest));
        let encounters =
            self.plan.encounters().into_iter().zip(rests).enumerate().map(|(number, (encounter, rest))| {
                let played = tally.of_encounter(number);
                EncounterResult {
                    rest,
                    reached: Estimate::rate(played.fights, tally.fights),
                    result: encounter.result(seed, &played),
                }
            });
        let warnings = [self.warnings(), &self.warnings_after(tally)].concat();
        let own_metrics = |tally: &Tally| self.plan.metrics(&self.scenario, tally);
        RunResult {
            encounters: encounters.collect(),
            ..RunResult::new(&self.scenario, seed, tally, own_metrics, &warnings)
        }
    }

    pub(super) fn warnings_after(&self, tally: &Tally) -> Vec<Warning> {
        if tally.fights == 0 { Vec::new() } else { self.plan.warnings_after(tally) }
    }

    pub fn replay(&self, seed: u64, fight: u64) -> FightLog {
        self.plan.replay(&self.scenario, seed, fight)
    }

    /// The exact odds of one attack by a fighter of the group `attacker` on one of the other side's group `defender`.
    pub fn attack_odds(&self, attacker: GroupId, defender: usize) -> Result<IndexMap<String, Table>, Problems> {
        Ok(self.plan.attack_odds(&self.scenario, attacker, self.foe_of(attacker, defender)?))
    }

    /// The odds of a whole round between those two, in a game whose round is more than one attack each.
    pub fn round_odds(&self, attacker: GroupId, defender: usize) -> Result<Option<RoundOdds>, Problems> {
        Ok(self.plan.round_odds(&self.scenario, attacker, self.foe_of(attacker, defender)?))
    }

    fn foe_of(&self, attacker: GroupId, defender: usize) -> Result<GroupId, Problems> {
        let defender = GroupId { side: usize::from(attacker.side == 0), index: defender };
        let mut problems = Problems::default();
        for (path, id) in [("attacker", attacker), ("defender", defender)] {
            if self.scenario.sides.get(id.side).is_none_or(|side| id.index >= side.groups.len()) {
                problems.add(path, format!("The scenario has no {}. Choose one of its fighters.", id.path()));
            }
        }
        problems.or(defender)
    }

    /// How many plain fighters' rounds the round of one of its fighters counts as in limits on work.
    pub fn weight(&self) -> u64 {
        self.plan.weight()
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The keys of the eras that the fight uses. Rules and fields of other eras cannot change it.
    pub fn eras(&self) -> Vec<&'static str> {
        self.plan.eras()
    }
}

/// Whether a rule or a field of `era` can matter in a fight that uses `eras`. One of no era always can.
pub fn is_in_use(era: Option<&str>, eras: &[&str]) -> bool {
    era.is_none_or(|era| eras.contains(&era))
}

#[cfg(test)]
impl Simulation {
    /// Reads a scenario over the built-in rules.
    #[track_caller]
    pub fn built_in(scenario: &Value) -> Self {
        Self::read(scenario, &Rulesets::built_in()).unwrap_or_else(|problems| panic!("{problems}"))
    }

    pub fn tally_of(&self, seed: u64, fights: u64) -> Tally {
        let mut tally = self.new_tally();
        self.run(seed, 0..fights, &mut tally, None);
        tally
    }

    pub fn result_of(&self, seed: u64, fights: u64) -> RunResult {
        let mut tally = self.new_tally().keeping_groups();
        self.run(seed, 0..fights, &mut tally, None);
        self.result(seed, &tally)
    }
}
