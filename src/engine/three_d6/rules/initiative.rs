use std::cmp::Reverse;

use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Each round, after any movement, each side rolls 3d6 and the best initiative among those it has \
                standing. The higher side attacks, and its wounds count, before the other acts. A tie is simultaneous.";
    Rule::new("initiative", "Initiative", MELEE, Origin::Assumed, text).off()
}

#[derive(Deserialize)]
pub struct Params {}

impl<P: Play> Fight<'_, P> {
    /// The side that goes first, if one does.
    pub fn roll_initiative(&mut self) -> Option<usize> {
        self.plan.rules.initiative.as_ref()?;
        let mut scores = [0; 2];
        for (side, score) in scores.iter_mut().enumerate() {
            let quickest = self.members(side).min_by_key(|&who| Reverse(self.fighters[who].profile.initiative))?;
            let check =
                self.check(Test::Initiative, quickest, "initiative", self.fighters[quickest].profile.initiative);
            *score = self.roll(check).score;
            self.tell_of_side(side, format_args!("rolls initiative."));
        }
        if scores[0] == scores[1] {
            self.announce(format_args!("Initiative is tied, so both sides act at once."));
            return None;
        }
        let first = usize::from(scores[1] > scores[0]);
        self.tell_of_side(first, format_args!("goes first."));
        Some(first)
    }
}
