//! Git LFS keeps uploading beside our pre-push hook.

use super::*;

/// A clone with a `git-lfs` that records its call, and fails while `.git/refuse` exists.
fn with_lfs(hub: &Repo) -> Repo {
    let repo = automatic(hub, "one");
    let script = "#!/bin/sh\n{ echo \"$@\"; cat; } >.git/lfs-call\ntest ! -e .git/refuse\n";
    repo.executable(hub.sandbox.tools().join("git-lfs"), script);
    repo.config("filter.lfs.clean", "git-lfs clean -- %f");
    repo
}

#[test]
fn our_own_pre_push_runs_lfs_with_its_input_and_status() {
    let hub = hub();
    let repo = with_lfs(&hub);
    repo.write(".git/lfs/objects/one", "");
    let hook = repo.read(".git/hooks/pre-push") + "cat >.git/seen\n";
    repo.executable(".git/hooks/pre-push", &hook);
    repo.ultragit(&["init"]).ok();
    let (old, new) = (repo.rev("HEAD"), work(&repo, "pool"));
    repo.write(".git/refuse", "");
    repo.git(&["push", "-q"]).fails(1);
    std::fs::remove_file(repo.path(".git/refuse")).unwrap();
    repo.git(&["push", "-q"]).env("ULTRAGIT_DISABLED", "1").ok();
    let input = format!("refs/heads/main {new} refs/heads/main {old}\n");
    assert_eq!(
        repo.read(".git/lfs-call"),
        format!("pre-push origin {}\n{input}", hub.url())
    );
    assert_eq!(repo.read(".git/seen"), input);
    repo.ultragit(&["sync", "disable"])
        .ok()
        .says("git lfs update");
}

#[test]
fn lfs_is_not_run_where_it_is_only_installed() {
    let hub = hub();
    let repo = with_lfs(&hub);
    share(&repo, "pool");
    assert!(!repo.path(".git/lfs-call").exists());
    repo.ultragit(&["sync", "disable"]).ok().never_says("lfs");
}
