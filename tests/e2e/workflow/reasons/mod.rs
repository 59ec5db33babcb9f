//! A reason's life: adding one to old code, correcting it, and retiring it.

mod added;
mod edited;
mod release;
mod retired;
mod squashed;
mod team;
mod words;

use crate::harness::{Outcome, Repo};

const SETTINGS: &str = "RETRIES = 3\nTIMEOUT = 25\nPORT = 8080\n";
const WHY: &str = "A lease must outlive its request";
const ASSUMES: &str = "TIMEOUT is under 30";

/// A Python function of four lines, which ends in a line that all of them share.
fn function(name: &str) -> String {
    format!("def {name}():\n    {name}_first(1)\n    {name}_second(2)\n    return None\n\n\n")
}

/// Has `settings.py`, and in `jobs.py` the functions `start` and `stop`, with no reasons.
fn project() -> Repo {
    let repo = Repo::ready();
    repo.stage("settings.py", SETTINGS);
    repo.stage("jobs.py", function("start") + &function("stop"));
    repo.commit("Add jobs");
    repo
}

/// Commits `lease` in a file of its own, with [`WHY`] and [`ASSUMES`]. Returns the reason's id.
fn commit_lease(repo: &Repo) -> String {
    repo.stage("lease.py", function("lease"));
    repo.ultragit(&["commit", "-qm", "Add a lease", "--task", "T-1"])
        .args(&["--reasoning", WHY, "--dependencies", ASSUMES])
        .ok();
    repo.contexts("HEAD")[0]["id"].as_str().unwrap().to_owned()
}

/// Runs `reason ARGS`, and returns the id of the new context.
#[track_caller]
fn reason(repo: &Repo, args: &[&str]) -> String {
    let recorded = repo.ultragit(&["reason", "--json"]).args(args).ok().json();
    recorded["id"].as_str().unwrap().to_owned()
}

#[track_caller]
fn read(repo: &Repo, args: &[&str]) -> Outcome {
    repo.ultragit(&["read"]).args(args).ok()
}

/// Runs shell commands, with no line wrapped in their output.
#[track_caller]
fn sh(repo: &Repo, script: &str) -> Outcome {
    repo.call("sh", &["-ec", script]).env("COLUMNS", "300").ok()
}

#[track_caller]
fn replace(repo: &Repo, file: &str, old: &str, new: &str) {
    let text = repo.read(file);
    assert!(text.contains(old), "no {old:?} in:\n{text}");
    repo.stage(file, text.replace(old, new));
}

/// Returns the id of the one assumption in force.
#[track_caller]
fn assumption_id(repo: &Repo) -> String {
    let all = repo.ultragit(&["check", "--all", "--json"]).run().json();
    let [assumption] = &all["assumptions"].as_array().unwrap()[..] else {
        panic!("{all}");
    };
    assumption["id"].as_str().unwrap().to_owned()
}
