//! Installs the packages in `npm/` from their lock file and runs `npm/bundle.js`, for `web::assets` to embed its output.
//!
//! npm runs inside `OUT_DIR`, because a build that writes to the source tree breaks `cargo package`.
//! A build without it has no bundles, so whatever uses one must also do without.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const LOCK_FILE: &str = "package-lock.json";
const BUNDLER: &str = "bundle.js";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=npm");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // The static site's engine embeds no scripts. It gets the stack that a main thread has on Linux.
        println!("cargo::rustc-link-arg=-zstack-size=8388608");
        return Ok(());
    }
    // A release embeds `static/`, and rustc would not notice a file that is new there.
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=static");
    }

    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?);
    let (packages, bundles) = (out_dir.join("npm"), out_dir.join("bundles"));
    if bundles.exists() {
        fs::remove_dir_all(&bundles)?;
    }
    fs::create_dir_all(&bundles)?;
    if let Err(error) = install(&packages) {
        let outcome = "so Chart.js will come from a CDN, exported pages will have no charts, and editors will be plain";
        println!("cargo::warning=npm could not install the browser libraries ({error}), {outcome}.");
        return Ok(());
    }

    // From here a failure is a fault in the project's scripts, which must stop the build.
    fs::copy(Path::new("npm").join(BUNDLER), packages.join(BUNDLER))?;
    let inputs = run(Command::new("node").arg(BUNDLER).args([env::current_dir()?, bundles]).current_dir(&packages))?;
    for input in inputs.lines().filter(|input| !input.contains("node_modules/")) {
        println!("cargo::rerun-if-changed={input}");
    }
    Ok(())
}

fn install(folder: &Path) -> io::Result<()> {
    let (lock, installed) = (fs::read(Path::new("npm").join(LOCK_FILE))?, folder.join("installed-lock.json"));
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    for name in ["package.json", LOCK_FILE] {
        fs::copy(Path::new("npm").join(name), folder.join(name))?;
    }
    let npm_ci = [
        "ci",
        "--ignore-scripts",
        "--include=optional",
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
        "--fetch-retries=1",
    ];
    run(Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(npm_ci).current_dir(folder))?;
    fs::write(installed, lock)
}

/// What a command prints, or its complaint on one line.
fn run(command: &mut Command) -> io::Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(log.lines().take(4).collect::<Vec<_>>().join(" ")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
