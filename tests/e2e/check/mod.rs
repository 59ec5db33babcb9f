//! What people and CI systems see of the check: the verb, the commit's warning, and the recipes.

mod block;
mod ci;
mod formats;
mod verb;
mod warn;

use crate::harness::{Call, Repo};

const LEASE: &str =
    "def is_expired(lease, now):\n    age = now - lease.start\n    return age > 30\n";
const ASSUMES: &str = "REQUEST_TIMEOUT is under 30";
const WHY: &str = "A lease must outlive its request";
const CHANGE: &str = "REQUEST_TIMEOUT: 25 → 60";
/// Half a second is too short for a debug build on a busy machine.
pub const PATIENT: (&str, &str) = ("ULTRAGIT_TEST_CHECK_MILLIS", "60000");

pub fn set_timeout(repo: &Repo, seconds: u32) {
    let settings = format!("WORKERS = 4\nREQUEST_TIMEOUT = {seconds}\n");
    repo.write("config/app.py", settings);
}

fn add_settings(repo: &Repo) {
    set_timeout(repo, 25);
    repo.git(&["add", "config"]).ok();
    repo.commit("Add the settings");
    repo.stage("jobs/lease.py", LEASE);
}

/// Records the assumption in a plain commit message.
pub fn assume_in_message(repo: &Repo) {
    add_settings(repo);
    repo.commit(&format!("Expire leases\n\nWhy: {WHY}\nAssumes: {ASSUMES}"));
}

fn assume_in_note(repo: &Repo) {
    add_settings(repo);
    repo.ultragit(&["commit", "-qm", "Expire leases", "--reasoning", WHY])
        .args(&["--dependencies", &format!("Assumes {ASSUMES}")])
        .ok();
}

/// Set up, with the assumption in a note.
fn noted() -> Repo {
    let repo = Repo::ready();
    assume_in_note(&repo);
    repo.settle();
    repo
}

/// Never set up, with the assumption in a message.
fn untouched() -> Repo {
    let repo = Repo::plain().seeded();
    assume_in_message(&repo);
    repo
}

fn id(repo: &Repo) -> String {
    let all = repo.ultragit(&["check", "--all", "--json"]).run().json();
    all["assumptions"][0]["id"].as_str().unwrap().to_owned()
}

fn commit(repo: &Repo, args: &[&str]) -> Call {
    repo.git(&["commit"]).args(args).env(PATIENT.0, PATIENT.1)
}

/// Runs the command that starts at `git ` on the last line of the text that has one.
#[track_caller]
fn follow_next_step(repo: &Repo, text: &str) {
    let mut commands = text
        .lines()
        .filter_map(|line| line.get(line.find("git ")?..));
    let command = commands.next_back().unwrap();
    repo.call("sh", &["-ec", command]).ok();
}

/// Waits until the worker has made the list for `HEAD` and its note.
fn await_list(repo: &Repo) {
    repo.settle();
    let head = format!("{}\0{}", repo.rev("HEAD"), repo.rev("refs/notes/ultragit"));
    let list = || std::fs::read(repo.state("watched-files")).unwrap_or_default();
    crate::harness::wait_until("the list is made", || list().starts_with(head.as_bytes()));
}
