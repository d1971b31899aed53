//! Combat Analyzer: a lab that shows tabletop RPG designers what their combat rules do.
mod engine;
