//! Each reason of a squash shows on its own code.

use super::*;

const NAMES: [&str; 3] = ["alpha", "beta", "gamma"];

/// Adds a function for each name to one file, and one with no reason, on a branch.
pub fn branch(repo: &Repo) {
    repo.git(&["switch", "-qc", "topic"]).ok();
    for name in NAMES {
        repo.stage("jobs.py", repo.read("jobs.py") + &function(name));
        repo.commit_because(&format!("Add {name}"), &format!("Reason of {name}"));
    }
    repo.stage("jobs.py", repo.read("jobs.py") + &function("plain"));
    repo.commit("Add plain");
}

#[track_caller]
pub fn assert_each_on_its_own(repo: &Repo) {
    for name in NAMES.into_iter().chain(["plain"]) {
        let said = read(repo, &["jobs.py", name]).stdout;
        for other in NAMES {
            assert_eq!(
                said.contains(&format!("Reason of {other}")),
                other == name,
                "{said}"
            );
        }
    }
}

#[test]
fn a_function_shows_only_its_own_reason_after_any_squash_in_one_file() {
    let squashes = [
        "GIT_SEQUENCE_EDITOR='sed -i.old 2,4s/pick/fixup/' git rebase -qi main",
        "git reset -q --soft main; git commit -qm Squashed",
        "git switch -q main; git merge -q --squash topic; git commit -qm Squashed",
        "git switch -q main; git merge -q --squash topic; git -c core.hooksPath=none commit -qm S",
    ];
    for squash in squashes {
        let repo = project();
        branch(&repo);
        sh(&repo, squash);
        assert_each_on_its_own(&repo);
        read(&repo, &["jobs.py"]).says("on lines 13-18:");

        replace(&repo, "jobs.py", "def start", "import os\n\n\ndef start");
        sh(&repo, "git commit -q --amend -m Amended");
        repo.settle();
        // A teammate has neither the first commits nor their notes.
        let hub = repo.bare_remote("origin");
        repo.ultragit(&["sync"]).ok();
        let clone = hub.clone_as("clone", &[]);
        clone.ultragit(&["sync"]).ok();
        assert_each_on_its_own(&clone);
    }
}

#[test]
fn neighbouring_keys_and_an_overwritten_value_keep_their_reasons() {
    let repo = project();
    repo.stage("app.yaml", "retries: 1\ntimeout: 1\nport: 1\n");
    repo.commit("Configure");
    repo.git(&["switch", "-qc", "topic"]).ok();
    for (old, new, why) in [
        ("retries: 1", "retries: 2", "Flaky links"),
        ("timeout: 1", "timeout: 2", "Slow reports"),
        ("timeout: 2", "timeout: 3", "Slower exports"),
    ] {
        replace(&repo, "app.yaml", old, new);
        repo.commit_because("Tune", why);
    }
    sh(
        &repo,
        "GIT_SEQUENCE_EDITOR='sed -i.old 2,3s/pick/fixup/' git rebase -qi main",
    );
    read(&repo, &["app.yaml:1"])
        .says("Flaky")
        .never_says("Slow");
    read(&repo, &["app.yaml:2"])
        .says("reports")
        .says("exports")
        .never_says("Flaky");
}
