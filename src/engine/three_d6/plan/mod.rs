//! All that can be worked out before the first fight. A plan that exists cannot fail.

mod profile;
mod run;
mod survey;
mod troop;
mod warnings;

pub use profile::{Profile, Strike, Sum};
pub use troop::{KnownSpell, Troop};

use super::era;
use super::fight::Who;
use super::fighter::Kit;
use super::formulas::Formulas;
use super::ground::Ground;
use super::rules::Rules;
use super::rules::core::BoxTables;
use super::rules::house_rules::HouseRules;
use super::spec::{Mode, Split};
use super::tactics::{SideSettings, Tactic};
use crate::engine::rulebook::typed;
use crate::engine::scenario::GroupId;
use crate::engine::{Problems, Scenario, Warning};

/// A fight cannot be cancelled half way, so the longest possible one must be short.
const MOST_HITS_IN_A_FIGHT: usize = 10_000_000;
/// Weighing a spell takes about as long as so many hits.
const HITS_FOR_A_SPELL: usize = 5;

pub struct FightPlan {
    pub rules: Rules,
    pub house_rules: HouseRules,
    pub box_tables: BoxTables,
    /// With zones off, its distance is 0.
    pub ground: Ground,
    pub sides: [SideSettings; 2],
    /// Whether all attacks on one defender share a save.
    pub aggregated: bool,
    pub max_rounds: u16,
    pub troops: Vec<Troop>,
    /// For each fighter, its name and its place in `troops`.
    pub roster: Vec<(String, usize)>,
    pub head_counts: [usize; 2],
    pub eras: Vec<&'static str>,
    /// Whether anything can give a fighter a lasting condition.
    pub has_conditions: bool,
    /// Whether its melee is more than the plainest, with the default chain of rolls.
    complicates_melee: bool,
    warnings: Vec<Warning>,
}

/// A scenario read into structs, from which the parts of a plan are made.
struct Draft<'a> {
    scenario: &'a Scenario,
    rules: Rules,
    formulas: Formulas,
    house_rules: HouseRules,
    ground: Ground,
    sides: [SideSettings; 2],
    mode: Mode,
    kits: Vec<(GroupId, Kit<'a>)>,
}

impl FightPlan {
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        let mut draft = Draft::read(scenario)?;
        draft.drop_idle_phases();
        let mut problems = draft.faults();
        let penetrations = draft.penetrations();
        let troop = |(id, kit): &(GroupId, Kit<'_>)| Troop::new(&draft, *id, kit, &penetrations);
        let troops = draft.kits.iter().filter_map(|kit| troop(kit).map_err(|found| problems.extend(found)).ok());
        let troops: Vec<Troop> = troops.collect();
        problems.or(())?;

        let first_groups = scenario.sides[0].groups.len();
        let roster = scenario.roster().into_iter().map(|it| (it.name, it.side * first_groups + it.group.index));
        let eras = draft.eras();
        let plan = Self {
            complicates_melee: draft.complicates_melee(),
            warnings: draft.warnings(),
            has_conditions: eras.contains(&era::MAGIC) || draft.rules.suppression.is_some(),
            eras,
            box_tables: BoxTables::new(&draft.rules),
            ground: Ground { distance: draft.distance(), ..draft.ground.clone() },
            aggregated: draft.is_aggregated(),
            max_rounds: scenario.max_rounds,
            troops,
            roster: roster.collect(),
            head_counts: scenario.sides.each_ref().map(|side| side.head_count() as usize),
            rules: draft.rules,
            house_rules: draft.house_rules,
            sides: draft.sides,
        };
        let spells: usize = plan.roster.iter().map(|&(_, troop)| plan.troops[troop].most_spells_weighed()).sum();
        if (plan.most_hits() + HITS_FOR_A_SPELL * spells) * usize::from(plan.max_rounds) > MOST_HITS_IN_A_FIGHT {
            let message = "One such fight could take too long. Lower the round limit, the counts or the attacks.";
            return Err(Problems::one("max_rounds", message));
        }
        Ok(plan)
    }

    /// A fighter's name, which is only looked up if it is shown.
    #[inline(always)]
    pub fn name(&self, who: Who) -> impl std::fmt::Display {
        std::fmt::from_fn(move |out| out.write_str(&self.roster[who.index()].0))
    }

    /// Whether any rule asks how many attack a fighter in melee.
    #[inline(always)]
    pub fn counts_attackers(&self) -> bool {
        self.rules.gang_up.is_some() || self.rules.flanking.is_some()
    }

    /// The most successful attacks that one round can hold.
    pub fn most_hits(&self) -> usize {
        self.roster.iter().map(|&(_, troop)| self.troops[troop].most_hits()).sum()
    }
}

impl<'a> Draft<'a> {
    fn read(scenario: &'a Scenario) -> Result<Self, Problems> {
        let ruleset = &scenario.ruleset;
        let ground: Ground = typed(&scenario.field, "field")?;
        let mode = scenario.mode_record().ok_or_else(|| Problems::one("mode", "Choose a mode."))?;
        let kits = scenario.groups().map(|(id, group)| Ok((id, Kit::read(ruleset, &group.values)?)));
        Ok(Self {
            scenario,
            rules: Rules::read(ruleset)?,
            formulas: Formulas::read(ruleset)?,
            house_rules: HouseRules::new(ruleset, &ground),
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
