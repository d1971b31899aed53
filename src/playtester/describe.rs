//! A scenario in words for a model, all from the system's descriptors. Each thing is given with its path, so that the
//! model can suggest a change to it.

use serde_json::Value;

use super::briefing::{Need, Piece};
use crate::engine::rulebook::{FIGHTERS, Kind, Origin, Rule, in_effect};
use crate::engine::ruleset::{EntryId, name_of};
use crate::engine::scenario::{Group, GroupId};
use crate::engine::{Field, Record, Scenario, is_in_use};

/// Further lines of a side's roster are left out of a prompt that has no room for them.
const GROUPS_ALWAYS_SENT: usize = 3;
const MOST_KEYS_LISTED: usize = 80;

pub fn rules(scenario: &Scenario, eras: &[&str]) -> Vec<Piece> {
    let words = Words { scenario, eras };
    let (ruleset, spec) = (&scenario.ruleset, scenario.ruleset.spec());
    let (on, off): (Vec<&Rule>, Vec<&Rule>) =
        spec.rules.iter().filter(|rule| is_in_use(rule.era, eras)).partition(|rule| ruleset.is_on(&rule.key));
    let origins = [Origin::Published, Origin::Named, Origin::Proposed, Origin::Assumed].into_iter();
    let origins = origins.filter(|&origin| on.iter().chain(&off).any(|rule| rule.origin == origin));
    let legend: Vec<String> = origins.map(|origin| format!("{}: {}", origin.label(), origin.meaning())).collect();

    let mut lines =
        vec![format!("{} A rule's text is for its defaults; the values after it hold.\n", legend.join(" "))];
    lines.extend(on.iter().map(|rule| words.rule(rule)));
    for (key, rule) in ruleset.house_rules() {
        let values = words.values(&spec.house_rule_fields, rule);
        lines.push(format!("- `house_rules.{key}` {} (the designer's house rule): {values}", name_of(rule)));
    }
    if let (Some(key), Some(mode)) = (&scenario.mode, scenario.mode_record()) {
        lines.push(format!("- `modes.{key}` The mode, {}: {}", name_of(mode), words.values(&spec.mode_fields, mode)));
    }
    lines.push(format!("- `formulas`: {}", words.values(&spec.formulas, ruleset.formulas())));
    let variables: Vec<&str> = spec.variables.iter().map(|variable| variable.key.as_str()).collect();
    lines.push(format!("- A formula can use: {}.", variables.join(", ")));

    let mut pieces = vec![Piece::always(lines.join("\n"))];
    if !off.is_empty() {
        let text = format!("Rules that are off:\n\n{}", join_lines(off.iter().map(|rule| words.rule(rule))));
        pieces.push(Piece::optional(Need::Background, "the rules that are off", &text));
    }
    let new_rule =
        format!("To add a house rule, set `house_rules.ANY_KEY` to {}.", words.shape(&spec.house_rule_fields));
    pieces.push(Piece::optional(Need::Background, "how to write a house rule", &new_rule));
    pieces
}

pub fn sheets(scenario: &Scenario, eras: &[&str]) -> Vec<Piece> {
    let words = Words { scenario, eras };
    let (ruleset, spec) = (&scenario.ruleset, scenario.ruleset.spec());
    let ground = words.values(&spec.ground_fields, &scenario.field);
    let mut pieces = vec![Piece::always(format!(
        "A fight times out after {} rounds. `field`: {}",
        scenario.max_rounds,
        if ground.is_empty() { "plain" } else { &ground }
    ))];
    for (index, side) in scenario.sides.iter().enumerate() {
        let groups = scenario.groups().filter(|(id, _)| id.side == index);
        let mut lines: Vec<String> = groups.map(|(id, group)| words.group(id, group)).collect();
        let further = lines.split_off(GROUPS_ALWAYS_SENT.min(lines.len()));
        let settings = words.values(&spec.side_fields, &side.settings);
        pieces.push(Piece::always(format!("\n\n`sides[{index}]` {}: {settings}\n{}", side.name, lines.join("\n"))));
        if !further.is_empty() {
            let name = format!("the sheets of the later fighters of {}", side.name);
            pieces.push(Piece::optional(Need::Detail, name, &further.join("\n")));
        }
    }
    let used = scenario.entries_used();
    let gear = join_lines(used.iter().filter_map(|id| words.gear(id)));
    if !gear.is_empty() {
        pieces.push(Piece::optional(Need::Detail, "the gear's numbers", &format!("Gear in use:\n{gear}")));
    }
    pieces.push(Piece::optional(Need::Detail, "the list of choices", &words.choices()));
    let all = spec.library.iter().flat_map(|kind| {
        ruleset
            .library(&kind.key)
            .keys()
            .take(MOST_KEYS_LISTED)
            .map(|key| EntryId { kind: kind.key.clone(), key: key.clone() })
    });
    let spare = join_lines(all.filter(|id| !used.contains(id)).filter_map(|id| words.gear(&id)));
    if !spare.is_empty() {
        pieces.push(Piece::optional(Need::Extra, "the numbers of unused gear", &format!("Other gear:\n{spare}")));
    }
    pieces
}

struct Words<'a> {
    scenario: &'a Scenario,
    eras: &'a [&'a str],
}

impl Words<'_> {
    fn rule(&self, rule: &Rule) -> String {
        let values = self.values(&rule.params, &self.scenario.ruleset.rules()[&rule.key]);
        format!("- `rules.{}` {} ({}): {} {values}", rule.key, rule.title, rule.origin.label(), rule.text).trim().into()
    }

    fn group(&self, id: GroupId, group: &Group) -> String {
        let ruleset = &self.scenario.ruleset;
        let values = self.values(&ruleset.spec().group_fields(), &group.values);
        let mut text = format!("- `{}` {}: count={}, {values}", id.path(), group.name(), group.count);
        if let Some(base) = &group.base {
            text += &format!("\n  Made from `library.{FIGHTERS}.{base}`.");
        }
        if let Ok(sheet) = ruleset.sheet(&group.values) {
            let derived = sheet.derived.iter().filter(|it| it.main).map(|it| format!("{} {}", it.label, it.value));
            let tracks =
                sheet.tracks.iter().map(|it| format!("{} {}/{}", it.name, it.size - it.marked.min(it.size), it.size));
            let numbers: Vec<String> = derived.chain(tracks).collect();
            text += format!("\n  Derived: {}. {}", numbers.join(", "), sheet.notes.join(" ")).trim_end();
        }
        text
    }

    fn gear(&self, id: &EntryId) -> Option<String> {
        let ruleset = &self.scenario.ruleset;
        let kind = ruleset.spec().kind(&id.kind).filter(|kind| kind.key != FIGHTERS)?;
        let values = self.values(&kind.fields, ruleset.library(&id.kind).get(&id.key)?);
        (!values.is_empty()).then(|| format!("- `library.{}.{}`: {values}", id.kind, id.key))
    }

    /// The keys of a record, each with what it can hold.
    fn shape(&self, fields: &[Field]) -> String {
        let members = fields.iter().filter(|field| is_in_use(field.era, self.eras)).map(|field| {
            let holds = match &field.kind {
                Kind::Group { fields } => format!("any of {}", self.shape(fields)),
                Kind::Choice { options } => options.iter().map(|it| &*it.key).collect::<Vec<_>>().join("|"),
                Kind::Bool => "bool".to_owned(),
                Kind::Int { .. } | Kind::Decimal { .. } => "number".to_owned(),
                _ => "text".to_owned(),
            };
            format!("{}: {holds}", field.key)
        });
        format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
    }

    /// `key=value` for each field that matters here and has a value.
    fn values(&self, fields: &[Field], record: &Record) -> String {
        let (fields, record) = in_effect(fields, record);
        let pairs =
            fields.iter().filter(|field| !field.descriptive && is_in_use(field.era, self.eras)).filter_map(|field| {
                let text = match (&field.kind, record.get(&field.key)?) {
                    (_, Value::Null) => return None,
                    (_, Value::Array(items)) if items.is_empty() => return None,
                    (Kind::Group { fields }, Value::Object(inner)) => {
                        format!("{{{}}}", Some(self.values(fields, inner)).filter(|text| !text.is_empty())?)
                    }
                    (Kind::Choice { .. } | Kind::Ref { .. }, Value::String(key)) => key.clone(),
                    (_, value) => value.to_string(),
                };
                Some(format!("{}={text}", field.key))
            });
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// What the fields that are not numbers can be set to.
    fn choices(&self) -> String {
        let (ruleset, spec) = (&self.scenario.ruleset, self.scenario.ruleset.spec());
        let group_fields = spec.group_fields();
        let owners =
            [("A fighter's", &group_fields), ("A side's", &spec.side_fields), ("The field's", &spec.ground_fields)];
        let mut lines = vec!["Choices:".to_owned()];
        for (owner, fields) in owners {
            for field in fields.iter().filter(|field| !field.descriptive && is_in_use(field.era, self.eras)) {
                let keys: Vec<&str> = match &field.kind {
                    Kind::Choice { options } | Kind::Choices { options } => options.iter().map(|it| &*it.key).collect(),
                    Kind::Ref { library } | Kind::Refs { library } => {
                        ruleset.library(library).keys().take(MOST_KEYS_LISTED).map(String::as_str).collect()
                    }
                    _ => continue,
                };
                let is_list = matches!(field.kind, Kind::Choices { .. } | Kind::Refs { .. });
                let keys = keys.join(" ");
                let keys = match lines.iter().any(|line| line.ends_with(&keys)) && keys.len() > 100 {
                    true => "the same as in the long list above".to_owned(),
                    false => keys,
                };
                lines.push(format!("- {owner} {}{}: {keys}", field.key, if is_list { " (a list)" } else { "" }));
            }
        }
        if !ruleset.modes().is_empty() {
            lines.push(format!("- `mode`: {}", ruleset.modes().keys().cloned().collect::<Vec<_>>().join(" ")));
        }
        lines.join("\n")
    }
}

fn join_lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}
