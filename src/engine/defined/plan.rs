//! A scenario of a game's file, compiled.

use std::ops::Range;
use std::sync::OnceLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::fight::Fight;
use super::hooks::{At, hooks};
use super::{Game, odds, sheet};
use crate::engine::dice::SeededDice;
use crate::engine::fight::{self, Narrator, Targeting};
use crate::engine::language::{Cast, IS_OUT, Program, Routine, Shown};
use crate::engine::rulebook::typed;
use crate::engine::scenario::GroupId;
use crate::engine::system::Plan;
use crate::engine::{FightLog, Outcome, Problems, Scenario, Table, Tally, Warning};

/// A fight cannot be cancelled half way, so the longest possible one must be short.
const MOST_STEPS_IN_A_FIGHT: u64 = 500_000_000;
pub const MOST_ACTIONS: i32 = 100;
/// What the Rust does around one run of a routine, in steps.
const OVERHEAD: u64 = 10;

pub struct GamePlan {
    pub game: Game,
    pub program: Program,
    pub targeting: [Targeting; 2],
    pub head_counts: [usize; 2],
    pub max_rounds: u16,
    /// The conditions and counters that logs note.
    pub noted: Vec<Shown>,
    narrated: OnceLock<Option<Program>>,
}

#[derive(Deserialize)]
struct SideSettings {
    targeting: Targeting,
}

impl GamePlan {
    pub fn new(game: &Game, scenario: &Scenario) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        for (id, group) in scenario.groups() {
            problems.extend(sheet::formula_values(game, &scenario.ruleset, &group.values).err().into_iter().flatten());
            if Cast::alone(&scenario.ruleset, &group.values, game.own_rules()).on_the_sheet([IS_OUT]) != [0] {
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
            noted: cast.shown(),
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
        let actions = |who| match self.program.routines(At::Actions as usize).get(fight::Who::at(who as usize), None) {
            Routine::Constant(actions) => actions.clamp(0, MOST_ACTIONS) as u64,
            _ => MOST_ACTIONS as u64,
        };
        let weighs_foes = self.targeting.iter().any(|it| matches!(it, Targeting::Focus | Targeting::Strongest));
        let choosing = if weighs_foes { fighters * cost(At::Hurt).max(cost(At::Threat)) / 2 } else { 0 };
        let an_action = choosing + [At::Actions, At::Target, At::Action, At::BeforeFall].map(cost).iter().sum::<u64>();
        let a_turn: u64 =
            [At::RoundStart, At::Order, At::TurnStart, At::TurnEnd, At::PhaseEnd, At::RoundEnd].map(cost).iter().sum();
        (0..fighters).map(|who| a_turn + actions(who) * an_action).sum()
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
        let fighters = self.head_counts[0] + self.head_counts[1];
        Tally::new(self.max_rounds, fighters, self.game.file.spec.roll_kinds.len(), self.program.counters())
    }

    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>) {
        let mut fight = Fight::new(self, &self.program, SeededDice::for_fight(seed, 0), ());
        fight::run(&mut *fight, seed, fights, tally, outcomes);
    }

    fn replay(&self, scenario: &Scenario, seed: u64, index: u64) -> FightLog {
        // Rules that are only just small enough to play may be too large to narrate, and then log who falls.
        let program = self.narrated.get_or_init(|| self.showing(scenario, true)).as_ref().unwrap_or(&self.program);
        let narrator = Narrator::new(scenario, seed, index, None);
        fight::record(&mut *Fight::new(self, program, SeededDice::for_fight(seed, index), narrator), scenario, index)
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        self.program.metrics(scenario.side_names(), &tally.counters, tally.fights)
    }

    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        odds::attack_odds(self, scenario, attacker, defender)
    }

    fn warnings(&self) -> &[Warning] {
        &[]
    }

    fn warnings_after(&self, tally: &Tally) -> Vec<Warning> {
        self.program.idle_warnings(&tally.counters)
    }

    fn eras(&self) -> Vec<&'static str> {
        Vec::new()
    }
}
