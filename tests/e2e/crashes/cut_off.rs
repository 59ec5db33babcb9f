//! State files are not flushed to disk, so a power cut can leave them empty, short or zeroed.

use std::fs;
use std::time::{Duration, SystemTime};

use super::disk::{self, Saved, assert_same};
use super::fault::Fault;
use super::{add, in_use, lived_in, run};
use crate::harness::Repo;
use crate::workflow::absorb;

/// Has used every verb, and has a job queued, a context pending and a commit in flight.
fn busy(repo: Repo) -> Repo {
    let repo = absorb::branch(repo);
    repo.bare_remote("origin");
    add(&repo, "second");
    repo.stage("second.rs", repo.read("second.rs").replace("_2", "_two"));
    for line in ["absorb --and-rebase", "sync", "read second.rs", "workflow"] {
        run(&repo, &format!("ultragit {line}"));
    }
    let held = repo.hold_worker();
    add(&repo, "third");
    drop(held);
    run(&repo, "ultragit context set --task waiting");
    for name in ["in-flight/0.json", "prepared.json", "pending-squash.json"] {
        repo.write(repo.state(name), "{\"a\": 1}");
    }
    repo.stage_function("work");
    repo
}

#[test]
fn no_verb_is_wedged_and_uninstall_still_restores_the_hooks() {
    type Cut = fn(&mut Vec<u8>);
    let cuts: [(&str, Cut); 3] = [
        ("direct", Vec::clear),
        ("ephemeral", |bytes| bytes.truncate(bytes.len() / 2)),
        ("direct", |bytes| bytes.fill(0)),
    ];
    for (mode, cut) in cuts {
        let repo = lived_in();
        let hooks = || {
            let mut files = disk::files(&repo);
            files.retain(|name, _| name.contains("hooks"));
            files
        };
        let before = hooks();
        run(&repo, &format!("ultragit init --mode {mode}"));
        let repo = busy(Repo::at(&repo.sandbox, repo.dir.clone()));
        let mut paths = disk::walk(&repo.shared_state(""));
        paths.push(repo.path(".git/.githooks/manifest.toml"));
        for path in paths.iter().filter(|path| path.is_file()) {
            let mut bytes = fs::read(path).unwrap();
            cut(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        let wreck = Saved::of(&repo);
        for line in [
            "commit -m Work",
            "ultragit commit -m Work --reasoning given",
            "ultragit context set --task again",
            "ultragit annotate --drain",
            "ultragit read second.rs",
            "ultragit sync",
            "ultragit sync enable",
            "ultragit config set atomic warn",
            "ultragit absorb",
            "ultragit workflow",
            "ultragit init",
            "ultragit uninstall",
        ] {
            wreck.restore(&repo);
            // A verb may fail once, to say what was lost.
            let first = repo.git(&line.split(' ').collect::<Vec<_>>()).run();
            if first.code != Some(0) {
                first.exits(1).stderr_has("corrupt");
                run(&repo, line);
            }
            assert!(disk::stored_words(&repo, "topic").contains("second: why-second"));
        }
        assert_same("after uninstall", &hooks(), &before);
        repo.git(&["config", "core.hooksPath"]).fails(1);
    }
}

#[test]
fn the_temporary_files_of_killed_writers_do_not_pile_up() {
    let repo = in_use("init");
    let temporary = || {
        let mut paths = disk::walk(&repo.shared_state(""));
        paths.retain(|path| path.to_str().unwrap().contains("/.ultragit-tmp"));
        paths
    };
    let set = || repo.ultragit(&["context", "set", "--task", "waiting"]);
    let calls = Fault::Kill.strike(&repo, set(), 1 << 30).calls;
    let renaming = calls.iter().any(|call| call.contains(" rename "));
    assert!(renaming, "{calls:?}");
    for _ in 0..2 {
        Fault::Kill.strike(&repo, set(), 2);
    }
    let left = temporary();
    assert_eq!(left.len(), 2);
    let old = fs::File::options().write(true).open(&left[0]).unwrap();
    let yesterday = SystemTime::now() - Duration::from_secs(86_400);
    old.set_modified(yesterday).unwrap();
    run(&repo, "ultragit annotate --drain");
    // The other may be a live writer's.
    assert_eq!(temporary(), left[1..]);
}
