//! Keeps two servers, or a server and a restore, out of the same folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::database::DATA_DIR;
use super::{StoreError, files};

const LOCK_FILE: &str = "lock";

/// Held until it is dropped or the process ends, however it ends.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    pub fn take(app_dir: &Path) -> Result<Self, StoreError> {
        let data_dir = app_dir.join(DATA_DIR);
        files::create_private_dir(&data_dir)?;
        let lock = Self::of(File::create(data_dir.join(LOCK_FILE))?, File::try_lock)?;
        files::remove_leftover_folders(&data_dir);
        Ok(lock)
    }

    /// Keeps servers out without writing anything. A folder that has no lock has never had a server.
    pub(super) fn share(app_dir: &Path) -> Result<Option<Self>, StoreError> {
        match File::open(app_dir.join(DATA_DIR).join(LOCK_FILE)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            file => Self::of(file?, File::try_lock_shared).map(Some),
        }
    }

    fn of(file: File, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Self, StoreError> {
        match lock(&file) {
            Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
            // Some network file systems have no locks, which is no reason not to run on them.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { _file: file }),
        }
    }
}
