//! Exact odds of one round and of one attack. The engine runs its own code over every roll; this only words the answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Answer, Setup, claims};
use crate::engine::scenario::GroupId;
use crate::jobs::RunError;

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
    let mut tables = setup.base.attack_odds(id, request.defender)?;
    let finding = match setup.base.round_odds(id, request.defender)? {
        Some(round) => {
            tables.shift_insert(0, "round".to_owned(), round.table());
            claims::round_odds(&round)
        }
        None => tables.first().map(|(_, table)| claims::odds(table)).unwrap_or_default(),
    };
    Ok(Answer { tables, warnings: setup.base.warnings().to_vec(), ..Answer::new(finding) })
}
