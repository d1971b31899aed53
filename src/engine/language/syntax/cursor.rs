//! Reads the words of a line from left to right.

use super::{Token, Word};
use crate::engine::language::fault::{Fault, Span};
use crate::engine::names::quoted;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    words: &'a [Word],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(words: &'a [Word]) -> Self {
        Self { words, at: 0 }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.words.get(self.at).map(|word| &word.token)
    }

    /// Whether the next word follows the last with no space.
    pub fn is_joined(&self) -> bool {
        self.words.get(self.at).is_some_and(|word| !word.is_apart)
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.words.len()
    }

    pub fn skip(&mut self) {
        self.at += 1;
    }

    /// The place of the next word, or else of the last.
    pub fn span(&self) -> Span {
        self.words.get(self.at).or(self.words.last()).map_or(Span::START, |word| word.span)
    }

    /// The place of all that was read since `earlier`.
    pub fn span_since(&self, earlier: Self) -> Span {
        self.words[earlier.at..self.at].last().map_or(earlier.span(), |last| earlier.span().to(last.span))
    }

    pub fn names_since(&self, earlier: Self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.words[earlier.at..self.at].iter().filter_map(Word::name)
    }

    /// All that was read since `earlier`, as it was written.
    pub fn text_since(&self, earlier: Self) -> String {
        let spaced = |word: &Word| format!("{}{}", if word.is_apart { " " } else { "" }, word.token);
        self.words[earlier.at..self.at].iter().map(spaced).collect::<String>().trim_start().to_owned()
    }

    /// Reads the rest of the line, as it was written.
    pub fn rest(&mut self) -> String {
        let start = *self;
        self.at = self.words.len();
        self.text_since(start)
    }

    /// Reads the names and signs of `phrase`, if they all come next.
    pub fn take(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let is_next = |wanted: &str| {
            let token = ahead.peek();
            ahead.skip();
            matches!(token, Some(Token::Name(name)) if name == wanted)
                || matches!(token, Some(Token::Sign(sign)) if *sign == wanted)
        };
        let found = phrase.split(' ').all(is_next);
        if found {
            *self = ahead;
        }
        found
    }

    /// What follows `phrase`, if that comes next.
    pub fn after(mut self, phrase: &str) -> Option<Self> {
        self.take(phrase).then_some(self)
    }

    pub fn sees(&self, phrase: &str) -> bool {
        self.after(phrase).is_some()
    }

    /// Reads whichever of these phrases comes next, and gives its meaning.
    pub fn choose<T: Copy>(&mut self, phrases: &[(&str, T)]) -> Option<T> {
        phrases.iter().find(|(phrase, _)| self.take(phrase)).map(|&(_, meaning)| meaning)
    }

    /// Reads an option, which may stand after a comma.
    pub fn option(&mut self, phrase: &str) -> bool {
        self.take(phrase) || self.take(&format!(", {phrase}"))
    }

    pub fn require(&mut self, phrase: &str, example: &str) -> Result<(), Fault> {
        if self.take(phrase) { Ok(()) } else { Err(self.lacks(&quoted(phrase), example)) }
    }

    pub fn name(&mut self, example: &str) -> Result<&'a str, Fault> {
        let Some(Token::Name(name)) = self.peek() else { return Err(self.lacks("A name", example)) };
        self.skip();
        Ok(name)
    }

    /// A name with any parts after dots.
    pub fn path(&mut self, example: &str) -> Result<String, Fault> {
        let mut path = self.name(example)?.to_owned();
        while self.take(".") {
            path = format!("{path}.{}", self.name(example)?);
        }
        Ok(path)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        let Some(Token::Text(text)) = self.peek() else { return None };
        self.skip();
        Some(text)
    }

    pub fn required_text(&mut self, example: &str) -> Result<&'a str, Fault> {
        self.text().ok_or_else(|| self.lacks("A text in double quotes", example))
    }

    /// A whole number as it is written, with no sums.
    pub fn number(&mut self, example: &str) -> Result<i32, Fault> {
        let sign = self.choose(&[("-", -1), ("+", 1)]).unwrap_or(1);
        let Some(Token::Number(number)) = self.peek() else { return Err(self.lacks("A whole number", example)) };
        self.skip();
        Ok(sign * number)
    }

    /// The line must end here. A colon after a block's heading is let pass.
    pub fn end(&mut self, example: &str) -> Result<(), Fault> {
        self.take(":");
        match self.peek() {
            None => Ok(()),
            Some(token) => {
                let rest = self.span().to(self.words[self.words.len() - 1].span);
                Err(rest
                    .fault(format!("{} does not belong here. Write it like: {example}", quoted(&token.to_string()))))
            }
        }
    }

    pub fn lacks(&self, what: &str, example: &str) -> Fault {
        let place = match self.peek() {
            Some(token) => format!("before {}", quoted(&token.to_string())),
            None => "at the end of the line".to_owned(),
        };
        self.span().fault(format!("{what} is missing {place}. Write it like: {example}"))
    }
}
