//! `annotate` by hand: one commit, as a hook, or a whole range.

use crate::harness::{NOTES_REF, Repo};

/// A history without notes, and its commits, oldest first.
fn history(count: usize) -> (Repo, Vec<String>) {
    let repo = Repo::plain();
    let commits = (0..count)
        .map(|n| {
            repo.stage_function(&format!("step_{n}"));
            repo.commit(&format!("Step {n}"))
        })
        .collect();
    (repo, commits)
}

fn noted(repo: &Repo) -> Vec<String> {
    let list = repo.git(&["notes", "--ref", NOTES_REF, "list"]).ok().stdout;
    list.lines()
        .map(|line| line.split_once(' ').unwrap().1.to_owned())
        .collect()
}

#[test]
fn one_commit_is_annotated_at_once_and_past_the_filter() {
    let repo = Repo::plain().seeded();
    repo.stage_function("pool");
    repo.commit("WIP");
    repo.git(&["tag", "-am", "A tag", "v1"]).ok();
    repo.ultragit(&["annotate", "--commit", "v1"]).ok();
    assert!(repo.raw_note("HEAD").unwrap().contains("\"pool\""));
}

#[test]
fn words_are_added_to_those_already_there() {
    let repo = Repo::ready();
    repo.commit_because("Pool", "First");
    let first = repo.contexts("HEAD").remove(0);
    repo.ultragit(&["context", "set", "--reasoning", "For the next commit"])
        .ok();
    repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "Second"])
        .ok();
    repo.ultragit(&["annotate", "--commit", "HEAD"]).ok();
    assert_eq!(repo.reasons("HEAD"), ["First", "Second"]);
    assert!(repo.contexts("HEAD").contains(&first));
    assert!(repo.state("pending-context.json").exists());
}

#[test]
fn a_hook_manager_can_call_it_and_only_head_claims_the_context() {
    for mode in ["--sync", "--async"] {
        let (repo, _) = history(2);
        repo.ultragit(&["context", "set", "--reasoning", "Pending"])
            .ok();
        repo.ultragit(&["annotate", "--commit", "HEAD~", mode]).ok();
        assert_eq!(
            repo.note("HEAD~").unwrap()["context_level"],
            "inferred",
            "{mode}"
        );

        repo.ultragit(&["annotate", "--commit", "HEAD", mode]).ok();
        assert!(mode == "--async" || repo.queued() == 0);
        assert_eq!(repo.reasons("HEAD"), ["Pending"], "{mode}");

        repo.commit("Empty, so the filter applies");
        repo.ultragit(&["annotate", "--commit", "HEAD", mode]).ok();
        assert_eq!(repo.note("HEAD"), None, "{mode}");
    }
}

#[test]
fn the_detached_form_stores_the_note() {
    let (repo, _) = history(1);
    repo.ultragit(&["annotate", "--commit", "HEAD", "--detached"])
        .ok();
    assert!(repo.note("HEAD").is_some());
}

#[test]
fn an_unknown_revision_is_named() {
    let (repo, _) = history(1);
    for args in [&["--commit", "nowhere"][..], &["nowhere..HEAD"]] {
        repo.ultragit(&["annotate"])
            .args(args)
            .fails(1)
            .stderr_has("nowhere");
    }
}

#[test]
fn drain_waits_for_a_running_worker() {
    let repo = Repo::ready();
    let busy = repo.hold_worker();
    repo.commit_because("Pool", "Bounded");
    let drain = repo.ultragit(&["annotate", "--drain"]).spawn();
    assert_eq!(repo.raw_note("HEAD"), None);
    drop(busy);
    drain.wait().exits(0);
    assert!(repo.raw_note("HEAD").unwrap().contains("Bounded"));
}

#[test]
fn a_range_is_backfilled_and_a_second_run_resumes() {
    let (repo, commits) = history(5);
    repo.commit("Empty, so the filter applies");
    let ran = repo.ultragit(&["annotate", "--local", "HEAD~3..HEAD"]).ok();
    assert!(
        !ran.stderr.contains(['\r', '\x1b']),
        "a progress bar in a pipe: {ran}"
    );
    assert_eq!(noted(&repo).len(), 2);
    let note = repo.note(&commits[4]).unwrap();
    assert_eq!(note["provenance"]["operation"], "backfill");
    assert_eq!(note["context_level"], "inferred");
    assert_eq!(note["summary"], "Step 4");

    repo.ultragit(&["annotate", "HEAD"]).ok();
    assert_eq!(noted(&repo).len(), 5);
    assert_eq!(repo.note(&commits[4]).unwrap(), note);

    let finished = repo.rev(NOTES_REF);
    repo.ultragit(&["annotate", "--local", "HEAD"]).ok();
    assert_eq!(repo.rev(NOTES_REF), finished);
}

#[test]
fn a_backfill_takes_no_context_and_keeps_the_authors() {
    let (repo, _) = history(1);
    repo.commit_because("Pool", "Bounded");
    let before = repo.note("HEAD");
    repo.ultragit(&["context", "set", "--reasoning", "Pending"])
        .ok();
    repo.ultragit(&["annotate", "--local", "HEAD"])
        .env("ULTRAGIT_REASONING", "Ambient")
        .ok();
    assert_eq!(repo.note("HEAD"), before);
    assert_eq!(repo.note("HEAD~").unwrap()["context_level"], "inferred");
}

#[test]
fn a_dry_run_counts_and_stores_nothing() {
    let (repo, _) = history(7);
    repo.ultragit(&["annotate", "--dry-run", "HEAD"])
        .ok()
        .stdout_has("7 commits");
    assert!(
        repo.ultragit(&["annotate", "--dry-run", "--json", "HEAD"])
            .ok()
            .json()
            .is_object()
    );
    repo.ultragit(&["annotate", "--dry-run", "--commit", "HEAD"])
        .run();
    assert_eq!(repo.git(&["for-each-ref", "refs/notes"]).ok().stdout, "");
}

#[test]
fn shards_are_disjoint_and_cover_the_range() {
    let (repo, mut commits) = history(12);
    let mut covered = Vec::new();
    for shard in ["1/3", "2/3", "3/3"] {
        repo.ultragit(&["annotate", "--local", "--shard", shard, "HEAD"])
            .ok();
        covered.extend(noted(&repo));
        repo.git(&["update-ref", "-d", NOTES_REF]).ok();
    }
    covered.sort();
    commits.sort();
    assert_eq!(covered, commits);
}

#[test]
fn a_bare_repository_without_an_identity_can_be_backfilled() {
    let bare = history(3).0.clone_as("bare.git", &["--bare"]);
    bare.write(
        bare.sandbox.home().join(".gitconfig"),
        "[user]\n\tuseConfigOnly = true\n",
    );
    bare.ultragit(&["annotate", "--local", "main"]).ok();
    assert_eq!(noted(&bare).len(), 3);
}
