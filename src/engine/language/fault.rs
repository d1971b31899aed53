//! What is wrong with a source, and where.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{Problem, Problems};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SourceFault)]
pub struct Fault {
    /// In characters from the start of the source.
    pub start: usize,
    pub end: usize,
    /// From 1.
    pub line: usize,
    pub column: usize,
    /// What is wrong, and the fix.
    pub message: String,
}

/// A stretch of one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    pub line: usize,
    pub column: usize,
}

impl Span {
    pub const START: Self = Self { start: 0, end: 0, line: 1, column: 1 };

    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault { start: self.start, end: self.end, line: self.line, column: self.column, message: message.into() }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Line {}, column {}: {}", self.line, self.column, self.message)
    }
}

/// The faults of the source in the field at `path`.
pub fn problems(path: &str, faults: Vec<Fault>) -> Problems {
    let problem = |fault: Fault| Problem {
        position: Some(fault.start),
        end: Some(fault.end),
        line: Some(fault.line),
        column: Some(fault.column),
        ..Problem::new(path, fault.message)
    };
    faults.into_iter().map(problem).collect()
}
