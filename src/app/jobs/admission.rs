//! How many runs go on at once. Guests have seats of their own, so that they can never keep the owner out.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::app::{AppError, Visitor};

const OWNER_SEATS: usize = 12;
const GUEST_SEATS: usize = 4;
pub const RETRY_AFTER: Duration = Duration::from_secs(5);

tokio::task_local! {
    static HELD: Arc<dyn Send + Sync>;
}

/// Keeps `place` until `request` has ended, and so has all the blocking work that it started, which can outlast it.
pub async fn holding<T>(place: impl Send + Sync + 'static, request: impl Future<Output = T>) -> T {
    HELD.scope(Arc::new(place), request).await
}

/// What the present request is [`holding`].
pub fn held() -> Option<Arc<dyn Send + Sync>> {
    HELD.try_with(Arc::clone).ok()
}

pub struct Admission {
    owner: Arc<Semaphore>,
    guests: Arc<Semaphore>,
}

impl Admission {
    pub fn new() -> Self {
        Self { owner: Arc::new(Semaphore::new(OWNER_SEATS)), guests: Arc::new(Semaphore::new(GUEST_SEATS)) }
    }

    pub fn admit(&self, visitor: Visitor) -> Result<OwnedSemaphorePermit, AppError> {
        match visitor {
            Visitor::Owner => Arc::clone(&self.owner).try_acquire_owned().map_err(|_| AppError::Busy {
                message: format!("{OWNER_SEATS} runs are under way already. Wait for one to end, or cancel one."),
                retry_after: RETRY_AFTER,
            }),
            Visitor::Guest => Arc::clone(&self.guests).try_acquire_owned().map_err(|_| AppError::TooMany {
                message: format!("Guests have {GUEST_SEATS} runs under way already. Try again in a few seconds."),
                retry_after: RETRY_AFTER,
            }),
        }
    }
}
