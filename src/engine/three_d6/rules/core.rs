//! The target number of an attack check, and the condition track.
//!
//! A fighter's boxes are the bits of one word, lightest first, with [`OUT`] on top. The box that a wound marks is then
//! the lowest free bit of a mask that is known before the fight.

use indexmap::IndexMap;
use serde_json::json;

use super::Rules;
use super::prelude::*;
use crate::engine::log::Track;
use crate::engine::{Problems, names};

pub const OUT: u64 = 1 << 63;
pub const FLED: u64 = 1 << 62;
const MOST_BOXES: u32 = 60;
/// Shortfalls from here on are all alike.
const WORST_SHORTFALL: usize = 127;

pub fn rule() -> Rule {
    let columns = vec![
        Field::text("name", "Name", 30),
        Field::int("short_by", "Short by", 1..=100, 1),
        Field::int("boxes", "Boxes", 1..=20, 1),
        Field::int("penalty", "Penalty", 0..=20, 0),
    ];
    let levels = json!([
        {"name": "light", "short_by": 1, "boxes": 2, "penalty": 0},
        {"name": "serious", "short_by": 4, "boxes": 2, "penalty": 1},
        {"name": "critical", "short_by": 7, "boxes": 1, "penalty": 2},
    ]);
    let text = "An attack check must reach the attack TN. A Toughness save that falls short marks one box, of the \
                highest level that its shortfall reaches; far enough short, the fighter is out. Wounds count from the \
                end of the round, so both sides can fall together. In a day they carry over, and a short rest clears \
                the lightest level. The author names condition boxes; the numbers and \
                the timing are ours.";
    Rule::new("core", "Attack TN and condition boxes", CORE, Origin::Named, text)
        .always_on()
        .param(Field::int("attack_tn", "Attack TN", -50..=100, 10))
        .param(Field::table("levels", "Condition track", columns, 0..=20, levels))
        .param(Field::int("out_short_by", "Out when short by", 1..=120, 10))
}

#[derive(Clone, Deserialize)]
pub struct Params {
    pub attack_tn: i32,
    pub levels: Vec<Level>,
    pub out_short_by: i32,
}

#[derive(Clone, Deserialize)]
pub struct Level {
    pub name: String,
    pub short_by: i32,
    pub boxes: u32,
    pub penalty: i32,
}

pub struct BoxTables {
    /// By shortfall, the boxes that the wound may mark.
    landing: [u64; WORST_SHORTFALL + 2],
    /// By bit, and 0 for the 64 of no bit at all.
    penalties: [i32; 65],
    /// By bit, from 1. Being out is one past the last level.
    levels: [u8; 65],
    level_masks: Vec<u64>,
}

impl Level {
    pub fn key(&self) -> String {
        names::key_for(&self.name)
    }
}

impl Params {
    /// The bits of each level.
    pub fn level_masks(&self) -> impl Iterator<Item = u64> {
        self.levels.iter().scan(0, |first_bit, level| {
            let mask = ((1_u64 << level.boxes) - 1).unbounded_shl(*first_bit);
            *first_bit += level.boxes;
            Some(mask)
        })
    }

    /// The title and bits of each level, and then of being out.
    pub fn wound_results(&self) -> impl Iterator<Item = (String, u64)> {
        let titles = self.levels.iter().map(|level| names::title_for(&level.name));
        titles.zip(self.level_masks()).chain([("Out".to_owned(), OUT)])
    }

    pub fn level_of(&self, bit: u64) -> Option<&Level> {
        self.levels.iter().zip(self.level_masks()).find(|(_, mask)| mask & bit != 0).map(|(level, _)| level)
    }

    /// The bits of the highest level that a shortfall reaches.
    pub fn boxes_of_level_for(&self, shortfall: i32) -> u64 {
        let reached = self.levels.iter().zip(self.level_masks()).filter(|(level, _)| shortfall >= level.short_by);
        if shortfall >= self.out_short_by { OUT } else { reached.last().map_or(0, |(_, mask)| mask) }
    }

    pub fn starting_boxes(&self, wounds: &IndexMap<String, u32>) -> u64 {
        let marked = |(level, mask): (&Level, u64)| {
            let count = wounds.get(&level.key()).copied().unwrap_or_default();
            mask & !(mask << count.min(level.boxes))
        };
        self.levels.iter().zip(self.level_masks()).map(marked).sum()
    }

    /// Shares the spare bits among those of the first levels to which rules may add boxes.
    pub fn make_room(&mut self, can_grow: [bool; 3]) {
        let spare = MOST_BOXES.saturating_sub(self.levels.iter().map(|level| level.boxes).sum());
        let growing: Vec<_> = self.levels.iter_mut().zip(can_grow).filter(|it| it.1).collect();
        let share = spare / growing.len().max(1) as u32;
        growing.into_iter().for_each(|(level, _)| level.boxes += share);
    }

    /// The bits of as many boxes as these levels have, and that of being out.
    pub fn track_with(&self, levels: &[Level]) -> u64 {
        levels.iter().zip(self.level_masks()).map(|(level, mask)| mask & !(mask << level.boxes)).sum::<u64>() | OUT
    }

    /// `track` are the boxes that the fighter has.
    pub fn tracks(&self, boxes: u64, track: u64) -> Vec<Track> {
        let shown = |(level, mask): (&Level, u64)| Track {
            name: names::title_for(&level.name),
            size: ((track | boxes) & mask).count_ones(),
            marked: (boxes & mask).count_ones(),
        };
        self.levels.iter().zip(self.level_masks()).map(shown).collect()
    }

    pub(super) fn check(&self, problems: &mut Problems) {
        for (index, level) in self.levels.iter().enumerate() {
            let (path, earlier) = (format!("rules.core.levels[{index}]"), &self.levels[..index]);
            if level.key().is_empty() || earlier.iter().any(|other| other.key() == level.key()) {
                problems.add(format!("{path}.name"), "Give each level a name of its own.");
            }
            if let Some(last) = earlier.last().filter(|last| last.short_by >= level.short_by) {
                let message = format!("Levels go from light to grave. Enter more than {}.", last.short_by);
                problems.add(format!("{path}.short_by"), message);
            }
        }
        if let Some(last) = self.levels.last().filter(|last| last.short_by >= self.out_short_by) {
            let message = format!("This must be past the last level. Enter more than {}.", last.short_by);
            problems.add("rules.core.out_short_by", message);
        }
        if self.levels.iter().map(|level| level.boxes).sum::<u32>() > MOST_BOXES {
            problems.add("rules.core.levels", format!("There can be at most {MOST_BOXES} boxes in all. Remove some."));
        }
    }
}

impl BoxTables {
    pub fn new(rules: &Rules) -> Self {
        let core = &rules.core;
        let track = core.level_masks().sum::<u64>() | OUT;
        let landing = |shortfall: usize| {
            let level = core.boxes_of_level_for((shortfall % (WORST_SHORTFALL + 1)) as i32);
            rules.spillover.as_ref().map_or(level, |rule| rule.reach_from(level, track))
        };
        let penalty = |bit: usize| {
            let level = core.level_of(1_u64.unbounded_shl(bit as u32)).filter(|_| rules.injury_penalties.is_some());
            level.map_or(0, |level| level.penalty)
        };
        let level_masks: Vec<u64> = core.level_masks().collect();
        let level = |bit: usize| {
            let found = level_masks.iter().position(|mask| mask.unbounded_shr(bit as u32) & 1 == 1);
            found.unwrap_or(level_masks.len()) as u8 + 1
        };
        let levels = std::array::from_fn(level);
        Self { landing: std::array::from_fn(landing), penalties: std::array::from_fn(penalty), levels, level_masks }
    }

    #[inline(always)]
    pub fn level_at(&self, bit: u32) -> i32 {
        self.levels[bit as usize].into()
    }

    /// From 0.
    #[inline(always)]
    pub fn boxes_of_level(&self, level: usize) -> u64 {
        self.level_masks.get(level).copied().unwrap_or_default()
    }

    /// A negative shortfall's sign bit takes it to the last entry, since a branch on it would keep guessing wrong.
    #[inline(always)]
    pub fn boxes_for(&self, shortfall: i32) -> u64 {
        let bits = shortfall as u32 as usize;
        self.landing[bits.min(WORST_SHORTFALL) + (bits >> 31)]
    }

    #[inline(always)]
    pub fn penalty_at(&self, bit: u32) -> i32 {
        self.penalties[bit as usize]
    }

    pub fn penalty_of(&self, boxes: u64) -> i32 {
        let left = std::iter::successors(Some(boxes), |left| Some(left & left.wrapping_sub(1)));
        left.take_while(|&left| left != 0).map(|left| self.penalty_at(left.trailing_zeros())).sum()
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn meeting_the_target_number_succeeds_on_every_roll() {
        let attack = scene(json!({}), dummy());
        assert_eq!(attack.play("9").times("fails"), 1);
        assert_eq!(attack.play("10, 10").times("B defends"), 1);
        assert_eq!(attack.play("10, 9, 12 12").times("B is unharmed"), 1);
        assert_eq!(attack.set("rules.core.attack_tn", 11).play("10").times("fails"), 1);
    }

    #[test]
    fn no_roll_succeeds_or_fails_automatically() {
        assert_eq!(scene(json!({"melee": 7}), dummy()).play("3, 18").times("on target"), 1);
        assert_eq!(scene(json!({"melee": -9}), dummy()).play("18").times("on target"), 0);
    }

    #[test]
    fn a_wound_marks_the_highest_level_that_its_shortfall_reaches() {
        let short_by = |short: i32| scene(json!({}), dummy()).play(&format!("10, 3, 18 {}", 18 - short));
        for (shortfalls, boxes) in [(1..=3, [1, 0, 0]), (4..=6, [0, 1, 0]), (7..=9, [0, 0, 1])] {
            for short in shortfalls {
                assert_eq!((short_by(short).marked(1), short_by(short).status(1)), (boxes.to_vec(), Standing));
            }
        }
        assert_eq!(short_by(10).status(1), Out);
    }

    #[test]
    fn both_sides_act_at_once_and_both_can_fall() {
        let played = scene(json!({}), json!({})).play("10 10, 3 3, 18 3, 18 3");
        assert_eq!(played.0.ending, crate::engine::Ending::Draw);
    }

    #[test]
    fn the_last_round_counts() {
        let attack = scene(json!({}), dummy()).rounds(2);
        assert_eq!(attack.play("3 | 10, 3, 18 3").0.ending, crate::engine::Ending::First);
        assert_eq!(attack.play("3 | 3").0.ending, crate::engine::Ending::Timeout);
    }

    #[test]
    fn a_faulty_track_is_refused_with_the_fix() {
        let duel = scene(json!({}), json!({}));
        assert!(
            duel.set("rules.core.levels[1].short_by", 1).faults().contains("levels[1].short_by: Levels go from light")
        );
        assert!(duel.set("rules.core.levels[1].name", "Light").faults().contains("levels[1].name"));
        assert!(duel.set("rules.core.out_short_by", 7).faults().contains("Enter more than 7"));
        assert!(duel.set("sides[0].fighters[0].wounds.serious", 3).faults().contains("from 0 to 2"));
    }
}
