//! What a fight or a day costs the first side. A party that wins can still lose someone.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::stats::{Estimate, Mean, Moments, StateTally};
use crate::engine::table::{Cell, ChartKind, Table, Unit};
use crate::engine::{Scenario, Tally};

/// To fall is to be out at the end. One who fled has not fallen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Risk {
    pub anyone_falls: Estimate,
    /// All of them fall.
    pub wipe: Estimate,
    /// How many fall.
    pub fallen: Mean,
}

impl Risk {
    pub(super) fn of(tally: &Tally) -> Option<Self> {
        let (fallen, mut sums) = (&tally.party.fallen, Moments::default());
        for (number, &fights) in (0_u64..).zip(fallen) {
            sums.merge(Moments { sum: number * fights, squares: u128::from(number * number) * u128::from(fights) });
        }
        Some(Self {
            anyone_falls: Estimate::rate(tally.fights - fallen.first()?, tally.fights),
            wipe: Estimate::rate(*fallen.last()?, tally.fights),
            fallen: sums.mean(tally.fights),
        })
    }
}

/// None for one fighter in one fight, whose risk is in the outcomes.
pub(super) fn tables(scenario: &Scenario, tally: &Tally) -> Vec<(&'static str, Table)> {
    let members = tally.party.end.len();
    let spread = (members > 1).then(|| ("fallen", fallen(scenario, tally)));
    let each = (members > 1 || (members > 0 && scenario.is_a_day())).then(|| {
        let note =
            "A fighter who is not out is wounded or unhurt. Marked is the boxes or points that it has then lost.";
        let names = scenario.roster().into_iter().map(|member| member.name);
        let rows = names.zip(&tally.party.end).map(|(name, state)| state_row(name, state, tally.fights));
        ("party", states_table("Each member at the end", note, "Falls").rows(rows))
    });
    spread.into_iter().chain(each).collect()
}

fn fallen(scenario: &Scenario, tally: &Tally) -> Table {
    let row = |(number, &fights): (u64, &u64)| vec![number.into(), rate(fights, tally.fights)];
    let note = format!("How many of {} are out at the end. The last is a wipe.", scenario.sides[0].name);
    Table::new("How many fall", note)
        .column("fallen", "Fallen", Unit::Count)
        .column("share", "Chance", Unit::Rate)
        .chart(ChartKind::Bars, &["share"])
        .rows((0..).zip(&tally.party.fallen).map(row))
}

pub(super) fn states_table(title: &str, note: &str, out: &str) -> Table {
    Table::new(title, note)
        .column("fighter", "Fighter", Unit::Text)
        .column("falls", out, Unit::Rate)
        .column("wounded", "Wounded", Unit::Rate)
        .column("unhurt", "Unhurt", Unit::Rate)
        .column("marked", "Marked", Unit::Number)
}

pub(super) fn state_row(name: String, state: &StateTally, fights: u64) -> Vec<Cell> {
    let not_out = fights - state.out;
    let shares = [state.out, not_out - state.unhurt, state.unhurt].map(|count| rate(count, fights));
    let marked = if not_out == 0 { Cell::Empty } else { state.wear.mean(not_out).into() };
    std::iter::once(name.into()).chain(shares).chain([marked]).collect()
}

pub(super) fn rate(count: u64, fights: u64) -> Cell {
    if fights == 0 { Cell::Empty } else { Estimate::rate(count, fights).into() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::Simulation;
    use crate::engine::log::Status;

    #[test]
    fn a_partys_risk_is_what_its_logs_show() {
        const FIGHTS: u64 = 60;
        let party = json!({"fighters": [{"base": "kaveh"}, {"base": "bandit", "count": 2}], "targeting": "shuffled"});
        let foes = json!({"fighters": [{"base": "bandit", "count": 7}], "targeting": "shuffled"});
        let fight = Simulation::built_in(&json!({"sides": [party, foes]}));
        let (mut fallen, mut unhurt) = ([0.0; 4], 0.0);
        for log in (0..FIGHTS).map(|index| fight.replay(1, index)) {
            let mut end = log.start.clone();
            log.rounds.iter().flat_map(|round| &round.changes).for_each(|state| end[state.fighter] = state.clone());
            fallen[end[..3].iter().filter(|state| state.status == Status::Out).count()] += 1.0;
            unhurt += f64::from(end[0].status != Status::Out && end[0].tracks.iter().all(|track| track.marked == 0));
        }
        let result = fight.result_of(1, FIGHTS);
        let count = |key: &str| (result.measure(key).unwrap().value * FIGHTS as f64).round();
        assert_eq!([0, 1, 2, 3].map(|number| count(&format!("fallen.{number}.share"))), fallen);
        assert_eq!([count("anyone_falls"), count("wipe")], [60.0 - fallen[0], fallen[3]]);
        assert_eq!(count("party.kaveh.unhurt"), unhurt);
        let place = |key: &str| result.metrics.get_index_of(key).unwrap();
        assert!(place("fallen") < place("rolls") && place("party") < place("rolls"));
    }
}
