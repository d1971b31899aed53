//! All that can be worked out before the first fight. A plan that exists cannot fail.

mod build;
#[cfg(test)]
mod build_tests;
mod eras;
mod forecast;
mod hooks;
mod profile;
mod prospect;
mod run;
mod stance;
mod troop;
mod warnings;

pub use forecast::{Forecast, harm_of_level};
pub use hooks::Hooks;
pub use profile::{Profile, Strike, Sum};
pub use prospect::{Party, Setting};
pub use stance::{Stance, Stances};
pub use troop::{KnownSpell, Troop};

use build::Build;

use super::era;
use super::fight::{MOST_CHANGED_ACTIONS, Who};
use super::fighter::Kit;
use super::formulas::Formulas;
use super::gear::{self, WEAPONS, Weapon};
use super::ground::Ground;
use super::rules::Rules;
use super::rules::core::{BoxTables, Level};
use super::spec::{Mode, Split};
use super::tactics::{SideSettings, Tactic};
use super::written::{self, CALLS_FOR_A_FIGHTER, Live, Question, Stage, Written};
use crate::engine::fight::Staging;
use crate::engine::language::Cast;
use crate::engine::rulebook::{source_in, typed};
use crate::engine::scenario::GroupId;
use crate::engine::{Problems, Scenario, Warning};

/// A fight cannot be cancelled half way, so the longest possible one must be short.
const MOST_HITS_IN_A_FIGHT: usize = 10_000_000;
/// Weighing a spell takes about as long as so many hits.
const HITS_FOR_A_SPELL: usize = 5;
/// And so many steps of a written rule take as long as one.
const STEPS_FOR_A_HIT: u64 = 20;

pub struct FightPlan {
    pub rules: Rules,
    pub written: Written,
    pub box_tables: BoxTables,
    /// Those that written rules can count.
    pub sets_of_boxes: Vec<u64>,
    /// With zones off, its distance is 0.
    pub ground: Ground,
    pub sides: [SideSettings; 2],
    /// Whether all attacks on one defender share a save.
    pub aggregated: bool,
    pub max_rounds: u16,
    pub troops: Vec<Troop>,
    /// For each fighter, its name and its place in `troops`.
    pub roster: Vec<(String, usize)>,
    pub staging: Staging,
    pub eras: Vec<&'static str>,
    /// Whether anything can give a fighter a lasting condition.
    pub has_conditions: bool,
    pub has_eras: bool,
    /// Both are empty without eras, when nobody has anything to choose.
    pub forecast: Forecast,
    /// By troop.
    pub stances: Vec<Stances>,
    /// Whether any rule asks how many attack a fighter in melee.
    pub counts_attackers: bool,
    /// As in [`Profile`], by the number of defense actions, if rules can change that.
    pub superiority: Vec<Box<[i32]>>,
    build: Build,
    warnings: Vec<Warning>,
}

/// A scenario read into structs, from which the parts of a plan are made.
pub struct Draft<'a> {
    scenario: &'a Scenario,
    pub rules: Rules,
    /// The condition track as it is set. That in `rules` also has room for the boxes that rules may add.
    levels: Vec<Level>,
    formulas: Formulas,
    /// Those that rules may put in someone's hand, with their keys.
    given_weapons: Vec<(String, Weapon)>,
    ground: Ground,
    sides: [SideSettings; 2],
    mode: Mode,
    kits: Vec<(GroupId, Kit<'a>)>,
}

impl FightPlan {
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        Self::of(scenario, false)
    }

    /// One that `narrates` plays the same fights, and its written rules tell the log what they do.
    pub fn of(scenario: &Scenario, narrates: bool) -> Result<Self, Problems> {
        let cast = written::cast(scenario)?;
        let mut draft = Draft::read(scenario, &cast)?;
        let mut problems = draft.faults();
        let penetrations = draft.penetrations();
        let troop = |(id, kit): &(GroupId, Kit<'_>)| Troop::new(&draft, *id, kit, &penetrations);
        let troops = draft.kits.iter().filter_map(|kit| troop(kit).map_err(|found| problems.extend(found)).ok());
        let mut troops: Vec<Troop> = troops.collect();
        problems.or(())?;

        let first_groups = scenario.sides[0].groups.len();
        let roster = scenario.roster().into_iter().map(|it| (it.name, it.side * first_groups + it.group.index));
        let (eras, warnings) = (draft.eras(), draft.warnings());
        let stage = Stage {
            kits: draft.kits.iter().map(|(_, kit)| kit).collect(),
            troops: &troops,
            levels: &draft.levels,
            chain: &draft.rules.chain,
            has_eras: !eras.is_empty(),
            has_penetration: penetrations != [0] || cast.changed().any(|name| name == Live::Penetration.name()),
            has_free_attacks: cast.calls_of("free_attack") > 0,
            asks_for_attackers: false.into(),
        };
        let (written, counts_attackers) = (Written::new(&cast, &stage, narrates)?, stage.asks_for_attackers.get());
        for (troop, (_, kit)) in troops.iter_mut().zip(&draft.kits) {
            let word = |key: &String| written.program.number_of_word(key).unwrap_or(troop::NO_WORD);
            troop.own_words.iter_mut().zip(&kit.weapon_keys()).for_each(|(own, key)| *own = word(key));
            troop.given_weapons.iter_mut().zip(&draft.given_weapons).for_each(|(it, given)| it.word = word(&given.0));
        }
        let defenses = (0..=MOST_CHANGED_ACTIONS).filter(|_| written.changes(Live::Defenses));
        let (superiority, aggregated) =
            (defenses.map(|it| draft.superiority_with(it)).collect(), draft.is_aggregated());
        let has_played_rules = Rules::drop_the_idle(&mut draft, &scenario.ruleset, &eras);
        let mut plan = Self {
            written,
            counts_attackers,
            superiority,
            build: Build::Full,
            forecast: if eras.is_empty() { Forecast::default() } else { Forecast::new(&draft.rules) },
            stances: Vec::new(),
            has_eras: !eras.is_empty(),
            warnings,
            has_conditions: eras.contains(&era::MAGIC) || draft.rules.suppression.is_some(),
            eras,
            sets_of_boxes: Question::sets_of_boxes(draft.rules.core.level_masks()),
            box_tables: BoxTables::new(&draft.rules),
            ground: Ground { distance: draft.distance(), ..draft.ground.clone() },
            aggregated,
            max_rounds: scenario.max_rounds,
            troops,
            roster: roster.collect(),
            staging: Staging::new(scenario),
            rules: draft.rules,

            sides: draft.sides,
        };
        plan.find_hooks();
        plan.build = plan.quickest_build(has_played_rules);
        if plan.has_eras {
            plan.stances = plan.choose_stances();
        }
        // Forms are few and short, and a scenario that has nothing else is never refused for them.
        let has_sources = scenario.ruleset.house_rules().values().any(|rule| !source_in(rule).is_empty());
        let steps = if has_sources || cast.has_abilities() { plan.steps_in_a_round() } else { 0 };
        if !narrates && plan.longest_round(steps) * usize::from(plan.max_rounds) > MOST_HITS_IN_A_FIGHT {
            let message = "One such fight could take too long. Lower the round limit, the counts or the attacks, or use fewer rules.";
            return Err(Problems::one("max_rounds", message));
        }
        Ok(plan)
    }

    /// A fighter's name, which is only looked up if it is shown.
    #[inline(always)]
    pub fn name(&self, who: Who) -> impl std::fmt::Display {
        std::fmt::from_fn(move |out| out.write_str(&self.roster[who.index()].0))
    }

    /// The most calls of verbs that take effect in one round.
    pub fn most_calls(&self) -> usize {
        if self.written.calls_verbs { CALLS_FOR_A_FIGHTER * self.roster.len() } else { 0 }
    }

    fn most_attacks(&self, troop: &Troop) -> u8 {
        if self.written.changes(Live::Attacks) { MOST_CHANGED_ACTIONS } else { troop.main.actions.attacks }
    }

    /// A bound on the time that one round takes, in hits, with so many steps of written rules.
    fn longest_round(&self, steps: u64) -> usize {
        let troops = self.roster.iter().map(|&(_, troop)| &self.troops[troop]);
        let spells: usize = troops.map(|troop| troop.most_spells_weighed(self.most_attacks(troop))).sum();
        let of_rules = (steps / STEPS_FOR_A_HIT).min(MOST_HITS_IN_A_FIGHT as u64 + 1);
        self.most_hits() + self.most_calls() + HITS_FOR_A_SPELL * spells + of_rules as usize
    }

    /// A bound on the steps that the designer's rules take in one round.
    pub fn steps_in_a_round(&self) -> u64 {
        let [of_an_attack, of_a_fighter] = self.written.costs();
        (self.most_hits() + self.most_calls()) as u64 * of_an_attack + self.roster.len() as u64 * of_a_fighter
    }

    /// The most successful attacks that one round can hold.
    pub fn most_hits(&self) -> usize {
        self.roster.iter().map(|&(_, troop)| self.troops[troop].most_hits(self.most_attacks(&self.troops[troop]))).sum()
    }
}

impl<'a> Draft<'a> {
    fn read(scenario: &'a Scenario, cast: &Cast<'_>) -> Result<Self, Problems> {
        let ruleset = &scenario.ruleset;
        let ground: Ground = typed(&scenario.field, "field")?;
        let mode = scenario.mode_record().ok_or_else(|| Problems::one("mode", "Choose a mode."))?;
        let kits = scenario.groups().map(|(id, group)| Ok((id, Kit::read(ruleset, &group.values)?)));
        let mut rules = Rules::read(ruleset)?;
        let levels = rules.core.levels.clone();
        rules.core.make_room(Live::BOXES.map(|live| cast.changed().any(|name| name == live.name())));
        let keys: indexmap::IndexSet<&str> = cast.gear_given(Live::Weapon.name()).collect();
        let given = |key: &str| {
            Ok((key.to_owned(), gear::entry(ruleset, WEAPONS, if key == "none" { gear::BARE_HANDS } else { key })?))
        };
        Ok(Self {
            scenario,
            rules,
            levels,
            formulas: Formulas::read(ruleset)?,
            given_weapons: keys.into_iter().map(given).collect::<Result<_, Problems>>()?,
            ground,
            sides: [typed(&scenario.sides[0].settings, "sides[0]")?, typed(&scenario.sides[1].settings, "sides[1]")?],
            mode: typed(mode, "mode")?,
            kits: kits.collect::<Result<_, Problems>>()?,
        })
    }

    fn has_zones(&self) -> bool {
        self.rules.zones.is_some()
    }

    fn distance(&self) -> i32 {
        if self.has_zones() { self.ground.distance } else { 0 }
    }

    fn is_aggregated(&self) -> bool {
        self.mode.aggregated && self.rules.aggregation.is_some()
    }

    fn superiority_with(&self, defenses: u8) -> Box<[i32]> {
        self.rules
            .superiority
            .as_ref()
            .filter(|_| self.is_aggregated())
            .map_or_else(|| [0].into(), |rule| rule.table(defenses))
    }

    fn split_of(&self, kit: &Kit<'_>) -> Split {
        let own = kit.values.actions;
        let usual = if self.has_zones() { self.mode.zones_on } else { self.mode.zones_off };
        Split {
            moves: own.moves.filter(|_| self.has_zones()).unwrap_or(usual.moves),
            attacks: own.attacks.unwrap_or(usual.attacks),
            defenses: own.defenses.unwrap_or(usual.defenses),
        }
    }

    /// What is wrong with the scenario although each of its fields is right.
    fn faults(&self) -> Problems {
        let mut problems = Problems::default();
        let of_sides = self.sides.iter().enumerate().map(|(side, it)| (format!("sides[{side}]"), &it.tactics));
        for (path, tactics) in of_sides.chain(self.kits.iter().map(|(id, kit)| (id.path(), &kit.values.tactics))) {
            if let Some(conflict) = Tactic::conflict(tactics) {
                problems.add(format!("{path}.tactics"), conflict);
            }
        }
        if !self.has_zones() {
            return problems;
        }
        let front = |side| self.kits.iter().filter(|it| it.0.side == side).map(|it| -it.1.values.behind).max();
        for (id, kit) in &self.kits {
            let (path, behind) = (format!("{}.behind", id.path()), kit.values.behind);
            if behind > self.ground.depth {
                let depth = self.ground.depth;
                problems.add(path, format!("This is past the side's edge. Enter at most {depth}, or raise the depth."));
            } else if behind < 0 && front(1 - id.side).unwrap_or_default() - behind > self.ground.distance {
                problems.add(path, "This is past the nearest foe. Start it less far ahead, or raise the distance.");
            }
        }
        problems
    }
}
