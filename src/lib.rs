//! Combat Analyzer: a lab that shows tabletop RPG designers what their combat rules do.
//!
//! The modules are layers, and each imports only those before it: `engine`, `formats`, `workspace`, `jobs`, `lab`,
//! `report`, `studio`, `site`, `config`, `store`, `playtester`, `app`, `web`, `cli`. Those up to `site` also build for
//! WebAssembly.

// The site uses only a part of the layers under it.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[cfg(not(target_family = "wasm"))]
mod app;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod config;
mod engine;
mod formats;
#[cfg(test)]
mod fuzz;
#[cfg(not(target_family = "wasm"))]
pub mod headless;
mod jobs;
mod lab;
#[cfg(not(target_family = "wasm"))]
mod playtester;
mod report;
#[cfg(any(test, target_family = "wasm"))]
mod site;
#[cfg(not(target_family = "wasm"))]
mod store;
mod studio;
#[cfg(not(target_family = "wasm"))]
mod web;
mod workspace;
