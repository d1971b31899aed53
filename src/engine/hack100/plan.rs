//! A scenario made ready to fight.

use std::ops::Range;

use indexmap::IndexMap;

use super::fight::Arena;
use super::formulas::Formulas;
use super::house_rules::HouseRules;
use super::mechanics::Mechanics;
use super::metrics::{self, Counter};
use super::narration::Narrator;
use super::profile::{Candidate, Profile};
use super::rules::groups::Formation;
use super::spec::ROLL_KINDS;
use super::{odds, rules};
use crate::engine::dice::{Dice, SeededDice};
use crate::engine::scenario::{Group, GroupId};
use crate::engine::system::Plan;
use crate::engine::{FightLog, Outcome, Problems, Scenario, Table, Tally, Warning, join_path};

pub struct FightPlan {
    pub mechanics: Mechanics,
    /// For each group, counted through both sides.
    pub profiles: Vec<Profile>,
    /// Each fighter's group.
    pub roster: Vec<u16>,
    pub sides: [Formation; 2],
    pub house_rules: HouseRules,
    pub max_rounds: u16,
    warnings: Vec<Warning>,
}

impl FightPlan {
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        let ruleset = &scenario.ruleset;
        let (mechanics, formulas) = (Mechanics::new(ruleset), Formulas::parse(ruleset)?);
        let (mut profiles, mut bearers, mut roster, mut warnings) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut problems = Problems::default();
        for (id, group) in scenario.groups() {
            match Candidate::new(ruleset, &mechanics, &formulas, &group.values) {
                Ok(candidate) => {
                    let profile = candidate.profile(ruleset, &mechanics);
                    check_health(id, group, &profile, &mut problems);
                    let found = rules::warnings(ruleset, &group.values).into_iter();
                    warnings.extend(found.map(|it| Warning { path: join_path(&id.path(), &it.path), ..it }));
                    roster.extend(std::iter::repeat_n(profiles.len() as u16, group.count as usize));
                    profiles.push(profile);
                    bearers.push(candidate.bearer());
                }
                Err(faults) => problems.extend(faults),
            }
        }
        problems.or(())?;
        let house_rules = HouseRules::new(ruleset, bearers.split_at(scenario.sides[0].groups.len()).into());
        let fighters: Vec<&Profile> = roster.iter().map(|&group| &profiles[usize::from(group)]).collect();
        let sides = Formation::of_sides(scenario, &fighters)?;
        Ok(Self { mechanics, profiles, roster, sides, house_rules, max_rounds: scenario.max_rounds, warnings })
    }

    /// Whether any rule is in play that has to be tested for during a fight. Without one, those tests are compiled out.
    pub fn needs_extras(&self) -> bool {
        let Mechanics { defenses_a_round, targets_are_declared, fumbles_cost_an_attack, .. } = self.mechanics;
        let has_extras = |it: &Profile| {
            it.attack.extra_die.applies()
                || it.defense.extra_die.applies()
                || (it.critical_bonus, it.bypassed) != (0, 0)
        };
        self.house_rules.can_apply()
            || self.profiles.iter().any(has_extras)
            || defenses_a_round.is_some()
            || targets_are_declared
            || fumbles_cost_an_attack
    }

    pub fn profile_of(&self, fighter: usize) -> &Profile {
        &self.profiles[usize::from(self.roster[fighter])]
    }

    /// Plays one fight with these dice, as fight number `trial` of the run `seed`.
    pub fn record(&self, scenario: &Scenario, seed: u64, trial: u64, dice: &mut impl Dice) -> FightLog {
        let (mut arena, mut narrator) = (Arena::new(self), Narrator::new(self, scenario, seed, trial));
        let outcome = arena.fight::<true>(dice, &mut narrator);
        narrator.finish(outcome, &arena.rolls)
    }

    fn count<const EXTRAS: bool>(
        &self,
        seed: u64,
        fights: Range<u64>,
        tally: &mut Tally,
        mut outcomes: Option<&mut Vec<Outcome>>,
    ) {
        let (mut arena, mut counter) = (Arena::new(self), Counter::new(tally));
        for fight in fights {
            let outcome = arena.fight::<EXTRAS>(&mut SeededDice::for_fight(seed, fight), &mut counter);
            counter.add_fight(fight, outcome, &arena);
            if let Some(outcomes) = &mut outcomes {
                outcomes.push(outcome);
            }
        }
        counter.finish();
    }
}

impl Plan for FightPlan {
    fn new_tally(&self) -> Tally {
        Tally::new(self.max_rounds, self.roster.len(), ROLL_KINDS.len(), metrics::COUNTERS)
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        if self.needs_extras() {
            self.count::<true>(seed, fights, tally, outcomes);
        } else {
            self.count::<false>(seed, fights, tally, outcomes);
        }
    }

    fn replay(&self, scenario: &Scenario, seed: u64, fight: u64) -> FightLog {
        self.record(scenario, seed, fight, &mut SeededDice::for_fight(seed, fight))
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        metrics::tables(scenario, tally, self.profiles.iter().any(|profile| profile.death.is_some()))
    }

    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        odds::tables(self, scenario, attacker, defender)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn eras(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

fn check_health(id: GroupId, group: &Group, profile: &Profile, problems: &mut Problems) {
    let (name, health) = (group.name(), profile.health);
    if health <= 0 {
        let advice = "Raise its Toughness or Willpower, or change the Health formula.";
        problems.add(id.path(), format!("{name} has Health {health}, and would be out before the fight. {advice}"));
    } else if profile.starting_health() <= 0 {
        let message = format!("{name} has Health {health}, and would be out already. Enter at most {}.", health - 1);
        problems.add(join_path(&id.path(), "starting_damage"), message);
    }
}
