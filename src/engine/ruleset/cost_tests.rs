//! Reading a layer costs no more than its size asks. Allocations stand for the work, as they do not vary.

use serde_json::{Value, json};

use super::{Ruleset, Rulesets};

fn numbered(prefix: &str, count: usize, value: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|number| (format!("{prefix}{number}"), value(number))).collect()
}

/// Each fighter calls its weapon by a name that is not its key.
fn armory(count: usize) -> Value {
    json!({"library": {
        "weapons": numbered("w", count, |number| json!({"name": format!("Blade {number}")})),
        "fighters": numbered("f", count, |number| json!({"weapon": format!("Blade {number}")})),
    }})
}

fn built_in() -> Ruleset {
    Rulesets::built_in().first().clone()
}

fn allocations(base: &Ruleset, layer: &Value) -> u64 {
    allocation_counter::measure(|| drop(base.with_layer(layer))).count_total
}

#[test]
fn ten_times_the_entries_cost_at_most_twelve_times_as_much_to_add_or_delete() {
    let [few, many] = [100, 1000].map(|count| {
        let full = built_in().with_layer(&armory(count)).unwrap();
        let without_weapons = json!({"library": {"weapons": numbered("w", count, |_| Value::Null)}});
        let mut without_either = without_weapons.clone();
        without_either["library"]["fighters"] = numbered("f", count / 2, |_| Value::Null);
        [
            allocations(&built_in(), &armory(count)),
            allocations(&full, &without_weapons),
            allocations(&full, &without_either),
        ]
    });
    assert!(few.iter().zip(many).all(|(few, many)| many <= 12 * few), "{few:?}, and then {many:?}");
}

#[test]
fn unknown_names_cost_no_more_in_a_large_library_and_still_get_the_nearest() {
    let [small, large] = [300, 3000].map(|count| {
        let ruleset = built_in().with_layer(&armory(count)).unwrap();
        assert!(ruleset.unknown_entry("weapons", "gretsword").contains("Did you mean \"greatsword\"?"));
        allocation_counter::measure(|| drop(ruleset.unknown_entry("weapons", "w_73"))).count_total
    });
    assert!(large <= 2 * small, "{small}, and then {large}");
}

#[test]
fn faults_past_those_that_are_listed_are_not_worded() {
    // These differ only past the length that a message quotes, so they never fill the list.
    let alike = "x".repeat(70);
    let layers: [fn(Value) -> Value; 4] = [
        |unknown| unknown,
        |unknown| json!({"rules": unknown}),
        |unknown| json!({"house_rules": unknown}),
        |unknown| json!({"library": {"fighters": {"kaveh": unknown}}}),
    ];
    let base = built_in().with_layer(&json!({"house_rules": numbered("h", 10, |_| json!({}))})).unwrap();
    for (layer, prefix) in layers.into_iter().zip([alike.as_str(), "y", &alike, &alike]) {
        let [few, many] = [300, 1300].map(|count| allocations(&base, &layer(numbered(prefix, count, |_| json!(true)))));
        assert!(many - few < 10 * 1000, "{few}, and then {many}");
    }
}
