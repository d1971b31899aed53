//! What a game supplies. Everything else in the product works through these two traits.

use std::ops::Range;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::fight::Bout;
use super::language::Vocabulary;
use super::log::Track;
use super::round_odds::RoundOdds;
use super::scenario::GroupId;
use super::{Field, FightLog, Outcome, Problems, Record, Ruleset, Scenario, Simulation, Spec, Table, Tally, Warning};

pub trait System: Send + Sync {
    /// Its rules and fields, before a designer adds stats of their own.
    fn spec(&self) -> &Spec;

    /// What written rules can name, with the fields of its spec.
    fn vocabulary(&self) -> &Vocabulary {
        static NONE: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::default);
        &NONE
    }

    /// Its file, if it is written in the rule language.
    fn source(&self) -> Option<&str> {
        None
    }

    /// The built-in library and modes, as layers in the format that users import.
    fn built_in_layers(&self) -> Vec<Value>;

    fn presets(&self) -> &[Preset];

    /// The targets that a new workspace starts with.
    fn targets(&self) -> &[BuiltInTarget];

    /// The spec's `placement_fields` under these rules, where they depend on them.
    fn placement_fields(&self, _rules: &Ruleset) -> Option<Vec<Field>> {
        None
    }

    /// Adds the faults that no single field shows, such as wound levels out of order.
    fn check(&self, ruleset: &Ruleset, problems: &mut Problems);

    /// Reads the rules and formulas once, for the sheets of any number of fighters.
    fn sheets<'a>(&self, ruleset: &'a Ruleset) -> Result<Sheets<'a>, Problems>;

    /// Does all that can be done before the first fight.
    fn plan(&self, scenario: &Scenario) -> Result<Box<dyn Plan>, Problems>;
}

/// Gives the derived numbers of a checked fighter: a library entry, or a group's values.
pub type Sheets<'a> = Box<dyn Fn(&Record) -> Result<Sheet, Problems> + 'a>;

/// A scenario made ready to fight. The `scenario` that its methods take is the one that it was made from.
pub trait Plan: Send + Sync {
    fn new_tally(&self) -> Tally;

    /// Plays some fights of the run `seed` into `tally`. It allocates once a call, and never in a fight.
    fn run(&self, seed: u64, fights: Range<u64>, tally: &mut Tally, outcomes: Option<&mut Vec<Outcome>>);

    /// Plays one fight of that run again, and records it.
    fn replay(&self, scenario: &Scenario, seed: u64, fight: u64) -> FightLog;

    /// The system's own metrics. Those that all systems share are added to them.
    fn metrics(&self, scenario: &Scenario, tally: &Tally) -> IndexMap<String, Table>;

    /// The exact odds of one attack, from the code that fights use. The two groups are on opposite sides.
    fn attack_odds(&self, scenario: &Scenario, attacker: GroupId, defender: GroupId) -> IndexMap<String, Table>;

    /// The odds of a whole round between one fighter of each, if that is more than one attack tells.
    fn round_odds(&self, _scenario: &Scenario, _attacker: GroupId, _defender: GroupId) -> Option<RoundOdds> {
        None
    }

    /// Its fight as an encounter of a day. A day itself is none.
    fn bout(&self) -> Option<Box<dyn Bout + '_>> {
        None
    }

    /// Hands `play` the same with a narrator, for day number `day` of the run `seed`.
    fn narrate_bout(&self, _scenario: &Scenario, _seed: u64, _day: u64, _play: &mut dyn FnMut(&mut dyn Bout)) {}

    /// Those of a day.
    fn encounters(&self) -> Vec<&Simulation> {
        Vec::new()
    }

    fn warnings(&self) -> &[Warning];

    /// How many plain fighters' rounds the round of one of its fighters counts as, for its written rules.
    fn weight(&self) -> u64 {
        1
    }

    /// What only these fights could show, such as a rule that never fired.
    fn warnings_after(&self, _tally: &Tally) -> Vec<Warning> {
        Vec::new()
    }

    /// The keys of the eras that the fight uses. Rules and fields of other eras cannot change it.
    fn eras(&self) -> Vec<&'static str>;
}

/// A scenario that ships with the product.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub key: String,
    pub title: String,
    /// The heading that it is listed under.
    pub group: String,
    /// What it asks or shows.
    pub question: String,
    pub scenario: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuiltInTarget {
    pub key: String,
    pub title: String,
    pub note: String,
    /// Whether the built-in numbers were fitted to it, so that its holding proves nothing.
    pub calibration: bool,
    pub scenario: Value,
    /// The first side's win rate, from 0 to 1.
    pub win_rate: Option<Expected>,
    pub rounds: Option<Expected>,
    /// A mode whose figures are shown beside it.
    pub beside_mode: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Expected {
    pub value: f64,
    pub tolerance: f64,
}

/// A fighter's stat block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Sheet {
    pub name: String,
    /// The names of what it carries.
    pub gear: Vec<String>,
    pub derived: Vec<Derived>,
    /// Its condition boxes or Health, with any starting wounds marked.
    pub tracks: Vec<Track>,
    pub notes: Vec<String>,
}

/// One derived number, and how it comes about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Derived {
    pub key: String,
    pub label: String,
    pub value: i32,
    /// The formula with its values put in: "dex 2 + skill 5 + weapon_attack 0".
    pub working: String,
    /// Whether it belongs on a short stat line.
    pub main: bool,
}

/// A layer from a file of abilities, each a line `ability KEY "Name"` with its source indented under it.
pub(super) fn shipped_abilities(file: &str) -> Value {
    let entry = |text: &str| {
        let (head, body) = text.split_once('\n')?;
        let (key, name) = head.split_once(' ')?;
        let lines: Vec<&str> = body.trim_end().lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
        Some((key.to_owned(), serde_json::json!({"name": name.trim_matches('"'), "source": lines.join("\n")})))
    };
    let abilities: Value = file.split("\nability ").skip(1).filter_map(entry).collect();
    serde_json::json!({"library": {super::rulebook::ABILITIES: abilities}})
}

/// A file that ships with the product. A test shows that each one reads.
pub(super) fn shipped<T: DeserializeOwned + Default>(json: &str) -> T {
    serde_json::from_str(json).unwrap_or_default()
}
