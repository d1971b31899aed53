//! The analyses that are running, the limits on starting more, and the one way in which their files change.
//!
//! An analysis is saved before it starts, now and then while it runs, and before anyone is told that it has ended. So
//! a file that says "running" with nothing behind it is from a server that died, and is read as failed.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::app::AppError;
use crate::config::PlaytesterConfig;
use crate::engine::names::counted;
use crate::jobs::lock;
use crate::playtester::{Analysis, AnalysisPage, AnalysisQuery, AnalysisStatus, Archive, Unreadable};
use crate::store::Store;

pub const SERVER_STOPPED: &str = "The server stopped before the playtester had finished.";
const HOUR: Duration = Duration::from_secs(3600);
const USUAL_LENGTH: Duration = Duration::from_secs(30);

pub struct Desk {
    archive: Archive,
    limits: PlaytesterConfig,
    /// The running analyses, and any that ended and could not be saved.
    live: Mutex<HashMap<String, Arc<Live>>>,
    /// When each of the last hour's questions was asked. It is held while any file changes.
    ledger: Mutex<VecDeque<Instant>>,
}

pub struct Live {
    pub state: watch::Sender<State>,
    pub cancel: CancellationToken,
}

#[derive(Clone)]
pub struct State {
    pub analysis: Analysis,
    /// What it is doing, while it runs.
    pub activity: String,
    /// Rises with every change but those to the activity and to the reply that is being written.
    pub revision: u64,
}

impl Live {
    pub fn change(&self, change: impl FnOnce(&mut Analysis)) {
        self.state.send_modify(|state| {
            change(&mut state.analysis);
            state.revision += 1;
        });
    }

    pub fn analysis(&self) -> Analysis {
        self.state.borrow().analysis.clone()
    }

    fn is_running(&self) -> bool {
        self.state.borrow().analysis.status() == AnalysisStatus::Running
    }

    async fn ended(&self) {
        self.state.subscribe().wait_for(|state| state.analysis.status() != AnalysisStatus::Running).await.ok();
    }
}

impl Desk {
    pub fn new(store: &Store, limits: PlaytesterConfig) -> Self {
        let archive = Archive::new(store.analysis_logs_dir());
        Self { archive, limits, live: Mutex::default(), ledger: Mutex::default() }
    }

    /// Starts the analysis that `prepare` gives, if the limits allow. Nothing else changes a file meanwhile.
    pub(super) fn admit(
        &self,
        cancel: CancellationToken,
        prepare: impl FnOnce() -> Result<Analysis, AppError>,
    ) -> Result<Arc<Live>, AppError> {
        let mut ledger = lock(&self.ledger);
        let analysis = prepare()?;
        // A pasted reply has cost the owner nothing.
        let is_counted = analysis.provider.is_some();
        self.check_at_once()?;
        if is_counted {
            self.check_per_hour(&mut ledger)?;
        }
        let state = State { analysis: analysis.clone(), activity: "Starting".to_owned(), revision: 0 };
        let live = Arc::new(Live { state: watch::Sender::new(state), cancel });
        // Locked before the file says "running", so that no reader takes it for one left by a dead server.
        let mut all = lock(&self.live);
        self.archive.save(&analysis)?;
        all.insert(analysis.id, Arc::clone(&live));
        ledger.extend(is_counted.then(Instant::now));
        Ok(live)
    }

    /// Saves a running analysis as it is so far.
    pub(super) fn checkpoint(&self, live: &Live) -> Result<(), AppError> {
        let _ledger = lock(&self.ledger);
        if live.is_running() { Ok(self.archive.save(&live.analysis())?) } else { Ok(()) }
    }

    /// `end` gives the analysis its final status. One that cannot be saved stays in memory, and says so.
    pub(super) fn finish(&self, live: &Live, end: impl FnOnce(&mut Analysis)) {
        let _ledger = lock(&self.ledger);
        let mut analysis = live.analysis();
        end(&mut analysis);
        match (self.archive.save(&analysis), analysis.turns.last_mut()) {
            (Err(error), Some(turn)) => {
                tracing::error!(%error, id = analysis.id, "cannot save an analysis");
                turn.notes
                    .push("This could not be saved, and will be gone at the next restart. Check the disk.".into());
            }
            _ => drop(lock(&self.live).remove(&analysis.id)),
        }
        live.change(|current| *current = analysis);
    }

    /// Changes an analysis, running or not.
    pub(super) fn amend(&self, id: &str, change: impl FnOnce(&mut Analysis)) -> Result<(), AppError> {
        let _ledger = lock(&self.ledger);
        let analysis = if let Some(live) = self.live(id) {
            live.change(change);
            live.analysis()
        } else {
            let mut analysis = self.analysis(id)?;
            change(&mut analysis);
            analysis
        };
        Ok(self.archive.save(&analysis)?)
    }

    pub(super) fn delete(&self, id: &str) -> Result<(), AppError> {
        let _ledger = lock(&self.ledger);
        if self.live(id).is_some_and(|live| live.is_running()) {
            return Err(AppError::Conflict("This analysis is still running. Cancel it first.".to_owned()));
        }
        let was_there = self.archive.delete(id)? | lock(&self.live).remove(id).is_some();
        if was_there { Ok(()) } else { Err(not_found()) }
    }

    pub fn analysis(&self, id: &str) -> Result<Analysis, AppError> {
        self.open(id).ok_or_else(not_found)?.map_err(|Unreadable(problem)| AppError::Conflict(problem))
    }

    /// The log as it is on the disk.
    pub fn file(&self, id: &str) -> Result<Vec<u8>, AppError> {
        self.archive.bytes(id)?.ok_or_else(not_found)
    }

    pub fn list(&self, query: &AnalysisQuery) -> AnalysisPage {
        self.archive.list(query, |id| self.open(id))
    }

    /// Returns once it has stopped. An analysis that is not running is left as it is.
    pub async fn cancel(&self, id: &str) {
        if let Some(live) = self.live(id) {
            live.cancel.cancel();
            live.ended().await;
        }
    }

    /// Waits until every analysis is saved with a final status. The service's shutdown has cancelled them.
    pub async fn close(&self) {
        let all: Vec<Arc<Live>> = lock(&self.live).values().cloned().collect();
        for live in all {
            live.ended().await;
        }
    }

    pub(super) fn live(&self, id: &str) -> Option<Arc<Live>> {
        lock(&self.live).get(id).cloned()
    }

    fn open(&self, id: &str) -> Option<Result<Analysis, Unreadable>> {
        let in_memory = || self.live(id).map(|live| Ok(live.analysis()));
        let mut opened = in_memory().or_else(|| self.archive.load(id))?;
        if let Ok(analysis) = &mut opened
            && analysis.status() == AnalysisStatus::Running
            && self.live(id).is_none()
        {
            // It may have ended just now.
            *analysis = self.archive.load(id)?.ok()?;
            if analysis.status() == AnalysisStatus::Running {
                analysis.end(AnalysisStatus::Failed, None, Some(SERVER_STOPPED.to_owned()));
            }
        }
        Some(opened)
    }

    fn check_at_once(&self) -> Result<(), AppError> {
        let at_once = self.limits.at_once;
        if lock(&self.live).values().filter(|live| live.is_running()).count() >= at_once {
            let message = format!(
                "The playtester is already answering {}. Wait, cancel one, or raise PLAYTESTER_AT_ONCE.",
                counted(at_once as i64, "question")
            );
            return Err(AppError::TooMany { message, retry_after: USUAL_LENGTH });
        }
        Ok(())
    }

    fn check_per_hour(&self, ledger: &mut VecDeque<Instant>) -> Result<(), AppError> {
        let per_hour = self.limits.per_hour;
        ledger.retain(|asked| asked.elapsed() < HOUR);
        let Some(oldest) = ledger.front().filter(|_| ledger.len() >= per_hour) else { return Ok(()) };
        let retry_after = HOUR.saturating_sub(oldest.elapsed());
        let message = format!(
            "The limit of {} an hour is reached. Ask again in {}, or raise PLAYTESTER_PER_HOUR.",
            counted(per_hour as i64, "question"),
            counted(retry_after.as_secs().div_ceil(60) as i64, "minute"),
        );
        Err(AppError::TooMany { message, retry_after })
    }
}

fn not_found() -> AppError {
    AppError::NotFound("There is no such analysis.".to_owned())
}
