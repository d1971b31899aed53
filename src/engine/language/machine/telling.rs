//! Turns what a routine tells into lines of a log.

use super::Faces;
use crate::engine::fight::{Cause, Narrator, Who};
use crate::engine::language::checked::Type;
use crate::engine::language::program::{Part, Program, Telling};
use crate::engine::log::{LoggedDie, LoggedRoll, NamedModifier};

#[derive(Default)]
pub struct Story {
    values: Vec<i32>,
    /// The rolls in the making, the innermost last, each with the number of its dice that were set aside.
    open: Vec<(LoggedRoll, usize)>,
    /// The roll that the next line takes.
    closed: Option<LoggedRoll>,
    /// The parts of the last roll, in words.
    working: String,
    /// The latest line of each depth.
    trail: Vec<Cause>,
}

impl Story {
    pub fn begin(&mut self) {
        *self = Self::default();
    }

    pub fn last_line(&self) -> Cause {
        self.trail.last().copied().unwrap_or(Cause::NONE)
    }

    pub fn threw(&mut self, faces: &Faces) {
        let Some((roll, _)) = self.open.last_mut() else { return };
        let sides = faces.sides;
        for (sum, dropped) in faces.all() {
            // A die that exploded is shown as each of its rolls.
            let explosions = (sum - 1) / sides;
            let rolls = std::iter::repeat_n(sides, explosions as usize).chain([sum - explosions * sides]);
            roll.dice.extend(rolls.map(|face| LoggedDie { sides, face, dropped }));
        }
    }

    pub fn set_aside(&mut self) {
        self.open.last_mut().into_iter().for_each(|(roll, aside)| *aside = roll.dice.len());
    }

    pub fn prefer(&mut self, second: bool) {
        if let Some((roll, aside)) = self.open.last_mut() {
            let (earlier, later) = roll.dice.split_at_mut(*aside);
            if second { earlier } else { later }.iter_mut().for_each(|die| die.dropped = true);
        }
    }

    pub fn tell(&mut self, program: &Program, telling: usize, [a, b]: [i32; 2], narrator: &mut Narrator) {
        let fighter = |number: i32| ((number as usize) < program.rows - 1).then(|| Who::at(number as usize));
        match (&program.tellings[telling], self.open.last_mut()) {
            (Telling::Value, _) => self.values.push(a),
            (Telling::OpenRoll, _) => {
                let (kind, dice, modifiers, target, notes) = Default::default();
                self.open.push((LoggedRoll { kind, dice, modifiers, total: 0, against: None, target, notes }, 0));
            }
            (Telling::Modifier(..), _) if a == 0 => {}
            (Telling::Modifier(name, is_target), Some((roll, _))) => {
                let list = if *is_target { &mut roll.target } else { &mut roll.modifiers };
                list.push(NamedModifier { name: name.to_string(), value: a });
            }
            (Telling::Modifier(name, _), None) => narrator.modifier(name, a),
            (Telling::Remark(text), Some((roll, _))) => roll.notes.push(text.clone()),
            (Telling::Remark(text), None) => narrator.remark(text.clone()),
            (Telling::CloseRoll { kind, natural, against }, _) => {
                let Some((roll, _)) = self.open.pop() else { return };
                let modifiers = roll.modifiers.iter().map(|it| format!("{} {:+}", it.name, it.value));
                let first = (!natural.is_empty()).then(|| format!("{natural} {a}"));
                self.working =
                    first.into_iter().chain(modifiers).chain(roll.notes.iter().cloned()).collect::<Vec<_>>().join(", ");
                let total = roll.modifiers.iter().fold(a, |total, it| total.saturating_add(it.value));
                let against = against.map(|words| words.replace("{}", &b.to_string()));
                self.closed =
                    (!roll.dice.is_empty()).then(|| LoggedRoll { kind: kind.clone(), total, against, ..roll });
            }
            (Telling::Line { depth, parts, tone }, _) => {
                let types = parts.iter().filter_map(|part| if let Part::Value(ty) = part { Some(*ty) } else { None });
                let named = types.zip(&self.values).filter(|(ty, _)| *ty == Type::Fighter);
                let named: Vec<usize> = named.filter_map(|(_, &who)| fighter(who).map(Who::index)).collect();
                let mut values = self.values.drain(..);
                let word = |part: &Part| match (part, if matches!(part, Part::Value(_)) { values.next() } else { None })
                {
                    (Part::Text(text), _) => text.to_string(),
                    (Part::Working, _) => self.working.clone(),
                    (Part::Value(Type::Fighter), Some(who)) => {
                        fighter(who).map_or("nobody", |it| narrator.name(it)).to_owned()
                    }
                    (Part::Value(Type::Word), Some(word)) => program.word(word).replace('_', " "),
                    (Part::Value(Type::Truth), Some(yes)) => if yes == 0 { "no" } else { "yes" }.to_owned(),
                    (_, number) => number.unwrap_or_default().to_string(),
                };
                let text: String = parts.iter().map(word).collect();
                self.trail.truncate(*depth);
                let about = fighter(a).map_or(None::<Who>.into(), |who| (who, fighter(b)).into());
                let line =
                    narrator.interject(self.trail.last().copied(), about, named, *tone, &text, self.closed.take());
                self.trail.resize(*depth, self.trail.last().copied().unwrap_or(line));
                self.trail.push(line);
            }
        }
    }
}
