//! The rewrites that a reason must follow.

use super::{Story, everywhere};

#[test]
fn an_amend_keeps_its_reason_and_takes_a_new_one() {
    everywhere(|s| {
        s.add("a");
        s.sh("git commit -q --amend -m Reworded");
        s.stage_function("b");
        s.sh("git ultragit commit -q --amend --no-edit --reasoning b");
        s.expect(&["a b"]);
        assert_eq!(s.operation("HEAD"), "amend");
    });
}

#[test]
fn an_amend_that_reworks_a_change_keeps_its_reason() {
    everywhere(|s| {
        s.stage("new.txt", "first try\n");
        s.commit_because("Try", "a");
        s.stage("new.txt", "something else entirely\n");
        s.sh("git commit -q --amend --no-edit && git mv new.txt moved.txt && git commit -q --amend --no-edit");
        s.expect(&["a"]);
        assert_eq!(
            s.contexts("HEAD")[0]["files"],
            serde_json::json!(["moved.txt"])
        );
    });
}

#[test]
fn every_kind_of_rebase_moves_the_reasons() {
    for rebase in [
        "rebase --merge base",
        "rebase --apply base",
        "rebase --onto base start",
        "pull --rebase . base",
        "rebase --exec 'git commit --amend --no-edit -s' base",
    ] {
        everywhere(|s| {
            s.add("a b");
            s.on_base(|| s.add("up"));
            s.sh(&format!("git {rebase}"));
            s.expect(&["up", "a", "b"]);
        });
    }
}

#[test]
fn a_resolved_conflict_keeps_its_reason() {
    for (backend, finish) in [
        ("--merge", ""),
        ("--apply", ""),
        ("--merge", "git commit -qm Resolved &&"),
    ] {
        everywhere(|s| {
            s.edit(5, "ours", "a");
            s.add("b");
            s.on_base(|| s.edit(5, "theirs", "up"));
            s.git(&["rebase", backend, "base"]).fails(1);
            s.sh("git checkout base -- list.txt");
            s.set(5, "neither");
            s.sh(&format!("{finish} git rebase --continue"));
            s.expect(&["up", "a", "b"]);
        });
    }
}

#[test]
fn rebasing_merges_moves_the_reasons_of_sides_and_merge() {
    everywhere(|s| {
        s.add("a");
        s.sh("git switch -qc side");
        s.add("b");
        s.sh("git switch -q topic && git merge -q --no-ff --no-commit side");
        s.commit_because("Merge branch side", "m");
        s.on_base(|| s.add("up"));
        s.sh("git rebase --rebase-merges base");
        s.expect(&["up", "a", "b", "m"]);
    });
}

#[test]
fn reordering_and_rewording_keep_each_reason_with_its_change() {
    everywhere(|s| {
        s.add("a b c");
        s.rebase("start", "1{h;d;};2s/pick/reword/;3G")
            .env("GIT_EDITOR", "echo Reworded >")
            .ok();
        s.expect(&["b", "c", "a"]);
        assert_eq!(s.operation("HEAD~2"), "rebase");
    });
}

#[test]
fn a_new_commit_at_an_edit_stop_has_only_its_own_reason() {
    everywhere(|s| {
        s.add("a b");
        s.on_base(|| s.add("up"));
        s.rebase("base", "1s/pick/edit/").ok();
        s.stage("a.rs", "fn reworked() {}\n");
        s.sh("git commit -q --amend --no-edit && git ultragit context set --reasoning new");
        s.stage_function("new");
        s.sh("git commit -qm New && git rebase --continue");
        s.expect(&["up", "a", "new", "b"]);
    });
}

#[test]
fn a_split_gives_the_reason_to_each_part_with_some_of_its_change() {
    everywhere(|s| {
        s.stage_function("one");
        s.stage_function("two");
        s.stage("plain.rs", "\n}\nOk(())\n");
        s.commit_because("Add both", "a");
        s.add("b");
        s.on_base(|| s.add("up"));
        s.rebase("base", "1s/pick/edit/").ok();
        s.sh("git reset -q HEAD~ && for f in one plain two; do git add $f.rs && git commit -qm $f; done && git rebase --continue");
        s.expect(&["up", "a", "", "a", "b"]);
        assert_eq!(
            s.contexts("HEAD~1")[0]["files"],
            serde_json::json!(["two.rs"])
        );
    });
}

#[test]
fn splitting_a_squash_hands_each_reason_back_to_its_own_lines() {
    everywhere(|s| {
        s.edit(5, "fifth", "a");
        s.edit(40, "fortieth", "b");
        s.rebase("start", "2s/pick/squash/").ok();
        s.sh("git reset -q --hard start");
        s.set(40, "fortieth");
        s.commit("Second");
        s.set(5, "fifth");
        s.commit("First");
        s.expect(&["b", "a"]);
    });
}

#[test]
fn a_squash_holds_each_reason_once_even_if_overwritten() {
    for verb in ["squash", "fixup"] {
        everywhere(|s| {
            s.edit(5, "first", "a");
            s.add("b");
            s.edit(5, "item 5", "c");
            s.add("d");
            let mut sources = ["HEAD~3", "HEAD~2", "HEAD~1"].map(|rev| s.rev(rev));
            sources.sort();
            s.on_base(|| s.add("up"));
            s.rebase("base", &format!("2,3s/pick/{verb}/")).ok();
            s.expect(&["up", "a b c", "d"]);
            assert_eq!(s.operation("HEAD~1"), "squash");
            assert_eq!(
                s.note("HEAD~1").unwrap()["provenance"]["derived_from"],
                serde_json::json!(sources)
            );
        });
    }
}

#[test]
fn an_autosquash_brings_the_fixups_reason() {
    everywhere(|s| {
        s.add("a b");
        s.stage_function("fix");
        s.sh("git ultragit commit -q --fixup HEAD~ --reasoning fix && git rebase -i --autosquash start");
        s.expect(&["a fix", "b"]);
    });
}

#[test]
fn a_fixup_with_a_conflict_brings_its_reason() {
    everywhere(|s| {
        s.add("a");
        s.edit(5, "first", "b");
        s.edit(5, "second", "c");
        s.rebase("start", "2d;3s/pick/fixup/").fails(1);
        s.sh("git checkout start -- list.txt");
        s.set(5, "third");
        s.sh("git rebase --continue");
        s.expect(&["a c"]);
    });
}

#[test]
fn cherry_picks_copy_their_reasons() {
    for (pick, expected) in [
        ("topic~", &["up", "a"][..]),
        ("start..topic", &["up", "a", "b"]),
        ("-e topic", &["up", "b"]),
        ("-n topic~ && git commit -qm Picked", &["up", "a"]),
        ("-n start..topic && git commit -qm Picked", &["up", "a b"]),
    ] {
        everywhere(|s| {
            s.add("a b");
            s.sh("git switch -q base");
            s.add("up");
            s.sh(&format!("git cherry-pick {pick}"));
            s.expect(expected);
        });
    }
}

#[test]
fn a_conflicted_cherry_pick_copies_its_reason() {
    everywhere(|s| {
        s.edit(5, "ours", "a");
        s.sh("git switch -q base");
        s.edit(5, "theirs", "up");
        s.git(&["cherry-pick", "topic"]).fails(1);
        s.sh("git checkout base -- list.txt");
        s.set(5, "neither");
        s.sh("git cherry-pick --continue");
        s.expect(&["up", "a"]);
        assert_eq!(s.operation("HEAD"), "cherry-pick");
    });
}

#[test]
fn a_squash_merge_takes_the_branchs_reasons() {
    for commit in [
        "git commit -qm Squashed",
        "git commit -q",
        "git -c core.hooksPath=/dev/null ultragit commit -qm Squashed",
    ] {
        everywhere(|s| {
            s.edit(5, "first", "a");
            s.edit(5, "second", "b");
            s.sh("git switch -q base");
            s.add("up");
            s.sh(&format!("git merge --squash topic && {commit}"));
            s.expect(&["up", "a b"]);
            assert_eq!(s.operation("HEAD"), "squash");
            assert!(!s.state("pending-squash.json").exists());
        });
    }
}

#[test]
fn a_reset_and_a_new_commit_keep_the_reasons() {
    for reset in [
        "--soft start",
        "--mixed start",
        "--soft start && git switch -qc other",
    ] {
        everywhere(|s| {
            s.stage("new.txt", "overwritten later\n");
            s.commit_because("Draft", "a");
            s.stage("new.txt", "the final text\n");
            s.commit_because("Finish", "b");
            s.add("c");
            s.sh(&format!(
                "git reset -q {reset} && git add -A && git commit -qm All"
            ));
            s.expect(&["a b c"]);
        });
    }
}

#[test]
fn a_reset_is_followed_with_reflogs_off() {
    let s = Story::plain();
    s.sh("git config core.logAllRefUpdates false && rm -r .git/logs");
    s.add("a b");
    s.sh("git reset -q --soft start && git commit -qm All");
    s.expect(&["a b"]);
}

#[test]
fn the_reason_of_an_empty_commit_follows_amend_rebase_and_squash() {
    everywhere(|s| {
        s.add("a");
        s.commit_because("Nothing", "empty");
        s.sh("git commit -q --amend --allow-empty -m Reworded");
        s.on_base(|| s.add("up"));
        s.sh("git rebase base");
        s.rebase("base", "2s/pick/fixup/").ok();
        s.expect(&["up", "a empty"]);
    });
}

#[test]
fn words_added_to_the_original_later_reach_its_copies() {
    let s = Story::plain();
    s.add("a");
    let original = s.rev("HEAD");
    s.on_base(|| s.add("up"));
    s.sh("git rebase base && git commit -q --amend -m Reworded");
    s.settle();
    s.ultragit(&["annotate", "--commit", &original, "--reasoning", "late"])
        .ok();
    s.expect(&["up", "a late"]);
}
