use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A weapon with a magazine fires that many shots before it must be reloaded. Off, nobody counts: such a \
                weapon never needs reloading.";
    Rule::new("magazines", "Magazines", MODERN, Origin::Proposed, text).era(era::MODERN)
}

#[derive(Deserialize)]
pub struct Params {}

impl Rules {
    pub fn never_runs_dry(&self, weapon: &Weapon) -> bool {
        weapon.magazine > 1 && self.magazines.is_none()
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_weapon_fires_its_whole_magazine_before_reloading() {
        let rifle = scene(json!({"weapon": "bolt_action_rifle", "actions": {"moves": 0}}), dummy()).apart(2).rounds(8);
        assert_eq!(rifle.play("3 3 3 3 3 | | | 3").times("reload"), 2);
        assert_eq!(rifle.set("rules.magazines", false).play("3 3 3 3 3 3 3 3").times("reload"), 0);
    }
}
