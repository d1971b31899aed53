//! Turns a fight into its log. Modifiers and dice gather here until the next line takes them.

use std::fmt::Arguments;

use indexmap::IndexMap;

use super::status::STATUSES;
use super::{Fight, Play, Recorded, Status, Who};
use crate::engine::dice::{Dice, Throw};
use crate::engine::log::{self, FighterState, Line, LogWriter, LoggedDie, LoggedRoll, NamedModifier, Tone};
use crate::engine::three_d6::plan::FightPlan;
use crate::engine::three_d6::rules::chain::Shape;
use crate::engine::three_d6::rules::core::{FLED, OUT};
use crate::engine::{FightLog, Scenario};

/// Where a fight's events go. `()` discards them, at no cost.
pub trait Sink {
    fn narrator(&mut self) -> Option<&mut Narrator>;
}

impl Sink for () {
    #[inline(always)]
    fn narrator(&mut self) -> Option<&mut Narrator> {
        None
    }
}

impl Sink for Narrator {
    fn narrator(&mut self) -> Option<&mut Narrator> {
        Some(self)
    }
}

pub struct Narrator {
    writer: LogWriter,
    modifiers: Vec<NamedModifier>,
    remarks: Vec<String>,
    roll: Option<LoggedRoll>,
    /// Dice are rolled kind by kind, but a reader wants each defender's story in one piece.
    threads: IndexMap<usize, Vec<Line>>,
    lines_in_threads: usize,
    following: Option<Who>,
}

/// Plays one fight with these dice and records it. It gives the dice back.
pub fn record<D: Dice>(plan: &FightPlan, scenario: &Scenario, dice: D, seed: u64, index: u64) -> (FightLog, D) {
    let edges = plan.rules.zones.as_ref().map(|_| [-plan.ground.depth, plan.ground.distance + plan.ground.depth]);
    let writer = |start| LogWriter::new(scenario, seed, index, start, edges);
    let narrator = Narrator {
        writer: writer(Vec::new()),
        modifiers: Vec::new(),
        remarks: Vec::new(),
        roll: None,
        threads: IndexMap::new(),
        lines_in_threads: 0,
        following: None,
    };
    let mut fight = Fight::<Recorded<D>>::new(plan, dice, narrator);
    fight.reset();
    fight.sink.writer = writer(fight.states());
    let outcome = fight.play(index);
    (fight.sink.writer.finish(scenario, outcome, &fight.rolls), fight.dice)
}

impl Narrator {
    /// The first is the number from the sheet, which is shown even when it is 0.
    pub fn modifier(&mut self, name: &str, value: i32) {
        if value != 0 || self.modifiers.is_empty() {
            self.modifiers.push(NamedModifier { name: name.to_owned(), value });
        }
    }

    pub fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    /// A roll that goes under subtracts its bonuses.
    pub fn threw(&mut self, kind: &str, throw: Throw, sign: i32) {
        let dice = throw.faces().into_iter().map(|(face, dropped)| LoggedDie { sides: 6, face: face.into(), dropped });
        let modifiers: Vec<_> =
            self.modifiers.drain(..).map(|it| NamedModifier { value: sign * it.value, ..it }).collect();
        let total = i32::from(throw.natural) + modifiers.iter().map(|it| it.value).sum::<i32>();
        let notes = std::mem::take(&mut self.remarks);
        self.roll =
            Some(LoggedRoll { kind: kind.to_owned(), dice: dice.collect(), modifiers, total, against: None, notes });
    }

    pub fn judged(&mut self, shape: Shape, natural: u8, needed: i32) {
        if let Some(roll) = &mut self.roll {
            roll.against = Some(shape.describe(shape.sign * needed));
            roll.notes.extend(
                shape.automatic(natural).map(|success| {
                    format!("a natural {natural} always {}", if success { "succeeds" } else { "fails" })
                }),
            );
        }
    }

    pub fn rolled_die(&mut self, kind: &str, sides: u32, face: u32) {
        let (dice, total) = (vec![LoggedDie { sides, face, dropped: false }], face as i32);
        self.roll = Some(LoggedRoll {
            kind: kind.to_owned(),
            dice,
            modifiers: Vec::new(),
            total,
            against: None,
            notes: Vec::new(),
        });
    }

    /// The modifiers of something that is not rolled, in words.
    fn take_modifiers(&mut self) -> String {
        self.remarks.clear();
        self.modifiers.drain(..).map(|it| format!("{} {:+}", it.name, it.value)).collect::<Vec<_>>().join(", ")
    }

    fn say(&mut self, who: Option<Who>, tone: Tone, depth: u8, mut text: String) {
        if !self.modifiers.is_empty() {
            text = format!("{text} ({})", self.take_modifiers());
        }
        let line = Line { fighter: who.map(Who::index), text, tone, depth, roll: self.roll.take() };
        let Some(defender) = self.following else { return self.writer.line(|_| line) };
        self.threads.entry(defender.index()).or_default().push(line);
        self.lines_in_threads += 1;
        // One round can have far more lines than a log keeps.
        if self.lines_in_threads == log::MOST_LINES {
            self.write_threads();
        }
    }

    fn write_threads(&mut self) {
        self.lines_in_threads = 0;
        for line in self.threads.drain(..).flat_map(|(_, lines)| lines) {
            self.writer.line(|_| line);
        }
    }
}

impl<P: Play> Fight<'_, P> {
    /// Adds a line, with the roll just made if there is one.
    #[inline(always)]
    pub fn tell(&mut self, who: Who, tone: Tone, text: Arguments<'_>) {
        if let Some(narrator) = self.sink.narrator() {
            narrator.say(Some(who), tone, 0, text.to_string());
        }
    }

    /// The same, for a line that follows from the one above.
    #[inline(always)]
    pub fn tell_under(&mut self, who: Who, tone: Tone, text: Arguments<'_>) {
        if let Some(narrator) = self.sink.narrator() {
            narrator.say(Some(who), tone, 1, text.to_string());
        }
    }

    /// Adds a line about nobody in particular.
    pub fn announce(&mut self, text: Arguments<'_>) {
        if let Some(narrator) = self.sink.narrator() {
            narrator.say(None, Tone::Plain, 0, text.to_string());
        }
    }

    /// Adds a line that goes on from "The side …".
    pub fn tell_of_side(&mut self, side: usize, text: Arguments<'_>) {
        if let Some(narrator) = self.sink.narrator() {
            let text = format!("The side {} {text}", narrator.writer.side_name(side));
            narrator.say(None, Tone::Plain, 0, text);
        }
    }

    /// Puts the next lines in the story of this defender.
    #[inline(always)]
    pub fn follow_in_log(&mut self, defender: Option<Who>) {
        if let Some(narrator) = self.sink.narrator() {
            narrator.following = defender;
        }
    }

    /// Writes out the defenders' stories.
    #[inline(always)]
    pub(super) fn gather_log(&mut self) {
        if let Some(narrator) = self.sink.narrator() {
            narrator.following = None;
            narrator.write_threads();
        }
    }

    #[inline(always)]
    pub(super) fn open_round_in_log(&mut self) {
        if let Some(narrator) = self.sink.narrator() {
            narrator.writer.start_round(self.round);
        }
    }

    #[inline(always)]
    pub(super) fn close_round_in_log(&mut self) {
        let states = self.sink.narrator().is_some().then(|| self.states());
        if let Some((narrator, states)) = self.sink.narrator().zip(states) {
            narrator.writer.end_round(states);
        }
    }

    fn states(&self) -> Vec<FighterState> {
        (0..self.plan.roster.len()).map(|index| self.state_of(Who::at(index))).collect()
    }

    fn state_of(&self, who: Who) -> FighterState {
        let (plan, boxes, extra) = (self.plan, self.fighters[who].boxes, &self.extras[who]);
        let status = match (boxes & OUT, boxes & FLED) {
            (0, 0) => log::Status::Standing,
            (0, _) => log::Status::Fled,
            _ => log::Status::Out,
        };
        let position = if self.side_of(who) == 0 { extra.advance } else { plan.ground.distance - extra.advance };
        // The boxes and the strip of positions already show these.
        let shown = |status: &Status| {
            self.is(who, *status) && ![Status::Wounded, Status::Engaged, Status::Moved].contains(status)
        };
        let mut notes: Vec<String> = STATUSES.iter().filter(|it| shown(&it.0)).map(|it| it.1.to_owned()).collect();
        if self.fighters[who].profile.weapon.is_ranged() && plan.rules.ammo.is_some() {
            notes.push(format!("ammunition {}", extra.guns[extra.in_hand].ammo));
        }
        if plan.rules.luck.is_some() && extra.luck_left > 0 {
            notes.push(format!("luck {}", extra.luck_left * extra.troop.values.luck.signum()));
        }
        FighterState {
            fighter: who.index(),
            status,
            position: plan.rules.zones.as_ref().map(|_| position),
            tracks: plan.rules.core.tracks(boxes),
            notes: if status == log::Status::Standing { notes } else { Vec::new() },
        }
    }
}
