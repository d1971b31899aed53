//! Lines that declare a value which a designer sets: a rule's parameter, or a game's stat.

use serde_json::json;

use super::Read;
use super::declaration::name_and_label;
use crate::engine::Field;
use crate::engine::dice::DiceSum;
use crate::engine::language::limits::LONGEST_RULE;
use crate::engine::language::syntax::{Cursor, Line, Token, lines_of};
use crate::engine::names;
use crate::engine::rulebook::Kind;

pub(super) const PARAMETER_WORDS: [&str; 3] = ["number", "switch", "choice"];
const EXAMPLE: &str =
    "number bonus \"Bonus\" = 3 from 0 to 10, switch lethal = yes, or choice keep = high of high, low";
const USUAL_RANGE: (i32, i32) = (-999, 999);
const DETAILS: [&str; 8] = ["about", "option", "section", "step", "empty", "turns", "descriptive", "in"];

/// What a rule says of itself. It needs no game, and passes over faults.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub about: String,
    pub parameters: Vec<Field>,
}

pub(super) struct Declared {
    pub field: Field,
    /// Whether only a scenario sets it, and not the library.
    pub is_placement: bool,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let lines = lines_of(source, LONGEST_RULE, &mut Vec::new());
        let after = |word| lines.iter().filter_map(move |line| line.cursor().after(word));
        let parameters = lines.iter().filter(|line| PARAMETER_WORDS.contains(&line.keyword()));
        Self {
            about: after("about").filter_map(|mut cursor| cursor.text()).collect::<Vec<_>>().join(" "),
            parameters: parameters.filter_map(|line| Some(read_field(line).ok()?.field)).collect(),
        }
    }
}

pub(super) fn read_field(line: &Line) -> Read<Declared> {
    let mut cursor = line.cursor();
    cursor.skip();
    let (key, label) = name_and_label(&mut cursor, EXAMPLE)?;
    let field =
        if cursor.take("=") { with_default(key, &label, &mut cursor)? } else { number(key, &label, 0, &mut cursor)? };
    cursor.end(EXAMPLE)?;
    let mut declared = Declared { field, is_placement: false };
    line.block.iter().try_for_each(|detail| declared.add_detail(detail))?;
    Ok(declared)
}

fn with_default(key: &str, label: &str, cursor: &mut Cursor<'_>) -> Read<Field> {
    if let Some(default) = cursor.choose(&[("yes", true), ("no", false)]) {
        return Ok(Field::bool(key, label, default));
    }
    if cursor.take("any of") {
        return Ok(Field::choices(key, label, &options(cursor)?));
    }
    let mut ahead = *cursor;
    ahead.number("").ok();
    if cursor.take("dice") || ahead.peek() == Some(&Token::Die) {
        let start = *cursor;
        let dice = cursor.rest().parse::<DiceSum>();
        let dice = dice.map_err(|error| cursor.span_since(start).fault(error.to_string()))?;
        return Ok(Field::dice(key, label, dice));
    }
    let Some(Token::Name(default)) = cursor.peek() else {
        let default = cursor.number(EXAMPLE)?;
        return number(key, label, default, cursor);
    };
    let span = cursor.span();
    cursor.skip();
    cursor.require("of", EXAMPLE)?;
    let options = options(cursor)?;
    if options.iter().all(|option| option.0 != default) {
        return Err(span.fault(names::unknown("choice", default, options.iter().map(|option| option.0))));
    }
    Ok(Field::choice(key, label, &options).default(json!(default)))
}

fn number(key: &str, label: &str, default: i32, cursor: &mut Cursor<'_>) -> Read<Field> {
    let start = *cursor;
    let (mut least, mut most) = (USUAL_RANGE.0.min(default), USUAL_RANGE.1.max(default));
    if cursor.option("from") {
        least = cursor.number(EXAMPLE)?;
        cursor.require("to", EXAMPLE)?;
        most = cursor.number(EXAMPLE)?;
    }
    if !(least..=most).contains(&default) {
        return Err(cursor.span_since(start).fault(format!("This leaves out the default, {default}. Change either.")));
    }
    Ok(Field::int(key, label, least.into()..=most.into(), default.into()))
}

fn options<'a>(cursor: &mut Cursor<'a>) -> Read<Vec<(&'a str, &'static str)>> {
    let mut options = vec![(cursor.name(EXAMPLE)?, "")];
    while cursor.take(",") {
        options.push((cursor.name(EXAMPLE)?, ""));
    }
    Ok(options)
}

impl Declared {
    fn add_detail(&mut self, line: &Line) -> Read<()> {
        let (field, mut cursor) = (&mut self.field, line.cursor());
        if cursor.take("about") {
            field.help = cursor.required_text("about \"What it means.\"")?.to_owned();
        } else if cursor.take("section") {
            field.section = Some(cursor.required_text("section \"Skills\"")?.to_owned());
        } else if cursor.take("step") {
            field.step = cursor.number("step 10")?.max(1).into();
        } else if cursor.take("empty means") {
            *field = field.clone().optional().empty_means(&cursor.path("empty means rules.untrained.ability")?);
        } else if cursor.take("turns on") {
            field.turns_on = Some(cursor.name("turns on difficulty")?.to_owned());
        } else if cursor.take("descriptive") {
            field.descriptive = true;
        } else if cursor.take("in scenarios only") {
            self.is_placement = true;
        } else if let (true, Kind::Choice { options } | Kind::Choices { options }) =
            (cursor.take("option"), &mut field.kind)
        {
            const EXAMPLE: &str = "option high \"Keep the higher die.\"";
            let (span, key) = (cursor.span(), cursor.name(EXAMPLE)?);
            let unknown = span.fault(names::unknown("choice", key, options.iter().map(|option| option.key.as_str())));
            options.iter_mut().find(|option| option.key == key).ok_or(unknown)?.help =
                cursor.required_text(EXAMPLE)?.to_owned();
        } else {
            return Err(line.span().fault(names::unknown("detail of this value", line.keyword(), DETAILS)));
        }
        cursor.end("one detail on a line")
    }
}
