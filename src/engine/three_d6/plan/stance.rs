//! From how far away each troop fights.
//!
//! A troop keeps to the range of its weapon, unless a rough fight by expected harm shows that a sidearm or a spell
//! does clearly better from elsewhere. So having one more of them seldom changes where it stands for the worse.

use super::{FightPlan, Party, Profile, Setting, Troop};
use crate::engine::three_d6::tactics::Tactic;

/// The rough fight is against this many of the foes' troops, the largest first, and lasts at most so many rounds.
const FOES_WEIGHED: usize = 3;
const MOST_ROUNDS: usize = 24;
/// Another distance must do this many times as well as the weapon's own: a farther one, and a nearer.
const CLEARLY_BETTER: [f64; 2] = [1.15, 1.5];
/// One who stands in the line also takes its share of the blows.
const WORTH_OF_THE_LINE: f64 = 1.25;
/// The toll rises, so a caster counts on this many castings, at the toll of the middle one.
const CASTINGS: f64 = 5.0;

#[derive(Clone, Copy, Default)]
pub struct Stance {
    /// It advances until a foe is this near.
    pub standoff: i32,
    /// The harm that it does in a round from there, or to a foe who is not yet near.
    pub fire: f64,
}

/// By whether it can still use its weapon, its sidearm and its spells.
#[derive(Default)]
pub struct Stances([Stance; 8]);

impl Stances {
    #[inline]
    pub fn with(&self, [weapon, sidearm, spells]: [bool; 3]) -> Stance {
        self.0[usize::from(weapon) | usize::from(sidearm) << 1 | usize::from(spells) << 2]
    }
}

/// A weapon, or a fighter's spells.
struct Means {
    range: i32,
    /// In a round, by the distance: with a clear shot, and with allies in the way.
    harm: Vec<[f64; 2]>,
    /// How many times that it does in its first round, being loaded.
    opening: f64,
    /// How many it lasts.
    rounds: f64,
}

/// What the rough fight needs to know of the foes, and of the troop's own side.
struct Outlook {
    gap: i32,
    speed: i32,
    foes_speed: i32,
    foes_standoff: i32,
    /// One foe's harm in a round, by the distance.
    threat: Vec<f64>,
    foes_each: f64,
    /// Whether allies will meet the foes in melee, and so hold them off.
    is_screened: bool,
    /// Whether it might go nearer than its weapon needs. That gains nothing on foes who will come to it.
    may_close: bool,
}

impl FightPlan {
    /// By troop.
    pub(super) fn choose_stances(&self) -> Vec<Stances> {
        let mut counts = vec![0_usize; self.troops.len()];
        self.roster.iter().for_each(|&(_, troop)| counts[troop] += 1);
        let sides = [0, 1].map(|side| {
            let mut troops: Vec<_> = self.troops.iter().zip(counts.iter().copied()).collect();
            troops.retain(|(troop, count)| troop.side == side && *count > 0);
            troops.sort_by_key(|it| std::cmp::Reverse(it.1));
            troops
        });
        let heads = |side: usize, counts: &dyn Fn(&Troop) -> bool| {
            sides[side].iter().filter(|it| counts(it.0)).map(|it| it.1).sum::<usize>()
        };
        let everyone = [0, 1].map(|side| heads(side, &|_| true));
        let in_the_line = [0, 1].map(|side| heads(side, &|troop| !troop.main.weapon.is_ranged()));
        let stances = |troop: &Troop| {
            if self.rules.zones.is_none() || troop.longest_range() == 0 {
                return Stances::default();
            }
            let (own, other) = (troop.side, 1 - troop.side);
            let own_line = if troop.main.weapon.is_ranged() { 0 } else { counts[usize::from(troop.place)] };
            let screen = sides[own].iter().find(|it| it.0.place != troop.place && !it.0.main.weapon.is_ranged());
            let screen = screen.filter(|_| in_the_line[own] > own_line).map(|it| it.0);
            let foes = &sides[other][..sides[other].len().min(FOES_WEIGHED)];
            self.stances_of(troop, screen, foes, everyone[other] as f64 / everyone[own].max(1) as f64)
        };
        self.troops.iter().map(stances).collect()
    }

    fn stances_of<'p>(
        &self,
        troop: &Troop,
        screen: Option<&'p Troop>,
        foes: &[(&Troop, usize)],
        foes_each: f64,
    ) -> Stances {
        let Some(&(main_foe, most)) = foes.first() else { return Stances::default() };
        let heads = foes.iter().map(|it| it.1).sum::<usize>() as f64;
        let over_foes = |of: &dyn Fn(&Troop) -> f64| foes.iter().map(|it| of(it.0) * it.1 as f64 / heads).sum::<f64>();
        let gap = self.ground.distance - troop.starting_advance - main_foe.starting_advance;
        let setting = |distance, ally: Option<&'p Troop>| Setting {
            distance,
            bystanders: most - 1,
            in_the_way: ally.map(|ally| (&ally.main, foes_each)),
            ..Setting::default()
        };
        let of_weapon = |profile: &Profile, ammo: u16| {
            let (weapon, by) = (&profile.weapon, Party::fresh(troop, profile));
            let harm = |distance| {
                let against =
                    |foe: &Troop, ally| self.harm_of_round(by, self.as_target(foe, distance), setting(distance, ally));
                [None, screen].map(|ally| over_foes(&|foe| against(foe, ally)))
            };
            let spent = self.rate_of_fire(profile) * f64::from(self.rules.burst_of(weapon));
            let runs_out = weapon.is_ranged() && self.rules.ammo.is_some();
            let rounds = if runs_out { f64::from(ammo) / spent.max(0.01) } else { f64::INFINITY };
            let opening =
                if self.sides[troop.side].ready { self.rate_of_fire(profile).max(0.01).recip().max(1.0) } else { 1.0 };
            Means { range: weapon.range, harm: (0..=weapon.range).map(harm).collect(), opening, rounds }
        };
        let attacks = f64::from(troop.main.actions.attacks);
        let of_spells = |distance| {
            [attacks * over_foes(&|foe| self.best_casting(troop, foe, setting(distance, None), foes_each)); 2]
        };
        let harm: Vec<[f64; 2]> = (0..=troop.spell_range).map(of_spells).collect();
        let range = harm.iter().rposition(|it| it[0] > 0.0).map(|it| it as i32);
        let means = [
            Some(of_weapon(&troop.main, troop.ammo[0])),
            troop.sidearm.as_ref().map(|profile| of_weapon(profile, troop.ammo[1])),
            range.map(|range| Means { range, harm, opening: 1.0, rounds: CASTINGS / attacks.max(1.0) }),
        ];

        let threat = |distance| {
            // It leaves its cover by advancing.
            let target = self.as_target(troop, if distance >= gap { distance } else { 0 });
            let setting = Setting { distance, ..Setting::default() };
            over_foes(&|foe| {
                let weapons = std::iter::once(&foe.main).chain(&foe.sidearm);
                let of_weapons = weapons.map(|it| self.harm_of_round(Party::fresh(foe, it), target, setting));
                let of_spells = f64::from(foe.main.actions.attacks) * self.best_casting(foe, troop, setting, 0.0);
                of_weapons.fold(of_spells, f64::max)
            })
        };
        let has_a_choice = means.iter().flatten().count() > 1;
        let farthest = foes.iter().map(|it| it.0.longest_range()).max().filter(|_| has_a_choice);
        let foes_come = foes.iter().all(|it| it.0.tactics.closes() && !it.0.main.weapon.is_ranged());
        let outlook = Outlook {
            gap,
            speed: troop.speed(),
            foes_speed: if main_foe.tactics.closes() { main_foe.speed() } else { 0 },
            foes_standoff: main_foe.main.weapon.range,
            threat: (0..=farthest.unwrap_or(-1)).map(threat).collect(),
            foes_each,
            is_screened: screen.is_some(),
            may_close: !troop.tactics.include(Tactic::Kite) && (screen.is_some() || !foes_come),
        };
        Stances(std::array::from_fn(|left| {
            outlook.best_stance(std::array::from_fn(|place| means[place].as_ref().filter(|_| left >> place & 1 == 1)))
        }))
    }

    fn as_target<'p>(&self, troop: &'p Troop, distance: i32) -> Party<'p> {
        let shelter = if self.rules.cover.is_some() && distance > 0 { self.sides[troop.side].cover } else { 0 };
        Party { shelter, ..Party::fresh(troop, &troop.main) }
    }

    /// The harm of the best hostile spell, less twice its toll, which one who faces `price` foes fears more.
    fn best_casting(&self, caster: &Troop, foe: &Troop, setting: Setting<'_>, price: f64) -> f64 {
        let (by, target) = (Party::fresh(caster, &caster.main), self.as_target(foe, setting.distance));
        let spells = caster.spells.iter().filter(|it| it.spell.is_hostile() && setting.distance <= it.spell.range);
        let worth = spells.map(|known| {
            let chances = self.chances_of_spell(by, known, target, setting);
            let hindrance = chances.lands * self.worth_of_condition(&known.strike, target);
            let toll = self.harm_of_toll(by, known.spell.toll, CASTINGS as i32 / 2);
            (chances.harm + hindrance) * setting.caught_by(&known.strike) - 2.0 * price.sqrt() * toll
        });
        worth.fold(0.0, f64::max)
    }
}

impl Outlook {
    /// The first of the means is the one that the troop would fight with if it had no other.
    fn best_stance(&self, means: [Option<&Means>; 3]) -> Stance {
        let mut all = means.into_iter().enumerate().filter_map(|(place, it)| Some((place, it?)));
        let Some((place, first)) = all.next() else { return Stance::default() };
        let mut best = (first.range, None);
        for (other, it) in all.filter(|it| it.1.range > first.range || (it.1.range < first.range && self.may_close)) {
            let to_beat = *best.1.get_or_insert_with(|| self.outcome(means, place));
            let outcome = self.outcome(means, other) / CLEARLY_BETTER[usize::from(it.range < first.range)];
            if outcome > to_beat {
                best = (it.range, Some(outcome));
            }
        }
        let harms = means.iter().flatten().filter_map(|it| it.harm.get(best.0.max(2) as usize));
        Stance { standoff: best.0, fire: harms.map(|it| it[0]).fold(0.0, f64::max) }
    }

    /// The harm done for the harm taken, by one who keeps to the range of one of its means while that lasts.
    fn outcome(&self, means: [Option<&Means>; 3], kept_to: usize) -> f64 {
        let (mut gap, mut done, mut taken) = (self.gap.max(0), 0.0, 0.0);
        let mut left = means.map(|it| it.map_or(0.0, |it| it.rounds));
        let (mut line, mut is_used) = (gap, [false; 3]);
        for _ in 0..MOST_ROUNDS {
            let lasting = std::iter::once(kept_to).chain(0..3).find(|&place| left[place] > 0.0);
            let standoff = lasting.and_then(|place| means[place]).map_or(0, |it| it.range);
            let nearer = |gap: i32, standoff: i32, speed: i32| gap.min(standoff.max(gap - speed));
            gap = nearer(gap, standoff, self.speed);
            if !(self.is_screened && line == 0) {
                gap = nearer(gap, self.foes_standoff, self.foes_speed);
            }
            line = (line - self.speed - self.foes_speed).max(0);

            let harm_of = |place: usize| {
                let it = means[place]?;
                let share = if is_used[place] { left[place].min(1.0) } else { it.opening * left[place].min(1.0) };
                Some((place, share * it.harm.get(gap as usize)?[usize::from(line == 0)]))
            };
            let best = (0..3).filter_map(harm_of).max_by(|one, other| one.1.total_cmp(&other.1));
            if let Some((place, harm)) = best.filter(|it| it.1 > 0.0) {
                (left[place], is_used[place]) = ((left[place] - 1.0).max(0.0), true);
                done += harm * if self.is_screened && gap == 0 { WORTH_OF_THE_LINE } else { 1.0 };
            }
            // Behind a screen or in it, the side takes the same blows.
            let exposed_at = if self.is_screened { line } else { gap };
            taken += self.threat.get(exposed_at as usize).unwrap_or(&0.0);
            if done >= self.foes_each || taken * self.foes_each >= 1.0 {
                break;
            }
        }
        done / (taken + 0.05)
    }
}
