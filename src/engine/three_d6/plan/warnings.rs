//! Settings that cannot do what their author probably expects.

use super::Draft;
use crate::engine::Warning;
use crate::engine::names::listed;
use crate::engine::rulebook::{ABILITIES, source_of, typed};
use crate::engine::scenario::GroupId;
use crate::engine::three_d6::fight::Test;
use crate::engine::three_d6::fighter::Kit;
use crate::engine::three_d6::gear::{SpellEffect, Trait, Weapon};
use crate::engine::three_d6::ground::Terrain;
use crate::engine::three_d6::spec::Mode;
use crate::engine::three_d6::tactics::{Tactic, Tactics};

const MOST_WARNINGS: usize = 30;

impl Draft<'_> {
    pub(super) fn warnings(&self) -> Vec<Warning> {
        let terrain = self.ground.terrain.iter().filter_map(|&terrain| {
            let message = format!("The {} terrain has no effect here: {}.", terrain.key(), self.why_idle(terrain)?);
            Some(Warning::new("terrain_no_effect", "field.terrain", message))
        });
        let of_fighters = self.kits.iter().flat_map(|(id, kit)| self.fighter_warnings(*id, kit));
        let general = [self.distance_warning(), self.ambush_warning(), self.mode_warning(), self.casting_warning()];
        general.into_iter().flatten().chain(terrain).chain(of_fighters).take(MOST_WARNINGS).collect()
    }

    fn distance_warning(&self) -> Option<Warning> {
        let message =
            "The distance is ignored, because the rule zones is off and everyone starts engaged. Turn zones on.";
        (!self.has_zones() && self.ground.distance > 0).then(|| Warning::new("zones_off", "field.distance", message))
    }

    fn ambush_warning(&self) -> Option<Warning> {
        let message = "There is no ambush: it needs shadowed terrain, and the rule ambush on.";
        (self.ground.ambush.is_some() && !self.has_ambush()).then(|| Warning::new("no_ambush", "field.ambush", message))
    }

    fn casting_warning(&self) -> Option<Warning> {
        let message = "Attack checks go under, so a spell with a higher TN is easier to cast. Check each spell's TN.";
        let casts = self.rules.casting.is_some() && self.any_kit(|kit| !kit.spells.is_empty());
        (casts && self.rules.chain.shape_of(Test::Attack).sign < 0)
            .then(|| Warning::new("rolls_under", "rules.chain.attack.direction", message))
    }

    fn has_ambush(&self) -> bool {
        self.ground.ambush.is_some() && self.ground.is(Terrain::Shadowed) && self.rules.ambush.is_some()
    }

    /// Tells someone who picked a mode for its movement that it plays like an earlier one.
    fn mode_warning(&self) -> Option<Warning> {
        let ruleset = &self.scenario.ruleset;
        let built_in = ruleset.built_in().modes().iter().map(|(key, mode)| ruleset.modes().get(key).unwrap_or(mode));
        let built_in = built_in.filter_map(|mode| typed::<Mode>(mode, "").ok());
        let alike =
            built_in.filter(|mode| mode.zones_off == self.mode.zones_off && mode.aggregated == self.mode.aggregated);
        let alike: Vec<String> = alike.map(|mode| mode.name).collect();
        (!self.has_zones() && alike.iter().skip(1).any(|name| *name == self.mode.name)).then(|| {
            let message =
                format!("With zones off, {} are the same game. Set a distance to tell them apart.", listed(&alike));
            Warning::new("same_game", "mode", message)
        })
    }

    /// Why a terrain cannot change this fight, if it cannot.
    fn why_idle(&self, terrain: Terrain) -> Option<&'static str> {
        let rules = &self.rules;
        let may_move = self.has_zones()
            && (self.ground.distance > 0
                || self.any_kit(|kit| kit.values.behind != 0 || !kit.spells.is_empty())
                || self.any_weapon(Weapon::is_ranged));
        let maneuvers = may_move && rules.maneuver.is_some();
        let unseats = rules.mount_superiority.is_some() && self.any_kit(|kit| kit.mount.is_some());
        let (matters, reason) = match terrain {
            Terrain::Broken => (
                maneuvers || unseats || (may_move && rules.broken_ground.is_some()),
                "it slows movement, and nobody moves. Turn zones on and set a distance",
            ),
            Terrain::Narrow => (
                maneuvers || unseats || (rules.bottleneck.is_some() && self.scenario.head_count() > 2),
                "it limits numbers, which takes more than two fighters and the rule bottleneck",
            ),
            Terrain::Constricted => (
                rules.constricted.is_some() && self.any_weapon(|weapon| weapon.has(Trait::Long)),
                "it hampers only long weapons, under the rule constricted",
            ),
            Terrain::Shadowed => (maneuvers || self.has_ambush(), "nobody moves, and no side lies in ambush"),
            Terrain::Wet => (
                rules.misfire.is_some() && self.any_weapon(|weapon| weapon.has(Trait::BlackPowder)),
                "it spoils only black powder, under the rule misfire",
            ),
        };
        let house_rules = self.scenario.ruleset.house_rules().values();
        let in_house_rule =
            house_rules.into_iter().any(|it| it["enabled"] == true && source_of(it).contains(terrain.key()));
        let in_ability = || {
            self.scenario.ruleset.library(ABILITIES).values().any(|it| {
                it["source"]
                    .as_str()
                    .is_some_and(|source| source.contains("field.terrain") && source.contains(terrain.key()))
            })
        };
        (!matters && !in_house_rule && !in_ability()).then_some(reason)
    }

    fn fighter_warnings(&self, id: GroupId, kit: &Kit<'_>) -> Vec<Warning> {
        let name = kit.name();
        let mut found = Vec::new();
        let mut warn =
            |code, field: &str, message| found.push(Warning::new(code, format!("{}.{field}", id.path()), message));

        for ((weapon, field), ammo) in
            kit.weapons().zip(["weapon", "sidearm"]).zip(kit.ammo()).filter(|it| it.0.0.is_ranged())
        {
            let arm = &weapon.name;
            let short = self.rules.draw_penalty(kit, weapon);
            if short > 0 {
                warn("bow_too_heavy", field, format!("{arm} is too heavy for {name}: -{short} to attack and damage."));
            }
            if self.rules.ammo.is_some() && ammo == 0 {
                warn("no_ammunition", field, format!("{name} has no ammunition for {arm}, and cannot shoot it."));
            }
            if !self.has_zones() {
                let fault = "with zones off everyone is engaged from the start. Turn zones on and set a distance";
                warn("ranged_without_zones", field, format!("{name} cannot use {arm} at range: {fault}."));
            }
        }
        let tactics = Tactics::new(&kit.values.tactics, &self.sides[id.side].tactics);
        if !self.has_zones() && kit.values.behind != 0 {
            warn("zones_off", "behind", format!("{name} starts engaged like everyone else, because zones is off."));
        }
        if !self.has_zones()
            && !kit.weapon.is_ranged()
            && matches!(tactics.movement, Some(Tactic::Kite | Tactic::Turtle))
        {
            warn("zones_off", "tactics", format!("{name} cannot kite or turtle, because zones is off."));
        }
        for spell in kit.spells.iter().filter(|it| it.effect == SpellEffect::Condition && it.payload.inflicts.is_none())
        {
            warn("idle_spell", "spells", format!("{} inflicts no condition, so {name} never casts it.", spell.name));
        }
        found
    }
}
