//! More heavy runs than the server has room for. How fast it answers meanwhile is for the load benchmark.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::harness::{DEADLINE, Server, TOKEN, wait_for};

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
fn slow_uploads_keep_no_guest_out() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let start = "POST /api/v1/simulate HTTP/1.1\r\nHost: lab.test\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n";
    let mut uploads: Vec<TcpStream> = (0..40).map(|_| send(&server, start)).collect();
    for upload in &mut uploads {
        let mut invitation = [0; 12];
        upload.read_exact(&mut invitation).unwrap();
        assert_eq!(&invitation, b"HTTP/1.1 100");
    }
    server.guest().get("/api/v1/systems").expect(200);
}

#[test]
fn hanging_up_frees_a_runs_seat() {
    let server = Server::start();
    let side = json!({"fighters": [{"base": "kaveh"}]});
    let [quick, endless] = [1, 500_000_000].map(|trials| json!({"sides": [side, side], "trials": trials}));
    for _ in 1..SEATS {
        server.api().post("/api/v1/jobs", &json!({"kind": "simulate", "request": endless})).expect(202);
    }
    let (body, status) = (endless.to_string(), || server.api().post("/api/v1/simulate", &quick).status);
    let head = format!("POST /api/v1/simulate HTTP/1.1\r\nHost: lab.test\r\nAuthorization: Bearer {TOKEN}");
    let mut runs = Vec::new();
    wait_for("the last seat to be taken", || {
        runs.push(send(&server, &format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())));
        (status() == 503).then_some(())
    });
    drop(runs);
    wait_for("a seat", || (status() == 200).then_some(()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_sweep_holds_one_copy_of_its_library() {
    let server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    let fighters: Value = (0..1000).map(|number| (format!("e{number}"), json!({}))).collect();
    let side = json!({"fighters": [{"base": "kaveh"}]});
    let scenario = json!({
        "sides": [side, side], "trials": 1, "max_rounds": 10,
        "custom_stats": {"grit": {}}, "library": {"fighters": fighters},
    });
    let axes =
        ["sides[0].fighters[0].str", "library.weapons.sword.damage"].map(|it| json!({"path": it, "from": 1, "to": 10}));
    let before = server.memory_mib("VmHWM");
    server.guest().post("/api/v1/lab/sweep", &json!({"scenario": scenario, "axes": axes})).expect(200);
    assert!(server.memory_mib("VmHWM") < before + 50);
}

fn send(server: &Server, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
    stream
}
