//! Suggestions are checked, repaired once, measured, and applied only when the designer asks.

use super::*;

const COUNT: &str = "sides[1].fighters[0].count";

fn cards(analysis: &Value, turn: usize) -> &Vec<Value> {
    analysis["turns"][turn]["suggestions"].as_array().unwrap()
}

fn snapshot_count(rig: &Rig) -> usize {
    std::fs::read_dir(rig.server.dir().join("snapshots")).map_or(0, Iterator::count)
}

#[test]
fn a_cards_figures_are_those_of_running_both_fights_on_the_runs_seed() {
    let mut rig = Rig::start();
    let original = rig.simulate(&duel());
    let suggestions = [
        suggestion("Stat", &json!({"sides[1].fighters[0].str": 6})),
        suggestion("Gear", &json!({"sides[0].fighters[0].armor": null})),
        suggestion("Idle toggle", &json!({"rules.gang_up": true})),
    ];
    rig.script(&[reply("Kaveh will win 1% of fights.", &suggestions)]);
    let analysis = rig.ask(json!({}));
    for card in cards(&analysis, 0) {
        let changed = rig.simulate(&card["scenario"]);
        let figures = &card["effect"]["figures"];
        let wins = [&original, &changed].map(|result| &result["sides"][0]["win_rate"]);
        assert_eq!([&figures[0]["before"], &figures[0]["after"]], wins);
        assert_eq!(figures[2]["after"]["value"], changed["rounds"]["mean"]);
        assert_eq!(figures[3]["after"]["value"], changed["rolls"]["total"]["mean"]);
    }
    let verdicts: Vec<_> =
        cards(&analysis, 0).iter().map(|it| &it["effect"]["figures"][0]["change"]["verdict"]).collect();
    assert_eq!(verdicts, ["lower", "lower", "identical"]);
    assert_eq!((snapshot_count(&rig), rig.chats().len()), (0, 1));
}

#[test]
fn invalid_suggestions_get_one_repair_and_the_prose_is_kept() {
    let rig = Rig::start();
    for (number, provider) in PROVIDERS.into_iter().enumerate() {
        let sound = suggestion("Sound", &json!({COUNT: 2}));
        let faulty = [suggestion("Typo", &json!({"rules.gangup": true})), suggestion("Horde", &json!({COUNT: 9999}))];
        let second_go =
            [suggestion("Horde", &json!({COUNT: 999})), sound.clone(), suggestion("Mended", &json!({COUNT: 3}))];
        rig.script(&[
            reply("The prose.", &[&faulty[..], &[sound]].concat()),
            json!({"text": json!({"suggestions": second_go}).to_string()}),
        ]);
        let analysis = rig.ask(json!({"provider": provider}));
        let outcomes: Vec<_> = cards(&analysis, 0).iter().map(|it| (text(&it["title"]), text(&it["status"]))).collect();
        assert_eq!(outcomes, [("Mended", "tested"), ("Horde", "rejected"), ("Sound", "tested")]);
        assert_has(text(&cards(&analysis, 0)[1]["problems"][0]), &["from 1 to 250"]);
        assert_eq!([&analysis["status"], &analysis["answer"]], ["done", "The prose."]);
        assert_has(&rig.message(2 * number + 1), &["Did you mean \"gang_up\"?", "json"]);
        rig.api.post(&format!("{}/suggestions/2/apply", url_of(&analysis)), &json!({})).expect(409);
    }
    let chats = rig.chats();
    assert_eq!(chats.len(), 4);
    assert_eq!(
        [&chats[1]["body"]["response_format"]["type"], &chats[3]["body"]["format"]["type"]],
        ["json_object", "object"]
    );
}

#[test]
fn missing_suggestions_are_asked_for_and_a_failed_repair_spoils_nothing() {
    let rig = Rig::start();
    let asked_for = json!({"suggestions": [suggestion("Late", &json!({COUNT: 2}))]});
    rig.script(&[json!({"text": "Only prose."}), json!({"text": asked_for.to_string()})]);
    assert_eq!(cards(&rig.ask(json!({})), 0)[0]["status"], "tested");

    rig.script(&[json!({"text": "Prose.\n```json\n{\"suggestions\": [{oops\n```"}), json!({"status": 402})]);
    let analysis = rig.ask(json!({}));
    assert_eq!([&analysis["status"], &analysis["answer"]], ["done", "Prose."]);
    assert_has(text(&analysis["turns"][0]["notes"][0]), &["no credit"]);
}

#[test]
fn a_goal_is_tried_for_until_it_is_met_or_the_tries_run_out() {
    let rig = Rig::start();
    let try_with = |count| reply("Trying.", &[suggestion("More", &json!({COUNT: count}))]);
    rig.script(&[try_with(2), try_with(3), try_with(4)]);
    let analysis = rig.ask(json!({"goal": "An even fight", "tries": 2}));
    let turns = analysis["turns"].as_array().unwrap();
    assert_eq!(turns.iter().map(|turn| &turn["heading"]).collect::<Vec<_>>(), ["Try 1", "Try 2", "Verdict"]);
    assert_eq!((&cards(&analysis, 1)[0]["number"], cards(&analysis, 2).len()), (&json!(2), 0));
    assert_has(&rig.message(0), &["An even fight"]);
    for turn in 0..2 {
        assert_has(
            &rig.message(turn + 1),
            &[text(&cards(&analysis, turn)[0]["effect"]["figures"][0]["words"]["after"])],
        );
    }

    rig.script(&[try_with(2), reply("Number 1 meets it.", &[])]);
    assert_eq!(rig.ask(json!({"goal": "An even fight", "tries": 5}))["answer"], "Number 1 meets it.");
    assert_eq!(rig.chats().len(), 5);
}

#[test]
fn a_change_to_the_game_is_measured_on_targets_and_applied_after_a_snapshot() {
    let mut rig = Rig::start();
    for target in rig.api.get("/api/v1/targets").json().as_array().unwrap() {
        rig.api.delete(&format!("/api/v1/targets/{}", text(&target["key"]))).expect(200);
    }
    let rounds = rig.simulate(&duel())["rounds"]["mean"].clone();
    let target = json!({"name": "Pace", "scenario": duel(), "rounds": {"value": rounds, "tolerance": 0.5}});
    rig.api.post("/api/v1/targets", &target).expect(201);
    rig.script(&[reply("Slower.", &[suggestion("Harder to hit", &json!({"rules.core.attack_tn": 19}))])]);
    let analysis = rig.ask(json!({}));
    let effect = &cards(&analysis, 0)[0]["effect"];
    assert_eq!([&effect["targets"][0]["before"], &effect["targets"][0]["after"]], ["holds", "drifted"]);
    assert_eq!(effect["targets"][0]["figures"][0]["after"], effect["figures"][2]["after"]);

    let apply = format!("{}/suggestions/1/apply", url_of(&analysis));
    assert_eq!(rig.api.get(&apply).json(), json!({"differences": cards(&analysis, 0)[0]["summary"], "scenario": null}));
    assert_eq!((&rig.simulate(&duel())["rounds"]["mean"], snapshot_count(&rig)), (&rounds, 0));
    let applied = rig.api.post(&apply, &json!({})).expect(200).json();
    assert_eq!(rig.simulate(&duel())["rounds"]["mean"], effect["figures"][2]["after"]["value"]);
    rig.api.post(&apply, &json!({})).expect(409);

    let snapshot = text(&cards(&applied, 0)[0]["applied"]["snapshot"]);
    rig.api.post(&format!("/api/v1/snapshots/{snapshot}/restore"), &json!({})).expect(200);
    assert_eq!(rig.simulate(&duel())["rounds"]["mean"], rounds);
}

#[test]
fn a_change_to_the_encounter_is_applied_as_a_saved_scenario() {
    let mut rig = Rig::start();
    let before = rig.simulate(&duel());
    rig.script(&[reply("Arm him.", &[suggestion("Plate", &json!({"sides[1].fighters[0].armor": "plate", COUNT: 2}))])]);
    let apply = format!("{}/suggestions/1/apply", url_of(&rig.ask(json!({}))));
    assert_eq!(rig.api.get(&apply).json(), json!({"differences": [], "scenario": "Plate (Kaveh v Roshan)"}));
    let applied = rig.api.post(&apply, &json!({})).expect(200).json();
    let key = text(&cards(&applied, 0)[0]["applied"]["saved_scenario"]);
    let saved = rig.api.get(&format!("/api/v1/scenarios/{key}")).expect(200).json();
    assert_eq!(saved["scenario"]["sides"][1]["fighters"], json!([{"base": "roshan", "count": 2, "armor": "plate"}]));
    assert_eq!((&rig.simulate(&duel())["sides"], snapshot_count(&rig)), (&before["sides"], 1));
    rig.api.post(&apply, &json!({})).expect(409);
}
