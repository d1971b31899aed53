//! The rules that one scenario can set off, and the fighters that they are compiled for.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::checked::{Change, Expr, Function, Name, Place, Rule, Step, Trigger, Type};
use super::vocabulary::{Property, Source, Vocabulary};
use super::{Program, check, problems};
use crate::engine::dice::DiceSum;
use crate::engine::rulebook::{ABILITIES, CUSTOM_STATS, FIGHTERS, source_in, source_of};
use crate::engine::ruleset::name_of;
use crate::engine::{Problems, Record, Ruleset, Scenario, names};

const MOST_ABILITIES: usize = 100;

pub struct Cast<'a> {
    pub(super) ruleset: &'a Ruleset,
    pub(super) vocabulary: Cow<'a, Vocabulary>,
    /// In the order in which they act.
    pub rules: Vec<InPlay>,
    /// One for each line of the roster, with its side.
    pub(super) kinds: Vec<(&'a Record, usize)>,
    /// Each fighter's kind.
    pub(super) roster: Vec<usize>,
    ground: Option<&'a Record>,
    /// In a day a track can come into a fight changed, even if no rule here changes it.
    pub(super) carries_tracks: bool,
    /// By the property that they change.
    pub(super) changes: IndexMap<Name, Vec<Change>>,
}

#[derive(Clone)]
pub struct InPlay {
    /// An ability's key, or for any other rule something that no ability's can be.
    pub key: String,
    pub label: Name,
    pub role: Role,
    pub rule: Arc<Rule>,
    /// The values that the designer gave its parameters.
    pub parameters: Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A part of the game itself. Its firing is not counted.
    Game,
    HouseRule,
    Ability,
    /// An ability that nobody has, whose conditions another uses.
    Used,
}

/// A condition or a labelled counter, which a log notes beside a fighter.
pub struct Shown {
    pub name: Name,
    label: String,
    ty: Type,
}

impl Shown {
    pub fn note(&self, value: i32, program: &Program) -> Option<String> {
        match self.ty {
            Type::Truth if value != 0 => Some(self.label.clone()),
            Type::Number if value != 0 => Some(format!("{} {value}", self.label)),
            Type::Word if value != 0 => Some(format!("{} {}", self.label, program.word(value))),
            _ => None,
        }
    }
}

/// The value of a property or a setting, as it is known before the first fight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    Number(i32),
    Word(String),
    Dice(DiceSum),
    /// [`Host::ask`](super::Host::ask) tells it in the fight, under this number.
    Asked(u8),
    /// For gear: the host tells in the fight which of these keys it is, by its place.
    OneOf(u8, Vec<String>),
}

/// What a game's Rust knows of a property, for the fighters of one line of the roster. `None` leaves it to their record.
/// It is also asked for `EVENT:VALUE`, in case a value of that event is the same every time.
pub type Givens<'a> = &'a dyn Fn(usize, &str) -> Option<Given>;

impl<'a> Cast<'a> {
    /// `own` are the game's rules. The house rules that are on and the abilities that anyone has are added to them.
    pub fn new(scenario: &'a Scenario, own: Vec<InPlay>) -> Result<Self, Problems> {
        let mut cast = Self::of(&scenario.ruleset, own);
        for (kind, (id, group)) in scenario.groups().enumerate() {
            cast.kinds.push((&group.values, id.side));
            cast.roster.extend(std::iter::repeat_n(kind, group.count as usize));
        }
        cast.ground = Some(&scenario.field);
        cast.carries_tracks = !scenario.roster_names.is_empty();
        cast.add_written_rules()?;
        cast.rules.sort_by_key(|it| (it.role != Role::Game, std::cmp::Reverse(it.rule.priority)));
        for change in cast.rules.iter().flat_map(|it| &it.rule.changes) {
            let is_on = change.switch.as_ref().is_none_or(|switch| cast.setting(switch) != Given::Number(0));
            if let (Place::Property(_, name), true) = (&change.place, is_on) {
                cast.changes.entry(name.clone()).or_default().push(change.clone());
            }
        }
        Ok(cast)
    }

    /// One fighter outside any fight, for its sheet.
    pub fn alone(ruleset: &'a Ruleset, fighter: &'a Record, own: Vec<InPlay>) -> Self {
        Self { kinds: vec![(fighter, 0)], roster: vec![0], ..Self::of(ruleset, own) }
    }

    fn of(ruleset: &'a Ruleset, rules: Vec<InPlay>) -> Self {
        let vocabulary = Cow::Borrowed(ruleset.system().vocabulary());
        let (kinds, roster, changes) = Default::default();
        Self { ruleset, vocabulary, rules, kinds, roster, ground: None, carries_tracks: false, changes }
    }

    fn add_written_rules(&mut self) -> Result<(), Problems> {
        let ruleset = self.ruleset;
        let is_on = |record: &Record| record.get("enabled") == Some(&Value::Bool(true));
        let mut found = Problems::default();
        for (key, record) in ruleset.house_rules().iter().filter(|(_, record)| is_on(record)) {
            let path = format!("house_rules.{key}");
            found.extend(
                self.add(&path, &path, &source_of(record), record, Role::HouseRule).err().into_iter().flatten(),
            );
        }
        let mut wanted: IndexMap<String, Role> = IndexMap::new();
        for (fighter, _) in &self.kinds {
            wanted.extend(self.abilities_of(FIGHTERS, fighter).into_iter().map(|key| (key, Role::Ability)));
        }
        wanted.sort_keys();
        let (mut rules_seen, mut next) = (0, 0);
        loop {
            for (kind, key) in self.rules[rules_seen..].iter().flat_map(|it| &it.rule.entries) {
                if kind == ABILITIES {
                    wanted.entry(key.clone()).or_insert(Role::Used);
                } else if let Some(gear) = ruleset.library(kind).get(key) {
                    self.abilities_of(kind, gear)
                        .into_iter()
                        .for_each(|key| _ = wanted.entry(key).or_insert(Role::Used));
                }
            }
            rules_seen = self.rules.len();
            let Some((key, &role)) = wanted.get_index(next) else { return found.or(()) };
            if next == MOST_ABILITIES {
                return Err(Problems::one(
                    "sides",
                    format!("A fight can use {MOST_ABILITIES} abilities. Remove some."),
                ));
            }
            next += 1;
            if let Some(record) = ruleset.library(ABILITIES).get(key).filter(|record| is_on(record)) {
                let source = source_in(record);
                let path = format!("library.{ABILITIES}.{key}");
                found.extend(self.add(key, &path, source, record, role).err().into_iter().flatten());
            }
        }
    }

    fn add(&mut self, key: &str, path: &str, source: &str, record: &Record, role: Role) -> Result<(), Problems> {
        if matches!(self.vocabulary, Cow::Borrowed(_)) && !self.ruleset.custom_stats().is_empty() {
            self.vocabulary = Cow::Owned(Vocabulary::of(self.ruleset));
        }
        let rule = check(key, source, &self.vocabulary, self.ruleset);
        let rule = Arc::new(rule.map_err(|faults| problems(&format!("{path}.source"), faults))?);
        let parameters = record.get("parameters").and_then(Value::as_object).cloned().unwrap_or_default();
        self.rules.push(InPlay { key: key.to_owned(), label: name_of(record).into(), role, rule, parameters });
        Ok(())
    }

    /// The abilities of an entry of this kind, and of the gear that it carries or lists.
    fn abilities_of(&self, kind: &str, entry: &Record) -> IndexSet<String> {
        let listed = |entry: &'_ Record| {
            let keys = entry.get(ABILITIES).and_then(Value::as_array).into_iter().flatten();
            keys.filter_map(|key| Some(key.as_str()?.to_owned())).collect::<Vec<_>>()
        };
        let gear = self.vocabulary.gear().filter(|_| kind == FIGHTERS);
        let gear = gear.filter_map(|slot| self.gear_entry(slot, entry.get(&**slot)?.as_str()?));
        let lists = self.vocabulary.properties.iter().filter(|(name, it)| it.ty == Type::Set && !name.contains('.'));
        let lists = lists.filter_map(|(name, it)| Some((it.library.as_ref()?, entry.get(&**name)?.as_array()?)));
        let known =
            lists.flat_map(|(kind, keys)| keys.iter().filter_map(|key| self.ruleset.library(kind).get(key.as_str()?)));
        listed(entry).into_iter().chain(gear.chain(known.map(Arc::as_ref)).flat_map(listed)).collect()
    }

    pub(super) fn gear_entry(&self, slot: &str, key: &str) -> Option<&'a Record> {
        let kind = self.vocabulary.properties.get(slot)?.library.as_ref()?;
        self.ruleset.library(kind).get(key).map(Arc::as_ref)
    }

    /// The names of the properties that some rule changes.
    pub fn changed(&self) -> impl Iterator<Item = &str> {
        self.changes.keys().map(|name| &**name)
    }

    /// Each needs a [`Hook::Value`](super::Hook::Value) to be read in a fight.
    pub fn shown(&self) -> Vec<Shown> {
        let shown = self.changes.keys().filter_map(|name| Some((name, self.property(name)?)));
        let shown = shown.filter(|(_, it)| matches!(it.source, Source::Condition | Source::Counter(_, true)));
        shown.map(|(name, it)| Shown { name: name.clone(), label: it.label.to_lowercase(), ty: it.ty }).collect()
    }

    /// The keys of the gear that rules may put into this slot, with "none" if one may empty it.
    pub fn gear_given(&self, slot: &str) -> impl Iterator<Item = &str> {
        self.changes.get(slot).into_iter().flatten().filter_map(|change| match &change.value {
            Expr::Word(key) => Some(&**key),
            _ => None,
        })
    }

    pub fn has_abilities(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.role, Role::Ability | Role::Used))
    }

    /// How many lines of rules call one of the game's verbs.
    pub fn calls_of(&self, verb: &str) -> usize {
        let verb = self.vocabulary.verbs.get_index_of(verb);
        self.rules.iter().flat_map(|it| &it.rule.verbs).filter(|&&called| Some(called) == verb).count()
    }

    pub(super) fn triggers(&self) -> impl Iterator<Item = (usize, &Trigger)> {
        self.rules
            .iter()
            .enumerate()
            .flat_map(|(place, it)| it.rule.triggers.iter().map(move |trigger| (place, trigger)))
    }

    pub(super) fn property(&self, name: &str) -> Option<&Property> {
        self.rules.iter().find_map(|it| it.rule.properties.get(name)).or_else(|| self.vocabulary.properties.get(name))
    }

    pub(super) fn function(&self, name: &str) -> Option<&Function> {
        self.rules.iter().find_map(|it| it.rule.functions.get(name)).map(Arc::as_ref)
    }

    /// With the place of the rule that declares it.
    pub(super) fn step(&self, name: &str) -> Option<(usize, &Step)> {
        self.rules.iter().enumerate().find_map(|(place, it)| Some((place, &**it.rule.steps.get(name)?)))
    }

    pub(super) fn setting(&self, name: &str) -> Given {
        let (path, question) = split(name);
        let value = match path.split_once("/parameters/") {
            Some((owner, key)) => self.rules.iter().filter(|it| it.key == owner).find_map(|it| {
                let default = it.rule.parameters.get(path)?;
                let is_alike = |given: &&Value| std::mem::discriminant(*given) == std::mem::discriminant(default);
                Some(it.parameters.get(key).filter(is_alike).unwrap_or(default))
            }),
            None => self.at_path(path),
        };
        answer(value.unwrap_or(&Value::Null), question)
    }

    fn at_path(&self, path: &str) -> Option<&Value> {
        match path.split_once('.')? {
            ("field", rest) => member(self.ground?, rest),
            (_, rest) => {
                let (rule, parameter) = rest.split_once('.').unwrap_or((rest, "enabled"));
                member(self.ruleset.rules().get(rule)?, parameter)
            }
        }
    }

    /// A property as a fighter's record or a piece of gear's has it.
    pub(super) fn recorded(&self, record: Option<&Record>, name: &str) -> Given {
        let (path, question) = split(name);
        let value = record.and_then(|record| member(record, path).or_else(|| record.get(CUSTOM_STATS)?.get(path)));
        let usual = || self.at_path(self.vocabulary.properties.get(path)?.empty_means.as_ref()?);
        answer(
            value.filter(|value| !value.is_null()).or_else(|| record.and_then(|_| usual())).unwrap_or(&Value::Null),
            question,
        )
    }
}

/// What a property's name asks of a value beyond the value itself: `tags has metal`, `damage#sides`.
#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    Whole,
    Has(&'a str),
    OfDice(&'a str),
}

pub(super) fn split(name: &str) -> (&str, Question<'_>) {
    let has = name.split_once(" has ").map(|(path, word)| (path, Question::Has(word)));
    has.or_else(|| name.split_once('#').map(|(path, part)| (path, Question::OfDice(part))))
        .unwrap_or((name, Question::Whole))
}

pub(super) fn part_of_dice(dice: DiceSum, part: &str) -> i32 {
    let [(count, sides), (more, more_sides)] = dice.terms.map(|(count, sides)| (count as i32, sides as i32));
    match part {
        "count" => count,
        "sides" => sides,
        "more" => more,
        "more_sides" => more_sides,
        _ => dice.flat,
    }
}

fn member<'v>(record: &'v Record, path: &str) -> Option<&'v Value> {
    let mut parts = path.split('.');
    let first = record.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

fn answer(value: &Value, question: Question<'_>) -> Given {
    Given::Number(match (question, value) {
        (Question::Has(word), Value::Array(items)) => {
            items.iter().filter_map(Value::as_str).any(|item| item == word || names::normalize(item) == word).into()
        }
        (Question::OfDice(part), _) => part_of_dice(DiceSum::of(value), part),
        (Question::Whole, Value::String(word)) => return Given::Word(word.clone()),
        (Question::Whole, Value::Bool(yes)) => (*yes).into(),
        (Question::Whole, _) => value.as_i64().unwrap_or_default().clamp(i32::MIN.into(), i32::MAX.into()) as i32,
        (Question::Has(_), _) => 0,
    })
}
