//! Writes a scenario back to the file format.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{FORMAT, Group, Rest, Scenario, Side, side_in};
use crate::engine::rulebook::{ABILITIES, Checker, FIGHTERS, Field, Record, source_in};
use crate::engine::ruleset::{Difference, EntryId, GAME, WrittenRule, edits};
use crate::engine::{Problems, Ruleset, Rulesets};

impl Scenario {
    /// The scenario with every rule and library entry that it uses, so that it runs the same anywhere.
    pub fn standalone(&self) -> Value {
        self.standalone_for([])
    }

    /// The same with the entries and modes that these variants of it use too, as this scenario has them.
    pub fn standalone_for<'a>(&'a self, variants: impl IntoIterator<Item = &'a Self>) -> Value {
        let mut json = json!({"format": FORMAT, "standalone": true});
        extend(&mut json, self.encounter());
        extend(&mut json, self.rules_used_with(variants).to_json());
        extend(&mut json, present(json!({GAME: self.ruleset.own_game()})));
        json
    }

    /// The standalone scenario without its name, its notes, and how it is run.
    pub fn fight(&self) -> Value {
        let (name, notes) = Default::default();
        Self { name, notes, trials: None, precision: None, seed: None, ..self.clone() }.standalone()
    }

    pub fn is_same_fight(&self, other: &Self) -> bool {
        let line_up =
            |it: &Self| it.groups().map(|(id, group)| (id, group.count, group.base.clone())).collect::<Vec<_>>();
        line_up(self) == line_up(other) && self.fight() == other.fight()
    }

    /// The shortest JSON that gives this same scenario when it is read over `rulesets`.
    pub fn relative_to(&self, rulesets: &Rulesets) -> Value {
        let mut json = self.encounter();
        extend(&mut json, self.layer_over(self.counterpart(rulesets)));
        if rulesets.counterpart(&self.ruleset).is_none() {
            json[GAME] = json!(self.ruleset.own_game());
        }
        json
    }

    /// Where this scenario's rules and the library entries that it uses differ from those of `rulesets`.
    pub fn overrides(&self, rulesets: &Rulesets) -> Vec<Difference> {
        let base = self.counterpart(rulesets);
        if rulesets.counterpart(&self.ruleset).is_none() {
            let text = format!("{}: it carries its own file and library of this game", base.spec().title);
            return vec![Difference {
                path: GAME.to_owned(),
                before: Value::Null,
                after: json!(base.own_game()),
                text,
            }];
        }
        self.adopted_into(base).map(|adopted| base.differences(&adopted)).unwrap_or_default()
    }

    /// `base` with this scenario's [overrides](Self::overrides) made its own.
    pub fn adopted_into(&self, base: &Ruleset) -> Result<Ruleset, Problems> {
        base.with_layer(&self.layer_over(base))
    }

    /// The library entries that it uses, each once.
    pub fn entries_used(&self) -> Vec<EntryId> {
        let fields = self.ruleset.spec().group_fields();
        let mut used = IndexSet::new();
        for (_, group) in self.all_groups() {
            let base = group.base.iter().map(|key| EntryId { kind: FIGHTERS.to_owned(), key: key.clone() });
            let of_base = self.base_of(group).into_iter().flat_map(|base| EntryId::named_by(&fields, base));
            used.extend(base.chain(of_base).chain(EntryId::named_by(&fields, &group.values)));
        }
        used.extend(self.ruleset.needs_of_house_rules().flat_map(|(_, needs)| needs).cloned());
        self.ruleset.with_all_they_need(used)
    }

    /// The keys of the abilities that its fighters and their gear have.
    pub fn abilities_carried(&self) -> IndexSet<String> {
        let (spec, fields) = (self.ruleset.spec(), self.ruleset.spec().group_fields());
        let own: Vec<EntryId> = self.groups().flat_map(|(_, it)| EntryId::named_by(&fields, &it.values)).collect();
        let gear = own.iter().filter_map(|id| spec.kind(&id.kind).zip(self.ruleset.library(&id.kind).get(&id.key)));
        let of_gear: Vec<EntryId> = gear.flat_map(|(kind, it)| EntryId::named_by(&kind.fields, it)).collect();
        own.into_iter().chain(of_gear).filter(|id| id.kind == ABILITIES).map(|id| id.key).collect()
    }

    /// Its house rules and the abilities that it uses, each with its record and with whose it is.
    pub fn written_rules(&self) -> Vec<(WrittenRule, &Record, &'static str)> {
        let house_rules = self.ruleset.house_rules().keys().cloned().map(WrittenRule::HouseRule);
        let abilities = self.entries_used().into_iter().filter(|id| id.kind == ABILITIES);
        let described = |rule: WrittenRule| {
            let record = rule.record_in(&self.ruleset)?;
            let origin = match (&rule, rule.record_in(self.ruleset.built_in())) {
                (WrittenRule::HouseRule(_), _) => "House rule",
                (_, Some(shipped)) if source_in(shipped) == source_in(record) => "Our ability",
                _ => "Your ability",
            };
            Some((rule, record, origin))
        };
        house_rules.chain(abilities.map(|id| WrittenRule::Ability(id.key))).filter_map(described).collect()
    }

    /// The same fight, which no longer keeps a whole library in memory.
    pub fn without_unused_entries(self) -> Self {
        Self { ruleset: self.rules_used(), ..self }
    }

    /// Every value in force, at the path that a change to it has.
    pub fn spelled_out(&self) -> Value {
        let mut json = self.standalone();
        json["field"] = json!(self.field);
        for (index, encounter) in self.then.iter().enumerate() {
            extend(&mut json["then"][index], json!({"rest": encounter.rest, "field": encounter.field}));
        }
        for (index, side) in self.all_sides().enumerate() {
            extend(side_in(&mut json, index), json!(side.settings));
        }
        for (id, group) in self.all_groups() {
            let place = &mut side_in(&mut json, id.side)["fighters"][id.index];
            extend(place, json!(group.values));
            place["count"] = json!(group.count);
        }
        json
    }

    /// The rules that it starts from when it is read over `rulesets`.
    pub fn counterpart<'a>(&'a self, rulesets: &'a Rulesets) -> &'a Ruleset {
        rulesets.counterpart(&self.ruleset).unwrap_or(self.ruleset.built_in())
    }

    fn rules_used(&self) -> Ruleset {
        self.rules_used_with([])
    }

    fn rules_used_with<'a>(&'a self, variants: impl IntoIterator<Item = &'a Self>) -> Ruleset {
        let (mut used, mut modes) = (IndexSet::new(), IndexSet::new());
        for scenario in [self].into_iter().chain(variants) {
            used.extend(scenario.entries_used());
            modes.extend(scenario.mode.as_deref());
        }
        // A variant may have edited an entry so that it no longer names what it names here.
        self.ruleset.narrowed(&self.ruleset.with_all_they_need(used), &Vec::from_iter(modes))
    }

    fn layer_over(&self, base: &Ruleset) -> Value {
        let mut layer = self.rules_used().additions_over(base);
        for (key, house_rule) in base.house_rules() {
            if house_rule["enabled"] == true && !self.ruleset.house_rules().contains_key(key) {
                layer["house_rules"][key] = json!(false);
            }
        }
        layer
    }

    fn base_of(&self, group: &Group) -> Option<&Record> {
        self.ruleset.library(FIGHTERS).get(group.base.as_ref()?).map(|entry| &**entry)
    }

    /// The members of `values` that are not what `base` or the defaults give.
    fn beyond(&self, fields: &[Field], base: Option<&Record>, values: &Record) -> Value {
        let mut checker = Checker { ruleset: &self.ruleset, problems: &mut Problems::default() };
        json!(edits(values, &checker.record(fields, base, &Value::Null, "")))
    }

    /// All but the ruleset.
    fn encounter(&self) -> Value {
        let spec = self.ruleset.spec();
        let fields = spec.group_fields();
        let is_mixed = self.has_a_mixed_side();
        let side = |side: &Side| {
            let groups = side.groups.iter().map(|group| {
                let mut json = present(json!({"base": group.base, "count": (group.count > 1).then_some(group.count)}));
                extend(&mut json, self.beyond(&fields, self.base_of(group), &group.values));
                json
            });
            let mut json = present(json!({"name": side.given_name}));
            extend(&mut json, self.beyond(&spec.side_fields, None, &side.settings));
            if side.names_targeting && is_mixed {
                json["targeting"] = json!(side.targeting());
            }
            json["fighters"] = groups.collect();
            json
        };
        let ground = |field: &Record| self.beyond(&spec.ground_fields, None, field);
        let then = self.then.iter().map(|it| {
            let rest = Some(it.rest).filter(|&rest| rest != Rest::None);
            present(json!({"rest": rest, "foes": side(&it.foes), "field": ground(&it.field)}))
        });
        present(json!({
            "name": self.name,
            "notes": self.notes,
            "system": spec.key,
            "mode": self.mode,
            "sides": self.sides.each_ref().map(side),
            "field": ground(&self.field),
            "then": self.is_a_day().then(|| then.collect::<Value>()),
            "max_rounds": self.max_rounds,
            "trials": self.trials,
            "precision": self.precision,
            "seed": self.seed,
        }))
    }
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(members), Value::Object(more)) = (object, more) {
        members.extend(more);
    }
}

/// An object without its null and empty members.
fn present(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null() && *value != json!("") && *value != json!({}));
    }
    object
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Simulation;

    fn workspace(layer: &Value) -> Rulesets {
        let built_in = Rulesets::built_in();
        built_in.with(&built_in.first().with_layer(layer).unwrap())
    }

    #[test]
    fn an_exported_scenario_runs_the_same_in_any_workspace() {
        let home = workspace(&json!({
            "custom_stats": {"grit": {}},
            "formulas": {"toughness": "end + protection + grit"},
            "library": {"weapons": {"shamshir": {"damage": 6}}, "fighters": {"kaveh": {"custom": {"grit": 2}}}},
        }));
        let away = workspace(&json!({
            "rules": {"core": {"attack_tn": 14}},
            "house_rules": {"fury": {"amount": 5}},
            "library": {"weapons": {"axe": {"damage": 9}}},
        }));
        let duel = json!({"sides": [
            {"fighters": [{"base": "kaveh", "weapon": "shamshir"}]},
            {"fighters": [{"base": "roshan", "armor": null}]},
        ]});
        let original = Simulation::read(&duel, &home).unwrap();
        let exported = Simulation::read(&original.scenario().standalone(), &away).unwrap();
        let loaded = Simulation::read(&exported.scenario().relative_to(&away), &away).unwrap();
        assert_eq!(exported.result_of(1, 500), original.result_of(1, 500));
        assert_eq!(loaded.result_of(1, 500), original.result_of(1, 500));
        assert!(original.scenario().overrides(&home).is_empty());
        assert!(loaded.scenario().overrides(&away).iter().any(|it| it.text == "Fury: on -> off"));
    }
}
