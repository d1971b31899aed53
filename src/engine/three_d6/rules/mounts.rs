use super::prelude::*;

pub fn rule() -> Rule {
    let text = "A mount adds its moves to its rider's. After a damage check against a rider, 1d6 says whether the \
                mount takes the blow instead and makes the Toughness save. When it has taken all its wounds, or one \
                that would put a fighter out, the rider fights on foot. Off, nobody is mounted.";
    Rule::new("mounts", "Mounts", MOUNTED, Origin::Proposed, text).era(era::MOUNTED).param(Field::int(
        "hit_on",
        "The mount is hit up to",
        0..=6,
        2,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    hit_on: u32,
}

/// The wounds that its mount has taken.
#[derive(Clone, Copy, Default, Hash)]
pub struct MountWounds(u8);

impl<'p, P: Play> Fight<'p, P> {
    fn mount_of(&self, who: Who) -> Option<&'p crate::engine::three_d6::gear::Mount> {
        self.extras[who].troop.mount.as_ref().filter(|_| self.is(who, Status::Mounted))
    }

    pub fn mount_moves(&self, who: Who) -> u8 {
        self.mount_of(who).map_or(0, |mount| mount.moves)
    }

    /// Whether the mount took the blow, whose Toughness save must reach `needed`.
    #[inline(always)]
    pub fn hits_the_mount(&mut self, hit: Hit<'p>, needed: i32) -> bool {
        let (plan, rider) = (self.plan, hit.target);
        let Some((mount, rule)) = self.mount_of(rider).zip(plan.rules.mounts.as_ref().filter(|rule| rule.hit_on > 0))
        else {
            return false;
        };
        if self.roll_die(6) > rule.hit_on {
            self.tell_under((rider, hit.attacker), Tone::Plain, format_args!("It lands on the rider."));
            return false;
        }
        self.tell_under((rider, hit.attacker), Tone::Plain, format_args!("It lands on the mount."));
        let check = self.check(Test::Toughness, rider, "mount's toughness", mount.toughness);
        let roll = self.throw(check);
        let (wounds, tone, result) = match self.judge(Test::Toughness, roll, needed).shortfall() {
            0 => (0, Tone::Success, "unharmed"),
            short if short >= plan.rules.core.out_short_by => (mount.wounds, Tone::Harm, "struck down"),
            _ => (1, Tone::Harm, "wounded"),
        };
        self.extras[rider].mount_wounds.0 = self.extras[rider].mount_wounds.0.saturating_add(wounds);
        self.tell_under((rider, hit.attacker), tone, format_args!("The {} is {result}.", mount.name));
        true
    }

    pub fn fall_with_the_mount(&mut self, who: Who) {
        if self.mount_of(who).is_some_and(|mount| self.extras[who].mount_wounds.0 >= mount.wounds) {
            self.set(who, Status::Mounted, false);
            self.count(who, Counter::MountsLost);
            self.tell(who, Tone::Harm, format_args!("{} loses its mount, and fights on foot.", self.plan.name(who)));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn blow_at_a_rider() -> Scene {
        scene(json!({}), with(dummy(), &json!({"mount": "horse"})))
    }

    #[test]
    fn a_mount_adds_a_move() {
        assert_eq!(scene(json!({"mount": "horse"}), dummy()).apart(5).play("").positions(), [2, 5]);
    }

    #[test]
    fn the_mount_takes_the_blow_on_one_or_two() {
        assert_eq!(blow_at_a_rider().play("12, 3, 10 d6=3 9").marked(1), [1, 0, 0]);
        let played = blow_at_a_rider().play("12, 3, 10 d6=2 5");
        assert_eq!((played.marked(1), played.has(1, "mounted")), (vec![0, 0, 0], true));
    }

    #[test]
    fn it_falls_at_its_second_wound_or_to_one_great_blow() {
        assert!(!blow_at_a_rider().rounds(2).play("12, 3, 10 d6=1 5 | 12, 3, 10 d6=1 5").has(1, "mounted"));
        assert!(!blow_at_a_rider().play("12, 3, 18 d6=1 4").has(1, "mounted"));
    }
}
