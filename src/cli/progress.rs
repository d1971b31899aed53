//! Runs a command's fights, with a progress bar if standard error is a terminal and the work takes a moment.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use crate::app::AppError;
use crate::jobs::{Limits, Pool, RunError, Runner};

const REDRAW: Duration = Duration::from_millis(150);
const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} fights, {eta} left";

/// With no `threads` it uses every core.
pub fn with_runner<T>(
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&Runner) -> Result<T, RunError>,
) -> Result<T, Failure> {
    let runner = &Pool::new(threads)?.runner(Limits::NONE);
    let (working, ended) = mpsc::channel();
    Ok(std::thread::scope(|scope| {
        let _dropped_when_the_work_ends = working;
        scope.spawn(move || draw(runner, &ended));
        work(runner)
    })?)
}

fn draw(runner: &Runner, ended: &Receiver<()>) {
    let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
    while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
        let progress = runner.progress();
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    }
    bar.finish_and_clear();
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        AppError::from(error).into()
    }
}
