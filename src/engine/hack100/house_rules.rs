//! What a designer's house rules can ask about and change in Hack100.

use super::profile::ExtraDie;
use super::spec::WEAPON_TRAITS;
use crate::engine::Ruleset;
use crate::engine::rulebook::{Bearer, Effect, Fact, HouseRule, HouseRuleVocabulary};

pub const VOCABULARY: HouseRuleVocabulary = HouseRuleVocabulary {
    rolls: &[
        ("attack", "A modifier adds to the Ability. Advantage is a bonus tens die, and disadvantage a penalty die."),
        ("defense", "The parry or dodge, changed in the same way as an attack."),
        ("damage", "Advantage takes the higher of the attack's tens and units dice, and disadvantage the lower."),
        ("initiative", "Advantage rolls twice and keeps the higher die. There is no foe yet."),
    ],
    facts: &[
        Fact { key: "outnumbered", label: "Outnumbered", era: None },
        Fact { key: "outnumbering", label: "Outnumbering the foes", era: None },
        Fact { key: "wounded", label: "Wounded", era: None },
        Fact { key: "foe_wounded", label: "Foe is wounded", era: None },
        Fact { key: "ranged", label: "The attack is a missile", era: None },
    ],
    traits: WEAPON_TRAITS,
    terrains: &[],
};

/// In the order of the vocabulary's `rolls`.
#[derive(Clone, Copy)]
pub enum Changed {
    Attack,
    Defense,
    Damage,
    Initiative,
}

/// One fighter at the moment of a roll, as house rules see it.
#[derive(Clone, Copy, Debug)]
pub struct Party {
    /// Its group's place in the scenario, counted through both sides.
    pub group: usize,
    pub wounded: bool,
    /// Those standing on its side.
    pub standing: usize,
}

/// What house rules do to one roll.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adjustment {
    pub modifier: i32,
    pub extra_die: ExtraDie,
    /// A bit for each house rule that applies.
    pub applied: u64,
}

/// The house rules in force. Sets of them are bit masks, as a ruleset has at most 64.
pub struct HouseRules {
    rules: Vec<HouseRule>,
    /// For each group and kind of roll, the rules whose tags and traits fit the group as the one who rolls.
    rolling: Vec<[u64; 4]>,
    /// For each group, the rules that fit it as the foe.
    facing: Vec<u64>,
}

impl HouseRules {
    pub fn new(ruleset: &Ruleset, groups: &[Bearer]) -> Self {
        let rules = VOCABULARY.compile(ruleset, &[]);
        let those = |fits: &dyn Fn(&HouseRule) -> bool| {
            rules.iter().enumerate().filter(|(_, rule)| fits(rule)).map(|(bit, _)| 1_u64 << bit).sum()
        };
        let rolling = |bearer| {
            let fits = |rule: &HouseRule, roll| {
                rule.roll == roll
                    && rule.fits_roller(bearer)
                    && (roll != Changed::Initiative as usize || rule.fits_foe(None))
            };
            std::array::from_fn(|roll| those(&|rule| fits(rule, roll)))
        };
        let rolling = groups.iter().map(rolling).collect();
        let facing = groups.iter().map(|bearer| those(&|rule| rule.fits_foe(Some(bearer)))).collect();
        Self { rules, rolling, facing }
    }

    pub fn can_apply(&self) -> bool {
        self.rolling.iter().any(|rolls| *rolls != [0; 4])
    }

    /// The most that they can add to a kind of roll or take from it.
    pub fn greatest_modifier(&self, roll: Changed) -> i32 {
        let size = |rule: &HouseRule| if let Effect::Modifier(amount) = rule.effect { amount.abs() } else { 0 };
        self.rules.iter().filter(|rule| rule.roll == roll as usize).map(size).sum()
    }

    /// For initiative, only the `standing` of the foe counts.
    #[inline(always)]
    pub fn adjust(&self, roll: Changed, round: u16, roller: Party, foe: Party, missile: bool) -> Adjustment {
        let has_foe = !matches!(roll, Changed::Initiative);
        let candidates = self.rolling[roller.group][roll as usize] & if has_foe { self.facing[foe.group] } else { !0 };
        if candidates == 0 {
            return Adjustment::default();
        }
        let (fewer, more) = (roller.standing < foe.standing, roller.standing > foe.standing);
        let facts = [fewer, more, roller.wounded, foe.wounded, missile];
        let facts = facts.into_iter().rev().fold(0, |mask, holds| mask << 1 | u32::from(holds));
        self.apply(candidates, round, facts)
    }

    fn apply(&self, candidates: u64, round: u16, facts: u32) -> Adjustment {
        let mut adjustment = Adjustment::default();
        for (bit, rule) in self.among(candidates).filter(|(_, rule)| rule.holds(round, facts)) {
            adjustment.applied |= 1 << bit;
            match rule.effect {
                Effect::Modifier(amount) => adjustment.modifier += amount,
                Effect::Advantage => adjustment.extra_die.bonus = true,
                Effect::Disadvantage => adjustment.extra_die.penalty = true,
            }
        }
        adjustment
    }

    pub fn among(&self, mut mask: u64) -> impl Iterator<Item = (usize, &HouseRule)> {
        std::iter::from_fn(move || {
            let bit = mask.trailing_zeros() as usize;
            mask &= mask.wrapping_sub(1);
            Some((bit, self.rules.get(bit)?))
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::engine::hack100::testing::{Bout, Reading};

    fn with(rule: &Value) -> Bout {
        Bout::brawl().set("house_rules.talent", rule.clone())
    }

    #[test]
    fn a_modifier_adds_to_the_ability_of_a_tagged_fighter_and_is_named_in_the_log() {
        let rule = json!({"when": {"tag": "duelist"}, "roll": "attack", "amount": 20});
        assert_eq!(with(&rule).strike("70 12"), None);
        let duelist = with(&rule).first("tags", "duelist").rounds(1);
        assert_eq!(duelist.strike("70 12"), Some(7));
        let log = duelist.play("d10=2 d10=1 | 70 12 | 70 12");
        let notes = |line: usize| log.rounds[0].lines[line].roll.clone().unwrap().notes;
        assert_eq!(notes(2), ["Melee attack 50", "Talent +20"]);
        assert_eq!(log.health(), [20, 13]);
    }

    #[test]
    fn a_tag_on_the_foes_gear_counts() {
        let bout = with(&json!({"when": {"foe_tag": "metal"}, "roll": "damage", "amount": 5}));
        assert_eq!(bout.clone().second("armor", "leather").strike("40 60"), Some(3));
        assert_eq!(bout.second("armor", "chain").strike("40 60"), Some(7));
    }

    #[test]
    fn advantage_is_an_extra_die_of_the_kind_that_the_roll_uses() {
        let advantage = |roll| with(&json!({"when": {"tag": "a"}, "roll": roll, "effect": "advantage"}));
        assert_eq!(advantage("attack").first("tags", "a").strike("72 12 d10=4"), Some(4));
        assert_eq!(advantage("defense").second("tags", "a").strike("32 71 d10=4"), None);
        assert_eq!(advantage("damage").first("tags", "a").strike("18 60"), Some(8));
        let log = advantage("initiative").first("tags", "a").rounds(1).play("d10=1 d10=9 d10=5 | 60 10 | 60 10");
        assert_eq!(log.pairings(), ["A attacks B", "B attacks A"]);
    }

    #[test]
    fn a_wound_taken_on_the_same_count_does_not_hinder_yet() {
        let bout = with(&json!({"when": {"wounded": true}, "roll": "damage", "amount": -2})).rounds(1);
        assert_eq!(bout.play("d10=5 d10=5 | 40 60 | 40 60").health(), [16, 16]);
        assert_eq!(bout.play("d10=6 d10=5 | 40 60 | 40 60").health(), [18, 16]);
    }

    #[test]
    fn numbers_and_missiles_are_facts() {
        let bout = with(&json!({"when": {"outnumbered": true, "ranged": true}, "roll": "damage", "amount": 1}));
        assert_eq!(bout.clone().first("weapon", "sling").strike("40"), Some(6));
        assert_eq!(bout.clone().second("count", 2).strike("40 60"), Some(4));
        assert_eq!(bout.first("weapon", "sling").second("count", 2).strike("40"), Some(7));
    }
}
