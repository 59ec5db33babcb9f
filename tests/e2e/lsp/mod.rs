//! The language server, as an editor meets it. `make editor-test` and `make vscode-test` use real ones.

mod editor;
mod findings;
mod hover;
mod protocol;

use crate::harness::Repo;

const SETTINGS: &str = "config/app.py";
const LEASE: &str = "jobs/lease.py";
const WHY: &str = "A lease must outlive its request";

fn settings(timeout: u32) -> String {
    format!("WORKERS = 4\n\nREQUEST_TIMEOUT = {timeout}\n")
}

/// Commits settings, and then code that relies on `REQUEST_TIMEOUT`.
fn rely_on_timeout(repo: Repo) -> Repo {
    repo.stage(SETTINGS, settings(25));
    repo.commit("Add the settings\n\nWhy: The gateway hangs up after half a minute");
    add_lease(&repo);
    repo
}

fn add_lease(repo: &Repo) {
    repo.stage(LEASE, "def is_expired(age):\n    return age > 30\n");
    repo.commit(&format!(
        "Expire leases\n\nWhy: {WHY}\nAssumes: REQUEST_TIMEOUT is under 30"
    ));
}

/// A repository that was never set up.
fn project() -> Repo {
    rely_on_timeout(Repo::plain().seeded())
}
