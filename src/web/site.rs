//! The static site: one `index.html` that holds the pages, their styles and scripts, a workspace and the engine.

use std::path::{Path, PathBuf};

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexMap;
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde_json::json;

use super::{assets, pages};
use crate::app::AppError;
use crate::studio::edition;
use crate::studio::export::PAGE_ASSETS;
use crate::workspace::Workspace;

const ENGINE_FILE: &str = "combat-analyzer.wasm";
const NO_ENGINE: &str = "This build has no WebAssembly engine. Run scripts/site-engine in the source folder: it builds \
                         one, and says how to get Rust's WebAssembly target if that is missing. The Docker image has one.";
const NO_SCRIPTS: &str = "This build has no bundled scripts. Install npm, and build the program again.";
const COMPRESSION: u8 = 6;

#[derive(Template)]
#[template(path = "site.html")]
struct SitePage {
    contents: String,
    engine: String,
    script: String,
}

/// The engine's file, which lies beside the program, or what stands in the way of publishing.
pub fn find_engine() -> Result<PathBuf, &'static str> {
    assets::bundle("site.js").ok_or(NO_SCRIPTS)?;
    let beside_the_program = std::env::current_exe().map(|program| program.with_file_name(ENGINE_FILE));
    beside_the_program.ok().filter(|file| file.is_file()).ok_or(NO_ENGINE)
}

pub fn render(workspace: &Workspace, engine: &Path) -> Result<String, AppError> {
    let workspace = workspace.public_part();
    let pages = pages::published(&workspace);
    // Every address of an asset stands between quotes, after this.
    let start = assets::url("");
    let linked = pages.values().flat_map(|html| html.split(&start).skip(1)).filter_map(|rest| rest.split('"').next());
    let wanted = linked.filter(|path| !path.starts_with("js/")).chain(PAGE_ASSETS).chain(["vendor/worker.js"]);
    let files: IndexMap<&str, _> = wanted.filter_map(|path| Some((path, assets::text(path)?))).collect();
    let contents = json!({
        "edition": edition(),
        "workspace": workspace.to_whole(),
        "pages": pages.iter().map(|(path, html)| (path, html.replace(&start, ""))).collect::<IndexMap<_, _>>(),
        "assets": files,
        "for_exports": PAGE_ASSETS,
    });
    let engine =
        std::fs::read(engine).map_err(|error| AppError::Conflict(format!("{}: {error}.", engine.display())))?;
    let packed = |bytes: &[u8]| STANDARD.encode(compress_to_vec_zlib(bytes, COMPRESSION));
    let script = assets::bundle("site.js").ok_or_else(|| AppError::Conflict(NO_SCRIPTS.to_owned()))?.into_owned();
    Ok(SitePage { contents: packed(contents.to_string().as_bytes()), engine: packed(&engine), script }.to_string())
}
