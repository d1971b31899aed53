//! The words of one line.

use crate::engine::language::fault::{Fault, Span};
use crate::engine::names::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// In lower case.
    Name(String),
    Number(i32),
    Text(String),
    Sign(&'static str),
    /// The `d` of `3d6`.
    Die,
    /// Something that was already reported.
    Faulty,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub token: Token,
    pub span: Span,
    /// Whether a space stands before it.
    pub is_apart: bool,
}

/// Each way to type a sign, with the sign that it means. Longer ones come first.
const SIGNS: [(&str, &str); 27] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("'s", "'s"),
    ("’s", "'s"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("−", "-"),
    ("–", "-"),
    ("*", "*"),
    ("×", "*"),
    ("/", "/"),
    ("÷", "/"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    (".", "."),
    (":", ":"),
    ("\u{feff}", ""),
];

impl Word {
    pub fn name(&self) -> Option<&str> {
        if let Token::Name(name) = &self.token { Some(name) } else { None }
    }

    /// Whether a line that ends in it goes on in the next.
    pub(super) fn leaves_the_line_open(&self) -> bool {
        match &self.token {
            Token::Sign(sign) => ["+", "-", "*", "/", ",", "(", "="].contains(sign),
            Token::Name(name) => ["and", "or", "else"].contains(&name.as_str()),
            _ => false,
        }
    }
}

impl std::fmt::Display for Token {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Name(name) => out.write_str(name),
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "\"{text}\""),
            Self::Sign(sign) => out.write_str(sign),
            Self::Die => out.write_str("d"),
            Self::Faulty => Ok(()),
        }
    }
}

/// `place` is where `text` starts.
pub fn words_of(text: &str, place: Span, faults: &mut Vec<Fault>) -> Vec<Word> {
    let mut words = Vec::new();
    let (mut rest, mut at, mut is_apart) = (text, 0, true);
    while let Some(first) = rest.chars().next().filter(|&c| c != '#') {
        let (token, bytes) = if first.is_whitespace() { (Ok(Token::Sign("")), first.len_utf8()) } else { scan(rest) };
        let length = rest[..bytes].chars().count();
        let span = Span { start: place.start + at, end: place.start + at + length, column: place.column + at, ..place };
        (rest, at) = (&rest[bytes..], at + length);
        let token = token.unwrap_or_else(|message| {
            faults.push(span.fault(message));
            Token::Faulty
        });
        let is_space = token == Token::Sign("");
        if !is_space {
            words.push(Word { token, span, is_apart });
        }
        is_apart = is_space;
    }
    words
}

/// The token that `text` starts with, and its length in bytes.
fn scan(text: &str) -> (Result<Token, String>, usize) {
    let run = |test: fn(char) -> bool| text.find(|c| !test(c)).unwrap_or(text.len());
    let is_digit = |c: char| c.is_ascii_digit();
    let first = text.chars().next().unwrap_or_default();
    let after = &text[first.len_utf8()..];
    if let Some((typed, sign)) = SIGNS.iter().find(|sign| text.starts_with(sign.0)) {
        return (Ok(Token::Sign(sign)), typed.len());
    }
    if first == '"' || first == '“' {
        let closers: &[char] = if first == '"' { &['"'] } else { &['"', '”'] };
        return match after.split_once(closers) {
            Some((inner, rest)) => (Ok(Token::Text(inner.to_owned())), text.len() - rest.len()),
            None => (Err("This text never ends. Close it with \" on the same line.".to_owned()), text.len()),
        };
    }
    if is_digit(first) {
        let length = run(is_digit);
        if text[length..].strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit)) {
            let message = "Only whole numbers work. For 1.5 times x, write x * 3 / 2.";
            return (Err(message.to_owned()), run(|c| c.is_ascii_digit() || c == '.'));
        }
        let number = text[..length].parse().ok().filter(|&number| number <= 1_000_000_000);
        return (number.map(Token::Number).ok_or("This is too large. Keep to a billion.".to_owned()), length);
    }
    let length = run(|c| c.is_alphanumeric() || c == '_');
    if length == 0 {
        let advice = match first {
            '&' | '|' | '!' => "Write and, or and not as words.",
            '{' | '}' | ';' => "Put each step on a line of its own, and indent a block.",
            '\'' | '‘' | '’' => "Put text between double quotes.",
            _ => "Remove it.",
        };
        return (Err(format!("{} means nothing here. {advice}", quoted(&first.to_string()))), first.len_utf8());
    }
    let name = text[..length].to_lowercase();
    let is_die = name.strip_prefix('d').is_some_and(|sides| match sides {
        "" => after.starts_with('('),
        _ => sides.chars().all(is_digit),
    });
    if is_die { (Ok(Token::Die), 1) } else { (Ok(Token::Name(name)), length) }
}
