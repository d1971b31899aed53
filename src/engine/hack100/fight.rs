//! The round loop.
//!
//! A round is a series of counts, one for each initiative total. Damage is taken at once, but who is out or wounded
//! is settled only when a count ends. So those who share a count act simultaneously, and neither side goes first.

use super::attack::{self, Engagement, Impact};
use super::events::{Blow, Fall, LostAttack, Sink};
use super::house_rules::{Adjustment, Changed, Party};
use super::lookup::{Lookup, Page};
use super::mechanics::Grade;
use super::plan::FightPlan;
use super::profile::Profile;
use super::rules::groups::Line;
use super::rules::initiative::{self, Order};
use super::slots::Slots;
use super::spec::{ROLL_KINDS, Roll};
use crate::engine::dice::Dice;
use crate::engine::{Ending, Outcome};

/// The room for one fight at a time. It is allocated once and reset for each fight.
pub struct Arena<'a> {
    plan: &'a FightPlan,
    lookup: &'a Lookup,
    fighters: Slots<Fighter<'a>>,
    /// The first `turns` of these stood when the round began.
    present: Slots<u16>,
    turns: usize,
    lines: [Line<'a>; 2],
    order: Order,
    round: u16,
    /// The attacks of this fight that no defense roll met.
    unopposed: u32,
    /// Of the latest fight, by [`Roll`].
    pub rolls: [u32; ROLL_KINDS.len()],
}

#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Fighter<'a> {
    profile: Profile,
    group: u16,
    second_side: bool,
    /// Its attacks on the first of its foes, which in a fight of two is the only one.
    page: Page<'a>,
    /// The damage that it has dealt in all fights so far.
    harm: u64,
    overkill: u64,
    state: State,
}

#[derive(Clone, Copy, Default)]
struct State {
    health: i32,
    /// Whom it attacked last, or means to attack.
    target: u16,
    felled_by: u16,
    defenses_made: u16,
    out: bool,
    wounded: bool,
    fumbled: bool,
}

impl<'a> Arena<'a> {
    pub fn new(plan: &'a FightPlan, lookup: Option<&'a Lookup>) -> Self {
        let mut fighters = Slots::<Fighter<'a>>::default();
        for (place, &group) in plan.roster.iter().enumerate() {
            let (profile, second_side) = (*plan.profile_of(place), place >= plan.sides[1].first);
            let foe = plan.roster[plan.sides[usize::from(!second_side)].first];
            let page = lookup.map(|lookup| lookup.page([group, foe], !profile.shoots)).unwrap_or_default();
            fighters[place] = Fighter { profile, group, second_side, page, ..Fighter::default() };
        }
        Self {
            plan,
            lookup: lookup.unwrap_or(Lookup::EMPTY),
            fighters,
            present: Slots::default(),
            turns: 0,
            lines: plan.sides.each_ref().map(Line::new),
            order: Order::new(plan),
            round: 0,
            unopposed: 0,
            rolls: [0; ROLL_KINDS.len()],
        }
    }

    /// The two constants tell the compiler what the plan already knows, and change no result. `EXTRAS` may be false
    /// only in an arena with a lookup, and `TWO` true only if there are then just two fighters.
    #[inline(always)]
    pub fn fight<const EXTRAS: bool, const TWO: bool>(
        &mut self,
        dice: &mut impl Dice,
        sink: &mut impl Sink,
    ) -> Outcome {
        self.reset(if TWO { 2 } else { self.plan.roster.len() });
        let ending = loop {
            self.round += 1;
            sink.round_starts(self.round);
            let ending = self.play_round::<EXTRAS, TWO>(dice, sink);
            sink.round_ends();
            match ending {
                Some(ending) => break ending,
                None if self.round == self.plan.max_rounds => break Ending::Timeout,
                None => {}
            }
        };
        for fighter in if TWO { 0..2 } else { 0..0 } {
            let foe = &self.fighters[fighter ^ 1];
            self.fighters[fighter].harm += u64::from((foe.profile.starting_health() - foe.state.health) as u32);
            self.fighters[fighter].overkill += u64::from(self.fighters[fighter ^ 1].state.health.min(0).unsigned_abs());
        }
        self.rolls[Roll::Defense as usize] = self.rolls[Roll::Attack as usize] - self.unopposed;
        let all_rolls = self.rolls.iter().sum();
        Outcome { ending, rounds: self.round, total_rolls: all_rolls - self.rolls[Roll::Other as usize], all_rolls }
    }

    /// For each side, whether the latest fight put one of its fighters out.
    #[inline(always)]
    pub fn lost_anyone(&self) -> [bool; 2] {
        [self.standing()[0] < self.plan.sides[0].size, self.standing()[1] < self.plan.sides[1].size]
    }

    /// All of it, and the overkill in that.
    pub fn harm_done_by(&self, fighter: usize) -> [u64; 2] {
        [self.fighters[fighter].harm, self.fighters[fighter].overkill]
    }

    #[inline(always)]
    fn reset(&mut self, fighters: usize) {
        for fighter in 0..fighters {
            let Fighter { profile, state, .. } = &mut self.fighters[fighter];
            // In a fight of two this is the foe, so target and feller are never written again.
            let other = u16::from(fighter == 0);
            let (health, wounded) = (profile.starting_health(), profile.starting_damage > 0);
            *state = State { health, wounded, target: other, felled_by: other, ..State::default() };
            self.present[fighter] = fighter as u16;
        }
        self.lines.iter_mut().for_each(Line::reset);
        (self.turns, self.round, self.unopposed, self.rolls) = (fighters, 0, 0, [0; ROLL_KINDS.len()]);
    }

    #[inline(always)]
    fn play_round<const EXTRAS: bool, const TWO: bool>(
        &mut self,
        dice: &mut impl Dice,
        sink: &mut impl Sink,
    ) -> Option<Ending> {
        let turns = if TWO { 2 } else { self.turns };
        for place in 0..turns {
            let fighter = if TWO { place } else { usize::from(self.present[place]) };
            let total = self.start_round_of::<EXTRAS>(fighter, dice, sink);
            self.order.add(place, turns, fighter, total);
        }
        self.order.finish(turns);
        self.rolls[Roll::Initiative as usize] += turns as u32;

        let mut place = 0;
        while place < turns {
            if self.act::<EXTRAS, TWO>(place, turns, dice, sink) || EXTRAS {
                // Those who share the count still act, even if this blow has felled them.
                let (first, count) = (place, self.order.turns[place].count());
                while place + 1 < turns && self.order.turns[place + 1].count() == count {
                    place += 1;
                    self.act::<EXTRAS, TWO>(place, turns, dice, sink);
                }
                self.settle(first..place + 1, sink);
                let ending = Ending::with_standing(self.standing());
                if TWO || ending.is_some() {
                    return ending;
                }
            }
            place += 1;
        }
        if !TWO && self.standing()[0] + self.standing()[1] < turns {
            self.drop_the_fallen();
        }
        None
    }

    /// Gives the fighter's initiative total.
    #[inline(always)]
    fn start_round_of<const EXTRAS: bool>(
        &mut self,
        fighter: usize,
        dice: &mut impl Dice,
        sink: &mut impl Sink,
    ) -> i32 {
        let (plan, Fighter { profile, second_side, .. }) = (self.plan, &self.fighters[fighter]);
        let mut adjustment = Adjustment::default();
        if EXTRAS {
            let party = self.party(fighter);
            let foes = Party { standing: self.standing()[usize::from(!second_side)], ..party };
            adjustment = plan.house_rules.adjust(Changed::Initiative, self.round, party, foes, profile.shoots);
        }
        let roll = initiative::roll(&plan.mechanics, profile, adjustment, dice);
        sink.rolls_initiative(fighter, roll);
        if EXTRAS {
            self.fighters[fighter].state.defenses_made = 0;
            if plan.mechanics.targets_are_declared {
                self.fighters[fighter].state.target = self.pick_target(fighter, dice, sink) as u16;
            }
        }
        roll.total
    }

    /// The turn at one place in the order. It tells whether its blow takes the target's last Health.
    #[inline(always)]
    fn act<const EXTRAS: bool, const TWO: bool>(
        &mut self,
        place: usize,
        turns: usize,
        dice: &mut impl Dice,
        sink: &mut impl Sink,
    ) -> bool {
        sink.turn_comes(&self.order.turns, place, turns);
        let (mechanics, order) = (&self.plan.mechanics, &self.order.turns);
        let attacker = if TWO { (order[0].fighter() ^ place) % 2 } else { order[place].fighter() };
        if !TWO && self.fighters[attacker].state.out {
            return false;
        }
        if EXTRAS && let Some(reason) = self.reason_not_to_attack(attacker) {
            self.fighters[attacker].state.fumbled = false;
            sink.loses_attack(attacker, reason);
            return false;
        }
        let defender = match EXTRAS && mechanics.targets_are_declared {
            true => usize::from(self.fighters[attacker].state.target),
            false if TWO => attacker ^ 1,
            false => self.pick_target(attacker, dice, sink),
        };
        let (striker, struck) = (&self.fighters[attacker], &self.fighters[defender]);
        let looked_up = match (EXTRAS, TWO) {
            (true, _) => None,
            (false, true) => Some(striker.page.draw(dice)),
            (false, false) => Some(self.lookup.page([striker.group, struck.group], !striker.profile.shoots).draw(dice)),
        };
        let is_spent = EXTRAS && mechanics.defenses_a_round == Some(struck.state.defenses_made);
        let opposed = !striker.profile.shoots && !is_spent;
        let side = if TWO { attacker } else { striker.second_side.into() };
        let blow = Blow { attacker, side, defender, health_before: struck.state.health };
        let impact = match looked_up {
            Some(impact) => impact,
            None => self.play_attack(blow, opposed, dice, sink),
        };
        sink.strikes(blow, impact);
        self.rolls[Roll::Attack as usize] += 1;
        self.unopposed += u32::from(!opposed);
        if !TWO {
            self.fighters[attacker].harm += u64::from(impact.damage as u32);
            self.fighters[attacker].overkill += u64::from((impact.damage - blow.health_before.max(0)).max(0) as u32);
        }
        self.fighters[defender].state.health = blow.health_before - impact.damage;

        let fells = impact.damage >= blow.health_before && (TWO || blow.health_before > 0);
        if fells && !TWO {
            self.fighters[defender].state.felled_by = attacker as u16;
        }
        if (fells || EXTRAS) && !TWO {
            self.fighters[attacker].state.target = defender as u16;
        }
        fells
    }

    #[inline(always)]
    fn play_attack(&mut self, blow: Blow, opposed: bool, dice: &mut impl Dice, sink: &mut impl Sink) -> Impact {
        let Blow { attacker, defender, .. } = blow;
        let profiles = [&self.fighters[attacker].profile, &self.fighters[defender].profile];
        let parties = [self.party(attacker), self.party(defender)];
        let attack = attack::resolve(self.plan, Engagement { round: self.round, profiles, parties, opposed }, dice);
        sink.plays_attack(blow, &attack);
        let fumbles = attack.roll.score.grade() == Grade::Fumble;
        self.fighters[attacker].state.fumbled = self.plan.mechanics.fumbles_cost_an_attack & fumbles;
        self.fighters[defender].state.defenses_made += u16::from(opposed);
        attack.impact()
    }

    fn reason_not_to_attack(&self, fighter: usize) -> Option<LostAttack> {
        let state = &self.fighters[fighter].state;
        let target = usize::from(state.target);
        if state.fumbled {
            return Some(LostAttack::Fumbled);
        }
        let too_late = self.plan.mechanics.targets_are_declared && self.fighters[target].state.out;
        too_late.then_some(LostAttack::TargetIsOut(target))
    }

    #[inline(always)]
    fn pick_target(&mut self, fighter: usize, dice: &mut impl Dice, sink: &mut impl Sink) -> usize {
        let second_side = self.fighters[fighter].second_side;
        let foes = &self.lines[usize::from(!second_side)];
        let (target, face) = self.lines[usize::from(second_side)].target_of(fighter, foes, dice);
        if let Some(face) = face {
            self.rolls[Roll::Other as usize] += 1;
            sink.rolls_for_target(fighter, target, face, foes.standing() as u32);
        }
        target
    }

    /// Marks those whom the turns at these places have wounded or put out.
    #[inline(always)]
    fn settle(&mut self, places: std::ops::Range<usize>, sink: &mut impl Sink) {
        for place in places {
            let fighter = usize::from(self.fighters[self.order.turns[place].fighter()].state.target);
            let Fighter { profile, second_side, state, .. } = &mut self.fighters[fighter];
            state.wounded = state.health < profile.health;
            if state.health <= 0 && !state.out {
                state.out = true;
                let (side, dead) = (usize::from(*second_side), profile.death.is_some_and(|at| state.health <= at));
                self.lines[side].remove(fighter);
                sink.falls(Fall { round: self.round, fighter, side, felled_by: state.felled_by.into(), dead });
            }
        }
    }

    fn drop_the_fallen(&mut self) {
        for place in 0..std::mem::take(&mut self.turns) {
            let fighter = self.present[place];
            self.present[self.turns] = fighter;
            self.turns += usize::from(!self.fighters[usize::from(fighter)].state.out);
        }
    }

    #[inline(always)]
    fn standing(&self) -> [usize; 2] {
        [self.lines[0].standing(), self.lines[1].standing()]
    }

    #[inline(always)]
    fn party(&self, fighter: usize) -> Party {
        let Fighter { group, second_side, state, .. } = &self.fighters[fighter];
        Party {
            group: usize::from(*group),
            wounded: state.wounded,
            standing: self.standing()[usize::from(*second_side)],
        }
    }
}
