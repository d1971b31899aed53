//! An analysis is a job: it outlives its watchers, can be cancelled, is limited, and always ends in a stated status.

use reqwest::Method;

use super::*;

fn events(rig: &Rig, url: &str) -> impl Iterator<Item = String> + use<> {
    let response = rig.api.request(Method::GET, &format!("{url}/events")).send().unwrap();
    assert_eq!(response.headers()["x-accel-buffering"], "no");
    BufReader::new(response).lines().map(Result::unwrap)
}

#[test]
fn it_streams_with_heartbeats_and_outlives_a_closed_tab() {
    let rig = Rig::start();
    let url = rig.begin_held();
    let mut first_tab = events(&rig, &url);
    assert!(first_tab.any(|line| line.contains("<p>So far</p>")));
    assert!(first_tab.any(|line| line.starts_with(':')));
    drop(first_tab);

    let second_tab = events(&rig, &url);
    rig.release();
    let last = second_tab.filter_map(|line| Some(line.strip_prefix("data: ")?.to_owned())).last().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&last).unwrap()["status"], "done");
    assert_eq!(events(&rig, &url).filter(|line| line.starts_with("event:")).count(), 1);
}

#[test]
fn cancelling_hangs_up_on_the_provider_and_keeps_what_came() {
    let rig = Rig::start();
    let url = rig.begin_held();
    rig.api.delete(&url).expect(409);
    rig.api.post(&format!("{url}/questions"), &json!({"question": "And?"})).expect(409);
    let cancelled = rig.api.post(&format!("{url}/cancel"), &json!({})).expect(200).json();
    assert_eq!([&cancelled["status"], &cancelled["answer"]], ["cancelled", "So far"]);
    assert_eq!(cancelled["partial"], true);
    assert_has(&rig.log_of(&cancelled), &["Status: cancelled", "This answer is incomplete."]);
    wait_for("the connection to close", || (rig.chats()[0]["closed"] == true).then_some(()));
}

#[test]
fn a_server_that_stops_or_dies_leaves_a_failed_analysis_with_its_partial_answer() {
    let mut rig = Rig::start();
    let stopped = rig.begin_held();
    assert!(rig.server.stop().success());
    rig.restart();
    assert_has(&rig.log_of(&rig.api.get(&stopped).json()), &["Status: failed"]);

    let killed = rig.begin_held();
    let running = rig.api.get(&killed).json();
    wait_for("a checkpoint", || rig.log_of(&running).contains("So far").then_some(()));
    rig.server.kill();
    rig.restart();
    for url in [stopped, killed] {
        let analysis = rig.api.get(&url).json();
        assert_eq!([&analysis["status"], &analysis["answer"]], ["failed", "So far"]);
        assert_has(text(&analysis["error"]), &["The server stopped"]);
    }
}

#[test]
fn only_so_many_run_at_once_and_in_an_hour() {
    let rig = Rig::with(&[("PLAYTESTER_AT_ONCE", "1"), ("PLAYTESTER_PER_HOUR", "2")]);
    let refusal = |setting| {
        let refused = rig.api.post("/api/v1/analyses", &rig.request(json!({}))).expect(429);
        assert!(refused.header("retry-after").parse::<u64>().unwrap() > 0);
        assert_has(&refused.text, &[setting]);
    };
    let url = rig.begin_held();
    refusal("PLAYTESTER_AT_ONCE");
    rig.release();
    rig.ended(&url);

    rig.api.post(&format!("{url}/questions"), &json!({"question": "And?"})).expect(202);
    rig.ended(&url);
    rig.api.delete(&url).expect(204);
    refusal("PLAYTESTER_PER_HOUR");
    assert_eq!(rig.chats().len(), 2);
}
