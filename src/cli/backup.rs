//! `backup` and `restore-backup`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, IsTerminal};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Failure;
use crate::config::Config;
use crate::store::{StoreError, backup};

#[derive(clap::Args)]
pub struct Args {
    /// A tar file, or - for standard output or input
    file: PathBuf,
}

pub fn write(Args { file }: &Args) -> Result<(), Failure> {
    let app_dir = Config::load()?.app_dir;
    if file == Path::new("-") {
        if io::stdout().is_terminal() {
            return Err(Failure::Input("A backup is not text. Redirect it to a file, or name one.".into()));
        }
        return Ok(backup::write(&app_dir, BufWriter::new(io::stdout()))?);
    }
    let unwritable = |error| Failure::Input(format!("{} cannot be written: {error}.", file.display()));
    // It has no name until it is whole, so an interruption leaves nothing and replaces nothing.
    let mut options = AtomicWriteFile::options();
    // It holds the login's secrets.
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(options.mode(0o600), false);
    }
    let mut staged = options.open(file).map_err(unwritable)?;
    backup::write(&app_dir, BufWriter::new(&mut staged)).map_err(|error| {
        Failure::Failed(format!("{error}\nNothing was backed up, and any earlier {} is as it was.", file.display()))
    })?;
    staged.commit().map_err(unwritable)?;
    eprintln!("Backed up to {}.", file.display());
    Ok(())
}

pub fn restore(Args { file }: &Args) -> Result<(), Failure> {
    let app_dir = Config::load()?.app_dir;
    let result = if file == Path::new("-") {
        backup::restore(&app_dir, io::stdin().lock())
    } else {
        let unreadable = |error| Failure::Input(format!("{} cannot be read: {error}.", file.display()));
        backup::restore(&app_dir, BufReader::new(File::open(file).map_err(unreadable)?))
    };
    let restored = result.map_err(|error| match error {
        StoreError::NotABackup => Failure::Input(error.to_string()),
        _ => error.into(),
    })?;
    eprintln!("Restored.");
    if let Some(folder) = restored.set_aside {
        eprintln!("The database that was there is now in {}.", folder.display());
    }
    for path in restored.kept {
        eprintln!("{} differs from the backup's copy, and was left as it is.", path.display());
    }
    Ok(())
}
