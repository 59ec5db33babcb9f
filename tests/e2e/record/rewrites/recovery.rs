//! Rewrites that fire no hook.

use super::{Story, everywhere};
use crate::harness::{Held, wait_until};

const STRANGER: &str = "--author 'Other Author <other@example.com>'";

#[test]
fn patches_bring_their_reasons() {
    everywhere(|s| {
        s.add("a b");
        s.on_base(|| s.add("up"));
        s.sh("git switch -q base && git format-patch --stdout start..topic | git am");
        s.expect_recovered(&["up", "a", "b"]);
        assert_eq!(s.operation("HEAD"), "recovered");
    });
}

#[test]
fn a_forges_squash_onto_a_moved_base_gets_every_reason() {
    everywhere(|s| {
        s.edit(5, "first", "a");
        s.edit(5, "second", "b");
        s.add("c");
        s.set(20, "no reason given");
        s.commit("WIP");
        s.sh("git switch -q base");
        s.edit(50, "moved on", "up");
        s.sh("git mv list.txt renamed.txt && git commit -qm Rename");
        s.unseen(
            "git merge --squash topic && git commit -qm 'The branch (#7)' && git branch -D topic",
        );
        s.expect_recovered(&["up", "", "a b c"]);
    });
}

#[test]
fn a_forges_rebase_merge_keeps_the_reasons_apart() {
    everywhere(|s| {
        s.edit(5, "first", "a");
        s.edit(5, "second", "b");
        s.on_base(|| s.edit(50, "moved on", "up"));
        s.unseen("git rebase base");
        s.expect_recovered(&["up", "a", "b"]);
    });
}

#[test]
fn an_unseen_rewrite_that_is_rewritten_again_keeps_its_reason() {
    everywhere(|s| {
        s.add("a b");
        s.on_base(|| s.add("up"));
        s.unseen(
            "git rebase base && echo 'fn reworked() {}' >b.rs && git commit -qa --amend --no-edit",
        );
        s.rebase("base", "2s/pick/squash/").ok();
        s.expect(&["up", "a b"]);
    });
}

#[test]
fn a_range_and_a_read_recover_too() {
    for verb in [&["annotate", "start..HEAD"][..], &["show"]] {
        let s = Story::plain();
        s.add("a");
        s.unseen("git commit -q --amend -m Reworded");
        s.ultragit(verb).ok();
        assert_eq!(s.reasons("HEAD"), ["a"]);
    }
}

#[test]
fn private_words_never_reach_a_strangers_identical_change() {
    everywhere(|s| {
        s.add("a");
        s.unseen(&format!(
            "git switch -q base && git merge --squash topic && git commit -qm 'Add a' {STRANGER}"
        ));
        s.expect_recovered(&[""]);
    });
}

#[test]
fn pushed_words_reach_a_squash_by_another_author() {
    let s = Story::plain();
    s.add("a b");
    s.bare_remote("origin");
    s.unseen(&format!(
        "git switch -q base && git merge --squash topic && git commit -qm Squashed {STRANGER}"
    ));
    s.expect_recovered(&["a b"]);
}

#[test]
fn an_unseen_commit_with_the_same_subject_gets_nothing() {
    everywhere(|s| {
        s.edit(5, "ours", "a");
        s.sh("git switch -q base");
        s.set(5, "other work");
        s.unseen("git commit -qC topic");
        s.expect_recovered(&[""]);
    });
}

const CATCHING_UP: &str = "checked for rewrites in the background";

/// Returns the warnings of an agent's event.
fn event(s: &Story) -> String {
    let event = ["workflow", "--event", "file.edited", "--file", "a.rs"];
    s.ultragit(&event).ok().stderr
}

#[test]
fn an_event_leaves_recovery_to_the_background_and_says_so() {
    let s = Story::plain();
    s.add("a");
    s.expect_recovered(&["a"]);
    s.unseen("git commit -q --amend -m Reworded");

    // While another recovery runs, the event neither waits for it nor does its work.
    let running = Held::take(&s.shared_state("recovery.lock"));
    assert!(event(&s).contains(CATCHING_UP));
    assert!(s.reasons("HEAD").is_empty());
    drop(running);

    assert!(event(&s).contains(CATCHING_UP));
    wait_until("recovery ends", || !event(&s).contains(CATCHING_UP));
    assert_eq!(s.reasons("HEAD"), ["a"]);
}

#[test]
fn an_event_after_ones_own_commit_has_no_warning() {
    let s = Story::plain();
    s.add("a");
    s.expect_recovered(&["a"]);
    s.add("b");
    s.sh("git commit -q --amend -m Reworded");
    s.settle();
    assert_eq!(event(&s), "");
}

#[test]
fn a_squash_is_found_by_the_commits_that_overwrote_its_only_reason() {
    let s = Story::plain();
    s.edit(5, "first", "a");
    s.set(5, "second");
    s.commit("Try again");
    s.set(20, "no reason given");
    s.commit("WIP");
    s.sh("git switch -q base && git mv list.txt renamed.txt && git commit -qm Rename");
    s.unseen("git merge --squash topic && git commit -qm 'The branch (#7)'");
    s.expect_recovered(&["", "a"]);
}

#[test]
fn a_renames_reason_reaches_a_squash_whose_other_file_the_base_renamed() {
    let s = Story::plain();
    s.on_base(|| s.add("up"));
    s.sh("git merge -q --ff-only base");
    s.set(5, "no reason given");
    s.commit("WIP");
    s.sh("git mv up.rs down.rs");
    s.commit_because("Rename a file", "a");
    s.sh("git switch -q base && git mv list.txt renamed.txt && git commit -qm Rename");
    s.unseen("git merge --squash topic && git commit -qm 'The branch (#7)'");
    s.expect_recovered(&["up", "", "a"]);
}
