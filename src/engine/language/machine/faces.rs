//! A handful of dice: how it is thrown, and what it shows.

use std::collections::BTreeMap;

use crate::engine::language::checked::FaceQuery;
use crate::engine::language::limits::{MOST_DICE, MOST_EXPLOSIONS, MOST_SIDES};

/// For listing the results of one throw.
const MOST_STEPS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Throw {
    pub count: u32,
    pub sides: u32,
    pub explodes: bool,
    /// So many of the highest dice, or of the lowest if below 0, or with 0 all of them.
    pub keep: i32,
    /// Faces up to this are rolled again, once.
    pub reroll: u32,
    /// Unless it is 0, the result is the number of dice that reach this.
    pub counting: u32,
}

/// The dice of one throw. A die that exploded shows the sum of its rolls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Faces {
    pub(super) sides: u32,
    count: usize,
    /// A die that was dropped is below 0.
    shown: [i16; MOST_DICE as usize + 1],
}

impl Throw {
    /// The last input holds the face to count in its upper half and the face to roll again in its lower.
    pub(super) fn of([count, sides, keep, marks]: [i32; 4], explodes: bool) -> Self {
        // One die more, for advantage on the most that can be asked for.
        let (count, sides) = (count.clamp(0, MOST_DICE + 1) as u32, sides.clamp(1, MOST_SIDES) as u32);
        Self { count, sides, explodes, keep, reroll: marks as u32 & 0xffff, counting: marks as u32 >> 16 }
    }

    #[inline(always)]
    pub fn roll(self, faces: &mut Faces, mut die: impl FnMut(u32) -> u32) -> i32 {
        (faces.sides, faces.count) = (self.sides, self.count as usize);
        let shown = &mut faces.shown[..self.count as usize];
        for sum in shown.iter_mut() {
            let mut face = die(self.sides);
            if face <= self.reroll {
                face = die(self.sides);
            }
            *sum = face as i16;
            for _ in 0..if self.explodes { MOST_EXPLOSIONS } else { 0 } {
                if face != self.sides {
                    break;
                }
                face = die(self.sides);
                *sum += face as i16;
            }
        }
        self.result(shown)
    }

    /// Lays out dice that have fallen already, and gives their result.
    pub fn show(self, dice: &[i16], faces: &mut Faces) -> i32 {
        (faces.sides, faces.count) = (self.sides, dice.len());
        faces.shown[..dice.len()].copy_from_slice(dice);
        self.result(&mut faces.shown[..dice.len()])
    }

    /// One fall of the dice for each that rules can tell apart, with its chance, the likeliest first. Rules see the
    /// result, and how many dice lie between two `cuts`. It gives none if there are too many.
    pub fn results(self, cuts: &[i32]) -> Option<Vec<(Vec<i16>, f64)>> {
        let one_die = self.faces_of_one();
        let mut falls = BTreeMap::from([(Vec::new(), (Vec::new(), 1.0))]);
        for _ in 0..self.count {
            if falls.len() * one_die.len() * self.count as usize > MOST_STEPS {
                return None;
            }
            let mut next: BTreeMap<Vec<i32>, (Vec<i16>, f64)> = BTreeMap::new();
            for ((dice, so_far), &(face, chance)) in
                falls.values().flat_map(|fall| one_die.iter().map(move |die| (fall, die)))
            {
                let dice = [&dice[..], &[face]].concat();
                let class = |&face: &i16| {
                    if self.keep == 0 { cuts.partition_point(|&cut| cut <= face.into()) as i32 } else { face.into() }
                };
                let mut key: Vec<i32> = dice.iter().map(class).collect();
                key.sort_unstable();
                key.push(Self { keep: 0, ..self }.result(&mut dice.clone()));
                next.entry(key).or_insert((dice, 0.0)).1 += so_far * chance;
            }
            falls = next;
        }
        let mut falls: Vec<_> = falls.into_values().collect();
        falls.sort_by(|one, other| other.1.total_cmp(&one.1));
        Some(falls)
    }

    /// Each roll of a die that exploded counts on its own, unless only their sum can reach the mark.
    fn successes(self, sum: i32) -> i32 {
        let (sides, mark) = (self.sides as i32, self.counting as i32);
        let explosions = if mark <= sides { (sum - 1).max(0) / sides } else { 0 };
        explosions + i32::from(sum - explosions * sides >= mark)
    }

    fn faces_of_one(self) -> Vec<(i16, f64)> {
        let each = f64::from(self.sides).recip();
        let again = f64::from(self.reroll.min(self.sides)) * each;
        let mut faces: Vec<(i16, f64)> = (1..=self.sides)
            .map(|face| (face as i16, each * (again + f64::from(u8::from(face > self.reroll)))))
            .collect();
        for _ in 0..if self.explodes { MOST_EXPLOSIONS } else { 0 } {
            let Some((sum, chance)) = faces.pop() else { break };
            faces.extend((1..=self.sides).map(|face| (sum + face as i16, chance * each)));
        }
        faces
    }

    #[inline(always)]
    fn result(self, shown: &mut [i16]) -> i32 {
        for _ in self.keep.unsigned_abs()..if self.keep == 0 { 0 } else { self.count } {
            let worst =
                shown.iter_mut().filter(|face| **face > 0).min_by_key(|face| **face * self.keep.signum() as i16);
            worst.into_iter().for_each(|face| *face = -*face);
        }
        let kept = shown.iter().map(|&face| i32::from(face).max(0));
        if self.counting == 0 { kept.sum() } else { kept.map(|sum| self.successes(sum)).sum() }
    }
}

impl Default for Faces {
    fn default() -> Self {
        Self { sides: 0, count: 0, shown: [0; _] }
    }
}

impl Faces {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds a die that the game's Rust rolled and kept.
    pub fn push(&mut self, face: u32) {
        if let Some(place) = self.shown.get_mut(self.count) {
            (*place, self.count) = (face as i16, self.count + 1);
        }
    }

    /// Each die, and whether it was dropped.
    pub(super) fn all(&self) -> impl Iterator<Item = (u32, bool)> {
        self.shown[..self.count].iter().map(|face| (face.unsigned_abs().into(), *face < 0))
    }

    pub(super) fn answer(&self, query: FaceQuery, from: i32, to: i32) -> i32 {
        let kept = || self.shown[..self.count].iter().map(|&face| i32::from(face)).filter(|&face| face > 0);
        let showing = |from, to| kept().filter(|face| (from..=to).contains(face)).count() as i32;
        match query {
            FaceQuery::Showing | FaceQuery::Face => Some(showing(from, to)),
            FaceQuery::Highest => kept().max(),
            FaceQuery::Lowest => kept().min(),
            FaceQuery::Matching => kept().map(|face| showing(face, face)).max(),
            FaceQuery::Nth => usize::try_from(from.saturating_sub(1)).ok().and_then(|place| kept().nth(place)),
        }
        .unwrap_or(0)
    }
}
