//! Writes each system's rules reference from its registry, and fails when the one in `docs/` is stale.

use std::fmt::Write;

use super::assert_up_to_date;
use crate::engine::defined::Game;
use crate::engine::language;
use crate::engine::rulebook::{Field, Kind, Origin, Rule};
use crate::engine::ruleset::Entries;
use crate::engine::{Ruleset, Rulesets};

#[test]
fn the_rules_references_are_up_to_date() {
    for ruleset in Rulesets::built_in().iter() {
        let names = ruleset.system().vocabulary().reference();
        let text = format!("{}\n## What written rules can name\n\n{names}", reference(ruleset).unwrap());
        assert_up_to_date(&format!("docs/rules-{}.md", ruleset.spec().key), &text);
    }
}

#[test]
fn the_language_reference_is_up_to_date() {
    let text = format!(
        "# The rule language\n\n<!-- Generated from the glossary: UPDATE_GENERATED=1 cargo test --lib reference -->\n\n\
         [Writing rules](guide/writing-rules.md) and [A game from nothing](guide/your-own-game.md) teach it. Each game's rules \
         reference lists the events and values that its rules can name.\n\n\
         A line holds one thing, and indented lines belong to the one above. `#` starts a comment. A line that ends in \
         a comma, a sign, `and`, `or` or the `else` of a value goes on in the next.\n\n{}\n## In every game that is a file\n\n{}",
        language::reference(true),
        Game::shared_vocabulary().reference(),
    );
    assert_up_to_date("docs/language.md", &text);
}

#[test]
fn no_key_is_declared_twice() {
    for ruleset in Rulesets::built_in().iter() {
        let spec = ruleset.spec();
        let unique = |mut keys: Vec<String>| {
            keys.sort();
            assert!(keys.windows(2).all(|pair| pair[0] != pair[1]), "{keys:?}");
        };
        unique(spec.rules.iter().map(|rule| rule.key.to_owned()).collect());
        let of_kinds = spec.library.iter().map(|kind| kind.fields.clone());
        for fields in spec.rules.iter().map(Rule::fields).chain(of_kinds).chain([spec.group_fields()]) {
            unique(fields.into_iter().map(|field| field.key).collect());
        }
    }
}

fn reference(ruleset: &Ruleset) -> Result<String, std::fmt::Error> {
    let (spec, mut out) = (ruleset.spec(), String::new());
    writeln!(out, "# Rules reference: {}\n", spec.title)?;
    writeln!(out, "<!-- Generated from the rule registry: UPDATE_GENERATED=1 cargo test --lib reference -->\n")?;
    writeln!(out, "{}\n\n{}\n\n| Origin | Meaning |\n|---|---|", spec.summary, spec.credit)?;
    for origin in [Origin::Published, Origin::Named, Origin::Proposed, Origin::Assumed] {
        if spec.rules.iter().any(|rule| rule.origin == origin) {
            writeln!(out, "| {} | {} |", origin.label(), origin.meaning())?;
        }
    }
    for group in spec.rules.chunk_by(|a, b| a.group == b.group) {
        writeln!(out, "\n## {}", group[0].group)?;
        for rule in group {
            let switch = if !rule.switchable {
                "always on"
            } else if rule.on_by_default {
                "on"
            } else {
                "off"
            };
            writeln!(
                out,
                "\n### {}\n\n`{}` · {} · {switch}\n\n{}",
                rule.title,
                rule.key,
                rule.origin.label(),
                rule.text
            )?;
            if let Some(source) = rule.source {
                writeln!(out, "\n```text\n{source}```")?;
            }
            write_fields(&mut out, &rule.params)?;
        }
    }
    writeln!(
        out,
        "\n## Formulas\n\nThey use whole numbers, brackets, `+ - * /` (rounding down), `min`, `max` and these variables:"
    )?;
    writeln!(out, "{}.", spec.variables.iter().map(|it| format!("`{}`", it.key)).collect::<Vec<_>>().join(", "))?;
    write_fields(&mut out, &spec.formulas)?;
    if !spec.mode_fields.is_empty() {
        writeln!(out, "\n## Modes")?;
        write_entries(&mut out, &spec.mode_fields, ruleset.modes())?;
    }
    let settings = [
        ("A scenario's `field`", &spec.ground_fields),
        ("A side", &spec.side_fields),
        ("A fighter, in a scenario only", &spec.placement_fields),
        ("A house rule", &spec.house_rule_fields),
    ];
    for (title, fields) in settings.into_iter().filter(|(_, fields)| !fields.is_empty()) {
        writeln!(out, "\n## {title}")?;
        write_fields(&mut out, fields)?;
    }
    for kind in &spec.library {
        writeln!(out, "\n## Library: {}", kind.title.to_lowercase())?;
        write_fields(&mut out, &kind.fields)?;
        write_entries(&mut out, &kind.fields, ruleset.library(&kind.key))?;
    }
    Ok(out)
}

fn write_fields(out: &mut String, fields: &[Field]) -> std::fmt::Result {
    if !fields.is_empty() {
        writeln!(out, "\n| Key | Default | Meaning |\n|---|---|---|")?;
    }
    write_rows(out, fields, "")
}

fn write_rows(out: &mut String, fields: &[Field], prefix: &str) -> std::fmt::Result {
    for field in fields.iter().filter(|field| !["name", "notes"].contains(&field.key.as_str())) {
        let values = match &field.kind {
            Kind::Group { fields } => {
                write_rows(out, fields, &format!("{prefix}{}.", field.key))?;
                continue;
            }
            Kind::Int { min, max } => format!("From {min} to {max}."),
            Kind::Decimal { min, max } => format!("From {min} to {max}."),
            // Options that repeat a list given elsewhere are only named.
            Kind::Choice { options } | Kind::Choices { options } if prefix.is_empty() && field.key != "rolls" => {
                let option = |it: &crate::engine::rulebook::Choice| {
                    format!("<br>`{}` {}", it.key, it.help).trim_end().to_owned()
                };
                options.iter().map(option).collect()
            }
            Kind::Choice { options } | Kind::Choices { options } => {
                options.iter().map(|it| format!("`{}`", it.key)).collect::<Vec<_>>().join(", ")
            }
            Kind::Table { columns, .. } => {
                format!("Rows of {}.", columns.iter().map(|it| format!("`{}`", it.key)).collect::<Vec<_>>().join(", "))
            }
            _ => String::new(),
        };
        let label = format!("{}.", field.label);
        let meaning = [label.as_str(), &field.help, &values].into_iter().filter(|part| !part.is_empty());
        writeln!(
            out,
            "| `{prefix}{}` | {} | {} |",
            field.key,
            field.show(&field.default),
            meaning.collect::<Vec<_>>().join(" ")
        )?;
    }
    Ok(())
}

/// Each entry with what differs from the defaults.
fn write_entries(out: &mut String, fields: &[Field], entries: &Entries) -> std::fmt::Result {
    writeln!(out, "\n| Built in | |\n|---|---|")?;
    for (key, entry) in entries {
        let is_set = |field: &&Field| match &entry[&field.key] {
            serde_json::Value::Object(members) => members.values().any(|value| !value.is_null()),
            value => *value != field.default && !field.descriptive,
        };
        let set =
            fields.iter().filter(is_set).map(|it| format!("{} {}", it.key.replace('_', " "), it.show(&entry[&it.key])));
        let notes = entry.get("notes").and_then(|notes| notes.as_str()).filter(|notes| !notes.is_empty());
        let notes = notes.map(|notes| format!("<br>{notes}")).unwrap_or_default();
        writeln!(out, "| `{key}` | {}{notes} |", set.collect::<Vec<_>>().join("; "))?;
    }
    Ok(())
}

#[test]
fn every_rule_in_the_tutorial_reads_and_fires() {
    let guide = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/guide/writing-rules.md")).unwrap();
    let sources: Vec<&str> = guide.split("```rules\n").skip(1).filter_map(|block| block.split("```").next()).collect();
    assert!(sources.len() > 5);
    for source in sources {
        let side = serde_json::json!({"fighters": [{"base": "kaveh", "count": 3, "abilities": ["tried"]}]});
        let library = serde_json::json!({"abilities": {"tried": {"source": source}}});
        let scenario = serde_json::json!({"library": library, "sides": [side, side]});
        assert_eq!(crate::engine::Simulation::built_in(&scenario).result_of(1, 100).warnings, [], "{source}");
    }
}
