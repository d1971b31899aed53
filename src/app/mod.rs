//! What a user can do, written once. Pages, the API and the command line are thin doors to it.

pub mod answers;
mod error;
pub mod games;
pub mod jobs;
pub mod lab;
pub mod library;
pub mod login;
pub mod playtester;
pub mod runs;
pub mod simulate;
pub mod snapshots;
pub mod targets;
pub mod workspace;

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::config::Config;
use crate::store::{Store, files};
pub use error::AppError;
use login::Login;

/// The running service. Clones share everything.
#[derive(Clone)]
pub struct App {
    pub config: Arc<Config>,
    pub store: Store,
    pub login: Arc<Login>,
    pub jobs: Arc<jobs::Jobs>,
    pub playtester: Arc<playtester::Desk>,
    live_workspace: Arc<workspace::LiveWorkspace>,
    /// Cancelled when the service is told to stop. Streams and long work end on it.
    pub shutdown: CancellationToken,
}

/// Who is asking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visitor {
    /// Logged in, or holding the API token.
    Owner,
    /// Anyone else.
    Guest,
}

impl Visitor {
    pub fn is_owner(self) -> bool {
        self == Self::Owner
    }
}

impl App {
    /// Call it inside the async runtime, before any request is served.
    pub fn open(config: Config) -> Result<Self, AppError> {
        let store = Store::open(&config.app_dir)?;
        [store.snapshots_dir(), store.analysis_logs_dir()].iter().for_each(|folder| files::remove_leftovers(folder));
        let shutdown = CancellationToken::new();
        Ok(Self {
            login: Arc::new(Login::open(&config, &store)?),
            jobs: Arc::new(jobs::Jobs::open()),
            live_workspace: Arc::new(workspace::LiveWorkspace::open(&store)?),
            playtester: Arc::new(playtester::Desk::new(&store, config.playtester)),
            config: Arc::new(config),
            store,
            shutdown,
        })
    }

    /// Ends all long work in a stated status, so that the requests waiting for it can be answered.
    pub async fn close(&self) {
        self.shutdown.cancel();
        self.jobs.close().await;
        self.playtester.close().await;
    }

    /// Runs `work` where it may block, as every use of the store does.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&App) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, AppError> {
        let (app, place, (sender, answer)) = (self.clone(), jobs::held(), tokio::sync::oneshot::channel());
        // Boxed, so that the runtime's task is compiled once and not for every route.
        let job: Box<dyn FnOnce() + Send> = Box::new(move || drop(sender.send((work(&app), place).0)));
        tokio::task::spawn_blocking(job).await.map_err(AppError::internal)?;
        answer.await.map_err(AppError::internal)?
    }
}
