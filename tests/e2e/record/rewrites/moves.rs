//! Rewrites that take a change's lines to another file.

use super::{Story, everywhere, lines};

const WHY: &str = "the-reason";

#[test]
fn an_amend_that_moves_the_lines_to_another_file_keeps_the_reason() {
    for hooks in ["", "-c core.hooksPath=/dev/null"] {
        everywhere(|s| {
            let list = s.read("list.txt");
            s.stage("list.txt", list.clone() + &lines("pool", 1..=10));
            s.commit_because("Add a pool", WHY);
            s.stage("list.txt", list);
            s.stage("pool.rs", lines("pool", 1..=10));
            s.sh(&format!("git {hooks} commit -q --amend --no-edit"));
            s.expect_recovered(&[WHY]);
            assert_eq!(s.files("HEAD"), ["pool.rs"]);
            s.expect_read("pool.rs", WHY);
        });
    }
}

#[test]
fn an_amend_that_renames_and_edits_keeps_the_reason() {
    let s = Story::plain();
    s.stage("old.rs", lines("pool", 1..=9) + "}\n");
    s.commit_because("Add a pool", WHY);
    s.sh("git mv old.rs new.rs");
    s.stage(
        "new.rs",
        lines("pool", 1..=6) + &lines("edited", 7..=9) + "}\n",
    );
    s.sh("git commit -q --amend --no-edit");
    s.expect(&[WHY]);
    s.expect_read("new.rs", WHY);
}

#[test]
fn a_reason_leaves_the_file_that_its_lines_left() {
    let s = Story::plain();
    let list = s.read("list.txt");
    s.stage("list.txt", list.clone() + &lines("pool", 1..=4));
    s.commit_because("Add a pool", WHY);
    s.stage("list.txt", list);
    s.set(5, "other work");
    s.stage("pool.rs", lines("pool", 1..=4));
    s.sh("git commit -q --amend --no-edit");
    s.expect(&[WHY]);
    assert_eq!(s.files("HEAD"), ["pool.rs"]);
}

#[test]
fn a_reason_follows_its_line_over_an_upstream_split_of_the_file() {
    for rewrite in [
        "! git rebase base; git checkout base list.txt; git add -A; edit; git rebase --continue",
        "git switch -q base; edit; git -c core.hooksPath=/dev/null commit -qm 'Squashed (#7)'",
    ] {
        let s = Story::plain();
        s.edit(50, "ours", WHY);
        s.on_base(|| {
            s.sh("tail -n 20 list.txt >end.txt; head -n 40 list.txt >new; mv new list.txt; git add -A");
            s.commit("Split the list");
        });
        s.sh(&format!(
            "edit() {{ sed 's/item 50/ours/' end.txt >new; mv new end.txt; git add -A; }}; {rewrite}"
        ));
        s.expect_recovered(&["", WHY]);
        s.expect_read("end.txt", WHY);
    }
}

#[test]
fn a_commit_that_merely_moves_the_lines_gets_no_reason() {
    let s = Story::plain();
    let list = s.read("list.txt");
    s.stage("pool.rs", lines("pool", 1..=4));
    s.commit_because("Add a pool", WHY);
    s.sh("git reset -q --hard start");
    s.stage("list.txt", list.clone() + &lines("pool", 1..=4));
    s.commit("Add it to the list");
    s.stage("list.txt", list);
    s.stage("pool.rs", lines("pool", 1..=4));
    s.commit("Move it");
    s.expect(&[WHY, ""]);
}

#[test]
fn another_file_with_the_same_header_gets_no_reason() {
    let s = Story::plain();
    s.stage("one.rs", lines("licence", 1..=8) + &lines("one", 1..=12));
    s.commit_because("Add one", WHY);
    s.sh("git reset -q --hard start");
    s.stage("two.rs", lines("licence", 1..=8) + &lines("two", 1..=2));
    s.sh("git commit -qm 'Add two' --date 2020-01-01T00:00:00");
    s.expect(&[""]);
}

#[test]
fn the_same_edit_to_another_file_gets_no_reason() {
    let s = Story::plain();
    s.stage("one.rs", lines("setting", 1..=4));
    s.commit_because("Set up one", WHY);
    s.sh("git switch -q base");
    s.stage("list.txt", s.read("list.txt") + &lines("setting", 1..=4));
    s.unseen("git commit -qm 'Set up the list' --date 2020-01-01T00:00:00");
    s.expect_recovered(&[""]);
}

#[test]
fn a_reason_follows_the_lines_that_overwrote_its_own_to_another_file() {
    for squash in [
        "git reset -q --soft start; git commit -qm Squashed",
        "git switch -q base; git merge -q --squash topic; git commit -qm Squashed",
        "git reset -q --hard $(git commit-tree -p start -m Squashed HEAD^{tree})",
    ] {
        let s = Story::plain();
        let list = s.read("list.txt");
        s.stage("list.txt", list.clone() + &lines("pool", 1..=4));
        s.commit_because("Add a pool", WHY);
        s.stage("list.txt", list.clone() + &lines("lease", 1..=4));
        s.commit("Lease instead");
        s.stage("list.txt", list);
        s.stage("lease.rs", lines("lease", 1..=4));
        s.commit("Move the lease");
        s.edit(5, "other work", "unrelated");
        s.sh(squash);
        s.expect_read("lease.rs", WHY);
        let other = s.ultragit(&["read", "list.txt", "-L", "5,5"]).ok().stdout;
        assert!(
            other.contains("unrelated") && !other.contains(WHY),
            "{other}"
        );
    }
}
