//! Plays days: each encounter has a plan of its own, and the party's wounds go from one to the next.

mod log;
mod metrics;
#[cfg(test)]
mod tests;

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::dice::SeededDice;
use super::fight::{Bout, Carried, Who};
use super::log::Status;
use super::round_odds::RoundOdds;
use super::scenario::{GroupId, Rest};
use super::system::Plan;
use super::{Ending, FightLog, Outcome, Problem, Problems, Scenario, Simulation, Table, Tally, Warning};

pub struct Day {
    encounters: Vec<Planned>,
    party: usize,
    most_rounds: u16,
    warnings: Vec<Warning>,
}

struct Planned {
    simulation: Simulation,
    /// The first has none, and nothing to carry over.
    rest: Option<Rest>,
    /// For each fighter, the round in which it joins.
    arrivals: Vec<u16>,
}

impl Day {
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        let (mut encounters, mut problems) = (Vec::new(), Problems::default());
        for (number, encounter) in scenario.encounters().into_iter().enumerate() {
            let arrivals = encounter.groups().flat_map(|(_, it)| vec![it.arrives(); it.count as usize]).collect();
            let rest = number.checked_sub(1).map(|later| scenario.then[later].rest);
            match Simulation::new(encounter) {
                Ok(simulation) => encounters.push(Planned { simulation, rest, arrivals }),
                Err(faults) => {
                    for fault in faults {
                        let fault = Problem { path: path_in_day(number, &fault.path), ..fault };
                        if !problems.iter().any(|known| *known == fault) {
                            problems.push(fault);
                        }
                    }
                }
            }
        }
        problems.or(())?;
        let warnings = of_the_day(&encounters.iter().map(|it| it.simulation.warnings().to_vec()).collect::<Vec<_>>());
        let party = scenario.sides[0].head_count() as usize;
        Ok(Self { encounters, party, most_rounds: scenario.most_rounds(), warnings })
    }

    fn first(&self) -> &Simulation {
        &self.encounters[0].simulation
    }

    /// Counts who joins and leaves the field, by the rounds of the whole day.
    fn count_movements(&self, number: usize, bout: &dyn Bout, rounds: Range<u16>, goes_on: bool, tally: &mut Tally) {
        for (place, &arrives) in self.encounters[number].arrivals.iter().enumerate() {
            let (fate, side) = (bout.fate(Who::at(place)), usize::from(place >= self.party));
            let left = match fate.status {
                Status::Waiting => continue,
                Status::Out if fate.round == 0 => continue,
                Status::Out | Status::Fled => Some(rounds.start + fate.round),
                Status::Standing => goes_on.then_some(rounds.end + 1),
            };
            if rounds.start + arrives > 1 {
                tally.rounds[usize::from(rounds.start + arrives)].arrivals[side] += 1;
            }
            if let Some(round) = left {
                tally.rounds[usize::from(round)].losses[side] += 1;
            }
        }
    }

    /// Adds what the day's tally takes from the tally of each encounter.
    fn gather(&self, tally: &mut Tally) {
        let mut foes_before = 0;
        for encounter in &tally.encounters {
            for (place, fighter) in encounter.fighters.iter().enumerate() {
                if place < self.party {
                    tally.fighters[place].add_deeds(fighter);
                } else {
                    tally.fighters[place + foes_before] = *fighter;
                }
            }
            foes_before += encounter.fighters.len() - self.party;
        }
    }
}

impl Plan for Day {
    fn new_tally(&self) -> Tally {
        let encounters: Vec<Tally> = self.encounters.iter().map(|it| it.simulation.new_tally()).collect();
        let foes: usize = encounters.iter().map(|it| it.fighters.len() - self.party).sum();
        let mut tally =
            Tally::new(self.most_rounds, self.party + foes, encounters[0].rolls.len(), 0).with_party(self.party);
        tally.encounters = encounters;
        tally
    }

    fn run(&self, seed: u64, days: Range<u64>, sums: &mut Tally, mut outcomes: Option<&mut Vec<Outcome>>) {
        let mut bouts: Vec<_> = self.encounters.iter().filter_map(|it| it.simulation.plan().bout()).collect();
        let (mut tally, mut party) = (self.new_tally(), vec![Carried::default(); self.party]);
        let mut rolls = vec![0; tally.rolls.len()];
        for index in days {
            let mut day = Outcome { ending: Ending::First, rounds: 0, total_rolls: 0, all_rolls: 0 };
            let mut foes_fell = false;
            rolls.fill(0);
            for (number, (planned, bout)) in self.encounters.iter().zip(&mut bouts).enumerate() {
                let outcome = bout.play(dice_for(seed, index, number), index, &mut party, planned.rest);
                let goes_on = outcome.ending == Ending::First && number + 1 < self.encounters.len();
                self.count_movements(number, &**bout, day.rounds..day.rounds + outcome.rounds, goes_on, &mut tally);
                rolls.iter_mut().zip(bout.rolls()).for_each(|(sum, count)| *sum += count);
                foes_fell |=
                    (self.party..planned.arrivals.len()).any(|foe| bout.fate(Who::at(foe)).status == Status::Out);
                day = day.followed_by(outcome);
                if !goes_on {
                    break;
                }
            }
            tally.add_fight(index, day, &rolls);
            for ((member, fighter), state) in party.iter().zip(&mut tally.fighters).zip(0..) {
                fighter.out += u64::from(member.status == Status::Out);
                fighter.fled += u64::from(member.status == Status::Fled);
                tally.party.add_end(state, member.status == Status::Out, member.wear);
            }
            let fallen = party.iter().filter(|member| member.status == Status::Out).count();
            tally.add_fallen([fallen, usize::from(foes_fell)]);
            if let Some(outcomes) = &mut outcomes {
                outcomes.push(day);
            }
        }
        bouts.iter_mut().zip(&mut tally.encounters).for_each(|(bout, tally)| bout.add_to(tally));
        self.gather(&mut tally);
        sums.merge(&tally);
    }

    fn replay(&self, scenario: &Scenario, seed: u64, day: u64) -> FightLog {
        let (mut party, mut logs): (_, Vec<FightLog>) = (vec![Carried::default(); self.party], Vec::new());
        for (number, Planned { simulation, rest, .. }) in self.encounters.iter().enumerate() {
            simulation.plan().narrate_bout(simulation.scenario(), seed, day, &mut |bout| {
                let outcome = bout.play(dice_for(seed, day, number), day, &mut party, *rest);
                logs.extend(bout.log(simulation.scenario(), outcome));
            });
            if logs.last().is_none_or(|log| log.ending != Ending::First) {
                break;
            }
        }
        log::joined(scenario, logs)
    }

    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table> {
        metrics::summed(self.encounters.iter().map(|it| it.simulation.plan()), scenario, tally)
    }

    fn attack_odds(&self, _: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table> {
        self.first().plan().attack_odds(self.first().scenario(), attacker, defender)
    }

    fn round_odds(&self, _: &Scenario, attacker: GroupId, defender: GroupId) -> Option<RoundOdds> {
        self.first().plan().round_odds(self.first().scenario(), attacker, defender)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn warnings_after(&self, tally: &Tally) -> Vec<Warning> {
        let played = self.encounters.iter().zip(&tally.encounters).filter(|(_, tally)| tally.fights > 0);
        of_the_day(&played.map(|(it, tally)| it.simulation.warnings_after(tally)).collect::<Vec<_>>())
    }

    fn weight(&self) -> u64 {
        self.encounters.iter().map(|it| it.simulation.weight()).max().unwrap_or(1)
    }

    fn eras(&self) -> Vec<&'static str> {
        self.encounters.iter().flat_map(|it| it.simulation.eras()).collect::<IndexSet<_>>().into_iter().collect()
    }

    fn encounters(&self) -> Vec<&Simulation> {
        self.encounters.iter().map(|it| &it.simulation).collect()
    }
}

/// Each encounter has dice of its own, so that variants of a day share their luck however earlier encounters went.
/// The first has those that it would have alone.
fn dice_for(seed: u64, day: u64, encounter: usize) -> SeededDice {
    const FAR_APART: u64 = 0xD1B5_4A32_D192_ED03;
    SeededDice::for_fight(seed.wrapping_add(FAR_APART.wrapping_mul(encounter as u64)), day)
}

/// A path in one encounter's own scenario, as the day has it.
fn path_in_day(encounter: usize, path: &str) -> String {
    let Some(later) = encounter.checked_sub(1) else { return path.to_owned() };
    match path.strip_prefix("sides[1]") {
        Some(within) => format!("then[{later}].foes{within}"),
        None if path.starts_with("field") => format!("then[{later}].{path}"),
        None => path.to_owned(),
    }
}

/// The encounters' warnings. Each once, and with the number of its encounter unless it holds for all of them.
fn of_the_day(encounters: &[Vec<Warning>]) -> Vec<Warning> {
    let mut all = Vec::new();
    for (number, encounter) in encounters.iter().enumerate() {
        for warning in encounter {
            let holds_in = |other: &Vec<Warning>| other.contains(warning);
            if !encounters.iter().all(holds_in) {
                let message = format!("Encounter {}: {}", number + 1, warning.message);
                all.push(Warning::new(&warning.code, path_in_day(number, &warning.path), message));
            } else if number == 0 {
                all.push(warning.clone());
            }
        }
    }
    all
}
