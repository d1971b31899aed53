//! How loading grows with a file, and how fast the list pages answer in a large workspace: `cargo bench --bench pages`.
//!
//! It starts the real executable, fills it through the API, restarts it, and times each page beside `/healthz`.
//! A number after `--` divides the sizes, for a quick look.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FIGHTERS: usize = 2000;
const SNAPSHOTS: usize = 500;
const RUNS: usize = 10_000;
const SAMPLES: usize = 21;
const TOKEN: &str = "benchmark";

const PAGES: [&str; 12] = [
    "/healthz",
    "/library/3d6/fighters",
    "/library/3d6/fighters?search=recruit+19",
    "/library/3d6/fighters?sort=-sheet.attack",
    "/rules/3d6",
    "/history",
    "/snapshots",
    "/journal",
    "/targets",
    "/api/v1/snapshots",
    "/api/v1/runs",
    "/api/v1/systems/3d6",
];

fn main() -> Result<()> {
    let divisor = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_usize).max(1);
    let [fighters, snapshots, runs] = [FIGHTERS, SNAPSHOTS, RUNS].map(|count| count.div_ceil(divisor));
    let dir = tempfile::tempdir()?;
    growth(&Server::start(dir.path())?)?;
    eprintln!("Making {fighters} fighters, {snapshots} snapshots and {runs} runs…");
    fill(&Server::start(dir.path())?, fighters, snapshots, runs)?;

    let start = Instant::now();
    let server = Server::start(dir.path())?;
    println!(
        "{fighters} fighters, {snapshots} snapshots, {runs} runs. The server starts in {:.0?}.\n",
        start.elapsed()
    );
    println!("{:<42} {:>9} {:>10} {:>11} {:>10}", "Page", "First ms", "Median ms", "Slowest ms", "× healthz");
    let mut floor = None;
    for page in PAGES {
        let mut times = (0..SAMPLES).map(|_| server.time(page)).collect::<Result<Vec<f64>>>()?;
        let first = times[0];
        times.sort_by(f64::total_cmp);
        let (median, slowest) = (times[SAMPLES / 2], times[SAMPLES - 1]);
        let ratio = median / *floor.get_or_insert(median);
        println!("{page:<42} {first:>9.1} {median:>10.1} {slowest:>11.1} {ratio:>10.0}");
    }
    Ok(())
}

/// Each route's best time for a scenario with 990 entries of each kind, and for one with ten times as many.
fn growth(server: &Server) -> Result<()> {
    let catalog: Value =
        server.client.get(server.url.clone() + "/api/v1/systems/3d6").bearer_auth(TOKEN).send()?.json()?;
    let scenario = |entries: usize, weapon: &str| {
        let entry = |kind: &str, number: usize| match kind {
            "fighters" => json!({"weapon": format!("{weapon} {number}")}),
            _ => json!({"name": format!("N {number}")}),
        };
        let of_kind = |kind| (0..entries).map(|number| (format!("e{number}"), entry(kind, number))).collect::<Value>();
        let kinds = catalog["library"].as_object().into_iter().flatten();
        let library: Value = kinds.map(|(kind, _)| (kind.clone(), of_kind(kind))).collect();
        json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "bandit"}]}], "library": library})
    };
    println!("{:<42} {:>9} {:>10} {:>11}", "Entries of each kind", "990: ms", "9,900: ms", "Ratio");
    for (title, route, weapon) in [
        ("Loading", "simulator/load", "N"),
        ("Checking", "simulator/check", "N"),
        ("Checking, with unknown names", "simulator/check", "Unknown"),
        ("Exporting", "simulator/export", "N"),
    ] {
        let (bodies, mut best) = ([990, 9900].map(|entries| scenario(entries, weapon)), [f64::INFINITY; 2]);
        for size in [0, 1].repeat(7) {
            let start = Instant::now();
            server.post(route, &bodies[size])?;
            best[size] = best[size].min(start.elapsed().as_secs_f64() * 1000.0);
        }
        println!("{title:<42} {:>9.0} {:>10.0} {:>11.1}", best[0], best[1], best[1] / best[0]);
    }
    println!();
    Ok(())
}

fn fill(server: &Server, fighters: usize, snapshots: usize, runs: usize) -> Result<()> {
    let change = |changes: Vec<Value>| server.post("workspace/changes", &json!({"changes": changes}));
    let sword = |number: usize| json!({"path": "library.weapons.sword.notes", "value": number.to_string()});
    let recruit = |number: usize| json!({"path": format!("library.fighters.recruit_{number}"), "value": {"str": number % 4, "weapon": "sword"}});
    for number in 0..snapshots {
        // Only the last few hold all the fighters, which keeps the folder under a gigabyte. Listing reads none of them.
        if number == snapshots.saturating_sub(10) {
            change((0..fighters).map(recruit).collect())?;
        }
        change(vec![sword(number)])?;
        server.post("snapshots", &json!({"name": format!("Snapshot {number}")}))?;
    }
    for number in 0..runs {
        let sides = [format!("recruit_{}", number % fighters), "bandit".to_owned()]
            .map(|it| json!({"fighters": [{"base": it}]}));
        server.post("simulate", &json!({"sides": sides, "trials": 10}))?;
    }
    Ok(())
}

struct Server {
    process: Child,
    url: String,
    client: Client,
}

impl Server {
    fn start(dir: &Path) -> Result<Self> {
        // reqwest wants a TLS provider even for plain HTTP. Only the first call installs it.
        #[expect(deprecated, reason = "it is the provider that the program uses")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let client = Client::builder().no_proxy().timeout(None).tls_certs_only([]).build()?;
        let log_path = dir.join("server.log");
        let log = File::create(&log_path)?;
        let settings = [("BIND_ADDR", "127.0.0.1:0"), ("APP_PASSWORD", TOKEN), ("API_TOKEN", TOKEN)];
        let mut command = Command::new(env!("CARGO_BIN_EXE_combat-analyzer"));
        let process =
            command.env_clear().envs(settings).current_dir(dir).stdout(log.try_clone()?).stderr(log).spawn()?;
        let mut server = Self { process, url: String::new(), client };
        loop {
            let printed = fs::read_to_string(&log_path)?;
            if let Some((url, _)) = printed.split_once("listening on ").and_then(|(_, rest)| rest.split_once('\n')) {
                server.url = url.to_owned();
                return Ok(server);
            }
            if server.process.try_wait()?.is_some() {
                return Err(format!("The server did not start: {printed}").into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn post(&self, route: &str, body: &Value) -> Result<()> {
        send(self.client.post(format!("{}/api/v1/{route}", self.url)).json(body))
    }

    /// In milliseconds, up to the last byte.
    fn time(&self, page: &str) -> Result<f64> {
        let start = Instant::now();
        send(self.client.get(format!("{}{page}", self.url)))?;
        Ok(start.elapsed().as_secs_f64() * 1000.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn send(request: RequestBuilder) -> Result<()> {
    let response = request.bearer_auth(TOKEN).send()?;
    let (status, url) = (response.status(), response.url().clone());
    let text = response.text()?;
    // The login page would be quick, and beside the point.
    if status.is_success() && url.path() != "/login" { Ok(()) } else { Err(format!("{url}: {status}: {text}").into()) }
}
