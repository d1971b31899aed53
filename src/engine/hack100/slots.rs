//! A fixed array with room for every fighter, which a fight can index without a pointer or a bounds check.

use std::ops::{Index, IndexMut};

use crate::engine::scenario::MOST_FIGHTERS_A_SIDE;

/// A power of two, so that the remainder that keeps an index in bounds costs one instruction.
const ROOM: usize = (2 * MOST_FIGHTERS_A_SIDE as usize).next_power_of_two();

pub struct Slots<T>([T; ROOM]);

impl<T> Slots<T> {
    pub fn first(&self, count: usize) -> &[T] {
        &self.0[..count]
    }
}

impl<T: Copy + Default> Default for Slots<T> {
    fn default() -> Self {
        Self([T::default(); ROOM])
    }
}

impl<T> Index<usize> for Slots<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: usize) -> &T {
        &self.0[place % ROOM]
    }
}

impl<T> IndexMut<usize> for Slots<T> {
    #[inline(always)]
    fn index_mut(&mut self, place: usize) -> &mut T {
        &mut self.0[place % ROOM]
    }
}
