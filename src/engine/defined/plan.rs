//! A scenario of a game's file, compiled.

use std::ops::Range;
use std::sync::OnceLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::fight::Fight;
use super::hooks::{At, hooks};
use super::reports::{self, Sum};
use super::{Game, odds, sheet};
use crate::engine::dice::SeededDice;
use crate::engine::fight::{self, Bout, Narrator, Staging, Targeting};
use crate::engine::language::{Cast, IS_OUT, Program, Shown, Weight};
use crate::engine::rulebook::typed;
use crate::engine::scenario::GroupId;
use crate::engine::system::Plan;
use crate::engine::table::Cell;
use crate::engine::{FightLog, Outcome, Problems, Scenario, Table, Tally, Warning, join_path};

/// A fight cannot be cancelled half way, so the longest possible one must be short.
const MOST_STEPS_IN_A_FIGHT: u64 = 1_000_000_000;
/// At worst, which is several times the usual.
const STEPS_OF_A_PLAIN_TURN: u64 = 300;
pub const MOST_ACTIONS: i32 = 100;
/// What the Rust does around one run of a routine, in steps.
const OVERHEAD: u64 = 10;

pub struct GamePlan {
    pub game: Game,
    pub program: Program,
    pub targeting: [Targeting; 2],
    pub head_counts: [usize; 2],
    pub max_rounds: u16,
    pub staging: Staging,
    /// The conditions and counters that logs note.
    pub noted: Vec<Shown>,
    warnings: Vec<Warning>,
    narrated: OnceLock<Option<Program>>,
}

#[derive(Deserialize)]
struct SideSettings {
    targeting: Targeting,
}

impl GamePlan {
    pub fn new(game: &Game, scenario: &Scenario) -> Result<Self, Problems> {
        let (mut problems, mut warnings) = (Problems::default(), Vec::new());
        for (id, group) in scenario.groups() {
            let before = problems.iter().count();
            problems.extend(sheet::formula_values(game, &scenario.ruleset, &group.values).err().into_iter().flatten());
            if problems.iter().count() > before {
                continue;
            }
            for (weight, field, message) in sheet::remarks(game, &scenario.ruleset, &group.values) {
                match weight {
                    Weight::Note => {}
                    Weight::Warning(code) => warnings.push(Warning::new(&code, join_path(&id.path(), &field), message)),
                    Weight::Refusal => problems.add(join_path(&id.path(), &field), message),
                }
            }
            let is_out =
                || Cast::alone(&scenario.ruleset, &group.values, game.own_rules()).on_the_sheet([IS_OUT]) != [0];
            if problems.iter().count() == before && is_out() {
                problems
                    .add(id.path(), format!("{} would be out before the fight. Give it more to lose.", group.name()));
            }
        }
        problems.or(())?;
        let cast = Cast::new(scenario, game.own_rules())?;
        let targeting =
            |side: usize| typed::<SideSettings>(&scenario.sides[side].settings, "sides").map(|it| it.targeting);
        let plan = Self {
            game: game.clone(),
            program: cast.compile(&hooks(std::iter::empty()), &|_, _| None, false)?,
            targeting: [targeting(0)?, targeting(1)?],
            head_counts: scenario.sides.each_ref().map(|side| side.head_count() as usize),
            max_rounds: scenario.max_rounds,
            staging: Staging::new(scenario),
            noted: cast.shown(),
            warnings,
            narrated: OnceLock::new(),
        };
        if plan.worst_round().saturating_mul(plan.max_rounds.into()) > MOST_STEPS_IN_A_FIGHT {
            let message = "One such fight could take too long. Lower the round limit, the counts or the actions.";
            return Err(Problems::one("max_rounds", message));
        }
        Ok(plan)
    }

    /// In steps of the machine.
    fn worst_round(&self) -> u64 {
        let cost = |at: At| self.program.routines(at as usize).cost + OVERHEAD;
        let fighters = (self.head_counts[0] + self.head_counts[1]) as u64;
        let actions = self.program.routines(At::Actions as usize).highest_value.clamp(0, MOST_ACTIONS) as u64;
        let weighs_foes = self.targeting.iter().any(|it| matches!(it, Targeting::Focus | Targeting::Strongest));
        let choosing = if weighs_foes { fighters * cost(At::Hurt).max(cost(At::Threat)) / 8 } else { 0 };
        let an_action = choosing + [At::Actions, At::Target, At::Action, At::BeforeFall].map(cost).iter().sum::<u64>();
        let a_turn: u64 =
            [At::RoundStart, At::Order, At::Declare, At::TurnStart, At::TurnEnd, At::PhaseEnd, At::RoundEnd]
                .map(cost)
                .iter()
                .sum();
        fighters * (a_turn + actions * an_action)
    }

    fn narrated_fight(&self, scenario: &Scenario, seed: u64, index: u64) -> Box<Fight<'_, SeededDice, Narrator>> {
        // Rules that are only just small enough to play may be too large to narrate, and then log who falls.
        let program = self.narrated.get_or_init(|| self.showing(scenario, true)).as_ref().unwrap_or(&self.program);
        Fight::new(self, program, SeededDice::for_fight(seed, index), Narrator::new(scenario, seed, index, None))
    }

    /// The program again, able to tell what logs and odds show of a fighter.
    pub fn showing(&self, scenario: &Scenario, narrates: bool) -> Option<Program> {
        let tracks = self.game.file.tracks.iter().flat_map(|track| [&*track.value, &*track.full]);
        let hooks = hooks(tracks.chain(self.noted.iter().map(|shown| &*shown.name)));
        Cast::new(scenario, self.game.own_rules()).and_then(|cast| cast.compile(&hooks, &|_, _| None, narrates)).ok()
    }
}

impl Plan for GamePlan {
    fn new_tally(&self) -> Tally {
        self.staging.new_tally(self.game.file.spec.roll_kinds.len(), self.program.counters())
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        let mut fight = Fight::new(self, &self.program, SeededDice::for_fight(seed, 0), ());
        fight::run(&mut *fight, seed, fights, tally, outcomes);
    }

    fn replay(&self, scenario: &Scenario, seed: u64, index: u64) -> FightLog {
        fight::record(&mut *self.narrated_fight(scenario, seed, index), scenario, index)
    }

    fn bout(&self) -> Option<Box<dyn Bout + '_>> {
        Some(Fight::new(self, &self.program, SeededDice::for_fight(0, 0), ()))
    }

    fn narrate_bout(&self, scenario: &Scenario, seed: u64, day: u64, play: &mut dyn FnMut(&mut dyn Bout)) {
        play(&mut *self.narrated_fight(scenario, seed, day));
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        let total = |sum: &Sum<'_>| sum.places(&self.program).into_iter().map(|place| tally.counters[place]).sum();
        let cell =
            |part: &Sum<'_>, whole: Option<&Sum<'_>>| Cell::ratio(total(part), whole.map_or(tally.fights, total));
        let own = reports::tables(&self.game.file.reports, scenario, false, cell);
        own.chain(self.program.metrics(scenario.side_names(), &tally.counters, tally.fights)).collect()
    }

    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        odds::attack_odds(self, scenario, attacker, defender)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn warnings_after(&self, tally: &Tally) -> Vec<Warning> {
        self.program.idle_warnings(&tally.counters)
    }

    fn weight(&self) -> u64 {
        (self.worst_round() / (self.head_counts[0] + self.head_counts[1]) as u64 / STEPS_OF_A_PLAIN_TURN).max(1)
    }

    fn eras(&self) -> Vec<&'static str> {
        Vec::new()
    }
}
