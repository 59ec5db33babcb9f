//! A real transport, and clones that lack something.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::process::Command;
use std::thread;

use super::*;
use crate::harness::has_reftable;

/// Serves the remote with `git daemon` on loopback, and returns its URL.
fn serve(hub: &Repo) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("git://{}/hub.git", listener.local_addr().unwrap());
    let (git, root) = (hub.sandbox.tools().join("git"), hub.sandbox.path(""));
    let path = hub.sandbox.short_path();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut daemon = Command::new(&git);
            daemon
                .args(["daemon", "--inetd", "--export-all", "--enable=receive-pack"])
                .arg("--log-destination=none")
                .arg(format!("--base-path={}", root.display()))
                .current_dir(&root)
                .env_clear()
                .env("PATH", &path)
                .stdin(OwnedFd::from(stream.try_clone().unwrap()))
                .stdout(OwnedFd::from(stream));
            thread::spawn(move || daemon.status());
        }
    });
    url
}

/// A clone made with these flags gets a teammate's notes, and gives its own.
#[track_caller]
fn takes_part(hub: &Repo, url: &str, flags: &[&str]) -> Repo {
    let author = manual(hub, "author");
    let old = work(&author, "old");
    let tip = share(&author, "pool");
    let dir = hub.sandbox.path("reader");
    hub.sandbox
        .git(&["clone", "-q", url])
        .args(flags)
        .arg(&dir)
        .ok();
    let repo = Repo::at(&hub.sandbox, dir).init();
    assert_eq!(repo.reasons(&tip), [why("pool")]);

    annotate(&author, &tip, "From the author");
    sync(&author);
    annotate(&repo, &tip, "From the reader");
    let commit = work(&repo, "cache");
    push(&repo);
    quiet(&hub.sandbox);
    repo.ultragit(&["status"]).ok();
    assert_eq!(hub.reasons(&commit), [why("cache")]);
    assert_eq!(hub.reasons(&old), [why("old")]);
    assert_eq!(
        hub.reasons(&tip),
        ["From the author", "From the reader", &why("pool")]
    );

    pull(&author);
    share(&author, "late");
    repo.git(&["pull", "-q"]).ok();
    repo.ultragit(&["show"]).ok().stdout_has(&why("late"));
    quiet(&hub.sandbox);
    repo.git(&["fsck", "--no-dangling"]).ok();
    hub.git(&["fsck", "--no-dangling"]).ok();
    repo
}

#[test]
fn sync_works_over_a_path() {
    let hub = hub();
    takes_part(&hub, hub.dir.to_str().unwrap(), &[]);
}

#[test]
fn sync_works_over_gits_daemon() {
    let hub = hub();
    takes_part(&hub, &serve(&hub), &[]);
}

#[test]
fn a_shallow_clone_takes_part_and_stays_shallow() {
    let hub = hub();
    let repo = takes_part(&hub, &serve(&hub), &["--depth=1"]);
    assert_eq!(repo.git(&["rev-list", "--count", "HEAD"]).ok().text(), "3");
}

#[test]
fn notes_fetched_with_a_depth_can_still_be_built_on() {
    let hub = hub();
    let author = manual(&hub, "author");
    share(&author, "old");
    let repo = hub.clone_as("reader", &["--depth=1"]).init();
    share(&author, "cache");
    share(&author, "pool");
    repo.git(&["fetch", "-q", "--depth=1"]).ok();
    repo.git(&["reset", "-q", "--hard", "origin/main"]).ok();
    annotate(&repo, "HEAD", "A remark");
    sync(&repo);
    assert_eq!(hub.reasons("main"), ["A remark", &why("pool")]);
}

#[test]
fn a_partial_clone_takes_part() {
    let hub = hub();
    takes_part(&hub, &hub.url(), &["--filter=blob:none"]);
}

#[test]
fn a_reftable_clone_takes_part() {
    if has_reftable() {
        let hub = hub();
        takes_part(&hub, &hub.url(), &["--ref-format=reftable"]);
    }
}

#[test]
fn a_sha256_clone_takes_part() {
    let hub = Repo::sha256().seeded().clone_as("hub.git", &["--bare"]);
    takes_part(&hub, &hub.url(), &[]);
}

#[test]
fn a_single_branch_clone_publishes_the_notes_of_a_branch_that_it_pushed() {
    let hub = hub();
    let repo = hub.clone_as("one", &["--single-branch"]).init();
    repo.git(&["switch", "-qc", "topic"]).ok();
    let commit = share(&repo, "pool");
    assert_eq!(hub.reasons(&commit), [why("pool")]);
}

#[test]
fn a_clone_with_no_identity_can_publish() {
    let hub = hub();
    let repo = manual(&hub, "one");
    let commit = work(&repo, "pool");
    push(&repo);
    repo.settle();
    repo.write(
        hub.sandbox.home().join(".gitconfig"),
        "[user]\nuseConfigOnly = true\n",
    );
    sync(&repo);
    assert_eq!(hub.reasons(&commit), [why("pool")]);
}
