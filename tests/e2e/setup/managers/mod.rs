//! Life beside the real Husky, Lefthook, pre-commit, prek and Git LFS. `make managers` installs them.

mod lfs;
mod routes;
mod together;

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, fs};

use crate::harness::{Repo, git_at_least};

const READY: &str = "Ultragit is ready";
const PLAIN: &[&str] = &["init"];
const EPHEMERAL: &[&str] = &["init", "--mode", "ephemeral"];

/// Logs its first argument, and fails as a check while `.git/refuse` exists.
const CHECK: &str = "echo $1 >>.git/ran\ntest $1 != pre-commit || test ! -e .git/refuse\n";
/// What each project has its manager serve: a check, and two of the hooks that we need.
const SERVED: [&str; 3] = ["pre-commit", "post-commit", "post-rewrite"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Manager {
    Husky,
    Lefthook,
    PreCommit,
    Prek,
}
use Manager::*;

fn has_config_hooks() -> bool {
    git_at_least(2, 54)
}

/// A repository with the tools on its `PATH`. `None` skips the test.
fn equipped() -> Option<Repo> {
    let folder = env::var_os("ULTRAGIT_MANAGERS").map(|top| Path::new(&top).join("bin"));
    let Some(tools) = folder.and_then(|folder| fs::read_dir(folder).ok()) else {
        let message = "the hook managers are not installed: run `make managers`, then `make test`";
        assert!(
            env::var_os("ULTRAGIT_REQUIRE_MANAGERS").is_none(),
            "{message}"
        );
        static SAID: Once = Once::new();
        // Not `eprintln!`, whose output is hidden when the test passes.
        SAID.call_once(|| {
            drop(writeln!(
                std::io::stderr(),
                "\nSKIPPED managers::*: {message}"
            ))
        });
        return None;
    };
    let repo = Repo::plain().seeded();
    for tool in tools.flatten() {
        symlink(tool.path(), repo.sandbox.tools().join(tool.file_name())).unwrap();
    }
    Some(repo)
}

impl Manager {
    /// A project that has committed this manager's config, as a fresh clone finds it.
    fn project(self) -> Option<Repo> {
        let repo = equipped()?;
        self.configure(&repo, &SERVED);
        Some(repo)
    }

    fn configure(self, repo: &Repo, hooks: &[&str]) {
        let each = |entry: fn(&str) -> String| hooks.iter().copied().map(entry).collect::<String>();
        repo.stage("check.sh", CHECK);
        match self {
            Husky => {
                for hook in hooks {
                    repo.write(format!(".husky/{hook}"), format!("sh check.sh {hook}\n"));
                    repo.git(&["add", "-f", &format!(".husky/{hook}")]).ok();
                }
            }
            Lefthook => repo.stage(
                "lefthook.yml",
                each(|hook| {
                    format!("{hook}:\n  commands:\n    check:\n      run: sh check.sh {hook}\n")
                }),
            ),
            PreCommit | Prek => {
                let entries = each(|hook| {
                    format!(
                        "  - {{id: {hook}, name: {hook}, entry: sh check.sh {hook}, stages: [{hook}], \
                         language: system, always_run: true, pass_filenames: false}}\n"
                    )
                });
                let types = hooks.join(", ");
                let head = format!("default_install_hook_types: [{types}]\nrepos:\n- repo: local");
                repo.stage(
                    ".pre-commit-config.yaml",
                    format!("{head}\n  hooks:\n{entries}"),
                );
            }
        }
        repo.commit("Add the checks");
    }

    fn try_install(self, repo: &Repo) -> crate::harness::Outcome {
        match self {
            Husky => repo.call("husky", &[]),
            Lefthook => repo.call("lefthook", &["install"]),
            PreCommit => repo.call("pre-commit", &["install"]),
            Prek => repo.call("prek", &["install"]),
        }
        .run()
    }

    #[track_caller]
    fn install(self, repo: &Repo) {
        self.try_install(repo).exits(0);
    }
}

/// Takes the log of the manager's hooks.
fn ran(repo: &Repo) -> String {
    let log = fs::read_to_string(repo.path(".git/ran")).unwrap_or_default();
    repo.write(".git/ran", "");
    log.replace('\n', " ").trim().to_owned()
}

/// Stages a function that is new to this repository, and returns its name.
fn stage_work(repo: &Repo) -> String {
    let name = format!("work_{}", &repo.rev("HEAD")[..8]);
    repo.stage_function(&name);
    name
}

#[track_caller]
fn check_blocks(repo: &Repo) {
    let head = repo.rev("HEAD");
    stage_work(repo);
    repo.write(".git/refuse", "");
    ran(repo);
    repo.git(&["commit", "-m", "Refused"]).fails(1);
    assert_eq!((ran(repo), repo.rev("HEAD")), ("pre-commit".into(), head));
    fs::remove_file(repo.path(".git/refuse")).unwrap();
}

/// A plain commit gets its note and keeps it through an amend, and each event is handled once.
#[track_caller]
fn notes_work(repo: &Repo) {
    let name = stage_work(repo);
    repo.settle();
    let worker = repo.hold_worker();
    let commit = repo.git(&["commit", "-m", &name]);
    commit.env("ULTRAGIT_REASONING", &name).ok().warns(0);
    assert_eq!(repo.queued(), 1);
    // Lefthook skips its check when nothing is staged.
    repo.stage(format!("{name}_notes.rs"), "// More to come.\n");
    repo.git(&["commit", "--amend", "-m", "Reworded"])
        .ok()
        .warns(0);
    assert_eq!(
        repo.queued(),
        3,
        "one more for each of post-commit and post-rewrite"
    );
    drop(worker);
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(repo.reasons("HEAD"), [name]);
}

#[track_caller]
fn both_work(repo: &Repo) {
    check_blocks(repo);
    notes_work(repo);
    assert_eq!(
        ran(repo),
        "pre-commit post-commit pre-commit post-commit post-rewrite"
    );
    assert_eq!(repo.git(&["status", "--short"]).ok().text(), "");
    repo.ultragit(&["status"]).ok();
}

/// Both `status` and `commit` tell of the loss, and init mends it.
#[track_caller]
fn is_noticed_and_repaired(repo: &Repo, init: &[&str]) {
    let status = repo.ultragit(&["status"]).fails(1);
    status
        .says("will not reach Ultragit")
        .says("git ultragit init");
    let commit = || {
        repo.ultragit(&["commit", "--allow-empty", "-m", "Meanwhile"])
            .ok()
    };
    assert_eq!(commit().stderr.matches("[ultragit]").count(), 1);
    repo.ultragit(init).ok().says(READY);
    commit().never_says("[ultragit]");
}

/// Git's config and every file that takes part in running hooks.
fn wiring(repo: &Repo) -> BTreeMap<PathBuf, String> {
    let folders = [
        "",
        ".git/hooks",
        ".git/info",
        ".git/.githooks",
        ".husky",
        ".husky/_",
    ];
    let entries = folders
        .iter()
        .flat_map(|name| fs::read_dir(repo.path(name)));
    (entries.flatten().map(|entry| entry.unwrap().path()))
        .chain([repo.path(".git/config")])
        .filter(|path| {
            path.extension()
                .is_none_or(|end| end != "rs" && end != "checksum")
        })
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap_or_default()))
        .collect()
}
