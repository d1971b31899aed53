//! What a fight reports as it is played. Statistics and logs are two listeners to the same fight.

use super::attack::{Attack, Impact};
use super::rules::initiative::{InitiativeRoll, Turn};
use super::slots::Slots;

/// Fighters are known by their place in the roster.
pub trait Sink {
    fn round_starts(&mut self, _round: u16) {}

    fn rolls_initiative(&mut self, _fighter: usize, _roll: InitiativeRoll) {}

    /// With random targeting, among so many foes.
    fn rolls_for_target(&mut self, _fighter: usize, _target: usize, _face: u32, _foes: u32) {}

    /// The turn at this place in the round's order is next, unless its fighter is out.
    fn turn_comes(&mut self, _order: &Slots<Turn>, _place: usize, _turns: usize) {}

    fn loses_attack(&mut self, _fighter: usize, _reason: LostAttack) {}

    /// An attack in full, unless its result was looked up.
    fn plays_attack(&mut self, _blow: Blow, _attack: &Attack) {}

    /// Every attack, in brief.
    fn strikes(&mut self, blow: Blow, impact: Impact);

    fn falls(&mut self, fall: Fall);

    fn round_ends(&mut self) {}
}

#[derive(Clone, Copy, Debug)]
pub enum LostAttack {
    Fumbled,
    TargetIsOut(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub attacker: usize,
    /// The attacker's.
    pub side: usize,
    pub defender: usize,
    /// The defender's.
    pub health_before: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Fall {
    pub round: u16,
    pub fighter: usize,
    pub side: usize,
    /// Who dealt the blow that took its last Health.
    pub felled_by: usize,
    pub dead: bool,
}
