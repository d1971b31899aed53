//! Turns a fight into its log.
//!
//! Dice are rolled kind by kind, but a reader wants each story in one piece. So every line names its cause, and a
//! round is written out as a tree when it ends. Modifiers and dice gather here until the next line takes them.

use std::fmt::Arguments;

use super::Who;
use super::log::{FightLog, FighterState, Line, LogWriter, LoggedDie, LoggedRoll, NamedModifier, Tone};
use crate::engine::{Outcome, Scenario};

/// Where a fight's events go. `()` discards them, at no cost.
pub trait Sink {
    fn narrator(&mut self) -> Option<&mut Narrator>;

    /// The narrator, while its log has room. Past that a replay costs no more than the fight did.
    #[inline(always)]
    fn listening(&mut self) -> Option<&mut Narrator> {
        self.narrator().filter(|narrator| !narrator.writer.is_full())
    }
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

/// A line of the present round, for later ones to hang under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cause(u16);

/// Whom a line concerns: a `Who`, an `Option<Who>`, or a pair of a fighter and the other one in it.
#[derive(Clone, Copy)]
pub struct About {
    fighter: Option<Who>,
    other: Option<Who>,
}

pub struct Narrator {
    writer: LogWriter,
    told: Vec<Told>,
    /// The lines that have no cause, in the order in which they are shown.
    roots: Vec<Cause>,
    pub(super) place: Place,
    pub(super) pending: Pending,
    /// For each fighter, a line that the game wants to find again.
    bookmarks: Vec<Cause>,
}

struct Told {
    line: Line,
    effects: Vec<Cause>,
    /// The line without a cause that it hangs under, or that it was put after.
    anchor: Cause,
}

/// Where the next line goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The cause of what is told.
    pub scope: Cause,
    /// The cause of what is told as following from the last line.
    pub topic: Cause,
}

/// What the next line takes.
#[derive(Default)]
pub(super) struct Pending {
    modifiers: Vec<NamedModifier>,
    remarks: Vec<String>,
    roll: Option<LoggedRoll>,
    others: Vec<usize>,
    after: Option<Cause>,
    /// Lines told aside, which will hang under it.
    effects: Vec<Cause>,
    /// Lines told aside by those who are themselves aside.
    pub asides: Vec<Cause>,
}

impl Cause {
    pub const NONE: Self = Self(u16::MAX);
    /// A line that is yet to be told.
    pub(super) const COMING: Self = Self(u16::MAX - 1);
}

impl Place {
    pub fn under(cause: Cause) -> Self {
        Self { scope: cause, topic: cause }
    }
}

impl From<Who> for About {
    fn from(who: Who) -> Self {
        Some(who).into()
    }
}

impl From<Option<Who>> for About {
    fn from(fighter: Option<Who>) -> Self {
        Self { fighter, other: None }
    }
}

impl<O: Into<Option<Who>>> From<(Who, O)> for About {
    fn from((who, other): (Who, O)) -> Self {
        Self { fighter: Some(who), other: other.into() }
    }
}

impl Narrator {
    /// `edges` are the positions of the two sides' edges, in a fight with movement.
    pub fn new(scenario: &Scenario, seed: u64, index: u64, edges: Option<[i32; 2]>) -> Self {
        Self {
            writer: LogWriter::new(scenario, seed, index, Vec::new(), edges),
            told: Vec::new(),
            roots: Vec::new(),
            place: Place::under(Cause::NONE),
            pending: Pending::default(),
            bookmarks: vec![Cause::NONE; scenario.head_count() as usize],
        }
    }

    pub fn name(&self, who: Who) -> &str {
        self.writer.name(who.index())
    }

    pub fn side_name(&self, side: usize) -> &str {
        self.writer.side_name(side)
    }

    /// Something added to the coming roll. The first is shown even when it is 0, as the number from the sheet.
    pub fn modifier(&mut self, name: &str, value: i32) {
        if (value != 0 || self.pending.modifiers.is_empty()) && !self.writer.is_full() {
            self.pending.modifiers.push(NamedModifier { name: name.to_owned(), value });
        }
    }

    /// What else shapes the coming roll.
    pub fn remark(&mut self, remark: String) {
        self.pending.remarks.push(remark);
    }

    /// Makes a roll of these dice and the modifiers so far, which the next line takes.
    pub fn rolled(&mut self, kind: &str, dice: Vec<LoggedDie>, natural: i32) -> &mut LoggedRoll {
        let modifiers = std::mem::take(&mut self.pending.modifiers);
        let total = modifiers.iter().fold(natural, |total, it| total.saturating_add(it.value));
        let notes = std::mem::take(&mut self.pending.remarks);
        let kind = kind.to_owned();
        self.pending.roll.insert(LoggedRoll { kind, dice, modifiers, total, against: None, target: Vec::new(), notes })
    }

    /// The roll that the next line takes.
    pub fn roll(&mut self) -> &mut Option<LoggedRoll> {
        &mut self.pending.roll
    }

    /// The next line concerns this fighter too.
    pub fn concerning(&mut self, who: Who) {
        self.pending.others.push(who.index());
    }

    /// The next line has several causes, so it hangs under none and comes after the story of this, the last of them.
    pub fn resume_after(&mut self, last: Cause) {
        self.pending.after = self.told.get(usize::from(last.0)).map(|told| told.anchor);
    }

    pub fn bookmark(&mut self, who: Who) -> &mut Cause {
        &mut self.bookmarks[who.index()]
    }

    /// Adds a whole line under `cause`, or else under the present scope, and leaves a roll in the making as it is.
    pub fn interject(
        &mut self,
        cause: Option<Cause>,
        about: About,
        others: Vec<usize>,
        tone: Tone,
        text: &str,
        roll: Option<LoggedRoll>,
    ) -> Cause {
        let pending = std::mem::replace(&mut self.pending, Pending { roll, others, ..Pending::default() });
        let line = self.say(cause.unwrap_or(self.place.scope), about, tone, format_args!("{text}"));
        self.resume(self.place, pending);
        line
    }

    pub(super) fn say(&mut self, cause: Cause, about: About, tone: Tone, text: Arguments<'_>) -> Cause {
        let Pending { modifiers, roll, mut others, after, effects, asides, .. } = std::mem::take(&mut self.pending);
        self.pending.asides = asides;
        let line = self.writer.admit(|_| {
            let fighter = about.fighter.map(Who::index);
            others.extend(about.other.map(Who::index));
            others.retain(|&other| Some(other) != fighter);
            others.sort_unstable();
            others.dedup();
            // Modifiers that no roll took belong to something that is not rolled.
            let unrolled: Vec<_> = modifiers.iter().map(|it| format!("{} {:+}", it.name, it.value)).collect();
            let text = if unrolled.is_empty() { text.to_string() } else { format!("{text} ({})", unrolled.join(", ")) };
            Line { others, roll, ..Line::new(fighter, tone, text) }
        });
        let Some(line) = line else { return Cause::NONE };
        let this = Cause(self.told.len() as u16);
        let mut anchor = after.unwrap_or(this);
        match self.told.get_mut(usize::from(cause.0)) {
            Some(told) => {
                told.effects.push(this);
                anchor = told.anchor;
            }
            None if cause == Cause::COMING => self.pending.asides.push(this),
            None => self.roots.push(this),
        }
        self.told.push(Told { line, effects, anchor });
        this
    }

    /// Comes back from the middle of a roll, whose line takes those told since as its effects.
    pub(super) fn resume_roll(&mut self, place: Place, asides_before: usize) {
        let Pending { effects, asides, .. } = &mut self.pending;
        effects.extend(asides.drain(asides_before.min(asides.len())..));
        self.place = place;
    }

    /// Comes back from an aside, whose lines the next one takes as its effects.
    pub(super) fn resume(&mut self, place: Place, pending: Pending) {
        let aside = std::mem::replace(&mut self.pending, pending);
        self.pending.effects.extend(aside.effects.into_iter().chain(aside.asides));
        self.place = place;
    }

    pub(super) fn start_with(&mut self, states: Vec<FighterState>) {
        self.writer.start_with(states);
    }

    pub(super) fn start_round(&mut self, number: u16) {
        // What was told before the first round opens it.
        if number > 1 {
            self.write_lines();
        }
        self.writer.start_round(number);
    }

    pub(super) fn end_round(&mut self, states: Vec<FighterState>) {
        self.writer.end_round(states);
    }

    pub(super) fn finish(
        &mut self,
        scenario: &Scenario,
        outcome: Outcome,
        rolls: &[u32],
        states: Vec<FighterState>,
    ) -> FightLog {
        self.write_lines();
        self.writer.end_round(states);
        std::mem::replace(&mut self.writer, LogWriter::new(scenario, 0, 0, Vec::new(), None))
            .finish(scenario, outcome, rolls)
    }

    fn write_lines(&mut self) {
        self.roots.append(&mut self.pending.effects);
        self.roots.sort_by_key(|root| self.told[usize::from(root.0)].anchor.0);
        let mut told: Vec<Option<Told>> = self.told.drain(..).map(Some).collect();
        let mut ahead: Vec<(Cause, u8)> = self.roots.drain(..).rev().map(|root| (root, 0)).collect();
        while let Some((next, depth)) = ahead.pop() {
            let Some(Told { line, effects, .. }) = told[usize::from(next.0)].take() else { continue };
            self.writer.write(Line { depth, ..line });
            ahead.extend(effects.into_iter().rev().map(|effect| (effect, depth.saturating_add(1))));
        }
        // Their cause came after the log was full.
        self.writer.leave_out(told.iter().flatten().count());
        self.place = Place::under(Cause::NONE);
        self.bookmarks.fill(Cause::NONE);
    }
}
