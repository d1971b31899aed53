//! The round loop.
//!
//! A round is a series of counts, one for each initiative total. Damage is taken at once, but who is out or wounded
//! is settled only when a count ends. So those who share a count act simultaneously, and neither side goes first.

use super::attack::{self, Engagement};
use super::events::{Blow, Fall, LostAttack, Sink};
use super::house_rules::{Adjustment, Changed, Party};
use super::mechanics::Grade;
use super::plan::FightPlan;
use super::profile::Profile;
use super::rules::groups::Line;
use super::rules::initiative::{self, Count, Ladder};
use super::spec::{ROLL_KINDS, Roll};
use crate::engine::dice::Dice;
use crate::engine::{Ending, Outcome};

/// The room for one fight at a time. It is allocated once and reset for each fight.
pub struct Arena<'a> {
    plan: &'a FightPlan,
    fighters: Vec<Fighter>,
    lines: [Line<'a>; 2],
    ladder: Ladder,
    round: u16,
    /// Of the latest fight, by [`Roll`].
    pub rolls: [u32; ROLL_KINDS.len()],
}

#[derive(Clone, Copy)]
struct Fighter {
    profile: Profile,
    group: u16,
    second_side: bool,
    state: State,
}

#[derive(Clone, Copy, Default)]
struct State {
    health: i32,
    out: bool,
    wounded: bool,
    /// Whom it attacked last, or means to attack.
    target: u16,
    felled_by: u16,
    defenses_made: u16,
    fumbled: bool,
}

impl<'a> Arena<'a> {
    pub fn new(plan: &'a FightPlan) -> Self {
        let fighter = |(place, &group): (usize, &u16)| Fighter {
            profile: plan.profiles[usize::from(group)],
            group,
            second_side: place >= plan.sides[1].first,
            state: State::default(),
        };
        Self {
            plan,
            fighters: plan.roster.iter().enumerate().map(fighter).collect(),
            lines: plan.sides.each_ref().map(Line::new),
            ladder: Ladder::new(plan),
            round: 0,
            rolls: [0; ROLL_KINDS.len()],
        }
    }

    /// `EXTRAS` may be false only for a plan that [needs none](FightPlan::needs_extras).
    #[inline(always)]
    pub fn fight<const EXTRAS: bool>(&mut self, dice: &mut impl Dice, sink: &mut impl Sink) -> Outcome {
        self.reset();
        let ending = loop {
            self.round += 1;
            sink.round_starts(self.round);
            let ending = self.play_round::<EXTRAS>(dice, sink);
            sink.round_ends();
            match ending {
                Some(ending) => break ending,
                None if self.round == self.plan.max_rounds => break Ending::Timeout,
                None => {}
            }
        };
        let all_rolls = self.rolls.iter().sum();
        Outcome { ending, rounds: self.round, total_rolls: all_rolls - self.rolls[Roll::Other as usize], all_rolls }
    }

    /// For each side, whether the latest fight put one of its fighters out.
    pub fn lost_anyone(&self) -> [bool; 2] {
        [0, 1].map(|side| self.lines[side].standing().len() < self.plan.sides[side].size)
    }

    #[inline(always)]
    fn reset(&mut self) {
        for Fighter { profile, state, .. } in &mut self.fighters {
            *state =
                State { health: profile.starting_health(), wounded: profile.starting_damage > 0, ..State::default() };
        }
        self.lines.iter_mut().for_each(Line::reset);
        self.ladder.clear();
        (self.round, self.rolls) = (0, [0; ROLL_KINDS.len()]);
    }

    #[inline(always)]
    fn play_round<const EXTRAS: bool>(&mut self, dice: &mut impl Dice, sink: &mut impl Sink) -> Option<Ending> {
        self.start_round::<EXTRAS>(dice, sink);
        while let Some(count) = self.ladder.next_count() {
            sink.count_starts(self.ladder.fighters_on(count).filter(|&fighter| !self.fighters[fighter].state.out));
            let mut felled = false;
            let mut turns = count;
            while let Some(fighter) = self.ladder.next_fighter(&mut turns) {
                felled |= self.act::<EXTRAS>(fighter, dice, sink);
            }
            if felled || EXTRAS {
                self.settle(count, sink);
                let ending = Ending::with_standing(self.standing());
                if ending.is_some() {
                    return ending;
                }
            }
        }
        None
    }

    #[inline(always)]
    fn start_round<const EXTRAS: bool>(&mut self, dice: &mut impl Dice, sink: &mut impl Sink) {
        let (plan, standing) = (self.plan, self.standing());
        self.rolls[Roll::Initiative as usize] += (standing[0] + standing[1]) as u32;
        for side in 0..2 {
            for rank in 0..standing[side] {
                let fighter = usize::from(self.lines[side].standing()[rank]);
                let profile = &self.fighters[fighter].profile;
                let mut adjustment = Adjustment::default();
                if EXTRAS {
                    let party = self.party(fighter);
                    let foes = Party { standing: standing[1 - side], ..party };
                    adjustment = plan.house_rules.adjust(Changed::Initiative, self.round, party, foes, profile.shoots);
                }
                let roll = initiative::roll(&plan.mechanics, profile, adjustment, dice);
                sink.rolls_initiative(fighter, roll);
                self.ladder.place(fighter, roll.total);
                if EXTRAS {
                    self.fighters[fighter].state.defenses_made = 0;
                    if plan.mechanics.targets_are_declared {
                        self.fighters[fighter].state.target = self.pick_target(fighter, side, dice, sink) as u16;
                    }
                }
            }
        }
    }

    /// One fighter's turn. It tells whether the target is left without Health.
    #[inline(always)]
    fn act<const EXTRAS: bool>(&mut self, attacker: usize, dice: &mut impl Dice, sink: &mut impl Sink) -> bool {
        let mechanics = &self.plan.mechanics;
        let Fighter { second_side, state, .. } = self.fighters[attacker];
        let side = usize::from(second_side);
        if state.out {
            return false;
        }
        if EXTRAS && let Some(reason) = self.reason_not_to_attack(state) {
            self.fighters[attacker].state.fumbled = false;
            sink.loses_attack(attacker, reason);
            return false;
        }
        let defender = match EXTRAS && mechanics.targets_are_declared {
            true => usize::from(state.target),
            false => self.pick_target(attacker, side, dice, sink),
        };
        let (striker, struck) = (&self.fighters[attacker], &self.fighters[defender]);
        let is_spent = EXTRAS && mechanics.defenses_a_round == Some(struck.state.defenses_made);
        let engagement = Engagement {
            round: self.round,
            profiles: [&striker.profile, &struck.profile],
            parties: [self.party(attacker), self.party(defender)],
            opposed: !striker.profile.shoots && !is_spent,
        };
        let attack = attack::resolve::<EXTRAS>(self.plan, engagement, dice);
        self.rolls[Roll::Attack as usize] += 1;
        self.rolls[Roll::Defense as usize] += u32::from(attack.defense.is_some());

        self.fighters[attacker].state.target = defender as u16;
        if EXTRAS {
            let fumbles = attack.roll.score.grade() == Grade::Fumble;
            self.fighters[attacker].state.fumbled = mechanics.fumbles_cost_an_attack && fumbles;
            self.fighters[defender].state.defenses_made += u16::from(attack.defense.is_some());
        }
        let struck = &mut self.fighters[defender].state;
        struck.health -= attack.damage;
        if struck.health <= 0 && struck.health + attack.damage > 0 {
            struck.felled_by = attacker as u16;
        }
        sink.attacks(Blow { attacker, side, defender, health_left: struck.health }, &attack);
        struck.health <= 0
    }

    fn reason_not_to_attack(&self, state: State) -> Option<LostAttack> {
        let target = usize::from(state.target);
        if state.fumbled {
            return Some(LostAttack::Fumbled);
        }
        let too_late = self.plan.mechanics.targets_are_declared && self.fighters[target].state.out;
        too_late.then_some(LostAttack::TargetIsOut(target))
    }

    #[inline(always)]
    fn pick_target(&mut self, fighter: usize, side: usize, dice: &mut impl Dice, sink: &mut impl Sink) -> usize {
        let foes = &self.lines[1 - side];
        let (target, face) = self.lines[side].target_of(fighter, foes, dice);
        if let Some(face) = face {
            self.rolls[Roll::Other as usize] += 1;
            sink.rolls_for_target(fighter, target, face, foes.standing().len() as u32);
        }
        target
    }

    /// Marks those whom a count's attacks have wounded or put out.
    fn settle(&mut self, mut count: Count, sink: &mut impl Sink) {
        while let Some(attacker) = self.ladder.next_fighter(&mut count) {
            let fighter = usize::from(self.fighters[attacker].state.target);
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

    #[inline(always)]
    fn standing(&self) -> [usize; 2] {
        [self.lines[0].standing().len(), self.lines[1].standing().len()]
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
