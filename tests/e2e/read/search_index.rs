//! The search index follows the history and the notes, and is only ever a cache.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::search::POOL;
use super::{NONE, Project};
use crate::harness::{NOTES_REF, Repo};

const FOUND: [&str; 1] = ["Bound the pool"];

impl Project {
    fn search_index(&self) -> PathBuf {
        self.shared_state("cache/search.sqlite")
    }

    /// Whether a search for these words had to build the index from nothing.
    fn search_rebuilds(&self, words: &str) -> bool {
        let search = self.ultragit(&["search", words]);
        let log = search.env("ULTRAGIT_LOG", "debug").ok().stderr;
        log.contains("building the search index")
    }
}

#[test]
fn new_commits_and_notes_are_added_without_a_rebuild() {
    let p = Project::new();
    let first = p.commit(POOL);
    assert!(p.search_rebuilds("sockets"));
    p.commit_because("Retry", "The broker drops idle clients");
    assert!(!p.search_rebuilds("broker"));
    assert_eq!(p.found("broker"), ["Retry"]);
    p.ultragit(&["annotate", "--commit", &first, "--reasoning", "Hindsight"])
        .ok();
    assert!(!p.search_rebuilds("hindsight"));
    assert_eq!(p.found("hindsight"), FOUND);
    assert_eq!(p.found("sockets"), FOUND);
}

#[test]
fn only_the_history_being_read_is_found() {
    let p = Project::new();
    p.sh("git switch -qc topic");
    p.stage_function("pool");
    p.commit_because(POOL, "Descriptors are scarce");
    assert_eq!(p.found("sockets"), FOUND);
    p.sh("git switch -q main");
    assert_eq!(p.found("sockets descriptors"), NONE);
    p.sh("git ultragit annotate --commit topic --reasoning Hindsight");
    assert_eq!(p.found("hindsight"), NONE);
    p.commit("Move on");
    p.sh("git switch -q topic");
    assert_eq!(p.found("hindsight"), FOUND);

    p.sh("git rebase -q main");
    let hits = p.hits(&["descriptors"]);
    assert_eq!((hits.len(), &hits[0]["commit"]), (1, &p.rev("HEAD").into()));
    // The commit that the index was made for is gone for good.
    p.settle();
    p.sh("git reset -q --hard main; git reflog expire --expire=now --all; git gc -q --prune=now");
    assert_eq!(p.found("sockets descriptors"), NONE);
    assert_eq!(p.found("move"), ["Move on"]);
    p.commit("Last");
    p.found("last");
    p.sh("git replace --graft HEAD");
    assert_eq!(p.found("move"), NONE);
}

#[test]
fn retracted_words_are_neither_found_nor_kept() {
    let p = Project::new();
    p.commit_because(POOL, "The password is xyzzyplugh");
    let is_on_disk = || fs::read(p.search_index()).is_ok_and(|it| it.contains_str("yzzyplugh"));
    assert_eq!(p.found("xyzzyplugh"), FOUND);
    assert!(is_on_disk());
    let before = p.rev(NOTES_REF);
    let id = p.contexts("HEAD")[0]["id"].as_str().unwrap().to_owned();
    p.ultragit(&["annotate", "--retract", &id]).ok();
    assert!(!is_on_disk());
    assert_eq!(p.found("xyzzyplugh"), NONE);

    // A retraction may also arrive from another clone, which only moves the ref.
    let after = p.rev(NOTES_REF);
    p.git(&["update-ref", NOTES_REF, &before]).ok();
    assert_eq!(p.found("xyzzyplugh"), FOUND);
    p.git(&["update-ref", NOTES_REF, &after]).ok();
    assert_eq!(p.found("xyzzyplugh"), NONE);
    assert!(!is_on_disk());
    assert_eq!(p.found("sockets"), FOUND);
}

#[test]
fn a_damaged_or_foreign_index_is_rebuilt_silently() {
    let p = Project::untouched();
    p.commit(POOL);
    assert_eq!(p.found("sockets"), FOUND);
    let (index, seal) = (p.search_index(), p.shared_state("cache/search.seal"));
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |_| Vec::new(),
        |whole| whole[..whole.len() / 2].to_vec(),
        |whole| vec![0xaa; whole.len()],
        |whole| whole.replace("ocket", "acket").replace("size", "side"),
    ];
    for file in [&index, &seal] {
        for damage in damages {
            fs::write(file, damage(fs::read(file).unwrap())).unwrap();
            assert_eq!(p.found("sockets"), FOUND);
            assert!(!p.search_rebuilds("sockets"));
        }
    }

    // Damage that leaves the size and the time as they were is left to SQLite to notice.
    let metadata = fs::metadata(&index).unwrap();
    fs::write(&index, vec![0; metadata.size() as usize]).unwrap();
    let file = fs::File::options().write(true).open(&index).unwrap();
    file.set_modified(metadata.modified().unwrap()).unwrap();
    assert_eq!(p.found("sockets"), FOUND);

    let sealed = fs::read(&seal).unwrap();
    let mut foreign = sealed[..sealed.len() - 4].replace(r#""conditions":""#, r#""conditions":"9"#);
    foreign.extend(crc32fast::hash(&foreign).to_be_bytes());
    fs::write(&seal, foreign).unwrap();
    assert!(p.search_rebuilds("sockets"));
}

#[test]
fn a_repository_that_cannot_be_written_is_searched() {
    let p = Project::untouched();
    p.commit(POOL);
    // Modes do not stop root, so something else stands where our files would be.
    p.write(".git/ultragit", "");
    assert_eq!(p.found("sockets"), FOUND);

    // An index that its owner made is used while it is current, and is never changed.
    fs::remove_file(p.path(".git/ultragit")).unwrap();
    p.found("sockets");
    let stored = fs::read(p.search_index()).unwrap();
    p.sh("cd .git/ultragit; rm search.lock; mkdir search.lock");
    assert!(!p.search_rebuilds("sockets"));
    p.commit("Later");
    assert_eq!(p.found("later"), ["Later"]);
    assert!(fs::read(p.search_index()).unwrap() == stored);
}

#[test]
fn searches_at_once_in_two_worktrees_each_see_their_own_branch() {
    let p = Project::untouched();
    let linked = Project(p.worktree("linked"));
    p.commit("Sockets here");
    linked.commit("Sockets there");
    let sides = [(&p, "here", "there"), (&linked, "there", "s here")];
    let start = |&(project, own, other): &(&Project, _, _)| {
        (project.ultragit(&["search", "sockets"]).spawn(), own, other)
    };
    let running: Vec<_> = sides.iter().cycle().take(6).map(start).collect();
    for (search, own, other) in running {
        let outcome = search.wait().exits(0).stdout_has(own).never_says(other);
        assert_eq!(outcome.stderr, "");
    }
}

#[test]
fn shallow_and_sha256_repositories_are_searched() {
    let p = Project(Repo::sha256().seeded());
    let commit = p.say("pool.rs", "1\n", POOL);
    p.say("retry.rs", "1\n", "Retry");
    assert_eq!(p.hits(&["sockets", "--", "pool.rs"])[0]["commit"], commit);

    let shallow = Project(p.clone_as("shallow", &["--depth=1"]));
    assert_eq!(shallow.found("sockets retry"), ["Retry"]);
    shallow.sh("git fetch -q --unshallow");
    assert_eq!(shallow.found("sockets"), FOUND);
}

#[test]
fn the_index_is_shared_as_git_shares_and_goes_with_uninstall() {
    for p in [Project::untouched(), Project::new()] {
        p.config("core.sharedRepository", "0660");
        p.commit(POOL);
        p.sh("umask 077; git ultragit search sockets");
        for name in ["cache/search.sqlite", "cache/search.seal", "search.lock"] {
            let mode = fs::metadata(p.shared_state(name)).unwrap().mode();
            assert_eq!(mode & 0o777, 0o660, "{name}");
        }
        p.ultragit(&["uninstall"]).ok();
        assert!(!p.shared_state("").exists());
    }
}
