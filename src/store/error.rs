//! Why something could not be read or kept, in words that tell the owner what to do.

use std::io;

use rusqlite::ErrorCode;

const RECOVERY: &str = "With the server stopped, run `combat-analyzer restore-backup FILE`. If you have no backup, move \
    data/combat-analyzer.db* to another folder, start the server, and restore the newest snapshot. \
    docs/deployment.md has the steps for Docker.";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("The server's disk is full, so nothing was saved. Free some space and try again.")]
    DiskFull,
    #[error(
        "The server may not write to its folder, so nothing was saved. \
         Check that APP_DIR is not read-only and belongs to the user who runs the program."
    )]
    ReadOnly,
    #[error("The server's disk failed to read or write, so nothing was saved. Check that it is not full or faulty.")]
    DiskFault,
    #[error("The database is locked by another program. Try again in a moment.")]
    Locked,
    #[error("The database in data/ is damaged. {RECOVERY}")]
    Damaged,
    #[error("The database in data/ has been emptied. {RECOVERY}")]
    Emptied,
    #[error("The database was written by a newer release. Update the program, or restore an older backup.")]
    NewerDatabase,
    #[error("The database is from an older release. Start the server once to bring it up to date.")]
    OlderDatabase,
    #[error("There is no database here. Run this in the server's folder, or set APP_DIR to it.")]
    NoDatabase,
    #[error("A server is running in this folder. Stop it first, or set APP_DIR to another folder.")]
    InUse,
    #[error("This is not a whole backup, so nothing was restored.")]
    NotABackup,
    #[error("The backup could not be written: {0}.")]
    NoBackup(io::Error),
    #[error(
        "This release cannot read the saved workspace, and has left it alone. Go back to the one that saved it.\n{0}"
    )]
    UnreadableEdits(crate::engine::Problems),
    #[error("A file of that name is there already.")]
    AlreadyExists,
    #[error("database: {0}")]
    Database(rusqlite::Error),
    #[error("file: {0}")]
    File(io::Error),
    #[error("stored JSON: {0}")]
    Json(#[from] serde_json::Error),
}

impl StoreError {
    /// Whether more room, or the right to write, might help. SQLite reports some full disks as mere faults.
    pub(super) fn is_of_the_disk(&self) -> bool {
        matches!(self, Self::DiskFull | Self::ReadOnly | Self::DiskFault)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::CannotOpen) => Self::ReadOnly,
            Some(ErrorCode::SystemIoFailure) => Self::DiskFault,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Database(error),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind as Kind;
        match error.kind() {
            Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => Self::DiskFull,
            Kind::ReadOnlyFilesystem | Kind::PermissionDenied => Self::ReadOnly,
            Kind::AlreadyExists => Self::AlreadyExists,
            _ => Self::File(error),
        }
    }
}
