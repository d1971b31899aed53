//! What is sent to the model in a turn, and how it is made to fit.
//!
//! A provider cuts a long prompt silently and from the start, where the rules are. So whole parts are left out here
//! instead, logs before rules and statistics, and each turn records their names: that is enough to show later exactly what it sent.

use serde_json::json;

use super::briefing::{Need, Piece};
use super::inquiry::Inquiry;
use super::provider::Message;
use super::reply::{self, Proposals};
use super::{Analysis, Briefing, Suggestion, Turn, TurnKind};

/// For the chat template's markers around each message.
const TOKENS_A_MESSAGE: usize = 8;

pub struct Conversation {
    parts: Vec<Part>,
}

struct Part {
    need: Need,
    name: String,
    replaces: Option<String>,
    messages: Vec<Message>,
}

impl Part {
    fn tokens(&self) -> usize {
        let texts = self.messages.iter().map(|message| estimate_tokens(&message.content));
        texts.sum::<usize>() + 2 * TOKENS_A_MESSAGE * (self.messages.len() - 1)
    }
}

impl Conversation {
    /// Up to the message of the last of `turns`, and on to its repair if `with_repair`.
    pub fn new(briefing: &Briefing, turns: &[Turn], with_repair: bool) -> Self {
        let pieces = briefing.pieces.iter();
        let mut parts: Vec<Part> = pieces
            .map(|piece| Part {
                need: piece.need,
                name: piece.name.clone(),
                replaces: piece.replaces.clone(),
                messages: vec![Message::user(&piece.text)],
            })
            .collect();
        let said = |turn: &Turn| Message::user(format!("\n\n{}", turn.message));
        let Some((current, earlier)) = turns.split_last() else { return Self { parts } };
        for (index, turn) in earlier.iter().enumerate().filter(|(_, turn)| !turn.reply.is_empty()) {
            let need = if index + 1 == earlier.len() { Need::LatestExchange } else { Need::EarlierExchange };
            let messages = vec![said(turn), Message::assistant(&turn.reply)];
            parts.push(Part { need, name: format!("answer {}", index + 1), replaces: None, messages });
        }
        let mut always = |message| {
            parts.push(Part { need: Need::Always, name: String::new(), replaces: None, messages: vec![message] });
        };
        always(said(current));
        if let Some(repair) = current.repair.as_ref().filter(|_| with_repair) {
            always(Message::assistant(&current.reply));
            always(Message::user(&repair.message));
        }
        Self { parts }
    }

    /// The names of the parts to leave out so that the rest is within `room` tokens, if that can be done.
    pub fn fit(&self, room: usize) -> Option<Vec<String>> {
        let mut order: Vec<(usize, &Part)> = self.parts.iter().enumerate().collect();
        order.sort_by_key(|&(place, part)| {
            (part.need, if part.need == Need::EarlierExchange { usize::MAX - place } else { place })
        });
        let mut room = room.checked_sub(3 * TOKENS_A_MESSAGE)?;
        let mut left_out = Vec::new();
        for (_, part) in order {
            let shorter = self.parts.iter().find(|other| part.replaces.as_ref() == Some(&other.name));
            if shorter.is_some_and(|shorter| left_out.contains(&shorter.name)) {
                continue;
            }
            let tokens = part.tokens();
            match (room + shorter.map_or(0, Part::tokens)).checked_sub(tokens) {
                Some(rest) if tokens > 0 || part.need == Need::Always => room = rest,
                _ if part.need == Need::Always => return None,
                _ => left_out.push(part.name.clone()),
            }
        }
        Some(left_out)
    }

    /// The messages, in which the user and the model take turns.
    pub fn without(&self, left_out: &[String]) -> Vec<Message> {
        let mut messages: Vec<Message> = Vec::new();
        let fits = |part: &&Part| std::iter::once(&part.name).chain(&part.replaces).all(|it| !left_out.contains(it));
        let replaced: Vec<&String> = self.parts.iter().filter(fits).flat_map(|part| &part.replaces).collect();
        let sent = self.parts.iter().filter(fits).filter(|part| !replaced.contains(&&part.name));
        for message in sent.flat_map(|part| &part.messages) {
            match messages.last_mut() {
                Some(last) if last.role == message.role => last.content += &message.content,
                _ => messages.push(message.clone()),
            }
        }
        for message in &mut messages {
            let paragraphs = message.content.split("\n\n").map(|it| it.trim_matches('\n')).filter(|it| !it.is_empty());
            message.content = paragraphs.collect::<Vec<_>>().join("\n\n");
        }
        messages
    }
}

/// Models differ, but many spend a token on each digit and mark, which logs and tables are full of. Where this counts
/// too few, the provider refuses the prompt and it is fitted again.
pub fn estimate_tokens(text: &str) -> usize {
    const LETTERS_A_TOKEN: usize = 6;
    let mut letters = 0;
    let mut previous = ' ';
    let mut tokens = 0;
    for character in text.chars() {
        tokens += match character {
            'a'..='z' | 'A'..='Z' => usize::from(letters % LETTERS_A_TOKEN == 0),
            '0'..='9' => 1 + usize::from(previous == ' '),
            ' ' => 0,
            _ => character.len_utf8().div_ceil(2),
        };
        letters = if character.is_ascii_alphabetic() { letters + 1 } else { 0 };
        previous = character;
    }
    tokens
}

/// The turn that comes after `turns`, which begins by telling the model what the engine measured.
pub fn next_turn(turns: &[Turn], kind: TurnKind, question: &str) -> Turn {
    let answered = turns.iter().rfind(|turn| !turn.reply.is_empty());
    let suggestions = answered.into_iter().flat_map(|turn| &turn.suggestions).map(Suggestion::to_text);
    let experiments = answered.into_iter().flat_map(|turn| &turn.experiments).map(Inquiry::to_text);
    let results: Vec<String> = experiments.chain(suggestions).collect();
    let request = match kind {
        TurnKind::Results | TurnKind::Repair => {
            "Now give your answer, and cite each experiment by its number.".to_owned()
        }
        TurnKind::Step => "Hold these results against the goal. If one meets it, say which, and end with an empty \
                           list of suggestions. If not, say briefly what you learned, and end with a json block of \
                           new ones. Each starts from the original fight again."
            .to_owned(),
        TurnKind::Verdict => "There are no more tries. Say briefly which suggestion came closest to the goal, by its \
                              number, and how far off it is. Suggest nothing more."
            .to_owned(),
        TurnKind::Opening | TurnKind::FollowUp if question.is_empty() => {
            "Say briefly what follows from this. End with a json block of any new or mended suggestions. Each starts \
             from the original fight again."
                .to_owned()
        }
        TurnKind::Opening | TurnKind::FollowUp => format!(
            "The designer asks: {question}\n\nAnswer as before, with a json block only if you have new suggestions."
        ),
    };
    let done = if answered.is_some_and(|turn| turn.suggestions.is_empty()) {
        "ran your experiments"
    } else {
        "tested your suggestions"
    };
    let message = match results.is_empty() {
        true => request,
        false => format!("The simulator {done}.\n\n{}\n\n{request}", results.join("\n\n")),
    };
    Turn::new(kind, question, message)
}

/// The turn that gives the model what its experiments found.
pub fn results_turn(analysis: &Analysis) -> Turn {
    let mut turn = next_turn(&analysis.turns, TurnKind::Results, "");
    turn.message += &match analysis.experiments_left() {
        0 => " There are no more experiments.".to_owned(),
        left => format!(" Or ask for up to {left} more."),
    };
    turn
}

/// The turn for the designer's own question.
pub fn follow_up_turn(analysis: &Analysis, question: &str) -> Turn {
    match analysis.commission {
        None => next_turn(&analysis.turns, TurnKind::FollowUp, question),
        Some(_) => {
            let complaint = analysis.turns.last().and_then(|turn| turn.draft.as_ref()?.complaint());
            let request = complaint.as_deref().unwrap_or("Answer in full again, in the same shape.");
            Turn::new(TurnKind::FollowUp, question, format!("The designer says: {question}\n\n{request}"))
        }
    }
}

/// The next turn of a chat that the designer carries on by hand. With no question, it asks what a provider would be asked.
/// `primer` teaches the language for a rule in these words. There is none to take where a draft needs no repair.
pub fn next_pasted_turn(
    analysis: &Analysis,
    question: Option<&str>,
    primer: impl FnOnce(&str) -> Vec<Piece>,
) -> Option<Turn> {
    let last = analysis.turns.last()?;
    let kind = if analysis.goal.is_some() { TurnKind::Step } else { TurnKind::FollowUp };
    let unwritten: Vec<&Suggestion> = last.suggestions.iter().filter(|it| it.is_a_rejected_rule()).collect();
    Some(match (question, reply::proposals(&last.reply)) {
        (Some(question), _) => follow_up_turn(analysis, question),
        _ if analysis.commission.is_some() => Turn::new(TurnKind::Repair, "", last.draft.as_ref()?.complaint()?),
        _ if !last.experiments.is_empty() => results_turn(analysis),
        _ if !unwritten.is_empty() => Turn::new(kind, "", ask_to_mend(&unwritten, primer)),
        (_, Proposals::Missing) => Turn::new(kind, "", ask_for_proposals(None)),
        (_, Proposals::Unreadable(why)) => Turn::new(kind, "", ask_for_proposals(Some(&why))),
        (_, Proposals::Given(_)) => next_turn(&analysis.turns, kind, ""),
    })
}

const JSON_ALONE: &str = "Reply with json alone, and no prose, in this shape: {\"suggestions\": [{\"title\": \"…\", \
                          \"reason\": \"…\", \"changes\": [{\"path\": \"…\", \"value\": 1}]}]}";

/// The message about a reply whose proposals are missing, or cannot be read for the reason `why`.
pub fn ask_for_proposals(why: Option<&str>) -> String {
    match why {
        Some(why) => format!("Your json block cannot be read. {why}\n\n{JSON_ALONE}"),
        None => format!("Now give your suggestions as data, or an empty list if you have none.\n\n{JSON_ALONE}"),
    }
}

/// `primer` teaches the language for a rule in these words.
pub fn ask_to_mend(rejected: &[&Suggestion], primer: impl FnOnce(&str) -> Vec<Piece>) -> String {
    let fault = |it: &&Suggestion| {
        let rule = it.rule.as_ref().map(|rule| format!(", rule {}", json!(rule))).unwrap_or_default();
        format!("- \"{}\" {}{rule}\n  {}", it.title, json!(it.changes), it.problems.join("\n  "))
    };
    let faults = rejected.iter().map(fault).collect::<Vec<_>>().join("\n");
    let message = format!(
        "The simulator rejected these suggestions:\n\n{faults}\n\nMend these alone, and keep their titles and order. {JSON_ALONE}"
    );
    let words: Vec<&str> = rejected.iter().filter_map(|it| Some(it.rule.as_ref()?.words.as_str())).collect();
    if words.is_empty() {
        return message;
    }
    // The rest of the conversation has to fit too.
    let (reference, examples): (Vec<_>, Vec<_>) =
        primer(&words.join(" ")).into_iter().partition(|it| it.need == Need::Always);
    let examples = examples.into_iter().filter(|it| it.need == Need::Detail).take(2);
    let lesson: String = reference.into_iter().chain(examples).map(|piece| piece.text).collect();
    format!(
        "Rules are written in this language.{lesson}\n\n{message} Give a rule as \"rule\": {{\"words\": \"…\", \"for\": \"…\", \
         \"source\": \"about …\\n…\"}}, where \"for\" is empty for a rule that holds for everyone. Its \"changes\" may be empty."
    )
}

#[cfg(test)]
mod tests {
    use super::super::briefing::Piece;
    use super::super::provider::Role;
    use super::*;

    fn words(word: &str, count: usize) -> String {
        format!("{word} ").repeat(count)
    }

    fn briefing() -> Briefing {
        let pieces = vec![
            Piece::always(words("rules", 100)),
            Piece::optional(Need::Log, "typical", &words("usual", 200)),
            Piece::optional(Need::Log, "longest", &words("long", 400)),
            Piece::optional(Need::Background, "table", &words("cell", 100)),
        ];
        Briefing { pieces, ..Briefing::default() }
    }

    fn answered(message: &str, reply: &str) -> Turn {
        Turn { reply: reply.to_owned(), ..Turn::new(TurnKind::FollowUp, "", message.to_owned()) }
    }

    #[test]
    fn logs_go_first_and_go_whole() {
        let conversation = Conversation::new(&briefing(), &[Turn::default()], false);
        assert_eq!(conversation.fit(1000).unwrap(), [""; 0]);
        assert_eq!(conversation.fit(800).unwrap(), ["longest"]);
        assert_eq!(conversation.fit(400).unwrap(), ["typical", "longest"]);
        assert_eq!(conversation.fit(150).unwrap(), ["table", "typical", "longest"]);
        assert_eq!(conversation.fit(99), None);
        let sent = &conversation.without(&["longest".to_owned()])[0].content;
        assert_eq!((sent.matches("usual").count(), sent.matches("long").count()), (200, 0));
    }

    #[test]
    fn a_shorter_form_is_sent_only_where_the_whole_is_not() {
        let whole = Piece { replaces: Some("log".into()), ..Piece::optional(Need::Log, "dice", &words("whole", 200)) };
        let pieces = vec![Piece::optional(Need::CondensedLog, "log", &words("short", 100)), whole];
        let conversation = Conversation::new(&Briefing { pieces, ..Briefing::default() }, &[Turn::default()], false);
        for (room, left_out, counts) in [(250, &[][..], [0, 200]), (150, &["dice"], [100, 0]), (50, &["log"], [0, 0])] {
            let fitted = conversation.fit(room).unwrap();
            assert_eq!(fitted, left_out);
            let sent = &conversation.without(&fitted)[0].content;
            assert_eq!(["short", "whole"].map(|word| sent.matches(word).count()), counts);
        }
    }

    #[test]
    fn a_long_conversation_forgets_its_oldest_answers() {
        let reply = words("answer", 100);
        let turns = [answered("", &reply), answered("two", &reply), answered("three", &reply), answered("four", "")];
        let left_out = Conversation::new(&briefing(), &turns, false).fit(500).unwrap();
        assert_eq!(left_out, ["answer 1", "typical", "longest"]);
    }

    #[test]
    fn the_two_take_turns_even_after_a_failure() {
        let turns = [answered("", ""), answered("two", "reply"), answered("lost", ""), answered("four", "")];
        let messages = Conversation::new(&briefing(), &turns, false).without(&[]);
        assert_eq!(messages.iter().map(|it| it.role).collect::<Vec<_>>(), [Role::User, Role::Assistant, Role::User]);
        assert!(messages[0].content.ends_with("cell\n\ntwo") && messages[2].content == "four");
    }
}
