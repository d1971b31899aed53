//! More heavy runs than the server has room for. How fast it answers meanwhile is for the load benchmark.

use std::io::Write;
use std::net::TcpStream;
use std::sync::mpsc;

use serde_json::json;

use crate::harness::{DEADLINE, Server, wait_for};

const CLIENTS: usize = 50;
const SEATS: usize = 12;

#[test]
fn the_excess_is_told_to_retry_pages_still_answer_and_sigterm_answers_the_rest() {
    let mut server = Server::start();
    let (api, owner) = (server.api(), server.owner());
    let side = json!({"fighters": [{"base": "kaveh"}]});
    let endless = json!({"sides": [side, side], "trials": 500_000_000});
    let (sender, replies) = mpsc::channel();
    for _ in 0..CLIENTS {
        let (api, endless, sender) = (api.clone(), endless.clone(), sender.clone());
        std::thread::spawn(move || sender.send(api.post("/api/v1/simulate", &endless)));
    }
    let next_refusal = || replies.recv_timeout(DEADLINE).unwrap().expect(503);

    for _ in SEATS..CLIENTS {
        assert_ne!(next_refusal().header("retry-after"), "");
    }
    for path in ["/healthz", "/", "/history"] {
        owner.get(path).expect(200);
    }
    assert!(server.stop().success());
    for _ in 0..SEATS {
        assert!(next_refusal().text.contains("The server is stopping"));
    }
}

#[test]
fn a_body_past_the_limit_is_refused_as_a_problem() {
    let server = Server::start();
    let reply = server.api().post("/api/v1/simulate", &json!({"name": "x".repeat(2 * 1024 * 1024)})).expect(413);
    assert!(reply.json()["detail"].as_str().unwrap().contains("2 MiB"));
}

#[test]
fn a_crowd_of_guests_does_not_keep_the_owner_out() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let slow_upload = || {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.write_all(b"POST /api/v1/simulate HTTP/1.1\r\nHost: lab.test\r\nContent-Length: 9\r\n\r\n{").unwrap();
        stream
    };
    let guest = server.guest();
    let mut crowd = Vec::new();
    wait_for("a refusal", || {
        crowd.push(slow_upload());
        (guest.get("/api/v1/systems").status == 429).then_some(())
    });
    assert!(crowd.len() >= 16);
    server.owner().get("/api/v1/systems").expect(200);
    drop(crowd);
    wait_for("room", || (guest.get("/api/v1/systems").status == 200).then_some(()));
}
