//! Rewrites that go wrong only in combination.

use super::{Story, lines};
use crate::harness::NOTES_REF;

/// Stages lines at the end of the list.
fn append(story: &Story, lines: &str) {
    story.stage("list.txt", story.read("list.txt") + lines);
}

#[test]
fn a_part_of_a_split_does_not_claim_its_new_neighbours() {
    let story = Story::plain();
    story.stage_function("pool");
    append(&story, "own line\n");
    story.commit_because("Add both", "both");
    append(&story, "stranger one\nstranger two\n");
    story.commit("Add more");
    story.sh("git reset -q start; git add pool.rs; git commit -qm Pool; git commit -qam List");
    story.sh("git reset -q HEAD^; git checkout -q list.txt");
    append(&story, "own line\n");
    story.commit("Own");
    append(&story, "stranger one\nstranger two\n");
    story.commit("Strangers");
    story.expect(&["both", "both", ""]);
}

#[test]
fn a_line_that_two_changes_shared_proves_nothing_once_one_copy_is_gone() {
    let story = Story::plain();
    story.set(10, "take the lock");
    story.set(11, "first work");
    story.commit_because("First", "first");
    story.set(30, "take the lock");
    story.set(31, "second work");
    story.stage_function("pool");
    story.commit_because("Second", "second");
    story.sh("git reset -q --soft start; git commit -qm Both");
    story.set(30, "item 30");
    story.set(31, "item 31");
    story.sh("git commit -q --amend -m Less; git reset -q start; git commit -qam List");
    story.sh("git add pool.rs; git commit -qm Pool");
    story.expect(&["first", "second"]);
}

#[test]
fn an_unseen_squash_gets_more_than_the_reflog_explains() {
    let story = Story::plain();
    story.add("one two");
    story.sh("git reset -q --soft HEAD^; git commit -qm Again; git switch -q base");
    story.unseen("git merge -q --squash topic; git commit -qm Squash");
    story.expect_recovered(&["one two"]);
}

#[test]
fn an_amend_takes_nothing_from_an_abandoned_copy_of_its_change() {
    let story = Story::plain();
    story.add("one");
    story.on_base(|| {
        story.sh("git cherry-pick -x topic");
        story.sh(
            "git ultragit commit -q --amend -m Copy --reasoning copy; git reset -q --hard start",
        );
    });
    story.sh("git commit -q --amend -m Reworded");
    story.expect(&["one"]);
}

#[test]
fn a_reverted_change_typed_again_gets_nothing_after_an_unseen_amend() {
    let story = Story::plain();
    story.add("one");
    story.unseen("git commit -q --amend -m Reworded");
    story.sh("git revert --no-edit HEAD");
    story.stage_function("one");
    story.commit("Again");
    story.expect_recovered(&["one", "", ""]);
}

#[test]
fn other_work_in_the_file_of_an_abandoned_conflict_gets_nothing() {
    let story = Story::plain();
    append(&story, "from the topic\n");
    story.commit_because("Topic", "topic");
    story.sh("git switch -q base");
    append(&story, "from the base\n");
    story.commit("Base");
    story.sh("! git merge --squash topic; git checkout -q HEAD list.txt");
    append(&story, "other work\n");
    story.commit("Other");
    story.expect(&["", ""]);
}

#[test]
fn an_unseen_fixup_of_a_distant_commit_is_recovered() {
    let story = Story::plain();
    story.add("one two three");
    story.unseen(
        "printf 'pick topic~2\\nfixup topic\\npick topic~1\\n' >../todo
         GIT_SEQUENCE_EDITOR='cp ../todo' git rebase -qi start",
    );
    story.expect_recovered(&["one three", "two"]);
}

#[test]
fn a_copy_gets_nothing_from_later_work_that_was_undone() {
    let story = Story::plain();
    story.add("one two");
    story.sh("git revert --no-edit HEAD; git switch -q base");
    story.add("base");
    story.unseen("git cherry-pick -n topic~2; git commit -qm Copy");
    story.expect_recovered(&["base", "one"]);
}

#[test]
fn a_forge_squash_of_an_unseen_rebase_keeps_every_reason() {
    let story = Story::plain();
    story.add("one");
    story.on_base(|| story.add("base"));
    story.unseen("git rebase -q base");
    story.add("two");
    story.unseen(
        "squash=$(git commit-tree -p base -m Squash 'topic^{tree}')
         git switch -q base; git merge -q --ff-only $squash; git branch -qD topic",
    );
    story.expect_recovered(&["base", "one two"]);
}

#[test]
fn an_unseen_amend_is_found_after_a_rebase_has_passed_over_it() {
    let story = Story::plain();
    story.edit(5, "first try", "one");
    story.set(5, "second try");
    story.unseen("git commit -q --amend -m Reworked");
    story.add("two");
    story.rebase("start", "2s/pick/fixup/").ok();
    story.expect(&["one two"]);
}

#[test]
fn a_revert_keeps_its_own_reason_through_an_unseen_rebase() {
    let story = Story::plain();
    story.add("one");
    story.sh("git revert -n HEAD; git ultragit commit -q --no-edit --reasoning undo");
    story.on_base(|| story.add("base"));
    story.unseen("git rebase -q base");
    story.expect_recovered(&["base", "one", "undo"]);
}

#[test]
fn a_commit_after_a_reset_takes_nothing_from_an_older_abandoned_copy() {
    let story = Story::plain();
    story.add("one");
    story.on_base(|| {
        story.sh("git cherry-pick -x topic");
        story.sh(
            "git ultragit commit -q --amend -m Copy --reasoning copy; git reset -q --hard start",
        );
    });
    story.sh("git reset -q --soft start; git commit -qm Again");
    story.expect(&["one"]);
}

#[test]
fn a_shared_line_does_not_carry_a_context_through_two_splits() {
    let story = Story::plain();
    story.stage_function("pool");
    story.set(10, "take the lock");
    story.commit_because("First", "first");
    story.set(30, "take the lock");
    story.set(31, "second work");
    story.commit_because("Second", "second");
    story.set(10, "item 10");
    story.sh("git reset -q --soft start; git commit -qm Mixed");
    story.sh("git reset -q start; git add pool.rs; git commit -qm Pool; git commit -qam List");
    story.expect(&["first", "second"]);
}

#[test]
fn a_pick_without_commit_is_followed_after_its_branch_has_moved() {
    let story = Story::plain();
    story.add("one");
    story.settle();
    story.held.replace(Some(story.hold_worker()));
    story.sh("git switch -q base; git cherry-pick -n topic; git commit -qm Copy");
    story.sh("git branch -f topic start");
    story.expect(&["one"]);
}

#[test]
fn words_added_to_a_copy_do_not_flow_back_to_its_source() {
    let story = Story::plain();
    story.stage_function("one");
    story.unseen("git commit -qm One");
    story.on_base(|| {
        story.unseen("git cherry-pick -x topic");
        story.sh("git ultragit commit -q --amend -m Copy --reasoning copy");
    });
    story.expect_recovered(&[""]);
}

#[test]
fn a_part_that_is_already_upstream_leaves_no_reason_on_the_rest() {
    let story = Story::plain();
    story.on_base(|| {
        story.set(5, "ours");
        story.edit(50, "theirs", "up");
    });
    story.edit(5, "ours", "a");
    story.edit(50, "ours too", "b");
    story.sh("git reset -q --soft start; git commit -qm Both");
    story.sh("! git rebase base; git checkout base list.txt");
    story.set(50, "agreed");
    story.sh("git rebase --continue");
    story.expect(&["up", "b"]);
}

#[test]
fn a_removed_part_is_not_reworked_by_the_brace_that_it_had_cancelled() {
    let story = Story::plain();
    let (old, new) = (
        "fn old() {\n    before();\n}\n",
        "fn new() {\n    after();\n}\n",
    );
    story.stage("code.rs", old);
    story.commit("Add old");
    story.stage("code.rs", [old, new].concat());
    story.commit_because("Add new", "new");
    story.stage("code.rs", new);
    story.commit_because("Remove old", "old");
    story.sh("git reset -q --soft HEAD~2; git commit -qm Replace");
    story.stage("code.rs", "");
    story.sh("git commit -q --amend -m Remove");
    story.expect(&["", "old"]);
}

#[test]
fn a_note_that_gits_own_copying_wrote_over_comes_back() {
    let story = Story::plain();
    story.add("one");
    story.settle();
    let stale = story.rev(&format!("{NOTES_REF}^{{tree}}"));
    story.add("two");
    story.settle();
    // Git read the notes before the worker wrote, and their parent after.
    story.sh(&format!(
        "git update-ref {NOTES_REF} $(git commit-tree {stale} -p {NOTES_REF} -m \"Notes added by 'git notes copy'\")"
    ));
    story.add("three");
    story.expect(&["one", "two", "three"]);
}

#[test]
fn a_note_that_was_removed_by_hand_stays_away_after_gits_own_copying() {
    let story = Story::plain();
    story.config("notes.rewriteRef", "refs/notes/*");
    story.add("one two");
    story.settle();
    story.sh(&format!(
        "git notes --ref={NOTES_REF} remove HEAD~; git commit -q --amend -m Two"
    ));
    story.expect(&["", "two"]);
}

#[test]
fn a_copy_of_a_run_takes_nothing_from_work_that_was_undone_around_it() {
    let story = Story::plain();
    story.add("undone one two");
    story.sh("git revert --no-edit HEAD~2");
    story.unseen("git switch -q base; git cherry-pick -n topic~2 topic~1; git commit -qm Copy");
    story.expect_recovered(&["one two"]);
}

#[test]
fn a_split_gives_a_reason_to_the_lines_that_overwrote_its_own() {
    for reason in ["", "--reasoning second"] {
        let story = Story::plain();
        story.stage_function("pool");
        story.edit(5, "first try", "first");
        story.set(5, "second try");
        story.sh(&format!("git ultragit commit -qm Again {reason}"));
        story.sh("git reset -q --soft start; git commit -qm Both; git reset -q start");
        story.sh("git commit -qam List; git add pool.rs; git commit -qm Pool");
        let list = if reason.is_empty() {
            "first"
        } else {
            "first second"
        };
        story.expect(&[list, "first"]);
    }
}

#[test]
fn a_line_that_is_edited_as_its_neighbours_move_keeps_its_reason() {
    let story = Story::plain();
    let list = story.read("list.txt");
    append(&story, &lines("pool", 1..=4));
    story.commit_because("Add a pool", "pool");
    append(&story, "first try\n");
    story.commit_because("Add a line", "line");
    story.sh("git reset -q --soft start; git commit -qm Both");
    story.stage("list.txt", list);
    story.stage("pool.rs", lines("pool", 1..=4) + "second try\n");
    story.sh("git commit -q --amend --no-edit");
    story.expect(&["line pool"]);
}

#[test]
fn a_forge_squash_takes_the_reasons_of_a_branch_that_was_merged_in() {
    let story = Story::plain();
    story.sh("git switch -qc side");
    story.add("side");
    story.sh("git switch -q topic");
    story.add("one two");
    story.sh("git merge -q --no-edit side; git switch -q base");
    story.unseen("git merge -q --squash topic; git commit -qm Squash");
    story.expect_recovered(&["one side two"]);
}
