//! Notes that the user copies with `git notes copy`.

use crate::harness::{NOTES_REF, Repo};

/// Puts a commit that shares nothing with the annotated one in its place, and returns the old id.
fn rewritten(repo: &Repo) -> String {
    repo.stage_function("old");
    let old = repo.commit_because("Old", "Bounded");
    repo.settle();
    repo.git(&["reset", "-q", "--hard", "HEAD~"]).ok();
    repo.stage("new.txt", "Nothing like it\n");
    repo.commit("New");
    assert!(repo.reasons("HEAD").is_empty());
    old
}

fn copy(repo: &Repo, old: &str) {
    repo.git(&["notes", "--ref", "ultragit", "copy", "-f", old, "HEAD"])
        .ok();
}

#[test]
fn a_copy_is_kept_whatever_git_is_set_to_copy_itself() {
    for pattern in [None, Some("refs/notes/commits"), Some("refs/notes/*")] {
        let repo = Repo::ready();
        if let Some(pattern) = pattern {
            repo.config("notes.rewriteRef", pattern);
        }
        let old = rewritten(&repo);
        repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "Own"])
            .ok();
        copy(&repo, &old);
        repo.ultragit(&["read", "new.txt"])
            .ok()
            .stdout_has("Bounded");
        assert_eq!(repo.reasons("HEAD"), ["Bounded", "Own"]);
        let note = repo.note("HEAD").unwrap();
        assert_eq!(note["commit"], repo.rev("HEAD"));
        assert_eq!(note["provenance"]["derived_from"][0], old);
    }
}

#[test]
fn a_copy_is_kept_when_a_commit_comes_before_the_next_read() {
    let repo = Repo::ready();
    copy(&repo, &rewritten(&repo));
    repo.commit_because("Next", "Other");
    assert_eq!(repo.reasons("HEAD~"), ["Bounded"]);
}

#[test]
fn a_copy_is_kept_in_a_clone_where_we_never_wrote() {
    let repo = Repo::ready();
    let old = rewritten(&repo);
    let clone = repo.clone_as("clone", &[]);
    clone
        .git(&["fetch", "origin", &format!("{NOTES_REF}:{NOTES_REF}")])
        .ok();
    copy(&clone, &old);
    clone.ultragit(&["show"]).ok().stdout_has("Bounded");
}

#[test]
fn gits_own_copy_of_a_skipped_commits_note_is_still_undone() {
    for reflogs in ["true", "false"] {
        let repo = Repo::ready();
        repo.config("notes.rewriteRef", "refs/notes/*");
        repo.config("core.logAllRefUpdates", reflogs);
        repo.git(&["branch", "topic"]).ok();
        repo.stage("README", "Theirs\n");
        repo.commit_because("Theirs", "Upstream");
        repo.git(&["switch", "-q", "topic"]).ok();
        repo.stage("README", "Ours\n");
        repo.commit_because("Ours", "Skipped");
        repo.settle();
        repo.git(&["rebase", "main"]).fails(1);
        if reflogs == "false" {
            std::fs::remove_dir_all(repo.git_dir.join("logs")).unwrap();
        }
        let busy = repo.hold_worker();
        repo.git(&["rebase", "--skip"]).ok();
        assert!(repo.raw_note("main").unwrap().contains("Skipped"));
        drop(busy);
        repo.ultragit(&["show", "main"]).ok().never_says("Skipped");
        assert_eq!(repo.reasons("main"), ["Upstream"]);
    }
}
