//! Describe a rule, and a suggestion that is a rule.

use serde_json::{Value, json};

use super::{Rig, assert_has, duel, reply, text, url_of};

const KEEN: &str = "about \"It aims well.\"\nbefore attack\n  add 3 as \"sharp eye\"";
const FAULTY: &str = "before attack\n  add luk";
const IDLE: &str = "before attack if round > 999\n  add 3";

fn answer(source: &str) -> String {
    format!("Name: Keen\n\n```\n{source}\n```\n\nAssumptions:\n- The bonus is 3.")
}

fn scripted(sources: &[&str]) -> Vec<Value> {
    sources.iter().map(|source| json!({"text": answer(source)})).collect()
}

fn asking(more: &Value) -> Value {
    let mut request = json!({"kind": "ability", "description": "I aim well.", "scenario": duel()});
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

impl Rig {
    fn describe(&self, more: &Value) -> Value {
        self.ended(&url_of(&self.api.post("/api/v1/descriptions", &asking(more)).expect(202).json()))
    }
}

fn statuses(analysis: &Value) -> Vec<&str> {
    analysis["turns"].as_array().unwrap().iter().map(|turn| text(&turn["draft"]["status"])).collect()
}

#[test]
fn faults_and_a_rule_that_never_fires_go_back_until_it_acts_and_nothing_is_saved() {
    let rig = Rig::start();
    let revision = rig.api.get("/api/v1/workspace/revision").json();
    rig.script(&scripted(&[FAULTY, IDLE, KEEN]));
    let analysis = rig.describe(&json!({"provider": "ollama"}));

    assert_eq!(statuses(&analysis), ["faulty", "idle", "acts"]);
    assert_has(&rig.message(0), &["> I aim well.", "`before/after attack`", "## An example"]);
    assert_has(&rig.message(1), &["Line 2, `add luk`"]);
    assert_has(&rig.message(2), &["It never fired"]);
    let draft = &analysis["turns"][2]["draft"];
    assert_eq!((&draft["source"], &draft["assumptions"]), (&json!(KEEN), &json!(["The bonus is 3."])));
    assert_has(text(&draft["trial"]["finding"]), &["“Keen” raises the win rate"]);
    assert_eq!(draft["trial"]["excerpts"].as_array().unwrap().len(), 3);
    assert_has(&rig.log_of(&analysis), &["## Draft 3", "    before attack\n      add 3"]);
    assert_eq!(rig.api.get("/api/v1/workspace/revision").json(), revision);

    rig.script(&scripted(&[&KEEN.replace('3', "1")]));
    rig.api.post(&format!("{}/questions", url_of(&analysis)), &json!({"question": "Make it 1."})).expect(202);
    assert_has(text(&rig.ended(&url_of(&analysis))["turns"][3]["draft"]["source"]), &["add 1"]);
}

#[test]
fn repairs_end_at_their_limit_or_when_the_model_repeats_itself() {
    let rig = Rig::start();
    rig.script(&scripted(&["add 1", "add 2", "add 3", "add 4", FAULTY, FAULTY]));
    for (drafts, note) in [(4, "all its repairs"), (2, "the same source")] {
        let analysis = rig.describe(&json!({}));
        assert_eq!(statuses(&analysis), vec!["faulty"; drafts]);
        assert_has(text(&analysis["turns"][drafts - 1]["notes"][0]), &[note]);
    }
    assert_eq!(rig.chats().len(), 6);
}

#[test]
fn a_rule_that_needs_allies_is_tried_with_some() {
    let rig = Rig::start();
    rig.script(&scripted(&["before attack if any(allies)\n  add 3"]));
    let draft = &rig.describe(&json!({}))["turns"][0]["draft"];
    assert_has(text(&draft["trial"]["setting"]), &["It never acts in Kaveh v Roshan, so it was tried in"]);
}

#[test]
fn a_pasted_game_is_checked_repaired_and_played_with_no_provider() {
    let rig = Rig::start();
    let game = "game brawl \"Brawl\"\ntrack grit from 6\norder once by fighter\n  roll first = d6\naction punch\n  foe.grit loses d6";
    let analysis = rig.describe(&json!({"kind": "game", "reply": answer(&game.replace("loses d6", "loses 0"))}));
    let questions = format!("{}/questions", url_of(&analysis));
    assert_has(
        text(&rig.api.post(&format!("{questions}/preview"), &json!({"question": ""})).json()["text"]),
        &["never end"],
    );
    rig.api.post(&questions, &json!({"question": "", "reply": answer(game)})).expect(202);
    assert_eq!(statuses(&rig.ended(&url_of(&analysis))), ["idle", "acts"]);
    rig.api.post(&format!("{questions}/preview"), &json!({"question": ""})).expect(422);
    assert_eq!(rig.chats().len(), 0);
}

#[test]
fn every_games_prompt_fits_a_small_context_with_room_to_repair() {
    let rig = Rig::start();
    for system in rig.api.get("/api/v1/systems").json()["systems"].as_array().unwrap() {
        let mut scenario =
            rig.api.get(&format!("/api/v1/systems/{}", text(&system["key"]))).json()["presets"][0]["scenario"].take();
        scenario["system"] = system["key"].clone();
        for kind in ["ability", "game"] {
            let request = asking(&json!({"provider": "ollama", "kind": kind, "scenario": scenario}));
            let prompt = rig.api.post("/api/v1/descriptions/preview", &request).expect(200).json();
            assert_has(text(&prompt["text"]), &["## Limits", "## How to answer"]);
            assert!(prompt["estimated_tokens"].as_u64().unwrap() < 16_384 * 5 / 6);
        }
    }
    let fault = rig.api.post("/api/v1/descriptions", &asking(&json!({"description": " "}))).expect(422).json();
    assert_eq!(fault["errors"][0]["path"], "description");
}

#[test]
fn a_suggestion_in_words_becomes_a_rule_that_is_measured_and_applied() {
    let rig = Rig::start();
    let keen = |source: &str| {
        [json!({"title": "Keen", "rule": {"words": "He aims well.", "for": "sides[1].fighters[0]", "source": source}})]
    };
    rig.script(&["", FAULTY, IDLE, KEEN].map(|source| reply("Roshan needs help.", &keen(source))));
    let analysis = rig.ask(json!({"provider": "ollama"}));
    assert_has(&rig.message(1), &["`before/after attack`", "no source yet"]);
    assert_has(&rig.message(2), &["Line 2, `add luk`"]);
    assert_has(&rig.message(3), &["never fired"]);
    let suggestion = &analysis["turns"][0]["suggestions"][0];
    assert_eq!(suggestion["effect"]["figures"][0]["change"]["verdict"], "lower", "{suggestion}");

    rig.api.post(&format!("{}/suggestions/1/apply", url_of(&analysis)), &json!({})).expect(200);
    assert_eq!(rig.api.get("/api/v1/library/3d6/abilities/keen").json()["values"]["source"], KEEN);
}
