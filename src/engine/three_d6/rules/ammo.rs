use super::prelude::*;
use crate::engine::three_d6::fight::{SIDEARM, WEAPON};

pub fn rule() -> Rule {
    let text = "A fighter out of ammunition retreats. Ours: each shot spends one, and it draws its sidearm instead if \
                it has one and lacks the tactic retreat. It has fled once past its side's edge, or with zones off at \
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
        let by_choice = self.usable(who, SIDEARM).is_some();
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
