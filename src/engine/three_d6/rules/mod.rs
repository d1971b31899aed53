//! The registry. A rule is one file, named for its key, with a `rule()` that declares it and a `Params` that mirrors
//! its parameters. Its behaviour is either a constant that the plan folds in, or methods that the round calls.

mod aggregation;
mod aim;
mod ambush;
mod ammo;
mod body_armor;
mod bottleneck;
mod bracing;
mod broken_ground;
mod bursts;
mod casting;
pub mod chain;
mod charge;
mod constricted;
pub mod core;
mod cover;
mod draw_weight;
mod firing_by_ranks;
mod flanking;
mod friendly_fire;
mod gang_up;
mod heroism;
pub mod house_rules;
mod initiative;
mod injury_penalties;
mod jamming;
mod kiting;
pub mod lasting_conditions;
mod long_range;
mod luck;
mod magazines;
mod maneuver;
mod misfire;
mod morale;
mod mount_superiority;
mod mounted_maneuver;
mod mounts;
mod parting_shot;
mod penetration;
mod point_blank;
mod prelude;
mod reach;
mod reload;
mod smoke;
mod spell_choice;
mod spillover;
mod spotter_drone;
mod staff_defense;
mod superiority;
mod suppression;
mod toll_of_magic;
mod turtle;
mod unhorsing;
mod volley;
pub mod weapon_grades;
mod zones;

use crate::engine::rulebook::Rule;
use crate::engine::{Problems, Ruleset};

macro_rules! registry {
    (always: $($always:ident),*; switchable: $($rule:ident),* $(,)?) => {
        /// The parameters of every rule that is on.
        pub struct Rules {
            $(pub $always: self::$always::Params,)*
            $(pub $rule: Option<$rule::Params>,)*
        }

        /// Every rule, in the order in which they are shown.
        pub fn declared() -> Vec<Rule> {
            vec![$(self::$always::rule(),)* $($rule::rule(),)*]
        }

        impl Rules {
            pub fn read(ruleset: &Ruleset) -> Result<Self, Problems> {
                let off = |key: &str| Problems::one(format!("rules.{key}"), "This rule must be on.");
                Ok(Self {
                    $($always: ruleset.params(stringify!($always))?.ok_or_else(|| off(stringify!($always)))?,)*
                    $($rule: ruleset.params(stringify!($rule))?,)*
                })
            }
        }
    };
}

registry! {
    always: core, chain;
    switchable:
        aggregation, superiority, spillover, injury_penalties,
        weapon_grades, penetration, luck, reach, staff_defense, constricted, gang_up, flanking, initiative, morale,
        zones, maneuver, broken_ground, bottleneck, ambush,
        long_range, reload, aim, ammo, friendly_fire, turtle, point_blank, draw_weight, kiting,
        casting, toll_of_magic, lasting_conditions,
        mounts, mount_superiority, mounted_maneuver, charge, bracing, parting_shot, unhorsing, heroism,
        misfire, smoke, volley, firing_by_ranks,
        magazines, bursts, suppression, cover, body_armor, spotter_drone, jamming,
}

/// Adds the faults that lie between parameters.
pub fn check(ruleset: &Ruleset, problems: &mut Problems) {
    match Rules::read(ruleset) {
        Ok(rules) => {
            rules.core.check(problems);
            rules.chain.check(problems);
            rules.superiority.iter().for_each(|rule| rule.check(problems));
        }
        Err(found) => problems.extend(found),
    }
}
