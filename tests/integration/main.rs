//! Tests of the real executable, a file for each feature. Servers listen on loopback, in temporary folders.

// Clippy's exemption for tests does not reach their helper functions.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod harness;

mod abilities;
mod backup;
mod durability;
mod formats;
mod games;
mod guests;
mod history;
mod jobs;
mod lab;
mod layers;
mod library;
mod library_files;
mod load;
mod login;
mod playtester;
mod run_command;
mod service;
mod simulate;
mod site;
mod snapshots;
mod targets;
mod update_script;
mod workspace;
