//! A scenario as a referee needs it at the table.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Studio;
use super::stated;
use crate::engine::rulebook::{CUSTOM_STATS, FIGHTERS, Field, Kind};
use crate::engine::ruleset::name_of;
use crate::engine::scenario::{Group, GroupId};
use crate::engine::system::Sheet;
use crate::engine::{Problems, Record, Scenario};
use crate::formats::transfer::leaves;

#[derive(Serialize, ToSchema)]
pub struct StatBlocks {
    title: String,
    notes: String,
    /// The system, the mode and the ground.
    setting: Vec<String>,
    sides: Vec<SideBlocks>,
    /// Where its rules and formulas differ from the built-in ones.
    rule_changes: Vec<String>,
    /// Those that are on.
    #[schema(value_type = Vec<Object>)]
    house_rules: Vec<Record>,
    #[schema(value_type = Vec<Object>)]
    house_rule_fields: Vec<Field>,
}

#[derive(Serialize, ToSchema)]
struct SideBlocks {
    name: String,
    blocks: Vec<StatBlock>,
}

/// Some fighters who are all alike.
#[derive(Serialize, ToSchema)]
struct StatBlock {
    /// Its tracks are empty, whatever wounds the scenario starts them with.
    sheet: Sheet,
    /// What the sheet does not show, where it is not the default.
    stats: Vec<String>,
    notes: String,
    /// A name for each fighter, as logs have it.
    members: Vec<String>,
}

impl Studio {
    pub fn stat_blocks(&self, scenario: &Value) -> Result<StatBlocks, Problems> {
        let scenario = Scenario::read(scenario, &self.rulesets)?;
        let (ruleset, spec) = (&scenario.ruleset, scenario.ruleset.spec());
        let mut sides: Vec<_> =
            scenario.all_sides().map(|it| SideBlocks { name: it.name.clone(), blocks: Vec::new() }).collect();
        let roster = scenario.roster();
        for (id, group) in scenario.all_groups() {
            let members = roster.iter().filter(|member| member.group == id).map(|member| member.name.clone());
            sides[id.side].blocks.push(block(&scenario, id, group, members.collect())?);
        }
        let mode = scenario.mode_record().map(|mode| format!("Mode: {}", name_of(mode)));
        let ground = stated(ruleset, &leaves(&spec.ground_fields), &scenario.field);
        let is_of_rules = |path: &str| path.starts_with("rules.") || path.starts_with("formulas.");
        let changes = ruleset.built_in().differences(ruleset).into_iter().filter(|it| is_of_rules(&it.path));
        Ok(StatBlocks {
            title: scenario.title(),
            notes: scenario.notes.clone(),
            setting: [spec.title.to_owned()].into_iter().chain(mode).chain(ground).collect(),
            sides,
            rule_changes: changes.map(|change| change.text).collect(),
            house_rules: ruleset
                .house_rules()
                .values()
                .filter(|it| it["enabled"] == true)
                .map(|it| (**it).clone())
                .collect(),
            house_rule_fields: spec.house_rule_fields.clone(),
        })
    }
}

fn block(scenario: &Scenario, id: GroupId, group: &Group, members: Vec<String>) -> Result<StatBlock, Problems> {
    let ruleset = &scenario.ruleset;
    let mut sheet = ruleset.sheet(&group.values).map_err(|problems| problems.under(&id.path()))?;
    sheet.name = group.label();
    sheet.tracks.iter_mut().for_each(|track| track.marked = 0);
    let mut fields = ruleset.spec().kind(FIGHTERS).map(|kind| kind.fields.clone()).unwrap_or_default();
    // A stat that a block leaves out reads as 0, whatever default the designer gave it.
    if let Some(Field { kind: Kind::Group { fields: own }, .. }) = fields.iter_mut().find(|it| it.key == CUSTOM_STATS) {
        own.iter_mut().for_each(|stat| stat.default = 0.into());
    }
    let mut stats = leaves(&fields);
    stats.retain(|leaf| !leaf.field.descriptive && !matches!(leaf.field.kind, Kind::Ref { .. }));
    let notes = group.values.get("notes").and_then(Value::as_str).unwrap_or_default().to_owned();
    Ok(StatBlock { sheet, stats: stated(ruleset, &stats, &group.values), notes, members })
}
