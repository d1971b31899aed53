//! With `PUBLIC_SIMULATOR`, a guest tries every route in the OpenAPI document on a server full of private work.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Reply, Server};

/// In everything that the owner writes. A guest never sends it, so no answer can merely echo it.
const PRIVATE: &str = "Confidential";
const OWNER_LISTS: [&str; 5] = ["workspace", "journal", "snapshots", "runs", "scenarios"];

fn duel(first: &str) -> Value {
    json!({"sides": [{"fighters": [{"base": first}]}, {"fighters": [{"base": "roshan"}]}], "trials": 20, "seed": 1})
}

/// Fills the server, and returns the ids and keys of what it made.
fn do_private_work(server: &Server) -> Vec<String> {
    let changes = json!([
        {"path": "library.fighters.kaveh.name", "value": PRIVATE},
        {"path": "library.fighters.mine", "value": {"name": PRIVATE}},
    ]);
    let made = [
        ("workspace/changes", json!({"system": "3d6", "changes": changes})),
        ("scenarios", json!({"name": "Mine", "notes": PRIVATE, "scenario": duel("mine")})),
        ("snapshots", json!({"name": "Saved", "note": PRIVATE})),
        ("simulate", duel("mine")),
        ("jobs", json!({"kind": "simulate", "request": duel("mine")})),
    ];
    let answers = made.map(|(path, body)| server.api().post(&format!("/api/v1/{path}"), &body));
    assert!(answers.iter().all(|answer| answer.status < 300), "{answers:?}");
    let ids: Vec<_> = answers.iter().filter_map(|answer| answer.json()["id"].as_str().map(str::to_owned)).collect();
    let job = format!("/api/v1/jobs/{}", ids.last().unwrap());
    crate::harness::wait_for("the job", || (server.api().get(&job).json()["status"] == "done").then_some(()));
    [ids, vec!["3d6".into(), "mine".into()]].concat()
}

fn bodies(ids: &[String]) -> Vec<Value> {
    let mut bodies = Vec::new();
    for scenario in [duel("kaveh"), duel("mine")] {
        let mut requests = vec![json!({"scenario": scenario}), json!({"scenario": scenario, "trial": 0})];
        requests.extend(ids.iter().map(|id| json!({"scenario": scenario, "variants": [{}, {"snapshot": id}]})));
        bodies.extend(requests.iter().map(|request| json!({"kind": "compare", "request": request})));
        bodies.extend([json!({"kind": "simulate", "request": scenario}), json!({"kind": "targets", "request": {}})]);
        bodies.extend(requests.into_iter().chain([scenario]));
    }
    bodies
}

#[test]
fn a_guest_simulates_but_reads_and_changes_nothing_of_the_owners() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let (owner, guest) = (server.api(), server.guest());
    let ids = do_private_work(&server);
    let owners_view = || OWNER_LISTS.map(|list| owner.get(&format!("/api/v1/{list}")).expect(200).text);
    let before = owners_view();
    assert!(before.concat().contains(PRIVATE));

    assert!(guest.post("/api/v1/simulate", &duel("kaveh")).expect(200).json()["id"].is_null());
    for page in ["/", "/?scenario=mine", "/print"] {
        assert!(!guest.get(page).expect(200).text.contains(PRIVATE), "{page}");
    }
    for (path, operations) in guest.get("/api/v1/openapi.json").expect(200).json()["paths"].as_object().unwrap() {
        let with_id = |id: &String| {
            path.split('/').map(|part| if part.starts_with('{') { id } else { part }).collect::<Vec<_>>().join("/")
        };
        let mut urls: Vec<_> = ids.iter().map(with_id).collect();
        urls.dedup();
        for (method, operation) in operations.as_object().unwrap() {
            let is_the_owners = operation["x-access"] == "owner";
            let bodies =
                if operation["requestBody"].is_null() || is_the_owners { vec![json!({})] } else { bodies(&ids) };
            for (url, body) in urls.iter().flat_map(|url| bodies.iter().map(move |body| (url, body))) {
                let reply = Reply::of(guest.request(method.to_uppercase().parse::<Method>().unwrap(), url).json(body));
                assert!(!reply.text.contains(PRIVATE) && reply.status < 500, "{method} {url} {body}: {}", reply.text);
                assert_eq!(reply.status == 401, is_the_owners, "{method} {url}");
            }
        }
    }
    assert_eq!(owners_view(), before);
}
