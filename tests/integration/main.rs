//! Tests of the real executable, a file for each feature. Servers listen on loopback, in temporary folders.

// Clippy's exemption for tests does not reach their helper functions.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod harness;

mod backup;
mod login;
mod service;
mod update_script;
