//! Asking the playtester, following what it says, and acting on it.

mod apply;
mod ask;
mod author;
mod desk;
mod look;
mod paste;
mod prompts;
mod session;
mod targets;
mod trial;
mod view;

use futures_util::future::join_all;

pub use apply::ApplyPlan;
pub use ask::{Ask, FollowUp};
pub use author::Describe;
pub use desk::Desk;
pub use prompts::{PromptDraft, PromptView};
pub use view::{AnalysisView, SentPrompt, Update};

use super::{App, AppError};
use crate::playtester::provider::{ProviderKind, ProviderStatus};

impl App {
    pub async fn provider_statuses(&self) -> Vec<ProviderStatus> {
        join_all(ProviderKind::ALL.map(|kind| kind.status(&self.config))).await
    }

    pub fn delete_analysis(&self, id: &str) -> Result<(), AppError> {
        self.playtester.delete(id)?;
        self.uncite_run(id)
    }
}
