//! Installs Chart.js from the lock file in `npm/`, for `web::assets` to embed.
//!
//! npm runs inside `OUT_DIR`, because a build that writes to the source tree breaks `cargo package`.
//! If it fails, the embedded file is empty and the pages load the same version from a CDN.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const NPM_FILES: [&str; 2] = ["package.json", "package-lock.json"];
const CHART_JS: &str = "chart.umd.min.js";

fn main() -> io::Result<()> {
    for name in NPM_FILES {
        println!("cargo::rerun-if-changed=npm/{name}");
    }
    // A release embeds `static/`, and rustc would not notice a file that is new there.
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=static");
    }

    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?);
    let script = install_chart_js(&out_dir.join("npm")).unwrap_or_else(|error| {
        println!("cargo::warning=npm could not install Chart.js ({error}), so the pages will load it from a CDN.");
        String::new()
    });
    fs::write(out_dir.join(CHART_JS), script)
}

fn install_chart_js(folder: &Path) -> io::Result<String> {
    fs::create_dir_all(folder)?;
    for name in NPM_FILES {
        fs::copy(Path::new("npm").join(name), folder.join(name))?;
    }
    let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--fetch-retries=1"])
        .current_dir(folder)
        .output()?;
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(log.lines().next().unwrap_or("npm ci failed").to_owned()));
    }
    let script = fs::read_to_string(folder.join("node_modules/chart.js/dist").join(CHART_JS))?;
    // The source map is not served, so a browser's tools must not be sent to look for it.
    Ok(script.split("//# sourceMappingURL=").next().unwrap_or_default().to_owned())
}
