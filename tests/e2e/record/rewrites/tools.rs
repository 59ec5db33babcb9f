//! Tools that split and fold commits, keep their author and date, and fire no hook.

use super::{Story, everywhere};
use crate::harness::git_at_least;

/// Defines `like OLD PARENT MESSAGE`, which commits the index with OLD's author date.
const LIKE: &str = r#"like() {
    GIT_AUTHOR_DATE=$(git log -1 --format=%aI "$1") git commit-tree -p "$2" -m "$3" "$(git write-tree)"
}"#;

/// One commit with the reason `a` that adds a function and sets one line, and then one with `b`.
fn two_changes_in_one(s: &Story) {
    s.stage_function("a");
    s.edit(5, "ours", "a");
    s.add("b");
}

#[test]
fn git_history_split_gives_the_reason_to_both_parts() {
    if !git_at_least(2, 56) {
        return;
    }
    everywhere(|s| {
        two_changes_in_one(s);
        s.git(&["history", "split", "HEAD~"]).stdin("y\nn\n").ok();
        s.expect_recovered(&["a", "a", "b"]);
        assert_eq!(
            [s.files("HEAD~2"), s.files("HEAD~")],
            [["a.rs"], ["list.txt"]]
        );
    });
}

#[test]
fn git_history_fixup_keeps_the_reason() {
    if !git_at_least(2, 56) {
        return;
    }
    everywhere(|s| {
        s.edit(5, "first try", "a");
        s.add("b");
        s.set(5, "second try");
        s.stage_function("more");
        s.sh("git history fixup HEAD~");
        s.expect_recovered(&["a", "b"]);
    });
}

#[test]
fn a_split_by_any_tool_gives_the_reason_to_both_parts() {
    for afterwards in ["", "git reflog expire --expire=now --all"] {
        let s = Story::plain();
        two_changes_in_one(&s);
        s.sh(&format!(
            "{LIKE}
             git read-tree start; git add list.txt; one=$(like HEAD~ start 'One line')
             git add a.rs; two=$(like HEAD~ $one 'A function')
             git add b.rs; git update-ref HEAD $(like HEAD $two 'Add b'); {afterwards}"
        ));
        s.expect_recovered(&["a", "a", "b"]);
        assert_eq!(
            [s.files("HEAD~2"), s.files("HEAD~")],
            [["list.txt"], ["a.rs"]]
        );
    }
}

#[test]
fn a_fixup_by_any_tool_keeps_the_reason_of_reworked_lines() {
    for afterwards in ["", "git reflog expire --expire=now --all"] {
        let s = Story::plain();
        s.edit(5, "first try", "a");
        s.set(5, "second try");
        s.stage_function("more");
        s.sh(&format!(
            "{LIKE}; git update-ref HEAD $(like HEAD start 'Set line 5'); {afterwards}"
        ));
        s.expect_recovered(&["a"]);
    }
}

#[test]
fn an_unseen_autosquash_keeps_every_reason() {
    for afterwards in ["", "git reflog expire --expire=now --all"] {
        let s = Story::plain();
        s.edit(5, "first try", "a");
        s.add("b");
        for (text, reason) in [("second try", "fix"), ("third try", "fox")] {
            s.set(5, text);
            s.sh(&format!(
                "git ultragit commit -qm 'fixup! Set line 5' --reasoning {reason}"
            ));
        }
        s.unseen(&format!("git rebase -qi --autosquash start; {afterwards}"));
        s.expect_recovered(&["a fix fox", "b"]);
    }
}

#[test]
fn other_work_with_the_same_date_and_message_gets_nothing() {
    let s = Story::plain();
    s.edit(5, "ours", "a");
    s.sh("git reset -q --hard start");
    s.on_base(|| s.add("up"));
    s.set(5, "other work");
    s.unseen("git commit -qC topic@{1}; git rebase -q base");
    s.expect_recovered(&["up", ""]);
}

#[test]
fn a_forge_squash_of_an_unseen_split_keeps_every_reason() {
    let s = Story::plain();
    two_changes_in_one(&s);
    s.sh(&format!(
        "{LIKE}
         git read-tree start; git add list.txt; one=$(like HEAD~ start 'One line')
         git add a.rs; two=$(like HEAD~ $one 'A function')
         git add b.rs; git update-ref -m split HEAD $(like HEAD $two 'Add b')"
    ));
    s.add("c");
    s.unseen("git switch -q base; git merge -q --squash topic; git commit -qm Squash; git branch -qD topic");
    s.expect_recovered(&["a b c"]);
}

#[test]
fn an_unseen_fixup_of_a_revert_brings_its_reason() {
    let s = Story::plain();
    s.add("a");
    s.sh("git revert --no-edit HEAD");
    s.stage_function("fix");
    s.sh("git ultragit commit -q --fixup HEAD --reasoning fix");
    s.unseen("git rebase -qi --autosquash HEAD~2");
    s.expect_recovered(&["a", "fix"]);
}
