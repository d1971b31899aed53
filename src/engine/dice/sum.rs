//! Dice as a stat block writes them: `7`, `2d6+1` or `1d8+1d6-1`.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use crate::engine::names::quoted;

const MOST_DICE: u32 = 100;
const MOST_SIDES: u32 = 1000;
const LARGEST_FLAT: i64 = 9999;

/// Up to two kinds of dice, and a number to add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DiceSum {
    /// Each is a count of dice and their sides. Those in use come first, and the rest are `(0, 0)`.
    pub terms: [(u32, u32); 2],
    pub flat: i32,
}

impl DiceSum {
    /// The value of a checked [`Kind::Dice`](crate::engine::rulebook::Kind::Dice) field. None counts as 0.
    pub fn of(value: &Value) -> Self {
        crate::engine::as_typed(value).parse().unwrap_or_default()
    }

    /// The form that a record holds: a number if there are no dice.
    pub fn to_json(self) -> Value {
        if self.terms[0].0 == 0 { self.flat.into() } else { self.to_string().into() }
    }
}

impl FromStr for DiceSum {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable = || format!("Enter a whole number or dice, such as 7, 2d6+1 or 1d8+1d6, not {}.", quoted(text));
        let whole = |digits: &str| {
            let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.parse::<u32>().ok().filter(|_| is_plain).ok_or_else(unreadable)
        };
        let signed = text.trim().to_lowercase().replace(['-', '\u{2212}', '–'], "+-");
        let (mut terms, mut flat) = (Vec::<(u32, u32)>::new(), 0_i64);
        for part in signed.strip_prefix('+').unwrap_or(&signed).split('+').map(str::trim) {
            let (sign, part) = part.strip_prefix('-').map_or((1, part), |rest| (-1, rest.trim_start()));
            let Some((count, sides)) = part.split_once('d') else {
                flat += sign * i64::from(whole(part)?);
                continue;
            };
            let count = if count.is_empty() { 1 } else { whole(count.trim_end())? };
            let sides = if sides == "%" { 100 } else { whole(sides.trim_start())? };
            if sign < 0 {
                return Err("Dice can only be added. Take away a number instead, as in 2d6-1.".to_owned());
            } else if !(1..=MOST_SIDES).contains(&sides) {
                return Err(format!("A die has from 1 to {MOST_SIDES} sides, not {sides}."));
            }
            match terms.iter_mut().find(|term| term.1 == sides) {
                Some(term) => term.0 = term.0.saturating_add(count),
                None => terms.extend((count > 0).then_some((count, sides))),
            }
            if terms.len() > 2 {
                return Err("Keep to two kinds of dice, as in 1d8+2d6.".to_owned());
            }
        }
        if terms.iter().map(|term| u64::from(term.0)).sum::<u64>() > u64::from(MOST_DICE) {
            return Err(format!("Keep to {MOST_DICE} dice."));
        } else if flat.abs() > LARGEST_FLAT {
            return Err(format!("Keep the number from -{LARGEST_FLAT} to {LARGEST_FLAT}."));
        }
        Ok(Self { terms: [0, 1].map(|place| terms.get(place).copied().unwrap_or_default()), flat: flat as i32 })
    }
}

impl fmt::Display for DiceSum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_use = self.terms.iter().filter(|term| term.0 > 0);
        let dice = in_use.map(|(count, sides)| format!("{count}d{sides}")).collect::<Vec<_>>().join("+");
        match self.flat {
            flat if dice.is_empty() => write!(out, "{flat}"),
            0 => write!(out, "{dice}"),
            flat => write!(out, "{dice}{flat:+}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn dice_are_read_however_a_stat_block_spells_them() {
        for (typed, kept) in [
            ("2D6 + 1", json!("2d6+1")),
            ("d8+d6 − 1", json!("1d8+1d6-1")),
            ("3 + 1d4 + 1d4", json!("2d4+3")),
            ("d%", json!("1d100")),
            (" +3 ", json!(3)),
            ("-2", json!(-2)),
            ("0d6+4", json!(4)),
        ] {
            let dice: DiceSum = typed.parse().unwrap();
            assert_eq!((dice.to_json(), DiceSum::of(&kept)), (kept, dice), "{typed}");
        }
        assert_eq!("1d8+2d6-1".parse(), Ok(DiceSum { terms: [(1, 8), (2, 6)], flat: -1 }));
    }

    #[test]
    fn what_is_not_dice_is_refused_with_its_fix() {
        for (typed, fix) in [
            ("", "Enter a whole number or dice"),
            ("2d", "Enter"),
            ("1d6+", "Enter"),
            ("1d6 2", "Enter"),
            ("1.5", "Enter"),
            ("7 (2d6)", "Enter"),
            ("1d8-1d4", "only be added"),
            ("1d0", "from 1 to 1000 sides"),
            ("1d1001", "from 1 to 1000 sides"),
            ("60d6+41d4", "100 dice"),
            ("1d4+1d6+1d8", "two kinds"),
            ("10000", "to 9999"),
        ] {
            assert!(typed.parse::<DiceSum>().unwrap_err().contains(fix), "{typed}");
        }
    }
}
