//! Which items need which, so that no edit leaves a party, a saved scenario or a target unable to run.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{GAMES, ItemChange, PARTIES, SCENARIOS, TARGETS, Workspace, is_in};
use crate::engine::names::{listed_up_to, quoted};
use crate::engine::rulebook::{CUSTOM_STATS, FIGHTERS};
use crate::engine::ruleset::{EntryId, GAME, WrittenRule, name_of};
use crate::engine::{Problems, Ruleset, Scenario};

const MOST_USERS_NAMED: usize = 10;

/// Something that needs an item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = ItemUser)]
pub struct User {
    pub item: String,
    pub name: String,
    /// What it is: "fighter", "party", "saved scenario" or "target".
    pub noun: String,
}

/// A party, a saved scenario or a target, as far as they are alike.
pub(super) struct Encounter<'a> {
    pub user: User,
    system: &'a str,
    pub scenario: Cow<'a, Value>,
    beside_mode: Option<&'a str>,
}

impl Workspace {
    /// The library entries, parties, saved scenarios and targets that name an item.
    pub fn users_of(&self, item: &str) -> Vec<User> {
        let mut users = Vec::new();
        if let Some((ruleset, kind, key)) = self.library_entry(item) {
            users.extend(ruleset.users_of(kind, key).into_iter().map(|id| User {
                item: item_of(ruleset, &id.kind, &id.key),
                name: name_of(&ruleset.library(&id.kind)[&id.key]).to_owned(),
                noun: ruleset.spec().kind(&id.kind).map_or(&id.kind, |kind| &kind.singular).clone(),
            }));
            let names_it = |needs: &[EntryId]| needs.iter().any(|id| id.kind == kind && id.key == key);
            users.extend(ruleset.needs_of_house_rules().filter(|(_, needs)| names_it(needs)).map(|(key, _)| User {
                item: format!("{}.house_rules.{key}", ruleset.spec().key),
                name: name_of(&ruleset.house_rules()[key]).to_owned(),
                noun: "house rule".to_owned(),
            }));
        }
        let using = self.encounters().filter(|encounter| self.named_by(encounter).iter().any(|it| it == item));
        users.extend(using.map(|encounter| encounter.user));
        users
    }

    /// Finds what the `changes` from `before` to this workspace would break.
    pub fn check_users(&self, before: &Self, changes: &[ItemChange]) -> Result<(), Problems> {
        if changes.iter().all(|change| self.locate(&change.item).is_none() && !is_in(&change.item, GAMES)) {
            return Ok(());
        }
        let deleted = changes.iter().filter(|change| change.after.is_null());
        let mut users: IndexMap<&str, Vec<String>> = deleted.map(|change| (&*change.item, Vec::new())).collect();
        let mut broken = Problems::default();
        for encounter in self.encounters().filter(|encounter| !self.has_faulty_game(encounter.system)) {
            let user = format!("the {} {}", encounter.user.noun, quoted(&encounter.user.name));
            let mut names_deleted = false;
            for item in self.named_by(&encounter) {
                users.get_mut(&*item).into_iter().for_each(|users| users.push(user.clone()));
                names_deleted |= users.contains_key(&*item);
            }
            if let Err(faults) = Scenario::read(&encounter.scenario, &self.rulesets)
                && !names_deleted
                && Scenario::read(&encounter.scenario, &before.rulesets).is_ok()
            {
                broken.add("", format!("This would break {user}, so change or delete that first. Its fault: {faults}"));
            }
        }
        let mut problems = Problems::default();
        for (item, names) in users.into_iter().filter(|(_, names)| !names.is_empty()) {
            let message = format!(
                "{} is used by {}. Change or delete those first.",
                before.name_of(item),
                listed_up_to(names, MOST_USERS_NAMED)
            );
            problems.add(self.locate(item).map_or(item, |(_, path)| path), message);
        }
        problems.extend(broken);
        problems.or(())
    }

    /// The items that one names.
    pub(super) fn needs_of(&self, item: &str) -> Vec<String> {
        let Some((ruleset, path)) = self.locate(item) else {
            let encounter = self.encounters().find(|encounter| encounter.user.item == item);
            return encounter.map(|encounter| self.named_by(&encounter)).unwrap_or_default();
        };
        let value = self.item(item).unwrap_or_default();
        let in_formula = |key: &str| {
            (value.as_str().or(value["source"].as_str()))
                .is_some_and(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == key))
        };
        let stats = ruleset.custom_stats().iter().filter(|(key, stat)| {
            in_formula(key) || value[CUSTOM_STATS].get(key).is_some_and(|own| *own != stat["default"])
        });
        let mut needs: Vec<String> =
            stats.map(|(key, _)| format!("{}.custom_stats.{key}", ruleset.spec().key)).collect();
        let entry = self.library_entry(item).map(|(_, kind, key)| EntryId { kind: kind.into(), key: key.into() });
        let house_rule = path.strip_prefix("house_rules.").map(|key| WrittenRule::HouseRule(key.to_owned()));
        let named = house_rule.map(|rule| ruleset.named_by(&rule).to_vec());
        let named = named.or_else(|| entry.map(|id| ruleset.needs_of(&id))).unwrap_or_default();
        needs.extend(named.iter().map(|id| item_of(ruleset, &id.kind, &id.key)));
        needs.extend(ruleset.own_game().map(|_| format!("{GAMES}.{}", ruleset.spec().key)));
        needs
    }

    pub(super) fn encounters(&self) -> impl Iterator<Item = Encounter<'_>> {
        let user = |shelf, key, name: &str, noun: &str| User {
            item: format!("{shelf}.{key}"),
            name: name.to_owned(),
            noun: noun.to_owned(),
        };
        let parties = self.parties.iter().map(move |(key, party)| Encounter {
            user: user(PARTIES, key, &party.name, "party"),
            system: &party.system,
            scenario: Cow::Owned(party.as_scenario()),
            beside_mode: None,
        });
        let scenarios = self.scenarios.iter().map(move |(key, saved)| Encounter {
            user: user(SCENARIOS, key, &saved.name, "saved scenario"),
            system: &saved.system,
            scenario: Cow::Borrowed(&saved.scenario),
            beside_mode: None,
        });
        let targets = self.targets.iter().map(move |(key, target)| Encounter {
            user: user(TARGETS, key, &target.name, "target"),
            system: &target.system,
            scenario: Cow::Borrowed(&target.scenario),
            beside_mode: target.beside_mode.as_deref(),
        });
        parties.chain(scenarios).chain(targets)
    }

    /// The items that an encounter's own JSON names, each once. Its kept form names them by key.
    fn named_by(&self, encounter: &Encounter<'_>) -> Vec<String> {
        let ruleset = self.rulesets.get(encounter.system).ok().filter(|_| encounter.scenario.get(GAME).is_none());
        let Some(ruleset) = ruleset else { return Vec::new() };
        let (spec, system) = (ruleset.spec(), encounter.system);
        let modes = encounter.scenario["mode"].as_str().into_iter().chain(encounter.beside_mode);
        let mut named: Vec<String> = modes.map(|mode| format!("{system}.modes.{mode}")).collect();
        let later_foes = encounter.scenario["then"].as_array().into_iter().flatten().map(|later| &later["foes"]);
        let sides = encounter.scenario["sides"].as_array().into_iter().flatten().chain(later_foes);
        for group in sides.filter_map(|side| side["fighters"].as_array()).flatten().filter_map(Value::as_object) {
            let base = group.get("base").and_then(Value::as_str);
            named.extend(base.map(|key| item_of(ruleset, FIGHTERS, key)));
            for fields in spec.kind(FIGHTERS).map(|kind| &kind.fields).into_iter().chain([&spec.placement_fields]) {
                named.extend(EntryId::named_by(fields, group).iter().map(|id| item_of(ruleset, &id.kind, &id.key)));
            }
            let stats = group.get(CUSTOM_STATS).and_then(Value::as_object).into_iter().flatten();
            named.extend(stats.map(|(key, _)| format!("{system}.custom_stats.{key}")));
        }
        // An override of part of an entry would quietly become a whole entry of defaults if that were deleted.
        let overridden = |path: String| {
            let layer = path.split('.').fold(&*encounter.scenario, |layer, key| &layer[key]);
            let keys = layer.as_object().into_iter().flatten().map(|(key, _)| crate::engine::names::normalize(key));
            keys.map(move |key| format!("{system}.{path}.{key}"))
        };
        let kinds = spec.library.iter().map(|kind| format!("library.{}", kind.key));
        named.extend(kinds.chain(["modes", "house_rules"].map(String::from)).flat_map(overridden));
        named.extend(ruleset.own_game().map(|_| format!("{GAMES}.{system}")));
        named.sort();
        named.dedup();
        named
    }

    fn library_entry<'a>(&self, item: &'a str) -> Option<(&Ruleset, &'a str, &'a str)> {
        let (ruleset, path) = self.locate(item)?;
        let (kind, key) = path.strip_prefix("library.")?.split_once('.')?;
        Some((ruleset, kind, key))
    }
}

/// The item that is a library entry.
pub fn item_of(ruleset: &Ruleset, kind: &str, key: &str) -> String {
    format!("{}.library.{kind}.{key}", ruleset.spec().key)
}
