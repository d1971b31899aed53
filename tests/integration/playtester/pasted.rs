//! With no provider, the designer carries prompts and replies by hand.

use super::*;

fn without_providers() -> Rig {
    Rig::with(&[("OLLAMA_HOST", ""), ("DEEPSEEK_API_KEY", ""), ("PLAYTESTER_PER_HOUR", "1")])
}

fn two_foes() -> Value {
    suggestion("Two foes", &json!({"sides[1].fighters[0].count": 2}))
}

#[test]
fn a_pasted_reply_is_measured_and_logged_as_a_providers_is() {
    let rig = Rig::start();
    let answer = reply("Lopsided.", &[two_foes()]);
    rig.script(std::slice::from_ref(&answer));
    let asked = rig.ask(json!({"provider": "ollama"}));
    let prompt = rig.api.get(&format!("{}/turns/1/prompt", url_of(&asked))).json();

    let pasted = rig.ask(json!({"reply": answer["text"], "model": "My chat", "left_out": prompt["left_out"]}));
    assert_eq!([&pasted["status"], &pasted["answer"], &pasted["model"]], ["done", "Lopsided.", "My chat"]);
    assert_eq!(pasted["turns"][0]["suggestions"], asked["turns"][0]["suggestions"]);
    assert_eq!(rig.api.get(&format!("{}/turns/1/prompt", url_of(&pasted))).json()["text"], prompt["text"]);
    assert_eq!((&pasted["provider"], rig.chats().len()), (&Value::Null, 1));
    assert_has(&rig.log_of(&pasted), &["Provider: Pasted by hand", "Suggestion 1: Two foes"]);
    rig.api.post(&format!("{}/suggestions/1/apply", url_of(&pasted)), &json!({})).expect(200);
}

#[test]
fn the_next_message_has_the_measurements_and_the_faults_and_its_reply_is_tested_too() {
    let mut rig = without_providers();
    let typo = suggestion("Crowds", &json!({"rules.gangup": true}));
    let first = rig.ask(json!({"reply": reply("Lopsided.", &[two_foes(), typo])["text"], "goal": "An even fight"}));
    let suggestions = &first["turns"][0]["suggestions"];
    assert_eq!([&suggestions[0]["status"], &suggestions[1]["status"]], ["tested", "rejected"]);

    rig.restart();
    let url = format!("{}/questions", url_of(&first));
    let next = rig.api.post(&format!("{url}/preview"), &json!({"question": ""})).expect(200).json();
    let measured = text(&suggestions[0]["effect"]["figures"][0]["words"]["after"]);
    assert_has(text(&next["text"]), &[measured, "Did you mean \"gang_up\"?", "against the goal"]);
    assert_eq!(rig.api.post(&url, &json!({"question": "Why?"})).faulty_paths(), ["reply"]);

    let mended = reply("Mended.", &[suggestion("Crowds", &json!({"rules.gang_up": true}))]);
    rig.api.post(&url, &json!({"question": "", "reply": mended["text"]})).expect(202);
    let turn = &rig.ended(&url_of(&first))["turns"][1];
    assert_eq!([&turn["heading"], &turn["suggestions"][0]["status"]], ["Try 2", "tested"]);
}

#[test]
fn the_prompt_itself_is_never_taken_for_the_reply() {
    let rig = without_providers();
    let prompt = rig.api.post("/api/v1/analyses/preview", &rig.request(json!({}))).expect(200).json();
    let prompt = text(&prompt["text"]);
    for (pasted, cause) in [(prompt, "This is the prompt"), (" ", "Paste the model"), (&"x".repeat(100_001), "at most")]
    {
        assert_has(
            &rig.api.post("/api/v1/analyses", &rig.request(json!({"reply": pasted}))).expect(422).text,
            &[cause],
        );
    }
    let whole_chat =
        rig.ask(json!({"reply": format!("{}\r\n\r\n<think>Hm.</think>It is even.", prompt.replace('`', ""))}));
    assert_eq!([&whole_chat["answer"], &whole_chat["turns"][0]["suggestions"]], [&json!("It is even."), &json!([])]);
}

#[test]
fn a_reply_without_readable_suggestions_keeps_its_prose_and_the_next_message_asks_for_them() {
    let rig = without_providers();
    for (pasted, note, request) in [
        ("Even.", "has no block of suggestions", "give your suggestions as data"),
        ("Even. {\"suggestions\": [{", "cannot be read", "Your json block cannot be read"),
    ] {
        let analysis = rig.ask(json!({"reply": pasted}));
        assert_eq!([&analysis["status"], &analysis["answer"]], ["done", "Even."]);
        assert_has(text(&analysis["turns"][0]["notes"][0]), &[note]);
        let url = format!("{}/questions/preview", url_of(&analysis));
        assert_has(&rig.api.post(&url, &json!({"question": ""})).expect(200).text, &[request]);
    }
}
