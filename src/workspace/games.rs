//! The designer's own games. The item `games.KEY` holds a game's file, and the items under `KEY` its library and settings.
//!
//! A game with a fault has no ruleset. Its items are set aside as they were, until its file is mended.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::items::place;
use super::{GAMES, PARTIES, PROMPTS, SCENARIOS, Shelf, TARGETS, Workspace};
use crate::engine::language::limits::LONGEST_GAME;
use crate::engine::names::{self, is_key, quoted};
use crate::engine::ruleset::{GAME, Loss, Refit, Renamed};
use crate::engine::{Problems, Ruleset, Rulesets};

const MOST_GAMES: usize = 50;
const SOURCE: &str = "source";

#[derive(Clone, Debug, Serialize)]
pub struct OwnGame {
    pub source: String,
    /// Why it cannot be played. It is empty if it can.
    #[serde(skip)]
    pub faults: Problems,
    /// While it has faults, its library and settings as a layer.
    #[serde(skip)]
    pub(super) set_aside: Value,
}

/// What the first line of a game's file says. It can be read even if the rest has faults.
pub struct GameHeading<'a> {
    pub key: &'a str,
    pub title: &'a str,
    line: std::ops::Range<usize>,
}

impl PartialEq for OwnGame {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl<'a> GameHeading<'a> {
    pub fn of(source: &'a str) -> Option<Self> {
        let mut start = 0;
        for line in source.split('\n') {
            if let Some(rest) = line.trim_start_matches(['\u{feff}', ' ']).strip_prefix("game ") {
                let mut parts = rest.split(['"', '“', '”']);
                let key = parts.next()?.split_whitespace().next()?;
                return Some(Self { key, title: parts.next().unwrap_or(key), line: start..start + line.len() });
            }
            start += line.len() + 1;
        }
        None
    }

    /// `source` with another key and title.
    pub fn replace(source: &str, key: &str, title: &str) -> String {
        let heading = format!("game {key} \"{}\"", title.replace(['"', '“', '”'], "'"));
        match GameHeading::of(source) {
            Some(old) => [&source[..old.line.start], &heading, &source[old.line.end..]].concat(),
            None => format!("{heading}\n{source}"),
        }
    }
}

impl Workspace {
    pub fn games(&self) -> &Shelf<OwnGame> {
        &self.games
    }

    /// Whether a new game could have this key.
    pub fn is_free_for_a_game(&self, key: &str) -> bool {
        let is_reserved =
            [GAMES, PARTIES, SCENARIOS, TARGETS, PROMPTS].contains(&key) || Rulesets::shipped(key).is_ok();
        !is_reserved && !self.games.contains_key(key)
    }

    /// Adds a game with some [contents](Ruleset::contents), or changes its file. What the change costs is told, and is
    /// already gone from this workspace. A file with faults costs nothing.
    pub fn put_game(
        &mut self,
        key: &str,
        source: &str,
        contents: Option<Value>,
        renamed: &Renamed,
    ) -> Result<Vec<Loss>, Problems> {
        self.check_room_for(key, source)?;
        let contents = contents.unwrap_or_else(|| self.contents_of(key));
        let blank = match read_game(key, source) {
            Ok(blank) => blank,
            Err(faults) => {
                self.keep_game(key, source, Err((faults, contents)));
                return Ok(Vec::new());
            }
        };
        let old = self.rulesets.get(key).ok().cloned();
        let mut refit = Refit::new(old.as_ref().map(Ruleset::spec), &blank, renamed);
        self.keep_game(key, source, Ok(refit.ruleset(contents)?));
        let is_of_it = |system: &str, scenario: &Value| system == key && scenario.get(GAME).is_none();
        for party in self.parties.values_mut().filter(|it| it.system == key).map(Arc::make_mut) {
            refit.side(&mut party.side, &format!("the party {}", quoted(&party.name)));
        }
        for saved in self.scenarios.values_mut().filter(|it| is_of_it(&it.system, &it.scenario)).map(Arc::make_mut) {
            refit.scenario(&mut saved.scenario, &format!("the saved scenario {}", quoted(&saved.name)));
        }
        for target in self.targets.values_mut().filter(|it| is_of_it(&it.system, &it.scenario)).map(Arc::make_mut) {
            refit.scenario(&mut target.scenario, &format!("the target {}", quoted(&target.name)));
        }
        Ok(refit.losses())
    }

    /// Deletes a game with its library, and with the parties, saved scenarios and targets that need it.
    pub fn delete_game(&mut self, key: &str) {
        let needs_it = |system: &str, scenario: &Value| system == key && scenario.get(GAME).is_none();
        self.parties.retain(|_, it| it.system != key);
        self.scenarios.retain(|_, it| !needs_it(&it.system, &it.scenario));
        self.targets.retain(|_, it| !needs_it(&it.system, &it.scenario));
        self.forget_game(key);
    }

    /// A game's library and settings as a layer, whether or not it can be played.
    pub fn contents_of(&self, key: &str) -> Value {
        let set_aside = || self.games.get(key).map_or(json!({}), |game| game.set_aside.clone());
        self.rulesets.get(key).map_or_else(|_| set_aside(), Ruleset::contents)
    }

    /// Takes a game as it was stored. If it or its contents do not read, it has a fault, and nothing is lost.
    pub(super) fn open_game(&mut self, key: &str, stored: &Value, contents: Value) -> Result<(), Problems> {
        let source = source_of(stored)?;
        self.check_room_for(key, source)?;
        let played = read_game(key, source).and_then(|blank| blank.with_items(contents.clone()));
        self.keep_game(key, source, played.map_err(|faults| (faults, contents)));
        Ok(())
    }

    /// Takes out of `items` those of the games whose files they change or that have faults, and sets them.
    pub(super) fn set_games(&mut self, items: &mut Vec<(String, Value)>) -> Result<(), Problems> {
        let game_of = |(item, _): &(String, Value)| match item.split_once('.')? {
            (GAMES, key) => Some(key.to_owned()),
            (key, _) => self.has_faulty_game(key).then(|| key.to_owned()),
        };
        for key in items.iter().filter_map(game_of).collect::<indexmap::IndexSet<String>>() {
            let (name, prefix) = (format!("{GAMES}.{key}"), format!("{key}."));
            if !self.games.contains_key(&key) && !self.is_free_for_a_game(&key) {
                return Err(Problems::one(name, "This game is built in."));
            }
            let (mut game, mut own) = (self.item(&name).unwrap_or_default(), self.items_of_game(&key));
            for (item, value) in items.extract_if(.., |(item, _)| *item == name || item.starts_with(&prefix)) {
                match item.strip_prefix(&prefix) {
                    Some(path) => drop(own.insert(path.to_owned(), Arc::new(value))),
                    None => game = value,
                }
            }
            if game.is_null() {
                self.forget_game(&key);
                continue;
            }
            let mut contents = json!({});
            own.iter().filter(|it| !it.1.is_null()).for_each(|(path, it)| place(&mut contents, path, json!(it)));
            // Parties and the like that went with the edit are among the other items.
            let shelves = (self.parties.clone(), self.scenarios.clone(), self.targets.clone());
            (self.parties, self.scenarios, self.targets) = Default::default();
            let losses = self.put_game(&key, source_of(&game)?, Some(contents), &Renamed::new());
            (self.parties, self.scenarios, self.targets) = shelves;
            if let Some(loss) = losses.map_err(|problems| problems.under(&key))?.first() {
                let message = format!("This would lose values. {} Make the change in the game's editor.", loss.text);
                return Err(Problems::one(name, message));
            }
        }
        Ok(())
    }

    /// The keys of the own games that the two cannot both play by the same file.
    pub(super) fn games_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        let keys = self.games.keys().chain(other.games.keys().filter(|key| !self.games.contains_key(*key)));
        keys.filter(|key| self.rulesets.get(key).ok().and_then(|it| other.rulesets.counterpart(it)).is_none())
    }

    pub(super) fn has_faulty_game(&self, key: &str) -> bool {
        self.games.get(key).is_some_and(|game| !game.faults.is_empty())
    }

    /// Those of an own game's items that differ from what its file gives, by their paths within it.
    pub(super) fn items_of_game(&self, key: &str) -> Shelf<Value> {
        let mut items = Shelf::new();
        gather(self.contents_of(key), "", &mut items);
        items
    }

    fn check_room_for(&self, key: &str, source: &str) -> Result<(), Problems> {
        if source.chars().count() > LONGEST_GAME {
            return Err(Problems::one(SOURCE, format!("Shorten the game's file to {LONGEST_GAME} characters.")));
        }
        let message = match key {
            _ if self.games.contains_key(key) => return Ok(()),
            _ if !is_key(key) || names::normalize(key) != key => {
                "Use small letters, digits and underscores.".to_owned()
            }
            _ if !self.is_free_for_a_game(key) => "It is taken. Choose another.".to_owned(),
            _ if self.games.len() >= MOST_GAMES => format!("There can be {MOST_GAMES} games of your own. Delete one."),
            _ => return Ok(()),
        };
        Err(Problems::one("key", format!("A new game cannot have the key {}. {message}", quoted(key))))
    }

    fn keep_game(&mut self, key: &str, source: &str, played: Result<Ruleset, (Problems, Value)>) {
        self.rulesets = played.as_ref().map_or_else(|_| self.rulesets.with_faulty(key), |it| self.rulesets.with(it));
        let (faults, set_aside) = played.err().unwrap_or_default();
        self.games.insert(key.to_owned(), Arc::new(OwnGame { source: source.to_owned(), faults, set_aside }));
    }

    fn forget_game(&mut self, key: &str) {
        if self.games.shift_remove(key).is_some() {
            self.rulesets = self.rulesets.without(key);
        }
    }
}

fn read_game(key: &str, source: &str) -> Result<Ruleset, Problems> {
    let blank = Ruleset::of_game(source, SOURCE)?;
    if blank.spec().key == key {
        return Ok(blank);
    }
    let message =
        format!("Saved scenarios know this game by its key, so start with: game {key}. A copy can have another.");
    Err(Problems::one(SOURCE, message))
}

fn source_of(game: &Value) -> Result<&str, Problems> {
    game[SOURCE].as_str().ok_or_else(|| Problems::one(SOURCE, "A game's file is text, in quotes."))
}

/// The items of a layer.
fn gather(layer: Value, path: &str, items: &mut Shelf<Value>) {
    let depth = path.split_terminator('.').count();
    match layer {
        Value::Object(members) if depth < if path.starts_with("library") { 3 } else { 2 } => {
            members.into_iter().for_each(|(key, it)| gather(it, &crate::engine::join_path(path, &key), items));
        }
        Value::Null => {}
        value => drop(items.insert(path.to_owned(), Arc::new(as_item(value)))),
    }
}

/// A layer's bare switch as the record that it stands for.
pub(super) fn as_item(value: Value) -> Value {
    if value.is_boolean() { json!({"enabled": value}) } else { value }
}
