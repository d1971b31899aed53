//! `site`: writes the static site.

use std::path::PathBuf;

use super::Failure;
use super::options::read_snapshot;
use crate::web::site;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write index.html
    folder: PathBuf,
    /// The snapshot whose rules, games, library and saved scenarios it holds [default: the built-in ones]
    snapshot: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let snapshot = args.snapshot.as_deref().map(read_snapshot).transpose().map_err(Failure::Input)?;
    let engine = site::find_engine().map_err(|obstacle| Failure::Failed(obstacle.to_owned()))?;
    let page = site::render(snapshot.as_ref().map_or(Workspace::built_in(), |it| &it.workspace), &engine)?;
    let file = args.folder.join("index.html");
    let written = std::fs::create_dir_all(&args.folder).and_then(|()| std::fs::write(&file, &page));
    written.map_err(|error| Failure::Failed(format!("{}: {error}", file.display())))?;
    eprintln!("Wrote {} ({:.1} MB).", file.display(), page.len() as f64 / 1e6);
    Ok(())
}
