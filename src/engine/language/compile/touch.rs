//! What each side's routines read and change at once, which tells a game whether the order of the sides matters.

use super::Compiler;
use super::value::Value;
use crate::engine::language::program::Touch;

impl Compiler<'_> {
    pub(super) fn note_touch(&mut self, who: Value, name: &str, is_change: bool) {
        let (cast, hook) = (self.cast, self.program.hooks.len());
        let may_matter = !self.frame.is_games || cast.changes.contains_key(name);
        let Some(by) = self.side.filter(|_| may_matter) else { return };
        let kinds = self.kinds_of(who);
        let sides =
            (0..2).filter(|&side| kinds.iter().any(|&kind| cast.kinds.get(kind).is_some_and(|it| it.1 == side)));
        self.program.touches.extend(sides.map(|of| Touch { hook, name: name.into(), by, of, is_change }));
    }
}
