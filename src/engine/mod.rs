//! The rules and the fights. Pure: no I/O, clock, threads or async.

mod problem;

pub use problem::{Problem, Problems, Warning, join_path};
