//! What goes from one encounter of a day to the next: the marked boxes.

use super::{Fight, Play, Status, Who};
use crate::engine::dice::SeededDice;
use crate::engine::fight::Enduring;
use crate::engine::three_d6::rules::core::FLED;

impl<P: Play<Dice = SeededDice>> Enduring for Fight<'_, P> {
    fn keep_wounds(&mut self, who: Who, wounds: &mut Vec<i64>) {
        wounds.push((self.fighters[who].boxes & !FLED) as i64);
    }

    fn take_on(&mut self, who: Who, wounds: &[i64]) {
        self.start_with_boxes(who, wounds[0] as u64);
    }

    /// It clears the lightest level of boxes.
    fn rest(&mut self, who: Who) {
        let lightest = self.plan.rules.core.level_masks().next().unwrap_or_default();
        self.start_with_boxes(who, self.fighters[who].boxes & !lightest);
    }
}

impl<P: Play> Fight<'_, P> {
    fn start_with_boxes(&mut self, who: Who, boxes: u64) {
        let (fighter, penalty) = (&mut self.fighters[who], self.plan.box_tables.penalty_of(boxes));
        (fighter.boxes, fighter.settled_boxes, fighter.penalty, fighter.next_penalty) =
            (boxes, boxes, penalty, penalty);
        self.set(who, Status::Wounded, boxes != 0);
    }
}
