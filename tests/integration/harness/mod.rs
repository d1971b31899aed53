//! Starts the executable and talks to it.

mod client;
mod command;
mod server;

use std::time::{Duration, Instant};

pub use client::{Client, Reply};
pub use command::Cli;
pub use server::{PASSWORD, Server, TOKEN};

/// Long enough for a very busy machine. A passing test never waits for it.
pub const DEADLINE: Duration = Duration::from_secs(180);

/// Polls `check` until it has a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(start.elapsed() < DEADLINE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
