//! Some models reason inside their answer, whatever they are asked. What they discard there must not be shown or tested.

/// The marks that open and close reasoning, in the families of model that are known to write them.
const MARKS: [(&str, &str); 8] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
];

/// A reply, whole or in part, without its reasoning.
///
/// A chat template may write the opening mark itself, so a closing mark alone ends reasoning that began with the reply.
pub fn without_reasoning(reply: &str) -> String {
    let mut marks = Vec::new();
    for (opening, closing) in MARKS {
        marks.extend(reply.match_indices(opening).map(|(at, mark)| (at, mark, true)));
        marks.extend(reply.match_indices(closing).map(|(at, mark)| (at, mark, false)));
    }
    marks.sort_unstable();
    let (mut answer, mut from, mut is_reasoning) = (String::new(), 0, false);
    for (at, mark, opens) in marks {
        let Some(before) = reply.get(from..at) else { continue };
        let starts_line = before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n');
        match (opens, is_reasoning) {
            (true, false) if starts_line => answer += before,
            (false, true) => {}
            (false, false) if !before.ends_with('`') => answer.clear(),
            // It is only mentioned.
            _ => continue,
        }
        (from, is_reasoning) = (at + mark.len(), opens);
    }
    if !is_reasoning {
        answer += &reply[from..];
    }
    let is_half_a_mark = MARKS.iter().any(|(opening, _)| opening.starts_with(answer.trim()));
    if is_half_a_mark {
        ""
    } else if from > 0 {
        answer.trim_start()
    } else {
        &answer
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_left_out_however_it_is_marked() {
        for reply in [
            "<think>Hm.</think>\n\nEven.",
            "Hm, {\"suggestions\": []}.\n</think>\nEven.",
            "<think>Hm.</think>And again.</think>Even.",
            " <thinking>\nHm.\n</thinking><think></think>Even.",
            "[THINK]Hm.[/THINK]Even.",
            "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Even.",
            "Even.\n<think>Or is it",
        ] {
            assert_eq!(without_reasoning(reply).trim_end(), "Even.", "{reply}");
        }
    }

    #[test]
    fn none_of_it_shows_while_it_is_written() {
        let reply = "<think>Hm.</think>";
        assert!((0..=reply.len()).all(|length| without_reasoning(&reply[..length]).is_empty()));
    }

    #[test]
    fn a_mark_that_is_only_mentioned_stays() {
        let reply = "The fighter called <think> beats `</think>`.";
        assert_eq!(without_reasoning(reply), reply);
    }
}
