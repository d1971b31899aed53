//! How typed names match keys: letter case is ignored, and spaces or hyphens stand for underscores.

pub const LONGEST_KEY: usize = 60;
const MOST_OPTIONS_LISTED: usize = 8;
/// Counting the slips between two names takes a hundred times as long as comparing their pairs of letters.
const MOST_COMPARED_CLOSELY: usize = 200;
const MOST_SLIPS: usize = 2;
/// Keys of this length are short for a word, as `dex` is.
const ABBREVIATION: usize = 3;
/// They end an override or embedding of the direction of writing, and an isolate.
pub const CLOSERS: [char; 2] = ['\u{202c}', '\u{2069}'];

pub fn normalize(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// Whether a normalized name can be a key, which has to fit in a path.
pub fn is_key(key: &str) -> bool {
    (1..=LONGEST_KEY).contains(&key.chars().count()) && key.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A key for any title. It is empty if the title has no letter or digit.
pub fn key_for(title: &str) -> String {
    let lower = title.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").chars().take(LONGEST_KEY).collect()
}

/// `round_shield` as `Round shield`.
pub fn title_for(key: &str) -> String {
    let mut letters = key.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What was typed, in quotes and short enough to repeat in a message.
pub fn quoted(text: &str) -> String {
    let short: String = text.chars().take(LONGEST_KEY).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{}{}\"", closed(&short), if text.chars().nth(LONGEST_KEY).is_some() { "…" } else { "" })
}

/// The text with every change of direction that it opens closed, so that it cannot reverse the figures after it.
pub fn closed(text: &str) -> String {
    let [end_override, end_isolate] = CLOSERS;
    let mut open = Vec::new();
    let mut isolates = 0_usize;
    for letter in text.chars() {
        match letter {
            '\u{202a}' | '\u{202b}' | '\u{202d}' | '\u{202e}' => open.push(end_override),
            '\u{2066}'..='\u{2068}' => {
                open.push(end_isolate);
                isolates += 1;
            }
            _ if letter == end_override => drop(open.pop_if(|last| *last == end_override)),
            // The end of an isolate also ends all that was opened inside it.
            _ if letter == end_isolate && isolates > 0 => {
                while open.pop() == Some(end_override) {}
                isolates -= 1;
            }
            _ => {}
        }
    }
    text.chars().chain(open.into_iter().rev()).collect()
}

/// The first `most` characters of a name, [`closed`].
pub fn shortened(name: &str, most: usize) -> String {
    closed(&name.chars().take(most).collect::<String>())
}

/// The known key that a name is a slip or two from, or short for. A name that is merely the least unlike is no help.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = key_for(name);
    let (known, typed) = (shortlist(&typed, known), words(&typed));
    known.into_iter().filter_map(|key| Some((slips(&typed, &words(key))?, key))).min_by_key(|it| it.0).map(|it| it.1)
}

/// Those of `known` that have the most pairs of letters in common with `name`.
fn shortlist<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let pairs = |text: &str| {
        let bit = |pair: &[u8]| 1_u128 << ((u32::from(pair[0]) * 31 + u32::from(pair[1])) % u128::BITS);
        text.as_bytes().windows(2).fold(0, |bits, pair| bits | bit(pair))
    };
    let wanted = pairs(name);
    let unlikeness = |bits: u128| 1000 * (bits ^ wanted).count_ones() / (bits | wanted).count_ones().max(1);
    let mut ranked: Vec<(u32, &str)> = known.into_iter().map(|key| (unlikeness(pairs(key)), key)).collect();
    if ranked.len() > MOST_COMPARED_CLOSELY {
        ranked.select_nth_unstable_by_key(MOST_COMPARED_CLOSELY, |it| it.0);
    }
    ranked.into_iter().take(MOST_COMPARED_CLOSELY).map(|(_, key)| key).collect()
}

fn words(name: &str) -> Vec<&str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// How far apart two names are, if they are close. The words that they share are set aside, or any two paths to one
/// fighter would be close.
fn slips(mut typed: &[&str], mut known: &[&str]) -> Option<usize> {
    while let ([one, rest @ ..], [other, others @ ..]) = (typed, known)
        && one == other
    {
        (typed, known) = (rest, others);
    }
    while let ([rest @ .., one], [others @ .., other]) = (typed, known)
        && one == other
    {
        (typed, known) = (rest, others);
    }
    let are_single_words = typed.len() == 1 && known.len() == 1;
    let (typed, known) = (typed.concat(), known.concat());
    let [typed_length, known_length] = [&typed, &known].map(|it| it.chars().count());
    let allowed = (typed_length.max(known_length) / 3).min(MOST_SLIPS);
    let distance = (typed_length.abs_diff(known_length) <= allowed).then(|| strsim::osa_distance(&typed, &known));
    let is_cut_short = typed_length >= ABBREVIATION && known.starts_with(&typed);
    let is_spelled_out = known_length == ABBREVIATION && typed.starts_with(&known);
    let abbreviated = (are_single_words && (is_cut_short || is_spelled_out)).then_some(MOST_SLIPS + 1);
    distance.filter(|&it| it <= allowed).or(abbreviated)
}

/// The message for a name that is not among the `known` ones of its sort (`what`).
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let guess = nearest(name, known.iter().copied()).map(|key| format!("Did you mean \"{key}\"?"));
    let advice = match (guess, &known[..]) {
        (_, []) => "There are none here, so leave it out.".to_owned(),
        (guess, [_, _, ..]) if known.len() <= MOST_OPTIONS_LISTED => {
            format!("{}The choices are {}.", guess.map(|it| it + " ").unwrap_or_default(), known.join(", "))
        }
        (Some(guess), _) => guess,
        (None, [only]) => format!("The only choice is {only}."),
        (None, _) => format!("Choose one of the {} that there are, such as {}.", known.len(), known[..3].join(", ")),
    };
    format!("{} is not a known {what}. {advice}", quoted(name))
}

/// "a", "a and b", "a, b and c".
pub fn listed<T: AsRef<str>>(items: &[T]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "a, b and 3 more", so that a sentence stays one.
pub fn listed_up_to<T: AsRef<str>>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    most: usize,
) -> String {
    let items = items.into_iter();
    let rest = (items.len() > most).then(|| format!("{} more", items.len() - most));
    listed(&items.take(most).map(|item| item.as_ref().to_owned()).chain(rest).collect::<Vec<_>>())
}

/// "1 round", "2 rounds", for a noun whose plural adds an s.
pub fn counted(count: impl Into<i64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_and_hyphens_do_not_matter() {
        assert_eq!(normalize(" Round Shield "), "round_shield");
        assert_eq!(normalize("GANG-UP"), "gang_up");
    }

    #[test]
    fn a_title_never_makes_a_key_that_breaks_a_path() {
        assert_eq!(key_for("=Sir <b>Lance</b>.[1]"), "sir_b_lance_b_1");
        assert!(is_key(&key_for("کاوه آهنگر")));
        assert!(!is_key("a.b"));
    }

    #[test]
    fn a_long_list_ends_in_a_count() {
        assert_eq!(listed_up_to(["a", "b"], 2), "a and b");
        assert_eq!(listed_up_to(["a", "b", "c", "d", "e"], 2), "a, b and 3 more");
    }

    #[test]
    fn a_slip_or_an_abbreviation_gets_a_guess() {
        let known = ["roshan", "kaveh", "gang_up", "dex", "initiative", "sides[0].fighters[0].str"];
        for (typed, meant) in [
            ("Kavhe", "kaveh"),
            ("gangup", "gang_up"),
            ("Dexterity", "dex"),
            ("init", "initiative"),
            ("sides.0.fighters.0.strr", known[5]),
        ] {
            assert!(unknown("thing", typed, known).contains(&format!("Did you mean \"{meant}\"?")), "{typed}");
        }
    }

    #[test]
    fn a_name_that_is_not_close_gets_no_guess() {
        for (typed, other) in [
            ("Weapon", "duration"),
            ("None", "bayonet"),
            ("margin", "charging"),
            ("floor", "load"),
            ("Dane axe", "axe"),
            ("sword_2", "sword"),
            ("short_bow", "short_sword"),
            ("broadsword", "greatsword"),
            ("sides.0.fighters.0.hp", "sides[0].fighters[0].per"),
        ] {
            assert_eq!(nearest(typed, [other]), None, "{typed}");
        }
        assert_eq!(unknown("mode", "x", ["a", "b"]), "\"x\" is not a known mode. The choices are a, b.");
    }

    #[test]
    fn a_change_of_direction_ends_with_the_name() {
        assert_eq!(closed("a\u{202e}b"), "a\u{202e}b\u{202c}");
        assert_eq!(closed("\u{202e}a\u{2067}b\u{202c}"), "\u{202e}a\u{2067}b\u{202c}\u{2069}\u{202c}");
        assert_eq!(shortened("\u{202e}abc\u{202c}", 2), "\u{202e}a\u{202c}");
        for whole in ["کاوه", "\u{202e}a\u{202c}", "\u{2067}\u{202e}a\u{2069}"] {
            assert_eq!(closed(whole), whole);
        }
    }
}
