//! The lines of a game's file that say what its forms and its library hold.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Read;
use super::declaration::{about, name_and_label};
use super::field::{PARAMETER_WORDS, read_field};
use crate::engine::fight::Targeting;
use crate::engine::language::checked::Name;
use crate::engine::language::fault::{Fault, Span};
use crate::engine::language::syntax::Line;
use crate::engine::language::vocabulary::Vocabulary;
use crate::engine::names::{self, quoted};
use crate::engine::rulebook::{
    ABILITIES, Choice, FIGHTERS, HouseRuleVocabulary, Kind, LibraryKind, Origin, Rule, Variable,
};
use crate::engine::{Field, Spec};

const MOST_FIELDS: usize = 60;
const MOST_KINDS: usize = 12;
const MOST_RULES: usize = 100;
const MOST_TICKED_RULES: usize = 4;
/// What every entry or every line of a roster has already.
const TAKEN: [&str; 10] = ["name", "notes", "tags", "custom", "role", "base", "count", "arrives", "enabled", ABILITIES];

/// Its kinds of roll and its own variables are still to be added.
pub(super) fn spec_of(
    lines: &[Line],
    rolls: &IndexMap<Name, (Name, bool)>,
    vocabulary: &Vocabulary,
    faults: &mut Vec<Fault>,
) -> Spec {
    let roles = [("character", "One of a kind."), ("adversary", "A template for any number of foes.")];
    let fighter = vec![Field::name(), Field::choice("role", "Role", &roles).descriptive()];
    let mut spec = Spec {
        key: String::new(),
        title: String::new(),
        summary: String::new(),
        credit: String::new(),
        harm: "what foes lost from their tracks".to_owned(),
        eras: Vec::new(),
        rules: Vec::new(),
        formulas: Vec::new(),
        variables: Vec::new(),
        library: vec![LibraryKind::new(FIGHTERS, "Fighters", "fighter", fighter)],
        placement_fields: vec![Field::arrives()],
        side_fields: vec![Targeting::field(), Field::objective()],
        ground_fields: Vec::new(),
        mode_fields: Vec::new(),
        default_mode: None,
        comparisons: json!([]),
        house_rule_fields: house_rule_fields(rolls, vocabulary),
        custom_stat_fields: Spec::usual_custom_stat_fields(),
        roll_kinds: Vec::new(),
    };
    if lines.first().is_none_or(|line| line.keyword() != "game") {
        let span = lines.first().map_or(Span::START, Line::span);
        faults.push(span.fault("A game starts with its key and its title, like: game my_game \"My game\""));
    }
    faults.extend(lines.iter().filter_map(|line| add_line(&mut spec, line).err()));
    for kind in &mut spec.library {
        kind.fields.extend([Field::tags(), Field::notes()]);
    }
    let numbers = spec.library[0].fields.iter().filter(|field| matches!(field.kind, Kind::Int { .. }));
    spec.variables = numbers.map(|field| Variable { key: field.key.clone(), text: field.label.clone() }).collect();
    spec.comparisons = comparisons(&spec.rules);
    spec.with_abilities()
}

/// The scenario as it is, and then with each optional rule switched from its default.
fn comparisons(rules: &[Rule]) -> Value {
    let switched = rules.iter().filter(|rule| rule.switchable).enumerate().map(|(place, rule)| {
        let word = if rule.on_by_default { "off" } else { "on" };
        json!({
            "key": format!("{}_{word}", rule.key),
            "title": format!("{} {word}", rule.title),
            "ticked": place < MOST_TICKED_RULES,
            "changes": [{"path": format!("rules.{}", rule.key), "value": !rule.on_by_default}],
        })
    });
    let mut variants: Vec<Value> = switched.collect();
    if !variants.is_empty() {
        variants.insert(0, json!({"key": "as_it_is", "title": "As it is", "ticked": true, "changes": []}));
    }
    variants.into()
}

fn house_rule_fields(rolls: &IndexMap<Name, (Name, bool)>, vocabulary: &Vocabulary) -> Vec<Field> {
    let mut fields = HouseRuleVocabulary { rolls: &[], facts: &[], traits: &[], terrains: &[] }.fields();
    for field in fields.iter_mut().filter(|field| field.key == "roll") {
        let choice = |(key, (label, _)): (&Name, &(Name, bool))| Choice {
            key: key.to_string(),
            label: label.to_string(),
            help: vocabulary.events[key].help.to_string(),
        };
        field.default = json!(rolls.iter().find(|(_, roll)| roll.1).or(rolls.first()).map(|(key, _)| &**key));
        field.optional = rolls.is_empty();
        field.kind = Kind::Choice { options: rolls.iter().map(choice).collect() };
    }
    fields
}

fn add_line(spec: &mut Spec, line: &Line) -> Read<()> {
    let mut cursor = line.cursor();
    cursor.skip();
    let span = cursor.span();
    match line.keyword() {
        "game" if spec.key.is_empty() => {
            const EXAMPLE: &str = "game my_game \"My game\"";
            let start = cursor;
            // A key like d20 reads as dice, and so as several words.
            while !cursor.is_at_end() && cursor.clone().text().is_none() {
                cursor.skip();
            }
            let key = cursor.text_since(start);
            if key != names::normalize(&key) || !names::is_key(&key) {
                return Err(span.fault(format!("A key is letters, digits and _. Write it like: {EXAMPLE}")));
            }
            spec.title = cursor.text().map_or_else(|| names::title_for(&key), |title| names::shortened(title, 80));
            spec.key = key;
            cursor.end(EXAMPLE)
        }
        "game" => Err(line.span().fault("A file holds one game. Remove this line.")),
        "about" => cursor.required_text("about \"What it does.\"").map(|text| add_text(&mut spec.summary, text)),
        "credit" => cursor.required_text("credit \"Whose game this is.\"").map(|text| add_text(&mut spec.credit, text)),
        "harm" => cursor.required_text("harm \"the hit points taken\"").map(|text| text.clone_into(&mut spec.harm)),
        "stat" => {
            let declared = read_field(line)?;
            require_free(&declared.field.key, &spec.group_fields(), span)?;
            if declared.is_placement { &mut spec.placement_fields } else { &mut spec.library[0].fields }
                .push(declared.field);
            Ok(())
        }
        "gear" => add_gear(spec, line),
        "formula" => {
            const EXAMPLE: &str = "formula defense \"Defense\" = 10 + agility";
            let (key, label) = name_and_label(&mut cursor, EXAMPLE)?;
            cursor.require("=", EXAMPLE)?;
            require_free(key, &spec.formulas, span)?;
            spec.formulas.push(Field::formula(key, &label, &cursor.rest()).help(about(line)));
            Ok(())
        }
        "rule" => {
            let rule = rule_of(line)?;
            if spec.rule(&rule.key).is_some() || spec.rules.len() == MOST_RULES {
                return Err(span.fault(format!(
                    "A game has at most {MOST_RULES} rules, each with its own key. Rename or remove this one."
                )));
            }
            spec.rules.push(rule);
            Ok(())
        }
        _ => Ok(()),
    }
}

fn add_text(text: &mut String, more: &str) {
    *text = format!("{text} {more}").trim().to_owned();
}

fn require_free(key: &str, fields: &[Field], span: Span) -> Read<()> {
    if TAKEN.contains(&key) || fields.iter().any(|field| field.key == key) {
        return Err(span.fault(format!("There is a field called {} already. Choose another name.", quoted(key))));
    }
    if fields.len() >= MOST_FIELDS {
        return Err(span.fault(format!("There can be {MOST_FIELDS} of these. Remove some.")));
    }
    Ok(())
}

fn add_gear(spec: &mut Spec, line: &Line) -> Read<()> {
    const EXAMPLE: &str = "gear weapon \"Weapon\" from weapons \"Weapons\"";
    let mut cursor = line.cursor();
    cursor.skip();
    let span = cursor.span();
    let (slot, label) = name_and_label(&mut cursor, EXAMPLE)?;
    require_free(slot, &spec.group_fields(), span)?;
    cursor.require("from", EXAMPLE)?;
    let span = cursor.span();
    let (key, title) = name_and_label(&mut cursor, EXAMPLE)?;
    if [FIGHTERS, ABILITIES].contains(&key) || spec.library.len() > MOST_KINDS {
        return Err(span.fault(format!("Gear has up to {MOST_KINDS} kinds of its own. Write it like: {EXAMPLE}")));
    }
    let mut field = Field::reference(slot, &label, key).section("Gear").help(about(line));
    if cursor.take("=") {
        field = field.default(json!(cursor.name(EXAMPLE)?));
    }
    spec.library[0].fields.push(field);
    let place = spec.library.iter().position(|kind| kind.key == key).unwrap_or(spec.library.len());
    if place == spec.library.len() {
        spec.library.push(LibraryKind::new(key, &title, &label.to_lowercase(), vec![Field::name()]));
    }
    for inner in line.block.iter().filter(|inner| inner.keyword() != "about") {
        if inner.keyword() != "stat" {
            return Err(inner.span().fault("Gear holds stats, like: stat damage = 1d6"));
        }
        let field = read_field(inner)?.field;
        require_free(&field.key, &spec.library[place].fields, inner.span())?;
        spec.library[place].fields.push(field);
    }
    cursor.end(EXAMPLE)
}

fn rule_of(line: &Line) -> Read<Rule> {
    const EXAMPLE: &str = "rule flanking \"Flanking\"";
    let mut cursor = line.cursor();
    cursor.skip();
    let (key, title) = name_and_label(&mut cursor, EXAMPLE)?;
    cursor.end(EXAMPLE)?;
    let mut rule = Rule::new(key, &title, "Rules", Origin::Assumed, "");
    for inner in &line.block {
        let mut cursor = inner.cursor();
        if cursor.take("about") {
            add_text(&mut rule.text, cursor.text().unwrap_or_default());
        } else if cursor.take("group") {
            cursor.required_text("group \"Options\"")?.clone_into(&mut rule.group);
        } else if cursor.take("origin") {
            let origins = [
                ("published", Origin::Published),
                ("named", Origin::Named),
                ("proposed", Origin::Proposed),
                ("assumed", Origin::Assumed),
            ];
            rule.origin = cursor
                .choose(&origins)
                .ok_or_else(|| cursor.lacks("published, named, proposed or assumed", "origin published"))?;
        } else if cursor.take("off") {
            rule.on_by_default = false;
        } else if cursor.take("always") {
            rule.switchable = cursor.require("on", "always on").map(|()| false)?;
        } else if PARAMETER_WORDS.contains(&inner.keyword()) {
            let field = read_field(inner)?.field;
            require_free(&field.key, &rule.params, inner.span())?;
            rule.params.push(field);
        }
    }
    rule.on_by_default |= !rule.switchable;
    Ok(rule)
}
