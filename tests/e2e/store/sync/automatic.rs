//! Notes follow push, fetch and pull.

use super::*;

#[test]
fn notes_follow_a_push() {
    let hub = hub();
    let repo = automatic(&hub, "one");
    let commit = work(&repo, "pool");
    let pushed = repo.git(&["push", "-q"]).ok();
    assert_eq!(pushed.stdout + &pushed.stderr, "");
    quiet(&hub.sandbox);
    assert_eq!(hub.reasons(&commit), [why("pool")]);
}

#[test]
fn notes_follow_a_slow_push_from_a_worktree() {
    let hub = hub();
    hub.hook("pre-receive", "if grep -q refs/heads/; then sleep 1; fi");
    let tree = automatic(&hub, "one").worktree("topic");
    let commit = work(&tree, "pool");
    push(&tree);
    quiet(&hub.sandbox);
    assert_eq!(hub.reasons(&commit), [why("pool")]);
}

#[test]
fn notes_follow_each_of_several_quick_pushes() {
    let hub = hub();
    let repo = automatic(&hub, "one");
    let names = ["a", "b", "c", "d"];
    let commits = names.map(|name| work(&repo, name));
    for commit in &commits {
        repo.git(&["push", "-q", "origin", &format!("{commit}:main")])
            .ok();
    }
    quiet(&hub.sandbox);
    assert_eq!(
        commits.map(|commit| hub.reasons(&commit)),
        names.map(|name| [why(name)])
    );
}

#[test]
fn fetched_notes_are_merged_before_a_read_even_offline() {
    let hub = hub();
    let reader = automatic(&hub, "reader");
    let commit = share(&manual(&hub, "author"), "pool");
    reader.git(&["fetch", "-q", "--prune"]).ok();
    reader.config("remote.origin.url", "/nowhere");
    reader
        .ultragit(&["show", &commit])
        .ok()
        .stdout_has(&why("pool"));
}

#[test]
fn a_pull_that_names_its_branch_brings_notes_and_publishes_none() {
    let hub = hub();
    let reader = automatic(&hub, "reader");
    annotate(&reader, "HEAD", "A remark");
    let commit = share(&manual(&hub, "author"), "pool");
    reader.git(&["pull", "-q", "origin", "main"]).ok();
    quiet(&hub.sandbox);
    assert_eq!(reader.reasons(&commit), [why("pool")]);
    assert!(!holds(&hub, "A remark"));
}

/// A `git fetch` that runs at the same time fails when such a ref moves under it.
#[test]
fn sync_never_moves_the_refs_that_git_fetch_writes() {
    let hub = hub();
    let (one, two) = (automatic(&hub, "one"), manual(&hub, "two"));
    share(&two, "pool");
    one.git(&["pull", "-q"]).ok();
    quiet(&hub.sandbox);
    let fetched = refs(&one, "refs/ultragit/remotes");
    assert_ne!(fetched, "");
    annotate(&two, "HEAD", "A remark");
    sync(&two);
    let commit = share(&one, "cache");
    quiet(&hub.sandbox);
    assert_eq!(hub.reasons(&commit), [why("cache")]);
    assert_eq!(one.reasons("HEAD~"), ["A remark", &why("pool")]);
    assert_eq!(refs(&one, "refs/ultragit/remotes"), fetched);
}

#[test]
fn a_push_starts_nothing_when_ultragit_is_turned_off() {
    let hub = hub();
    let repo = automatic(&hub, "one");
    work(&repo, "pool");
    repo.git(&["push", "-q"]).env("ULTRAGIT_DISABLED", "1").ok();
    quiet(&hub.sandbox);
    assert!(!holds(&hub, &why("pool")));
}

#[test]
fn the_users_pre_push_hook_keeps_its_input_and_its_veto() {
    let hub = hub();
    let repo = member(&hub, "one");
    repo.hook("pre-push", "cat >>.git/seen; test ! -e .git/veto");
    repo.ultragit(&["sync", "enable"]).ok();
    let (old, new) = (repo.rev("HEAD"), work(&repo, "pool"));
    repo.write(".git/veto", "");
    repo.git(&["push", "-q"]).fails(1);
    quiet(&hub.sandbox);
    assert_eq!(
        repo.read(".git/seen"),
        format!("refs/heads/main {new} refs/heads/main {old}\n")
    );
    assert!(!holds(&hub, &why("pool")));
}

#[test]
fn readers_suggest_fetching_and_that_needs_no_init() {
    let hub = hub();
    share(&manual(&hub, "author"), "pool");
    let reader = hub.clone_as("reader", &[]);
    reader
        .ultragit(&["read", "pool.rs"])
        .run()
        .says("sync --fetch-only");
    let config = reader.read(".git/config");
    reader.ultragit(&["sync", "--fetch-only"]).ok();
    reader
        .ultragit(&["read", "pool.rs"])
        .ok()
        .stdout_has(&why("pool"));
    assert_eq!(reader.read(".git/config"), config);
}
