use super::prelude::*;
use crate::engine::three_d6::gear::{Spell, SpellEffect};
use crate::engine::three_d6::plan::KnownSpell;
use crate::engine::three_d6::rules::core::{FLED, OUT};

pub fn rule() -> Rule {
    let text = "Casting is an attack action: the casting formula against the spell's TN. For a hostile spell the \
                total is the attack TN, and it is saved against as a ranged attack. A ward helps at once, and healing \
                counts from the end of the round. For each action a caster picks the spell that promises the most \
                harm done or spared, less the toll, or uses its weapon if that promises more.";
    Rule::new("casting", "Casting", MAGIC, Origin::Proposed, text).era(era::MAGIC).param(Field::int(
        "tn_modifier",
        "Added to every casting TN",
        -20..=20,
        0,
    ))
}

#[derive(Deserialize)]
pub struct Params {
    tn_modifier: i32,
}

impl Rules {
    pub fn casting_tn(&self, spell: &Spell) -> i32 {
        spell.tn + self.casting.as_ref().map_or(0, |rule| rule.tn_modifier)
    }
}

impl<'p, P: Play> Fight<'p, P> {
    /// How many of the fighter's attack actions went to magic.
    #[inline(always)]
    pub fn cast_spells(&mut self, who: Who, actions: u8) -> u8 {
        let actions = if self.extras[who].turn.casts { actions } else { 0 };
        for spent in 0..actions {
            let Some(choice) = self.best_spell(who).filter(|choice| self.beats_the_weapon(who, choice)) else {
                return spent;
            };
            self.cast(who, choice.known, choice.target);
        }
        actions
    }

    fn cast(&mut self, who: Who, known: &'p KnownSpell, target: Who) {
        let (plan, spell) = (self.plan, &known.spell);
        let mut check = self.live_check(Test::Attack, who, "casting", Live::Casting, self.extras[who].troop.casting);
        (check.manner, check.foe) = (Some(Manner::Spell), spell.is_hostile().then_some(target));
        let verdict = self.attack_check(check, plan.rules.casting_tn(spell));
        self.count(who, Counter::Castings);
        self.count_for(self.side_of(who), Counter::SpellsCast, verdict.success.into());
        let (tone, verb) = if verdict.success { (Tone::Success, "casts") } else { (Tone::Failure, "fails to cast") };
        self.tell(
            (who, target),
            tone,
            format_args!("{} {verb} {} on {}.", plan.name(who), spell.name, plan.name(target)),
        );
        match spell.effect {
            SpellEffect::Damage | SpellEffect::Condition => self.aim_at(who, target, &known.strike, verdict),
            SpellEffect::Ward if verdict.success => self.raise_ward(target, spell.power, spell.payload.duration),
            SpellEffect::Heal if verdict.success => self.clear_boxes(target, spell.power, true),
            SpellEffect::Ward | SpellEffect::Heal => {}
        }
        self.pay_the_toll(who, spell.toll);
    }

    pub fn healable_boxes(&self, who: Who) -> u64 {
        let Fighter { boxes, settled_boxes, .. } = self.fighters[who];
        if boxes & (OUT | FLED) == 0 { settled_boxes & !self.extras[who].turn.healing } else { 0 }
    }

    /// The bits of the worst boxes that healing could clear, the worst first.
    pub fn worst_boxes(&self, who: Who, count: i32) -> impl Iterator<Item = u32> + use<P> {
        let open = self.healable_boxes(who);
        let worst = |boxes: u64| boxes.checked_ilog2().map(|bit| (bit, boxes ^ 1 << bit));
        std::iter::successors(worst(open), move |&(_, left)| worst(left)).map(|(bit, _)| bit).take(count as usize)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    fn caster(spell: &str) -> serde_json::Value {
        json!({"magic": 4, "wil": 2, "spells": [spell], "tactics": "hold"})
    }

    #[test]
    fn the_casting_total_is_the_attack_tn() {
        let bolt = scene(caster("bolt"), dummy()).apart(3).set("rules.toll_of_magic", false).set("rules.turtle", false);
        assert_eq!(bolt.play("5").times("fails to cast Bolt"), 1);
        assert_eq!(bolt.play("6, 12").times("B defends"), 1);
        assert_eq!(bolt.play("6, 11, 10 13").marked(1), [0, 1, 0]);
    }

    #[test]
    fn an_area_catches_so_many_foes_in_the_targets_place() {
        let crowd = json!([
            with(dummy(), &json!({"count": 2})),
            with(dummy(), &json!({"behind": 1})),
            with(dummy(), &json!({"count": 2}))
        ]);
        let played = scene(caster("fireburst"), crowd)
            .apart(2)
            .set("rules.toll_of_magic", false)
            .play("12, 3 3 3, 10 14, 10 14, 10 14");
        assert_eq!([1, 2, 3, 4, 5].map(|foe| played.marked(foe)[0]), [1, 1, 0, 1, 0]);
    }

    #[test]
    fn a_ward_helps_at_once_and_runs_out() {
        let warded = scene(caster("ward"), archer()).apart(2).set("rules.toll_of_magic", false);
        assert_eq!(warded.play("10 12, 3, 3 18").bonus("ward"), [3]);
        assert!(warded.rounds(3).play("10 3 | 3 | 3").has(0, "warded"));
        assert!(!warded.rounds(4).play("10 3 | 3 | 3 | 3").has(0, "warded"));
    }

    #[test]
    fn healing_clears_the_worst_box_of_the_worst_hurt() {
        let hurt = |wounds| with(dummy(), &json!({"wounds": wounds}));
        let party = json!([caster("heal"), hurt(json!({"light": 2})), hurt(json!({"light": 1, "critical": 1}))]);
        let played = scene(party, dummy()).apart(5).set("rules.toll_of_magic", false).play("10");
        assert_eq!((played.marked(1), played.marked(2)), (vec![2, 0, 0], vec![1, 0, 0]));
    }

    #[test]
    fn an_action_that_no_spell_is_worth_goes_to_the_weapon() {
        let healer = json!({"magic": 9, "spells": ["heal"], "wounds": {"critical": 1}, "actions": {"attacks": 2}});
        let played = scene(healer, dummy()).set("rules.toll_of_magic", false).play("18, 3");
        assert_eq!((played.times("casts Heal"), played.times("A attacks B")), (1, 1));
    }

    #[test]
    fn a_box_that_is_being_healed_takes_no_new_wound_in_that_round() {
        let healer = json!({"magic": 9, "spells": ["heal"], "wounds": {"critical": 1}, "end": 2});
        let struck = scene(healer, json!({})).set("rules.toll_of_magic", false).set("rules.injury_penalties", false);
        assert_eq!(struck.play("18 18, 3, 14 5").status(0), Out);
    }

    #[test]
    fn casting_under_a_tn_gives_a_warning() {
        let under = json!({"attack": {"direction": "under"}, "defense": {"direction": "under"}});
        assert_eq!(scene(caster("bolt"), dummy()).set("rules.chain", under).warnings(), ["rolls_under"]);
    }
}
