//! Keeps two servers, or a server and a restore, out of the same folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::database::DATA_DIR;
use super::{StoreError, files};

/// Held until it is dropped or the process ends, however it ends.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    pub fn take(app_dir: &Path) -> Result<Self, StoreError> {
        let data_dir = app_dir.join(DATA_DIR);
        files::create_private_dir(&data_dir)?;
        let file = File::create(data_dir.join("lock"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
            // Some network file systems have no locks, which is no reason not to run on them.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { _file: file }),
        }
    }
}
