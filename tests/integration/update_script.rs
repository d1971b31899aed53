//! `scripts/update`, in a real git clone, with a `docker` that only records how it was called.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Output};

const SET_UP: &str = r#"
    git init -q origin && mkdir origin/scripts bin && cp "$SCRIPT" origin/scripts
    git -C origin add . && git -C origin commit -qm first && git clone -q origin clone
    printf '%s\n' '#!/bin/sh' 'echo "$2" >>"$HOME/calls"' 'echo "docker says $2"' '[ "$2" != "$FAILING" ]' >bin/docker
    chmod +x bin/docker
"#;

struct Host(tempfile::TempDir);

impl Host {
    fn new() -> Self {
        let host = Self(tempfile::tempdir().unwrap());
        fs::write(host.0.path().join(".gitconfig"), "[user]\nname = Test\nemail = test@example.test\n").unwrap();
        assert!(host.shell(SET_UP).status.success());
        host
    }

    fn shell(&self, script: &str) -> Output {
        let home = self.0.path();
        let path = format!("{}/bin:{}", home.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.env_clear().env("HOME", home).env("PATH", path).current_dir(home);
        command
            .env("SCRIPT", concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/update"))
            .args(["-ec", script])
            .output()
            .unwrap()
    }

    /// The compose commands since the last look.
    fn calls(&self) -> String {
        String::from_utf8(self.shell("touch calls; xargs <calls; rm calls").stdout).unwrap().trim().to_owned()
    }
}

#[test]
fn a_new_commit_is_built_backed_up_and_started_in_silence_and_only_once() {
    let host = Host::new();
    for expected in ["build ps exec up", ""] {
        let output = host.shell("clone/scripts/update");
        assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty(), "{output:?}");
        assert_eq!(host.calls(), expected);
    }
    host.shell("git -C origin commit -q --allow-empty -m second; clone/scripts/update");
    assert_eq!(host.calls(), "build ps exec up");
}

#[test]
fn a_failed_build_or_backup_restarts_nothing_and_is_tried_again() {
    let host = Host::new();
    let output = host.shell("FAILING=build clone/scripts/update");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("docker says build"));
    assert_eq!(host.calls(), "build");
    assert!(!host.shell("FAILING=exec clone/scripts/update").status.success());
    assert_eq!(host.calls(), "build ps exec");
    assert_eq!(host.0.path().join("clone/backups").read_dir().unwrap().count(), 0);
    host.shell("clone/scripts/update");
    assert_eq!(host.calls(), "build ps exec up");
}

#[test]
fn the_ten_newest_backups_are_kept() {
    let host = Host::new();
    let script = "mkdir clone/backups; touch clone/backups/{mine,before-update-20{10..19}}.tar; clone/scripts/update";
    assert!(host.shell(script).status.success());
    let backups = host.0.path().join("clone/backups");
    assert_eq!(backups.read_dir().unwrap().count(), 11);
    assert!(backups.join("mine.tar").exists() && !backups.join("before-update-2010.tar").exists());
}

#[test]
fn it_updates_where_there_is_no_flock() {
    let host = Host::new();
    let tools = "bash git dirname cat mkdir mv rm date sort tail xargs";
    let output = host.shell(&format!("ln -s $(type -P {tools}) bin; PATH=$HOME/bin clone/scripts/update"));
    assert!(output.status.success(), "{output:?}");
    assert_eq!(host.calls(), "build ps exec up");
}
