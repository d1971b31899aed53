//! The flags of `search`.

use serde_json::{Value, json};

use super::flags;
use crate::cli::Failure;
use crate::engine::Scenario;

const FIGURES: [&str; 6] = ["win_rate", "second_win_rate", "anyone_falls", "rounds", "rolls", "total_rolls"];

#[derive(clap::Args)]
pub struct Flags {
    /// What to search for [default: what the other flags are for, or else build]
    #[arg(long, value_parser = ["build", "encounter", "targets", "custom"])]
    question: Option<String>,
    /// A setting that it may change, its values as in a sweep, and the cost of a step or of each value
    #[arg(long, value_name = "PATH[=VALUES][@COSTS]", value_parser = knob)]
    vary: Vec<Value>,
    /// The most that the settings may cost; a build's points; an encounter's most foes
    #[arg(long, visible_alias = "points", value_name = "N")]
    budget: Option<u32>,
    /// Only try what costs the whole budget
    #[arg(long)]
    spend_all: bool,
    /// The figure to make as high as it can
    #[arg(long, value_name = "FIGURE", value_parser = FIGURES, conflicts_with = "minimize")]
    maximize: Option<String>,
    /// The figure to make as low as it can
    #[arg(long, value_name = "FIGURE", value_parser = FIGURES)]
    minimize: Option<String>,
    /// What must hold, such as win_rate=75% (about), rounds=3..5 or anyone_falls=..30%
    #[arg(long, value_name = "FIGURE=RANGE", value_parser = requirement)]
    require: Vec<Value>,
    /// Whose build: a name in the scenario, or SIDE.LINE counted from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    fighter: Option<String>,
    /// The stats of a build [default: those that change this fight]
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    stats: Vec<String>,
    /// Add a build's points to the stats as they are
    #[arg(long)]
    on_top: bool,
    /// The library fighters of an encounter [default: the adversaries of the fight's eras]
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    foes: Vec<String>,
    /// The most kinds of foe in an encounter [default: 2]
    #[arg(long, value_name = "N")]
    kinds: Option<usize>,
    /// The targets to meet, of the snapshot or built in [default: all of the scenario's game]
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    targets: Vec<String>,
    /// How many answers to confirm and show [default: 3 to 5]
    #[arg(long, value_name = "N")]
    answers: Option<usize>,
    /// The most fights before the finalists play [default: as many as 200 candidates take in full]
    #[arg(long, value_name = "N")]
    most_fights: Option<u64>,
}

impl Flags {
    /// All of the request but its scenario.
    pub fn request(&self, scenario: &Scenario) -> Result<Value, Failure> {
        let fighter =
            self.fighter.as_ref().map(|name| flags::fighter(scenario, "--fighter", name, None)).transpose()?;
        Ok(json!({
            "question": self.question,
            "knobs": self.vary,
            "budget": self.budget,
            "spend_all": self.spend_all,
            "maximize": self.maximize,
            "minimize": self.minimize,
            "require": self.require,
            "fighter": fighter,
            "stats": self.stats,
            "on_top": self.on_top,
            "foes": self.foes,
            "kinds": self.kinds,
            "targets": self.targets,
            "answers": self.answers,
            "most_fights": self.most_fights,
        }))
    }
}

/// A sweep's axis, and then `@COST` or `@COST,COST,…`
fn knob(text: &str) -> Result<Value, String> {
    let Some((axis, costs)) = text.rsplit_once('@') else { return flags::axis(text) };
    let costs: Result<Vec<u32>, _> = costs.split(',').map(|cost| cost.trim().parse()).collect();
    let mut knob = flags::axis(axis)?;
    match costs.map_err(|_| "write costs as whole numbers after the @, such as @2 or @0,1,3")?[..] {
        [cost] => knob["cost"] = json!(cost),
        ref costs => knob["costs"] = json!(costs),
    }
    Ok(knob)
}

/// `FIGURE=ABOUT`, `FIGURE=LEAST..MOST`, `FIGURE=LEAST..` or `FIGURE=..MOST`
fn requirement(text: &str) -> Result<Value, String> {
    let (figure, range) = text.split_once('=').ok_or("write it as FIGURE=RANGE, such as win_rate=70%..80%")?;
    if !FIGURES.contains(&figure.trim()) {
        return Err(format!("the figure is one of {}", FIGURES.join(", ")));
    }
    let scale = if range.contains('%') { 100.0 } else { 1.0 };
    let end = |end: &str| {
        let typed = Some(end.trim().trim_end_matches('%')).filter(|it| !it.is_empty());
        typed.map(|it| flags::number(it).map(|number| number / scale)).transpose()
    };
    Ok(match range.split_once("..") {
        Some((least, most)) => json!({"figure": figure.trim(), "at_least": end(least)?, "at_most": end(most)?}),
        None => json!({"figure": figure.trim(), "about": end(range)?}),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knob_has_one_cost_or_one_for_each_value() {
        assert_eq!(knob("a=0..5@2").unwrap(), json!({"path": "a", "from": 0.0, "to": 5.0, "step": 1.0, "cost": 2}));
        assert_eq!(knob("a=axe,pike@0,3").unwrap(), json!({"path": "a", "values": ["axe", "pike"], "costs": [0, 3]}));
        assert!(knob("a=0..5@-1").is_err());
    }

    #[test]
    fn a_requirement_is_a_value_or_a_range_with_an_end_left_open() {
        assert_eq!(requirement("win_rate=75%").unwrap(), json!({"figure": "win_rate", "about": 0.75}));
        assert_eq!(
            requirement("win_rate=70..80%").unwrap(),
            json!({"figure": "win_rate", "at_least": 0.7, "at_most": 0.8})
        );
        assert_eq!(requirement("rounds=..5").unwrap(), json!({"figure": "rounds", "at_least": null, "at_most": 5.0}));
        assert!(requirement("wins=75%").is_err());
    }
}
