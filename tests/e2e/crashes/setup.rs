//! The verbs that change hooks and settings.

use super::{Sweep, in_use, lived_in, run};
use crate::harness::Repo;

fn with_agent_settings() -> Repo {
    let repo = lived_in();
    let settings = "{\n    \"model\": \"mine\",\n    \"hooks\": {}\n}\n";
    repo.write(".claude/settings.local.json", settings);
    repo
}

#[test]
fn init_direct() {
    Sweep::of(&lived_in(), "ultragit init").run();
}

#[test]
fn init_with_another_value() {
    let repo = lived_in();
    repo.config("ultragit.exclude", "mine");
    run(&repo, "ultragit init --exclude first");
    Sweep::of(&repo, "ultragit init --exclude second").run();
}

#[test]
fn init_ephemeral() {
    Sweep::of(&lived_in(), "ultragit init --mode ephemeral").run();
}

#[test]
fn init_from_direct_to_ephemeral() {
    Sweep::of(&in_use("init"), "ultragit init --mode ephemeral").run();
}

#[test]
fn init_from_ephemeral_to_direct() {
    let repo = in_use("init --mode ephemeral");
    Sweep::of(&repo, "ultragit init --mode direct").run();
}

#[test]
fn init_over_a_hook_in_the_private_folder() {
    let repo = in_use("init --mode ephemeral");
    let hook = "#!/bin/sh\necho own late hook >&2\n";
    repo.executable(".git/.githooks/hooks/pre-commit", hook);
    Sweep::of(&repo, "ultragit config set atomic warn").run();
}

#[test]
fn init_for_agents() {
    let repo = with_agent_settings().init();
    Sweep::of(&repo, "ultragit init --agent claude,opencode").run();
}

#[test]
fn uninstall_direct() {
    let repo = with_agent_settings();
    run(&repo, "ultragit init --agent claude,opencode");
    super::add(&repo, "first");
    run(&repo, "ultragit context set --task waiting");
    Sweep::of(&repo, "ultragit uninstall").run();
}

#[test]
fn uninstall_ephemeral() {
    let repo = lived_in();
    repo.config("core.hooksPath", ".git/hooks");
    run(&repo, "ultragit init --mode ephemeral");
    super::add(&repo, "first");
    repo.bare_remote("origin");
    run(&repo, "ultragit sync");
    Sweep::of(&repo, "ultragit uninstall").run();
}

#[test]
fn sync_enable() {
    let repo = in_use("init");
    repo.bare_remote("origin");
    Sweep::of(&repo, "ultragit sync enable").run();
}

#[test]
fn sync_disable() {
    let repo = in_use("init");
    repo.bare_remote("origin");
    run(&repo, "ultragit sync enable");
    Sweep::of(&repo, "ultragit sync disable").run();
}

#[test]
fn config_set() {
    Sweep::of(&in_use("init"), "ultragit config set maxDiffLines 9").run();
}

#[test]
fn config_set_shared() {
    let repo = in_use("init");
    let text = "# A comment.\n[ultragit]\nasync = true\n";
    repo.write(".ultragit-config.toml", text);
    Sweep::of(&repo, "ultragit config set --shared async false").run();
}

fn with_script() -> Repo {
    let repo = in_use("init --mode ephemeral");
    repo.executable("check", "#!/bin/sh\necho own part >&2\n");
    repo
}

#[test]
fn parts_add() {
    Sweep::of(&with_script(), "ultragit parts add pre-commit check").run();
}

#[test]
fn parts_remove() {
    let repo = with_script();
    run(&repo, "ultragit parts add pre-commit check");
    Sweep::of(&repo, "ultragit parts remove pre-commit check").run();
}

#[test]
fn help_install() {
    let repo = lived_in();
    repo.write("prefix/share/man/man1/git-ultragit.1", "An older page\n");
    Sweep::of(&repo, "ultragit help --install prefix").run();
}
