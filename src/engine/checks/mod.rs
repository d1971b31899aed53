//! Tests that hold for every system, over its presets and over scenarios drawn from its library.

mod choices;
mod golden;
mod invariants;
mod logs;
mod presets;
mod reference;
mod vectors;

use super::system::Preset;
use super::{Rulesets, System};

fn every_system() -> impl Iterator<Item = &'static dyn System> {
    static SHIPPED: std::sync::LazyLock<Rulesets> = std::sync::LazyLock::new(Rulesets::built_in);
    SHIPPED.iter().map(super::Ruleset::system)
}

pub(super) fn every_preset() -> impl Iterator<Item = (&'static dyn System, &'static Preset)> {
    every_system().flat_map(|system| system.presets().iter().map(move |preset| (system, preset)))
}

/// Compares a file of the repository with what the code says today. `UPDATE_GENERATED=1` rewrites it instead.
#[track_caller]
fn assert_up_to_date(path: &str, content: &str) {
    let full_path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&full_path, content).unwrap();
    }
    let kept = std::fs::read_to_string(&full_path).unwrap_or_default();
    let first_difference = kept.lines().zip(content.lines()).find(|(kept, now)| kept != now);
    assert!(
        kept == content,
        "{path} is out of date at {first_difference:#?}. If that is meant, set UPDATE_GENERATED=1."
    );
}
