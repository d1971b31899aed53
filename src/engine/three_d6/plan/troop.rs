//! What the fighters of one group share, whichever weapon they hold.

use super::{Draft, Hooks, Profile, Strike, Sum};
use crate::engine::Problems;
use crate::engine::scenario::GroupId;
use crate::engine::three_d6::fight::Manner;
use crate::engine::three_d6::fighter::{Kit, Values};
use crate::engine::three_d6::formulas::{Inputs, Stat};
use crate::engine::three_d6::gear::{Mount, Spell, SpellEffect};
use crate::engine::three_d6::tactics::Tactics;
use crate::engine::three_d6::written::Live;

/// No value of the written rules is this.
pub(super) const NO_WORD: i32 = i32::MIN;

pub struct Troop {
    pub side: usize,
    /// Among the plan's troops.
    pub place: u16,
    pub main: Profile,
    pub sidearm: Option<Profile>,
    pub values: Values,
    pub tactics: Tactics,
    pub starting_boxes: u64,
    /// The bits of the boxes that it starts with, with that of being out.
    pub track: u64,
    /// Those that rules may put in its hand.
    pub given_weapons: Vec<GivenWeapon>,
    /// The weapon's and the sidearm's keys, as values of the written rules.
    pub own_words: [i32; 2],
    pub ammo: [u16; 2],
    /// Moves from its side's line toward the foe.
    pub starting_advance: i32,
    pub mount: Option<Mount>,
    pub spells: Vec<KnownSpell>,
    /// That of its farthest hostile spell.
    pub spell_range: i32,
    pub casting: i32,
    pub hooks: Hooks,
    /// The numbers of its present sheet that written rules can change.
    pub changing: Vec<Live>,
}

pub struct GivenWeapon {
    /// Its key, as a value of the written rules.
    pub word: i32,
    pub profile: Profile,
}

pub struct KnownSpell {
    pub spell: Spell,
    pub strike: Strike,
}

impl Troop {
    pub(super) fn new(draft: &Draft<'_>, id: GroupId, kit: &Kit<'_>, penetrations: &[u8]) -> Result<Self, Problems> {
        let rules = &draft.rules;
        let profile = |weapon| Profile::new(draft, kit, weapon, penetrations);
        let spells: Vec<KnownSpell> =
            kit.spells.iter().filter(|_| rules.casting.is_some()).map(KnownSpell::new).collect();
        let casting =
            || draft.formulas.value(Stat::Casting, &Inputs::new(&draft.scenario.ruleset, rules, kit, &kit.weapon));
        Ok(Self {
            side: id.side,
            place: (id.side * draft.scenario.sides[0].groups.len() + id.index) as u16,
            track: rules.core.track_with(&draft.levels),
            given_weapons: draft
                .given_weapons
                .iter()
                .map(|(_, weapon)| Ok(GivenWeapon { word: NO_WORD, profile: profile(weapon)? }))
                .collect::<Result<_, Problems>>()?,
            own_words: [NO_WORD; 2],
            main: profile(&kit.weapon)?,
            sidearm: kit.sidearm.as_ref().map(profile).transpose()?,
            values: kit.values.clone(),
            ammo: kit.ammo(),
            tactics: Tactics::new(&kit.values.tactics, &draft.sides[id.side].tactics),
            starting_boxes: rules.core.starting_boxes(&kit.values.wounds),
            starting_advance: if draft.has_zones() { -kit.values.behind } else { 0 },
            mount: kit.mount.clone().filter(|_| rules.mounts.is_some()),
            casting: if spells.is_empty() { 0 } else { casting()? },
            spell_range: spells.iter().filter(|it| it.spell.is_hostile()).map(|it| it.spell.range).max().unwrap_or(0),
            spells,
            hooks: Hooks::default(),
            changing: Vec::new(),
        })
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
        std::iter::once(&self.main).chain(&self.sidearm).chain(self.given_weapons.iter().map(|given| &given.profile))
    }

    pub(super) fn longest_range(&self) -> i32 {
        self.sidearm.iter().map(|it| it.weapon.range).fold(self.main.weapon.range.max(self.spell_range), i32::max)
    }

    /// Steps a round, in the open.
    pub(super) fn speed(&self) -> i32 {
        i32::from(self.main.actions.moves + self.mount.as_ref().map_or(0, |mount| mount.moves))
    }

    /// A bound on the times that one fighter weighs a spell in a round.
    pub(super) fn most_spells_weighed(&self, attacks: u8) -> usize {
        (usize::from(attacks) + 1) * self.spells.len()
    }

    /// A bound on one fighter's successful attacks in a round. A parting shot is one action more.
    pub(super) fn most_hits(&self, attacks: u8) -> usize {
        let of_weapons = self.profiles().map(|it| usize::from(it.weapon.burst) * usize::from(it.strike.payload.area));
        let of_spells = self.spells.iter().map(|known| usize::from(known.strike.payload.area));
        (usize::from(attacks) + 1) * of_weapons.chain(of_spells).max().unwrap_or(1)
    }
}

impl KnownSpell {
    fn new(spell: &Spell) -> Self {
        let damage = (spell.effect == SpellEffect::Damage).then(|| Sum::of("power", spell.power, 0));
        let strike = Strike { manner: Manner::Spell, damage, payload: spell.payload, is_indirect: false };
        Self { spell: spell.clone(), strike }
    }
}
