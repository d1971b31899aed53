//! What written rules do to fighters: wounds, healing, flight and free attacks.
//!
//! The machine is busy when a rule calls for one, so it is noted as an order and carried out after the routine.

use super::events::Blow;
use super::{Fight, Play, Status, Who};
use crate::engine::fight::{Cause, Sink, Telling};
use crate::engine::language::Call;
use crate::engine::language::limits::DEEPEST_TRIGGER;
use crate::engine::log::Tone;
use crate::engine::three_d6::counters::Counter;
use crate::engine::three_d6::rules::core::{FLED, OUT};
use crate::engine::three_d6::written::{Verb, place};

#[derive(Clone, Copy)]
pub struct Order {
    verb: Verb,
    by: Who,
    who: Who,
    amount: i32,
    at_once: bool,
    line: Cause,
}

impl<P: Play> Fight<'_, P> {
    pub(super) fn take_order(&mut self, call: Call<'_>) -> bool {
        let Call { by, who, amount, at_once, rule, .. } = call;
        let verb = Verb::ALL[call.verb].0;
        let is_possible = match verb {
            Verb::FreeAttack => !self.is_attacking_freely && self.side_of(by) != self.side_of(who),
            Verb::Flee | Verb::Fall => true,
            Verb::Wound => amount > 0,
            // An order that waits may mark a box first.
            Verb::Heal | Verb::HealLightest => {
                amount > 0 && (self.healable_boxes(who) != 0 || self.orders.len() > self.orders_begun)
            }
        };
        if !is_possible || !self.stands(who) || self.calls_left == 0 || self.is_at_the_end_of_a_chain() {
            return false;
        }
        // A wound that is passed on within a side, or added to, is still from the foe who dealt it.
        let dealer = self.moment.dealer.filter(|_| self.side_of(by) == self.side_of(who));
        let by = dealer.filter(|_| matches!(verb, Verb::Wound | Verb::Fall)).unwrap_or(by);
        self.calls_left -= 1;
        let (doer, name) = (self.plan.name(by), self.plan.name(who));
        let line = self.arena.sink.narrator().map_or(Cause::NONE, |narrator| {
            let (about, tone, text) = match verb {
                Verb::FreeAttack => ((by, who), Tone::Plain, format!("{doer} gets a free attack on {name}")),
                Verb::Wound => ((who, by), Tone::Harm, format!("{name} takes a wound")),
                Verb::Heal | Verb::HealLightest => ((who, by), Tone::Success, format!("{name} heals")),
                Verb::Flee => ((who, by), Tone::Loss, format!("{name} flees")),
                Verb::Fall => ((who, by), Tone::Loss, format!("{name} will be out")),
            };
            let cause = Some(call.cause).filter(|&cause| cause != Cause::NONE);
            narrator.interject(cause, about.into(), Vec::new(), tone, &format!("{rule}: {text}."), None)
        });
        let order = Order { verb, by, who, amount, at_once, line };
        if verb == Verb::FreeAttack {
            self.free_attacks.insert(self.free_attacks.partition_point(|earlier| earlier.by <= by), order);
        } else {
            self.orders.push(order);
        }
        true
    }

    pub(super) fn is_at_the_end_of_a_chain(&self) -> bool {
        self.depth_of_orders == DEEPEST_TRIGGER
    }

    /// The orders that these set off are carried out within them.
    #[inline(never)]
    pub(super) fn carry_out_orders(&mut self) {
        let (first, moment) = (self.orders_begun, self.moment);
        (self.orders_begun, self.depth_of_orders) = (self.orders.len(), self.depth_of_orders + 1);
        for next in first..self.orders_begun {
            let order = self.orders[next];
            self.aside(|fight| fight.because_of(order.line, |fight| fight.carry_out(order)));
        }
        self.orders.truncate(first);
        (self.orders_begun, self.depth_of_orders, self.moment) = (first, self.depth_of_orders - 1, moment);
    }

    fn carry_out(&mut self, Order { verb, by, who, amount, at_once, .. }: Order) {
        let foe = (self.side_of(by) != self.side_of(who)).then_some(by);
        let marked = match verb {
            Verb::Wound => {
                let core = &self.plan.rules.core;
                let shortfall = core.levels.get(amount as usize - 1).map_or(core.out_short_by, |level| level.short_by);
                self.suffer(Blow { who, by: foe, shortfall, earlier: [0; place::ALL] }, false)
            }
            Verb::Fall => OUT & !self.fighters[who].boxes,
            Verb::Flee => {
                self.flee(who);
                0
            }
            Verb::Heal | Verb::HealLightest | Verb::FreeAttack => {
                self.clear_boxes(who, amount, verb == Verb::Heal);
                0
            }
        };
        self.fighters[who].boxes |= marked;
        self.watch.is_wounded_by_a_rule[self.side_of(who)] |= marked != 0;
        if let Some(foe) = foe {
            self.credit_later_harm(foe, who, marked);
        }
        self.is_unsettled = true;
        // One who is out stays on the field until the wounds of all are settled.
        if at_once && self.fighters[who].boxes & (OUT | FLED) == 0 {
            self.feel_wounds(who);
            self.count_wounds_of(who);
        }
    }

    /// They are clear once wounds next take effect.
    pub fn clear_boxes(&mut self, who: Who, count: i32, worst_first: bool) {
        let plan = self.plan;
        for _ in 0..count {
            let open = self.healable_boxes(who);
            let Some(worst) = open.checked_ilog2() else { return };
            // Of a level's boxes, the last that was marked.
            let lightest = plan.box_tables.boxes_of_level(plan.box_tables.level_at(open.trailing_zeros()) as usize - 1);
            let bit = if worst_first { worst } else { (open & lightest).ilog2() };
            self.extras[who].turn.healing |= 1 << bit;
            self.count(who, Counter::BoxesHealed);
            let level =
                std::fmt::from_fn(|out| out.write_str(plan.rules.core.level_of(1 << bit).map_or("", |it| &it.name)));
            self.tell_under(who, Tone::Success, format_args!("{} clears a {level} box.", plan.name(who)));
        }
    }

    /// In the roster order of those who make them.
    #[inline(never)]
    pub(super) fn make_free_attacks(&mut self) {
        self.is_attacking_freely = true;
        if self.side_in_turn(0) == 1 {
            let of_the_first = self.free_attacks.partition_point(|it| self.side_of(it.by) == 0);
            self.free_attacks.rotate_left(of_the_first);
        }
        for next in 0..self.free_attacks.len() {
            let Order { by, who, line, .. } = self.free_attacks[next];
            self.because_of(line, |fight| fight.attack_freely(by, who));
        }
        self.free_attacks.clear();
        self.is_attacking_freely = false;
    }

    fn attack_freely(&mut self, who: Who, target: Who) {
        let weapon = &self.fighters[who].profile.weapon;
        let is_hindered = [Status::Surprised, Status::Held].into_iter().any(|status| self.is(who, status));
        let is_ready = !is_hindered && (!weapon.is_ranged() || self.can_shoot(who));
        if !is_ready || !self.stands(target) || self.distance_between(who, target) > weapon.range {
            let (name, foe) = (self.plan.name(who), self.plan.name(target));
            self.tell((who, target), Tone::Failure, format_args!("{name} cannot attack {foe} now."));
            return;
        }
        self.hit_count = 0;
        if weapon.is_ranged() {
            self.shoot(who, target, 0);
        } else {
            self.strike_in_melee(who, target);
        }
        self.resolve_attacks();
    }
}
