//! Tries a routine's gate, in place of running it.

use super::{Host, Machine};
use crate::engine::fight::Who;
use crate::engine::language::gate::{Operand, Whom};
use crate::engine::language::program::{ROUND, Routine, Routines};

impl Machine<'_> {
    /// The pair's routine, or what it comes to if its gate shows that running it would do nothing else. `value` gives
    /// the event's values by their places, as far as the host has them at hand.
    #[inline(always)]
    pub fn due(
        &self,
        routines: &Routines,
        (who, foe): (Who, Option<Who>),
        value: impl Fn(usize) -> Option<i32>,
        host: &impl Host,
    ) -> Routine {
        let (routine, gate) = routines.with_gate(who, foe);
        let Some(gate) = gate else { return *routine };
        let Some(first) = self.read(gate.operands[0], (who, foe), &value, host) else { return *routine };
        let second = match gate.operands[1] {
            Operand::Zero => Some(0),
            operand => self.read(operand, (who, foe), &value, host),
        };
        match second {
            Some(second) if !gate.is_open(first, second) => gate.otherwise,
            _ => *routine,
        }
    }

    #[inline(always)]
    fn read(
        &self,
        operand: Operand,
        (who, foe): (Who, Option<Who>),
        value: &impl Fn(usize) -> Option<i32>,
        host: &impl Host,
    ) -> Option<i32> {
        let fighter = |whom: Whom| if whom == Whom::Me { Some(who) } else { foe };
        match operand {
            Operand::Zero => Some(0),
            Operand::Round => Some(self.registers[usize::from(ROUND)]),
            Operand::Value(place) => (*value)(place.into()),
            Operand::Asked(question, whom) => Some(host.ask(question, fighter(whom)?)),
            Operand::Kept(whom, column) => Some(self.state[column as usize + fighter(whom)?.index()]),
        }
    }
}
