//! Formulas: whole numbers, variables, brackets, `+ - * /` (rounding down), `min` and `max`. The signs and the
//! `floor(…)` that a rulebook prints read too.
//!
//! They are stored data, so what reads today keeps its meaning.

use crate::engine::names;

pub const LONGEST_FORMULA: usize = 300;
pub const DEEPEST_NESTING: usize = 16;
/// Results stay within this either way, so that sums of them cannot overflow in a fight.
pub const LARGEST_RESULT: i64 = 10_000;

#[derive(Clone, Debug)]
pub struct Formula {
    source: Vec<char>,
    root: Node,
    /// Where each variable's name ends, with its index.
    mentions: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("At character {}: {message}", position + 1)]
pub struct FormulaError {
    pub position: usize,
    pub message: String,
}

#[derive(Clone, Debug)]
enum Node {
    Number(i64),
    Variable(usize),
    Apply { operator: Operator, position: usize, operands: Box<[Node; 2]> },
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

/// One part of a formula, with what its operands were made into.
pub enum Term<T> {
    Number(i64),
    Variable(usize),
    /// The sign is one of `+ - * /`, or `<` for min and `>` for max.
    Apply(T, char, T),
}

impl Formula {
    /// Makes the formula into something else, from its operands outward.
    pub fn fold<T>(&self, make: &impl Fn(Term<T>) -> T) -> T {
        self.root.fold(make)
    }

    pub fn parse(source: &str, variables: &[&str]) -> Result<Self, FormulaError> {
        let source: Vec<char> = source.chars().take(LONGEST_FORMULA + 1).collect();
        if source.len() > LONGEST_FORMULA {
            return Err(fault(
                LONGEST_FORMULA,
                format!("the formula is too long. Keep to {LONGEST_FORMULA} characters."),
            ));
        }
        let mut parser = Parser { source: &source, at: 0, depth: 0, variables, mentions: Vec::new() };
        let root = parser.sum()?;
        if let Some(extra) = parser.peek() {
            return Err(fault(parser.at, format!("\"{extra}\" does not belong here. Put + - * or / between values.")));
        }
        let mentions = parser.mentions;
        Ok(Self { source, root, mentions })
    }

    /// `values` are in the order of the variables that it was parsed with.
    pub fn evaluate(&self, values: &[i64]) -> Result<i32, FormulaError> {
        match self.root.evaluate(values)? {
            result if (-LARGEST_RESULT..=LARGEST_RESULT).contains(&result) => Ok(result as i32),
            result => Err(fault(0, format!("the result, {result}, is too large. Keep within ±{LARGEST_RESULT}."))),
        }
    }

    /// The formula with each variable's value after its name.
    pub fn working(&self, values: &[i64]) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for &(end, variable) in &self.mentions {
            text.extend(&self.source[copied..end]);
            text.push_str(&format!(" ({})", values[variable]));
            copied = end;
        }
        text.extend(&self.source[copied..]);
        text
    }
}

impl Node {
    fn fold<T>(&self, make: &impl Fn(Term<T>) -> T) -> T {
        make(match self {
            Self::Number(number) => Term::Number(*number),
            Self::Variable(place) => Term::Variable(*place),
            Self::Apply { operator, operands, .. } => Term::Apply(
                operands[0].fold(make),
                ['+', '-', '*', '/', '<', '>'][*operator as usize],
                operands[1].fold(make),
            ),
        })
    }

    fn apply(operator: Operator, position: usize, left: Self, right: Self) -> Self {
        Self::Apply { operator, position, operands: Box::new([left, right]) }
    }

    fn evaluate(&self, values: &[i64]) -> Result<i64, FormulaError> {
        let (operator, position, left, right) = match self {
            Self::Number(number) => return Ok(*number),
            Self::Variable(index) => return Ok(values[*index]),
            Self::Apply { operator, position, operands } => {
                (operator, *position, operands[0].evaluate(values)?, operands[1].evaluate(values)?)
            }
        };
        let result = match operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide if right == 0 => {
                return Err(fault(position, "this divides by zero. Guard the divisor, as in max(1, x)."));
            }
            Operator::Divide => {
                left.checked_div(right).map(|cut| cut - i64::from(left % right != 0 && (left < 0) != (right < 0)))
            }
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
        };
        result.ok_or_else(|| fault(position, "this overflows. Use smaller numbers."))
    }
}

fn fault(position: usize, message: impl Into<String>) -> FormulaError {
    FormulaError { position, message: message.into() }
}

struct Parser<'a> {
    source: &'a [char],
    at: usize,
    depth: usize,
    variables: &'a [&'a str],
    mentions: Vec<(usize, usize)>,
}

type Parsed = Result<Node, FormulaError>;

impl Parser<'_> {
    fn peek(&mut self) -> Option<char> {
        while self.source.get(self.at).is_some_and(|c| c.is_whitespace()) {
            self.at += 1;
        }
        self.source.get(self.at).map(|&sign| match sign {
            '−' | '–' => '-',
            '×' => '*',
            '÷' => '/',
            other => other,
        })
    }

    fn take(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn require(&mut self, wanted: char, advice: &str) -> Result<(), FormulaError> {
        if self.take(wanted) { Ok(()) } else { Err(fault(self.at, format!("\"{wanted}\" is missing. {advice}"))) }
    }

    fn sum(&mut self) -> Parsed {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain([('*', Operator::Multiply), ('/', Operator::Divide)], Self::nested_value)
    }

    fn chain(&mut self, operators: [(char, Operator); 2], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|&(sign, _)| self.take(sign)) {
            left = Node::apply(operator, self.at - 1, left, operand(self)?);
        }
        Ok(left)
    }

    fn nested_value(&mut self) -> Parsed {
        if self.depth > DEEPEST_NESTING {
            return Err(fault(self.at, format!("this is nested too deeply. Keep to {DEEPEST_NESTING} levels.")));
        }
        self.depth += 1;
        let value = self.value();
        self.depth -= 1;
        value
    }

    fn value(&mut self) -> Parsed {
        if self.take('-') {
            return Ok(Node::apply(Operator::Subtract, self.at - 1, Node::Number(0), self.nested_value()?));
        }
        if self.take('+') {
            return self.nested_value();
        }
        if self.take('(') {
            let inner = self.sum()?;
            return self.require(')', "Close the bracket.").map(|()| inner);
        }
        let start = self.at;
        let word: String = self.source[start..].iter().take_while(|&&c| c.is_alphanumeric() || c == '_').collect();
        self.at += word.chars().count();
        match word.to_lowercase().as_str() {
            "" => Err(fault(start, "a value is missing. Put a whole number, a variable or a bracket here.")),
            "min" => self.call(Operator::Min, start),
            "max" => self.call(Operator::Max, start),
            // Division rounds down as it is. With no bracket, the word can be a designer's stat.
            "floor" if self.source[self.at..].iter().find(|c| !c.is_whitespace()) == Some(&'(') => self.value(),
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => self.number(digits, start),
            name => self.variable(name, start),
        }
    }

    fn number(&self, digits: &str, start: usize) -> Parsed {
        if self.source.get(self.at) == Some(&'.') {
            return Err(fault(start, "only whole numbers work. For 1.5 times x, write x * 3 / 2."));
        }
        let advice = || format!("{} is not a whole number that fits. Formulas roll no dice.", names::quoted(digits));
        digits.parse().map(Node::Number).map_err(|_| fault(start, advice()))
    }

    fn variable(&mut self, name: &str, start: usize) -> Parsed {
        // The last of a name wins, so that a designer's stat shadows a variable added later.
        let index = self.variables.iter().rposition(|variable| *variable == name);
        let index =
            index.ok_or_else(|| fault(start, names::unknown("variable", name, self.variables.iter().copied())))?;
        self.mentions.push((self.at, index));
        Ok(Node::Variable(index))
    }

    fn call(&mut self, operator: Operator, position: usize) -> Parsed {
        const EXAMPLE: &str = "Write it like min(dex, 3).";
        self.require('(', EXAMPLE)?;
        let first = self.sum()?;
        self.require(',', EXAMPLE)?;
        let mut result = Node::apply(operator, position, first, self.sum()?);
        while self.take(',') {
            result = Node::apply(operator, position, result, self.sum()?);
        }
        self.require(')', EXAMPLE).map(|()| result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(source: &str) -> Result<i32, FormulaError> {
        Formula::parse(source, &["dex", "load"])?.evaluate(&[3, 0])
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (source, value) in
            [("1 + DEX * 2", 7), ("(1 + dex) * 2", 8), ("10 - 3 - 2", 5), ("max(1, min(dex, 2), -5)", 2)]
        {
            assert_eq!(evaluate(source), Ok(value), "{source}");
        }
    }

    #[test]
    fn division_rounds_down_whatever_the_signs() {
        for (source, value) in [("7 / 2", 3), ("-7 / 2", -4), ("7 / -2", -4), ("-7 / -2", 3), ("-6 / 2", -3)] {
            assert_eq!(evaluate(source), Ok(value), "{source}");
        }
    }

    #[test]
    fn a_rulebooks_signs_and_floor_read() {
        for (source, value) in [("dex − 1", 2), ("−dex × 2", -6), ("7 ÷ 2", 3), ("Floor (−dex / 2) + 1", -1)] {
            assert_eq!(evaluate(source), Ok(value), "{source}");
        }
        assert_eq!(Formula::parse("floor + floor(floor / 2)", &["floor"]).unwrap().evaluate(&[5]), Ok(7));
    }

    #[test]
    fn errors_point_at_the_place_and_say_what_to_do() {
        for (source, position, advice) in [
            ("dex + lod", 6, "Did you mean \"load\"?"),
            ("dex +", 5, "a value is missing"),
            ("(dex + 1", 8, "Close the bracket"),
            ("dex 2", 4, "between values"),
            ("dex * 1.5", 6, "whole numbers"),
            ("1d6", 0, "no dice"),
            ("dex / load", 4, "divides by zero"),
            ("9999999999 * 9999999999", 11, "overflows"),
            ("dex * 9999", 0, "too large"),
        ] {
            let error = evaluate(source).unwrap_err();
            assert_eq!(error.position, position, "{source}");
            assert!(error.message.contains(advice), "{source}: {error}");
        }
    }

    #[test]
    fn length_and_nesting_are_limited() {
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(evaluate(&nested(DEEPEST_NESTING)), Ok(1));
        assert!(evaluate(&nested(DEEPEST_NESTING + 1)).unwrap_err().message.contains("nested"));
        assert!(evaluate(&"1+".repeat(200)).unwrap_err().message.contains("too long"));
    }

    #[test]
    fn the_working_shows_each_value() {
        let formula = Formula::parse("dex * 2 - load", &["dex", "load"]).unwrap();
        assert_eq!(formula.working(&[3, 1]), "dex (3) * 2 - load (1)");
    }
}
