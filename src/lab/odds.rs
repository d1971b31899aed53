//! Exact odds of one attack. The engine runs its own attack code over every roll; this only words the answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Answer, Setup};
use crate::engine::scenario::GroupId;
use crate::engine::table::{Cell, Table, Unit};
use crate::engine::{figures, names};
use crate::jobs::RunError;

const MOST_TOLD: usize = 4;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = OddsRequest)]
pub struct Request {
    #[schema(value_type = Object)]
    pub scenario: Value,
    /// The scenario's first fighter by default.
    pub attacker: Option<GroupId>,
    /// The defender's line on the other side, from 0.
    #[serde(default)]
    pub defender: usize,
}

pub(super) fn run(setup: &Setup<'_>, request: &Request) -> Result<Answer, RunError> {
    let (id, _) = setup.group(request.attacker, "attacker")?;
    setup.group(Some(GroupId { side: 1 - id.side, index: request.defender }), "defender")?;
    let tables = setup.base.attack_odds(id, request.defender)?;
    let finding = tables.first().map(|(_, table)| summary(table)).unwrap_or_default();
    Ok(Answer { tables, ..Answer::new(finding) })
}

/// The first table's title names the attack, its rows are what that may do, and its second column the chance of each.
fn summary(table: &Table) -> String {
    let unit = table.columns.get(1).map_or(Unit::Rate, |column| column.unit);
    let told = |row: &Vec<Cell>| match &row[..] {
        [Cell::Text(deed), chance, ..] => Some(format!("{} {}", deed.to_lowercase(), figures::value(unit, chance))),
        _ => None,
    };
    let deeds: Vec<String> = table.rows.iter().filter_map(told).take(MOST_TOLD).collect();
    let condition = if let [_, first, _, ..] = &table.columns[..] {
        format!(", {}", first.label.to_lowercase())
    } else {
        String::new()
    };
    format!("{} {} of the time{condition}.", table.title, names::listed(&deeds))
}
