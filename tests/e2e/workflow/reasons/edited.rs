//! `reason edit`, and the prefixes of ids.

use super::*;

const BETTER: &str = "A lease has to last longer";

#[test]
fn an_edit_replaces_the_given_fields_in_every_reader_and_through_rewrites() {
    let repo = project();
    let id = commit_lease(&repo);
    reason(&repo, &["edit", &id[..5], "--reasoning", BETTER]);
    for rewrite in ["true", "git commit -q --amend -m Lease"] {
        sh(&repo, rewrite);
        for verb in [
            "read --all lease.py",
            "show",
            "log",
            "search lease",
            "log --markdown HEAD",
        ] {
            sh(&repo, &format!("git ultragit {verb}"))
                .says(BETTER)
                .never_says(WHY);
        }
    }
    read(&repo, &["lease.py"]).says("T-1").says(ASSUMES);
    // The first id still leads to the reason, and an empty value removes a field.
    reason(&repo, &["edit", &id, "--task", ""]);
    read(&repo, &["lease.py"]).says(BETTER).never_says("T-1");
    (repo.ultragit(&["reason", "edit", &id, "--reasoning", BETTER]))
        .fails(2)
        .says("changes nothing");
}

#[test]
fn an_assumption_keeps_its_id_and_acknowledgement_when_it_is_kept_or_reworded() {
    let repo = project();
    let (id, assumption) = (commit_lease(&repo), assumption_id(&repo));
    replace(&repo, "settings.py", "25", "28");
    repo.ultragit(&["commit", "-qm", "Wait", "--ack", &assumption[..3]])
        .ok();
    reason(&repo, &["edit", &id, "--reasoning", BETTER]);
    reason(
        &repo,
        &["edit", &id, "--dependencies", "TIMEOUT is below 30"],
    );
    assert_eq!(assumption_id(&repo), assumption);
    repo.ultragit(&["check", "--all"]).ok();

    replace(&repo, "settings.py", "28", "60");
    let found = repo.ultragit(&["check"]).fails(3);
    found.says("below 30").says(BETTER).never_says(ASSUMES);
}

#[test]
fn editing_an_assumption_away_is_told_to_the_reviewer() {
    let repo = project();
    let id = commit_lease(&repo);
    replace(&repo, "settings.py", "8080", "9090");
    repo.commit("Move the port");
    repo.git(&["switch", "-qc", "topic"]).ok();
    replace(&repo, "settings.py", "25", "60");
    repo.commit("Wait longer");
    reason(&repo, &["edit", &id, "--dependencies", "PORT is 9090"]);
    sh(&repo, "git ultragit check")
        .says("edited away")
        .says(ASSUMES);
    repo.ultragit(&["check", "--all"])
        .ok()
        .says("PORT is 9090")
        .never_says(ASSUMES);
}

#[test]
fn retracting_an_old_version_keeps_the_edit_and_retracting_that_erases_all() {
    let repo = project();
    let old = commit_lease(&repo);
    let middle = reason(&repo, &["edit", &old, "--reasoning", BETTER]);
    repo.ultragit(&["annotate", "--retract", &old[..6]]).ok();
    assert_eq!(repo.reasons("HEAD"), [BETTER]);
    replace(&repo, "settings.py", "25", "60");
    repo.ultragit(&["check"]).fails(3).says(ASSUMES);

    let last = reason(&repo, &["edit", &middle, "--task", "T-2"]);
    repo.ultragit(&["annotate", "--retract", &last]).ok();
    let note = repo.raw_note("HEAD").unwrap();
    assert!(!note.contains(BETTER) && !note.contains(ASSUMES), "{note}");
}

#[test]
fn an_ambiguous_prefix_lists_its_ids() {
    let repo = project();
    let contexts = r#"[{"id": "abc111111111", "reasoning": "One"}, {"id": "abc222222222", "reasoning": "Two"}]"#;
    let head = repo.rev("HEAD");
    repo.settle();
    let note =
        format!(r#"{{"$schema": "ultragit/v1", "commit": "{head}", "contexts": {contexts}}}"#);
    repo.put_note("HEAD", &note);
    (repo.ultragit(&["reason", "retire", "ABC", "--because", "It is stale"]))
        .fails(1)
        .says("abc111111111 is a reason: One")
        .says("abc222222222 is a reason: Two")
        .says("It is stale");
    reason(&repo, &["edit", "abc2", "--reasoning", "Three"]);
    repo.ultragit(&["show"])
        .ok()
        .says("One")
        .says("Three")
        .never_says("Two");
}
