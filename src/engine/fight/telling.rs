//! How a fight speaks to its narrator. Without one, all of this compiles to nothing.

use std::fmt::Arguments;

use super::log::Tone;
use super::narrator::Place;
use super::{About, Cause, Contest, Narrator, Sink};

pub trait Telling: Contest {
    /// The narrator, if there is one and its log has room.
    #[inline(always)]
    fn narrator(&mut self) -> Option<&mut Narrator> {
        self.arena_mut().sink.listening()
    }

    /// Adds a line, with the roll just made if there is one. It becomes the topic.
    #[inline(always)]
    fn tell(&mut self, about: impl Into<About>, tone: Tone, text: Arguments<'_>) -> Cause {
        let Some(narrator) = self.arena_mut().sink.narrator() else { return Cause::NONE };
        narrator.place.topic = narrator.say(narrator.place.scope, about.into(), tone, text);
        narrator.place.topic
    }

    /// Adds a line that follows from the topic.
    #[inline(always)]
    fn tell_under(&mut self, about: impl Into<About>, tone: Tone, text: Arguments<'_>) -> Cause {
        let Some(narrator) = self.arena_mut().sink.narrator() else { return Cause::NONE };
        narrator.say(narrator.place.topic, about.into(), tone, text)
    }

    /// Adds a line about nobody in particular.
    fn announce(&mut self, text: Arguments<'_>) {
        self.tell(None, Tone::Plain, text);
    }

    /// Adds a line that goes on from "The side …".
    fn tell_of_side(&mut self, side: usize, text: Arguments<'_>) {
        if let Some(name) = self.arena_mut().sink.narrator().map(|narrator| narrator.side_name(side).to_owned()) {
            self.announce(format_args!("The side {name} {text}"));
        }
    }

    /// The line that [`tell_under`](Self::tell_under) hangs lines under.
    #[inline(always)]
    fn topic(&mut self) -> Cause {
        self.narrator().map_or(Cause::NONE, |narrator| narrator.place.topic)
    }

    /// Hangs all that `act` tells under `cause`.
    #[inline(always)]
    fn because_of<T>(&mut self, cause: Cause, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.narrator().map(|narrator| std::mem::replace(&mut narrator.place, Place::under(cause)));
        let result = act(self);
        if let Some((narrator, outer)) = self.arena_mut().sink.narrator().zip(outer) {
            narrator.place = outer;
        }
        result
    }

    /// For rules that act on a roll: their lines hang under the roll's, and their modifiers are its own.
    #[inline(always)]
    fn amid<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.narrator().map(|narrator| {
            (std::mem::replace(&mut narrator.place, Place::under(Cause::COMING)), narrator.pending.asides.len())
        });
        let result = act(self);
        if let Some((narrator, (place, asides))) = self.arena_mut().sink.narrator().zip(outer) {
            narrator.resume_roll(place, asides);
        }
        result
    }

    /// For what happens in the middle of a roll: all that `act` tells hangs under the next line told after it, and
    /// that line keeps its own modifiers and dice.
    #[inline(always)]
    fn aside<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.narrator().map(|narrator| {
            (std::mem::replace(&mut narrator.place, Place::under(Cause::COMING)), std::mem::take(&mut narrator.pending))
        });
        let result = act(self);
        if let Some((narrator, (place, pending))) = self.arena_mut().sink.narrator().zip(outer) {
            narrator.resume(place, pending);
        }
        result
    }
}

impl<C: Contest> Telling for C {}
