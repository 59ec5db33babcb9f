//! Many commits at once: every note is there, each with its own words.

use std::collections::HashMap;
use std::thread;

use serde_json::Value;

use crate::harness::{NOTES_REF, Repo};

/// Each commit's reasoning is its subject, so one `git log` checks them all.
#[track_caller]
fn assert_each_has_its_own_words(repo: &Repo, count: usize) {
    repo.settle();
    let log = repo
        .git(&[
            "log",
            "--branches",
            "--min-parents=1",
            "-z",
            "--format=%s%n%N",
        ])
        .arg(format!("--notes={NOTES_REF}"))
        .ok();
    let notes: HashMap<&str, &str> = log
        .stdout
        .split('\0')
        .filter_map(|record| record.split_once('\n'))
        .collect();
    assert_eq!(notes.len(), count);
    for (subject, text) in notes {
        let note: Value = serde_json::from_str(text)
            .unwrap_or_else(|_| panic!("{subject} has no note\n{}", repo.failed_log()));
        assert_eq!(note["contexts"].as_array().unwrap().len(), 1, "{note}");
        assert_eq!(note["contexts"][0]["reasoning"], subject);
    }
    assert_eq!(repo.failed_log(), "");
}

/// Takes the three ways to give a reason in turn.
fn commit_with_own_words(repo: &Repo, name: &str, n: usize) {
    let words = format!("{name} {n}");
    repo.stage(name, &words);
    let commit = ["commit", "-q", "-m", &words];
    let call = match n % 3 {
        0 => repo.ultragit(&commit).args(&["--reasoning", &words]),
        1 => repo.git(&commit).env("ULTRAGIT_REASONING", &words),
        _ => {
            repo.ultragit(&["context", "set", "--reasoning", &words])
                .ok();
            repo.git(&commit)
        }
    };
    call.ok().warns(0);
}

fn race_in_worktrees(repo: &Repo, worktrees: usize, commits: usize) {
    let names = (0..worktrees).map(|n| format!("tree{n}"));
    let trees: Vec<_> = names.map(|name| (repo.worktree(&name), name)).collect();
    thread::scope(|scope| {
        for (tree, name) in &trees {
            scope.spawn(move || (0..commits).for_each(|n| commit_with_own_words(tree, name, n)));
        }
    });
    assert_each_has_its_own_words(repo, worktrees * commits);
}

#[test]
fn two_hundred_commits_back_to_back() {
    let repo = Repo::ready();
    (0..200).for_each(|n| commit_with_own_words(&repo, "file", n));
    assert_each_has_its_own_words(&repo, 200);
}

#[test]
fn eight_worktrees_making_twenty_five_commits_each() {
    race_in_worktrees(&Repo::ready(), 8, 25);
}

#[test]
fn worktrees_of_a_reftable_repository() {
    let Some(repo) = Repo::reftable() else { return };
    // Git's own commits give up on a busy table after 100 ms.
    repo.config("reftable.lockTimeout", "60000");
    if crate::harness::git_at_least(2, 47) {
        race_in_worktrees(&repo.seeded().init(), 3, 6);
    }
}

#[test]
fn racing_commit_calls_in_one_worktree_take_turns() {
    for repo in [Repo::ready(), Repo::plain().seeded()] {
        let racers: Vec<_> = (0..12)
            .map(|n| format!("racer {n}"))
            .map(|words| {
                let args = [
                    "commit",
                    "--allow-empty",
                    "-m",
                    &words,
                    "--reasoning",
                    &words,
                ];
                repo.ultragit(&args).spawn()
            })
            .collect();
        for racer in racers {
            racer.wait().exits(0);
        }
        assert_each_has_its_own_words(&repo, 12);
    }
}

#[test]
fn racing_additions_to_one_note_all_stay() {
    let repo = Repo::ready();
    let words: Vec<String> = (0..8).map(|n| format!("racer {n}")).collect();
    let add = |w: &String| {
        repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", w])
            .spawn()
    };
    for racer in words.iter().map(add).collect::<Vec<_>>() {
        racer.wait().exits(0);
    }
    assert_eq!(repo.reasons("HEAD"), words);
}

/// A worker that starts while `status` holds its lock would exit and leave its job behind.
#[cfg(target_os = "linux")]
#[test]
fn status_asks_about_the_worker_without_taking_its_lock() {
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    let repo = Repo::ready();
    drop(repo.hold_worker());
    let watcher = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).unwrap();
    inotify::add_watch(
        &watcher,
        repo.shared_state("worker.lock"),
        WatchFlags::CLOSE,
    )
    .unwrap();
    repo.ultragit(&["status"]).ok();

    // Only a descriptor that is open for writing can take the lock.
    let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
    let mut events = inotify::Reader::new(&watcher, &mut buffer);
    let mut closed = ReadFlags::empty();
    while let Ok(event) = events.next() {
        closed |= event.events();
    }
    assert_eq!(closed, ReadFlags::CLOSE_NOWRITE);
}
