//! What a name means where it stands.

use super::{Local, Read, Reader, Typed};
use crate::engine::language::checked::{Expr, Name, Operator, Timing, Type, Whose};
use crate::engine::language::fault::{Fault, Span};
use crate::engine::language::vocabulary::{Property, RollValue, Source};
use crate::engine::names::{self, listed_up_to, quoted};

/// Words that would make a line ambiguous as names.
const RESERVED: &str = "and or not if then else yes no self me nobody foe ally foes allies it round is has for where \
                        gains loses becomes against under as on";

impl Reader<'_> {
    pub(super) fn resolve(&self, path: &str, span: Span) -> Read<Typed> {
        let heads = path.match_indices('.').filter_map(|(at, _)| Some((self.named(&path[..at])?, &path[at + 1..])));
        match self.named(path) {
            Some(found) => Ok(found),
            None => match heads.into_iter().find(|(head, _)| matches!(head.ty, Type::Fighter | Type::Faulty)) {
                Some((head, rest)) => self.member(head, rest, span),
                None => Err(self.unknown_name(path, span)),
            },
        }
    }

    /// Something of a fighter's.
    pub(super) fn member(&self, who: Typed, path: &str, span: Span) -> Read<Typed> {
        if who.ty == Type::Faulty {
            return Ok(who);
        }
        let who = who.of_type(Type::Fighter, span)?;
        if let Some(found) = self.property(&who, path) {
            return Ok(found);
        }
        match path.split_once('.').and_then(|(first, rest)| Some((self.property(&who, first)?, rest))) {
            Some((head, rest)) if head.ty == Type::Fighter => self.member(head, rest, span),
            _ => Err(span.fault(names::unknown("value of a fighter", path, self.property_names()))),
        }
    }

    fn named(&self, path: &str) -> Option<Typed> {
        if let Some(place) = self.scope.locals.iter().rposition(|local| *local.name == *path) {
            return Some(Typed::new(Expr::Local(place), self.scope.locals[place].ty));
        }
        let setting =
            |name: &Name, property: &Property| typed(property, &|part| Expr::Setting(format!("{name}{part}").into()));
        let parameter = self.scope.parameters.iter().rfind(|parameter| *parameter.0 == *path);
        self.built_in(path)
            .or_else(|| parameter.map(|(_, name, property)| setting(name, property)))
            .or_else(|| {
                self.event_values().find(|it| *it.0 == *path).map(|it| Typed::new(Expr::EventValue(it.1), it.2))
            })
            .or_else(|| self.of_a_roll(path))
            .or_else(|| self.property(&Expr::Me, path))
            .or_else(|| self.vocabulary.settings.get_key_value(path).map(|(name, property)| setting(name, property)))
    }

    fn built_in(&self, name: &str) -> Option<Typed> {
        let whose = self.scope.event.as_ref().map(|event| event.2);
        let (expr, ty) = match (name, whose) {
            ("yes" | "true", _) => (Expr::YES, Type::Truth),
            ("no" | "false", _) => (Expr::NO, Type::Truth),
            ("round", _) => (Expr::Round, Type::Number),
            ("self" | "me", _) => (Expr::Me, Type::Fighter),
            ("nobody", _) => (Expr::Nobody, Type::Fighter),
            ("foe", Some(Whose::Foes)) | ("ally", Some(Whose::Allies)) => (Expr::Actor, Type::Fighter),
            ("foe", Some(_)) | ("ally", Some(Whose::Foes)) => (Expr::Opponent, Type::Fighter),
            _ => return None,
        };
        Some(Typed::new(expr, ty))
    }

    /// Each one's name, place, type and help.
    pub(super) fn event_values(&self) -> impl Iterator<Item = (&str, usize, Type, &str)> {
        self.scope.event.iter().flat_map(|(event, timing, _)| {
            let is_known = move |value: RollValue| match value {
                RollValue::Made => false,
                RollValue::Natural | RollValue::Total => true,
                _ => event.is_judged,
            };
            let of_roll =
                RollValue::READ.iter().filter(move |it| event.is_roll && *timing == Timing::After && is_known(it.0));
            let own = event.values.iter().zip(event.first_place()..).filter(|(value, _)| !value.name.is_empty());
            let own = own.map(|(value, place)| (&*value.name, place, value.ty, &*value.help));
            of_roll.map(|&(value, name, ty, help)| (name, value as usize, ty, help)).chain(own)
        })
    }

    fn of_a_roll(&self, path: &str) -> Option<Typed> {
        let (roll, part) = path.split_once('.')?;
        let &(value, _, ty, _) = RollValue::READ.iter().find(|it| it.1 == part)?;
        self.is_written_roll(roll).then(|| Typed::new(Expr::OfRoll(roll.into(), value), ty))
    }

    /// Whether the language makes this roll, and not the game's Rust.
    pub(super) fn is_written_roll(&self, name: &str) -> bool {
        self.rule.rolls.contains_key(name) || self.vocabulary.rolls.contains_key(name)
    }

    /// A property by the name that a designer knows, with its full name.
    pub(super) fn declared(&self, name: &str) -> Option<(&Name, &Property)> {
        match self.vocabulary.properties.get_key_value(name)? {
            (_, Property { source: Source::Alias(full), .. }) => self.vocabulary.properties.get_key_value(full),
            found => Some(found),
        }
    }

    fn property(&self, who: &Expr, path: &str) -> Option<Typed> {
        if let Some((name, property)) = self.declared(path) {
            return Some(typed(property, &|part| who.clone().property(&format!("{name}{part}"))));
        }
        if path == "standing" {
            return Some(Typed::truth(Expr::IsStanding(Box::new(who.clone()))));
        }
        let (whole, part) = path.rsplit_once('.')?;
        let (name, _) = self.declared(whole).filter(|(_, property)| property.ty == Type::Dice)?;
        let of = |part: &str| who.clone().property(&format!("{name}{part}"));
        match part {
            "dice" => Some(Typed::number(dice_of(&of))),
            "flat" => Some(Typed::number(of("#flat"))),
            _ => None,
        }
    }

    pub(super) fn property_names(&self) -> impl Iterator<Item = &str> {
        self.vocabulary.properties.keys().map(|name| &**name).filter(|name| !name.contains('/')).chain(["standing"])
    }

    fn unknown_name(&self, path: &str, span: Span) -> Fault {
        let head = path.split('.').next().unwrap_or(path);
        let events = self.vocabulary.events.iter().filter(|(_, event)| event.place_of(path).is_some());
        let events: Vec<&str> = events.map(|(name, _)| &**name).collect();
        let message = match head {
            "foe" => "There is no foe here. Use it in a trigger or an action, or pass it in brackets.".to_owned(),
            "ally" => {
                "No one ally is meant here. Use a trigger like \"on ally's fall\", or a group of allies.".to_owned()
            }
            "it" => "\"it\" is each member of a group, as in count(foes where it.standing).".to_owned(),
            "foes" | "allies" => format!("This is a group. Write it like count({head}) or for each one in {head}."),
            _ if RollValue::READ.iter().any(|it| it.1 == path) => {
                format!("{} only exists after a roll that has it. Use an after trigger, or roll first.", quoted(path))
            }
            _ if !events.is_empty() => {
                format!("{} does not exist at this event. It does at {}.", quoted(path), listed_up_to(&events, 4))
            }
            _ => {
                let locals = self.scope.locals.iter().map(|it| &*it.name).filter(|name| !name.is_empty());
                let known = locals
                    .chain(self.scope.parameters.iter().map(|it| &*it.0))
                    .chain(self.event_values().map(|it| it.0))
                    .chain(["foe", "round"])
                    .chain(self.property_names())
                    .chain(self.vocabulary.settings.keys().map(|name| &**name));
                names::unknown("name", path, known)
            }
        };
        span.fault(message)
    }

    /// The word as `property` knows it, if it is one that it can be or hold.
    pub(super) fn word_for(&mut self, property: Option<&Property>, word: &str, span: Span) -> Read<Name> {
        let key = names::normalize(word);
        match property {
            Some(_) if key == "none" => Ok(key.into()),
            Some(Property { library: Some(kind), .. }) => self.entry(kind, word, span).map(Name::from),
            Some(Property { options, .. }) if !options.is_empty() => {
                let found = options.iter().find(|option| ***option == *key).cloned();
                found.ok_or_else(|| span.fault(names::unknown("choice", word, options.iter().map(|it| &**it))))
            }
            Some(Property { ty: Type::Set, .. }) => Ok(key.into()),
            _ => Ok(word.into()),
        }
    }

    pub(super) fn add_local(&mut self, name: &str, ty: Type, can_change: bool) -> usize {
        self.scope.locals.push(Local { name: name.into(), ty, can_change });
        self.scope.locals.len() - 1
    }
}

/// A name that is being declared.
pub(super) fn new_name<'a>(cursor: &mut crate::engine::language::syntax::Cursor<'a>, example: &str) -> Read<&'a str> {
    let span = cursor.span();
    let name = cursor.name(example)?;
    if RESERVED.split(' ').any(|word| word == name) {
        return Err(span.fault(format!("{} is a word of the language. Choose another name.", quoted(name))));
    }
    if !names::is_key(name) {
        return Err(span.fault("This name is too long. Choose a shorter one."));
    }
    Ok(name)
}

/// `part` gives the property itself for "", and a number of its dice for a suffix.
fn typed(property: &Property, part: &dyn Fn(&str) -> Expr) -> Typed {
    match property.ty {
        Type::Dice => Typed::number(dice_of(part).with(Operator::Add, part("#flat"))),
        ty => Typed { expr: part(""), ty, property: Some(property.clone()) },
    }
}

fn dice_of(part: &dyn Fn(&str) -> Expr) -> Expr {
    let term = |count, sides| Expr::Dice(Box::new(Expr::dice(part(count), part(sides))));
    term("#count", "#sides").with(Operator::Add, term("#more", "#more_sides"))
}
