//! The warning after `git commit`, and when the hook stays out of the way.

use std::fs;

use super::*;

fn raise(repo: &Repo) -> Call {
    set_timeout(repo, 60);
    commit(repo, &["-am", "Allow slow reports"])
}

/// Puts a script in the main program's place, which logs each check and then runs it.
fn log_checks(repo: &Repo) {
    repo.settle();
    let [program, real] = ["git-ultragit", "real"].map(|name| repo.sandbox.bin().join(name));
    let (script, log) = (
        repo.sandbox.bin().join("script"),
        repo.sandbox.path("checks"),
    );
    let text = format!("#!/bin/sh\n[ $1 != check ] || echo >>{log:?}\nexec {real:?} \"$@\"\n");
    repo.executable(&script, &text);
    fs::hard_link(&program, real).unwrap();
    fs::rename(script, program).unwrap();
}

fn checks(repo: &Repo) -> usize {
    fs::read(repo.sandbox.path("checks")).map_or(0, |log| log.len())
}

#[test]
fn a_plain_commit_prints_its_finding_and_a_step_that_clears_it() {
    let repo = noted();
    let warning = (raise(&repo).ok().warns(0))
        .stderr_has(&format!("[ultragit] config/app.py:2  {CHANGE}\n"))
        .stderr_has(&format!(
            "           is_expired (jobs/lease.py:1) assumes: {ASSUMES}\n"
        ));
    follow_next_step(&repo, &warning.stderr);
    repo.ultragit(&["check", "HEAD"]).ok();
}

#[test]
fn a_commit_to_other_files_never_starts_the_main_program() {
    let repo = noted();
    await_list(&repo);
    log_checks(&repo);
    // With the worker held, the hook has to see past commits that the list does not know.
    let worker = repo.hold_worker();
    for name in ["one", "two", "three"] {
        repo.stage_function(name);
        commit(&repo, &["-m", name]).ok().never_says("[ultragit]");
    }
    commit(&repo, &["--amend", "-m", "Reworded"]).ok();
    repo.git(&["switch", "-qc", "other", "HEAD~2"]).ok();
    repo.stage_function("four");
    commit(&repo, &["-m", "Four"]).ok();
    assert_eq!(checks(&repo), 0);
    raise(&repo).ok().says(CHANGE);
    assert_eq!(checks(&repo), 1);
    drop(worker);
}

#[test]
fn a_harmless_change_to_a_watched_file_is_quiet() {
    let repo = noted();
    repo.write(
        "config/app.py",
        "WORKERS = 8\nREQUEST_TIMEOUT = 25  # seconds\n",
    );
    commit(&repo, &["-am", "More workers"])
        .ok()
        .never_says("[ultragit]");
}

#[test]
fn the_very_next_commit_is_checked_though_the_assumption_is_still_queued() {
    let repo = Repo::ready();
    let worker = repo.hold_worker();
    assume_in_note(&repo);
    let queued = repo.queued();
    let running = raise(&repo).spawn();
    crate::harness::wait_until("the commit is queued", || repo.queued() > queued);
    drop(worker);
    repo.ultragit(&["annotate", "--drain"]).ok();
    running.wait().exits(0).says(CHANGE);
}

#[test]
fn a_stale_missing_or_damaged_list_hides_nothing() {
    let scripts = [
        "rm .git/ultragit/watched-files",
        "echo junk >.git/ultragit/watched-files",
        // The target moves, in a commit that no hook sees.
        "git mv config/app.py config/moved.py && git -c core.hooksPath=/dev/null commit -qm Move",
    ];
    for script in scripts {
        let repo = noted();
        await_list(&repo);
        repo.call(
            "sh",
            &["-ec", &format!("{script}; sed -i.old s/25/60/ config/*.py")],
        )
        .ok();
        commit(&repo, &["-am", "Raise"]).ok().says(CHANGE);
    }
}

#[test]
fn an_assumption_that_a_pull_or_a_checkout_brought_is_watched_at_once() {
    let upstream = Repo::plain().seeded();
    let [puller, switcher] = ["puller", "switcher"].map(|it| upstream.clone_as(it, &[]).init());
    assume_in_message(&upstream);
    puller.git(&["pull", "-q"]).ok();
    raise(&puller).ok().says(CHANGE);

    switcher.git(&["fetch", "-q"]).ok();
    switcher
        .git(&["worktree", "add", "-q", "../linked", "origin/main"])
        .ok();
    let linked = Repo::at(&switcher.sandbox, switcher.sandbox.path("linked"));
    raise(&linked).ok().says(CHANGE);
    await_list(&linked);
}

#[test]
fn an_assumption_that_a_sync_brought_is_watched_at_once() {
    let upstream = Repo::plain().seeded();
    add_settings(&upstream);
    upstream.commit("Expire leases");
    let repo = upstream.clone_as("clone", &[]).init();
    let assume = [
        "annotate",
        "--commit",
        "HEAD",
        "--dependencies",
        &format!("Assumes {ASSUMES}"),
    ];
    upstream.ultragit(&assume).ok();
    repo.ultragit(&["sync", "--fetch-only"]).ok();
    raise(&repo).ok().says(CHANGE);
}

#[test]
fn an_acknowledged_change_is_quiet_and_stays_so_through_an_amend() {
    for script in [
        "git ultragit commit -am Raise --ack ID",
        "git ultragit context set --ack ID && git commit -am Raise",
        "git commit -am Raise --trailer 'Ultragit-Ack: ID'",
    ] {
        let repo = noted();
        let script = script.replace("ID", &id(&repo)) + " && git commit --amend --no-edit";
        set_timeout(&repo, 60);
        let call = repo.call("sh", &["-ec", &script]).env(PATIENT.0, PATIENT.1);
        call.ok().never_says(CHANGE).warns(0);
    }
}

#[test]
fn ultragit_commit_warns_once_with_or_without_hooks() {
    for repo in [noted(), untouched()] {
        set_timeout(&repo, 60);
        let call = repo
            .ultragit(&["commit", "-am", "Raise"])
            .env(PATIENT.0, PATIENT.1);
        assert_eq!(call.ok().stderr.matches(CHANGE).count(), 1);
    }
}

#[test]
fn rebases_and_picks_are_never_checked() {
    let repo = noted();
    repo.git(&["switch", "-qc", "topic"]).ok();
    raise(&repo).ok().says(CHANGE);
    repo.git(&["switch", "-q", "main"]).ok();
    repo.commit("Meanwhile");
    log_checks(&repo);
    let script = "git switch -qc picked; git cherry-pick topic
                  git switch -qc edited main; git cherry-pick -e topic
                  git switch -q topic; git rebase --exec 'git commit --amend --no-edit' main";
    repo.call("sh", &["-ec", script])
        .ok()
        .never_says("[ultragit]");
    assert_eq!(checks(&repo), 0);
}

#[test]
fn off_is_silent() {
    let repo = noted();
    repo.config("ultragit.check", "off");
    raise(&repo).ok().never_says("[ultragit]");
}

#[test]
fn a_slow_check_is_not_waited_for_and_says_how_to_run_it() {
    let repo = noted();
    await_list(&repo);
    let hurried = raise(&repo)
        .env(PATIENT.0, "0")
        .ok()
        .warns(1)
        .never_says(CHANGE);
    hurried.says(&format!("git ultragit check {:.8}", repo.rev("HEAD")));
}

#[test]
fn an_assumes_line_in_a_message_is_told_what_it_watches() {
    let repo = Repo::ready();
    add_settings(&repo);
    let message = format!("Expire leases\n\nAssumes: {ASSUMES}\nAssumes: REQUEST_TIMOUT is whole");
    let told = commit(&repo, &["-m", &message]).ok();
    told.stderr_has("config/app.py")
        .stderr_has("REQUEST_TIMOUT");
}
