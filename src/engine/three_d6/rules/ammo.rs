use super::prelude::*;
use crate::engine::three_d6::fight::{SIDEARM, WEAPON};

pub fn rule() -> Rule {
    let text = "A fighter out of ammunition retreats. Ours: each shot spends one, and it stays if it has a sidearm or a \
                spell to fight with and lacks the tactic retreat. It has fled once past its side's edge, or with zones off at \
                the end of the next round. A side that has all fled has lost.";
    Rule::new("ammo", "Ammunition and retreat", RANGED, Origin::Published, text).era(era::RANGED)
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    pub fn spend_ammo(&mut self, who: Who) {
        if self.plan.rules.ammo.is_some() {
            self.count(who, Counter::AmmoSpent);
            let gun = self.extras[who].gun();
            gun.ammo = gun.ammo.saturating_sub(1);
        }
    }

    #[inline(always)]
    pub fn retreat_if_empty(&mut self, who: Who) {
        if self.usable(who, WEAPON).is_some() || self.is(who, Status::Retreating) {
            return;
        }
        let extra = &self.extras[who];
        let casts = self.has_spells_left(who) && extra.troop.spells.iter().any(|known| known.spell.is_hostile());
        let by_choice = casts || self.usable(who, SIDEARM).is_some();
        if !by_choice || self.extras[who].troop.tactics.include(Tactic::Retreat) {
            let reason = if by_choice { "(tactic: retreat)" } else { "with nothing else to fight with" };
            self.set(who, Status::Retreating, true);
            self.count(who, Counter::Retreats);
            self.tell(
                who,
                Tone::Plain,
                format_args!("{} is out of ammunition, and retreats {reason}.", self.plan.name(who)),
            );
        }
    }

    /// With zones on they have to walk instead.
    pub fn let_the_retreating_escape(&mut self) {
        if self.plan.rules.zones.is_none() && !self.is_decided() {
            self.everyone(|fight, who| {
                if fight.is(who, Status::Retreating) {
                    fight.tell(who, Tone::Loss, format_args!("{} gets away.", fight.plan.name(who)));
                    fight.flee(who);
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn last_arrow(more: &serde_json::Value) -> Scene {
        scene(with(with(archer(), &json!({"ammo": 1})), more), dummy())
    }

    #[test]
    fn an_empty_fighter_retreats_and_has_fled_past_its_edge() {
        let retreat = last_arrow(&json!({})).apart(2).set("field.depth", 1);
        assert_eq!(retreat.rounds(2).play("3").status(0), Standing);
        let played = retreat.rounds(3).play("3");
        assert_eq!((played.status(0), played.0.ending), (Fled, crate::engine::Ending::Second));
    }

    #[test]
    fn with_zones_off_it_gets_away_at_the_end_of_the_next_round() {
        assert_eq!([1, 2].map(|rounds| last_arrow(&json!({})).rounds(rounds).play("3").status(0)), [Standing, Fled]);
    }

    #[test]
    fn it_draws_a_sidearm_unless_told_to_retreat() {
        let armed = last_arrow(&json!({"sidearm": "dagger"})).apart(1).rounds(2);
        assert_eq!(armed.play("3 | 3").times("attacks B (Dagger)"), 1);
        assert_eq!(armed.set("sides[0].tactics", "retreat").play("3").positions(), [-1, 1]);
    }

    #[test]
    fn javelins_are_three_and_with_the_rule_off_they_never_run_out() {
        let thrower = scene(json!({"weapon": "javelin"}), dummy()).apart(1).rounds(4);
        assert_eq!(thrower.play("3 3 3").times("retreats with nothing"), 1);
        assert_eq!(thrower.set("rules.ammo", false).play("3 3 3 3").times("retreats"), 0);
    }

    #[test]
    fn starting_with_none_gets_a_warning() {
        assert_eq!(last_arrow(&json!({"ammo": 0})).apart(2).warnings(), ["no_ammunition"]);
    }

    #[test]
    fn a_swordsmans_ammunition_is_for_his_sidearm() {
        let one_javelin =
            scene(json!({"weapon": "sword", "sidearm": "javelin", "ammo": 1, "tactics": "hold"}), dummy());
        assert_eq!(one_javelin.apart(1).rounds(3).play("3").times("shoots"), 1);
    }
}
