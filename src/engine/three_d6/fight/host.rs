//! What a fight does for the machine that runs written rules: it answers questions, and changes rolls.

use std::hint::select_unpredictable;

use super::events::LARGEST_NUMBER;
use super::showing::show_needed;
use super::{Check, Fight, Play, Rolled, STATUSES, Status, Test, Verdict, Who};
use crate::engine::dice::Dice;
use crate::engine::fight::{Narrator, Roster, Sink, Telling};
use crate::engine::language::{Call, Host, Keep, RollChange};
use crate::engine::log::{NamedModifier, Tone};
use crate::engine::three_d6::written::Question;

impl<P: Play> Host for Fight<'_, P> {
    #[inline(always)]
    fn die(&mut self, sides: u32) -> u32 {
        self.arena.dice.die(sides)
    }

    #[inline(always)]
    fn roster(&self) -> &Roster {
        &self.arena.roster
    }

    /// It answers at once what the game's own modifiers and most house rules ask.
    #[inline(always)]
    fn ask(&self, question: u8, who: Who) -> i32 {
        match question {
            _ if question == Question::Attackers as u8 => self.answer(Question::Attackers, who),
            _ if question == Question::Target as u8 => self.answer(Question::Target, who),
            _ if question == Status::Wounded as u8 => self.seems(who, Status::Wounded).into(),
            _ if question >= Question::Wounds as u8 => self.wounds_in(question, who),
            _ => self.answer_any(question, who),
        }
    }

    fn call(&mut self, call: Call<'_>) -> bool {
        self.take_order(call)
    }

    fn change_roll(&mut self, change: RollChange, rule: &str, values: &mut [i32]) {
        let Some(check) = self.moment.check else { return };
        let before = self.moment.verdict;
        self.moment.verdict = match change {
            RollChange::Again(keep) => self.roll_again(check, keep, rule),
            RollChange::Add(amount) => {
                let Rolled { natural, bonus, score } = before.roll;
                let value = bonus.saturating_add(amount).clamp(-LARGEST_NUMBER, LARGEST_NUMBER) - bonus;
                if let Some(narrator) = Telling::narrator(self) {
                    match narrator.roll() {
                        Some(shown) => {
                            shown.modifiers.push(NamedModifier { name: rule.to_owned(), value });
                            shown.total += value;
                        }
                        None => narrator.modifier(rule, value),
                    }
                }
                self.verdict_on(
                    check.test,
                    Rolled { natural, bonus: bonus + value, score: score + value },
                    self.moment.needed,
                )
            }
            RollChange::Force(success) if self.moment.needed.is_some() => {
                if let Some(shown) = Telling::narrator(self).and_then(|narrator| narrator.roll().as_mut()) {
                    shown.notes.push(format!("{rule} makes it {}", if success { "succeed" } else { "fail" }));
                }
                Verdict { success, ..before }
            }
            RollChange::Force(_) => before,
        };
        self.write_roll(check.test, values);
    }

    #[inline(always)]
    fn narrator(&mut self) -> Option<&mut Narrator> {
        self.arena.sink.narrator()
    }
}

impl<P: Play> Fight<'_, P> {
    #[inline(never)]
    fn answer_any(&self, question: u8, who: Who) -> i32 {
        match STATUSES.get(usize::from(question)) {
            Some(&(status, ..)) => self.seems(who, status).into(),
            None => self.answer(Question::numbered(question), who),
        }
    }

    #[inline(always)]
    fn answer(&self, question: Question, who: Who) -> i32 {
        let (fighter, extra, side) = (&self.fighters[who], &self.extras[who], self.side_of(who));
        match question {
            Question::Wounds | Question::CriticalWounds | Question::WoundsOfLevel => {
                self.wounds_in(question as u8, who)
            }
            Question::Injury => -fighter.penalty,
            Question::Attackers => extra.turn.melee_attackers,
            Question::AttacksFaced => fighter.attacks_faced as i32,
            Question::Gap => self.gap(who),
            Question::AmmoLeft => extra.held_gun().ammo.into(),
            Question::LuckLeft => self.luck_left(who),
            Question::PenetrationFaced => self.moment.penetration,
            Question::Outnumbered => (self.arena.roster.standing[side] < self.arena.roster.standing[1 - side]).into(),
            Question::InReach => self.can_reach(self.moment.who, who).into(),
            Question::Casts => extra.turn.casts.into(),
            Question::Target => fighter.target.map_or(self.plan.roster.len(), Who::index) as i32,
            Question::InHand => extra.in_hand as i32,
        }
    }

    #[inline(always)]
    fn wounds_in(&self, question: u8, who: Who) -> i32 {
        let set = self.plan.sets_of_boxes.get(usize::from(question - Question::Wounds as u8));
        set.map_or(0, |set| (self.fighters[who].settled_boxes & set).count_ones() as i32)
    }

    /// A status as the rules of the present roll see it.
    #[inline(always)]
    fn seems(&self, who: Who, status: Status) -> bool {
        match self.moment.check.filter(|_| self.has_eras()) {
            // One side's attack checks are rolled first, and must not see anyone who is any different for that.
            Some(check) if check.test == Test::Attack && who != check.who => {
                self.extras[who].turn.statuses_before_acting.has(status)
            }
            Some(Check { was_aimed: Some(was_aimed), test, who: roller, foe, .. })
                if status == Status::Aiming && Some(who) == if test == Test::Damage { Some(roller) } else { foe } =>
            {
                was_aimed
            }
            _ => self.is(who, status),
        }
    }

    /// The log's line keeps the roll that counts, and the other gets a line under it.
    fn roll_again(&mut self, check: Check, keep: Keep, rule: &str) -> Verdict {
        let (first, first_throw, needed) = (self.moment.verdict, self.moment.throw, self.moment.needed);
        if first.roll.natural == 0 {
            // Flat damage has no dice.
            return first;
        }
        let first_shown = Telling::narrator(self).and_then(|narrator| narrator.roll().take());
        let roll = self.throw_for_rules(Check { bonus: first.roll.bonus, ..check });
        let second = self.verdict_on(check.test, roll, needed);
        let worth = |verdict: Verdict| (i64::from(verdict.success) << 32) + i64::from(verdict.roll.score);
        let is_kept = match keep {
            Keep::Second => true,
            Keep::Better => worth(second) > worth(first),
            Keep::Worse => worth(second) < worth(first),
        };
        let (kept, other) = select_unpredictable(is_kept, (second, first), (first, second));
        self.moment.throw = select_unpredictable(is_kept, self.moment.throw, first_throw);
        let (shape, name) = (self.shape_of(check.test), self.plan.name(check.who));
        if let Some(narrator) = self.arena.sink.narrator() {
            let mut shown = [first_shown, narrator.roll().take()];
            if let [Some(first), Some(second)] = &mut shown {
                (second.modifiers, second.notes) = (first.modifiers.clone(), first.notes.clone());
                second.total += roll.bonus;
            }
            shown.rotate_left(is_kept.into());
            let [counted, mut dropped] = shown;
            if let Some((dropped, needed)) = dropped.as_mut().zip(needed) {
                show_needed(dropped, shape, other.roll.natural, needed);
            }
            let which = if is_kept { "first" } else { "second" };
            let text = format!("{rule}: {name} rolls again, and the {which} roll is set aside.");
            narrator.interject(None, (check.who, check.foe).into(), Vec::new(), Tone::Plain, &text, dropped);
            *narrator.roll() = counted;
        }
        kept
    }
}
