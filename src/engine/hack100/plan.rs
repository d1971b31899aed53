//! A scenario made ready to fight.

use std::ops::Range;
use std::sync::OnceLock;

use indexmap::IndexMap;

use super::attack::Engagement;
use super::fight::Arena;
use super::formulas::Formulas;
use super::house_rules::{HouseRules, Party};
use super::lookup::Lookup;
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
    /// Made for the first run, as most plans are only checked.
    lookup: OnceLock<Option<Lookup>>,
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
                    let profile = candidate.profile(ruleset);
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
        let house_rules = HouseRules::new(ruleset, &bearers);
        let fighters: Vec<&Profile> = roster.iter().map(|&group| &profiles[usize::from(group)]).collect();
        let sides = Formation::of_sides(scenario, &fighters)?;
        let (max_rounds, lookup) = (scenario.max_rounds, OnceLock::new());
        Ok(Self { mechanics, profiles, roster, sides, house_rules, max_rounds, lookup, warnings })
    }

    /// Whether a rule is in play that can change an attack, or stop it, by more than its two d100.
    pub fn has_changing_attacks(&self) -> bool {
        let Mechanics { defenses_a_round, targets_are_declared, fumbles_cost_an_attack, .. } = self.mechanics;
        self.house_rules.can_apply()
            || self.profiles.iter().any(|it| it.attack.extra_die.applies() || it.defense.extra_die.applies())
            || defenses_a_round.is_some()
            || targets_are_declared
            || fumbles_cost_an_attack
    }

    /// The first attack of a fight, by one of a group on one of another.
    pub fn opening(&self, groups: [usize; 2]) -> Engagement<'_> {
        let parties = groups.map(|group| {
            let side = &self.sides[usize::from(group >= self.roster[self.sides[1].first].into())];
            Party { group, wounded: self.profiles[group].starting_damage > 0, standing: side.size }
        });
        let profiles = groups.map(|group| &self.profiles[group]);
        let opposed = !profiles[0].shoots && self.mechanics.defenses_a_round != Some(0);
        Engagement { round: 1, profiles, parties, opposed }
    }

    pub fn profile_of(&self, fighter: usize) -> &Profile {
        &self.profiles[usize::from(self.roster[fighter])]
    }

    /// Plays one fight with these dice, as fight number `trial` of the run `seed`.
    pub fn record(&self, scenario: &Scenario, seed: u64, trial: u64, dice: &mut impl Dice) -> FightLog {
        let (mut arena, mut narrator) = (Arena::new(self, None), Narrator::new(self, scenario, seed, trial));
        let outcome = arena.fight::<true, false>(dice, &mut narrator);
        narrator.finish(outcome, &arena.rolls)
    }

    #[inline(never)]
    fn count<const EXTRAS: bool, const TWO: bool>(
        &self,
        lookup: Option<&Lookup>,
        seed: u64,
        fights: Range<u64>,
        tally: &mut Tally,
        mut outcomes: Option<&mut Vec<Outcome>>,
    ) {
        let (mut arena, mut counter) = (Arena::new(self, lookup), Counter::new(tally));
        for fight in fights {
            let outcome = arena.fight::<EXTRAS, TWO>(&mut SeededDice::for_fight(seed, fight), &mut counter);
            counter.add_fight(fight, outcome, &arena);
            if let Some(outcomes) = &mut outcomes {
                outcomes.push(outcome);
            }
        }
        counter.finish(&arena);
    }
}

impl Plan for FightPlan {
    fn new_tally(&self) -> Tally {
        Tally::new(self.max_rounds, self.roster.len(), ROLL_KINDS.len(), metrics::COUNTERS)
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        match (self.lookup.get_or_init(|| Lookup::new(self)).as_ref(), self.roster.len()) {
            (None, _) => self.count::<true, false>(None, seed, fights, tally, outcomes),
            (lookup, 2) => self.count::<false, true>(lookup, seed, fights, tally, outcomes),
            (lookup, _) => self.count::<false, false>(lookup, seed, fights, tally, outcomes),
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
