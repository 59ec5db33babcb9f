//! The commits that a reason must not reach.

use super::{Story, everywhere};

#[test]
fn a_dropped_commit_leaves_no_reason() {
    everywhere(|s| {
        s.add("a b c");
        s.rebase("start", "2d").ok();
        s.expect(&["a", "c"]);
    });
}

#[test]
fn a_skipped_commit_leaves_no_reason() {
    for backend in ["--merge", "--apply"] {
        everywhere(|s| {
            s.edit(5, "ours", "first");
            s.edit(30, "kept", "a");
            s.edit(50, "ours too", "second");
            s.on_base(|| {
                s.set(50, "theirs too");
                s.edit(5, "theirs", "up");
            });
            s.sh(&format!(
                "! git rebase {backend} base && ! git rebase --skip && git rebase --skip"
            ));
            s.expect(&["up", "a"]);
        });
    }
}

#[test]
fn a_skipped_fixup_leaves_no_reason() {
    everywhere(|s| {
        s.edit(30, "kept", "a");
        s.edit(5, "first", "b");
        s.edit(5, "second", "c");
        s.rebase("start", "2d;3s/pick/squash/").fails(1);
        s.sh("git rebase --skip");
        s.expect(&["a"]);
    });
}

#[test]
fn gits_own_copy_of_a_skipped_note_is_undone() {
    for mode in ["concatenate", "overwrite"] {
        let s = Story::plain();
        s.config("notes.rewriteRef", "refs/notes/*");
        s.config("notes.rewriteMode", mode);
        s.edit(5, "ours", "skipped");
        s.add("a");
        s.on_base(|| s.edit(5, "theirs", "up"));
        s.settle();
        s.sh("! git rebase base && git rebase --skip");
        s.expect(&["up", "a"]);
    }
}

#[test]
fn an_aborted_rebase_or_pick_leaves_no_reason() {
    for operation in ["rebase", "cherry-pick"] {
        everywhere(|s| {
            s.edit(5, "ours", "a");
            s.on_base(|| s.edit(5, "theirs", "up"));
            // The commit is prepared, and then given up.
            s.sh(&format!("! git {operation} base && git add -A && ! GIT_EDITOR=false git commit && git {operation} --abort"));
            s.set(5, "other work");
            s.commit("Other work");
            s.expect(&["a", ""]);
        });
    }
}

#[test]
fn an_abandoned_squash_merge_leaves_no_reason() {
    for abandon in [
        "git restore --staged --worktree .",
        "! GIT_EDITOR=false git commit && git reset -q --hard",
    ] {
        everywhere(|s| {
            s.edit(5, "ours", "a");
            s.sh(&format!(
                "git switch -q base && git merge --squash topic && {abandon}"
            ));
            s.set(5, "other work");
            s.commit("Other work");
            s.expect(&[""]);
        });
    }
}

#[test]
fn other_work_after_a_hard_reset_gets_no_reason_even_with_the_same_subject() {
    everywhere(|s| {
        s.stage("x.rs", "fn one() {\n    first();\n    Ok(())\n}\n");
        s.edit(5, "ours", "a");
        s.sh("git reset -q --hard start");
        s.stage("x.rs", "fn two() {\n    second();\n    Ok(())\n}\n");
        s.set(5, "other work");
        s.commit("Set line 5");
        s.expect(&[""]);
    });
}

#[test]
fn a_revert_and_its_revert_inherit_nothing() {
    everywhere(|s| {
        s.add("a");
        s.sh("git commit -q --amend -m Reworded && git revert --no-edit HEAD && git revert --no-edit HEAD");
        s.sh("git revert --no-edit HEAD && git revert -n HEAD && git commit -qm Again");
        s.expect(&["a", "", "", "", ""]);
    });
}

#[test]
fn an_amend_that_removes_the_change_drops_its_reason() {
    everywhere(|s| {
        s.add("a");
        s.stage_function("other");
        s.sh("git rm -q a.rs && git commit -q --amend --no-edit");
        s.edit(5, "ours", "b");
        s.set(5, "item 5");
        s.set(50, "elsewhere");
        s.sh("git commit -q --amend --no-edit");
        s.expect(&["", ""]);
        assert_eq!(
            s.note("HEAD~").unwrap()["provenance"]["original_annotations_preserved"],
            false
        );
    });
}

#[test]
fn the_reason_of_an_empty_commit_never_follows_by_content() {
    everywhere(|s| {
        s.commit_because("Nothing", "empty");
        s.sh("git reset -q --hard start");
        s.commit("Nothing either");
        s.unseen("git commit -q --allow-empty -m Nothing");
        s.expect(&["", ""]);
    });
}
