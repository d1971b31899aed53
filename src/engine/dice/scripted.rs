//! Dice for tests, which fall as written and complain if the rules ask for anything else.

use std::collections::VecDeque;

use super::{Dice, Edge, Pool, Throw};

pub struct ScriptedDice(VecDeque<String>);

impl ScriptedDice {
    /// `12` is a 3d6, `12+` the highest three of four, `12-` the lowest three, and `d6=4` a single die.
    /// Commas, semicolons and bars only help the reader.
    pub fn new(script: &str) -> Self {
        Self(script.split([' ', '\n', ',', ';', '|']).filter(|roll| !roll.is_empty()).map(str::to_owned).collect())
    }

    #[track_caller]
    pub fn assert_used_up(&self) {
        assert!(self.0.is_empty(), "the rules never asked for {:?}", self.0);
    }

    fn next(&mut self, prefix: &str, suffix: &str) -> u32 {
        let wanted = format!("{prefix}N{suffix}");
        let roll = self.0.pop_front().unwrap_or_else(|| panic!("the script ended, but the rules ask for {wanted}"));
        let number = roll.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix)?.parse().ok());
        number.unwrap_or_else(|| panic!("the rules ask for {wanted}, but the script has {roll}, then {:?}", self.0))
    }
}

impl Dice for ScriptedDice {
    fn pool(&mut self, pool: Pool, edge: Edge) -> Throw {
        let natural = self.next("", ["", "+", "-"][edge as usize]);
        assert!(pool.results().contains(&(natural as u8)), "{pool} cannot show {natural}");
        pool.summing_to(natural as u8, edge)
    }

    fn die(&mut self, sides: u32) -> u32 {
        let face = self.next(&format!("d{sides}="), "");
        assert!((1..=sides).contains(&face), "a d{sides} cannot show {face}");
        face
    }
}
