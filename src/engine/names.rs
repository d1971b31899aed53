//! How typed names match keys: letter case is ignored, and spaces or hyphens stand for underscores.

pub const LONGEST_KEY: usize = 60;
const MOST_OPTIONS_LISTED: usize = 8;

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
    format!("\"{short}{}\"", if text.chars().nth(LONGEST_KEY).is_some() { "…" } else { "" })
}

pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = normalize(name).chars().take(LONGEST_KEY).collect();
    let likeness = |key: &str| strsim::jaro_winkler(&name, key) + strsim::normalized_damerau_levenshtein(&name, key);
    known.into_iter().map(|key| (likeness(key), key)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, key)| key)
}

/// The message for a name that is not among the `known` ones of its sort (`what`).
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match nearest(name, known.iter().copied()) {
        None => "There are none here, so leave it out.".to_owned(),
        Some(key) if (2..=MOST_OPTIONS_LISTED).contains(&known.len()) => {
            format!("Did you mean \"{key}\"? The choices are {}.", known.join(", "))
        }
        Some(key) => format!("Did you mean \"{key}\"?"),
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
    fn an_unknown_name_gets_the_nearest_known_one() {
        assert!(unknown("fighter", "Kavhe", ["roshan", "kaveh", "vahram"]).contains("Did you mean \"kaveh\"?"));
    }
}
