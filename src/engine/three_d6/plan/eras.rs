//! Which eras a scenario uses, so that the rest stays out of sight.

use super::Draft;
use crate::engine::three_d6::era;
use crate::engine::three_d6::fighter::Kit;
use crate::engine::three_d6::gear::{Spell, Trait, Weapon};
use crate::engine::three_d6::ground::Terrain;

impl Draft<'_> {
    pub fn any_kit(&self, test: impl Fn(&Kit<'_>) -> bool) -> bool {
        self.kits.iter().any(|(_, kit)| test(kit))
    }

    pub fn any_weapon(&self, test: impl Fn(&Weapon) -> bool) -> bool {
        self.any_kit(|kit| kit.weapons().any(&test)) || self.given_weapons.iter().any(|given| test(&given.1))
    }

    pub(super) fn eras(&self) -> Vec<&'static str> {
        let shaped = [Terrain::Broken, Terrain::Narrow, Terrain::Shadowed].into_iter().any(|it| self.ground.is(it));
        let ranged = self.any_weapon(Weapon::is_ranged) || self.any_kit(|kit| kit.spells.iter().any(Spell::is_hostile));
        let magic = self.any_kit(|kit| !kit.spells.is_empty()) || self.any_weapon(|it| it.payload.inflicts.is_some());
        let modern_weapon =
            |it: &Weapon| it.magazine > 1 || it.burst > 1 || it.has(Trait::Suppressing) || it.has(Trait::Drone);
        let modern = self.any_weapon(modern_weapon)
            || self.any_kit(|kit| kit.values.spotter || kit.armor.as_ref().is_some_and(|armor| armor.hardness > 0))
            || (ranged && self.sides.iter().any(|side| side.cover > 0));
        let uses = [
            (era::GROUND, self.has_zones() || shaped),
            (era::RANGED, ranged),
            (era::MAGIC, magic),
            (era::MOUNTED, self.any_kit(|kit| kit.mount.is_some())),
            (era::FIREARMS, self.any_weapon(|it| it.has(Trait::BlackPowder))),
            (era::MODERN, modern),
        ];
        uses.into_iter().filter_map(|(era, used)| used.then_some(era)).collect()
    }

    /// Every amount of penetration that some attack has.
    pub(super) fn penetrations(&self) -> Vec<u8> {
        let of_weapons = self
            .kits
            .iter()
            .flat_map(|(_, kit)| kit.weapons())
            .chain(self.given_weapons.iter().map(|given| &given.1))
            .map(|weapon| weapon.payload);
        let of_spells = self.kits.iter().flat_map(|(_, kit)| &kit.spells).map(|spell| spell.payload);
        let mut all: Vec<u8> = of_weapons.chain(of_spells).map(|payload| payload.penetration).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}
