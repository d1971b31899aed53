use super::prelude::*;

pub fn rule() -> Rule {
    let text = "On horseback the Maneuver uses the mounted maneuver formula, and gives no advantage or disadvantage. \
                Instead a success into contact is a charge, and a success out of contact allows a parting shot. Off, \
                riders maneuver as if on foot.";
    Rule::new("mounted_maneuver", "Mounted Maneuver", MOUNTED, Origin::Proposed, text).era(era::MOUNTED)
}

#[derive(Deserialize)]
pub struct Params {}

/// Whether its mounted Maneuver succeeded this round.
#[derive(Clone, Copy, Default, Hash)]
pub struct RodeWell(bool);

impl<P: Play> Fight<'_, P> {
    /// None for a fighter who maneuvers as on foot.
    pub fn roll_mounted_maneuver(&mut self, who: Who, tn: i32) -> Option<Verdict> {
        self.plan.rules.mounted_maneuver.as_ref().filter(|_| self.is(who, Status::Mounted))?;
        let check = self.live_check(
            Test::Maneuver,
            who,
            "mounted maneuver",
            Live::MountedManeuver,
            self.fighters[who].profile.mounted_maneuver,
        );
        let verdict = self.roll_against(check, tn);
        self.extras[who].turn.rode_well.0 = verdict.success;
        let (tone, how) = if verdict.success { (Tone::Success, "well") } else { (Tone::Failure, "badly") };
        self.tell(who, tone, format_args!("{} rides {how}.", self.plan.name(who)));
        Some(verdict)
    }

    pub fn finish_mounted_move(&mut self, who: Who) {
        let turn = self.extras[who].turn;
        match (turn.rode_well.0, turn.was_engaged, self.is(who, Status::Engaged)) {
            (true, false, true) if self.extras[who].advance > turn.began_at => self.charge(who),
            (true, true, false) => self.earn_parting_shot(who),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_rider_uses_riding_and_gets_no_advantage_from_it() {
        let rider = scene(json!({"mount": "horse", "riding": 3, "athletics": 1}), dummy())
            .apart(2)
            .set("rules.maneuver", true)
            .set("rules.heroism", false);
        assert_eq!(rider.play("18, 3").bonus("mounted maneuver"), [3]);
        assert_eq!(rider.set("rules.mounted_maneuver", false).play("18, 3+").bonus("maneuver"), [1]);
    }
}
