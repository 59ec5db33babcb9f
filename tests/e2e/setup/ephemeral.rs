//! Ephemeral mode leaves no trace, and disables nobody's hooks.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::Repo;

const EPHEMERAL: [&str; 3] = ["init", "--mode", "ephemeral"];

pub fn ephemeral() -> Repo {
    let repo = Repo::plain().seeded();
    repo.ultragit(&EPHEMERAL).ok();
    repo
}

/// A plain commit and an amend both keep the reason.
#[track_caller]
fn assert_captures(repo: &Repo, name: &str) {
    repo.stage_function(name);
    repo.git(&["commit", "-qm", name])
        .env("ULTRAGIT_REASONING", name)
        .ok()
        .warns(0);
    repo.git(&["commit", "-q", "--amend", "-m", "Reworded"])
        .ok();
    assert_eq!(repo.reasons("HEAD"), [name]);
}

fn git_folder(repo: &Repo) -> String {
    let list = "cat .git/config; find .git/hooks .git/.githooks -type f 2>/dev/null | sort | xargs cksum; ls -a .git/.githooks 2>&1";
    repo.call("sh", &["-c", list]).run().stdout
}

#[test]
fn it_shows_nothing_and_survives_reset_clean_a_move_and_a_worktree() {
    let repo = ephemeral();
    assert_eq!(
        repo.git(&["status", "--porcelain", "--ignored"])
            .ok()
            .text(),
        ""
    );
    repo.git(&["reset", "--hard"]).ok();
    repo.git(&["clean", "-fdx"]).ok();
    assert_captures(&repo, "first");
    assert_captures(&repo.worktree("linked"), "linked");
    repo.ultragit(&["status"]).ok();

    let moved = repo.sandbox.path("moved 'here'");
    fs::rename(&repo.dir, &moved).unwrap();
    assert_captures(&Repo::at(&repo.sandbox, moved), "moved");
}

#[test]
fn a_second_init_changes_nothing_and_a_dry_run_nothing_at_all() {
    let repo = Repo::plain().seeded();
    let before = git_folder(&repo);
    repo.ultragit(&EPHEMERAL)
        .arg("--dry-run")
        .ok()
        .says("[dry run] Would install");
    assert_eq!(git_folder(&repo), before);
    repo.ultragit(&EPHEMERAL).ok();
    let installed = git_folder(&repo);
    repo.ultragit(&EPHEMERAL).ok().says("already installed");
    repo.ultragit(&["init"]).ok();
    assert_eq!(git_folder(&repo), installed);
}

#[test]
fn uninstall_restores_an_unset_empty_or_custom_hooks_path() {
    for previous in [None, Some(""), Some("my hooks")] {
        let repo = Repo::plain().seeded();
        previous.inspect(|value| repo.config("core.hooksPath", value));
        let before = git_folder(&repo);
        repo.ultragit(&EPHEMERAL).ok();
        let manifest = repo.read(".git/.githooks/manifest.toml");
        assert_eq!(
            manifest
                .lines()
                .find_map(|line| line.strip_prefix("previous_hooks_path = ")),
            previous.map(|value| format!("{value:?}")).as_deref()
        );
        repo.ultragit(&["uninstall"]).ok();
        assert_eq!(git_folder(&repo), before);
    }
}

#[test]
fn uninstall_keeps_a_hooks_path_that_the_user_changed() {
    let repo = ephemeral();
    repo.config("core.hooksPath", "mine");
    repo.ultragit(&["status"]).fails(1);
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(repo.git(&["config", "core.hooksPath"]).ok().text(), "mine");
}

#[test]
fn displaced_hooks_run_in_place_even_when_we_are_gone() {
    for (scope, folder) in [
        ("", ".git/hooks"),
        ("--local", "their hooks"),
        ("--global", "../global"),
    ] {
        let repo = Repo::plain().seeded();
        if !scope.is_empty() {
            repo.git(&["config", scope, "core.hooksPath", folder]).ok();
        }
        repo.executable(
            format!("{folder}/pre-commit"),
            "#!/bin/sh\n! test -e \"${0%/*}/refuse\"\n",
        );
        repo.executable(
            format!("{folder}/post-rewrite"),
            "#!/bin/sh\n{ echo \"$@\"; cat; } >.git/seen\n",
        );
        repo.ultragit(&EPHEMERAL).ok();
        assert_captures(&repo, "first");
        assert_eq!(
            repo.read(".git/seen"),
            format!("amend\n{} {}\n", repo.rev("HEAD@{1}"), repo.rev("HEAD"))
        );

        fs::remove_file(repo.sandbox.bin().join("git-ultragit-hook")).unwrap();
        repo.commit("Allowed");
        repo.write(format!("{folder}/refuse"), "");
        repo.git(&["commit", "--allow-empty", "-m", "Refused"])
            .fails(1);
    }
}

#[test]
fn whatever_joins_post_commit_after_init_runs_without_another() {
    let script = "#!/bin/sh\necho ran >>.git/log\n";
    for file in [
        ".git/hooks/post-commit",
        ".git/.githooks/parts/post-commit.d/log",
        ".git/.githooks/hooks/post-commit",
    ] {
        let repo = ephemeral();
        assert_captures(&repo, "before");
        let old = fs::read_to_string(repo.path(file)).unwrap_or_default();
        repo.write(file, old + script);
        fs::set_permissions(repo.path(file), fs::Permissions::from_mode(0o755)).unwrap();
        assert_captures(&repo, "after");
        assert_eq!(repo.read(".git/log"), "ran\nran\n", "{file}");
    }
}

#[test]
fn a_hook_added_later_is_reported_and_init_serves_it() {
    let repo = ephemeral();
    repo.executable(".git/hooks/commit-msg", "#!/bin/sh\nexit 1\n");
    repo.ultragit(&["status"]).fails(1).says("commit-msg");
    repo.ultragit(&["init"]).ok();
    repo.git(&["commit", "--allow-empty", "-m", "Refused"])
        .fails(1);
}

#[test]
fn the_mode_can_be_switched_both_ways() {
    let repo = Repo::plain().seeded();
    repo.hook("post-commit", "echo ran >>.git/count");
    let before = git_folder(&repo);
    for (round, mode) in ["direct", "ephemeral", "direct", "ephemeral"]
        .into_iter()
        .enumerate()
    {
        repo.ultragit(&["init", "--mode", mode, "--dry-run"]).ok();
        repo.ultragit(&["init", "--mode", mode]).ok();
        assert_eq!(
            repo.read(".git/hooks/post-commit").contains("ultragit"),
            mode == "direct"
        );
        assert_eq!(repo.path(".git/.githooks").exists(), mode == "ephemeral");
        assert_captures(&repo, &format!("round{round}"));
        assert_eq!(repo.read(".git/count").lines().count(), 2 * (round + 1));
        repo.ultragit(&["status"]).ok();
    }
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(git_folder(&repo), before);
}

#[test]
fn a_config_that_cannot_be_written_leaves_nothing_behind() {
    let repo = Repo::plain().seeded();
    fs::set_permissions(repo.path(".git/config"), fs::Permissions::from_mode(0o444)).unwrap();
    let before = git_folder(&repo);
    repo.ultragit(&EPHEMERAL)
        .fails(1)
        .says(".git/config")
        .says("permissions");
    assert_eq!(git_folder(&repo), before);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let repo = Repo::plain().seeded();
    repo.write(".git/.githooks", "in the way");
    let before = git_folder(&repo);
    repo.ultragit(&EPHEMERAL).fails(1).says(".git/.githooks");
    assert_eq!(git_folder(&repo), before);
}

#[test]
fn a_corrupt_manifest_is_named_and_uninstall_still_leaves_working_hooks() {
    for lost in [".git/.githooks/manifest.toml", ".git/ultragit/install.json"] {
        let repo = Repo::plain().seeded();
        repo.config("core.hooksPath", "theirs");
        repo.executable("theirs/pre-commit", "#!/bin/sh\nexit 1\n");
        repo.ultragit(&EPHEMERAL).ok();
        repo.write(lost, "version = [");
        repo.ultragit(&["status"])
            .fails(1)
            .says(lost)
            .says("corrupt");
        repo.ultragit(&["uninstall"]).ok();
        assert_eq!(
            repo.git(&["config", "core.hooksPath"]).ok().text(),
            "theirs"
        );
        repo.git(&["commit", "--allow-empty", "-m", "Refused"])
            .fails(1);
    }
}

#[test]
fn it_only_fetches_until_sync_is_enabled() {
    let team = Repo::ready();
    team.write(
        ".ultragit-config.toml",
        "[ultragit.sync]\nauto_sync = true\n",
    );
    team.git(&["add", "."]).ok();
    team.commit_because("Share", "theirs");
    let remote = team.bare_remote("origin");
    team.ultragit(&["sync"]).ok();
    let guest = remote.clone_as("guest", &[]);
    guest
        .ultragit(&EPHEMERAL)
        .ok()
        .never_says("will be published");
    assert_eq!(guest.reasons("HEAD"), ["theirs"]);
    assert_eq!(
        guest.ultragit(&["config", "get", "autoSync"]).ok().text(),
        "false"
    );

    guest.ultragit(&["sync", "enable"]).ok();
    let commit = guest.commit_because("Mine", "mine");
    guest.git(&["push"]).ok();
    crate::harness::wait_until("the note is published", || {
        remote.raw_note(&commit).is_some()
    });
}
