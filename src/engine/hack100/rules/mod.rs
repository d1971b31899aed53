//! The rules, one to a file: its declaration, its behaviour and its tests.

mod armed_parry;
mod attacker_wins_ties;
mod costly_fumbles;
mod critical_bonus;
mod critical_ignores_armor;
pub mod damage;
mod death;
mod declared_targets;
mod difficulty;
mod doubles;
pub mod extra_die;
mod failed_attacks_miss;
mod fixed_defense;
pub mod groups;
mod health;
pub mod initiative;
mod limited_defenses;
mod low_double_zero;
mod lower_failure_wins;
mod minimum_damage;
mod missiles;
pub mod opposed_roll;
mod plain_double_zero;
mod task_roll;
mod two_hands;
mod untrained;
mod zero_counts_ten;

use super::mechanics::Mechanics;
use super::profile::{Candidate, Gear, Profile, name_or_fighter};
use crate::engine::rulebook::Rule;
use crate::engine::{Field, Problems, Record, Ruleset, Warning};

const CORE: &str = "Core";
const OPTIONAL: &str = "The author's options";
const ALTERNATIVES: &str = "Other readings";

/// In the order in which they apply, so that a later one can amend an earlier one.
pub static MODULES: &[&dyn Module] = &[
    &task_roll::TaskRoll,
    &doubles::Doubles,
    &health::Health,
    &initiative::Initiative,
    &opposed_roll::OpposedRoll,
    &missiles::Missiles,
    &damage::Damage,
    &groups::Groups,
    &untrained::Untrained,
    &critical_bonus::CriticalBonus,
    &critical_ignores_armor::CriticalIgnoresArmor,
    &difficulty::Difficulty,
    &extra_die::BonusAndPenaltyDice,
    &death::Death,
    &fixed_defense::FixedDefense,
    &armed_parry::ArmedParry,
    &plain_double_zero::PlainDoubleZero,
    &low_double_zero::LowDoubleZero,
    &lower_failure_wins::LowerFailureWins,
    &failed_attacks_miss::FailedAttacksMiss,
    &attacker_wins_ties::AttackerWinsTies,
    &zero_counts_ten::ZeroCountsTen,
    &minimum_damage::MinimumDamage,
    &costly_fumbles::CostlyFumbles,
    &declared_targets::DeclaredTargets,
    &limited_defenses::LimitedDefenses,
    &two_hands::TwoHands,
];

/// A rule. The methods that take its `params` are called only while it is on, and all before the first fight.
pub trait Module: Sync {
    fn rule(&self) -> Rule;

    /// What it lets a scenario say of a fighter.
    fn placement_fields(&self) -> Vec<Field> {
        Vec::new()
    }

    /// Adds the faults that no single parameter shows.
    fn check(&self, _params: &Record, _problems: &mut Problems) {}

    /// Changes what is the same for every fighter.
    fn fold(&self, _params: &Record, _mechanics: &mut Mechanics) {}

    /// While it is on, changes the gear that a fighter uses, before any formula sees it.
    fn equip(&self, _gear: &mut Gear<'_>) {}

    /// Changes one fighter's numbers.
    fn shape(&self, _params: &Record, _fighter: &Candidate<'_>, _profile: &mut Profile) {}

    /// Its path starts at the fighter.
    fn warning(&self, _is_on: bool, _fighter: &Record, _carried: &Gear<'_>) -> Option<Warning> {
        None
    }
}

/// Each module with its key in the ruleset.
fn keyed(ruleset: &Ruleset) -> impl Iterator<Item = (&'static dyn Module, &str)> {
    MODULES.iter().copied().zip(ruleset.spec().rules.iter().map(|rule| rule.key.as_str()))
}

/// The modules that are on, with their parameters.
pub fn in_force(ruleset: &Ruleset) -> impl Iterator<Item = (&'static dyn Module, &Record)> {
    keyed(ruleset).filter(|(_, key)| ruleset.is_on(key)).map(|(module, key)| (module, &*ruleset.rules()[key]))
}

/// What a designer should know of a fighter. The paths start at the fighter.
pub fn warnings(ruleset: &Ruleset, fighter: &Record) -> Vec<Warning> {
    let carried = Gear::carried(ruleset, fighter);
    let own = keyed(ruleset).filter_map(|(module, key)| module.warning(ruleset.is_on(key), fighter, &carried));
    let idle = ruleset.spec().placement_fields.iter().filter_map(|field| {
        let rule = ruleset.spec().rule(&field.turns_on.clone()?).filter(|rule| !ruleset.is_on(&rule.key))?;
        fighter.get(&field.key).filter(|value| **value != field.default)?;
        let (name, label, title) = (name_or_fighter(fighter), field.label.to_lowercase(), rule.title.clone());
        let message = format!("The {label} of {name} does nothing while the rule \"{title}\" is off. Turn it on.");
        Some(Warning::new("rule_off", &field.key, message))
    });
    own.chain(idle).collect()
}
