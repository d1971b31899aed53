//! Which field a header names, and which kind of entry a row of headers describes.

use std::collections::HashMap;

use serde_json::Value;

use super::preview::FieldChoice;
use super::{Row, text_of};
use crate::engine::names::{self, normalize};
use crate::engine::rulebook::{ABILITIES, Field, Kind, LibraryKind, Record};
use crate::engine::{Problems, Ruleset, join_path};

/// The column that says which entry a row is, whatever its name.
pub const KEY: &str = "key";
pub const NAME: &str = "name";
const ROWS_COMPARED: usize = 20;

/// What tabletop games call the same thing. A field whose key or label is in a group answers to the rest of it.
const SYNONYMS: &[&str] = &[
    "name, title, item, item name, character, character name, npc, creature, monster",
    "notes, note, description, desc, comment, comments, remarks",
    "tags, tag, keywords",
    "traits, trait, properties, qualities",
    "abilities, ability, talents, feats",
    "damage, dmg, dam, damage bonus, damage modifier, damage mod",
    "modifier, mod",
    "attack, atk, att, attack bonus, to hit, accuracy",
    "defense, defence, def",
    "armor, armour",
    "protection, prot, armor, armour, armor value, armour value, armor points, av, ap, dr, damage reduction, soak",
    "penetration, pen, ap, armor piercing, armour piercing, armor penetration, armour penetration",
    "load, encumbrance, enc",
    "ammunition, ammo, shots",
    "range, rng",
    "hit points, hp, health",
    "armor class, armour class, ac",
    "initiative, init",
    "strength, str",
    "dexterity, dex",
    "agility, agi",
    "will, willpower",
];

/// A field that holds a value of its own, and so has a column.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    /// Through the groups that it is in, as in `custom.grit`.
    pub path: String,
    pub field: &'a Field,
}

impl Leaf<'_> {
    pub fn value_in<'r>(&self, record: &'r Record) -> &'r Value {
        let mut steps = self.path.split('.');
        let top = steps.next().and_then(|key| record.get(key)).unwrap_or(&Value::Null);
        steps.fold(top, |value, key| &value[key])
    }
}

pub fn leaves(fields: &[Field]) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    for field in fields {
        if let Kind::Group { fields } = &field.kind {
            found.extend(leaves(fields).into_iter().map(|it| Leaf { path: join_path(&field.key, &it.path), ..it }));
        } else {
            found.push(Leaf { path: field.key.clone(), field });
        }
    }
    found
}

/// What a column holds. Fields go by their place among the leaves.
#[derive(Clone, PartialEq, Eq)]
pub enum Target {
    Key,
    Field(usize),
    /// Yes or no, for whether a list has this item.
    Item(usize, String),
}

#[derive(Clone)]
pub struct Match {
    pub target: Target,
    /// Whether the header is the field's own key or label.
    pub is_exact: bool,
}

/// How well some headers describe a kind.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// Whether one of them says which entry a row is.
    pub identifies: bool,
    /// 2 for each exact header, and 1 for each other that is known.
    pub score: usize,
}

/// The fields of one kind, and the headers that mean them.
pub struct Fields<'a> {
    pub kind: &'a LibraryKind,
    pub leaves: Vec<Leaf<'a>>,
    /// What each squeezed header can mean, the likeliest first.
    meanings: HashMap<String, Vec<Match>>,
}

impl<'a> Fields<'a> {
    pub fn of(kind: &'a LibraryKind) -> Self {
        let leaves = leaves(&kind.fields);
        let mut meanings: HashMap<String, Vec<Match>> = HashMap::new();
        let mut add = |header: &str, target, is_exact| {
            meanings.entry(squeezed(header)).or_default().push(Match { target, is_exact });
        };
        add(KEY, Target::Key, true);
        let ways: [for<'l> fn(&'l Leaf<'l>) -> &'l str; 3] = [|it| &it.path, |it| &it.field.key, |it| &it.field.label];
        for way in ways {
            leaves.iter().enumerate().for_each(|(at, leaf)| add(way(leaf), Target::Field(at), true));
        }
        for (at, leaf) in leaves.iter().enumerate() {
            for (item, label) in items_of(leaf.field) {
                add(&join_path(&leaf.path, item), Target::Item(at, item.to_owned()), true);
                [item, label].into_iter().for_each(|header| add(header, Target::Item(at, item.to_owned()), false));
            }
            let mut others: Vec<String> = synonyms(&leaf.field.key).chain(synonyms(&leaf.field.label)).collect();
            if leaf.path == NAME {
                others.extend(words_for(kind).flat_map(|word| [format!("{word} name"), word]));
            }
            others.iter().for_each(|header| add(header, Target::Field(at), false));
        }
        meanings.remove("");
        Self { kind, leaves, meanings }
    }

    /// What each header means. One that is not exact only gets a field that no other has.
    pub fn matches(&self, headers: &[impl AsRef<str>]) -> Vec<Option<Match>> {
        let meanings = |header: &str| self.meanings.get(&squeezed(header)).into_iter().flatten();
        // The path as it is spelled comes first, since two of a designer's stats may differ only by an underscore.
        let exact = |header: &str| match self.leaves.iter().position(|leaf| leaf.path == header && header != KEY) {
            Some(at) => Some(Match { target: Target::Field(at), is_exact: true }),
            None => meanings(header).find(|it| it.is_exact).cloned(),
        };
        let mut found: Vec<Option<Match>> = headers.iter().map(|header| exact(header.as_ref())).collect();
        for (index, header) in headers.iter().enumerate() {
            if found[index].is_none() {
                let is_free = |new: &&Match| found.iter().flatten().all(|it| it.target != new.target);
                found[index] = meanings(header.as_ref()).find(is_free).cloned();
            }
        }
        found
    }

    pub fn identifies(&self, target: &Target) -> bool {
        match target {
            Target::Key => true,
            Target::Field(at) => self.leaves[*at].path == NAME,
            Target::Item(..) => false,
        }
    }

    /// How a mapping and the preview's menu name a target.
    pub fn choice(&self, target: &Target) -> FieldChoice {
        let (Target::Field(at) | Target::Item(at, _)) = target else {
            return FieldChoice { path: KEY.to_owned(), label: "Key".to_owned() };
        };
        let Leaf { path, field } = &self.leaves[*at];
        match items_of(field).find(|(item, _)| matches!(target, Target::Item(_, wanted) if wanted == item)) {
            Some((item, label)) => {
                FieldChoice { path: join_path(path, item), label: format!("{}: {label}", field.label) }
            }
            None => FieldChoice { path: path.clone(), label: field.label.clone() },
        }
    }

    pub fn choices(&self) -> Vec<FieldChoice> {
        let targets = self.leaves.iter().enumerate().flat_map(|(at, leaf)| {
            let items = items_of(leaf.field).map(move |(item, _)| Target::Item(at, item.to_owned()));
            std::iter::once(Target::Field(at)).chain(items)
        });
        std::iter::once(Target::Key).chain(targets).map(|target| self.choice(&target)).collect()
    }

    fn fit(&self, headers: &[impl AsRef<str>]) -> Fit {
        let found: Vec<Match> = self.matches(headers).into_iter().flatten().collect();
        Fit {
            identifies: found.iter().any(|it| self.identifies(&it.target)),
            score: found.iter().map(|it| 1 + usize::from(it.is_exact)).sum(),
        }
    }
}

/// The kinds that entries may be of where a file does not say.
pub struct Kinds<'a> {
    pub ruleset: &'a Ruleset,
    kinds: Vec<Fields<'a>>,
}

impl<'a> Kinds<'a> {
    pub fn new(ruleset: &'a Ruleset, chosen: Option<&str>) -> Result<Self, Problems> {
        let all = &ruleset.spec().library;
        let is_wanted = |kind: &&LibraryKind| chosen.is_none_or(|name| normalize(name) == kind.key);
        let kinds: Vec<Fields<'a>> = all.iter().filter(is_wanted).map(Fields::of).collect();
        match chosen.filter(|_| kinds.is_empty()) {
            Some(name) => {
                Err(Problems::one("kind", names::unknown("kind", name, all.iter().map(|it| it.key.as_str()))))
            }
            None => Ok(Self { ruleset, kinds }),
        }
    }

    pub fn best_fit(&self, headers: &[impl AsRef<str>]) -> Fit {
        self.kinds.iter().map(|fields| fields.fit(headers)).max().unwrap_or_default()
    }

    /// Whether a sheet's title has a word for one of the kinds.
    pub fn are_named_in(&self, title: &str) -> bool {
        self.kinds.iter().any(|fields| is_named_in(fields.kind, title))
    }

    /// The kind that the headers fit best. Between kinds with the same fields, the title and then the entries decide.
    pub fn likeliest(&self, headers: &[String], rows: &[Row], title: &str) -> Result<&'a LibraryKind, Problems> {
        let rank = |fields: &Fields<'a>| {
            let names = rows.iter().take(ROWS_COMPARED).filter_map(|row| Some(text_of(&row.cells.first()?.1)));
            let known = names.filter(|name| self.ruleset.find(&fields.kind.key, name).is_some()).count();
            // Abilities lose a tie, since a table of gear often has a column for the book that is its "source".
            ((fields.fit(headers), is_named_in(fields.kind, title), known, fields.kind.key != ABILITIES), fields.kind)
        };
        let mut ranked: Vec<_> = self.kinds.iter().map(rank).collect();
        ranked.sort_by_key(|it| it.0);
        match ranked[..] {
            [(_, only)] => Ok(only),
            [.., (second, _), (first, kind)] if first > second => Ok(kind),
            _ => Err(Problems::one("kind", "The columns do not tell what kind of entry this holds. Choose the kind.")),
        }
    }
}

/// The key and label of each item that a list's declaration offers.
fn items_of(field: &Field) -> impl Iterator<Item = (&str, &str)> {
    let options = if let Kind::Choices { options } = &field.kind { options.as_slice() } else { &[] };
    options.iter().map(|option| (option.key.as_str(), option.label.as_str()))
}

fn synonyms(word: &str) -> impl Iterator<Item = String> + use<> {
    let word = squeezed(word);
    let groups = SYNONYMS.iter().map(|group| group.split(',').map(squeezed));
    groups.filter(move |group| group.clone().any(|it| it == word)).flatten()
}

/// What a kind is called, in either spelling.
fn words_for(kind: &LibraryKind) -> impl Iterator<Item = String> {
    [&kind.singular, &kind.title, &kind.key]
        .into_iter()
        .map(|it| squeezed(it))
        .flat_map(|it| [it.replace("or", "our"), it])
}

fn is_named_in(kind: &LibraryKind, title: &str) -> bool {
    words_for(kind).any(|word| squeezed(title).contains(&word))
}

/// A header without its case, spaces and punctuation.
fn squeezed(header: &str) -> String {
    header.chars().take(2 * names::LONGEST_KEY).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
