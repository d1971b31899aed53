//! What is wrong with an input. Paths read like `sides[0].fighters[1].count`, as in a [`Change`](super::Change).

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// More than this many faults are counted, not listed, so that a huge bad input cannot make a huge answer.
const MOST_LISTED: usize = 200;

/// One faulty field, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    /// Empty when the fault is in the input as a whole.
    pub path: String,
    pub message: String,
    /// In a formula or a source, the first character at fault, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    /// In a source, the character after the last one at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<usize>,
    /// In a source, the line of `position`, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// In a source, the column of `position`, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

/// Every fault found in one input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Problems(Vec<Problem>);

/// Something that does not stop a run, but that its reader should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Warning {
    pub code: String,
    pub path: String,
    pub message: String,
}

impl Problem {
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into(), position: None, end: None, line: None, column: None }
    }
}

impl Warning {
    pub fn new(code: &str, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), path: path.into(), message: message.into() }
    }
}

impl Problems {
    /// Reading this many faulty items is enough to fill the list, unless they repeat one another.
    pub const MOST_READ: usize = MOST_LISTED + 1;

    pub fn one(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self(vec![Problem::new(path, message)])
    }

    pub fn add(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.push(Problem::new(path, message));
    }

    pub fn push(&mut self, problem: Problem) {
        if self.0.len() < MOST_LISTED {
            if !self.0.contains(&problem) {
                self.0.push(problem);
            }
        } else if self.0.len() == MOST_LISTED {
            self.0.push(Problem::new("", "There are more faults. Mend these first."));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether further faults would go unlisted, so that looking for them is wasted work.
    pub fn is_full(&self) -> bool {
        self.0.len() > MOST_LISTED
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Problem> {
        self.0.iter()
    }

    /// The same faults, for an input that sits at `prefix` in a larger one.
    pub fn under(self, prefix: &str) -> Self {
        self.into_iter().map(|problem| Problem { path: join_path(prefix, &problem.path), ..problem }).collect()
    }

    /// `value` if nothing is wrong.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

/// Joins two parts of a path, either of which may be empty.
pub fn join_path(parent: &str, child: &str) -> String {
    if parent.is_empty() || child.is_empty() || child.starts_with('[') {
        format!("{parent}{child}")
    } else {
        format!("{parent}.{child}")
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl Extend<Problem> for Problems {
    fn extend<I: IntoIterator<Item = Problem>>(&mut self, problems: I) {
        problems.into_iter().for_each(|problem| self.push(problem));
    }
}

impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        let mut all = Self::default();
        all.extend(problems);
        all
    }
}

impl IntoIterator for Problems {
    type Item = Problem;
    type IntoIter = std::vec::IntoIter<Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_source = self.line.zip(self.column).map(|(line, column)| format!("line {line}, column {column}"));
        match (self.path.as_str(), in_source) {
            ("", None) => write!(out, "{}", self.message),
            ("", Some(place)) => write!(out, "{place}: {}", self.message),
            (path, None) => write!(out, "{path}: {}", self.message),
            (path, Some(place)) => write!(out, "{path}, {place}: {}", self.message),
        }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.iter().map(Problem::to_string).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Problems {}
