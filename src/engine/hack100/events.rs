//! What a fight reports as it is played. Statistics and logs are two listeners to the same fight.

use super::attack::Attack;
use super::rules::initiative::InitiativeRoll;

/// Fighters are known by their place in the roster.
pub trait Sink {
    fn round_starts(&mut self, _round: u16) {}

    fn rolls_initiative(&mut self, _fighter: usize, _roll: InitiativeRoll) {}

    /// With random targeting, among so many foes.
    fn rolls_for_target(&mut self, _fighter: usize, _target: usize, _face: u32, _foes: u32) {}

    /// Those who share an initiative total are about to act.
    fn count_starts(&mut self, _acting: impl Iterator<Item = usize>) {}

    fn loses_attack(&mut self, _fighter: usize, _reason: LostAttack) {}

    fn attacks(&mut self, blow: Blow, attack: &Attack);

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
    pub health_left: i32,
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
