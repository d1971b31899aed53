//! Long work: following it, cancelling it, and its limits.

use std::io::{BufRead, BufReader};

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Server, wait_for};

const JOBS: &str = "/api/v1/jobs";

fn duels(trials: u64) -> Value {
    json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}], "trials": trials, "seed": 3})
}

fn start(client: &Client, job: &Value) -> String {
    client.post(JOBS, job).expect(202).header("location").to_owned()
}

fn endless(attached: bool) -> Value {
    json!({"kind": "simulate", "request": duels(300_000_000), "attached": attached})
}

fn ended(client: &Client, job: &str) -> Value {
    wait_for("the job to end", || Some(client.get(job).expect(200).json()).filter(|job| job["status"] != "running"))
}

/// On a busy machine the route may answer before the work has stopped.
fn cancel(client: &Client, job: &str) {
    client.post(&format!("{job}/cancel"), &json!({})).expect(200);
    assert_eq!(ended(client, job)["status"], "cancelled");
}

/// The data of each event.
fn events(client: &Client, job: &str) -> impl Iterator<Item = Value> + use<> {
    let response = client.request(Method::GET, &format!("{job}/events")).send().unwrap();
    assert_eq!(response.headers()["x-accel-buffering"], "no");
    let lines = BufReader::new(response).lines().map_while(Result::ok);
    lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
}

#[test]
fn a_job_gives_what_its_own_route_gives() {
    let server = Server::start();
    let api = server.api();
    let mut result = ended(&api, &start(&api, &json!({"kind": "simulate", "request": duels(2000)})))["result"].take();
    let mut direct = api.post("/api/v1/simulate", &duels(2000)).expect(200).json();
    assert_ne!(result["id"].take(), direct["id"].take());
    assert_eq!(result, direct);
    assert_eq!(api.get(JOBS).json()[0]["progress"], json!({"done": 2000, "total": 2000}));
}

#[test]
fn a_preview_gives_a_runs_result_and_stays_out_of_the_history() {
    let server = Server::start();
    let api = server.api();
    let history = api.get("/api/v1/runs").expect(200).json();
    let result = ended(&api, &start(&api, &json!({"kind": "preview", "request": duels(500)})))["result"].take();
    assert_eq!(api.get("/api/v1/runs").json(), history);
    let mut direct = api.post("/api/v1/simulate", &duels(500)).expect(200).json();
    direct["id"].take();
    assert_eq!(result, direct);
}

#[test]
fn an_experiment_streams_partial_results_lets_a_quick_run_by_and_can_be_cancelled() {
    let server = Server::start();
    let api = server.api();
    let job = start(&api, &json!({"kind": "compare", "request": {"scenario": duels(100_000_000)}}));
    let mut events = events(&api, &job);
    let so_far = events.find(|event| !event["partial"].is_null()).unwrap();
    assert_eq!(so_far["progress"]["total"], 200_000_000);
    assert!(so_far["partial"]["trials"].as_u64() > Some(0) && so_far["partial"]["stopped"].is_null());

    api.post("/api/v1/simulate", &duels(100)).expect(200);
    cancel(&api, &job);
    assert_eq!(events.last().unwrap()["status"], "cancelled");
}

#[test]
fn closing_the_stream_of_an_attached_job_cancels_it() {
    let server = Server::start();
    let api = server.api();
    let [free, attached] = [false, true].map(|attached| start(&api, &endless(attached)));
    for job in [&free, &attached] {
        assert_eq!(events(&api, job).next().unwrap()["status"], "running");
    }
    assert_eq!(ended(&api, &attached)["status"], "cancelled");
    assert_eq!(api.get(&free).json()["status"], "running");
}

#[test]
fn stopping_the_server_ends_a_job_with_a_stated_status() {
    let mut server = Server::start();
    let mut events = events(&server.api(), &start(&server.api(), &endless(false)));
    events.next().unwrap();
    assert!(server.stop().success());
    let last = events.last().unwrap();
    assert_eq!([&last["status"], &last["message"]], ["cancelled", "The server stopped before it ended."]);
}

#[test]
fn faulty_input_and_too_much_work_are_refused_before_a_job_exists() {
    let server = Server::start();
    let refusal = |kind, request: Value| server.api().post(JOBS, &json!({"kind": kind, "request": request}));
    assert_eq!(refusal("simulat", duels(1)).faulty_paths(), ["kind"]);
    assert_eq!(refusal("simulate", duels(0)).faulty_paths(), ["trials"]);
    let too_much = refusal("impact", json!({"scenario": duels(1_000_000_000)}));
    assert_eq!(too_much.faulty_paths(), ["scenario.trials"]);
    assert!(too_much.text.contains("Ask for at most"), "{}", too_much.text);
    assert_eq!(server.api().get(JOBS).json(), json!([]));
}

#[test]
fn a_full_server_turns_runs_away_until_one_is_cancelled() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let api = server.api();
    let jobs: Vec<String> = (0..12).map(|_| start(&api, &endless(false))).collect();
    assert_eq!(api.post("/api/v1/simulate", &duels(1)).expect(503).header("retry-after"), "5");
    server.guest().post("/api/v1/simulate", &duels(1)).expect(200);
    cancel(&api, &jobs[0]);
    api.post("/api/v1/simulate", &duels(1)).expect(200);
}

#[test]
fn guests_have_tighter_limits_and_reach_only_their_own_jobs() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let (guest, owners) = (server.guest(), start(&server.api(), &endless(false)));
    guest.get(&owners).expect(404);
    guest.get(&format!("{owners}/events")).expect(404);
    guest.post(&format!("{owners}/cancel"), &json!({})).expect(404);
    guest.get(JOBS).expect(401);
    assert_eq!(guest.post(JOBS, &endless(false)).faulty_paths(), ["trials"]);

    let long = json!({"kind": "simulate", "request": duels(2_500_000)});
    let own: Vec<String> = (0..4).map(|_| start(&guest, &long)).collect();
    assert_eq!(guest.post(JOBS, &long).expect(429).header("retry-after"), "5");
    cancel(&guest, &own[0]);
}
