//! The source tree keeps to its layers.

use std::path::{Path, PathBuf};

const LAYERS: &[&str] = &[
    "engine",
    "formats",
    "workspace",
    "jobs",
    "lab",
    "report",
    "studio",
    "site",
    "config",
    "store",
    "playtester",
    "app",
    "web",
    "cli",
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    for (place, layer) in LAYERS.iter().enumerate() {
        for file in files_under(&Path::new("src").join(layer)) {
            let source = std::fs::read_to_string(&file).unwrap();
            let later = LAYERS[place + 1..].iter().find(|later| source.contains(&format!("crate::{later}::")));
            assert_eq!(later, None, "{}", file.display());
        }
    }
}

#[test]
fn what_also_runs_in_a_browser_is_pure() {
    let files = ["src/engine", "src/formats", "src/workspace", "src/studio", "src/site"]
        .map(|layer| files_under(Path::new(layer)))
        .concat();
    for file in files.iter().filter(|file| !file.parent().unwrap().ends_with("checks")) {
        let source = std::fs::read_to_string(file).unwrap();
        let impure = ["std::fs", "std::env", "std::thread", "std::time", "std::net", "tokio::"];
        assert_eq!(impure.iter().find(|name| source.contains(*name)), None, "{}", file.display());
    }
}

#[test]
fn only_the_pool_keeps_jobs_from_running_in_a_browser() {
    let is_portable = |file: &&PathBuf| !file.ends_with("pool.rs") && !file.to_string_lossy().ends_with("tests.rs");
    for file in files_under(Path::new("src/jobs")).iter().filter(is_portable) {
        let source = std::fs::read_to_string(file).unwrap();
        let native = ["std::thread", "std::time", "tokio", "mpsc", "Condvar", "rand::"];
        assert_eq!(native.iter().find(|name| source.contains(*name)), None, "{}", file.display());
    }
}
