//! An analysis with no provider: the designer carries each prompt to a chat model, and its reply back.

use super::ask::{FollowUp, LONGEST_QUESTION, words};
use super::session::Session;
use super::{AnalysisView, SentPrompt};
use crate::app::{App, AppError};
use crate::engine::Problems;
use crate::playtester::conversation::{Conversation, next_pasted_turn};
use crate::playtester::provider::{Message, without_reasoning};
use crate::playtester::{Analysis, Bench, Turn};

const LONGEST_REPLY: usize = 100_000;
/// So many of a prompt's last characters tell it from an answer.
const ENDING_COMPARED: usize = 80;

impl App {
    /// The next message for the chat that the analysis's replies come from.
    pub fn preview_follow_up(&self, id: &str, follow_up: &FollowUp) -> Result<SentPrompt, AppError> {
        let analysis = self.playtester.analysis(id)?;
        if analysis.provider.is_some() {
            return Err(AppError::Conflict("This analysis has a provider, which is sent its questions.".to_owned()));
        }
        Ok(SentPrompt::of(vec![Message::user(self.turn_for(&analysis, follow_up)?.message)], Vec::new()))
    }

    pub(super) fn start_pasted(
        &self,
        mut analysis: Analysis,
        reply: &str,
        left_out: &[String],
    ) -> Result<AnalysisView, AppError> {
        let names = analysis.briefing.pieces.iter().filter(|piece| !piece.name.is_empty());
        let left_out: Vec<String> =
            names.filter(|it| it.text.is_empty() || left_out.contains(&it.name)).map(|it| it.name.clone()).collect();
        let prompt = SentPrompt::new(&Conversation::new(&analysis.briefing, &analysis.turns, false), left_out);
        if let Some(turn) = analysis.turns.last_mut() {
            (turn.reply, turn.is_whole, turn.left_out) = (answer_in(reply, &prompt.text)?, true, prompt.left_out);
        }
        self.start_analysis(analysis, None, 0)
    }

    pub(super) fn follow_up_pasted(&self, id: &str, follow_up: &FollowUp) -> Result<AnalysisView, AppError> {
        let live = self.admit_turn(id, |analysis| {
            let turn = self.turn_for(analysis, follow_up)?;
            let reply = answer_in(follow_up.reply.as_deref().unwrap_or_default(), &turn.message)?;
            Ok(Turn { reply, is_whole: true, ..turn })
        })?;
        Session::start(self, live, None, 0);
        self.analysis_view(id)
    }

    fn turn_for(&self, analysis: &Analysis, follow_up: &FollowUp) -> Result<Turn, Problems> {
        let mut problems = Problems::default();
        let question = words(Some(&follow_up.question), "question", LONGEST_QUESTION, &mut problems);
        let bench = || Bench::new(&analysis.briefing.scenario, self.workspace().rulesets());
        let turn =
            next_pasted_turn(analysis, question, |wanted| bench().map(|it| it.primer(wanted)).unwrap_or_default());
        problems.or(turn)?.ok_or_else(|| Problems::one("question", "This draft needs no repair. Say what to change."))
    }
}

/// What was pasted, without the model's reasoning or a copy of the prompt before it.
fn answer_in(pasted: &str, prompt: &str) -> Result<String, AppError> {
    if pasted.chars().count() > LONGEST_REPLY {
        return Err(AppError::invalid(
            "reply",
            format!("Paste at most {LONGEST_REPLY} characters: the last reply alone."),
        ));
    }
    // A chat shows the prompt with other marks and spaces, but with the same letters.
    let letters =
        |text: &str| -> Vec<(usize, char)> { text.char_indices().filter(|it| it.1.is_alphanumeric()).collect() };
    let (of_prompt, of_pasted) = (letters(prompt), letters(pasted));
    let ending = &of_prompt[of_prompt.len().saturating_sub(ENDING_COMPARED)..];
    let is_ending = |window: &&[(usize, char)]| window.iter().map(|it| it.1).eq(ending.iter().map(|it| it.1));
    let echo = of_pasted.windows(ending.len().max(1)).rfind(is_ending).and_then(<[_]>::last);
    let rest = echo.map_or(pasted, |&(at, _)| pasted[at..].split_once('\n').map_or("", |it| it.1));
    match without_reasoning(&rest.replace("\r\n", "\n")).trim() {
        "" if echo.is_some() => {
            Err(AppError::invalid("reply", "This is the prompt. Give it to a chat model, and paste what that answers."))
        }
        "" => Err(AppError::invalid("reply", "Paste the model's answer.")),
        answer => Ok(answer.to_owned()),
    }
}
