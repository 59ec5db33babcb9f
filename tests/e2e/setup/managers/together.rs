//! Each manager, in both modes and both orders of installation.

use super::*;
use crate::check::{PATIENT, assume_in_message, set_timeout};

macro_rules! for_each_manager {
    ($($story:ident),*) => {$(
        mod $story {
            for_each_manager!(@ $story: husky Husky, lefthook Lefthook, pre_commit PreCommit, prek Prek);
        }
    )*};
    (@ $story:ident: $($name:ident $manager:ident),*) => {$(
        #[test]
        fn $name() {
            if let Some(repo) = super::$manager.project() {
                super::$story(super::$manager, &repo);
            }
        }
    )*};
}

for_each_manager!(
    init_after_the_manager,
    init_before_the_manager,
    ephemeral_after_the_manager,
    ephemeral_before_the_manager,
    a_rebase_keeps_its_notes,
    the_check_blocks_and_warns
);

/// Husky has no lasting route for a hook whose script is tracked.
fn outlasts_install(manager: Manager) -> bool {
    has_config_hooks() || manager != Husky
}

fn leaves_as_found(repo: &Repo, before: &BTreeMap<PathBuf, String>) {
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(&wiring(repo), before);
    check_blocks(repo);
    repo.commit("Without us");
    assert_eq!(ran(repo), "pre-commit post-commit");
    assert_eq!(repo.note("HEAD"), None);
}

fn init_after_the_manager(manager: Manager, repo: &Repo) {
    manager.install(repo);
    let before = wiring(repo);
    repo.ultragit(PLAIN).ok().says(READY).says("Using ");
    let installed = wiring(repo);
    repo.ultragit(PLAIN).ok();
    assert_eq!(wiring(repo), installed);
    both_work(repo);
    manager.install(repo);
    if !outlasts_install(manager) {
        is_noticed_and_repaired(repo, PLAIN);
        repo.ultragit(&["status"])
            .ok()
            .says("only until Husky reinstalls");
    }
    both_work(repo);
    leaves_as_found(repo, &before);
}

fn init_before_the_manager(manager: Manager, repo: &Repo) {
    repo.ultragit(PLAIN).ok().says(READY);
    notes_work(repo);
    manager.install(repo);
    if !outlasts_install(manager) {
        is_noticed_and_repaired(repo, PLAIN);
    }
    both_work(repo);
    repo.ultragit(&["uninstall"]).ok();
    for (path, text) in wiring(repo) {
        assert!(
            !text.contains("# --- ultragit") && !text.contains("ultragit_"),
            "{path:?}"
        );
    }
    check_blocks(repo);
}

fn ephemeral_after_the_manager(manager: Manager, repo: &Repo) {
    manager.install(repo);
    let before = wiring(repo);
    repo.ultragit(EPHEMERAL).ok().says(READY);
    both_work(repo);
    leaves_as_found(repo, &before);

    repo.ultragit(EPHEMERAL).ok();
    install_under_ephemeral(manager, repo);
    both_work(repo);
}

fn ephemeral_before_the_manager(manager: Manager, repo: &Repo) {
    repo.ultragit(EPHEMERAL).ok().says(READY);
    install_under_ephemeral(manager, repo);
    both_work(repo);
    repo.ultragit(&["uninstall"]).ok();
    check_blocks(repo);
}

/// Each has its own answer to a `core.hooksPath` that is set.
fn install_under_ephemeral(manager: Manager, repo: &Repo) {
    let install = manager.try_install(repo);
    if matches!(manager, Lefthook | PreCommit) {
        install.exits(1).says("core.hooksPath");
        repo.ultragit(&["uninstall"]).ok();
        manager.install(repo);
        repo.ultragit(EPHEMERAL).ok();
    } else if manager == Husky {
        is_noticed_and_repaired(repo, EPHEMERAL);
    } else {
        install.exits(0);
    }
}

fn a_rebase_keeps_its_notes(manager: Manager, repo: &Repo) {
    manager.install(repo);
    repo.ultragit(PLAIN).ok();
    repo.git(&["branch", "base"]).ok();
    for name in ["one", "two"] {
        repo.stage_function(name);
        repo.commit_because(name, name);
    }
    let tip = repo.rev("HEAD");
    let rebase = |flag: &str| repo.git(&["rebase", "-f", flag, "base"]);
    // Where the pairs were lost, a reason could come back only as `recovered`.
    let is_followed = |reasons: &[&str], operation: &str| {
        assert_ne!(repo.rev("HEAD"), tip);
        assert_eq!(repo.reasons("HEAD"), reasons);
        assert_eq!(
            repo.note("HEAD").unwrap()["provenance"]["operation"],
            operation
        );
    };
    rebase("--apply")
        .env("GIT_COMMITTER_NAME", "Test Rebaser")
        .ok();
    is_followed(&["two"], "rebase");
    let fold = "perl -pi -e '$. == 2 and s/^pick/fixup/'";
    rebase("-i").env("GIT_SEQUENCE_EDITOR", fold).ok();
    is_followed(&["one", "two"], "squash");
}

#[test]
fn the_atomic_check_blocks_beside_each_manager_and_theirs_still_does() {
    for manager in [Husky, Lefthook, PreCommit, Prek] {
        for init in [PLAIN, EPHEMERAL] {
            let Some(repo) = manager.project() else {
                return;
            };
            manager.install(&repo);
            repo.ultragit(init).ok();
            crate::code::concerns::tangle(&repo, "block");
            repo.git(&["commit", "-am", "Both"])
                .fails(1)
                .says("ULTRAGIT_ATOMIC=off");
            repo.git(&["commit", "-am", "Both"])
                .env("ULTRAGIT_ATOMIC", "off")
                .ok();
            check_blocks(&repo);
        }
    }
}

/// The manager serves commit-msg too, and its own hook there must keep running.
fn the_check_blocks_and_warns(manager: Manager, repo: &Repo) {
    manager.configure(repo, &[&SERVED[..], &["commit-msg"]].concat());
    assume_in_message(repo);
    manager.install(repo);
    let before = wiring(repo);
    for init in [PLAIN, EPHEMERAL] {
        repo.ultragit(init).ok();
        repo.ultragit(&["config", "set", "check", "block"]).ok();
        repo.ultragit(&["status"]).ok();
        let commit = |args| {
            repo.git(&["commit", "-a"])
                .args(args)
                .env(PATIENT.0, PATIENT.1)
        };

        set_timeout(repo, if init == PLAIN { 60 } else { 90 });
        let refusal = commit(&["-m", "Raise"][..]).fails(1).says("Not committed");
        let trailer = refusal
            .stderr
            .split('\'')
            .find(|it| it.starts_with("Ultragit-Ack: "));
        ran(repo);
        let acknowledged = ["-m", "Raise", "--trailer", trailer.unwrap()];
        commit(&acknowledged).ok().never_says("[ultragit]");
        assert_eq!(ran(repo), "pre-commit commit-msg post-commit");

        repo.ultragit(&["config", "unset", "check"]).ok();
        set_timeout(repo, if init == PLAIN { 61 } else { 91 });
        commit(&["-m", "Raise again"]).ok().says("assumes:");
        repo.ultragit(&["config", "set", "check", "block"]).ok();
        repo.settle();
        repo.ultragit(&["uninstall"]).ok();
        repo.git(&["config", "--remove-section", "ultragit"]).run();
        assert_eq!(wiring(repo), before);
    }
}
