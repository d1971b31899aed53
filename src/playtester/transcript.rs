//! An analysis log: Markdown for people, and at its end the same analysis as JSON, which is all that the program reads.

use serde::Deserialize;
use serde_json::Value;

use super::analysis::FORMAT;
use super::conversation::Conversation;
use super::{Analysis, Suggestion, Unreadable};
use crate::engine::names::listed;

/// JSON has no raw line ends in its strings, so the last of these is ours whatever a model wrote above it.
const RECORD_FENCE: &str = "\n```json combat-analyzer";

pub fn write(analysis: &Analysis) -> serde_json::Result<String> {
    let usage = analysis.usage();
    let mut facts = vec![
        format!("- Run: {}", analysis.run.id),
        format!("- Time: {}", analysis.created_at),
        format!("- Provider: {}", analysis.provider_title()),
        format!("- Model: {}", analysis.model),
        format!("- Prompt: {}", analysis.prompt),
        format!("- Status: {}", analysis.status().label()),
        format!("- Tokens: {} sent, {} received", usage.prompt_tokens, usage.completion_tokens),
    ];
    facts.drain(..usize::from(analysis.commission.is_some()));
    facts.extend(analysis.goal.iter().map(|goal| format!("- Goal: {goal}")));
    let title: String = analysis.run.title.chars().take(160).collect();
    let mut blocks = vec![format!("# Playtester on {title}"), facts.join("\n"), analysis.run.finding.clone()];
    for (index, turn) in analysis.turns.iter().enumerate() {
        blocks.push(format!("## {}", analysis.heading(index)));
        blocks.push(turn.question.lines().map(|line| format!("> {line}\n")).collect());
        blocks.extend((!turn.left_out.is_empty()).then(|| format!("Left out to fit: {}.", listed(&turn.left_out))));
        blocks.push(turn.answer());
        blocks.extend(turn.is_partial().then(|| "**This answer is incomplete.**".to_owned()));
        blocks.extend(turn.error.iter().chain(&turn.notes).cloned());
        blocks.extend(turn.experiments.iter().map(|it| format!("### {}", it.to_text())));
        blocks.extend(turn.draft.iter().map(super::authoring::RuleDraft::to_text));
        blocks.extend(turn.suggestions.iter().map(suggestion));
    }
    let left_out = analysis.turns.first().map_or(&[][..], |turn| &turn.left_out);
    for opening in Conversation::new(&analysis.briefing, &[], false).without(left_out) {
        blocks.push("## The opening prompt".to_owned());
        blocks.push(opening.content.lines().map(|line| format!("    {line}\n")).collect());
    }
    blocks.push("## The record\n\nCombat Analyzer reads this block and nothing above it.".to_owned());
    let blocks: Vec<&str> = blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty()).collect();
    Ok(format!("{}\n{RECORD_FENCE}\n{}\n```\n", blocks.join("\n\n"), serde_json::to_string_pretty(analysis)?))
}

pub fn read(text: &str) -> Result<Analysis, Unreadable> {
    let damaged = || Unreadable("This file is damaged, or is not an analysis log.".to_owned());
    let (_, record) = text.rsplit_once(RECORD_FENCE).ok_or_else(damaged)?;
    let json = Value::deserialize(&mut serde_json::Deserializer::from_str(record)).map_err(|_| damaged())?;
    if json["format"].as_u64() > Some(FORMAT.into()) {
        return Err(Unreadable("A newer release wrote this analysis. Update Combat Analyzer to open it.".to_owned()));
    }
    serde_json::from_value(json).map_err(|_| damaged())
}

fn suggestion(suggestion: &Suggestion) -> String {
    let applied =
        suggestion.applied.iter().map(|it| format!("\n\nApplied at {}, after the snapshot {}.", it.at, it.snapshot));
    format!("### {}\n\nThe model's reason: {}{}", suggestion.to_text(), suggestion.reason, applied.collect::<String>())
}
