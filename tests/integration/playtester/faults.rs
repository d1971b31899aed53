//! Each way that a provider goes wrong gets its own message, and loses nothing that had arrived.

use super::*;

#[track_caller]
fn assert_failed(analysis: &Value, fault: &str, words: &str, answer: &str) {
    assert_eq!([&analysis["status"], &analysis["fault"], &analysis["answer"]], ["failed", fault, answer], "{analysis}");
    assert_eq!(analysis["partial"], !answer.is_empty());
    assert_has(text(&analysis["error"]), &[words]);
}

/// Has each provider go wrong in the same way as often as it is tried, which must be `tries` times.
#[track_caller]
fn check(rig: &Rig, reply: &Value, tries: usize, fault: &str, words: &str, answer: &str) {
    for provider in PROVIDERS {
        let before = rig.chats().len();
        rig.script(&vec![reply.clone(); tries]);
        let analysis = rig.ask(json!({"provider": provider}));
        assert_failed(&analysis, fault, words, answer);
        assert_eq!(rig.chats().len() - before, tries, "{provider} {fault}");
        assert_has(&rig.log_of(&analysis), &[answer, text(&analysis["error"])]);
    }
}

#[test]
fn a_refusal_that_will_not_pass_is_not_tried_again() {
    let rig = Rig::start();
    check(&rig, &json!({"status": 402, "error": "Insufficient Balance"}), 1, "no_credit", "no credit", "");
    check(&rig, &json!({"status": 422, "error": "Bad temperature"}), 1, "refused", "Bad temperature", "");
    for provider in PROVIDERS {
        let analysis = rig.ask(json!({"provider": provider, "model": "absent"}));
        assert_failed(&analysis, "missing_model", "does not have the model \"absent\"", "");
    }
}

#[test]
fn a_busy_provider_is_tried_three_times() {
    let rig = Rig::start();
    check(&rig, &json!({"status": 503}), 3, "busy", "is busy", "");
    rig.script(&[json!({"status": 429, "retryAfter": 1}), json!({"status": 500})]);
    assert_eq!(rig.ask(json!({}))["answer"], GOOD_PROSE);
}

#[test]
fn a_wait_past_the_deadline_is_not_made() {
    check(&Rig::start(), &json!({"status": 429, "retryAfter": 100_000}), 1, "busy", "is busy", "");
}

#[test]
fn a_stream_that_goes_wrong_keeps_its_partial_answer() {
    let rig = Rig::start();
    for (ending, fault, words) in [
        ("break", "broken", "broke in the middle"),
        ("early", "ended_early", "ended its answer early"),
        ("error", "provider_error", "unexpected EOF"),
        ("length", "cut_off", "cut off at the length limit"),
    ] {
        check(&rig, &json!({"text": "Half ⚔", "ending": ending}), 1, fault, words, "Half ⚔");
    }
    rig.script(&[json!({"text": "Half", "ending": "content_filter"})]);
    assert_failed(&rig.ask(json!({"provider": "deepseek"})), "filtered", "content filter", "Half");
}

#[test]
fn a_stream_that_stalls_is_given_up() {
    let rig = Rig::with(&[("PLAYTESTER_SILENCE_SECONDS", "5")]);
    check(&rig, &json!({"text": "Half", "ending": "stall"}), 1, "stalled", "went silent", "Half");
}

#[test]
fn keep_alives_do_not_put_off_the_deadline() {
    let rig = Rig::with(&[("PLAYTESTER_DEADLINE_SECONDS", "1")]);
    for provider in PROVIDERS {
        rig.script(&[json!({"text": "", "ending": "queue"})]);
        assert_failed(&rig.ask(json!({"provider": provider})), "deadline", "in the time allowed", "");
    }
}

#[test]
fn an_answer_of_spaces_is_empty() {
    check(&Rig::start(), &json!({"text": " \n "}), 3, "empty", "empty answer", "");
}

#[test]
fn an_answer_that_deepseek_drops_is_asked_for_again() {
    let rig = Rig::start();
    rig.script(&[json!({"text": "Half", "ending": "insufficient_system_resource"})]);
    assert_eq!(rig.ask(json!({"provider": "deepseek"}))["answer"], GOOD_PROSE);
    rig.script(&[json!({"text": "Half", "ending": "aborted"}), json!({"status": 402})]);
    assert_failed(&rig.ask(json!({"provider": "deepseek"})), "no_credit", "no credit", "Half");
}

#[test]
fn an_endless_answer_is_stopped() {
    let rig = Rig::start();
    for provider in PROVIDERS {
        rig.script(&[json!({"text": "x", "repeat": 600_000, "ending": "stall"})]);
        let analysis = rig.ask(json!({"provider": provider}));
        assert_eq!((text(&analysis["fault"]), text(&analysis["answer"]).len()), ("too_large", 256 << 10));
    }
}

#[test]
fn a_compatible_service_is_not_sent_a_field_that_it_refuses() {
    let rig = Rig::start();
    rig.script(&[json!({"status": 400, "error": "Unrecognized request argument supplied: thinking"})]);
    assert_eq!(rig.ask(json!({"provider": "deepseek"}))["status"], "done");
    assert!(rig.chats()[1]["body"].get("thinking").is_none());
}

#[test]
fn a_provider_that_is_down_or_at_another_path_says_which_setting_to_check() {
    let rig = Rig::start();
    let wrong_path = Rig::with(&[("OLLAMA_HOST", &format!("{}/v1", rig.mock.url)), ("OLLAMA_MODEL", "mock:latest")]);
    assert_failed(&wrong_path.ask(json!({"provider": "ollama"})), "wrong_address", "no /v1", "");

    // The mock keeps its port, so that no other test's server can come to answer there.
    rig.control().post("/hang-up", &json!({})).expect(200);
    for (provider, setting) in PROVIDERS.into_iter().zip(["DEEPSEEK_BASE_URL", "OLLAMA_HOST"]) {
        assert_failed(&rig.ask(json!({"provider": provider})), "unreachable", setting, "");
    }
    let providers = rig.api.get("/api/v1/providers").json();
    assert_eq!([&providers[1]["configured"], &providers[1]["reachable"]], [true, false]);
}

#[test]
fn a_key_reaches_no_answer_log_or_file_even_if_the_provider_repeats_it() {
    let wrong = Rig::with(&[("DEEPSEEK_API_KEY", "sk-not-the-one")]);
    let refused = wrong.ask(json!({"provider": "deepseek"}));
    assert_failed(&refused, "wrong_key", "DEEPSEEK_API_KEY", "");

    let right = Rig::start();
    right.script(&[json!({"status": 422, "error": format!("Bad request from {KEY}")})]);
    let repeated = right.ask(json!({"provider": "deepseek"}));
    for (rig, analysis, key) in [(&wrong, &refused, "sk-not-the-one"), (&right, &repeated, KEY)] {
        let seen =
            [analysis.to_string(), rig.log_of(analysis), rig.server.log(), rig.api.get("/api/v1/providers").text];
        assert!(seen.iter().all(|text| !text.contains(key)));
    }
}
