//! Reads an answer's sentences as a designer would, and checks each against the tables. It uses nothing of `claims`,
//! and a sentence that it does not know is a failure.

use crate::engine::figures;
use crate::engine::stats::Estimate;
use crate::engine::table::{Cell, Table, Unit};
use crate::lab::{Experiment, ExperimentResult};

/// Gets what stood at each `{}` of its pattern. None is a name or a figure that the tables lack.
type Check = fn(&mut Reader<'_>, &[&str]) -> Option<bool>;

#[rustfmt::skip]
pub const CLAIMS: &[(&str, Check)] = &[
    // A change
    ("Against “{}”, “{}” {}", |it, said| it.about(said[1]).change(said[2])),
    ("Having “{}” on {}", |it, said| it.about(said[0]).change(said[1])),
    ("The change {}", |it, said| it.change(said[0])),
    ("Wins change by {} for {} and {} for {}", |it, said| it.wins(said)),
    ("The balance hardly moves: {} in the share of {}", |it, said| it.balance(said[0], |it| it.low >= -0.05 && it.high <= 0.05)),
    ("The balance shifts toward {}: {} in the share of {}", |it, said| {
        let side = it.side(said[0])?;
        it.balance(said[1], |it| [it.low > 0.0, it.high < 0.0][side])
    }),
    ("This run cannot tell whether the balance moves: {} in the share of {}", |it, said| it.balance(said[0], is_in_doubt)),
    // Leaders
    ("The rule that matters most to {} is {}", |it, said| it.leaders("ranking", it.measure(), said[1], size)),
    ("For {}, the stat that weighs most is {}", |it, said| it.leaders("stats", "win_rate", said[1], size)),
    ("The best swap is {}", |it, said| it.leaders("gear", "win_rate", said[0], |it| it)),
    ("The leader of the field of {} is {}", |it, said| it.leaders("ratings", "score", said[1], |it| it)),
    ("No rule has an effect on {}", |it, _| Some(it.column("ranking", it.measure()).into_iter().all(is_in_doubt))),
    ("For {}, no stat has a weight {}", |it, _| Some(it.column("stats", "win_rate").into_iter().all(is_in_doubt))),
    ("No swap of gear is a clear gain", |it, _| Some(it.column("gear", "win_rate").into_iter().all(|it| it.value < 0.0 || is_in_doubt(it)))),
    ("Head to head, {} beats every other", |it, said| Some(it.figure("ratings", said[0], "beats")?.value == it.names("ratings").len() as f64 - 1.0)),
    ("But {} loses to {}", |it, said| it.each(said[1], |other| Some(it.meeting(said[0], other)? < 0.0))),
    ("Head to head, this run cannot tell {} from {}", |it, said| Some(it.figure("ratings", said[0], "loses_to")?.value == 0.0)),
    ("Never the best choice against any opponent: {}", |it, said| it.each(said[0], |name| Some(it.figure("ratings", name, "loses_to")?.value > 0.0))),
    ("So {} dominates: no other has a place beside it", |it, said| {
        let beats_all = it.figure("ratings", said[0], "beats")?.value == it.names("ratings").len() as f64 - 1.0;
        Some(beats_all && it.figure("equilibrium", said[0], "share")?.value == 1.0)
    }),
    ("No choice {}: the mix that cannot be exploited is {}", |it, said| {
        let (names, shares) = (it.names("equilibrium"), it.column("equilibrium", "share"));
        let is_told = |(name, share): (&String, &Estimate)| share.value == 0.0 || said[1].contains(&format!("{name} at {}", figures::rate(*share)));
        let is_sure = shares.iter().all(|share| share.high < 1.0);
        Some(names.iter().zip(&shares).all(is_told) && is_sure == (said[0] == "dominates"))
    }),
    ("No place in the mix: {}", |it, said| it.each(said[0], |name| Some(it.figure("equilibrium", name, "share")?.high == 0.0))),
    ("No cycle shows", |it, _| Some(it.column("ratings", "loses_to").iter().any(|it| it.value == 0.0))),
    // Rules and stats that do little or nothing
    ("Costs rolls, and changes nothing else that {} can show: {}", |it, said| it.each(said[1], |rule| {
        let figure = |column| it.figure("ranking", rule, column);
        Some(figure("all_rolls")?.low > 0.0 && is_in_doubt(figure("first")?) && is_in_doubt(figure("rounds")?))
    })),
    ("This run shows no rule that costs rolls for nothing", |it, _| Some(!it.table("ranking").rows.concat().contains(&"Only costs rolls".into()))),
    ("Too slight for this run to tell from no effect: {}", |it, said| it.all_of("ranking", said[0], is_in_doubt)),
    ("The same on or off{}: {}", |it, said| Some(it.reason(said[0]) && it.all_of("ranking", said[1], is_nothing)?)),
    ("Stats that change nothing in any fight{}: {}", |it, said| Some(it.reason(said[0]) && it.all_of("stats", said[1], is_nothing)?)),
    ("Changing {} makes no difference to any fight{}", |it, said| {
        let rows = &it.table(if it.result.experiment == Experiment::Sweep { "figures" } else { "search" }).rows;
        Some(it.reason(said[1]) && rows.iter().all(|row| row[1..] == rows[0][1..]))
    }),
    // A sweep
    ("As {} grows, {} shows no steady trend: it goes up and down, from {} to {}", |it, said| {
        Some(it.is_range(said[2], said[3])? && [true, false].iter().all(|&up| ever(&it.series(), up)))
    }),
    ("As {} grows, {} rises from {} to {}, and then falls to {}", |it, said| it.goes(true, &said[2..])),
    ("As {} grows, {} falls from {} to {}, and then rises to {}", |it, said| it.goes(false, &said[2..])),
    ("As {} grows, {} rises from {} to {}", |it, said| it.goes(true, &said[2..])),
    ("As {} grows, {} falls from {} to {}", |it, said| it.goes(false, &said[2..])),
    ("By {}, {} runs from {} to {}", |it, said| Some(it.is_range(said[2], said[3])? && (ever(&it.series(), true) || ever(&it.series(), false)))),
    ("Changing {} moves {} only slightly, from {} to {}", |it, said| Some(it.is_range(said[2], said[3])? && it.is_level())),
    ("Changing {} has no effect on {} can show", |it, _| Some(it.is_level())),
    ("The highest is {}", |it, said| it.leaders("figures", it.measure(), said[0], |it| it)),
    ("Most of that comes from {}s, which go from {} to {}", |it, said| {
        let shown = |figure| it.column("figures", said[0]).into_iter().find(|&it| figures::rate(it) == figure);
        Some(is_above(shown(said[1])?, shown(said[2])?) || is_above(shown(said[2])?, shown(said[1])?))
    }),
    ("The lead stays with {} throughout", |it, said| Some(it.leads("figures").iter().all(|&lead| lead == it.side(said[0])))),
    ("The lead stays with {}, except at {}, where this run cannot tell", |it, said| {
        let rows = it.names("figures").into_iter().zip(it.leads("figures"));
        Some(rows.filter(|row| !items(said[1]).contains(&&*row.0)).all(|row| row.1 == it.side(said[0])))
    }),
    ("The lead passes from {} to {} between {} and {}", |it, said| Some(it.lead_is("figures", said[0], said[2])? && it.lead_is("figures", said[1], said[3])?)),
    ("The lead is with {} at {}; elsewhere this run cannot tell", |it, said| it.lead_is("figures", said[0], said[1])),
    ("The lead is with {} at {}, and with {} at {}", |it, said| Some(it.lead_is("figures", said[0], said[1])? && it.lead_is("figures", said[2], said[3])?)),
    ("This run cannot tell who has the lead at any value", |it, _| {
        let [first, second] = ["first", "second"].map(|side| it.column("figures", side));
        Some(first.into_iter().zip(second).all(|(first, second)| are_close(first, second)))
    }),
    // A balance
    ("{} at {} gives {}, as far as this run can tell", |it, said| it.is_on_target(said[1])),
    ("So may {}", |it, said| it.each(said[0], |value| it.is_on_target(value))),
    ("{} is worth between {} and {} of “{}”{}", |it, said| it.lies_between(said[1], said[2], said[4])),
    ("For {} lies between {} and {}, {}", |it, said| it.lies_between(said[1], said[2], said[3])),
    ("For {} lies between {} and {}", |it, said| it.lies_between(said[1], said[2], "")),
    ("From {} does not reach {}", |it, _| {
        let misses = ["search", "confirmed"].map(|table| Vec::from_iter(it.names(table).iter().filter_map(|row| it.miss(table, row))));
        Some(misses.iter().all(|of_table| of_table.iter().all(|miss| (miss.value < 0.0) == (of_table[0].value < 0.0))))
    }),
    ("The search found {} but it was not confirmed", |it, _| Some(it.names("confirmed").iter().all(|row| it.is_on_target(row) != Some(true)))),
    ("There is no answer: with {} at {}, {} of fights time out", |it, said| {
        let timeouts = it.figure("confirmed", said[1], "timeout")?;
        Some(timeouts.value > 0.5 && figures::rate(timeouts) == said[2])
    }),
    ("There is no answer: with {} at {}, too few fights are decided to tell", |it, said| {
        let decided = it.figure("confirmed", said[1], "first")?.value + it.figure("confirmed", said[1], "second")?.value;
        Some(decided * (it.result.answer.trials as f64) < 30.0)
    }),
    ("On fresh seeds {}", |it, said| it.each_reading(said[0])),
];

/// Advice, and remarks on what was played.
const NO_CLAIMS: [&str; 8] = [
    "Ask for more fights",
    "Raise the round limit, or narrow the range",
    "The rule {} was turned on so that this could matter",
    "This fight is so one-sided that little can move it",
    "Weights say more in an even one",
    "Swaps that change nothing in any fight: {}",
    "Not allowed for this fighter: {}",
    "Swaps left out, {}",
];

pub struct Reader<'a> {
    result: &'a ExperimentResult,
    /// The variant or rule that the last sentence named.
    row: String,
}

impl<'a> Reader<'a> {
    /// The patterns of its claims, or the first sentence that does not hold.
    pub fn check(result: &'a ExperimentResult) -> Result<Vec<&'static str>, String> {
        let (mut reader, mut patterns) = (Self { result, row: String::new() }, Vec::new());
        let texts = [&result.answer.finding].into_iter().chain(&result.answer.notes);
        for sentence in texts.flat_map(|text| text.trim_end_matches('.').split(". ")) {
            match CLAIMS.iter().find_map(|(pattern, check)| Some((pattern, check, fit(pattern, sentence)?))) {
                Some((pattern, check, said)) if check(&mut reader, &said) == Some(true) => patterns.push(*pattern),
                None if NO_CLAIMS.iter().any(|pattern| fit(pattern, sentence).is_some()) => {}
                _ => return Err(sentence.to_owned()),
            }
        }
        Ok(patterns)
    }

    fn table(&self, key: &str) -> &'a Table {
        &self.result.answer.tables[key]
    }

    fn names(&self, table: &str) -> Vec<String> {
        let name =
            |row: &Vec<Cell>| row[0].value().map_or_else(|| figures::value(Unit::Text, &row[0]), |it| it.to_string());
        self.table(table).rows.iter().map(name).collect()
    }

    fn cell(&self, table: &str, row: &str, column: &str) -> Option<(Unit, &'a Cell)> {
        let found = self.result.answer.tables.get(table)?;
        let column = found.columns.iter().position(|it| it.key == column)?;
        Some((found.columns[column].unit, &found.rows[self.names(table).iter().position(|it| it == row)?][column]))
    }

    fn figure(&self, table: &str, row: &str, column: &str) -> Option<Estimate> {
        match *self.cell(table, row, column)?.1 {
            Cell::Estimate(estimate) => Some(estimate),
            Cell::Number(value) => Some(Estimate { value, low: value, high: value }),
            _ => None,
        }
    }

    fn shown(&self, table: &str, row: &str, column: &str) -> Option<String> {
        self.cell(table, row, column).map(|(unit, cell)| figures::figure(unit, cell))
    }

    fn column(&self, table: &str, column: &str) -> Vec<Estimate> {
        self.names(table).iter().filter_map(|row| self.figure(table, row, column)).collect()
    }

    fn side(&self, name: &str) -> Option<usize> {
        let mut columns = self.result.answer.tables.values().flat_map(|table| &table.columns);
        columns.find(|it| it.side.is_some() && it.label == format!("{name} wins"))?.side
    }

    /// The key of the column that the request is about.
    fn measure(&self) -> &'static str {
        match self.result.request["measure"].as_str().or(self.result.request["rank_by"].as_str()) {
            Some("rounds") => "rounds",
            Some("rolls") => "all_rolls",
            _ => "first",
        }
    }

    fn each(&self, list: &str, holds: impl Fn(&str) -> Option<bool>) -> Option<bool> {
        // Some titles have an "and" of their own.
        let mut names: Vec<String> = self.result.answer.tables.keys().flat_map(|table| self.names(table)).collect();
        names.retain(|name| (name.contains(" and ") || name.contains(", ")) && list.contains(name));
        let rest = names.iter().fold(list.to_owned(), |rest, name| rest.replace(name, ""));
        let mut all = names.iter().map(String::as_str).chain(items(&rest));
        all.try_fold(true, |so_far, name| Some(so_far && (name.is_empty() || name.ends_with(" more") || holds(name)?)))
    }

    fn all_of(&self, table: &str, list: &str, holds: fn(Estimate) -> bool) -> Option<bool> {
        let columns = &self.table(table).columns;
        self.each(list, |row| {
            self.cell(table, row, "rounds")?;
            Some(columns.iter().filter_map(|column| self.figure(table, row, &column.key)).all(holds))
        })
    }

    fn reason(&self, said: &str) -> bool {
        let Some(title) = fit(", because the rule {} is off", said) else { return true };
        let spec = crate::engine::Rulesets::shipped(&self.result.system).unwrap().spec();
        spec.rules.iter().any(|it| it.title == title[0] && self.result.scenario["rules"][&it.key]["enabled"] == false)
    }

    fn about(&mut self, row: &str) -> &Self {
        self.row = row.to_owned();
        self
    }

    fn difference(&self, column: &str) -> Option<Estimate> {
        let column_in = |table| if (table, column) == ("differences", "first") { "win_rate" } else { column };
        ["differences", "ranking", "endings"]
            .into_iter()
            .find_map(|table| self.figure(table, &self.row, column_in(table)))
    }

    fn change(&self, said: &str) -> Option<bool> {
        let doubts = |list| {
            let column = |name| {
                [("the length", "rounds"), ("the rolls", "all_rolls"), (name, "first")]
                    .into_iter()
                    .find(|it| it.0 == name)
            };
            items(list)
                .into_iter()
                .try_fold(true, |so_far, name| Some(so_far && is_in_doubt(self.difference(column(name)?.1)?)))
        };
        if let Some(said) = fit("changes nothing{}: every fight ends the same way, in as many rounds and rolls", said) {
            let columns = ["first", "second", "draw", "rounds", "all_rolls"];
            return Some(self.reason(said[0]) && columns.iter().all(|it| self.difference(it).is_some_and(is_nothing)));
        } else if let Some(said) = fit("has no effect on {} that this run can tell from none", said) {
            return doubts(said[0]);
        } else if let Some(said) = fit("{}; its effect on {} cannot be told from none", said) {
            return Some(self.change(said[0])? && doubts(said[1])?);
        } else if let Some(said) = fit("{}, so both sides win {} often: {} for {} and {} for {}", said) {
            let both = ["first", "second"]
                .iter()
                .all(|side| self.difference(side).is_some_and(|it| moves(it, said[1] == "more")));
            return Some(both && self.change(said[0])? && self.wins(&said[2..])?);
        }
        items(said).into_iter().try_fold(true, |so_far, clause| Some(so_far && self.clause(clause)?))
    }

    fn clause(&self, clause: &str) -> Option<bool> {
        let (verb, rest) = clause.split_once(' ')?;
        let is_up = ["raises", "lengthens", "adds"].contains(&verb);
        let (column, unit, amount) = if let Some(said) = fit("the win rate of {} by {}", rest) {
            (["first", "second"][self.side(said[0]).unwrap_or(0)], Unit::RateChange, said[1])
        } else if let Some(said) = fit("the fight by {} rounds", rest) {
            ("rounds", Unit::Number, said[0])
        } else if let Some(said) = fit("{}s by {}", rest) {
            (said[0], Unit::RateChange, said[1])
        } else {
            ("all_rolls", Unit::Number, rest.strip_suffix(" rolls")?)
        };
        let change = self.difference(column)?;
        // A side's wins may be the news only if they are not both sides'.
        let other = ["first", "second"].into_iter().find(|&it| it != column).and_then(|it| self.difference(it));
        let is_shared = verb != "cuts"
            && rest.starts_with("the win")
            && other.is_some_and(|it| !is_in_doubt(it) && moves(it, is_up));
        Some(
            moves(change, is_up)
                && !is_shared
                && figures::figure(unit, &size(change).into()).replace('+', "") == amount,
        )
    }

    fn wins(&self, said: &[&str]) -> Option<bool> {
        let holds = |at: usize| {
            Some(self.shown("endings", &self.row, ["first", "second"][self.side(said[at + 1])?])? == said[at])
        };
        Some(holds(0)? && holds(2)?)
    }

    fn balance(&self, shown: &str, holds: impl Fn(Estimate) -> bool) -> Option<bool> {
        Some(self.shown("endings", &self.row, "balance")? == shown && holds(self.difference("balance")?))
    }

    /// Those named are all that the best cannot be told from.
    fn leaders(&self, table: &str, column: &str, said: &str, merit: fn(Estimate) -> Estimate) -> Option<bool> {
        let is_named = |row: &String| {
            let shown = self.shown(table, row, column).unwrap_or_default();
            [format!("{row} ({shown})"), format!("“{row}” ({shown})")].iter().any(|it| said.contains(it))
        };
        let (named, others): (Vec<String>, Vec<String>) = self.names(table).into_iter().partition(is_named);
        let [named, others] = [named, others]
            .map(|rows| Vec::from_iter(rows.iter().filter_map(|row| self.figure(table, row, column).map(merit))));
        let best = *named.iter().max_by(|one, other| one.value.total_cmp(&other.value))?;
        let unnamed = fit("{} or one of {} more{}", said).map_or(Some(0), |said| said[1].parse().ok())?;
        Some(
            others.iter().filter(|&&other| !is_above(best, other)).count() <= unnamed
                && named.iter().all(|&it| are_close(best, it))
                && (named.len() > 1) == said.ends_with("this run cannot tell which"),
        )
    }

    /// One entrant's wins against another less its losses, from both sides.
    fn meeting(&self, one: &str, other: &str) -> Option<f64> {
        let wins = |row, column| {
            let column = self.table("matrix").columns.iter().find(|it| it.label == column)?;
            self.figure("matrix", row, &column.key).map(|it| it.value)
        };
        Some(wins(one, other)? - wins(other, one)?)
    }

    fn series(&self) -> Vec<Estimate> {
        self.column("figures", self.measure())
    }

    /// The row of "61% ± 1 at 5".
    fn place(&self, said: &str) -> Option<usize> {
        let told = |row: &String| self.shown("figures", row, self.measure()).map(|shown| format!("{shown} at {row}"));
        self.names("figures").iter().position(|row| told(row).as_deref() == Some(said))
    }

    /// Through two or three rows from the first to the last, turning at the middle one, and never back on the way.
    fn goes(&self, is_up: bool, rows: &[&str]) -> Option<bool> {
        let (series, places) = (self.series(), rows.iter().map(|it| self.place(it)).collect::<Option<Vec<_>>>()?);
        let leg = |(ends, is_up): (&[usize], bool)| {
            ever(&[series[ends[0]], series[ends[1]]], is_up) && !ever(&series[ends[0]..=ends[1]], !is_up)
        };
        Some(places[0] == 0 && *places.last()? == series.len() - 1 && places.windows(2).zip([is_up, !is_up]).all(leg))
    }

    fn is_range(&self, from: &str, to: &str) -> Option<bool> {
        let series = self.series();
        let range = series[self.place(from)?].value..=series[self.place(to)?].value;
        Some(series.iter().all(|it| range.contains(&it.value)))
    }

    fn is_level(&self) -> bool {
        let series = self.series();
        series.iter().all(|&one| series.iter().all(|&other| are_close(one, other)))
    }

    fn leads(&self, table: &str) -> Vec<Option<usize>> {
        let rows = self.column(table, "first").into_iter().zip(self.column(table, "second"));
        rows.map(|(first, second)| {
            [ever(&[second, first], true), ever(&[first, second], true)].iter().position(|&it| it)
        })
        .collect()
    }

    fn lead_is(&self, table: &str, side: &str, rows: &str) -> Option<bool> {
        self.each(rows, |row| {
            Some(self.leads(table)[self.names(table).iter().position(|it| it == row)?] == self.side(side))
        })
    }

    /// How far above the request's target a row is.
    fn miss(&self, table: &str, row: &str) -> Option<Estimate> {
        let figure = |column| self.figure(table, row, column);
        let wins = |side| figure(side).map(|it| (it.value * self.result.answer.trials as f64).round() as u64);
        let (it, wanted) = match ["win_rate", "rounds"].map(|key| self.result.request[key].as_f64()) {
            [Some(share), _] => (figure("first")?, share),
            [_, Some(rounds)] => (figure("rounds")?, rounds),
            _ => (Estimate::rate(wins("first")?, Some(wins("first")? + wins("second")?).filter(|&it| it > 0)?), 0.5),
        };
        Some(Estimate { value: it.value - wanted, low: it.low - wanted, high: it.high - wanted })
    }

    fn is_on_target(&self, row: &str) -> Option<bool> {
        let miss = self.miss("confirmed", row)?;
        Some(miss.low <= 1e-9 && miss.high >= -1e-9)
    }

    fn lies_between(&self, low: &str, high: &str, rest: &str) -> Option<bool> {
        let [below, above] = [self.miss("confirmed", low)?, self.miss("confirmed", high)?];
        let ends =
            [low, high].iter().all(|row| self.figure("confirmed", row, "timeout").is_some_and(|it| it.value <= 0.5));
        let nearer = match rest.split_once("nearer ") {
            Some((_, nearer)) if nearer == low => is_above(size(above), size(below)),
            Some((_, nearer)) => nearer == high && is_above(size(below), size(above)),
            None => true,
        };
        Some(ends && nearer && moves(below, above.value < 0.0) && moves(above, below.value < 0.0))
    }

    fn each_reading(&self, said: &str) -> Option<bool> {
        said.split(", and ").try_fold(true, |so_far, reading| {
            let (figures, row) = reading.rsplit_once(" at ")?;
            let [first, second, rounds] = ["first", "second", "rounds"].map(|it| self.shown("confirmed", row, it));
            let ways = [first.clone()?, format!("{} against {}", first?, second?), format!("{} rounds", rounds?)];
            Some(so_far && ways.iter().any(|it| figures.ends_with(it)))
        })
    }
}

/// What stands at each `{}`, each as short as it can be.
fn fit<'t>(pattern: &str, text: &'t str) -> Option<Vec<&'t str>> {
    let Some((start, pattern)) = pattern.split_once("{}") else { return (pattern == text).then(Vec::new) };
    let text = text.strip_prefix(start)?;
    let is_whole = |part: &str| part.matches('(').count() == part.matches(')').count();
    let mut ends = (0..=text.len()).filter(|&end| text.is_char_boundary(end) && is_whole(&text[..end]));
    ends.find_map(|end| Some([vec![&text[..end]], fit(pattern, &text[end..])?].concat()))
}

fn items(list: &str) -> Vec<&str> {
    list.split(", ").flat_map(|part| part.split(" and ")).collect()
}

fn size(it: Estimate) -> Estimate {
    if it.value < 0.0 { Estimate { value: -it.value, low: -it.high, high: -it.low } } else { it }
}

fn is_above(one: Estimate, other: Estimate) -> bool {
    one.low > other.high
}

fn moves(change: Estimate, is_up: bool) -> bool {
    if is_up { change.low > 0.0 } else { change.high < 0.0 }
}

fn ever(series: &[Estimate], is_up: bool) -> bool {
    let step = |from: Estimate, to: Estimate| if is_up { is_above(to, from) } else { is_above(from, to) };
    series.iter().enumerate().any(|(place, &from)| series[place + 1..].iter().any(|&to| step(from, to)))
}

fn is_nothing(change: Estimate) -> bool {
    (change.low, change.high) == (0.0, 0.0)
}

/// Verdicts are stricter than intervals, but never by this much.
const STRICTEST: f64 = 2.2;

fn are_close(one: Estimate, other: Estimate) -> bool {
    (one.value - other.value).abs() <= STRICTEST * (one.half_width() + other.half_width())
}

fn is_in_doubt(change: Estimate) -> bool {
    change.value.abs() <= STRICTEST * change.half_width()
}
