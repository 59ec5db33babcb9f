//! Git LFS keeps uploading while sync is on, and sync works on every route.

use super::*;
use crate::harness::{NOTES_REF, wait_until};

fn pushes_notes(repo: &Repo, hub: &Repo) {
    let name = stage_work(repo);
    let commit = repo.commit_because(&name, &name);
    repo.git(&["push", "-q", "origin", "main"]).ok();
    wait_until("the note is published", || {
        hub.git(&["notes", "--ref", NOTES_REF, "show", &commit])
            .run()
            .code
            == Some(0)
    });
    wait_until("sync has ended", || repo.sandbox.processes().is_empty());
}

fn uploads(repo: &Repo, hub: &Repo, content: &str) {
    repo.stage(".gitattributes", "*.bin filter=lfs -text\n");
    repo.stage("large.bin", content);
    pushes_notes(repo, hub);
    let id = repo.git(&["lfs", "ls-files", "--long"]).ok().text();
    let object = format!("lfs/objects/{}/{}/{}", &id[..2], &id[2..4], &id[..64]);
    assert_eq!(hub.read(object), content);
}

#[test]
fn objects_upload_in_both_modes_and_both_orders() {
    for (init, lfs_first) in [
        (PLAIN, true),
        (PLAIN, false),
        (EPHEMERAL, true),
        (EPHEMERAL, false),
    ] {
        let Some(repo) = equipped() else { return };
        let hub = repo.bare_remote("origin");
        let install = || repo.git(&["lfs", "install", "--local"]);
        if lfs_first {
            install().ok();
        }
        let before = wiring(&repo);
        repo.ultragit(init).ok();
        repo.ultragit(&["sync", "enable"]).ok();
        // It sets its filters, and then complains of the hooks that it did not write.
        install().run();
        uploads(&repo, &hub, "first");
        repo.ultragit(&["status"]).ok();
        if lfs_first {
            repo.ultragit(&["uninstall"]).ok();
            let hooks = |all: BTreeMap<PathBuf, String>| {
                let folder = repo.path(".git/hooks");
                Vec::from_iter(
                    all.into_iter()
                        .filter(|(path, _)| path.starts_with(&folder)),
                )
            };
            assert_eq!(hooks(wiring(&repo)), hooks(before));
        }
    }
}

#[test]
fn sync_runs_beside_each_manager_and_leaves_no_trace() {
    for manager in [Husky, Lefthook, PreCommit, Prek] {
        let Some(repo) = equipped() else { return };
        manager.configure(&repo, &["pre-push", "post-merge"]);
        let hub = repo.bare_remote("origin");
        manager.install(&repo);
        repo.ultragit(PLAIN).ok();
        let before = wiring(&repo);
        repo.ultragit(&["sync", "enable"]).ok();
        repo.ultragit(&["status"]).ok();
        pushes_notes(&repo, &hub);
        assert_eq!(ran(&repo), "pre-push", "{manager:?}");
        repo.ultragit(&["sync", "disable"]).ok();
        assert_eq!(wiring(&repo), before, "{manager:?}");
    }
}
