//! Pushing the static site. The browser tests build it and drive it.

use std::path::Path;
use std::process::Command;

fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_new_site_is_one_more_commit_on_the_pages_branch() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    run(here, "git", &["init", "--quiet", "--bare", "host.git"]);
    let push = |page: &str| {
        std::fs::write(here.join("index.html"), page).unwrap();
        run(here, concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/push-site"), &[".", "host.git"])
    };
    assert!(push("one").starts_with("Pushed") && push("two").starts_with("Pushed"));
    assert!(push("two").contains("already"));

    let on_the_host = |arguments: &[&str]| run(&here.join("host.git"), "git", arguments);
    assert_eq!(on_the_host(&["show", "static-pages:index.html"]), "two");
    assert_eq!(on_the_host(&["ls-tree", "--name-only", "static-pages"]), "index.html\n");
    assert_eq!(on_the_host(&["rev-list", "--count", "static-pages"]), "2\n");
}
