//! Combat Analyzer: a lab that shows tabletop RPG designers what their combat rules do.
//!
//! The modules are layers, and each imports only those before it: `engine`, `formats`, `workspace`, `jobs`, `lab`,
//! `report`, `config`, `store`, `playtester`, `app`, `web`, `cli`.

mod app;
pub mod cli;
mod config;
mod engine;
mod formats;
#[cfg(test)]
mod fuzz;
pub mod headless;
mod jobs;
mod lab;
mod playtester;
mod report;
mod store;
mod web;
mod workspace;
