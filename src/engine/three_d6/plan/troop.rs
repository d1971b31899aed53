//! What the fighters of one group share, whichever weapon they hold.

use super::{Draft, Profile, Strike, Sum};
use crate::engine::Problems;
use crate::engine::scenario::GroupId;
use crate::engine::three_d6::fight::Manner;
use crate::engine::three_d6::fighter::{Kit, Values};
use crate::engine::three_d6::formulas::{Inputs, Stat};
use crate::engine::three_d6::gear::{Mount, Spell, SpellEffect};
use crate::engine::three_d6::tactics::Tactics;

pub struct Troop {
    pub side: usize,
    pub main: Profile,
    pub sidearm: Option<Profile>,
    pub values: Values,
    pub tactics: Tactics,
    pub starting_boxes: u64,
    pub ammo: [u16; 2],
    /// Moves from its side's line toward the foe.
    pub starting_advance: i32,
    pub mount: Option<Mount>,
    pub spells: Vec<KnownSpell>,
    pub casting: i32,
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
            main: profile(&kit.weapon)?,
            sidearm: kit.sidearm.as_ref().map(profile).transpose()?,
            values: kit.values.clone(),
            ammo: kit.ammo(),
            tactics: Tactics::new(&kit.values.tactics, &draft.sides[id.side].tactics),
            starting_boxes: rules.core.starting_boxes(&kit.values.wounds),
            starting_advance: if draft.has_zones() { -kit.values.behind } else { 0 },
            mount: kit.mount.clone().filter(|_| rules.mounts.is_some()),
            casting: if spells.is_empty() { 0 } else { casting()? },
            spells,
        })
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
        std::iter::once(&self.main).chain(&self.sidearm)
    }

    /// A bound on the times that one fighter weighs a spell in a round.
    pub(super) fn most_spells_weighed(&self) -> usize {
        (usize::from(self.main.actions.attacks) + 1) * self.spells.len()
    }

    /// A bound on one fighter's successful attacks in a round. A parting shot is one action more.
    pub(super) fn most_hits(&self) -> usize {
        let of_weapons = self.profiles().map(|it| usize::from(it.weapon.burst) * usize::from(it.strike.payload.area));
        let of_spells = self.spells.iter().map(|known| usize::from(known.strike.payload.area));
        (usize::from(self.main.actions.attacks) + 1) * of_weapons.chain(of_spells).max().unwrap_or(1)
    }
}

impl KnownSpell {
    fn new(spell: &Spell) -> Self {
        let damage = (spell.effect == SpellEffect::Damage).then(|| Sum::of("power", spell.power));
        let strike = Strike { manner: Manner::Spell, damage, payload: spell.payload, is_indirect: false };
        Self { spell: spell.clone(), strike }
    }
}
