//! The queue and the detached worker: nobody waits, and nothing is lost.

use std::fs;
use std::time::Duration;

use crate::harness::{NOTES_REF, Repo, holder, wait_until};

const CI_LINE: &str = "[ultragit] CI environment detected. Running annotation synchronously.";

/// Commits that are queued, with no worker on its way.
fn backlog(count: usize) -> (Repo, Vec<String>) {
    let repo = Repo::ready();
    let busy = repo.hold_worker();
    let commits = (0..count)
        .map(|n| {
            repo.stage_function(&format!("step_{n}"));
            repo.commit_because("Step", &format!("Reason {n}"))
        })
        .collect();
    assert!(repo.queued() >= count);
    repo.sandbox.kill_processes();
    drop(busy);
    (repo, commits)
}

#[track_caller]
fn assert_all_stored(repo: &Repo, commits: &[String]) {
    for (n, commit) in commits.iter().enumerate() {
        assert_eq!(repo.reasons(commit), [format!("Reason {n}")]);
    }
}

/// Stages enough code that a background worker could not finish before git returns.
fn stage_slow_change(repo: &Repo, name: &str) {
    let code: String = (0..300)
        .map(|n| format!("fn {name}_{n}() {{\n    work();\n}}\n"))
        .collect();
    repo.stage(format!("{name}.rs"), code);
}

#[test]
fn the_next_commit_read_or_drain_finishes_a_backlog() {
    for args in [
        &["commit", "--allow-empty", "-m", "Next"][..],
        &["ultragit", "show"],
        &["ultragit", "annotate", "--drain"],
    ] {
        let (repo, commits) = backlog(3);
        repo.git(args).ok();
        assert_all_stored(&repo, &commits);
    }
}

#[test]
fn killing_the_worker_at_any_point_loses_nothing() {
    let (repo, commits) = backlog(20);
    // Each worker lives a little longer than the last, until one gets to the end.
    let mut life = Duration::from_micros(500);
    while repo.queued() > 0 && life < Duration::from_secs(2) {
        let worker = repo.call("git-ultragit-annotate", &["--worker"]).spawn();
        std::thread::sleep(life);
        worker.signal(libc::SIGKILL);
        worker.wait();
        life = life.mul_f32(1.15);
    }
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_all_stored(&repo, &commits);
    repo.git(&["fsck", "--no-dangling"]).ok();
}

#[test]
fn a_job_that_is_run_twice_gives_one_context() {
    let (repo, commits) = backlog(2);
    let queue = fs::read_dir(repo.shared_state("queue")).unwrap().flatten();
    let jobs: Vec<_> = queue
        .map(|job| (job.path(), fs::read(job.path()).unwrap()))
        .collect();
    repo.ultragit(&["annotate", "--drain"]).ok();
    // As after a death between storing the notes and removing the jobs.
    for (path, bytes) in jobs {
        repo.write(path, bytes);
    }
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_all_stored(&repo, &commits);
}

#[test]
fn a_locked_notes_ref_keeps_the_jobs_queued() {
    let (repo, commits) = backlog(1);
    let lock = repo.common_dir.join(format!("{NOTES_REF}.lock"));
    repo.write(&lock, "");
    repo.ultragit(&["annotate", "--drain"])
        .fails(1)
        .stderr_has("ultragit.lock");
    assert!(repo.queued() > 0);
    fs::remove_file(lock).unwrap();
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_all_stored(&repo, &commits);
}

#[test]
fn a_corrupt_job_is_logged_and_blocks_no_other() {
    let (repo, commits) = backlog(2);
    repo.write(
        repo.shared_state("queue/0-broken.json"),
        "{\"half\": \"of a job",
    );
    repo.ultragit(&["annotate", "--drain"]).run();
    assert_all_stored(&repo, &commits);
    assert!(
        repo.failed_log().contains("0-broken"),
        "{}",
        repo.failed_log()
    );
}

#[test]
fn jobs_outlive_their_worktree() {
    let repo = Repo::ready();
    let tree = repo.worktree("brief");
    let busy = repo.hold_worker();
    tree.stage_function("pool");
    tree.commit_because("Pool", "Bounded");
    repo.git(&["worktree", "remove"]).arg(&tree.dir).ok();
    drop(busy);
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(repo.reasons("brief"), ["Bounded"]);
}

#[test]
fn a_caller_that_captures_output_does_not_wait_for_the_worker() {
    let repo = Repo::ready();
    let worker = repo.sandbox.bin().join("git-ultragit-annotate");
    let real = repo.sandbox.bin().join("real-annotate");
    fs::rename(&worker, &real).unwrap();
    let gate = repo.sandbox.path("gate");
    let script = format!(
        "#!/bin/sh\nwhile test -e '{}'; do sleep 0.05; done\nexec '{}' \"$@\"\n",
        gate.display(),
        real.display()
    );
    repo.executable(&worker, &script);
    repo.write(&gate, "");

    // Each returns only once every holder of its pipes has let go.
    repo.git(&["commit", "--allow-empty", "-m", "One"])
        .env("ULTRAGIT_REASONING", "One")
        .ok();
    repo.commit_because("Two", "Two");
    repo.call("sh", &["-c", "git commit --allow-empty -m Three 3>&1"])
        .ok();
    assert_eq!(repo.raw_note("HEAD~"), None);

    fs::remove_file(gate).unwrap();
    assert_eq!(repo.reasons("HEAD~2"), ["One"]);
    assert_eq!(repo.reasons("HEAD~"), ["Two"]);
}

#[test]
fn the_worker_exits_when_the_queue_is_empty() {
    let repo = Repo::ready();
    repo.commit_because("Pool", "Bounded");
    wait_until("the worker has gone", || {
        repo.queued() == 0 && repo.sandbox.processes().is_empty()
    });
    assert_eq!(holder(&repo.shared_state("worker.lock")), None);
    assert!(repo.raw_note("HEAD").unwrap().contains("Bounded"));
    assert_eq!(
        repo.git(&["status", "--porcelain", "--ignored"])
            .ok()
            .stdout,
        ""
    );
}

#[test]
fn under_each_ci_variable_the_note_is_there_when_git_returns() {
    let repo = Repo::ready();
    for (name, value) in [
        ("CI", "true"),
        ("GITHUB_ACTIONS", "true"),
        ("GITLAB_CI", "true"),
        ("JENKINS_URL", "http://jenkins.invalid/"),
        ("CIRCLECI", "true"),
        ("BUILDKITE", "true"),
    ] {
        stage_slow_change(&repo, name);
        let ran = repo
            .git(&["commit", "-m", name])
            .env(name, value)
            .ok()
            .warns(0);
        assert_eq!(repo.queued(), 0, "{name}");
        assert_eq!(ran.stderr.matches(CI_LINE).count(), 1, "{ran}");
        assert!(repo.raw_note("HEAD").is_some(), "{name}");
    }
}

#[test]
fn ci_set_to_false_is_not_ci() {
    let repo = Repo::ready();
    let _busy = repo.hold_worker();
    repo.stage_function("pool");
    repo.git(&["commit", "-m", "Pool"])
        .env("CI", "false")
        .ok()
        .warns(0)
        .never_says(CI_LINE);
    assert_eq!(repo.queued(), 1);
}

#[test]
fn with_async_off_the_note_is_there_when_git_returns() {
    let repo = Repo::ready();
    repo.write(".ultragit-config.toml", "[ultragit]\nasync = false\n");
    stage_slow_change(&repo, "plain");
    repo.git(&["commit", "-m", "Plain"])
        .ok()
        .never_says(CI_LINE);
    assert_eq!(repo.queued(), 0);
    assert!(repo.raw_note("HEAD").is_some());

    stage_slow_change(&repo, "wrapped");
    repo.ultragit(&["commit", "-m", "Wrapped", "--reasoning", "Bounded"])
        .ok();
    assert_eq!(repo.queued(), 0);
    assert!(repo.raw_note("HEAD").unwrap().contains("Bounded"));
}

#[test]
fn status_right_after_a_commit_waits_for_its_worker_to_start() {
    let repo = Repo::ready();
    let both = "git commit -q --allow-empty -m Next && git ultragit status";
    for _ in 0..5 {
        repo.call("sh", &["-c", both]).ok();
        repo.settle();
    }
}
