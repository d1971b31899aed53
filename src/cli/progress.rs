//! Runs a command's fights, with a progress bar if standard error is a terminal and the work takes a moment.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use crate::app::AppError;
use crate::jobs::{Limits, Pool, Progress, RunError, Runner, Watcher};

const A_MOMENT: Duration = Duration::from_millis(150);
const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} fights, {eta} left";

/// With no `threads` it uses every core.
pub fn with_runner<T>(
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&Runner) -> Result<T, RunError>,
) -> Result<T, Failure> {
    let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = Arc::new(ProgressBar::no_length().with_style(style));
    let result = work(&Pool::new(threads)?.runner(Limits::NONE, Arc::clone(&bar) as _));
    bar.finish_and_clear();
    Ok(result?)
}

impl Watcher for ProgressBar {
    fn show_progress(&self, progress: Progress) {
        if self.elapsed() >= A_MOMENT {
            self.set_length(progress.total);
            self.set_position(progress.done);
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        AppError::from(error).into()
    }
}
