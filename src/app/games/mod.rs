//! The designer's own games: making, editing, trying and deleting them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::workspace::{Edit, Edited};
use super::{App, AppError};
use crate::engine::names::{self, key_for, quoted};
use crate::engine::rulebook::{Checker, FIGHTERS};
use crate::engine::ruleset::{Loss, Renamed, name_of};
use crate::engine::{Field, Problem, Problems, Ruleset, Simulation};
use crate::formats::transfer::free_key;
use crate::workspace::{GAMES, GameHeading, Revisions, Workspace};

const SKELETON: &str = include_str!("skeleton.rules");
const SKELETON_LIBRARY: &str = include_str!("skeleton.json");
const MOST_FIGHTERS_OFFERED: usize = 200;

#[derive(Serialize, ToSchema)]
pub struct GameView {
    pub key: String,
    pub title: String,
    pub summary: String,
    /// False for one that ships, which can be copied but not changed.
    pub is_own: bool,
    /// Null for a game that is not written as a file.
    pub source: Option<String>,
    /// Why it cannot be played.
    pub faults: Vec<Problem>,
    pub revision: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGame {
    /// Its title, from which its key is made. With a `source` it can be left out, and the file's own count.
    #[schema(example = "Iron and ash")]
    name: Option<String>,
    /// The key of a game to copy, with its library and settings.
    copy: Option<String>,
    /// A game's file. With neither this nor `copy`, the game starts as a commented skeleton.
    source: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GameUpdate {
    /// The whole file. One with faults is kept, and the game cannot be played until it is mended.
    source: Option<String>,
    /// A new title. The key stays.
    name: Option<String>,
    /// The new key of each stat, like `fighters.hp`, or kind of gear, like `weapons`, that the edit renames.
    #[serde(default)]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    renamed: Renamed,
    /// Without this, an edit that would lose a value is refused.
    #[serde(default)]
    accept_losses: bool,
    /// The revision that was read. If the file has changed since, the answer is 409.
    revision: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GameDraft {
    source: String,
    #[serde(default)]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    renamed: Renamed,
    /// The keys of the two fighters of the trial fight. The library's first two stand in for any that it lacks.
    #[serde(default)]
    fighters: [Option<String>; 2],
}

#[derive(Default, Serialize, ToSchema)]
pub struct GamePreview {
    /// What keeps the game or the trial fight from being played.
    problems: Vec<Problem>,
    /// What saving would cost.
    losses: Vec<Loss>,
    /// The names of some of the library's fighters, by key.
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    fighters: indexmap::IndexMap<String, String>,
    /// The trial fight as a standalone scenario. Null if there are problems.
    #[schema(value_type = Option<Object>)]
    scenario: Option<Value>,
}

impl App {
    /// Those that ship, and then the designer's.
    pub fn games(&self) -> Vec<GameView> {
        let workspace = self.workspace();
        let shipped = Workspace::built_in().rulesets().iter().map(|it| &it.spec().key);
        shipped.chain(workspace.games().keys()).filter_map(|key| view(&workspace, key).ok()).collect()
    }

    pub fn game(&self, key: &str) -> Result<GameView, AppError> {
        view(&self.workspace(), key)
    }

    pub fn create_game(&self, new: &NewGame) -> Result<GameView, AppError> {
        let mut key = String::new();
        self.edit(Edit::new(), |draft| {
            let (mut source, contents) = start_of(draft, new)?;
            key = match (&new.name, GameHeading::of(&source).filter(|_| new.source.is_some())) {
                (Some(name), _) => {
                    let name = checked_name(draft, name)?;
                    let stem = key_for(&name.replace(|c: char| !c.is_ascii(), " "));
                    let stem = if stem.starts_with(char::is_alphabetic) { stem } else { format!("game {stem}") };
                    let key = free_key(&stem, "game", |key| !draft.is_free_for_a_game(key));
                    source = GameHeading::replace(&source, &key, &name);
                    key
                }
                (None, Some(heading)) if draft.is_free_for_a_game(&names::normalize(heading.key)) => {
                    names::normalize(heading.key)
                }
                (None, Some(heading)) => {
                    let key = quoted(heading.key);
                    return Err(AppError::Conflict(format!("The key {key} is taken. Give this game another name.")));
                }
                (None, None) if new.source.is_some() => {
                    return Err(AppError::invalid(
                        "source",
                        "A game's file starts with a line like: game duel \"Duel\".",
                    ));
                }
                (None, None) => return Err(AppError::invalid("name", "Give the game a name.")),
            };
            draft.put_game(&key, &source, Some(contents), &Renamed::new())?;
            Ok(())
        })?;
        self.game(&key)
    }

    pub fn update_game(&self, key: &str, update: &GameUpdate) -> Result<GameView, AppError> {
        self.edit(expecting(key, update.revision.as_deref()), |draft| {
            let present = own_source(draft, key)?;
            let mut source = update.source.as_deref().map_or(present, with_plain_line_ends);
            if let Some(name) = &update.name {
                source = GameHeading::replace(&source, key, &checked_name(draft, name)?);
            }
            let losses = draft.put_game(key, &source, None, &update.renamed)?;
            let unasked = losses.into_iter().filter(|_| !update.accept_losses).map(|loss| {
                Problem::new(loss.of, format!("{} To go on, give its new key in renamed, or accept_losses.", loss.text))
            });
            Ok(unasked.collect::<Problems>().or(())?)
        })?;
        self.game(key)
    }

    pub fn delete_game(&self, key: &str, revision: Option<&str>) -> Result<Edited, AppError> {
        self.edit(expecting(key, revision), |draft| own_source(draft, key).map(|_| draft.delete_game(key)))
    }

    /// What an edit would do. Nothing is saved.
    pub fn preview_game(&self, key: &str, asked: &GameDraft) -> Result<GamePreview, AppError> {
        let mut draft = Workspace::clone(&self.workspace());
        own_source(&draft, key)?;
        let faulty = |problems: Problems| GamePreview { problems: Vec::from_iter(problems), ..GamePreview::default() };
        let losses = match draft.put_game(key, &with_plain_line_ends(&asked.source), None, &asked.renamed) {
            Ok(losses) => losses,
            Err(problems) => return Ok(faulty(problems)),
        };
        let Ok(ruleset) = draft.rulesets().get(key) else { return Ok(faulty(draft.games()[key].faults.clone())) };
        let fighters = ruleset.library(FIGHTERS).iter().take(MOST_FIGHTERS_OFFERED);
        let fighters = fighters.map(|(key, it)| (key.clone(), name_of(it).to_owned())).collect();
        let trial = match Simulation::read(&duel(ruleset, &asked.fighters), draft.rulesets()) {
            Ok(trial) => GamePreview { scenario: Some(trial.scenario().standalone()), ..GamePreview::default() },
            Err(problems) => faulty(problems),
        };
        Ok(GamePreview { losses, fighters, ..trial })
    }
}

pub fn view(workspace: &Workspace, key: &str) -> Result<GameView, AppError> {
    let (own, ruleset) = (workspace.games().get(key), workspace.rulesets().get(key));
    let (key, title, summary, source) = match (own, ruleset) {
        (_, Ok(it)) => (&*it.spec().key, &*it.spec().title, &*it.spec().summary, it.system().source()),
        (Some(game), _) => (key, GameHeading::of(&game.source).map_or(key, |it| it.title), "", Some(&*game.source)),
        (None, Err(message)) => return Err(AppError::NotFound(message)),
    };
    Ok(GameView {
        key: key.to_owned(),
        title: title.to_owned(),
        summary: summary.to_owned(),
        is_own: workspace.games().contains_key(key),
        source: source.map(str::to_owned),
        faults: own.into_iter().flat_map(|game| game.faults.clone()).collect(),
        revision: workspace.revision(&format!("{GAMES}.{key}")),
    })
}

/// The file and the contents that a new game starts with.
fn start_of(workspace: &Workspace, new: &NewGame) -> Result<(String, Value), AppError> {
    match (&new.copy, &new.source) {
        (Some(_), Some(_)) => Err(AppError::invalid("copy", "Give either a game to copy or a source.")),
        (None, Some(source)) => Ok((with_plain_line_ends(source), json!({}))),
        (None, None) => Ok((SKELETON.to_owned(), serde_json::from_str(SKELETON_LIBRARY).map_err(AppError::internal)?)),
        (Some(copy), None) => {
            let original = view(workspace, copy).map_err(|error| AppError::invalid("copy", error.to_string()))?;
            let no_file = || AppError::invalid("copy", format!("{} is not a game file. Copy another.", original.title));
            Ok((original.source.clone().ok_or_else(no_file)?, workspace.contents_of(&original.key)))
        }
    }
}

fn own_source(workspace: &Workspace, key: &str) -> Result<String, AppError> {
    match workspace.games().get(key) {
        Some(game) => Ok(game.source.clone()),
        None => {
            Err(AppError::invalid("", format!("{} is built in. Change a copy of it.", view(workspace, key)?.title)))
        }
    }
}

fn checked_name(workspace: &Workspace, name: &str) -> Result<String, Problems> {
    let mut problems = Problems::default();
    let mut checker = Checker { ruleset: workspace.rulesets().first(), problems: &mut problems };
    let name = checker.value(&Field::name(), &json!(name), "name").as_ref().map(crate::engine::as_typed);
    if name.as_ref().is_some_and(String::is_empty) {
        problems.add("name", "Give the game a name.");
    }
    problems.or(name.unwrap_or_default())
}

fn with_plain_line_ends(source: &str) -> String {
    source.replace("\r\n", "\n")
}

fn expecting(key: &str, revision: Option<&str>) -> Edit {
    Edit::new()
        .expecting(revision.map(|it| (format!("{GAMES}.{key}"), it.to_owned())).into_iter().collect::<Revisions>())
}

fn duel(ruleset: &Ruleset, asked: &[Option<String>; 2]) -> Value {
    let fighters = ruleset.library(FIGHTERS);
    let side = |side: usize| {
        let usual = || fighters.keys().nth(side).or(fighters.keys().next());
        json!({"fighters": [{"base": asked[side].as_ref().filter(|key| fighters.contains_key(*key)).or_else(usual)}]})
    };
    json!({"system": ruleset.spec().key, "sides": [side(0), side(1)]})
}
