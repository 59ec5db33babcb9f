//! `reason retire`, and what a retraction leaves behind.

use super::*;

const BECAUSE: &str = "Leases renew now";

#[test]
fn a_retired_reason_leaves_read_and_events_and_is_marked_elsewhere() {
    let repo = project();
    let id = commit_lease(&repo);
    let event = "git ultragit workflow --event file.read --file lease.py";
    sh(&repo, event).says(WHY);
    repo.git(&["switch", "-qc", "topic"]).ok();
    repo.stage_function("renew");
    repo.commit("Renew leases");
    let retire =
        format!("GIT_AUTHOR_NAME=Bo git ultragit reason retire {id} --because '{BECAUSE}'");
    sh(&repo, &retire);

    let more = "echo more >>renew.rs; git commit -qam More";
    let squash = "GIT_SEQUENCE_EDITOR='sed -i.old 2s/pick/squash/' git rebase -qi main";
    for rewrite in ["true", "git commit -q --amend -m Renew", more, squash] {
        sh(&repo, rewrite);
        read(&repo, &["lease.py"]).never_says(WHY);
    }
    sh(&repo, event).never_says(WHY);
    read(&repo, &["settings.py"]).never_says(ASSUMES);
    read(&repo, &["renew.rs"]).never_says(BECAUSE);
    for verb in ["read --all lease.py", "show main", "log", "search outlive"] {
        let said = sh(&repo, &format!("git ultragit {verb}"));
        said.says(WHY).says("Retired by Bo").says(BECAUSE);
    }
    // The branch has not been merged.
    read(&repo, &["--rev", "main", "lease.py"]).says(WHY);
}

#[test]
fn breaking_an_assumption_and_ending_it_is_seen_by_the_reviewer() {
    let ends = [
        ("reason retire $REASON --because Renewed", "retired by Bo"),
        (
            "reason retire $ASSUMPTION --because Renewed",
            "retired by Bo",
        ),
        ("annotate --retract $REASON", "retracted by Bo"),
    ];
    for (end, said) in ends {
        for ends_first in [true, false] {
            let repo = project();
            let (id, assumption) = (commit_lease(&repo), assumption_id(&repo));
            let end = end
                .replace("$REASON", &id)
                .replace("$ASSUMPTION", &assumption[..7]);
            let end = format!("GIT_AUTHOR_NAME=Bo git ultragit {end}");
            let change = "sed -i.old s/25/60/ settings.py; git commit -qam 'Wait longer'";
            let steps = if ends_first {
                [&end, change]
            } else {
                [change, &end]
            };
            sh(
                &repo,
                &format!("git switch -qc topic; {}", steps.join("; ")),
            );
            for verb in ["check", "check --format markdown", "log --markdown"] {
                sh(&repo, &format!("git ultragit {verb}"))
                    .says(said)
                    .says("25 → 60");
            }
            // Once that is merged, nobody hears of it again.
            let date = "GIT_COMMITTER_DATE=2090-01-01T00:00:00Z";
            sh(
                &repo,
                &format!("git switch -q main; {date} git merge -q --no-ff topic -m Merge"),
            );
            sh(
                &repo,
                "git switch -qc next; sed -i.old s/60/70/ settings.py",
            );
            repo.ultragit(&["check"]).ok().never_says("by Bo");
        }
    }
}

#[test]
fn retiring_one_assumption_leaves_the_rest_of_its_reason() {
    let repo = project();
    let (id, assumption) = (commit_lease(&repo), assumption_id(&repo));
    reason(
        &repo,
        &[
            "edit",
            &id,
            "--dependencies",
            &format!("{ASSUMES}; PORT is free"),
        ],
    );
    let retirement = reason(&repo, &["retire", &assumption, "--because", BECAUSE]);
    read(&repo, &["lease.py"])
        .says(WHY)
        .says("PORT is free")
        .never_says(ASSUMES);
    sh(&repo, "git ultragit read --all lease.py")
        .says(ASSUMES)
        .says(BECAUSE);
    assert_ne!(assumption_id(&repo), assumption);

    repo.ultragit(&["annotate", "--retract", &retirement]).ok();
    read(&repo, &["lease.py"]).says(ASSUMES);
}

#[test]
fn a_message_is_retired_by_its_commit_also_after_a_rebase() {
    let repo = project();
    repo.git(&["switch", "-qc", "topic"]).ok();
    repo.stage("lease.py", function("lease"));
    let commit = repo.commit(&format!("Add a lease\n\n{WHY}.\n\nAssumes: {ASSUMES}"));
    replace(&repo, "settings.py", "25", "60");
    repo.commit("Wait longer");
    repo.ultragit(&["check"]).fails(3);
    reason(&repo, &["retire", &commit[..9], "--because", BECAUSE]);
    sh(
        &repo,
        "git switch -q main; git commit -q --allow-empty -m On; git rebase -q main topic",
    );
    read(&repo, &["lease.py"]).never_says(WHY);
    sh(&repo, "git ultragit check").says(ASSUMES).says(BECAUSE);
    for verb in ["read --all lease.py", "show HEAD~", "search outlive"] {
        sh(&repo, &format!("git ultragit {verb}"))
            .says(WHY)
            .says(BECAUSE);
    }
    (repo.ultragit(&["reason", "retire", "HEAD", "--because", BECAUSE]))
        .fails(1)
        .says("gives no reason");
}

#[test]
fn a_retraction_leaves_who_and_when_but_no_words() {
    let repo = project();
    let id = commit_lease(&repo);
    reason(&repo, &["retire", &id, "--because", BECAUSE]);
    sh(
        &repo,
        &format!("GIT_AUTHOR_NAME=Bo git ultragit annotate --retract {id}"),
    );
    sh(&repo, "git commit -q --amend -m Lease");
    sh(&repo, "git ultragit show").says(&format!("context {id}, by Bo on 2"));
    let note = repo.note("HEAD").unwrap().to_string();
    assert!(!note.contains(WHY) && !note.contains(ASSUMES), "{note}");
}
