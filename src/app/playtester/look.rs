//! Runs the experiments that a reply asks for, within the allowance of the designer's question.

use serde_json::Value;

use super::session::Session;
use crate::app::{App, AppError, Visitor};
use crate::engine::{Scenario, figures};
use crate::jobs::{Limits, Runner};
use crate::playtester::inquiry::{Inquiry, MOST_EXPERIMENTS, MOST_WORK};
use crate::report::Report;

impl Session {
    /// Says whether the model has anything new to be told. Nothing here can fail the turn.
    pub(super) async fn look(&self, requests: Vec<Value>) -> bool {
        let left = self.live.analysis().experiments_left();
        if requests.len() > left {
            let asked = requests.len();
            self.add_note(format!("A question has {MOST_EXPERIMENTS} experiments. Of {asked} more, {left} were run."));
        }
        let has_any = left.min(requests.len()) > 0;
        for request in requests.into_iter().take(left) {
            let analysis = self.live.analysis();
            let mut inquiry = Inquiry::new(analysis.inquiries().count() + 1, request);
            self.say(format!("Running experiment {}: {}", inquiry.number, inquiry.title.to_lowercase()));
            self.change_turn(|turn| turn.experiments.push(inquiry.clone()));
            let asked = inquiry.clone();
            let room = MOST_WORK.saturating_sub(analysis.inquiries_of_question().map(|it| it.work).sum());
            let (id, scenario) = (analysis.id, analysis.briefing.scenario);
            let work = move |app: &App, runner: &Runner| {
                conduct(app, &runner.within(Limits { work: room, ..Limits::GUEST }), asked, &scenario, &id)
            };
            match self.when_there_is_room(work).await {
                Ok(ended) => inquiry = ended,
                Err(error) => inquiry.refuse(self.explain(&error)),
            }
            self.change_turn(|turn| {
                turn.experiments.pop();
                turn.experiments.push(inquiry);
            });
        }
        has_any
    }
}

fn conduct(
    app: &App,
    runner: &Runner,
    mut inquiry: Inquiry,
    standalone: &Value,
    analysis: &str,
) -> Result<Inquiry, AppError> {
    let experiment = inquiry.experiment().map_err(|why| AppError::invalid("", why))?;
    let rulesets = app.studio(Visitor::Owner).rulesets;
    let request = inquiry.lab_request(&Scenario::read(standalone, &rulesets)?.relative_to(&rulesets));
    match app.experiment(Visitor::Owner, runner, experiment, &request) {
        Ok(found) => {
            found.id.iter().try_for_each(|run| app.cite_run(run, analysis))?;
            inquiry.finish(found.id, &Report::of_experiment(&found.result));
        }
        // The Lab's own advice is about the number of fights, which the model cannot set.
        Err(AppError::Invalid(problems)) if problems.iter().any(|it| it.path.ends_with("trials")) => {
            let room = figures::count(runner.limits().work);
            inquiry
                .refuse(format!("It takes more than the {room} fighter-rounds that are left. Ask for fewer variants."));
        }
        Err(AppError::Invalid(problems)) => inquiry.refuse(problems.to_string()),
        Err(error) => return Err(error),
    }
    inquiry.work = runner.work_spent();
    Ok(inquiry)
}
