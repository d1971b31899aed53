//! The experiments that a model asks for before it answers.

use serde_json::{Value, json};

use super::{Rig, assert_has, reply, suggestion, text, url_of};

fn asking_for(experiments: &[Value]) -> Value {
    json!({"text": format!("```json\n{}\n```", json!({"experiments": experiments}))})
}

fn sweep() -> Value {
    json!({"kind": "sweep", "axes": [{"path": "sides[1].fighters[0].str", "from": 1, "to": 3}]})
}

#[test]
fn the_model_gets_its_results_and_the_answer_keeps_them_stored() {
    let rig = Rig::start();
    let stronger = suggestion("Stronger", &json!({"sides[1].fighters[0].str": 5}));
    rig.script(&[asking_for(&[sweep(), json!({"kind": "dance"})]), reply("Experiment 1 shows it.", &[stronger])]);
    let analysis = rig.ask(json!({}));

    let [looked, answered] = [0, 1].map(|turn| &analysis["turns"][turn]);
    assert_eq!(
        (&looked["heading"], &looked["answer"], &answered["kind"]),
        (&json!("Experiments"), &json!(""), &json!("results"))
    );
    let [done, refused] = [0, 1].map(|place| &looked["experiments"][place]);
    let stored = rig.api.get(&format!("/api/v1/runs/{}", text(&done["run"]))).expect(200).json();
    assert_eq!((&stored["result"]["finding"], &stored["result"]["seed"]), (&done["outcome"], &json!(7)));
    assert_eq!(refused["status"], "refused");
    assert_has(&rig.message(1), &[text(&done["outcome"]), "Not run: Its \"kind\" must be one of", "up to 2 more"]);
    assert_eq!(answered["suggestions"][0]["status"], "tested");
    assert_has(&rig.log_of(&analysis), &["### Experiment 1"]);
}

#[test]
fn a_model_that_asks_without_end_or_for_too_much_is_stopped() {
    let rig = Rig::start();
    let axis = |side: usize| json!({"path": format!("sides[{side}].fighters[0].count"), "from": 200, "to": 205});
    let huge = json!({"kind": "sweep", "axes": [axis(0), axis(1)]});
    let faulty = json!({"kind": "sweep", "axes": [{"path": "nothing"}]});
    rig.script(&[
        asking_for(&[huge, faulty.clone()]),
        asking_for(&vec![faulty; 3]),
        asking_for(&[sweep()]),
        reply("", &[]),
    ]);
    let analysis = rig.ask(json!({}));

    let turns = analysis["turns"].as_array().unwrap();
    assert_eq!(turns.iter().map(|turn| turn["experiments"].as_array().unwrap().len()).collect::<Vec<_>>(), [2, 2, 0]);
    assert_eq!(turns[0]["experiments"][0]["status"], "refused");
    assert_has(&rig.message(2), &["There are no more experiments."]);
    assert_has(text(&turns[2]["notes"][0]), &["A question has 4 experiments"]);
    assert_eq!(analysis["status"], "done");
}

#[test]
fn a_pasted_reply_can_ask_too_and_the_next_message_has_the_results() {
    let rig = Rig::start();
    let analysis = rig.ask(json!({"reply": asking_for(&[sweep()])["text"]}));
    let next = rig.api.post(&format!("{}/questions/preview", url_of(&analysis)), &json!({"question": ""})).json();
    assert_has(
        text(&next["text"]),
        &[text(&analysis["turns"][0]["experiments"][0]["outcome"]), "Now give your answer"],
    );
}
