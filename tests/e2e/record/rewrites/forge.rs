//! A forge's squash of a branch that a reviewer has edited in the web page.

use super::{Story, lines};

const REVIEWER: &str = "--author 'Other Author <other@example.com>'";

fn function(kept: usize) -> String {
    format!(
        "fn pool() {{\n{}{}}}\n",
        lines("pool", 1..=kept),
        lines("suggested", kept + 1..=8)
    )
}

#[test]
fn a_squash_after_a_suggestion_keeps_the_reason() {
    for afterwards in ["git fetch -q origin", "git fetch -q origin base"] {
        for squasher in ["", REVIEWER] {
            let s = Story::plain();
            s.stage("pool.rs", function(8));
            s.commit_because("Add a pool", "a");
            let remote = s.bare_remote("origin");
            let forge = remote.clone_as("forge", &["--branch", "topic"]);
            forge.stage("pool.rs", function(6));
            let script = format!(
                "git commit -qm 'Apply suggestions' {REVIEWER}; git push -q; git switch -q base
                 git merge -q --squash topic; git commit -qm 'Pooling (#7)' {squasher}; git push -q"
            );
            forge.call("sh", &["-ec", &script]).ok();
            s.sh(&format!(
                "{afterwards}; git switch -q base; git merge -q --ff-only origin/base"
            ));
            s.expect_recovered(&["a"]);
            assert_eq!(s.files("HEAD"), ["pool.rs"]);
        }
    }
}

#[test]
fn a_small_commit_that_a_suggestion_replaced_keeps_its_reason() {
    let s = Story::plain();
    s.add("a b");
    s.edit(5, "ours", "small");
    s.sh("git switch -q base; git merge -q --squash topic");
    s.set(5, "suggested");
    s.unseen("git commit -qm 'The branch (#7)'");
    s.expect_recovered(&["a b small"]);
}

#[test]
fn a_squash_with_commits_that_were_never_fetched_keeps_the_reasons_that_it_names() {
    for (message, squasher, is_pushed, reasons) in [
        ("* Add a", "", true, "a b"),
        ("* Add a", REVIEWER, true, "a b"),
        ("* Add a", REVIEWER, false, ""),
        ("* Other work", "", true, ""),
    ] {
        let s = Story::plain();
        s.stage("a.rs", lines("a", 1..=4));
        s.commit_because("Add a", "a");
        s.add("b");
        if is_pushed {
            s.bare_remote("origin");
        }
        s.sh("git switch -q base; git checkout -q topic .; git branch -qD topic");
        s.stage("tests.rs", lines("test", 1..=40));
        s.unseen(&format!(
            "git commit -qm 'Pooling (#7)' -m '{message}' {squasher} --date 2030-01-01T00:00:00"
        ));
        s.expect_recovered(&[reasons]);
    }
}

#[test]
fn private_words_never_reach_a_strangers_edited_squash() {
    let s = Story::plain();
    s.stage("pool.rs", function(8));
    s.commit_because("Add a pool", "a");
    s.sh("git switch -q base; git branch -qD topic");
    s.stage("pool.rs", function(6));
    s.unseen(&format!("git commit -qm 'Add a pool' {REVIEWER}"));
    s.expect_recovered(&[""]);
}

#[test]
fn a_second_attempt_gets_no_reason() {
    let s = Story::plain();
    s.stage("pool.rs", function(8));
    s.commit_because("Add a pool", "a");
    s.bare_remote("origin");
    s.sh("git switch -q base");
    s.stage("pool.rs", function(3));
    s.unseen("git commit -qm Pooling");
    s.expect_recovered(&[""]);
}

#[test]
fn a_reviewers_lines_are_the_reasons_own_and_other_new_lines_are_not() {
    let s = Story::plain();
    s.stage("pool.rs", function(8));
    s.commit_because("Add a pool", "a");
    s.sh("git switch -q base");
    let unrelated = lines("unrelated", 1..=1);
    s.stage("pool.rs", function(7) + &unrelated);
    s.unseen("git commit -qm 'Add a pool (#7)'");
    s.expect_recovered(&["a"]);

    s.sh("git reset -q HEAD^");
    for text in [function(8).replace("pool_8();\n", ""), function(7)] {
        s.stage("pool.rs", text);
        s.commit("A part");
    }
    s.stage("pool.rs", function(7) + &unrelated);
    s.commit("The rest");
    s.expect(&["a", "a", ""]);
}
