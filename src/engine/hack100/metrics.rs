//! Counts fights, and turns the counts into Hack100's own tables.

use indexmap::IndexMap;

use super::attack::{Impact, Manner};
use super::events::{Blow, Fall, Sink};
use super::fight::Arena;
use super::mechanics::Grade;
use crate::engine::names::title_for;
use crate::engine::table::{Cell, ChartKind, Unit};
use crate::engine::{Outcome, Scenario, Table, Tally};

/// For each side and manner of attack, their number and their damage.
const ATTACK_COUNTERS: usize = 2 * Manner::COUNT * 2;
/// Each side's dead follow them.
pub const COUNTERS: usize = ATTACK_COUNTERS + 2;

/// Room for any byte as a manner, which spares each attack a bounds check.
const SLOTS: usize = 2 * 256;
/// Its slot is past those that are reported.
const NO_ATTACK: (u16, u32) = (SLOTS as u16 - 1, 0);

/// The grades that a defense can have, the best first, and then no defense at all.
const DEFENSES: [Option<Grade>; 5] =
    [Some(Grade::Critical), Some(Grade::Success), Some(Grade::Failure), Some(Grade::Fumble), None];

#[derive(Clone, Copy, Default)]
struct Attacks {
    made: u64,
    hits: u64,
    damage: u64,
}

/// The sink of a run.
pub struct Counter<'a> {
    tally: &'a mut Tally,
    /// By [`slot`]. Kept in pairs, the two sums would be compiled to slower vector code.
    made: [u64; SLOTS],
    damage: [u64; SLOTS],
    /// The slot and damage of the latest attack. It is counted an attack late, when the processor has long known
    /// where, and so need not hold up the fight to find out.
    latest: (u16, u32),
}

impl<'a> Counter<'a> {
    pub fn new(tally: &'a mut Tally) -> Self {
        Self { tally, made: [0; SLOTS], damage: [0; SLOTS], latest: NO_ATTACK }
    }

    #[inline(always)]
    pub fn add_fight(&mut self, fight: u64, outcome: Outcome, arena: &Arena<'_>) {
        self.tally.add_fight(fight, outcome, &arena.rolls);
        for (fights, lost) in self.tally.lost_anyone.iter_mut().zip(arena.lost_anyone()) {
            *fights += u64::from(lost);
        }
    }

    #[inline(always)]
    fn count_latest(&mut self) {
        let slot = usize::from(self.latest.0) % SLOTS;
        self.made[slot] += 1;
        self.damage[slot] += u64::from(self.latest.1);
    }

    pub fn finish(mut self, arena: &Arena<'_>) {
        self.count_latest();
        let counts = self.made.iter().zip(&self.damage).flat_map(<[_; 2]>::from).take(ATTACK_COUNTERS);
        self.tally.counters.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        for (place, fighter) in self.tally.fighters.iter_mut().enumerate() {
            let [harm, overkill] = arena.harm_done_by(place);
            (fighter.harm, fighter.overkill) = (fighter.harm + harm, fighter.overkill + overkill);
        }
    }
}

impl Sink for Counter<'_> {
    #[inline(always)]
    fn strikes(&mut self, blow: Blow, impact: Impact) {
        self.count_latest();
        self.latest = (slot(blow.side, impact.manner) as u16, impact.damage as u32);
    }

    #[inline(always)]
    fn falls(&mut self, fall: Fall) {
        self.tally.rounds[usize::from(fall.round)].losses[fall.side] += 1;
        self.tally.fighters[fall.fighter].out += 1;
        self.tally.fighters[fall.felled_by].felled += 1;
        self.tally.counters[ATTACK_COUNTERS + fall.side] += u64::from(fall.dead);
    }
}

#[inline(always)]
fn slot(side: usize, manner: Manner) -> usize {
    2 * manner.index() + side
}

/// The sum of the attacks whose side, grade and defense are `wanted`.
fn attacks_where(tally: &Tally, wanted: impl Fn(usize, Grade, Option<Grade>) -> bool) -> Attacks {
    let mut sum = Attacks::default();
    for (side, grade) in [0, 1].into_iter().flat_map(|side| Grade::ALL.map(|grade| (side, grade))) {
        for defense in DEFENSES.into_iter().filter(|&defense| wanted(side, grade, defense)) {
            let counts = |hits| &tally.counters[slot(side, Manner::new(grade, defense, hits)) * 2..];
            sum.made += counts(false)[0] + counts(true)[0];
            sum.hits += counts(true)[0];
            sum.damage += counts(true)[1];
        }
    }
    sum
}

pub fn tables(scenario: &Scenario, tally: &Tally, counts_deaths: bool) -> IndexMap<String, Table> {
    let all_damage = attacks_where(tally, |_, _, _| true).damage;
    let blows = Table::new("Damage of a hit, by grades", "The average. A cell is empty where no attack hit.");
    let shares = Table::new("Share of all damage, by grades", "Where the damage comes from. The cells add up to 100%.");
    let tables = [
        ("attacks", attacks(scenario, tally)),
        ("failed_attacks", failed_attacks(tally)),
        ("damage_by_grades", by_grades(blows, Unit::Number, tally, |it| Cell::ratio(it.damage, it.hits))),
        ("damage_share_by_grades", by_grades(shares, Unit::Rate, tally, |it| Cell::ratio(it.damage, all_damage))),
    ];
    let deaths = counts_deaths.then(|| ("deaths", deaths(scenario, tally)));
    tables.into_iter().chain(deaths).map(|(key, table)| (key.to_owned(), table)).collect()
}

fn attacks(scenario: &Scenario, tally: &Tally) -> Table {
    let row = |(side, name): (usize, &str)| {
        let all = attacks_where(tally, |attacker, _, _| attacker == side);
        let graded = |wanted| attacks_where(tally, |attacker, grade, _| attacker == side && grade == wanted).made;
        vec![
            name.into(),
            Cell::ratio(all.made, tally.fights),
            Cell::ratio(all.hits, all.made),
            Cell::ratio(graded(Grade::Critical), all.made),
            Cell::ratio(graded(Grade::Fumble), all.made),
            Cell::ratio(all.damage, all.hits),
        ]
    };
    Table::new("Attacks", "A hit is an attack that wins its roll, even if it then does no damage.")
        .column("side", "Side", Unit::Text)
        .column("attacks", "Per combat", Unit::Number)
        .column("hit_rate", "Hit", Unit::Rate)
        .column("critical_rate", "Critical", Unit::Rate)
        .column("fumble_rate", "Fumble", Unit::Rate)
        .column("damage_per_hit", "Damage of a hit", Unit::Number)
        .rows(scenario.side_names().into_iter().enumerate().map(row))
}

fn failed_attacks(tally: &Tally) -> Table {
    let all = attacks_where(tally, |_, _, _| true);
    let row = |(label, succeeds): (&str, bool)| {
        let these = attacks_where(tally, |_, grade, _| grade.succeeds() == succeeds);
        let shares = [Cell::ratio(these.hits, all.hits), Cell::ratio(these.damage, all.damage)];
        [label.into()].into_iter().chain(shares).chain([Cell::ratio(these.damage, these.hits)]).collect()
    };
    let note = "The author's quirk: an attack roll that fails can still beat a worse defense, and its high tens die \
                then makes it the heaviest blow. Failed rolls include fumbles.";
    Table::new("Damage from failed attack rolls", note)
        .column("roll", "Attack roll", Unit::Text)
        .column("share_of_hits", "Share of hits", Unit::Rate)
        .column("share_of_damage", "Share of damage", Unit::Rate)
        .column("damage_per_hit", "Damage of a hit", Unit::Number)
        .chart(ChartKind::HorizontalBars, &["share_of_hits", "share_of_damage"])
        .rows([("Succeeded", true), ("Failed", false)].map(row))
}

/// A row for each grade of attack and a column for each grade of defense, the best first.
fn by_grades(table: Table, unit: Unit, tally: &Tally, cell: impl Fn(Attacks) -> Cell) -> Table {
    let any_unopposed = attacks_where(tally, |_, _, defense| defense.is_none()).made > 0;
    let column = |defense: Option<Grade>| match defense {
        Some(grade) => Some((defense, grade.name(), format!("Against a {}", grade.name()))),
        None => any_unopposed.then(|| (None, "unopposed", "Unopposed".to_owned())),
    };
    let columns: Vec<_> = DEFENSES.into_iter().filter_map(column).collect();
    let row = |attack: Grade| {
        let against = |wanted| attacks_where(tally, |_, grade, defense| (grade, defense) == (attack, wanted));
        [title_for(attack.name()).into()].into_iter().chain(columns.iter().map(|it| cell(against(it.0)))).collect()
    };
    let table = table.column("attack", "Attack roll", Unit::Text);
    let table = columns.iter().fold(table, |table, (_, key, label)| table.column(*key, label, unit));
    let keys: Vec<&str> = columns.iter().map(|column| column.1).collect();
    table.chart(ChartKind::HeatMap, &keys).rows(Grade::ALL.into_iter().rev().map(row))
}

fn deaths(scenario: &Scenario, tally: &Tally) -> Table {
    let row = |(side, name): (usize, &str)| {
        let out: u64 = tally.rounds.iter().map(|round| round.losses[side]).sum();
        let dead = tally.counters[ATTACK_COUNTERS + side];
        vec![name.into(), Cell::ratio(dead, tally.fights), Cell::ratio(dead, out)]
    };
    Table::new("Deaths", "A fighter who is out is not attacked again, so only the last blows can kill.")
        .column("side", "Side", Unit::Text)
        .column("dead", "Dead per combat", Unit::Number)
        .column("share_of_out", "Of those who are out", Unit::Rate)
        .rows(scenario.side_names().into_iter().enumerate().map(row))
}
