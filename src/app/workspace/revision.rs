//! The number by which a page knows that the workspace has changed.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::app::App;

/// It starts from the clock, so that it also rises over a restart, which may have brought back a backup.
pub(super) struct Revision(AtomicU64);

impl Revision {
    pub(super) fn new() -> Self {
        let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self(AtomicU64::new(since.as_millis() as u64))
    }

    /// Call it once readers can see the edit.
    pub(super) fn raise(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }
}

impl App {
    /// Rises with every edit. Whatever is read from the workspace after this call is at least as new.
    pub fn workspace_revision(&self) -> u64 {
        self.live_workspace.revision.0.load(Ordering::SeqCst)
    }
}
