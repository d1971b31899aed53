//! A scenario in words for a model, all from the system's descriptors. Each thing is given with its path, so that the
//! model can suggest a change to it.

use serde_json::Value;

use super::briefing::{Need, Piece};
use super::glossary::{AS_ABOVE, Glossary};
use crate::engine::language::{self, Vocabulary};
use crate::engine::rulebook::{ABILITIES, FIGHTERS, Kind, LibraryKind, Origin, Rule, in_effect};
use crate::engine::ruleset::{EntryId, WrittenRule, name_of};
use crate::engine::scenario::{Group, GroupId, side_path};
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
    for (rule, record, origin) in scenario.written_rules() {
        if let (WrittenRule::Ability(_), Some(kind)) = (&rule, spec.kind(ABILITIES)) {
            lines.push(format!(
                "- `{}` {} ({origin}): {}",
                rule.path(),
                name_of(record),
                words.values(&kind.fields, record)
            ));
        }
    }
    if let (Some(key), Some(mode)) = (&scenario.mode, scenario.mode_record()) {
        lines.push(format!("- `modes.{key}` The mode, {}: {}", name_of(mode), words.values(&spec.mode_fields, mode)));
    }
    lines.push(format!("- `formulas`: {}", words.values(&spec.formulas, ruleset.formulas())));
    let variables: Vec<&str> = spec.variables.iter().map(|variable| variable.key.as_str()).collect();
    lines.push(format!("- A formula can use: {}.", variables.join(", ")));

    let mut pieces = vec![Piece::always(lines.join("\n"))];
    let choices = words.choices_of(&on);
    pieces.extend((!choices.is_empty()).then(|| Piece::optional(Need::Detail, "the rules' choices", &choices)));
    let file =
        ruleset.own_game().map(|source| format!("The game's file, which you cannot change:\n\n```\n{source}\n```"));
    pieces.extend(file.map(|text| Piece::optional(Need::Detail, "the game's file", &text)));
    if !off.is_empty() {
        let listed = join_lines(off.iter().map(|rule| words.rule(rule)));
        let text = format!("Rules that are off:\n\n{listed}\n{}", words.choices_of(&off));
        pieces.push(Piece::optional(Need::Background, "the rules that are off", &text));
    }
    let meanings = Glossary::default().explain("Its", words.in_use(&spec.house_rule_fields)).join("\n");
    let shape = words.shape(&spec.house_rule_fields);
    let new_rule = format!("To add a house rule, set `house_rules.ANY_KEY` to {shape}.\n{meanings}");
    let variables = join_lines(spec.variables.iter().map(|it| format!("- {}: {}", it.key, it.text)));
    pieces.push(Piece::optional(Need::Extra, "what formulas can use", &format!("In a formula:\n{variables}")));
    pieces.push(Piece::optional(Need::Background, "how to write a house rule", &new_rule));
    let written = format!(
        "For more than that form can say, give a house rule a `source` in the rule language. For a rule that only some \
         have, set `library.{ABILITIES}.ANY_KEY` to {{name, source}} and add that key to a fighter's `{ABILITIES}`. Set a \
         parameter at the rule's `parameters.NAME`. A block is indented under its first line.\n\n{}\n{}",
        Vocabulary::of(ruleset).reference(),
        language::reference(false),
    );
    pieces.push(Piece::optional(Need::Extra, "the rule language", &written.replace("\n## ", "\n")));
    pieces
}

pub fn sheets(scenario: &Scenario, eras: &[&str]) -> Vec<Piece> {
    let words = Words { scenario, eras };
    let spec = scenario.ruleset.spec();
    let ground = words.values(&spec.ground_fields, &scenario.field);
    let mut pieces = vec![Piece::always(format!(
        "A fight times out after {} rounds. `field`: {}",
        scenario.max_rounds,
        if ground.is_empty() { "plain" } else { &ground }
    ))];
    if scenario.is_a_day() {
        let day = "\n\nThis is a day: the first side meets the second, then the foes of each of `then`, and must win them \
                   all. Wounds carry over, and whoever is out stays out. A `rest` is none or short.";
        let later = scenario.then.iter().enumerate().map(|(index, it)| {
            let ground = words.values(&spec.ground_fields, &it.field);
            format!("\n- `then[{index}]`: rest={}, field={{{ground}}}", serde_json::json!(it.rest))
        });
        pieces.push(Piece::always(day.to_owned() + &later.collect::<String>()));
    }
    for (index, side) in scenario.all_sides().enumerate() {
        let groups = scenario.all_groups().filter(|(id, _)| id.side == index);
        let mut lines: Vec<String> = groups.map(|(id, group)| words.group(id, group)).collect();
        let further = lines.split_off(GROUPS_ALWAYS_SENT.min(lines.len()));
        let settings = words.values(&spec.side_fields, &side.settings);
        pieces.push(Piece::always(format!(
            "\n\n`{}` {}: {settings}\n{}",
            side_path(index),
            side.name,
            lines.join("\n")
        )));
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
    let mut glossary = Glossary::default();
    pieces.push(Piece::optional(Need::Detail, "the list of choices", &words.choices(&used, &mut glossary)));
    pieces.extend(spare_gear(&words, &used, &mut glossary));
    pieces
}

/// The gear that nobody carries, which is never named without its numbers. That of other eras is the first to go.
fn spare_gear(words: &Words<'_>, used: &[EntryId], glossary: &mut Glossary) -> Vec<Piece> {
    let (ruleset, spec) = (&words.scenario.ruleset, words.scenario.ruleset.spec());
    let every_era: Vec<&str> = spec.eras.iter().map(|era| era.key).collect();
    let is_of_other_era = |entry: &Record| {
        entry
            .get("era")
            .and_then(Value::as_str)
            .is_some_and(|era| every_era.contains(&era) && !words.eras.contains(&era))
    };
    let (abilities, gear): (Vec<&LibraryKind>, Vec<&LibraryKind>) =
        spec.library.iter().filter(|kind| kind.key != FIGHTERS).partition(|kind| kind.key == ABILITIES);
    let shelves = [
        (Need::Alternatives, "the numbers of unused gear", &gear, words, false),
        (Need::Extra, "the gear of other eras", &gear, &Words { eras: &every_era, ..*words }, true),
        (Need::Extra, "the unused abilities", &abilities, words, false),
    ];
    let mut pieces = Vec::new();
    for (need, name, kinds, words, other_era) in shelves {
        let mut lines = Vec::new();
        for kind in kinds {
            let is_used = |key: &String| used.iter().any(|id| id.kind == kind.key && id.key == *key);
            let spare =
                ruleset.library(&kind.key).iter().filter(|it| !is_used(it.0) && is_of_other_era(it.1) == other_era);
            let entries: Vec<String> = spare.take(MOST_KEYS_LISTED).map(|it| words.briefly(kind, it.0, it.1)).collect();
            if !entries.is_empty() {
                let defaults: Record = kind.fields.iter().map(|it| (it.key.clone(), it.default.clone())).collect();
                lines.push(format!(
                    "Other {}, with {} unless they say:",
                    kind.key,
                    words.values(&kind.fields, &defaults)
                ));
                lines.extend(entries);
                let meanings = glossary.explain(&format!("{}:", kind.title), words.in_use(&kind.fields));
                lines.extend(meanings.into_iter().filter(|line| !line.ends_with(AS_ABOVE)));
            }
        }
        pieces.extend((!lines.is_empty()).then(|| {
            Piece::optional(
                need,
                name,
                &lines.join(
                    "
",
                ),
            )
        }));
    }
    pieces
}

struct Words<'a> {
    scenario: &'a Scenario,
    eras: &'a [&'a str],
}

impl Words<'_> {
    /// The fields that can matter in this fight. Tags only describe, but house rules ask about them.
    fn in_use<'f>(&self, fields: &'f [Field]) -> impl Iterator<Item = &'f Field> {
        fields
            .iter()
            .filter(|field| (!field.descriptive || field.kind == Kind::Tags) && is_in_use(field.era, self.eras))
    }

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
        let kind = ruleset.spec().kind(&id.kind).filter(|kind| ![FIGHTERS, ABILITIES].contains(&kind.key.as_str()))?;
        let values = self.values(&kind.fields, ruleset.library(&id.kind).get(&id.key)?);
        (!values.is_empty()).then(|| format!("- `library.{}.{}`: {values}", id.kind, id.key))
    }

    /// The keys of a record, each with what it can hold.
    fn shape(&self, fields: &[Field]) -> String {
        let members = fields.iter().filter(|field| is_in_use(field.era, self.eras)).map(|field| {
            let holds = match &field.kind {
                Kind::Group { fields } => format!("any of {}", self.shape(fields)),
                Kind::Choice { .. } => "choice".to_owned(),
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
        let pairs = self.in_use(&fields).filter_map(|field| {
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

    /// An entry by the values in which it differs from the defaults.
    fn briefly(&self, kind: &LibraryKind, key: &str, entry: &Record) -> String {
        let differs = |field: &&Field| entry.get(&field.key) != Some(&field.default);
        let fields: Vec<Field> = kind.fields.iter().filter(differs).cloned().collect();
        format!("- `library.{}.{key}`: {}", kind.key, self.values(&fields, entry))
    }

    /// What the rules' parameters that are choices can be set to.
    fn choices_of(&self, rules: &[&Rule]) -> String {
        let is_choice = |field: &&Field| matches!(field.kind, Kind::Choice { .. } | Kind::Choices { .. });
        let mut glossary = Glossary::default();
        join_lines(rules.iter().flat_map(|rule| {
            glossary.explain(&format!("`rules.{}`", rule.key), self.in_use(&rule.params).filter(is_choice))
        }))
    }

    /// What the fields of the fight and of the gear in use mean, and what they can be set to.
    fn choices(&self, used: &[EntryId], glossary: &mut Glossary) -> String {
        let (ruleset, spec) = (&self.scenario.ruleset, self.scenario.ruleset.spec());
        let mut lines = vec!["Fields and choices:".to_owned()];
        lines.extend(glossary.explain("A fighter's", self.in_use(&spec.group_fields())));
        lines.extend(glossary.explain("A side's", self.in_use(&spec.side_fields)));
        lines.extend(glossary.explain("The field's", self.in_use(&spec.ground_fields)));
        for kind in spec.library.iter().filter(|kind| kind.key != FIGHTERS && used.iter().any(|id| id.kind == kind.key))
        {
            lines.extend(glossary.explain(&format!("{}:", kind.title), self.in_use(&kind.fields)));
        }
        let modes = ruleset.modes().iter().take(MOST_KEYS_LISTED);
        let modes: Vec<String> =
            modes.map(|(key, mode)| format!("{key} ({})", self.values(&spec.mode_fields, mode))).collect();
        lines.extend((!modes.is_empty()).then(|| format!("- `mode`: {}.", modes.join(", "))));
        lines.extend(glossary.explain("A mode's", self.in_use(&spec.mode_fields)));
        lines.join(
            "
",
        )
    }
}

fn join_lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}
