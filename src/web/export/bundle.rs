//! Gathers a script with all that it imports.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::app::AppError;
use crate::web::assets;

/// The entries of an import map: a `data:` URL for `entry` and for each module that it needs, by path.
///
/// A `data:` URL has no folder, so relative imports are rewritten to those paths.
pub fn modules(entry: &str) -> Result<BTreeMap<String, String>, AppError> {
    let mut modules = BTreeMap::new();
    let mut wanted = vec![entry.to_owned()];
    while let Some(path) = wanted.pop() {
        if modules.contains_key(&path) {
            continue;
        }
        let mut source = String::new();
        for line in read(&path)?.lines() {
            let is_import = ["import ", "export {", "} from "].iter().any(|start| line.starts_with(start));
            match line.split('"').nth(1).filter(|_| is_import) {
                Some(relative) => {
                    let import = resolve(&path, relative);
                    source += &line.replace(relative, &import);
                    wanted.push(import);
                }
                None => source += line,
            }
            source.push('\n');
        }
        modules.insert(path, format!("data:text/javascript;base64,{}", STANDARD.encode(source)));
    }
    Ok(modules)
}

pub fn read(path: &str) -> Result<Cow<'static, str>, AppError> {
    assets::text(path).ok_or_else(|| AppError::internal(format!("static/{path} is missing")))
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut steps: Vec<&str> = importer.split('/').collect();
    steps.pop();
    for step in relative.split('/') {
        match step {
            "." => {}
            ".." => drop(steps.pop()),
            name => steps.push(name),
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_followed_and_named_from_the_root() {
        let modules = modules("js/report/log/viewer.js").unwrap();
        let (_, encoded) = modules["js/report/log/viewer.js"].split_once(',').unwrap();
        let source = String::from_utf8(STANDARD.decode(encoded).unwrap()).unwrap();
        assert!(source.contains(r#"from "js/core/dom.js""#), "{source}");
        assert!(modules.contains_key("js/report/tracks.js"));
    }
}
