//! How the first side fares, member by member.

use super::Moments;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartyTally {
    /// The fights by how many of it are out at the end.
    pub fallen: Vec<u64>,
    /// For an encounter of a day, each member as it begins.
    pub start: Vec<StateTally>,
    /// For a side of several, or a day, each member as it ends.
    pub end: Vec<StateTally>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateTally {
    pub out: u64,
    pub unhurt: u64,
    /// What is marked on its tracks, when it is not out.
    pub wear: Moments,
}

impl PartyTally {
    pub(super) fn of(members: usize) -> Self {
        let states = vec![StateTally::default(); members];
        Self { fallen: vec![0; members + 1], start: states.clone(), end: states }
    }

    #[inline(always)]
    pub fn add_start(&mut self, member: usize, is_out: bool, wear: u32) {
        self.start[member].add(is_out, wear);
    }

    #[inline(always)]
    pub fn add_end(&mut self, member: usize, is_out: bool, wear: u32) {
        self.end[member].add(is_out, wear);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.fallen.iter_mut().zip(&other.fallen).for_each(|(mine, theirs)| *mine += theirs);
        for (mine, theirs) in self.start.iter_mut().zip(&other.start).chain(self.end.iter_mut().zip(&other.end)) {
            (mine.out, mine.unhurt) = (mine.out + theirs.out, mine.unhurt + theirs.unhurt);
            mine.wear.merge(theirs.wear);
        }
    }
}

impl StateTally {
    #[inline(always)]
    fn add(&mut self, is_out: bool, wear: u32) {
        self.out += u64::from(is_out);
        self.unhurt += u64::from(!is_out & (wear == 0));
        self.wear.add(if is_out { 0 } else { wear });
    }
}
