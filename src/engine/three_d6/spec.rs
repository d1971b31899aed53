//! What the game declares about itself.

use serde::Deserialize;
use serde_json::json;

use super::fight::{FACTS, TESTS};
use super::fighter::{self, MOST_ACTIONS};
use super::ground::{Ground, TERRAINS};
use super::tactics::SideSettings;
use super::{era, formulas, gear, rules};
use crate::engine::rulebook::{HouseRuleVocabulary, RollKind};
use crate::engine::{Field, Spec};

pub const HOUSE_RULES: HouseRuleVocabulary =
    HouseRuleVocabulary { rolls: TESTS, facts: FACTS, traits: gear::TRAITS, terrains: TERRAINS };

pub const ROLL_KINDS: [(&str, &str, bool); 5] = [
    ("attack", "Attack checks", true),
    ("defense", "Defense Saves", true),
    ("damage", "Damage checks", true),
    ("toughness", "Toughness saves", true),
    ("other", "Other rolls", false),
];

/// An action economy.
#[derive(Clone, Debug, Deserialize)]
pub struct Mode {
    pub name: String,
    pub aggregated: bool,
    pub zones_off: Split,
    pub zones_on: Split,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Split {
    #[serde(default)]
    pub moves: u8,
    pub attacks: u8,
    pub defenses: u8,
}

pub fn spec() -> Spec {
    Spec {
        key: "3d6".to_owned(),
        title: "3d6 vs TN".to_owned(),
        summary: "Every roll is 3d6 plus a bonus against a target number (TN). An attack takes up to four: the attack \
                  check, the Defense Save, the damage check and the Toughness save. Wounds mark condition boxes. A \
                  mode gives each fighter so many move, attack and defense actions a round, and both sides act at once."
            .to_owned(),
        credit: "The game is gi7b's 3d6-versus-TN system for the EAS setting. Its author has described the mechanics \
                 but not published the formulas or stat blocks, so the formulas, equipment and fighters here are ours. \
                 The numbers of Kaveh, Roshan, Vahram and the Bandit were fitted to four duels that the author \
                 recorded: that match is a calibration, not a proof."
            .to_owned(),
        harm: "wounds that mark a box or put a foe out".to_owned(),
        eras: era::all(),
        rules: rules::declared(),
        formulas: formulas::fields(),
        variables: formulas::variables(),
        library: std::iter::once(fighter::kind()).chain(gear::kinds()).collect(),
        placement_fields: fighter::placement_fields(&[]),
        side_fields: SideSettings::fields(),
        ground_fields: Ground::fields(),
        mode_fields: mode_fields(),
        default_mode: Some("simple"),
        comparisons: comparisons(),
        house_rule_fields: HOUSE_RULES.fields(),
        custom_stat_fields: Spec::usual_custom_stat_fields(),
        roll_kinds: ROLL_KINDS.map(|(key, label, in_total)| RollKind::new(key, label, in_total)).into(),
    }
    .with_abilities()
}

fn mode_fields() -> Vec<Field> {
    let action = |key, label| Field::int(key, label, 0..=MOST_ACTIONS, 1);
    let (attacks, defenses) = (action("attacks", "Attacks"), action("defenses", "Defenses"));
    vec![
        Field::name(),
        Field::group("zones_off", "With zones off", vec![attacks.clone(), defenses.clone()]),
        Field::group("zones_on", "With zones on", vec![action("moves", "Moves"), attacks, defenses])
            .era(era::GROUND)
            .only_with("zones"),
        Field::bool("aggregated", "Aggregated", true)
            .help("Off: each attack gets its own save, whatever the rules say."),
        Field::notes(),
    ]
}

fn comparisons() -> serde_json::Value {
    let mode = |key: &str, title: &str, ticked: bool| json!({"key": key, "title": title, "ticked": ticked, "changes": [{"path": "mode", "value": key}]});
    let standard_without = |rule: &str, key: &str, title: &str| {
        let changes = json!([{"path": "mode", "value": "standard"}, {"path": format!("rules.{rule}"), "value": false}]);
        json!({"key": key, "title": title, "ticked": false, "changes": changes})
    };
    json!([
        mode("standard", "Standard", true),
        mode("simple", "Simple AE", true),
        mode("complex", "Complex AE", false),
        mode("skirmish", "Skirmish AE", false),
        mode("classic", "Classic", false),
        standard_without("aggregation", "aggregation_off", "Standard, aggregation off"),
        standard_without("superiority", "no_superiority", "Standard, no superiority"),
    ])
}
