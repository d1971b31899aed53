//! The places where a fight meets written rules.

use crate::engine::language::{Hook, Timing};

/// What happens in a fight besides its rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    FightStart,
    BeforeRound,
    RoundStart,
    Target,
    Action,
    Hit,
    BeforeWound,
    Wound,
    Wounding,
    BeforeFall,
    Fall,
    RoundEnd,
    FightEnd,
}

impl Event {
    pub(super) const HOOKS: [Hook<'static>; 13] = [
        Hook::Event("fight_start", Timing::After),
        Hook::Event("round_start", Timing::Before),
        Hook::Event("round_start", Timing::After),
        Hook::Event("target", Timing::After),
        Hook::Event("action", Timing::After),
        Hook::Event("hit", Timing::After),
        Hook::Event("wound", Timing::Before),
        Hook::Event("wound", Timing::After),
        Hook::Event("wounding", Timing::After),
        Hook::Event("fall", Timing::Before),
        Hook::Event("fall", Timing::After),
        Hook::Event("round_end", Timing::After),
        Hook::Event("fight_end", Timing::After),
    ];

    pub(super) const OF_AN_ATTACK: [Self; 6] =
        [Self::Action, Self::Hit, Self::BeforeWound, Self::Wound, Self::Wounding, Self::BeforeFall];
}

/// Where the values of an attack stand among an event's. Each event has as many of them as are known by then.
pub mod place {
    /// How it is made, whether it is free, and its distance.
    pub const OF_THE_ATTEMPT: usize = 5;
    pub const ATTACK: usize = 5;
    pub const DEFENSE: usize = 8;
    pub const DAMAGE: usize = 12;
    pub const TOUGHNESS: usize = 14;
    pub const ALL: usize = 17;
    /// Of the event `hit`.
    pub const HIT_CANCELLED: usize = DAMAGE;
    /// Of the events of a wound, followed by its level, whether it puts out, and whether it is cancelled.
    pub const SHORTFALL: usize = ALL;
}

macro_rules! live {
    ($($live:ident: $name:literal,)*) => {
        /// What the fight reads of a fighter that a rule can change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Live { $($live),* }

        impl Live {
            pub const ALL: [Self; Self::NAMES.len()] = [$(Self::$live),*];
            pub(super) const NAMES: [&'static str; [$($name),*].len()] = [$($name),*];
        }
    };
}

live! {
    // Read when they are needed.
    Defense: "defense_save", Damage: "damage", Toughness: "toughness", Maneuver: "maneuver",
    MountedManeuver: "mounted_maneuver", Casting: "casting", Will: "wil", Perception: "per",
    Penetration: "weapon.penetration", Weapon: "weapon",
    // Kept in `fight::Present`.
    Attack: "attack", Initiative: "initiative", Dexterity: "dex", Stealth: "stealth", Skill: "skill", Load: "load",
    ShieldInUse: "shield_in_use", Moves: "moves", Attacks: "attacks", Defenses: "defenses",
    LightBoxes: "light_boxes", SeriousBoxes: "serious_boxes", CriticalBoxes: "critical_boxes",
}

impl Live {
    pub const BOXES: [Self; 3] = [Self::LightBoxes, Self::SeriousBoxes, Self::CriticalBoxes];

    pub fn is_kept(self) -> bool {
        self as usize >= Self::Attack as usize
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Wound,
    Heal,
    HealLightest,
    FreeAttack,
    Flee,
    Fall,
}

impl Verb {
    /// Each with its name and its help.
    pub const ALL: [(Self, &'static str, &'static str); 6] = [
        (
            Self::Wound,
            "wound",
            "wound(foe, 1) marks a box of that level, 1 being the lightest. It can spill over. In one round, the \
             first 20 calls of these verbs for each fighter in the fight take effect.",
        ),
        (Self::Heal, "heal", "heal(self, 1) clears so many boxes, the worst first."),
        (Self::HealLightest, "heal_lightest", "heal_lightest(self, 1) clears so many boxes, the lightest first."),
        (
            Self::FreeAttack,
            "free_attack",
            "An attack after the round's ordinary ones, with a save of its own and no superiority. It needs no \
             action, only a foe in reach, and sets off no further free attack.",
        ),
        (Self::Flee, "flee", "The fighter leaves the field."),
        (Self::Fall, "fall", "The fighter is out, whatever its boxes."),
    ];
}
