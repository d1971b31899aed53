//! Who answers for what a condition does to its bearer: whoever gave it last.

use super::Compiler;
use super::property::Layer;
use super::value::Value;
use crate::engine::language::checked::Operator;

impl Compiler<'_> {
    /// A fighter that renews its own condition leaves the giver as it was.
    pub(super) fn note_giver(&mut self, who: Value, condition: &str) {
        let is_another = self.binary(who, Operator::Unequal, self.frame.me);
        self.when(is_another, |it| {
            let giver = it.binary(it.frame.me, Operator::Add, Value::ONE);
            it.store(who, &giver_of(condition), Layer::Present, giver);
        });
    }

    /// The fighter from whom the present line's harm to `victim` comes.
    pub(super) fn culprit(&mut self, victim: Value) -> Value {
        let me = self.frame.me;
        let Some((bearer, condition)) = self.frame.condition.filter(|it| it.0 == me) else { return me };
        let kept = self.load(bearer, &giver_of(condition), Layer::Present);
        let (is_own, giver) =
            (self.binary(victim, Operator::Equal, bearer), self.binary(kept, Operator::Subtract, Value::ONE));
        let given_by = self.select(kept, giver, me);
        self.select(is_own, given_by, me)
    }
}

/// The column that holds its number plus one.
fn giver_of(condition: &str) -> String {
    format!("{condition}, given by")
}
