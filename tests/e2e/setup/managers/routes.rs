//! The corners of each route.

use super::*;

/// Has the sandbox's git refuse `hook list`, as an older one does. Returns the real git.
fn pose_as_older_git(repo: &Repo) -> PathBuf {
    let link = repo.sandbox.tools().join("git");
    let real = fs::read_link(&link).unwrap();
    fs::remove_file(&link).unwrap();
    let refusal = "case \"$*\" in *'hook list'*) exit 129;; esac";
    repo.executable(
        &link,
        &format!("#!/bin/sh\n{refusal}\nexec '{}' \"$@\"\n", real.display()),
    );
    real
}

#[test]
fn husky_without_a_tracked_script_for_our_hooks_can_reinstall() {
    let Some(repo) = equipped() else { return };
    Husky.configure(&repo, &["pre-commit"]);
    repo.ultragit(PLAIN).ok();
    for _ in 0..2 {
        Husky.install(&repo);
        check_blocks(&repo);
        notes_work(&repo);
        assert_eq!(repo.git(&["status", "--short"]).ok().text(), "");
        repo.ultragit(&["status"]).ok().never_says("only until");
    }
}

#[test]
fn a_manager_that_a_project_adopts_later_is_noticed() {
    for manager in [Husky, Lefthook] {
        let Some(repo) = equipped() else { return };
        let repo = repo.init();
        manager.configure(&repo, &SERVED);
        manager.install(&repo);
        is_noticed_and_repaired(&repo, PLAIN);
        both_work(&repo);
    }
}

#[test]
fn config_hooks_replace_plain_ones_rather_than_join_them() {
    let Some(repo) = equipped() else { return };
    let repo = repo.init();
    Prek.configure(&repo, &SERVED);
    Prek.install(&repo);
    both_work(&repo);
    repo.ultragit(PLAIN).ok();
    both_work(&repo);
}

#[test]
fn the_users_own_local_lefthook_config_is_kept() {
    let entry = |hook: &str| format!("{hook}:\n  commands:\n    mine:\n      run: touch .git/mine");
    for own in [
        entry("pre-commit"),
        entry("post-commit"),
        format!("---\n{}", entry("pre-commit")),
    ] {
        let Some(repo) = Lefthook.project() else {
            return;
        };
        repo.write(".git/info/exclude", "lefthook-local.yml\n");
        repo.write("lefthook-local.yml", &own);
        Lefthook.install(&repo);
        let before = wiring(&repo);
        repo.ultragit(PLAIN).ok();
        // Lefthook rewrites its hooks when it finds that its config has changed.
        repo.commit("Lets it");
        repo.ultragit(PLAIN).ok();
        both_work(&repo);
        assert!(repo.path(".git/mine").exists());
        repo.ultragit(&["uninstall"]).ok();
        assert_eq!(wiring(&repo), before);
    }
}

#[test]
fn an_older_git_is_told_of_config_hooks_and_init_then_serves_both() {
    let Some(repo) = Lefthook.project().filter(|_| has_config_hooks()) else {
        return;
    };
    Lefthook.install(&repo);
    let before = wiring(&repo);
    repo.ultragit(PLAIN).ok().says("config hooks");
    let real = pose_as_older_git(&repo);
    // Run directly, since git puts its own folder first on the `PATH` of a subcommand.
    repo.call("ultragit", &["status"])
        .fails(1)
        .says("this git ignores");
    repo.call("ultragit", PLAIN).ok().says("local config");
    fs::remove_file(repo.sandbox.tools().join("git")).unwrap();
    symlink(real, repo.sandbox.tools().join("git")).unwrap();
    repo.ultragit(PLAIN).ok().says("local config");
    both_work(&repo);
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(wiring(&repo), before);
}

#[test]
fn uninstall_needs_no_record_to_leave_a_manager() {
    let Some(repo) = Lefthook.project() else {
        return;
    };
    Lefthook.install(&repo);
    let repo = repo.init();
    fs::remove_file(repo.shared_state("install.json")).unwrap();
    repo.ultragit(&["uninstall"]).ok();
    assert!(!repo.path("lefthook-local.yml").exists());
    assert!(!repo.read(".git/config").contains("[hook"));
}
