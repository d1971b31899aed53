//! What a run was of, as tables: who fought, where, and under which rules, with whose each rule is.

use serde_json::Value;

use super::Report;
use crate::engine::language::Outline;
use crate::engine::rulebook::{ABILITIES, Kind, Rule, in_effect, source_in};
use crate::engine::ruleset::{WrittenRule, name_of};
use crate::engine::scenario::{Group, GroupId, Rest, Side};
use crate::engine::table::{Cell, Unit};
use crate::engine::{Field, Record, Scenario, Simulation, Table, is_in_use};

impl Report {
    pub fn with_setup(self, simulation: &Simulation) -> Self {
        let setup = Setup { scenario: simulation.scenario(), eras: simulation.eras() };
        let tables = [
            ("roster", setup.roster()),
            ("settings", setup.settings()),
            ("rules", setup.rules()),
            ("formulas", setup.formulas()),
        ];
        let filled = tables.into_iter().filter(|(_, table)| !table.rows.is_empty());
        let labels =
            if self.trials.is_some() { ["Fighters", "Ground"] } else { ["Scenario's fighters", "Scenario's ground"] };
        let counts: Vec<String> = setup.scenario.all_sides().map(|side| Side::head_count(side).to_string()).collect();
        let report = Self { setup: filled.map(|(key, table)| (key.to_owned(), table)).collect(), ..self };
        let report = report.fact(labels[0], format!("{} v {}", counts[0], counts[1..].join(", then ")));
        setup.ground().into_iter().fold(report, |report, ground| report.fact(labels[1], ground))
    }
}

struct Setup<'a> {
    scenario: &'a Scenario,
    eras: Vec<&'static str>,
}

impl Setup<'_> {
    /// "terrain narrow, distance 3", unless it is all as usual.
    fn ground(&self) -> Option<String> {
        let unusual = |field: &Field| {
            let value = self.scenario.field.get(&field.key).filter(|value| **value != field.default)?;
            Some(format!("{} {}", field.label.to_lowercase(), field.show(value)))
        };
        let parts: Vec<String> = self.scenario.ruleset.spec().ground_fields.iter().filter_map(unusual).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    fn roster(&self) -> Table {
        let row = |(id, group): (GroupId, &Group)| {
            let (gear, numbers) = self.stat_line(group);
            let arrives = Some(group.arrives()).filter(|&round| round > 1).map(|round| format!(", from round {round}"));
            let label = group.label() + &arrives.unwrap_or_default();
            vec![label.into(), self.side_name(id.side).into(), gear.into(), numbers.into()]
        };
        text_table("Who fought", "", &["Fighter", "Side", "Gear", "Sheet"]).rows(self.scenario.all_groups().map(row))
    }

    fn side_name(&self, side: usize) -> String {
        let name = &self.scenario.side(side).name;
        if side > 0 && self.scenario.is_a_day() { format!("Encounter {side}: {name}") } else { name.clone() }
    }

    fn stat_line(&self, group: &Group) -> (String, String) {
        let Ok(sheet) = self.scenario.ruleset.sheet(&group.values) else { return Default::default() };
        let main = sheet.derived.iter().filter(|it| it.main).map(|it| format!("{} {}", it.label, it.value));
        let wounds = sheet.tracks.iter().filter(|it| it.marked > 0);
        let wounds = wounds.map(|it| format!("{} {} of {} marked", it.name, it.marked, it.size));
        (sheet.gear.join(", "), main.chain(wounds).collect::<Vec<_>>().join(" · "))
    }

    fn settings(&self) -> Table {
        let (scenario, spec) = (self.scenario, self.scenario.ruleset.spec());
        let sides = scenario
            .all_sides()
            .enumerate()
            .map(|(side, it)| (self.side_name(side), self.values(&spec.side_fields, &it.settings)));
        let later = (2..).zip(&scenario.then).map(|(number, it): (usize, _)| {
            let rest = if it.rest == Rest::Short { "After a short rest" } else { "With no rest" };
            let ground = self.values(&spec.ground_fields, &it.field);
            (
                format!("Encounter {number}"),
                if ground.is_empty() { rest.to_owned() } else { format!("{rest} · {ground}") },
            )
        });
        let mode =
            scenario.mode_record().map(|it| (format!("Mode: {}", name_of(it)), self.values(&spec.mode_fields, it)));
        let rest = [
            ("Ground".to_owned(), self.values(&spec.ground_fields, &scenario.field)),
            ("Round limit".to_owned(), scenario.max_rounds.to_string()),
        ];
        let rows = sides.chain(mode).chain(rest).chain(later).filter(|(_, values)| !values.is_empty());
        text_table("Settings", "", &["Of", "Values"]).rows(rows.map(|(name, values)| vec![name.into(), values.into()]))
    }

    fn rules(&self) -> Table {
        let (ruleset, spec) = (&self.scenario.ruleset, self.scenario.ruleset.spec());
        let in_use = spec.rules.iter().filter(|rule| is_in_use(rule.era, &self.eras));
        let (on, off): (Vec<&Rule>, Vec<&Rule>) = in_use.partition(|rule| ruleset.is_on(&rule.key));
        let row = |title: &str, origin: &str, values: String| vec![title.into(), origin.into(), Cell::Text(values)];
        let modules = on
            .iter()
            .map(|rule| row(&rule.title, rule.origin.label(), self.values(&rule.params, &ruleset.rules()[&rule.key])));
        let written = self.scenario.written_rules().into_iter().filter(|(_, record, _)| record["enabled"] == true);
        let written = written.map(|(rule, record, origin)| {
            let fields = match (rule, spec.kind(ABILITIES)) {
                (WrittenRule::Ability(_), Some(kind)) => &kind.fields,
                _ => &spec.house_rule_fields,
            };
            row(name_of(record), origin, self.values(fields, record))
        });
        let off: Vec<&str> = off.iter().map(|rule| rule.title.as_str()).collect();
        let note =
            if off.is_empty() { spec.credit.to_owned() } else { format!("{} Off: {}.", spec.credit, off.join(", ")) };
        text_table("Rules in force", &note, &["Rule", "Origin", "Values"]).rows(modules.chain(written))
    }

    fn formulas(&self) -> Table {
        let ruleset = &self.scenario.ruleset;
        let in_use = ruleset.spec().formulas.iter().filter(|field| is_in_use(field.era, &self.eras));
        let row = |field: &Field| {
            Some(vec![field.label.as_str().into(), ruleset.formulas().get(&field.key)?.as_str()?.into()])
        };
        text_table("Formulas", "", &["Number", "Formula"]).rows(in_use.filter_map(row))
    }

    /// Each field that matters in this fight and has a value.
    fn values(&self, fields: &[Field], record: &Record) -> String {
        let (fields, record) = in_effect(fields, record);
        let matters = |field: &&Field| !field.descriptive && field.key != "enabled" && is_in_use(field.era, &self.eras);
        let worded = fields.iter().filter(matters).filter_map(|field| {
            let text = match (&field.kind, record.get(&field.key)?) {
                (_, Value::Null) => return None,
                (_, Value::Array(items)) if items.is_empty() => return None,
                (Kind::Group { fields }, Value::Object(inner)) => {
                    format!("({})", Some(self.values(fields, inner)).filter(|text| !text.is_empty())?)
                }
                (Kind::Source, _) => {
                    return Some(Outline::of(source_in(&record)).about).filter(|about| !about.is_empty());
                }
                (_, value) => field.show(value),
            };
            Some(format!("{}: {text}", field.label))
        });
        worded.collect::<Vec<_>>().join(" · ")
    }
}

fn text_table(title: &str, note: &str, labels: &[&str]) -> Table {
    labels.iter().fold(Table::new(title, note), |table, label| table.column(label.to_lowercase(), *label, Unit::Text))
}
