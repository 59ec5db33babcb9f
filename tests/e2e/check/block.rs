//! `check = block`: which commits it refuses, and that no fault of ours refuses any.

use std::fs;

use super::*;

fn blocking() -> Repo {
    let repo = noted();
    repo.ultragit(&["config", "set", "check", "block"]).ok();
    repo
}

#[track_caller]
fn is_refused(repo: &Repo, args: &[&str]) {
    let head = repo.rev("HEAD");
    commit(repo, args)
        .fails(1)
        .says(CHANGE)
        .says("Not committed");
    assert_eq!(repo.rev("HEAD"), head);
}

#[test]
fn it_judges_exactly_what_would_be_committed() {
    let repo = blocking();
    set_timeout(&repo, 60);
    is_refused(&repo, &["-am", "All"]);
    is_refused(&repo, &["-m", "Named", "config/app.py"]);
    repo.stage_function("staged");
    commit(&repo, &["-m", "Only what is staged"]).ok();
    is_refused(&repo, &["-a", "--amend", "--no-edit"]);

    repo.git(&["add", "config"]).ok();
    repo.write("README", "More\n");
    commit(&repo, &["-m", "Another file", "README"]).ok();
    set_timeout(&repo, 25);
    is_refused(&repo, &["-m", "Staged, and put back"]);
}

#[test]
fn each_way_to_acknowledge_lets_the_commit_through() {
    for script in [
        "git ultragit commit -am Raise --ack ID",
        "git ultragit context set --ack ID && git commit -am Raise",
        "git commit -am Raise --trailer 'Ultragit-Ack: ID'",
    ] {
        let repo = blocking();
        let script = script.replace("ID", &id(&repo)) + " && git commit --amend --no-edit";
        set_timeout(&repo, 60);
        repo.call("sh", &["-ec", &script]).ok().warns(0);
        repo.ultragit(&["check", "HEAD"]).ok().says("acknowledged");
    }
}

#[test]
fn a_trailer_in_the_diff_below_the_message_acknowledges_nothing() {
    let repo = blocking();
    let notes = format!("Ultragit-Ack: {}\n", id(&repo));
    repo.stage("NOTES", &notes);
    repo.commit("Notes");
    repo.write("NOTES", notes + "More\n");
    set_timeout(&repo, 60);
    is_refused(&repo, &["-a", "--verbose", "--edit", "-m", "Raise"]);
}

#[test]
fn no_verify_commits_with_a_warning_and_merges_and_picks_go_through() {
    let repo = blocking();
    repo.git(&["switch", "-qc", "topic"]).ok();
    set_timeout(&repo, 60);
    commit(&repo, &["--no-verify", "-am", "Raise"])
        .ok()
        .says(CHANGE);
    let script = "git switch -qc merged main; git merge --no-ff topic
                  git switch -qc picked main; git cherry-pick -e topic";
    repo.call("sh", &["-ec", script]).ok();
}

#[test]
fn a_fault_of_ours_never_blocks() {
    let faults: [fn(&Repo, Call) -> Call; 5] = [
        |_, commit| commit.env("ULTRAGIT_TEST_PANIC", "check"),
        |_, commit| commit.env("ULTRAGIT_TEST_PANIC", "hook"),
        |_, commit| commit.env(PATIENT.0, "0"),
        |repo, commit| {
            await_list(repo);
            repo.put_note("HEAD", "{ not a note");
            commit
        },
        |repo, commit| {
            fs::remove_file(repo.sandbox.bin().join("git-ultragit")).unwrap();
            commit
        },
    ];
    for fault in faults {
        let repo = blocking();
        set_timeout(&repo, 60);
        let call = fault(&repo, commit(&repo, &["-am", "Raise"]));
        call.ok().stderr_has("[ultragit] warning:");
    }
}

#[test]
fn the_shared_file_blocks_only_after_init() {
    let repo = noted();
    repo.write(".ultragit-config.toml", "[ultragit]\ncheck = \"block\"\n");
    repo.ultragit(&["status"])
        .ok()
        .says("asks for check = block");
    assert_eq!(
        repo.ultragit(&["config", "get", "check"]).ok().text(),
        "warn"
    );
    repo.ultragit(&["init"]).ok().says("commit-msg");
    set_timeout(&repo, 60);
    is_refused(&repo, &["-am", "Raise"]);
}

#[test]
fn status_says_when_it_is_set_but_not_wired_and_the_hook_goes_with_the_setting() {
    let repo = noted();
    repo.config("ultragit.check", "block");
    let status = repo.ultragit(&["status"]).fails(1);
    status.says("The commit-msg hook will not reach Ultragit");
    repo.ultragit(&["init"]).ok();
    repo.ultragit(&["status"]).ok();
    repo.ultragit(&["config", "unset", "check"]).ok();
    assert!(!repo.path(".git/hooks/commit-msg").exists());
}
