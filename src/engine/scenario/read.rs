//! Reads the scenario file format, finding every fault.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    Encounter, FORMAT, Group, MOST_ENCOUNTERS, MOST_FIGHTERS_A_SIDE, MOST_GROUPS_A_SIDE, MOST_ROUNDS, MOST_TRIALS,
    Rest, Scenario, Side, other_files, text_of,
};
use crate::engine::names::{self, listed};
use crate::engine::rulebook::{Checker, FIGHTERS, Field, entries};
use crate::engine::ruleset::{GAME, SECTIONS};
use crate::engine::{Problems, Record, Ruleset, Rulesets, as_typed, join_path};

/// The top-level keys that are not among the [`run_fields`] or a ruleset's sections.
const OTHER_KEYS: [&str; 7] = ["system", GAME, "mode", "sides", "field", "then", "seed"];

type Members<'a> = IndexMap<String, &'a Value>;

/// The plain top-level settings of a scenario, which are the same in every system.
pub fn run_fields() -> Vec<Field> {
    vec![
        Field::int("format", "Format", 1..=i64::from(i32::MAX), FORMAT).descriptive(),
        Field::text("name", "Name", 120),
        Field::notes(),
        Field::bool("standalone", "Standalone", false)
            .descriptive()
            .help("Start from the built-in rules and library, not the workspace's."),
        Field::int("max_rounds", "Round limit", 1..=i64::from(MOST_ROUNDS), 100)
            .help("A fight still undecided after this many rounds is a timeout."),
        Field::int("trials", "Fights", 1..=MOST_TRIALS as i64, 1).optional().descriptive(),
        Field::decimal("precision", "Precision", 0.01..=50.0, 1.0)
            .optional()
            .descriptive()
            .help("Run until the win rates are known to within this many percentage points."),
    ]
}

pub(super) fn count_field() -> Field {
    Field::int("count", "Count", 1..=i64::from(MOST_FIGHTERS_A_SIDE), 1)
}

impl Scenario {
    /// Reads a scenario over the rules in force. Faults that need a plan, such as a formula that divides by zero for
    /// one fighter, are found by [`Simulation::new`](crate::engine::Simulation::new).
    pub fn read(json: &Value, rulesets: &Rulesets) -> Result<Self, Problems> {
        if !json.is_object() {
            return Err(Problems::one("", "A scenario is a JSON object, like {\"sides\": [{…}, {…}]}."));
        }
        if let Some(message) = other_files::what_it_is(json) {
            return Err(Problems::one("", message));
        }
        let mut problems = Problems::default();
        let given = entries(json, "", &mut problems);
        let member = |key: &str| given.get(key).copied().unwrap_or(&Value::Null);
        let inherited = &*inherited_rules(&given, rulesets)?;
        let others = [OTHER_KEYS.as_slice(), &SECTIONS].concat();
        let run =
            Checker { ruleset: inherited, problems: &mut problems }.members(&run_fields(), None, &given, &others, "");
        if run["format"] != FORMAT {
            return Err(Problems::one("format", "A newer release wrote this scenario. Update Combat Analyzer."));
        }
        let inherited = if run["standalone"] == true { &inherited.reset() } else { inherited };
        let has_rules = SECTIONS.iter().any(|&section| given.contains_key(section));
        let ruleset = if has_rules { inherited.with_sections(&given, &mut problems) } else { inherited.clone() };

        let mode = read_mode(&ruleset, member("mode"), &mut problems);
        let mut checker = Checker { ruleset: &ruleset, problems: &mut problems };
        let sides = read_sides(&mut checker, member("sides"));
        let field = read_ground(&mut checker, member("field"), sides.as_ref().map(<[Side; 2]>::each_ref), "field");
        let then = read_later_encounters(&mut checker, member("then"), sides.as_ref().map(|[party, _]| party));
        let seed = read_seed(member("seed"), &mut problems);
        let Some(sides) = sides else { return Err(problems) };
        let scenario = Self {
            name: text_of(&run["name"]),
            notes: text_of(&run["notes"]),
            ruleset,
            mode,
            sides,
            field,
            then,
            roster_names: Vec::new(),
            max_rounds: run["max_rounds"].as_u64().map_or(MOST_ROUNDS, |rounds| rounds as u16),
            trials: run["trials"].as_u64(),
            precision: run["precision"].as_f64(),
            seed,
        };
        scenario.check_objectives(&mut problems);
        problems.or(scenario)
    }
}

impl Scenario {
    /// The rules in force, with whatever is sound in a scenario's own. It is for showing, and may not be playable.
    pub fn sound_rules(json: &Value, rulesets: &Rulesets) -> Result<Ruleset, Problems> {
        Ok(inherited_rules(&entries(json, "", &mut Problems::default()), rulesets)?.with_sound_parts(json))
    }
}

/// A scenario that carries a game gets a library from `rulesets` only if they have that very file.
fn inherited_rules<'a>(given: &Members<'_>, rulesets: &'a Rulesets) -> Result<Cow<'a, Ruleset>, Problems> {
    let [system, game] = ["system", GAME].map(|key| given.get(key).copied().filter(|value| !value.is_null()));
    let ruleset = match (system, game) {
        (None, None) => Cow::Borrowed(rulesets.first()),
        (Some(key), None) => Cow::Borrowed(rulesets.get(&as_typed(key)).map_err(|it| Problems::one("system", it))?),
        (_, Some(Value::String(source))) => match rulesets.iter().find(|it| it.own_game() == Some(source)) {
            Some(in_force) => Cow::Borrowed(in_force),
            None => Cow::Owned(Ruleset::of_game(source, GAME)?),
        },
        (_, Some(_)) => return Err(Problems::one(GAME, "Give the text of a game's file, or leave this out.")),
    };
    match system.map(as_typed).filter(|key| names::normalize(key) != ruleset.spec().key) {
        None => Ok(ruleset),
        Some(other) => {
            let [other, key] = [&other, &ruleset.spec().key].map(|key| names::quoted(key));
            Err(Problems::one("system", format!("This is {other}, but the game's file is for {key}. Make them agree.")))
        }
    }
}

fn read_mode(ruleset: &Ruleset, given: &Value, problems: &mut Problems) -> Option<String> {
    let name = if given.is_null() { ruleset.spec().default_mode?.to_owned() } else { as_typed(given) };
    let found = ruleset.find_mode(&name).map(str::to_owned);
    if found.is_none() {
        problems.add("mode", names::unknown("mode", &name, ruleset.modes().keys().map(String::as_str)));
    }
    found
}

fn read_seed(given: &Value, problems: &mut Problems) -> Option<u64> {
    let text = as_typed(given);
    if given.is_null() || text.trim().is_empty() {
        return None;
    }
    let seed = text.trim().strip_suffix(".0").unwrap_or(text.trim()).parse().ok();
    if seed.is_none() {
        problems.add("seed", format!("Enter a whole number from 0 to {}, or leave it out.", u64::MAX));
    }
    seed
}

fn read_ground(checker: &mut Checker<'_>, json: &Value, sides: Option<[&Side; 2]>, path: &str) -> Record {
    let fields = &checker.ruleset.spec().ground_fields;
    let keys = [Value::from("first"), Value::from("second")];
    let mut given = entries(json, path, checker.problems);
    for field in fields.iter().filter(|field| field.is_side()) {
        let Some(value) = given.get_mut(&field.key).filter(|value| !keys.contains(value)) else { continue };
        let is_named =
            |side: &Side| value.as_str().is_some_and(|name| names::normalize(name) == names::normalize(&side.name));
        if let Some(side) = sides.and_then(|sides| sides.into_iter().position(is_named)) {
            *value = &keys[side];
        }
    }
    checker.members(fields, None, &given, &[], path)
}

fn read_later_encounters(checker: &mut Checker<'_>, given: &Value, party: Option<&Side>) -> Vec<Encounter> {
    let listed = match given {
        Value::Null => return Vec::new(),
        Value::Array(listed) if listed.len() < MOST_ENCOUNTERS => listed,
        _ => {
            let most = MOST_ENCOUNTERS - 1;
            let example = r#"{"rest": "short", "foes": {"fighters": […]}}"#;
            checker.problems.add("then", format!("Give a list of up to {most} later encounters, each like {example}."));
            return Vec::new();
        }
    };
    let group_fields = checker.ruleset.spec().group_fields();
    let read = |(index, json)| {
        let path = format!("then[{index}]");
        let given = entries(json, &path, checker.problems);
        let member = |key: &str| given.get(key).copied().unwrap_or(&Value::Null);
        let rested = checker.members(&[Rest::field()], None, &given, &["foes", "field"], &path)["rest"] == "short";
        let mut foes = read_side(checker, &group_fields, member("foes"), &join_path(&path, "foes"));
        if party.is_some_and(|party| party.name == foes.name) {
            foes.name.push_str(" (2)");
        }
        let sides = party.map(|party| [party, &foes]);
        let field = read_ground(checker, member("field"), sides, &join_path(&path, "field"));
        Encounter { rest: if rested { Rest::Short } else { Rest::None }, foes, field }
    };
    listed.iter().enumerate().map(read).collect()
}

fn read_sides(checker: &mut Checker<'_>, given: &Value) -> Option<[Side; 2]> {
    let Some([first, second]) = given.as_array().map(Vec::as_slice) else {
        checker.problems.add("sides", "Give a list of exactly two sides, each like {\"fighters\": [{\"base\": …}]}.");
        return None;
    };
    let fields = checker.ruleset.spec().group_fields();
    let mut sides = [read_side(checker, &fields, first, "sides[0]"), read_side(checker, &fields, second, "sides[1]")];
    if sides[0].name == sides[1].name {
        sides[0].name.push_str(" (1)");
        sides[1].name.push_str(" (2)");
    }
    Some(sides)
}

fn read_side(checker: &mut Checker<'_>, group_fields: &[Field], json: &Value, path: &str) -> Side {
    let given = entries(json, path, checker.problems);
    let settings = checker.members(&checker.ruleset.spec().side_fields, None, &given, &["name", "fighters"], path);
    let given_name = given.get("name").and_then(|name| checker.value(&Field::name(), name, &join_path(path, "name")));
    let given_name = given_name.as_ref().map(text_of).unwrap_or_default();

    let path = join_path(path, "fighters");
    let listed_groups = given.get("fighters").and_then(|groups| groups.as_array()).map_or(&[][..], Vec::as_slice);
    if listed_groups.is_empty() {
        checker.problems.add(&path, "This side has nobody. Give it a list of one fighter or more.");
    }
    let read = |(index, group)| {
        let path = format!("{path}[{index}]");
        let members = entries(group, &path, checker.problems);
        read_group(checker, group_fields, &members, &path)
    };
    let groups: Vec<Group> = listed_groups.iter().take(MOST_GROUPS_A_SIDE + 1).enumerate().map(read).collect();
    let name = if given_name.is_empty() { name_for(&groups) } else { given_name.clone() };
    let names_targeting = given.get("targeting").is_some_and(|targeting| !targeting.is_null());
    let side = Side { name, given_name, names_targeting, settings, groups };
    if side.head_count() > MOST_FIGHTERS_A_SIDE {
        checker
            .problems
            .add(path, format!("A side can have at most {MOST_FIGHTERS_A_SIDE} fighters. Lower the counts."));
    }
    side
}

fn read_group(checker: &mut Checker<'_>, fields: &[Field], given: &Members<'_>, path: &str) -> Group {
    let mut read = |field: Field| {
        let (value, blank) = (given.get(&field.key)?, Value::from(""));
        // A script writes null for a number that it failed to work out, and 1 would look right.
        let value = if value.is_null() && !field.optional { &blank } else { *value };
        checker.value(&field, value, &join_path(path, &field.key))
    };
    let base = read(Field::reference("base", "Base", FIGHTERS)).and_then(|key| Some(key.as_str()?.to_owned()));
    let count = read(count_field()).and_then(|count| count.as_u64()).unwrap_or(1) as u32;
    let entry = base.as_ref().and_then(|key| checker.ruleset.library(FIGHTERS).get(key));
    let values = checker.members(fields, entry.map(|entry| &**entry), given, &["base", "count"], path);
    Group { base, count, values: Arc::new(values) }
}

fn name_for(groups: &[Group]) -> String {
    let labels: Vec<String> = groups.iter().map(Group::label).collect();
    match labels.as_slice() {
        [first, _, _, ..] => format!("{first} and allies"),
        few => listed(few),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::Change;
    use crate::engine::scenario::apply_changes;

    fn read(json: &Value) -> Result<Scenario, Problems> {
        Scenario::read(json, &Rulesets::built_in())
    }

    fn against_a_bandit(fighter: &Value) -> Value {
        json!({"sides": [{"fighters": [fighter]}, {"fighters": [{"base": "bandit"}]}]})
    }

    #[test]
    fn every_faulty_field_is_named_at_once() {
        let faulty = json!({
            "mode": "standrd", "trials": 0, "seed": -1, "rules": {"gangup": true}, "field": {"terrain": ["narow"]},
            "sides": [{"fighters": [{"base": "kavhe", "count": 2.5, "strr": 1}]}, {"fighters": []}],
        });
        let problems = read(&faulty).err().unwrap();
        let paths: Vec<&str> = problems.iter().map(|problem| problem.path.as_str()).collect();
        let fighter = ["base", "count", "strr"].map(|key| format!("sides[0].fighters[0].{key}"));
        let expected = ["trials", "rules.gangup", "mode", &fighter[0], &fighter[1], &fighter[2], "sides[1].fighters"];
        assert_eq!(paths, [&expected[..], &["field.terrain", "seed"]].concat());
        for nearest in ["standard", "gang_up", "narrow", "kaveh", "str"] {
            assert!(problems.to_string().contains(&format!("Did you mean \"{nearest}\"?")), "{problems}");
        }
    }

    #[test]
    fn a_count_is_a_whole_number_however_it_is_typed() {
        let count = |count: Value| read(&against_a_bandit(&json!({"count": count}))).map(|it| it.sides[0].head_count());
        for typed in [json!(" 3 "), json!("+3"), json!(3.0)] {
            assert_eq!(count(typed), Ok(3));
        }
        for faulty in [json!(2.5), json!(0), json!(-1), json!(""), json!(null), json!(251), json!("NaN")] {
            assert!(count(faulty).unwrap_err().to_string().contains("count: Enter a whole number from 1 to 250"));
        }
    }

    #[test]
    fn null_removes_gear_and_the_grade_stays_with_the_fighter() {
        let kaveh = json!({"Base": "KAVEH", "armor": null, "weapon": "Short Sword"});
        let values = read(&against_a_bandit(&kaveh)).unwrap().sides[0].groups[0].values.clone();
        assert_eq!(
            [&values["armor"], &values["weapon"], &values["grade"]],
            [&json!(null), &json!("short_sword"), &json!("good")]
        );
    }

    #[test]
    fn changes_reach_fighters_and_inherited_lists() {
        let changes = [Change::new("sides.1.fighters.0.count", 4), Change::new("rules.core.levels[0].boxes", 1)];
        let changed = apply_changes(&against_a_bandit(&json!({})), &changes, &Rulesets::built_in()).unwrap();
        let scenario = read(&changed).unwrap();
        assert_eq!(scenario.side_names(), ["Fighter", "Bandit ×4"]);
        assert_eq!(scenario.ruleset.rules()["core"]["levels"][2]["name"], "critical");
    }

    #[test]
    fn a_result_is_called_one() {
        let result = json!(crate::engine::Simulation::built_in(&against_a_bandit(&json!({}))).result_of(1, 5));
        let problems = read(&result).err().unwrap();
        assert_eq!(problems.iter().count(), 1);
        assert!(problems.to_string().starts_with("This is the result of a run, not a scenario."), "{problems}");
    }

    #[test]
    fn a_deleted_entry_is_called_deleted_and_no_other_is_offered() {
        let built_in = Rulesets::built_in();
        let without = built_in.first().with_layer(&json!({"library": {"weapons": {"recurve_bow": null}}})).unwrap();
        let fault = |weapon| {
            let scenario = against_a_bandit(&json!({"weapon": weapon}));
            Scenario::read(&scenario, &built_in.with(&without)).err().unwrap().to_string()
        };
        assert!(fault("Recurve bow").contains("The weapon \"Recurve bow\" was deleted"), "{}", fault("Recurve bow"));
        assert!(fault("Dane axe").contains("If it was deleted") && !fault("Dane axe").contains("Did you mean"));
    }

    #[test]
    fn a_name_that_reverses_the_writing_is_closed_once() {
        let name = format!("\u{202e}{}", "a".repeat(79));
        let scenario = read(&against_a_bandit(&json!({"name": name}))).unwrap();
        assert_eq!(scenario.sides[0].name, name + "\u{202c}");
        assert_eq!(read(&scenario.standalone()).unwrap().standalone(), scenario.standalone());
    }
}
