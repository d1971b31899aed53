use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A fighter who is not engaged and makes no attack gets a bonus to its save against ranged attacks, by \
                crouching still or, with the tactic turtle, by advancing behind a shield at half speed. Anyone who \
                neither moves nor attacks crouches, even while reloading or aiming, and stays so until it next \
                moves or attacks.";
    Rule::new("turtle", "Turtle and crouch", RANGED, Origin::Named, text)
        .param(amount("bonus", "Bonus", 2))
        .param(Field::int("slowness", "Times as many moves a step", 1..=10, 2))
        .era(era::GROUND)
}

#[derive(Deserialize)]
pub struct Params {
    bonus: i32,
    slowness: u8,
}

/// Whether it has attacked this round, and so cannot turtle.
#[derive(Clone, Copy, Default, Hash)]
pub struct Attacked(bool);

impl<P: Play> Fight<'_, P> {
    #[inline(always)]
    pub fn note_attack(&mut self, who: Who) {
        self.extras[who].turn.has_attacked.0 = true;
    }

    pub fn gives_up_attacking(&self, who: Who) -> bool {
        self.extras[who].troop.tactics.include(Tactic::Turtle)
            && self.plan.rules.turtle.is_some()
            && !self.is(who, Status::Engaged)
    }

    pub fn turtle_slowness(&self, who: Who) -> u8 {
        let rule = self.plan.rules.turtle.as_ref();
        rule.filter(|_| self.gives_up_attacking(who) && !self.is(who, Status::Retreating))
            .map_or(1, |rule| rule.slowness)
    }

    /// Settles it for those of whom it is already known, since with initiative they may be shot at before they act.
    pub fn turtle_after_moving(&mut self, who: Who) {
        if self.gives_up_attacking(who) || self.is(who, Status::Moved) || self.is_exposed(who) {
            self.turtle_if_idle(who);
        }
    }

    fn is_exposed(&self, who: Who) -> bool {
        [Status::Engaged, Status::Surprised, Status::Held, Status::Retreating].into_iter().any(|it| self.is(who, it))
    }

    /// It stays so until it next moves or acts.
    pub fn turtle_if_idle(&mut self, who: Who) {
        let turtles = !self.is_exposed(who)
            && !self.extras[who].turn.has_attacked.0
            && self.plan.rules.turtle.is_some()
            && (!self.is(who, Status::Moved) || self.gives_up_attacking(who));
        if turtles && !self.is(who, Status::Turtling) && !self.is(who, Status::Moved) {
            self.tell(who, Tone::Plain, format_args!("{} crouches, having no attack to make.", self.plan.name(who)));
        }
        self.set(who, Status::Turtling, turtles);
    }

    #[inline(always)]
    pub fn add_turtle(&mut self, save: &mut Check) {
        if let Some(rule) = self.plan.rules.turtle.as_ref().filter(|_| self.is(save.who, Status::Turtling)) {
            self.add(save, "turtle", rule.bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_fighter_with_nothing_to_do_crouches() {
        assert_eq!(scene(archer(), dummy()).apart(2).play("12, 18").bonus("turtle"), [2]);
        assert!(scene(archer(), json!({})).apart(3).play("12, 18").bonus("turtle").is_empty());
    }

    #[test]
    fn a_shield_lets_it_advance_at_half_speed() {
        let wall = json!([{"shield": "buckler", "tactics": "turtle"}, {"tactics": "turtle"}]);
        let played = scene(archer(), wall).apart(3).rounds(2).play("12, 18 | 12, 18");
        assert_eq!((played.positions(), played.bonus("turtle")), (vec![0, 2, 3], vec![2, 2]));
    }

    #[test]
    fn two_who_turtle_for_ever_end_in_a_timeout_with_a_warning() {
        let result = scene(json!({"tactics": "turtle"}), json!({"tactics": "turtle"}))
            .apart(2)
            .rounds(20)
            .simulation()
            .result_of(1, 10);
        assert_eq!((result.timeouts, result.draws, result.warnings[0].code.as_str()), (10, 0, "timeouts"));
    }

    #[test]
    fn it_counts_even_when_the_shooter_has_the_initiative() {
        let shot = scene(archer(), json!({"tactics": "turtle"})).apart(2).set("rules.initiative", true);
        assert_eq!(shot.play("18 3 | 12, 18").bonus("turtle"), [2]);
    }
}
