//! What providers stream, and the suggestions in it.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::{Random, damage, fuzz, values};
use crate::engine::{Change, Rulesets, Scenario};
use crate::playtester::provider::{FaultKind, ProviderKind, Reader};
use crate::playtester::reply::{self, Proposals};
use crate::playtester::{Bench, markdown};

fn scenario() -> Scenario {
    Scenario::read(&Rulesets::built_in().first().system().presets()[0].scenario, &Rulesets::built_in()).unwrap()
}

fn damaged_reply(mut sound: Random, mutations: Vec<Random>) -> Vec<u8> {
    let scenario = scenario();
    let settings = scenario.settings();
    let change = |_| {
        let setting = settings.choose(&mut sound).unwrap();
        let mut path = setting.path.clone().into_bytes();
        match sound.random_range(0..6) {
            0 => damage::to_bytes(&mut path, &mut sound),
            1 => path.truncate(setting.path.rfind('.').unwrap_or_default()),
            _ => {}
        }
        Change::new(String::from_utf8_lossy(&path), values::value(&setting.field, &scenario.ruleset, &mut sound))
    };
    let changes: Vec<Change> = (0..2).map(change).collect();
    let suggestions = json!({"suggestions": [{"title": "Änderung", "reason": "It is *fairer*.", "changes": changes}]});
    let block = damage::to_file(suggestions, mutations);
    ["## Verdict 🗡\n\n<script>x</script> ![a](b)\n\n```json\n".as_bytes(), &block, b"\n```\n"].concat()
}

fn damaged_stream(mut sound: Random, mutations: Vec<Random>) -> Vec<u8> {
    let is_ollama: bool = sound.random();
    let piece = |text: &str, is_last: bool| match is_ollama {
        true => json!({"message": {"content": text}, "done": is_last, "prompt_eval_count": 9, "eval_count": 4}),
        false => json!({
            "choices": [{"delta": {"content": text}, "finish_reason": is_last.then_some("stop")}],
            "usage": {"prompt_tokens": 9, "completion_tokens": 4},
        }),
    };
    let mut lines = [piece("Zu ", false), piece("lang 🗡", false), piece("", true)].map(|it| (it, Vec::new()));
    mutations.into_iter().for_each(|mut random| lines[random.random_range(0..3_usize)].1.push(random));
    let (before, after) = if is_ollama { ("", "\n") } else { ("data: ", "\n\n") };
    let framed =
        |(json, mutations): (Value, _)| [before.into(), damage::to_file(json, mutations), after.into()].concat();
    lines.map(framed).concat()
}

#[test]
fn a_damaged_stream_reads_the_same_wherever_its_chunks_are_split() {
    fuzz(300, 5, damaged_stream, |bytes| {
        for provider in [ProviderKind::DeepSeek, ProviderKind::Ollama] {
            let read = |size: usize| {
                let mut reader = Reader::new(provider);
                bytes.chunks(size).for_each(|chunk| reader.feed(chunk));
                let ending = reader.close(FaultKind::Interrupted).map_err(|fault| fault.message(provider, "model"));
                (ending, reader.text().to_owned())
            };
            assert_eq!([read(1), read(7)], [read(usize::MAX), read(usize::MAX)]);
        }
    });
}

#[test]
fn a_damaged_reply_stays_harmless_and_its_suggestions_run_or_are_rejected() {
    fuzz(60, 3, damaged_reply, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        for end in (0..text.len()).step_by(text.len() / 20 + 1).chain([text.len()]) {
            let html = markdown::to_html(&reply::prose(&text[..text.floor_char_boundary(end)]));
            assert!(!html.contains("<script") && !html.contains("<img"), "{html}");
        }
        let Proposals::Given(proposals) = reply::proposals(&text) else { return };
        let bench = Bench::new(&scenario().standalone(), &Rulesets::built_in()).unwrap();
        for candidate in proposals.into_iter().take(reply::MOST_SUGGESTIONS).map(|proposal| bench.check(proposal)) {
            assert!(!candidate.suggestion.to_text().is_empty());
            assert!(candidate.simulation.is_none_or(|simulation| simulation.tally_of(1, 2).fights == 2));
        }
    });
}
