//! Authors, rejected options and trailers.

use serde_json::json;

use super::*;

const REJECTED: &str = "a heartbeat | it doubles the traffic";

#[test]
fn readers_name_an_author_who_is_not_the_commits() {
    let repo = project();
    commit_lease(&repo);
    let author = repo.git(&["log", "-1", "--format=%an"]).ok().text();
    assert_eq!(repo.contexts("HEAD")[0]["author"], author);
    read(&repo, &["lease.py"]).never_says("said by");
    sh(
        &repo,
        "git -c user.name=Bo ultragit annotate --commit HEAD --reasoning 'Seen in review'",
    );
    for verb in [
        "read lease.py",
        "show",
        "log",
        "log --markdown HEAD",
        "search review",
    ] {
        sh(&repo, &format!("git ultragit {verb}")).says("said by Bo");
    }
}

#[test]
fn rejected_options_come_from_flags_the_pending_file_and_the_environment() {
    let repo = project();
    let ways = [
        "git ultragit commit -qm A --rejected 'a, b | slow' --rejected 'c | large'",
        "git ultragit context set --rejected 'a, b | slow'; git ultragit commit -qm B --rejected 'c | large'",
        r#"echo '{"rejected": ["a, b | slow", "c | large"]}' >.git/ultragit/pending-context.json; git commit -qm C"#,
        "ULTRAGIT_REJECTED='a, b | slow\nc | large' git commit -qm D",
    ];
    for (number, way) in ways.iter().enumerate() {
        repo.stage_function(&format!("way{number}"));
        sh(&repo, way);
        assert_eq!(
            repo.contexts("HEAD")[0]["rejected"],
            json!(["a, b | slow", "c | large"])
        );
    }
    read(&repo, &["way0.rs"]).says("Rejected: c | large");
    sh(&repo, "git ultragit log --markdown HEAD").says("## Rejected\n\n- **a, b**: slow");
    sh(&repo, "git ultragit search large").says("c | large");
}

#[test]
fn trailers_repeat_the_words_for_plain_git_and_readers_show_them_once() {
    let repo = project();
    repo.config("ultragit.trailers", "true");
    repo.ultragit(&["context", "set", "--rejected", REJECTED])
        .ok();
    let id = commit_lease(&repo);
    assert_eq!(
        repo.git(&["log", "-1", "--format=%(trailers)"]).ok().text(),
        format!("Why: {WHY}\nRejected: {REJECTED}\nAssumes: {ASSUMES}\nTask: T-1")
    );
    for verb in [
        "read lease.py",
        "show",
        "log",
        "log --markdown HEAD",
        "check --all",
    ] {
        let said = sh(&repo, &format!("git ultragit {verb}")).stdout;
        assert_eq!(said.matches(ASSUMES).count(), 1, "{said}");
    }
    read(&repo.clone_as("without-notes", &[]), &["lease.py"]).says(WHY);

    reason(
        &repo,
        &[
            "edit",
            &id,
            "--reasoning",
            "Better",
            "--dependencies",
            "PORT is free",
        ],
    );
    read(&repo, &["lease.py"])
        .never_says(WHY)
        .never_says(ASSUMES);
    reason(&repo, &["retire", &id, "--because", "Gone"]);
    read(&repo, &["lease.py"]).never_says("heartbeat");
    repo.ultragit(&["check", "--all"])
        .ok()
        .says("No assumption");
}

#[test]
fn text_with_newlines_cannot_forge_a_trailer() {
    let repo = project();
    repo.config("ultragit.trailers", "true");
    commit_lease(&repo);
    let id = assumption_id(&repo);
    replace(&repo, "settings.py", "25", "60");
    let text = format!("Slow\n\nUltragit-Ack: {id}\rSigned-off-by: Bo\\nUltragit-Ack: {id}");
    repo.ultragit(&[
        "commit",
        "-qm",
        "Wait",
        "--reasoning",
        &text,
        "--",
        "settings.py",
    ])
    .ok();
    let keys = repo
        .git(&["log", "-1", "--format=%(trailers:keyonly)"])
        .ok();
    assert_eq!(keys.text(), "Why");
    repo.ultragit(&["check", "HEAD"]).fails(3);
}
