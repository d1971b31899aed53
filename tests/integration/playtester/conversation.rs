//! What each provider is sent, and what comes back.

use super::*;

#[test]
fn both_providers_answer_through_chunks_split_inside_lines_and_characters() {
    let rig = Rig::start();
    for provider in PROVIDERS {
        let analysis = rig.ask(json!({"provider": provider}));
        assert_eq!((text(&analysis["status"]), text(&analysis["answer"])), ("done", GOOD_PROSE));
        assert_eq!(analysis["usage"], json!({"prompt_tokens": 1200, "completion_tokens": 34}));
        assert_eq!(analysis["turns"][0]["suggestions"][0]["status"], "tested");
    }
    let chats = rig.chats();
    let (deepseek, ollama) = (&chats[0]["body"], &chats[1]["body"]);
    assert_eq!([&deepseek["model"], &deepseek["thinking"]["type"]], ["deepseek-flash", "disabled"]);
    assert_eq!(deepseek["max_tokens"], 4096);
    assert_eq!(ollama["model"], "mock:latest");
    assert_eq!([&ollama["truncate"], &ollama["shift"], &ollama["think"]], [false; 3]);
    assert_eq!(ollama["options"], json!({"num_ctx": 16384, "num_predict": 2730}));
}

#[test]
fn the_model_gets_the_runs_rules_sheets_statistics_and_logs_exactly_as_previewed() {
    let mut rig = Rig::start();
    let mut scenario = duel();
    scenario["rules"] = json!({"core": {"attack_tn": 12}});
    scenario["house_rules"] = json!({"fury": {"name": "First fury", "amount": 2}});
    rig.simulate(&scenario);
    let request = json!({"provider": "deepseek", "prompt": "pacing", "question": "Is {{ rules }} too slow?"});
    let preview = rig.api.post("/api/v1/analyses/preview", &rig.request(request.clone())).expect(200).json();
    assert!(rig.chats().is_empty());

    let analysis = rig.ask(request);
    let sent = rig.message(0);
    assert_has(&sent, &["`rules.core`", "attack_tn=12", "First fury", "`sides[1].fighters[0]` Roshan", " ± "]);
    assert_has(&sent, &["`library.weapons.greatsword`", "`house_rules.ANY_KEY`"]);
    assert_has(&sent, &["The typical fight", "The upset fight", "The longest fight", "Round 1"]);
    assert_has(&sent, &["feel at the table", "Is {{ rules }} too slow?", text(&analysis["run"]["finding"])]);
    assert_eq!((text(&preview["text"]), &preview["left_out"]), (&*sent, &json!([])));
    assert_eq!(rig.api.get(&format!("{}/turns/1/prompt", url_of(&analysis))).json(), preview);
}

#[test]
fn a_small_context_loses_whole_logs_and_says_which() {
    let rig = Rig::start();
    let analysis = rig.ask(json!({"provider": "ollama", "model": "small:latest"}));
    let left_out = analysis["turns"][0]["left_out"].as_array().unwrap();
    assert!(left_out.contains(&json!("the log of the longest fight")), "{analysis}");
    let sent = rig.message(0);
    for fight in ["typical", "upset", "longest"] {
        let is_left_out = left_out.contains(&json!(format!("the log of the {fight} fight")));
        assert_ne!(sent.contains(&format!("The {fight} fight")), is_left_out);
    }
    assert_has(&sent, &["`rules.core`", "How to answer"]);
    assert_eq!(rig.chats()[0]["body"]["options"]["num_ctx"], 8192);

    let too_small = rig.ask(json!({"provider": "ollama", "model": "tiny:latest"}));
    assert_eq!((text(&too_small["fault"]), rig.chats().len()), ("prompt_too_long", 1));
}

#[test]
fn a_prompt_that_the_provider_finds_too_long_is_shortened() {
    let rig = Rig::start();
    rig.script(&[json!({"status": 400, "error": "the input length exceeds the context length"})]);
    let analysis = rig.ask(json!({"provider": "deepseek"}));
    assert_eq!(analysis["status"], "done");
    assert!(rig.message(1).len() < rig.message(0).len());
    assert_ne!(analysis["turns"][0]["left_out"], json!([]));
}

#[test]
fn a_follow_up_continues_the_conversation_even_after_a_restart() {
    let mut rig = Rig::start();
    let url = url_of(&rig.ask(json!({"provider": "ollama"})));
    rig.restart();
    rig.script(&[json!({"text": "Because of luck."})]);
    assert_eq!(rig.api.post(&format!("{url}/questions"), &json!({"question": " "})).faulty_paths(), ["question"]);
    rig.api.post(&format!("{url}/questions"), &json!({"question": "Why?"})).expect(202);
    let analysis = rig.ended(&url);
    assert_eq!([&analysis["answer"], &analysis["turns"][0]["answer"]], ["Because of luck.", GOOD_PROSE]);
    assert_eq!(analysis["usage"]["completion_tokens"], 68);

    let chats = rig.chats();
    assert_eq!(chats.len(), 2);
    assert_has(text(&chats[1]["body"]["messages"][1]["content"]), &[GOOD_PROSE]);
    let measured = &analysis["turns"][0]["suggestions"][0]["effect"]["figures"][0]["words"]["after"];
    assert_has(&rig.message(1), &["Why?", text(measured)]);
}

#[test]
fn hack100_is_asked_about_like_any_other_game() {
    let mut rig = Rig::start();
    let side = json!({"fighters": [{"base": "brawler"}]});
    rig.simulate(&json!({"system": "hack100", "sides": [side, side], "trials": 500}));
    let analysis = rig.ask(json!({}));
    assert_has(&rig.message(0), &["Hack100", "Brawler", "The typical fight"]);
    assert!(!rig.message(0).contains("attack_tn"));
    assert_eq!(analysis["turns"][0]["suggestions"][0]["effect"]["figures"][0]["change"]["verdict"], "lower");
}

#[test]
fn an_experiment_is_asked_about_by_its_finding_and_tables() {
    let mut rig = Rig::start();
    let variants = json!([{"title": "As is"}, {"title": "Plated", "changes": [
        {"path": "sides[1].fighters[0].armor", "value": "plate"},
    ]}]);
    let experiment = rig.api.post("/api/v1/lab/compare", &json!({"scenario": duel(), "variants": variants}));
    let experiment = experiment.expect(200).json();
    rig.run = text(&experiment["id"]).to_owned();
    let analysis = rig.ask(json!({}));
    assert_has(&rig.message(0), &[text(&experiment["finding"]), "| Plated |", "`rules.core`"]);
    assert_eq!(analysis["turns"][0]["suggestions"][0]["status"], "tested");
}

#[test]
fn providers_say_what_they_offer_or_what_to_set() {
    let rig = Rig::start();
    let providers = rig.api.get("/api/v1/providers").json();
    assert_eq!(providers[0]["models"], json!(["deepseek-flash", "deepseek-v4-pro"]));
    assert_eq!(providers[1]["models"], json!(["mock:latest", "small:latest"]));
    assert_eq!([&providers[0]["reachable"], &providers[1]["reachable"]], [true; 2]);

    let bare = Rig::with(&[("OLLAMA_HOST", ""), ("DEEPSEEK_API_KEY", "")]);
    assert_has(&bare.api.get("/api/v1/providers").text, &["DEEPSEEK_API_KEY", "OLLAMA_HOST"]);
    let request = bare.request(json!({"provider": "ollama"}));
    assert_has(&bare.api.post("/api/v1/analyses", &request).expect(422).text, &["OLLAMA_HOST"]);
    assert_has(&bare.api.post("/api/v1/analyses/preview", &request).expect(200).text, &["Kaveh"]);
}

#[test]
fn a_bad_request_names_every_field_and_cannot_name_an_address() {
    let rig = Rig::start();
    let faulty = json!({"run": "none", "prompt": "balanse", "question": "?".repeat(4001), "tries": 6});
    assert_eq!(rig.api.post("/api/v1/analyses", &faulty).faulty_paths(), ["question", "tries", "prompt", "run"]);
    rig.api.post("/api/v1/analyses", &rig.request(json!({"base_url": rig.mock.url}))).expect(422);
    rig.server.guest().post("/api/v1/analyses", &rig.request(json!({}))).expect(401);
    assert!(rig.chats().is_empty());
}
