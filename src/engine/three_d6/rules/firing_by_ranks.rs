use super::prelude::*;

pub fn rule() -> Rule {
    let text = "Black-powder shooters with the tactic by ranks take turns: only one rank's share of them fires in a \
                round, while the rest reload or aim. Their volleys are smaller, but come more often. Those who have \
                waited longest fire first, and with a foe one move away nobody waits.";
    Rule::new("firing_by_ranks", "Firing by ranks", FIREARMS, Origin::Proposed, text)
        .era(era::FIREARMS)
        .param(Field::int("ranks", "Ranks", 1..=10, 3))
}

#[derive(Deserialize)]
pub struct Params {
    ranks: usize,
}

/// The round since which it has waited for its rank's turn to fire.
#[derive(Clone, Copy, Default, Hash)]
pub struct Waiting(Option<u16>);

/// Whether it has a place in this round's rank.
#[derive(Clone, Copy, Default, Hash)]
pub struct InRank(bool);

/// How many more of a side may join this round's rank.
#[derive(Clone, Copy, Default, Hash)]
pub struct PlacesLeft(usize);

impl<P: Play> Fight<'_, P> {
    fn fires_by_ranks(&self, who: Who) -> bool {
        self.extras[who].troop.tactics.include(Tactic::ByRanks)
            && self.fighters[who].profile.weapon.has(Trait::BlackPowder)
    }

    pub fn form_ranks(&mut self) {
        let Some(rule) = &self.plan.rules.firing_by_ranks else { return };
        for side in 0..2 {
            self.sides[side].rank_left.0 =
                self.members(side).filter(|&who| self.fires_by_ranks(who)).count().div_ceil(rule.ranks);
            while self.sides[side].rank_left.0 > 0
                && let Some(earliest) = self.members(side).filter_map(|who| self.extras[who].waiting_since.0).min()
            {
                self.each_of_side(side, |fight, who| {
                    if fight.extras[who].waiting_since.0 == Some(earliest) {
                        fight.join_the_rank(who);
                    }
                });
            }
        }
    }

    fn join_the_rank(&mut self, who: Who) {
        let side = &mut self.sides[self.side_of(who)];
        if side.rank_left.0 > 0 {
            side.rank_left.0 -= 1;
            (self.extras[who].turn.is_in_firing_rank.0, self.extras[who].waiting_since.0) = (true, None);
        }
    }

    /// Takes a place in this round's rank, if the shooter needs one. With a foe upon it, it waits for nobody.
    pub fn takes_its_turn_to_fire(&mut self, who: Who) -> bool {
        if self.plan.rules.firing_by_ranks.is_none() || !self.fires_by_ranks(who) || self.gap(who) <= 1 {
            return true;
        }
        if !self.extras[who].turn.is_in_firing_rank.0 {
            self.join_the_rank(who);
        }
        let fires = self.extras[who].turn.is_in_firing_rank.0;
        if !fires {
            self.extras[who].waiting_since.0.get_or_insert(self.arena.round);
            self.tell(
                who,
                Tone::Plain,
                format_args!("{} waits for its rank's turn (tactic: by ranks).", self.plan.name(who)),
            );
        }
        fires
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn one_rank_fires_each_round() {
        let line = scene(json!({"weapon": "arquebus", "count": 3, "tactics": "by_ranks"}), dummy()).apart(2).rounds(3);
        let played = line.play("6 | 6 | 6");
        assert_eq!(["A 1 shoots", "A 2 shoots", "A 3 shoots"].map(|shot| played.times(shot)), [1, 1, 1]);
    }

    #[test]
    fn the_rear_rank_gets_its_turn_even_when_the_front_one_has_reloaded() {
        let line = scene(json!({"weapon": "arquebus", "count": 3, "tactics": "by_ranks"}), dummy()).apart(2).rounds(3);
        let played = line.set("rules.reload", false).play("6 | 6 | 6");
        assert_eq!(["A 1 shoots", "A 2 shoots", "A 3 shoots"].map(|shot| played.times(shot)), [1, 1, 1]);
    }
}
