//! Where a game's file meets the Rust that plays it.

use crate::engine::language::{ACTION, Event, GameFile, HARM, Hook, Timing, Type, Vocabulary};

/// By place in [`hooks`].
#[derive(Clone, Copy)]
pub enum At {
    FightStart,
    RoundStart,
    Order,
    Declare,
    TurnStart,
    Target,
    Action,
    TurnEnd,
    PhaseEnd,
    RoundEnd,
    FightEnd,
    Rest,
    BeforeFall,
    Fall,
    Actions,
    Threat,
    Hurt,
}

/// The place of the first hook that only logs and odds need: two for each track, and then the states that they note.
pub const FIRST_SHOWN: usize = At::Hurt as usize + 1;

/// By place in the vocabulary's verbs.
pub const VERB_HARM: usize = 0;
pub const VERB_FALL: usize = 1;

pub fn hooks<'a>(shown: impl Iterator<Item = &'a str>) -> Vec<Hook<'a>> {
    let events = [
        "fight_start",
        "round_start",
        "order",
        "declare",
        "turn_start",
        "target",
        ACTION,
        "turn_end",
        "phase_end",
        "round_end",
        "fight_end",
        "rest",
    ];
    let falls = [Timing::Before, Timing::After].map(|timing| Hook::Event("fall", timing));
    let values = ["actions", "threat", GameFile::HURT].into_iter().chain(shown).map(Hook::Value);
    events.into_iter().map(|event| Hook::Event(event, Timing::After)).chain(falls).chain(values).collect()
}

pub fn vocabulary() -> Vocabulary {
    let harm = Event::new("One of the fighter's tracks is harmed, by `foe`.")
        .with_before()
        .changeable("amount", Type::Number, "By how much.")
        .value("track", Type::Word, "The track's name.")
        .cancellable();
    let target = Event::new("The fighter has picked a target for its next action, by its side's targeting.");
    let events = [
        (
            "fight_start",
            Event::new("Before the first round. At the start and the end of a fight or a round, `foe` is nobody."),
        ),
        ("round_start", Event::new("Before the turn order.")),
        ("order", GameFile::order_event()),
        ("declare", Event::new("After the turn order is found: `foe` is whom the fighter's targeting picks now.")),
        ("turn_start", Event::new("Before the fighter's actions.")),
        ("target", target.changeable("target", Type::Fighter, "Any standing foe.")),
        (HARM, harm),
        ("fall", Event::new("The fighter is put out, by `foe`.").with_before().cancellable()),
        ("turn_end", Event::new("After the fighter's actions.")),
        ("phase_end", Event::new("In an order that is `together`: all who act with the fighter have had their turns.")),
        ("round_end", Event::new("After the last turn.")),
        ("fight_end", Event::new("For those who still stand. It cannot change who won.")),
        (
            "rest",
            Event::new("A short rest between two encounters of a day, for those who stand. Only tracks carry over."),
        ),
    ];
    let mut vocabulary = Vocabulary::default();
    vocabulary.has_turns = true;
    vocabulary.events = events.into_iter().map(|(name, event)| (name.into(), event)).chain([Event::action()]).collect();
    vocabulary.verbs = [HARM, "fall", "flee"].into_iter().map(|verb| (verb.into(), "".into())).collect();
    vocabulary
}
