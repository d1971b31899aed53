//! A server of one test's own, on a free loopback port. It is killed when dropped.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use tempfile::{NamedTempFile, TempDir};

use super::command::executable;
use super::{Client, wait_for};

pub const PASSWORD: &str = "correct horse";
pub const TOKEN: &str = "test-token";

pub struct Server {
    /// `http://127.0.0.1:PORT`. The port changes at a restart, so get new clients after one.
    pub url: String,
    process: Child,
    settings: BTreeMap<String, String>,
    log: NamedTempFile,
    dir: TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// Starts with these settings too. An empty value unsets one.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        Self::in_dir(tempfile::tempdir().unwrap(), settings)
    }

    /// Starts in a folder that the test has filled.
    pub fn in_dir(dir: TempDir, settings: &[(&str, &str)]) -> Self {
        let defaults = [("BIND_ADDR", "127.0.0.1:0"), ("APP_PASSWORD", PASSWORD), ("API_TOKEN", TOKEN)];
        let settings = defaults.iter().chain(settings).map(|&(name, value)| (name.into(), value.into())).collect();
        let log = NamedTempFile::new().unwrap();
        let process = spawn(executable(dir.path()), &settings, log.path());
        let mut server = Self { url: String::new(), process, settings, log, dir };
        server.wait_until_listening();
        server
    }

    /// Its `APP_DIR`.
    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// All that it has printed since it last started.
    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    /// A figure from the kernel's account of its memory, such as `VmHWM`, the most that was ever resident.
    #[cfg(target_os = "linux")]
    pub fn memory_mib(&self, figure: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(figure)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    }

    /// A script with the API token.
    pub fn api(&self) -> Client {
        self.guest().header("authorization", &format!("Bearer {TOKEN}"))
    }

    /// A visitor who keeps cookies, and has none yet.
    pub fn guest(&self) -> Client {
        Client::new(&self.url)
    }

    /// The owner, logged in with a cookie.
    pub fn owner(&self) -> Client {
        let client = self.guest();
        client.log_in("admin", PASSWORD).expect(303);
        client
    }

    /// Sends SIGTERM and waits for the exit.
    pub fn stop(&mut self) -> ExitStatus {
        assert!(
            Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.process.id())).status().unwrap().success()
        );
        wait_for("the server to exit", || self.process.try_wait().unwrap())
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }

    /// Kills it, if it is running, and starts it again in the same folder.
    pub fn restart(&mut self) {
        self.restart_with(&[]);
    }

    pub fn restart_with(&mut self, settings: &[(&str, &str)]) {
        self.kill();
        self.settings.extend(settings.iter().map(|&(name, value)| (name.into(), value.into())));
        self.process = spawn(executable(self.dir()), &self.settings, self.log.path());
        self.wait_until_listening();
    }

    /// Restarts it from a shell, after `prelude`, which sets limits and ends in `exec`.
    pub fn restart_through(&mut self, prelude: &str) {
        self.kill();
        let (mut shell, program) = (Command::new("sh"), executable(self.dir()));
        shell.args(["-c", &format!("{prelude} \"$@\""), "sh"]).arg(program.get_program());
        shell.env_clear().current_dir(self.dir());
        self.process = spawn(shell, &self.settings, self.log.path());
        self.wait_until_listening();
    }

    fn wait_until_listening(&mut self) {
        self.url = wait_for("the server to listen", || {
            assert!(self.process.try_wait().unwrap().is_none(), "the server exited: {}", self.log());
            Some(self.log().split_once("listening on ")?.1.split_once('\n')?.0.to_owned())
        });
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.log());
        }
    }
}

fn spawn(mut command: Command, settings: &BTreeMap<String, String>, log: &Path) -> Child {
    let log = File::create(log).unwrap();
    command.envs(settings).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()
}
