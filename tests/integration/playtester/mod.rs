//! Ask Playtester, against the mock of both providers in `tests/mock-provider`.

mod conversation;
mod describing;
mod faults;
mod lifecycle;
mod logs;
mod looking;
mod pasted;
mod prompts;
mod services;
mod suggestions;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{Client, Server, wait_for};

const KEY: &str = "test-key";
const PROVIDERS: [&str; 2] = ["deepseek", "ollama"];
const GOOD_PROSE: &str = "## Verdict\n\nThe fight is **lopsided** — کاوه ⚔ wins too often.";

/// A server with a stored run, and a mock behind both of its providers.
struct Rig {
    server: Server,
    mock: Mock,
    api: Client,
    run: String,
}

struct Mock {
    process: Child,
    url: String,
}

impl Mock {
    fn start() -> Self {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock-provider/server.js");
        let spawned = Command::new("node").arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawned.expect("the mock provider needs Node.js");
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, url }
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Rig {
    fn start() -> Self {
        Self::with(&[])
    }

    fn with(settings: &[(&str, &str)]) -> Self {
        let mock = Mock::start();
        let providers = [("OLLAMA_HOST", &*mock.url), ("DEEPSEEK_BASE_URL", &mock.url), ("DEEPSEEK_API_KEY", KEY)];
        let server = Server::with(&[&providers, settings].concat());
        let mut rig = Self { api: server.api(), server, mock, run: String::new() };
        rig.simulate(&duel());
        rig
    }

    /// Makes this the run that is asked about.
    fn simulate(&mut self, scenario: &Value) -> Value {
        let result = self.api.post("/api/v1/simulate", scenario).expect(200).json();
        self.run = text(&result["id"]).to_owned();
        result
    }

    fn restart(&mut self) {
        self.server.restart();
        self.api = self.server.api();
    }

    /// The mock's next replies, as `mock.js` describes them.
    fn script(&self, replies: &[Value]) {
        self.control().post("/script", &json!(replies)).expect(200);
    }

    fn release(&self) {
        self.control().post("/release", &json!({})).expect(200);
    }

    /// The chat requests that the mock has had.
    fn chats(&self) -> Vec<Value> {
        self.control().get("/requests").json().as_array().unwrap().clone()
    }

    /// The last message of the mock's chat request of that number, from 0.
    fn message(&self, chat: usize) -> String {
        text(&self.chats()[chat]["body"]["messages"].as_array().unwrap().last().unwrap()["content"]).to_owned()
    }

    fn control(&self) -> Client {
        self.server.guest().at(&self.mock.url)
    }

    fn request(&self, mut request: Value) -> Value {
        request["run"] = json!(self.run);
        request
    }

    /// Starts an analysis and gives its address.
    fn begin(&self, request: Value) -> String {
        let started = self.api.post("/api/v1/analyses", &self.request(request)).expect(202).json();
        format!("/api/v1/analyses/{}", text(&started["id"]))
    }

    /// Starts an analysis that has said "So far" and goes on when it is released.
    fn begin_held(&self) -> String {
        self.script(&[json!({"text": "So far {\"suggestions\": []}", "hold": true})]);
        let url = self.begin(json!({}));
        wait_for("the first words", || (self.api.get(&url).json()["answer"] == "So far").then_some(()));
        url
    }

    fn ended(&self, url: &str) -> Value {
        wait_for("the analysis to end", || Some(self.api.get(url).json()).filter(|it| it["status"] != "running"))
    }

    fn ask(&self, request: Value) -> Value {
        self.ended(&self.begin(request))
    }

    fn log_of(&self, analysis: &Value) -> String {
        std::fs::read_to_string(self.server.dir().join(format!("analysis-logs/{}.md", text(&analysis["id"])))).unwrap()
    }
}

fn duel() -> Value {
    json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}], "trials": 2000, "seed": 7})
}

/// A suggestion as a model writes it, from an object of paths and values.
fn suggestion(title: &str, changes: &Value) -> Value {
    let changes = changes.as_object().unwrap().iter().map(|(path, value)| json!({"path": path, "value": value}));
    json!({"title": title, "reason": format!("For {title}."), "changes": changes.collect::<Vec<_>>()})
}

/// A scripted reply of prose and then these suggestions.
fn reply(prose: &str, suggestions: &[Value]) -> Value {
    json!({"text": format!("{prose}\n\n```json\n{}\n```", json!({"suggestions": suggestions}))})
}

fn url_of(analysis: &Value) -> String {
    format!("/api/v1/analyses/{}", text(&analysis["id"]))
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}"))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}
