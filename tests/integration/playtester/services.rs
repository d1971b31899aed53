//! What particular services and models are known to do.

use super::*;

fn with_lists(lists: &Value) -> Rig {
    let rig = Rig::start();
    rig.control().post("/lists", lists).expect(200);
    rig
}

#[test]
fn reasoning_inside_a_reply_is_neither_shown_nor_tested() {
    let rig = Rig::start();
    let draft = reply("Perhaps", &[suggestion("Draft", &json!({"rules.gang_up": true}))]);
    for (provider, opening) in PROVIDERS.into_iter().zip(["<think>", ""]) {
        let text = format!("{opening}{}\n</think>\n\nIt is even.", text(&draft["text"]));
        rig.script(&[json!({"text": text}), json!({"text": "<think>Hm.</think>{\"suggestions\": []}"})]);
        let analysis = rig.ask(json!({"provider": provider}));
        assert_eq!([&analysis["status"], &analysis["answer"]], ["done", "It is even."]);
        assert_eq!([&analysis["turns"][0]["suggestions"], &analysis["turns"][0]["notes"]], [&json!([]); 2]);
        assert!(!rig.log_of(&analysis).contains("Perhaps"));
    }
}

#[test]
fn a_model_that_spends_its_reply_on_reasoning_is_asked_to_reason_less() {
    let rig = Rig::start();
    let spent = json!({"reasoning": "Hm, hm.", "text": "", "ending": "length"});
    rig.script(std::slice::from_ref(&spent));
    assert_eq!(rig.ask(json!({"provider": "deepseek"}))["answer"], GOOD_PROSE);
    assert_eq!(rig.chats()[1]["body"]["reasoning_effort"], "low");

    rig.script(&[spent.clone(), spent, json!({"text": "<think>Hm", "ending": "length"})]);
    for provider in PROVIDERS {
        let analysis = rig.ask(json!({"provider": provider}));
        assert_eq!([&analysis["fault"], &analysis["answer"]], ["only_reasoning", ""]);
        assert_has(text(&analysis["error"]), &["reasoning", "PLAYTESTER_REPLY_TOKENS"]);
    }
}

#[test]
fn a_model_that_cannot_stop_reasoning_is_given_the_lowest_level() {
    let rig = Rig::start();
    rig.ask(json!({"provider": "ollama", "model": "renamed:latest"}));
    assert_eq!(rig.chats()[0]["body"]["think"], "low");
}

#[test]
fn ollamas_default_can_chat_and_is_on_the_owners_machine() {
    let cloud = json!({"name": "big:latest", "remote_host": "https://cloud.test"});
    let rig = with_lists(&json!({"/api/tags": {"models": [
        cloud, {"name": "Qwen3-Embedding:4b"}, {"name": "vectors", "capabilities": ["embedding"]},
        {"name": "mock:latest", "capabilities": ["completion", "tools"]},
    ]}}));
    let status = &rig.api.get("/api/v1/providers").json()[1];
    assert_eq!(status["models"], json!(["mock:latest", "big:latest"]));
    assert_eq!(status["cloud_models"], json!(["big:latest"]));
    assert_eq!([&status["default_model"], &rig.ask(json!({"provider": "ollama"}))["model"]], ["mock:latest"; 2]);

    rig.control().post("/lists", &json!({"/api/tags": {"models": [cloud]}})).expect(200);
    assert_eq!(rig.api.get("/api/v1/providers").json()[1]["default_model"], Value::Null);
    assert_eq!(rig.ask(json!({"provider": "ollama"}))["fault"], "no_models");
    assert_eq!(rig.chats().len(), 1);
}

#[test]
fn a_refusal_is_given_its_own_cause() {
    let rig = Rig::start();
    rig.script(&[json!({"status": 401, "error": "unauthorized"})]);
    assert_has(text(&rig.ask(json!({"provider": "ollama"}))["error"]), &["ollama signin"]);
    rig.script(&[json!({"status": 403, "error": "This model requires moderation. Your input was flagged."})]);
    assert_eq!(rig.ask(json!({"provider": "deepseek"}))["fault"], "filtered");
}

#[test]
fn a_full_context_reported_inside_a_stream_is_fitted_at_once() {
    let rig = Rig::start();
    let error = "Cannot keep 19000 tokens: the model is loaded with context length of only 8192 tokens.";
    rig.script(&[json!({"text": "", "ending": "error", "error": error})]);
    assert_eq!(rig.ask(json!({"provider": "deepseek"}))["answer"], GOOD_PROSE);
    assert_eq!((rig.chats().len(), &rig.chats()[1]["body"]["max_tokens"]), (2, &json!(8192 / 6)));
    assert!(2 * rig.message(1).len() < rig.message(0).len());
}

#[test]
fn a_models_own_limit_is_kept_to_and_no_setting_is_blamed_for_it() {
    let models =
        json!([{"id": "deepseek-flash", "max_model_len": 12_000}, {"id": "deepseek-tiny", "max_model_len": 900}]);
    let rig = with_lists(&json!({"/models": {"data": models}}));
    rig.ask(json!({"provider": "deepseek"}));
    assert_eq!(rig.chats()[0]["body"]["max_tokens"], 2000);
    let too_small = rig.ask(json!({"provider": "deepseek", "model": "deepseek-tiny"}));
    assert_has(text(&too_small["error"]), &["900 tokens"]);
    assert!(!text(&too_small["error"]).contains("PLAYTESTER_CONTEXT_TOKENS"));
}

#[test]
fn a_request_is_put_in_the_form_that_a_compatible_service_asks_for() {
    let rig = Rig::start();
    let refusal = |error| json!({"status": 400, "error": error});
    rig.script(&[
        refusal("Unknown parameter: 'thinking'."),
        refusal("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
        json!({"text": "No block."}),
        refusal("'response_format.type' must be 'json_schema' or 'text'"),
    ]);
    assert_eq!(rig.ask(json!({"provider": "deepseek"}))["turns"][0]["suggestions"][0]["status"], "tested");
    let chats = rig.chats();
    assert_eq!((&chats[2]["body"]["max_completion_tokens"], chats[2]["body"].get("max_tokens")), (&json!(4096), None));
    assert!(chats[3]["body"].get("response_format").is_some() && chats[4]["body"].get("response_format").is_none());
}
