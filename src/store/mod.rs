//! Everything kept under `APP_DIR`: the SQLite database in `data/`, and the folders of plain files.
//!
//! Every call here blocks, so async code comes through `App::blocking`. A write that has returned is on
//! the disk, and one that failed has changed nothing.

pub mod backup;
pub mod baselines;
mod database;
pub mod edits;
mod error;
pub mod files;
pub mod journal;
mod lock;
mod migrations;
mod reserve;
pub mod runs;
pub mod secrets;
pub mod sessions;
pub mod snapshots;
mod soundness;
mod stamps;
#[cfg(test)]
mod workspace_tests;

pub use database::Store;
pub use error::StoreError;
pub use lock::FolderLock;
pub use soundness::glance;
pub use stamps::{hex, now, random_id};
