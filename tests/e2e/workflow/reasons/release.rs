//! A team that mixes this version with the first release. `make compat-test` builds that release,
//! and names the folder of its programs in `ULTRAGIT_RELEASE_BIN`.

use super::*;

/// Runs shell commands with only the release's programs on `PATH`. In CI its hooks wait for notes.
#[track_caller]
fn released(repo: &Repo, script: &str) -> Outcome {
    let mut path = std::env::var_os("ULTRAGIT_RELEASE_BIN").expect("run: make compat-test");
    path.push(":");
    path.push(repo.sandbox.short_path());
    let call = repo.call("sh", &["-ec", script]).env("PATH", path);
    call.env("CI", "true").ok().never_says("warning:")
}

/// Returns a clone with the release's hooks.
fn old_clone(hub: &Repo) -> Repo {
    let repo = hub.clone_as("old", &[]);
    released(
        &repo,
        "git ultragit init; git ultragit reason -h 2>/dev/null && exit 1; git ultragit sync",
    );
    repo
}

/// Returns every context of a commit without the fields that a copy may change.
fn words(repo: &Repo, rev: &str) -> Vec<serde_json::Value> {
    let mut contexts = repo.contexts(rev);
    for context in contexts.iter_mut().filter_map(|it| it.as_object_mut()) {
        context.retain(|name, _| !["files", "scope"].contains(&name.as_str()));
    }
    contexts
}

#[test]
#[ignore = "needs the release; run: make compat-test"]
fn the_release_loses_nothing_of_ours_when_it_rewrites_and_syncs() {
    let new = project();
    let stale = commit_lease(&new);
    new.git(&["switch", "-qc", "topic"]).ok();
    replace(&new, "settings.py", "8080", "9090");
    new.stage_function("port");
    let commit = "git ultragit commit -qm Port --reasoning Tpyo --rejected 'port 80 | needs root'";
    sh(&new, commit);
    let typo = new.contexts("HEAD")[0]["id"].as_str().unwrap().to_owned();
    reason(&new, &["edit", &typo, "--reasoning", "The proxy took it"]);
    let added = [
        "--reasoning",
        "Stops the probe",
        "--dependencies",
        "PORT is open",
    ];
    reason(&new, &[&["add", "jobs.py", "stop"], &added[..]].concat());
    reason(&new, &["retire", &stale, "--because", "Leases renew"]);
    let ours = words(&new, "HEAD");
    assert_eq!(ours.len(), 4);
    let hub = new.bare_remote("origin");
    new.ultragit(&["sync"]).ok();

    let old = old_clone(&hub);
    let more = "echo $$ >>more.txt; git add more.txt; git commit -qm More";
    let squash = "GIT_SEQUENCE_EDITOR='sed -i.old 2s/pick/squash/' git rebase -qi origin/main";
    for rewrite in [
        "git commit -q --amend -m Amended".to_owned(),
        format!("git switch -q main; {more}; git push -q; git rebase -q main topic"),
        format!("{more}; {squash}"),
        format!("{more}; git reset -q --soft origin/main; git commit -qm Again"),
    ] {
        released(
            &old,
            &format!("{rewrite}; git push -qf origin topic; git ultragit sync"),
        );
        released(&old, "git ultragit read port.rs").says("The proxy took it");
        sh(
            &new,
            "git fetch -q; git reset -q --hard origin/topic; git ultragit sync",
        );
        assert_eq!(words(&new, "HEAD"), ours, "after {rewrite}");
        read(&new, &["port.rs"])
            .says("needs root")
            .never_says("Tpyo");
        read(&new, &["jobs.py", "stop"]).says("Stops the probe");
        read(&new, &["lease.py"]).never_says(WHY);
        replace(&new, "settings.py", "9090", "1");
        new.ultragit(&["check"])
            .fails(3)
            .says("stop (jobs.py")
            .says("Leases renew");
    }
    // The two agree: a further round publishes nothing.
    let round = || {
        released(&old, "git ultragit sync");
        new.ultragit(&["sync"]).ok();
        hub.rev("refs/notes/ultragit")
    };
    assert_eq!(round(), round());
}

#[test]
#[ignore = "needs the release; run: make compat-test"]
fn we_lose_nothing_of_the_releases_and_its_ids_stay() {
    let new = project();
    let hub = new.bare_remote("origin");
    let old = old_clone(&hub);
    old.stage("lease.py", function("lease"));
    let words_given = format!("--reasoning '{WHY}' --dependencies '{ASSUMES}'");
    released(
        &old,
        &format!("git ultragit commit -qm Lease {words_given}; git push -q; git ultragit sync"),
    );
    let theirs = words(&old, "HEAD").remove(0);
    let id = theirs["id"].as_str().unwrap();

    // The same words from this version are the same context.
    sh(&new, "git pull -q origin main; git ultragit sync");
    sh(
        &new,
        &format!("git ultragit annotate --commit HEAD {words_given}"),
    );
    assert_eq!(new.contexts("HEAD").len(), 1);
    reason(&new, &["edit", id, "--task", "T-9"]);
    // Each side retracts something while the other writes to the same note.
    let secret = reason(&new, &["add", "lease.py", "--reasoning", "A secret"]);
    sh(
        &new,
        &format!("GIT_AUTHOR_NAME=Bo git ultragit annotate --retract {secret}"),
    );
    released(
        &old,
        "git ultragit annotate --commit HEAD --reasoning Meanwhile",
    );
    new.ultragit(&["sync"]).ok();
    released(&old, "git ultragit sync");
    sh(&new, "git ultragit sync; git commit -q --amend -m Amended");
    sh(&new, "git push -qf origin main; git ultragit sync");
    sh(&new, "git ultragit show")
        .says("T-9")
        .says("Meanwhile")
        .says("by Bo");

    released(
        &old,
        "git fetch -q; git reset -q --hard origin/main; git ultragit sync",
    );
    released(&old, "git ultragit read lease.py")
        .says(WHY)
        .says("T-9")
        .never_says("A secret");
    released(
        &old,
        "git commit -q --amend -m Again; git push -qf origin main; git ultragit sync",
    );
    sh(
        &new,
        "git fetch -q; git reset -q --hard origin/main; git ultragit sync",
    );
    sh(&new, "git ultragit show").says("by Bo");
    replace(&old, "settings.py", "25", "60");
    released(&old, "git ultragit read --changes").says(ASSUMES);
}

#[test]
#[ignore = "needs the release; run: make compat-test"]
fn a_squash_by_the_release_shows_each_reason_on_its_own_code() {
    let new = project();
    squashed::branch(&new);
    let hub = new.bare_remote("origin");
    new.ultragit(&["sync"]).ok();
    let old = old_clone(&hub);
    released(
        &old,
        "git switch -q main; git merge -q --squash topic; git commit -qm Squashed",
    );
    released(&old, "git push -q origin main; git ultragit sync");
    sh(
        &new,
        "git switch -q main; git pull -q origin main; git ultragit sync",
    );
    squashed::assert_each_on_its_own(&new);
}
