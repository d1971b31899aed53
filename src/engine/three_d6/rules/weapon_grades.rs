use super::prelude::*;

/// By [`Grade`]: the key, and the default attack and damage.
const GRADES: [(&str, i64, i64); 4] = [("poor", -1, -1), ("mundane", 0, 0), ("good", 0, 1), ("fine", 1, 1)];

pub fn rule() -> Rule {
    let text = "A fighter's grade of weapon adds to attack and damage. It stays when the weapon is swapped.";
    GRADES.into_iter().fold(
        Rule::new("weapon_grades", "Weapon grades", MELEE, Origin::Named, text),
        |rule, (key, attack, damage)| {
            let bonuses = vec![
                Field::int("attack", "Attack", -20..=20, attack),
                Field::int("damage", "Damage", -20..=20, damage),
            ];
            rule.param(Field::group(key, &crate::engine::names::title_for(key), bonuses))
        },
    )
}

#[derive(Deserialize)]
pub struct Params {
    poor: Bonuses,
    mundane: Bonuses,
    good: Bonuses,
    fine: Bonuses,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Bonuses {
    pub attack: i32,
    pub damage: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Poor,
    Mundane,
    Good,
    Fine,
}

impl Grade {
    pub fn field() -> Field {
        Field::choice("grade", "Grade", &GRADES.map(|grade| (grade.0, ""))).default(Self::Mundane.key().into())
    }

    pub fn key(self) -> &'static str {
        GRADES[self as usize].0
    }
}

impl Params {
    pub fn of(&self, grade: Grade) -> Bonuses {
        [self.poor, self.mundane, self.good, self.fine][grade as usize]
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::three_d6::script::*;

    #[test]
    fn a_grade_adds_to_attack_and_damage() {
        for (grade, attack, damage) in [("poor", -1, 3), ("mundane", 0, 4), ("good", 0, 5), ("fine", 1, 5)] {
            let swordsman = scene(json!({"weapon": "sword", "grade": grade}), dummy());
            let played = swordsman.play("12, 3, 3 18");
            assert_eq!((played.bonus("attack"), played.bonus("damage")), (vec![attack], vec![damage]), "{grade}");
            assert_eq!(swordsman.set("rules.weapon_grades", false).play("12, 3, 3 18").bonus("damage"), [4]);
        }
    }
}
