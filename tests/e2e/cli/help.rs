//! `-h` and the man pages.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::harness::Sandbox;

fn verbs(sandbox: &Sandbox) -> Vec<String> {
    let names = fs::read_dir(sandbox.bin())
        .unwrap()
        .flatten()
        .map(|entry| entry.file_name());
    let verbs: Vec<String> = names
        .filter_map(|name| Some(name.to_str()?.strip_prefix("git-ultragit-")?.to_owned()))
        .collect();
    assert!(verbs.len() >= 9, "{verbs:?}");
    verbs
}

fn pages(dir: &Path) -> BTreeMap<String, String> {
    let paths = fs::read_dir(dir)
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    paths
        .filter(|path| path.extension() == Some("1".as_ref()))
        .map(|path| {
            let name = path.file_name().unwrap().to_string_lossy().into_owned();
            (name, fs::read_to_string(path).unwrap())
        })
        .collect()
}

#[test]
fn every_verb_is_listed_and_explains_itself_outside_a_repository() {
    let sandbox = Sandbox::new();
    let overview = sandbox.ultragit(&["-h"]).ok().stdout;
    for verb in verbs(&sandbox) {
        assert!(
            overview.contains(&verb),
            "{verb} is missing from:\n{overview}"
        );
        for flag in ["-h", "--help"] {
            let help = sandbox.ultragit(&[&verb, flag]).ok();
            help.stdout_has(&format!("ultragit {verb}"))
                .never_says("\x1b");
        }
    }
}

#[test]
fn the_version_is_the_package_version() {
    Sandbox::new()
        .ultragit(&["--version"])
        .ok()
        .stdout_has(env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_man_folder_is_fresh_and_covers_every_verb() {
    let sandbox = Sandbox::new();
    let prefix = sandbox.path("a prefix");
    sandbox.ultragit(&["help", "--install"]).arg(&prefix).ok();
    let written = pages(&prefix.join("share/man/man1"));
    assert!(written.contains_key("git-ultragit.1"));
    for verb in verbs(&sandbox) {
        assert!(
            written.contains_key(&format!("git-ultragit-{verb}.1")),
            "no page for {verb}"
        );
    }

    // Cargo starts tests in the package's folder.
    let tracked = pages(Path::new("man"));
    assert_eq!(
        tracked.keys().collect::<Vec<_>>(),
        written.keys().collect::<Vec<_>>()
    );
    for (name, text) in written {
        assert!(
            tracked[&name] == text,
            "man/{name} is stale: `help --install` writes another"
        );
    }
}

#[test]
fn git_help_finds_the_pages_with_only_bin_on_the_path() {
    let sandbox = Sandbox::new();
    sandbox.ultragit(&["help", "--install"]).ok();
    let page = sandbox
        .bin()
        .join("../share/man/man1/git-ultragit-commit.1");
    assert!(page.is_file(), "no {}", page.display());

    if sandbox.call("sh", &["-c", "man -w man"]).run().code != Some(0) {
        eprintln!("skipped: this machine has no working `man`");
        return;
    }
    sandbox
        .git(&["help", "ultragit-commit"])
        .ok()
        .stdout_has("--reasoning-file");
    sandbox
        .ultragit(&["--help"])
        .ok()
        .stdout_has("GIT-ULTRAGIT");
}
