//! The registry. A rule is one file, named for its key, with a `rule()` that declares it and a `Params` that mirrors
//! its parameters. It is a constant that the plan folds in, source in the rule language, or methods that the round
//! calls.

mod aggregation;
pub mod aim;
mod ambush;
mod ammo;
mod body_armor;
pub mod bottleneck;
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
mod events;
pub mod firing_by_ranks;
mod flanking;
mod friendly_fire;
mod gang_up;
pub mod heroism;
#[cfg(test)]
mod house_rules;
mod initiative;
mod injury_penalties;
mod jamming;
mod kiting;
pub mod lasting_conditions;
mod long_range;
pub mod luck;
mod magazines;
pub mod maneuver;
mod misfire;
pub mod morale;
mod mount_superiority;
pub mod mounted_maneuver;
pub mod mounts;
pub mod parting_shot;
mod penetration;
mod point_blank;
mod prelude;
mod reach;
mod reload;
pub mod smoke;
pub mod spell_choice;
mod spillover;
pub mod spotter_drone;
mod staff_defense;
mod superiority;
pub mod suppression;
pub mod toll_of_magic;
pub mod turtle;
mod unhorsing;
pub mod volley;
pub mod weapon_grades;
mod zones;

use crate::engine::rulebook::Rule;
use crate::engine::three_d6::gear::Trait;
use crate::engine::three_d6::plan::Draft;
use crate::engine::{Problems, Ruleset, is_in_use};

/// How a rule gets into a fight. One that says nothing is `Played`, and so can never be left out of a run.
#[derive(Clone, Copy)]
enum Way {
    /// It is wholly in the plan's numbers and tables.
    Folded,
    /// It has a `source`.
    Written,
    Played,
    /// The same, but nobody can trigger it unless this holds.
    PlayedIf(fn(&Draft<'_>) -> bool),
}

macro_rules! registry {
    (always: $($always:ident),*; switchable: $($rule:ident $(= $way:expr)?),* $(,)?) => {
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
            /// Turns off the rules that cannot act in this fight, and gives whether the round must play any that is left.
            pub fn drop_the_idle(draft: &mut Draft<'_>, ruleset: &Ruleset, eras: &[&str]) -> bool {
                use Way::*;
                let era_of = |key: &str| ruleset.spec().rules.iter().find(|rule| rule.key == key)?.era;
                let mut is_any_played = false;
                $(
                    let way = [$($way,)? Played][0];
                    if !is_in_use(era_of(stringify!($rule)), eras) || matches!(way, PlayedIf(can_act) if !can_act(draft)) {
                        draft.rules.$rule = None;
                    }
                    is_any_played |= draft.rules.$rule.is_some() && !matches!(way, Folded | Written);
                )*
                is_any_played
            }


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
        aggregation = Folded, superiority = Folded, spillover = Folded, injury_penalties = Folded,
        weapon_grades = Folded, penetration = Folded, luck = PlayedIf(|it| it.any_kit(|kit| kit.values.luck != 0)),
        reach = Written, staff_defense = Written, constricted = Written, gang_up = Written, flanking = Written,
        initiative, morale,
        zones, maneuver, broken_ground, bottleneck, ambush,
        long_range = Written, reload, aim, ammo, friendly_fire, turtle, point_blank, draw_weight = Folded, kiting,
        casting, toll_of_magic, lasting_conditions,
        mounts, mount_superiority = Written, mounted_maneuver, charge, bracing, parting_shot, unhorsing, heroism,
        misfire, smoke, volley, firing_by_ranks = PlayedIf(|it| it.any_weapon(|arm| arm.has(Trait::BlackPowder))),
        magazines, bursts, suppression = PlayedIf(|it| it.any_weapon(|arm| arm.has(Trait::Suppressing))),
        cover, body_armor = Folded, spotter_drone = PlayedIf(|it| it.any_kit(|kit| kit.values.spotter)), jamming,
}

/// Adds the faults that lie between parameters.
pub fn check(ruleset: &Ruleset, problems: &mut Problems) {
    match Rules::read(ruleset) {
        Ok(rules) => {
            rules.core.check(problems);
            rules.chain.check(ruleset, problems);
            rules.superiority.iter().for_each(|rule| rule.check(problems));
        }
        Err(found) => problems.extend(found),
    }
}
