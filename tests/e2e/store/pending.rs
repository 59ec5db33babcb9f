//! Pending context: who writes it, and which commit gets it.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::harness::Repo;

const PENDING: &str = "pending-context.json";

fn set(repo: &Repo, reasoning: &str) {
    repo.ultragit(&["context", "set", "--reasoning", reasoning])
        .ok();
}

/// `main` and `side` have each changed `README`, and `side` has one clean commit before that.
fn diverged() -> Repo {
    let repo = Repo::ready();
    repo.git(&["switch", "-c", "side"]).ok();
    repo.stage_function("side");
    repo.commit("Clean");
    repo.stage("README", "Side\n");
    repo.commit("Conflicting");
    repo.git(&["switch", "main"]).ok();
    repo.stage("README", "Main\n");
    repo.commit("Main");
    repo
}

#[track_caller]
fn assert_still_waiting(repo: &Repo, how: &str) {
    for commit in repo.git(&["rev-list", "HEAD"]).ok().stdout.lines() {
        assert_eq!(repo.contexts(commit), [] as [serde_json::Value; 0], "{how}");
    }
    repo.commit("Next");
    assert_eq!(repo.reasons("HEAD"), ["Waiting"], "{how}");
}

#[test]
fn fields_merge_and_go_to_the_next_commit_once() {
    let repo = Repo::ready();
    repo.ultragit(&["context", "set", "--task", "OLD-1", "--tags", "mqtt, pool"])
        .ok()
        .says("Context saved. Will be consumed by the next commit.");
    repo.ultragit(&[
        "context",
        "set",
        "--task",
        "PROJ-442",
        "--reasoning",
        "Bounded",
    ])
    .ok();
    repo.ultragit(&["context", "show"])
        .ok()
        .stdout_has("PROJ-442")
        .stdout_has("mqtt");
    let shown = repo.ultragit(&["context", "show", "--json"]).ok().json();
    assert_eq!(shown["reasoning"], "Bounded");

    repo.stage_function("pool");
    repo.commit("Pool");
    let contexts = repo.contexts("HEAD");
    assert_eq!(contexts.len(), 1);
    assert_eq!(contexts[0]["task"], "PROJ-442");
    assert_eq!(contexts[0]["reasoning"], "Bounded");
    assert_eq!(contexts[0]["tags"], json!(["mqtt", "pool"]));
    assert!(!repo.state(PENDING).exists());

    repo.stage_function("other");
    repo.commit("Other");
    assert!(repo.contexts("HEAD").is_empty());
}

#[test]
fn clear_deletes_it() {
    let repo = Repo::ready();
    set(&repo, "Never mind");
    repo.ultragit(&["context", "set", "--clear"]).ok();
    assert!(!repo.state(PENDING).exists());
    repo.ultragit(&["context", "set", "--clear"]).ok();
    repo.commit("Next");
    assert_eq!(repo.note("HEAD"), None);
}

#[test]
fn racing_writers_each_keep_their_field() {
    let repo = Repo::ready();
    let fields = ["task", "reasoning", "dependencies"];
    let writers = fields.map(|f| {
        repo.ultragit(&["context", "set", &format!("--{f}"), f])
            .spawn()
    });
    for writer in writers {
        writer.wait().exits(0);
    }
    repo.commit("Next");
    let contexts = repo.contexts("HEAD");
    for field in fields {
        assert_eq!(contexts[0][field], field);
    }
}

#[test]
fn other_programs_may_write_the_file() {
    let repo = Repo::ready();
    for text in [
        r#"{"reasoning": "Theirs"}"#,
        "\u{feff}\r\n{\r\n  \"reasoning\": \"Theirs\"\r\n}\r\n\r\n",
        r#"{"reasoning": "Theirs", "task": null, "tags": null, "client": "editor"}"#,
    ] {
        repo.write(repo.state(PENDING), text);
        repo.git(&["commit", "--allow-empty", "-m", "Next"])
            .ok()
            .warns(0);
        assert_eq!(repo.reasons("HEAD"), ["Theirs"], "{text}");
    }
}

#[test]
fn the_environment_gives_context_and_the_file_beats_it() {
    let repo = Repo::ready();
    let commit = || {
        repo.git(&["commit", "--allow-empty", "-m", "Next"])
            .env("ULTRAGIT_TASK", "ENV-1")
            .env("ULTRAGIT_REASONING", "From the environment")
            .env("ULTRAGIT_DEPENDENCIES", "Assumes a socket")
            .env("ULTRAGIT_TAGS", "a,b")
            .ok()
    };
    commit();
    let context = &repo.contexts("HEAD")[0];
    assert_eq!(context["task"], "ENV-1");
    assert_eq!(context["reasoning"], "From the environment");
    assert_eq!(context["dependencies"], "Assumes a socket");
    assert_eq!(context["tags"], json!(["a", "b"]));

    set(&repo, "From the file");
    commit();
    assert_eq!(repo.reasons("HEAD"), ["From the file"]);
}

#[test]
fn old_context_is_used_with_a_warning_that_gives_its_age() {
    let repo = Repo::ready();
    let commit_aged = |minutes| {
        let timestamp = (Timestamp::now() - SignedDuration::from_mins(minutes)).to_string();
        let pending = json!({"reasoning": "Old", "timestamp": timestamp});
        repo.write(repo.state(PENDING), pending.to_string());
        let ran = repo
            .git(&["commit", "-q", "--allow-empty", "-m", "Next"])
            .ok();
        assert_eq!(repo.reasons("HEAD"), ["Old"]);
        ran
    };
    commit_aged(5).warns(0);
    commit_aged(25)
        .warns(1)
        .stderr_has("25")
        .stderr_has("ultragit context set --clear");
}

#[test]
fn each_worktree_has_its_own() {
    let repo = Repo::ready();
    let other = repo.worktree("other");
    set(&repo, "Here");
    set(&other, "There");
    other.commit("In the other");
    repo.commit("In the first");
    assert_eq!(other.reasons("HEAD"), ["There"]);
    assert_eq!(repo.reasons("HEAD"), ["Here"]);
}

#[test]
fn a_refused_commit_leaves_it_waiting() {
    let repo = Repo::ready();
    set(&repo, "Waiting");
    repo.hook("commit-msg", "exit 1");
    repo.git(&["commit", "--allow-empty", "-m", "Refused"])
        .fails(1);
    repo.hook("commit-msg", "exit 0");
    assert_still_waiting(&repo, "refused by commit-msg");
}

#[test]
fn an_amend_and_a_revert_take_it() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.commit("Pool");
    set(&repo, "Amended");
    repo.git(&["commit", "--amend", "-m", "Pool connections"])
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["Amended"]);
    set(&repo, "Reverted");
    repo.git(&["revert", "--no-edit", "HEAD"]).ok();
    assert_eq!(repo.reasons("HEAD"), ["Reverted"]);
}

#[test]
fn the_commit_that_ends_a_merge_takes_it() {
    let repo = diverged();
    repo.git(&["merge", "side"]).fails(1);
    repo.stage("README", "Both\n");
    set(&repo, "Kept both");
    repo.git(&["commit", "--no-edit"]).ok();
    assert_eq!(repo.reasons("HEAD"), ["Kept both"]);
}

#[test]
fn commits_made_at_an_edit_stop_take_it() {
    let repo = Repo::ready();
    for name in ["first", "second"] {
        repo.stage_function(name);
        repo.commit(name);
    }
    repo.git(&["rebase", "-i", "HEAD~2"])
        .env("GIT_SEQUENCE_EDITOR", "sed -i.bak 1s/pick/edit/")
        .ok();
    set(&repo, "Amended at the stop");
    repo.git(&["commit", "--amend", "-m", "First"]).ok();
    set(&repo, "New at the stop");
    repo.stage_function("between");
    repo.commit("Between");
    repo.git(&["rebase", "--continue"]).ok();
    assert_eq!(repo.reasons("HEAD~2"), ["Amended at the stop"]);
    assert_eq!(repo.reasons("HEAD~"), ["New at the stop"]);
    assert!(repo.reasons("HEAD").is_empty());
}

#[test]
fn replayed_commits_leave_it_waiting_and_take_nothing_from_the_environment() {
    for script in [
        "git cherry-pick side~",
        "git cherry-pick -e side~",
        "git cherry-pick -X theirs main..side",
        "git rebase side~",
        "git rebase --apply side~",
        "GIT_REFLOG_ACTION=commit git rebase side~",
        "GIT_SEQUENCE_EDITOR='sed -i.bak s/^pick/reword/' git rebase -i side~",
        "GIT_SEQUENCE_EDITOR='sed -i.bak 2s/^pick/squash/' git rebase -i side~2 side",
        "GIT_SEQUENCE_EDITOR='sed -i.bak 2s/^pick/fixup/' git rebase -i side~2 side",
        "git format-patch --stdout -1 side~ | git am",
    ] {
        let repo = diverged();
        set(&repo, "Waiting");
        repo.call("sh", &["-c", script])
            .env("ULTRAGIT_TASK", "ENV-1")
            .ok()
            .warns(0);
        assert_still_waiting(&repo, script);
    }
}

#[test]
fn commits_replayed_after_a_conflict_leave_it_waiting() {
    for (start, resume) in [
        ("git cherry-pick side", "git cherry-pick --continue"),
        ("git cherry-pick main..side", "git cherry-pick --continue"),
        ("git rebase side", "git rebase --continue"),
        ("git rebase --apply side", "git rebase --continue"),
        (
            "git format-patch --stdout -1 side | git am -3",
            "git am --continue",
        ),
    ] {
        let repo = diverged();
        set(&repo, "Waiting");
        repo.call("sh", &["-c", start]).run().says("CONFLICT");
        repo.stage("README", "Both\n");
        repo.call("sh", &["-c", resume])
            .env("ULTRAGIT_TASK", "ENV-1")
            .ok()
            .warns(0);
        assert_still_waiting(&repo, start);
    }
}

#[test]
fn an_abandoned_pick_does_not_cost_the_next_commit_its_context() {
    let repo = diverged();
    set(&repo, "Waiting");
    repo.git(&["cherry-pick", "side"]).fails(1);
    repo.stage("README", "Both\n");
    repo.git(&["commit"]).env("GIT_EDITOR", "false").fails(1);
    repo.git(&["cherry-pick", "--abort"]).ok();
    assert_still_waiting(&repo, "an aborted pick");
}

#[test]
fn a_pick_in_a_reftable_repository_leaves_it_waiting() {
    let Some(repo) = Repo::reftable() else { return };
    let repo = repo.seeded().init();
    repo.stage_function("pool");
    let picked = repo.commit("Pool");
    repo.git(&["reset", "--hard", "HEAD~"]).ok();
    repo.commit("Elsewhere");
    set(&repo, "Waiting");
    repo.git(&["cherry-pick", "-e", &picked]).ok();
    assert_still_waiting(&repo, "reftable");
}
