//! Two clones that change one reason at the same time.

use super::*;

/// Returns two clones that share a reason, and its id.
fn clones() -> ([Repo; 2], String) {
    let one = project();
    let id = commit_lease(&one);
    let two = one.bare_remote("origin").clone_as("two", &[]);
    sync(&[&one, &two]);
    ([one, two], id)
}

fn sync(repos: &[&Repo]) {
    for repo in repos.iter().chain(repos) {
        repo.ultragit(&["sync"]).ok();
    }
}

#[test]
fn two_edits_both_show_until_one_is_retired() {
    let ([one, two], id) = clones();
    let first = reason(&one, &["edit", &id, "--reasoning", "First wording"]);
    reason(&two, &["edit", &id, "--reasoning", "Second wording"]);
    sync(&[&one, &two]);
    assert_eq!(one.raw_note("HEAD"), two.raw_note("HEAD"));
    read(&two, &["lease.py"])
        .says("First")
        .says("Second")
        .never_says(WHY);
    (two.ultragit(&["reason", "edit", &id, "--task", "T-2"]))
        .fails(1)
        .says(&first);

    reason(
        &two,
        &["retire", &first, "--because", "The other is better"],
    );
    read(&two, &["lease.py"]).says("Second").never_says("First");
    replace(&two, "settings.py", "25", "60");
    two.ultragit(&["check"]).fails(3);
}

#[test]
fn an_edit_and_two_retirements_keep_everyones_words() {
    let ([one, two], id) = clones();
    reason(&one, &["edit", &id, "--reasoning", "New wording"]);
    reason(&one, &["retire", &id, "--because", "Leases renew"]);
    reason(&two, &["retire", &id, "--because", "Leases are gone"]);
    sync(&[&one, &two]);
    assert_eq!(one.raw_note("HEAD"), two.raw_note("HEAD"));
    read(&two, &["lease.py"]).never_says("New wording");
    let all = sh(&two, "git ultragit read --all lease.py");
    all.says("New wording")
        .says("Leases renew")
        .says("Leases are gone");
}

#[test]
fn an_edit_reaches_a_squash_that_its_editor_never_saw() {
    let ([one, two], id) = clones();
    two.stage_function("more");
    two.commit("More");
    sh(
        &two,
        "git switch -qc squash; git reset -q --soft HEAD~2; git commit -qm Squashed",
    );
    read(&two, &["lease.py"]).says(WHY);
    reason(&one, &["edit", &id, "--reasoning", "New wording"]);
    sync(&[&one, &two]);
    read(&two, &["lease.py"])
        .says("New wording")
        .never_says(WHY);
}
