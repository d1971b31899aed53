//! Finds one comparison without which a routine does nothing. Most triggers wait for something rare, and a host can
//! make that comparison for much less than it costs to enter the machine.

use std::collections::HashMap;

use super::value::{Node, Step, Value};
use crate::engine::language::checked::Operator;
use crate::engine::language::gate::{Gate, Operand, Whom};
use crate::engine::language::program::{Code, ROUND, Routine, VALUES};

/// Each comparison that is tried takes a walk through the routine.
const MOST_TRIED: usize = 12;
const OPERATORS: [Operator; 9] = {
    use Operator::*;
    [Less, AtMost, Equal, Unequal, Add, Subtract, Multiply, Min, Max]
};

/// An operand, and a number that is added to it.
type Sum = (Operand, i32);

/// What a host makes of the values that a routine leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    /// The first is the routine's value.
    Value,
    /// All start as 0, and the one at this place is added to a roll.
    Bonus(usize),
    /// They are its event's.
    Changes,
}

/// `pair` is the routine's own fighter and its foe.
pub fn find(code: &[Node], pair: [Value; 2], yields: Yield) -> Option<Gate> {
    let whom = |fighter: Value| pair.iter().position(|&it| it == fighter).map(|place| [Whom::Me, Whom::Foe][place]);
    let mut sums: HashMap<usize, Sum> = HashMap::new();
    let mut candidates = Vec::new();
    for node in code {
        let sum = |value: Value| match value {
            Value::Constant(number) => Some((Operand::Zero, number)),
            Value::Register(place) if place < VALUES => Some((Operand::Value(place as u8), 0)),
            Value::Register(register) if register == usize::from(ROUND) => Some((Operand::Round, 0)),
            Value::Register(register) => sums.get(&register).copied(),
        };
        let as_truth = |test: Value| Some((test.register()?, sum(test)?, Operator::Unequal, (Operand::Zero, 0)));
        let (to, &Step { code, extra, from: [a, b, ..], at, .. }) = match node {
            Node::Step(step @ Step { to: Some(to), .. }) => (*to, step),
            Node::Branch(test, _) => {
                candidates.extend(as_truth(*test));
                continue;
            }
            _ => break,
        };
        let known = match (code, sum(a), sum(b)) {
            (Code::Ask, ..) => whom(a).map(|whom| (Operand::Asked(extra, whom), 0)),
            (Code::Load, ..) => whom(a).map(|whom| (Operand::Kept(whom, at), 0)),
            (Code::Move, same, _) => same,
            // A gate's sums do not stop at the largest number, so it takes none that could get there.
            (Code::Add, Some((value @ Operand::Value(_), 0)), Some((Operand::Zero, plus @ -1000..=1000))) => {
                Some((value, plus))
            }
            (Code::Select, ..) => {
                candidates.extend(as_truth(a));
                None
            }
            (_, Some(left), Some(right)) => {
                let comparison = OPERATORS[..4].iter().find(|&&it| Code::from(it) == code);
                candidates.extend(comparison.map(|&comparison| (to, left, comparison, right)));
                None
            }
            _ => None,
        };
        sums.extend(known.map(|known| (to, known)));
    }
    // A threshold is mostly harder to pass than a yes or no, and a limit on uses is mostly easier.
    candidates.sort_by_key(|&(_, left, comparison, _)| {
        (matches!(left.0, Operand::Kept(..)), !matches!(comparison, Operator::Less | Operator::AtMost))
    });
    candidates.into_iter().take(MOST_TRIED).find_map(|(register, left, comparison, right)| {
        Some(Gate::new(left, comparison, right, what_is_left(code, register, yields)?))
    })
}

/// What the routine comes to if this register holds 0, unless that still takes the machine.
fn what_is_left(code: &[Node], zero: usize, yields: Yield) -> Option<Routine> {
    let mut walk = Walk { zero, known: HashMap::new(), left: Vec::new() };
    walk.through(code)?;
    walk.left.retain(|&(place, value)| match yields {
        Yield::Value => true,
        Yield::Bonus(_) => value != Value::ZERO,
        Yield::Changes => value != Value::Register(place),
    });
    match (yields, &walk.left[..]) {
        (Yield::Bonus(_) | Yield::Changes, []) => Some(Routine::Idle),
        (Yield::Value, &[(0, Value::Constant(value))]) => Some(Routine::Constant(value)),
        (Yield::Bonus(bonus), &[(place, Value::Constant(value))]) if place == bonus => Some(Routine::Constant(value)),
        _ => None,
    }
}

struct Walk {
    zero: usize,
    known: HashMap<usize, Value>,
    /// What is written to the event's values.
    left: Vec<(usize, Value)>,
}

impl Walk {
    fn of(&self, value: Value) -> Value {
        match value {
            Value::Register(register) if register == self.zero => Value::ZERO,
            Value::Register(register) => self.known.get(&register).copied().unwrap_or(value),
            Value::Constant(_) => value,
        }
    }

    /// It gives none at a step that does something, or at a branch that may go either way.
    fn through(&mut self, code: &[Node]) -> Option<()> {
        for node in code {
            match node {
                Node::Branch(test, [yes, no]) => {
                    self.through(if self.of(*test).constant()? == 0 { no } else { yes })?;
                }
                Node::Step(Step { code: Code::Move, to: Some(place @ ..VALUES), from, .. }) => {
                    self.left.push((*place, self.of(from[0])));
                }
                Node::Step(step) if step.is_pure() => {
                    let to = step.to?;
                    self.known.insert(to, self.result_of(step).unwrap_or(Value::Register(to)));
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn result_of(&self, step: &Step) -> Option<Value> {
        let [a, b, c, _] = step.from.map(|input| self.of(input));
        match step.code {
            Code::Move => Some(a),
            Code::Select if b == c => Some(b),
            Code::Select => Some(if a.constant()? == 0 { c } else { b }),
            code => {
                let operator = OPERATORS.into_iter().find(|&it| Code::from(it) == code)?;
                Some(Value::Constant(operator.apply(a.constant()?, b.constant()?)))
            }
        }
    }
}
