//! Whatever goes wrong, git behaves as before, the fault is named, and nothing is lost.

use std::fs;
use std::net::TcpListener;

use super::*;

#[test]
fn git_behaves_as_before_with_no_notes_on_the_remote() {
    let hub = hub();
    let (ours, plain) = (automatic(&hub, "ours"), hub.clone_as("plain", &[]));
    let other = hub.clone_as("other", &[]);
    other.commit("More");
    other.git(&["tag", "v1"]).ok();
    other.git(&["push", "-q", "origin", "main", "v1"]).ok();
    for command in ["fetch", "pull", "push"] {
        let [a, b] = [&ours, &plain].map(|repo| repo.git(&[command]).ok());
        assert_eq!((a.stdout, a.stderr), (b.stdout, b.stderr));
    }
    quiet(&hub.sandbox);
    for prefix in ["refs/heads", "refs/remotes", "refs/tags"] {
        assert_eq!(refs(&ours, prefix), refs(&plain, prefix));
    }
    ours.ultragit(&["status"]).ok();
}

#[test]
fn an_unreachable_remote_is_named_and_loses_nothing() {
    let hub = hub();
    let (ours, plain) = (automatic(&hub, "ours"), hub.clone_as("plain", &[]));
    let commit = work(&ours, "pool");
    let away = hub.sandbox.path("away");
    fs::rename(&hub.dir, &away).unwrap();
    for command in ["fetch", "pull", "push"] {
        let [a, b] = [&ours, &plain].map(|repo| repo.git(&[command]).run());
        assert_eq!((a.code, a.stderr), (b.code, b.stderr));
    }
    ours.ultragit(&["sync"])
        .fails(1)
        .says("origin")
        .says("hub.git");
    ours.ultragit(&["status"]).fails(1).says("hub.git");
    fs::rename(&away, &hub.dir).unwrap();
    push(&ours);
    quiet(&hub.sandbox);
    assert_eq!(hub.reasons(&commit), [why("pool")]);
    ours.ultragit(&["status"]).ok();
}

#[test]
fn a_remote_that_rejects_notes_still_takes_branches() {
    let hub = hub();
    hub.hook(
        "update",
        "case $1 in refs/notes/*) echo 'no notes here' >&2; exit 1;; esac",
    );
    let repo = automatic(&hub, "one");
    let commit = work(&repo, "pool");
    push(&repo);
    quiet(&hub.sandbox);
    assert_eq!(hub.rev("main"), commit);
    repo.ultragit(&["status"]).fails(1).says("no notes here");
    repo.ultragit(&["sync", "status"])
        .fails(1)
        .says("no notes here");
    repo.ultragit(&["sync"]).fails(1).says("no notes here");
    repo.ultragit(&["sync", "--fetch-only"]).ok();
    repo.ultragit(&["status"]).fails(1).says("no notes here");
    hub.hook("update", "");
    sync(&repo);
    assert_eq!(hub.reasons(&commit), [why("pool")]);
    repo.ultragit(&["status"]).ok();
}

#[test]
fn a_rejected_branch_push_publishes_none_of_its_notes() {
    let hub = hub();
    hub.hook("update", "case $1 in refs/heads/*) exit 1;; esac");
    let repo = automatic(&hub, "one");
    let commit = work(&repo, "pool");
    repo.git(&["push", "-q"]).fails(1);
    quiet(&hub.sandbox);
    assert!(!holds(&hub, &why("pool")));
    assert_eq!(repo.reasons(&commit), [why("pool")]);
    repo.ultragit(&["sync", "status"]).ok().says("private");
}

#[test]
fn a_malformed_or_oversized_note_is_reported_and_stops_nothing() {
    let hub = hub();
    let (one, two) = (manual(&hub, "one"), manual(&hub, "two"));
    let (malformed, oversized) = (work(&one, "a"), work(&one, "b"));
    let good = share(&one, "pool");
    hub.put_note(&malformed, "{ not a note");
    hub.put_note(&oversized, &"x".repeat(17 << 20));
    pull(&two);
    let ours = work(&two, "cache");
    push(&two);
    two.ultragit(&["sync"])
        .run()
        .says(&malformed[..7])
        .says(&oversized[..7]);
    assert_eq!(two.reasons(&good), [why("pool")]);
    assert_eq!(hub.reasons(&ours), [why("cache")]);
    one.ultragit(&["sync"]).run().says(&malformed[..7]);
    assert_eq!(one.reasons(&malformed), [why("a")]);
    assert_eq!(hub.raw_note(&malformed).unwrap(), "{ not a note\n");
}

#[test]
fn a_notes_ref_that_was_deleted_or_rewound_is_filled_again() {
    let hub = hub();
    let repo = manual(&hub, "one");
    let first = share(&repo, "pool");
    let earlier = hub.rev(NOTES_REF);
    let second = share(&repo, "cache");
    for damage in [[NOTES_REF, &earlier], ["-d", NOTES_REF]] {
        hub.git(&["update-ref"]).args(&damage).ok();
        sync(&repo);
        assert_eq!(hub.reasons(&first), [why("pool")]);
        assert_eq!(hub.reasons(&second), [why("cache")]);
    }
}

#[test]
fn a_broken_second_remote_does_not_stop_publishing() {
    let hub = hub();
    let repo = manual(&hub, "one");
    repo.git(&["remote", "add", "gone", "/nowhere"]).ok();
    let commit = work(&repo, "pool");
    push(&repo);
    repo.ultragit(&["sync"]).run().says("gone");
    assert_eq!(hub.reasons(&commit), [why("pool")]);
}

#[test]
fn a_hanging_remote_holds_up_neither_the_push_nor_the_background() {
    let hub = hub();
    let repo = automatic(&hub, "one");
    // It accepts connections and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("git://{}/hub.git", silent.local_addr().unwrap());
    repo.config("remote.origin.pushurl", &hub.url());
    repo.config("remote.origin.url", &url);
    repo.config("ultragit.timeout", "1");
    let commit = work(&repo, "pool");
    push(&repo);
    quiet(&hub.sandbox);
    repo.ultragit(&["sync", "status"]).fails(1).says("origin");
    repo.config("remote.origin.url", &hub.url());
    sync(&repo);
    assert_eq!(hub.reasons(&commit), [why("pool")]);
}

#[test]
fn a_missing_remote_is_named() {
    let repo = Repo::ready();
    repo.ultragit(&["sync"]).fails(1).says("remote");
    repo.ultragit(&["sync", "enable"]).fails(1).says("remote");
    repo.bare_remote("origin");
    repo.ultragit(&["sync", "--remote", "orign"])
        .fails(1)
        .says("orign");
}
