//! What goes from one encounter of a day to the next: the tracks, with the sizes that were rolled for them.

use super::{At, Fight};
use crate::engine::dice::SeededDice;
use crate::engine::fight::{Enduring, Sink, Who};

/// For a size that no fight stores, because it is always the same.
const UNSTORED: i64 = i64::MIN;

impl<S: Sink> Enduring for Fight<'_, SeededDice, S> {
    fn keep_wounds(&mut self, who: Who, wounds: &mut Vec<i64>) {
        let names = self.plan.game.file.tracks.iter().flat_map(|track| [&track.value, &track.full]);
        wounds.extend(names.map(|name| self.machine.kept(name, who).map_or(UNSTORED, |value| (*value).into())));
    }

    fn take_on(&mut self, who: Who, wounds: &[i64]) {
        let names = self.plan.game.file.tracks.iter().flat_map(|track| [&track.value, &track.full]);
        for (name, &carried) in names.zip(wounds) {
            if let (Some(value), Ok(carried)) = (self.machine.kept(name, who), i32::try_from(carried)) {
                *value = carried;
            }
        }
    }

    fn rest(&mut self, who: Who) {
        self.raise(At::Rest, who, None);
    }
}
