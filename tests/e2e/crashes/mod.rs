//! A verb that is killed, or runs out of space, loses nothing, and finishes when run again.
//!
//! These tests try a sample of the points; `make crash-test` tries them all.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod cut_off;
mod disk;
mod fault;
mod notes;
mod panics;
mod reasons;
mod setup;
mod sweep;
mod words;

use crate::harness::Repo;
pub use sweep::Sweep;

const OWN_CONFIG: &str = "# My own.\n[alias]\n\tst = status\n";

/// Gives the repository a shell hook, a hook in another language, and some config.
pub fn make_lived_in(repo: &Repo) {
    for path in disk::walk(&repo.path(".git/hooks")) {
        std::fs::remove_file(path).unwrap();
    }
    repo.hook("prepare-commit-msg", "echo own shell hook >&2");
    // Any interpreter but a shell. It finds its library beside itself.
    repo.executable(
        ".git/hooks/post-commit",
        "#!/usr/bin/env -S nice sh\n. \"${0%/*}/library.sh\"\n",
    );
    repo.write(".git/hooks/library.sh", "echo own other hook >&2\n");
    repo.write(".git/config", repo.read(".git/config") + OWN_CONFIG);
}

fn lived_in() -> Repo {
    let repo = Repo::plain().seeded();
    make_lived_in(&repo);
    repo
}

fn run(repo: &Repo, line: &str) {
    repo.git(&line.split(' ').collect::<Vec<_>>()).ok();
    fault::rest(repo);
}

/// Set up with these flags, and with one reason stored.
fn in_use(init: &str) -> Repo {
    let repo = lived_in();
    run(&repo, &format!("ultragit {init}"));
    add(&repo, "first");
    repo
}

fn add(repo: &Repo, name: &str) {
    repo.stage_function(name);
    repo.commit_because(name, &format!("why-{name}"));
    fault::rest(repo);
}
