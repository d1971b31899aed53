//! Who answers for harm that a rule does within its bearer's own side.

use super::property::Layer;
use super::value::Value;
use super::{Compiler, Frame};
use crate::engine::language::checked::{Operator, Trigger};
use crate::engine::language::vocabulary::HARM;

impl Compiler<'_> {
    /// Whoever gave the trigger's condition last, or else whoever dealt the harm that it meets, or else its bearer.
    pub(super) fn author_of(&mut self, trigger: &Trigger) -> Value {
        let Frame { me, opponent, event_name, .. } = self.frame;
        if let Some(condition) = &trigger.condition {
            let kept = self.load(me, &giver_of(condition), Layer::Present);
            let giver = self.binary(kept, Operator::Subtract, Value::ONE);
            self.select(kept, giver, me)
        } else if event_name == HARM {
            opponent
        } else {
            me
        }
    }

    /// A fighter that renews its own condition leaves the giver as it was.
    pub(super) fn note_giver(&mut self, who: Value, condition: &str) {
        let giver = self.culprit(who);
        let is_another = self.binary(who, Operator::Unequal, giver);
        self.when(is_another, |it| {
            let kept = it.binary(giver, Operator::Add, Value::ONE);
            it.store(who, &giver_of(condition), Layer::Present, kept);
        });
    }

    /// The fighter from whom the present line's harm to `victim` comes.
    pub(super) fn culprit(&mut self, victim: Value) -> Value {
        let me = self.frame.me;
        let Some(author) = self.frame.author.filter(|&it| it != me) else { return me };
        let sides = [victim, me].map(|it| self.side_of(it));
        let is_own = self.binary(sides[0], Operator::Equal, sides[1]);
        self.select(is_own, author, me)
    }
}

/// The column that holds its number plus one.
fn giver_of(condition: &str) -> String {
    format!("{condition}, given by")
}
