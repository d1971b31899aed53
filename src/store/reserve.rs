//! Room that is held back on the data disk. Even deleting something writes to the database's log, so without this a
//! full disk would refuse the very thing that helps.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use rand::RngExt;

const RESERVE_FILE: &str = "data/reserve";
const BLOCK: usize = 128 * 1024;
const BLOCKS: usize = 16;

/// In pages of 4 KiB. The reserve is twice this, so that it has room for all that the log holds.
pub(super) const LONGEST_LOG: i64 = 256;

/// Holds the room back, if there is that much.
pub(super) fn hold(app_dir: &Path) {
    let Ok(mut file) = File::create_new(app_dir.join(RESERVE_FILE)) else { return };
    // A file system that compresses would keep zeros in no room at all.
    let mut block = vec![0_u8; BLOCK];
    rand::rng().fill(&mut block[..]);
    if (0..BLOCKS).try_for_each(|_| file.write_all(&block)).is_err() {
        release(app_dir);
    }
}

/// Says whether there was any room to give up.
pub(super) fn release(app_dir: &Path) -> bool {
    fs::remove_file(app_dir.join(RESERVE_FILE)).is_ok()
}
