//! The game files that ship: every folder of `games/` that holds a `game.rules`.

use std::sync::Arc;

use rust_embed::Embed;
use serde::de::DeserializeOwned;

use super::Game;
use crate::engine::System;
use crate::engine::rulebook::Origin;
use crate::engine::system::shipped;

#[derive(Embed)]
#[folder = "games/"]
struct Folders;

/// Published games before those that are ours alone, and else by key. A test shows that none is left out for a fault.
pub fn shipped_games() -> impl Iterator<Item = Arc<dyn System>> {
    let games = sources().filter_map(|(folder, source)| {
        let mut game = Game::read(&source).ok()?;
        if let (Some(file), Some(comparisons)) = (Arc::get_mut(&mut game.file), json(&folder, "comparisons")) {
            file.spec.comparisons = comparisons;
        }
        game.layers = json(&folder, "library").into_iter().collect();
        game.presets = json(&folder, "presets").unwrap_or_default();
        game.targets = json(&folder, "targets").unwrap_or_default();
        Some(Arc::new(game) as Arc<dyn System>)
    });
    let mut games: Vec<_> = games.collect();
    games.sort_by_key(|game| game.spec().rules.iter().all(|rule| rule.origin != Origin::Published));
    games.into_iter()
}

/// Each game's folder and source.
pub(super) fn sources() -> impl Iterator<Item = (String, String)> {
    Folders::iter().filter_map(|path| Some((path.strip_suffix("/game.rules")?.to_owned(), text(&path)?)))
}

fn text(path: &str) -> Option<String> {
    String::from_utf8(Folders::get(path)?.data.into_owned()).ok()
}

fn json<T: DeserializeOwned + Default>(folder: &str, name: &str) -> Option<T> {
    text(&format!("{folder}/{name}.json")).map(|json| shipped(&json))
}
