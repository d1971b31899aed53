//! A fighter's stat block, with the working of each number.

use super::fighter::Kit;
use super::formulas::{Formulas, Inputs, Stat};

use super::rules::Rules;
use super::rules::weapon_grades::Grade;
use crate::engine::system::{Derived, Sheet, Sheets};
use crate::engine::{Problems, Record, Ruleset};

pub fn sheets(ruleset: &Ruleset) -> Result<Sheets<'_>, Problems> {
    let (rules, formulas) = (Rules::read(ruleset)?, Formulas::read(ruleset)?);
    Ok(Box::new(move |fighter: &Record| sheet(ruleset, &rules, &formulas, fighter)))
}

fn sheet(ruleset: &Ruleset, rules: &Rules, formulas: &Formulas, fighter: &Record) -> Result<Sheet, Problems> {
    let kit = Kit::read(ruleset, fighter)?;
    let derive = |stat: Stat, inputs: &Inputs| -> Result<Derived, Problems> {
        // Either formula for damage fills the one place on the sheet.
        let shown = if stat == Stat::RangedDamage { Stat::Damage } else { stat };
        Ok(Derived {
            key: shown.key().to_owned(),
            label: shown.label().to_owned(),
            value: formulas.value(stat, inputs)?,
            working: formulas.working(stat, inputs),
            main: !matches!(stat, Stat::Initiative | Stat::Maneuver | Stat::MountedManeuver),
        })
    };
    let armed = |weapon| [Stat::Attack, Stat::Defense, Stat::damage_of(weapon)];
    let stats = armed(&kit.weapon)
        .into_iter()
        .chain([Stat::Toughness, Stat::Initiative, Stat::Maneuver])
        .chain(kit.mount.is_some().then_some(Stat::MountedManeuver))
        .chain((!kit.spells.is_empty()).then_some(Stat::Casting));
    let inputs = Inputs::new(ruleset, rules, &kit, &kit.weapon);
    let mut derived: Vec<Derived> = stats.map(|stat| derive(stat, &inputs)).collect::<Result<_, _>>()?;
    for (sidearm, stat) in kit.sidearm.iter().flat_map(|sidearm| armed(sidearm).map(|stat| (sidearm, stat))) {
        let it = derive(stat, &Inputs::new(ruleset, rules, &kit, sidearm))?;
        let (key, label) = (format!("sidearm_{}", it.key), format!("{} with sidearm", it.label));
        derived.push(Derived { key, label, main: false, ..it });
    }
    let tracks = rules.core.tracks(rules.core.starting_boxes(&kit.values.wounds), u64::MAX);
    Ok(Sheet { name: kit.name().to_owned(), gear: gear(&kit), derived, tracks, notes: notes(rules, &kit) })
}

fn gear(kit: &Kit<'_>) -> Vec<String> {
    let weapon = match kit.values.grade {
        Grade::Mundane => kit.weapon.name.clone(),
        grade => format!("{} ({})", kit.weapon.name, grade.key()),
    };
    let others = [
        kit.sidearm.as_ref().map(|it| it.name.clone()),
        kit.armor.as_ref().map(|it| it.name.clone()),
        kit.shield.as_ref().map(|it| it.name.clone()),
        kit.mount.as_ref().map(|it| it.name.clone()),
        kit.values.spotter.then(|| "Spotter drone".to_owned()),
    ];
    std::iter::once(weapon).chain(others.into_iter().flatten()).collect()
}

fn notes(rules: &Rules, kit: &Kit<'_>) -> Vec<String> {
    let weapon = &kit.weapon;
    let short = rules.draw_penalty(kit, weapon);
    let spells: Vec<&str> = kit.spells.iter().map(|spell| spell.name.as_str()).collect();
    let notes = [
        (kit.shield.is_some() && kit.shield_with(weapon).is_none())
            .then(|| format!("{} needs both hands, so the shield does not count.", weapon.name)),
        weapon.is_ranged().then(|| {
            let ammo = kit.values.ammo.unwrap_or(weapon.ammo);
            format!("Range {}, reload {}, ammunition {ammo}.", weapon.range, weapon.reload)
        }),
        (short > 0).then(|| format!("The bow is too heavy: a further -{short} to attack and damage.")),
        (!spells.is_empty()).then(|| format!("Spells: {}.", spells.join(", "))),
        (rules.luck.is_some() && kit.values.luck != 0).then(|| format!("Luck {}.", kit.values.luck)),
    ];
    notes.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::Rulesets;
    use crate::engine::rulebook::FIGHTERS;

    fn stat_line(layer: &serde_json::Value, key: &str) -> Vec<i32> {
        let ruleset = Rulesets::built_in().first().with_layer(layer).unwrap();
        let sheet = ruleset.sheet(&ruleset.library(FIGHTERS)[key]).unwrap();
        sheet.derived.iter().filter(|stat| stat.main).map(|stat| stat.value).collect()
    }

    #[test]
    fn the_sample_fighters_have_their_fitted_numbers() {
        for (key, line) in
            [("kaveh", [7, 4, 8, 6]), ("roshan", [6, 3, 8, 5]), ("vahram", [8, 6, 11, 7]), ("bandit", [1, 0, 2, 1])]
        {
            assert_eq!(stat_line(&json!({}), key), line, "{key}");
        }
    }

    #[test]
    fn a_two_handed_weapon_cancels_the_shield_load_and_all() {
        let towering = json!({"library": {"fighters": {"vahram": {"shield": "tower_shield"}}}});
        assert_eq!(stat_line(&towering, "vahram"), [8, 6, 11, 7]);
    }

    #[test]
    fn a_thrown_weapon_adds_strength_and_a_bow_does_not() {
        let armed = |weapon| json!({"library": {"fighters": {"roshan": {"weapon": weapon}}}});
        assert_eq!(
            (stat_line(&armed("javelin"), "roshan")[2], stat_line(&armed("hunting_selfbow"), "roshan")[2]),
            (6, 3)
        );
    }

    #[test]
    fn a_formula_that_divides_by_zero_names_the_fighter() {
        let ruleset = Rulesets::built_in().first().with_layer(&json!({"formulas": {"attack": "10 / load"}})).unwrap();
        let problems = ruleset.sheet(&ruleset.library(FIGHTERS)["roshan"]).unwrap_err().to_string();
        assert!(problems.starts_with("formulas.attack: For Roshan with Axe, at character 4"), "{problems}");
    }
}
