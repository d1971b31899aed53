//! The fighters one by one, with names that tell them apart. Identity is the place in the roster, never the name.

use std::collections::{HashMap, HashSet};

use super::{GroupId, Scenario};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    pub side: usize,
    pub group: GroupId,
}

impl Scenario {
    /// Every fighter, the first side first and a day's later foes last. Those who share a name are numbered through all.
    pub fn roster(&self) -> Vec<Member> {
        let mut namesakes: HashMap<&str, u32> = HashMap::new();
        self.all_groups().for_each(|(_, group)| *namesakes.entry(group.name()).or_default() += group.count);
        let mut taken: HashSet<String> = namesakes.keys().map(|&name| name.to_owned()).collect();
        let mut last_number: HashMap<&str, u32> = HashMap::new();
        let mut roster = Vec::new();
        for (id, group) in self.all_groups() {
            for _ in 0..group.count {
                let mut name = group.name().to_owned();
                while namesakes[group.name()] > 1 && !taken.insert(name.clone()) {
                    let number = last_number.entry(group.name()).or_default();
                    *number += 1;
                    name = format!("{} {number}", group.name());
                }
                let name = self.roster_names.get(roster.len()).cloned().unwrap_or(name);
                roster.push(Member { name, side: id.side.min(1), group: id });
            }
        }
        roster
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::{Rulesets, Scenario};

    #[test]
    fn namesakes_are_told_apart_on_either_side() {
        let sides = json!({"sides": [
            {"fighters": [{"base": "bandit", "count": 2}, {"name": "Bandit 2"}]},
            {"fighters": [{"base": "bandit"}, {"base": "kaveh"}]},
        ]});
        let roster = Scenario::read(&sides, &Rulesets::built_in()).unwrap().roster();
        let names: Vec<&str> = roster.iter().map(|member| member.name.as_str()).collect();
        assert_eq!(names, ["Bandit 1", "Bandit 3", "Bandit 2", "Bandit 4", "Kaveh"]);
    }
}
