//! Filters over a whole history, which change every commit's name and may prune the old ones.

use super::Story;

const PRUNE: &str =
    "git for-each-ref --format='delete %(refname)' refs/original | git update-ref --stdin
    git reflog expire --expire=now --all; git gc -q --prune=now";

/// Runs `git filter-branch` on the commits since the start.
fn filter(s: &Story, options: &str) {
    s.settle();
    s.unseen(&format!(
        "FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch -f {options} start..topic"
    ));
}

/// Leaves what `git filter-repo` does: new commits, a record of them, and none of the old ones.
fn filter_repo(s: &Story, options: &str) {
    let commits = || s.git(&["rev-list", "start..topic"]).ok().text();
    let old = commits();
    filter(s, options);
    let new = commits();
    let pairs = old.lines().zip(new.lines());
    let map: String = pairs.map(|(old, new)| format!("{old} {new}\n")).collect();
    s.write(
        ".git/filter-repo/commit-map",
        format!("old      new\n{map}"),
    );
    s.sh(PRUNE);
    for commit in old.lines() {
        s.git(&["cat-file", "-e", commit]).fails(1);
    }
}

#[test]
fn a_new_identity_keeps_the_reasons() {
    for identity in [
        "GIT_AUTHOR_EMAIL=new@example.com",
        "GIT_AUTHOR_EMAIL=new@example.com GIT_AUTHOR_NAME=New",
    ] {
        let s = Story::plain();
        s.add("a");
        s.edit(5, "ours", "b");
        filter(&s, &format!("--env-filter 'export {identity}'"));
        s.expect_recovered(&["a", "b"]);
    }
}

#[test]
fn a_new_identity_with_a_new_message_keeps_the_reasons() {
    let s = Story::plain();
    s.add("a");
    s.edit(5, "ours", "b");
    let identity = "--env-filter 'export GIT_AUTHOR_EMAIL=new@example.com GIT_AUTHOR_NAME=New'";
    filter(&s, &format!("{identity} --msg-filter 'echo Reworded'"));
    s.expect_recovered(&["a", "b"]);
}

#[test]
fn the_commit_map_is_followed_when_the_old_commits_are_pruned() {
    let s = Story::plain();
    s.stage_function("a");
    s.commit_because("Add a", "first-reason");
    s.add("b");
    filter_repo(&s, "--tree-filter 'mkdir src; mv *.rs src'");
    s.expect_recovered(&["first-reason", "b"]);
    assert_eq!(s.files("HEAD"), ["src/b.rs"]);
    s.expect_read("src/a.rs", "first-reason");
}

#[test]
fn the_commit_map_is_followed_before_a_later_rewrite() {
    let s = Story::plain();
    s.add("a b");
    filter_repo(&s, "--msg-filter 'echo Filtered'");
    s.rebase("start", "2s/pick/fixup/").ok();
    s.expect(&["a b"]);
}

#[test]
fn a_reason_goes_with_the_files_that_were_filtered_out() {
    let s = Story::plain();
    s.add("a secret");
    s.rebase("start", "2s/pick/fixup/").ok();
    filter_repo(&s, "--tree-filter 'rm -f secret.rs'");
    s.expect_recovered(&["a"]);
}

#[test]
fn the_note_of_a_pruned_commit_is_enough_as_a_squash_source() {
    for digits in [8, 40] {
        let s = Story::plain();
        s.add("a");
        let old = s.rev("HEAD");
        filter(&s, "--msg-filter 'echo Filtered'");
        s.sh(PRUNE);
        s.git(&["cat-file", "-e", &old]).fails(1);
        s.expect_recovered(&[""]);
        s.ultragit(&[
            "annotate",
            "--commit",
            "HEAD",
            "--squash-sources",
            &old[..digits],
        ])
        .ok();
        s.expect(&["a"]);
        assert_eq!(s.files("HEAD"), ["a.rs"]);
    }
}

#[test]
fn the_environment_may_name_a_pruned_commit_too() {
    for commit in ["git commit", "git ultragit commit"] {
        let s = Story::plain();
        s.add("a");
        s.settle();
        let old = s.rev("HEAD");
        s.sh("git reset -q --soft HEAD~ && rm .git/ORIG_HEAD");
        s.sh(PRUNE);
        s.git(&["cat-file", "-e", &old]).fails(1);
        s.sh(&format!(
            "ULTRAGIT_SQUASH_SOURCES={old:.8} {commit} -qm Again"
        ));
        s.expect(&["a"]);
    }
}
