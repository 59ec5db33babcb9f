//! Every kind of repository gets the same notes.

#[cfg(target_os = "linux")]
use std::ffi::OsStr;
#[cfg(target_os = "linux")]
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::harness::{Repo, Sandbox, git_at_least};

/// Gives reasons both ways, then reads them back with git and with `show`.
#[track_caller]
fn assert_captures(repo: &Repo) {
    repo.stage_function("wrapped");
    repo.ultragit(&["commit", "-m", "Wrapped", "--reasoning", "By flag"])
        .ok()
        .warns(0);
    repo.ultragit(&["context", "set", "--reasoning", "By hook"])
        .ok();
    repo.stage_function("hooked");
    repo.git(&["commit", "-m", "Hooked"]).ok().warns(0);

    assert_eq!(repo.reasons("HEAD~"), ["By flag"]);
    assert_eq!(repo.reasons("HEAD"), ["By hook"]);
    let note = repo.note("HEAD").unwrap();
    assert_eq!(note["commit"], repo.rev("HEAD"));
    assert_eq!(note["contexts"][0]["files"], json!(["hooked.rs"]));
    assert_eq!(note["regions"][0]["ast_anchor"]["name"], "hooked");
    repo.ultragit(&["show", "HEAD~"]).ok().stdout_has("By flag");
    repo.ultragit(&["annotate", "--local", "HEAD"]).ok();
    assert_eq!(repo.failed_log(), "");
    repo.git(&["fsck", "--no-dangling"]).ok();
}

/// Three commits without notes; the last rewrites a file in a folder.
fn upstream() -> Repo {
    let repo = Repo::plain().seeded();
    for version in ["old", "new"] {
        let body = format!("    {version}();\n").repeat(5);
        repo.stage("far/away.rs", format!("fn away() {{\n{body}}}\n"));
        repo.commit(version);
    }
    repo
}

#[test]
fn an_unborn_branch() {
    assert_captures(&Repo::plain().init());
}

#[test]
fn a_detached_head_without_reflogs() {
    let repo = Repo::ready();
    repo.config("core.logAllRefUpdates", "false");
    repo.git(&["switch", "--detach"]).ok();
    std::fs::remove_dir_all(repo.git_dir.join("logs")).unwrap();
    assert_captures(&repo);
}

#[test]
fn reftable() {
    let Some(repo) = Repo::reftable() else { return };
    let repo = repo.init();
    assert_captures(&repo);
}

#[test]
fn submodule_paths_from_the_config() {
    if !git_at_least(2, 56) {
        return;
    }
    let sandbox = Sandbox::new();
    let setting = [
        "config",
        "--global",
        "init.defaultSubmodulePathConfig",
        "true",
    ];
    sandbox.git(&setting).ok();
    let repo = sandbox.repo("repo", &[]);
    repo.git(&["config", "extensions.submodulePathConfig"]).ok();
    assert_captures(&repo.init());
}

#[test]
fn refs_in_another_folder() {
    if !git_at_least(2, 56) {
        return;
    }
    for format in ["files", "reftable"] {
        let sandbox = Sandbox::new();
        let (refs, dir) = (sandbox.path("refs"), sandbox.path("repo"));
        std::fs::create_dir(&refs).unwrap();
        let storage = format!("{format}://{}", refs.display());
        let init = sandbox.git(&["init", "-q"]).arg(&dir);
        init.env("GIT_REFERENCE_BACKEND", storage).ok();
        let repo = Repo::at(&sandbox, dir).init();
        assert_captures(&repo);
        repo.git(&["commit", "--amend", "-m", "Reworded"]).ok();
        assert_eq!(repo.reasons("HEAD"), ["By hook"]);
        let remote = repo.bare_remote("origin");
        repo.ultragit(&["sync"]).ok();
        assert_eq!(remote.reasons("main"), ["By hook"]);
        assert_captures(&{
            let linked = repo.worktree("linked");
            linked.git(&["rm", "-q", "wrapped.rs", "hooked.rs"]).ok();
            linked.commit("Make room");
            linked
        });
    }
}

#[test]
fn an_extension_that_we_cannot_use_costs_neither_the_commit_nor_its_words() {
    let repo = Repo::ready();
    repo.config("ultragit.noteref", "refs/notes/why");
    // This git stands for a later one: it accepts an extension that libgit2 has never heard of.
    let real = std::fs::read_link(repo.sandbox.tools().join("git")).unwrap();
    std::fs::copy(repo.path(".git/config"), repo.path(".git/known")).unwrap();
    let later = repo.sandbox.path("later");
    let script = format!(
        "#!/bin/sh\ncp .git/known .git/config\n'{}' \"$@\"\ncode=$?\ncp .git/unknown .git/config\nexit $code\n",
        real.display()
    );
    repo.executable(later.join("git"), &script);
    repo.stage_function("pool");
    let unknown = repo
        .read(".git/known")
        .replace("version = 0", "version = 1")
        + "[extensions]\n\tfromTheFuture = true\n";
    repo.write(".git/unknown", &unknown);
    repo.write(".git/config", &unknown);
    let commit = |reasoning| {
        let program = repo.sandbox.bin().join("git-ultragit-commit");
        repo.call(program, &["-m", "Pool", "--reasoning", reasoning])
            .env("PATH", format!("{}:/usr/bin:/bin", later.display()))
            .env("ULTRAGIT_DISABLED", "1")
    };
    commit("Bounded")
        .ok()
        .says("fromthefuture")
        .says("your words are kept");
    commit("Nothing is staged").fails(1).says("not recorded");

    repo.write(".git/config", repo.read(".git/known"));
    repo.ultragit(&["annotate", "--drain"]).ok();
    let note = repo.git(&["notes", "--ref=why", "show"]).ok();
    note.stdout_has("Bounded").never_says("Nothing is staged");
}

#[test]
fn sha256() {
    assert_captures(&Repo::sha256().init());
}

#[test]
fn a_linked_worktree() {
    assert_captures(&Repo::ready().worktree("linked"));
}

#[test]
fn a_worktree_of_a_bare_repository() {
    assert_captures(
        &upstream()
            .clone_as("bare.git", &["--bare"])
            .worktree("linked")
            .init(),
    );
}

#[test]
fn a_submodule_and_its_parent() {
    let library = upstream();
    let parent = library.sandbox.repo("parent", &[]).seeded().init();
    parent
        .git(&["submodule", "add", &library.url(), "library"])
        .ok();
    parent.commit("Add the library");
    assert_captures(&Repo::at(&parent.sandbox, parent.path("library")).init());

    parent
        .ultragit(&["commit", "-am", "Update", "--reasoning", "Needs the fix"])
        .ok();
    assert_eq!(parent.reasons("HEAD"), ["Needs the fix"]);
    assert_eq!(parent.contexts("HEAD")[0]["files"], json!(["library"]));
}

#[test]
fn a_shallow_clone_whose_boundary_is_not_mistaken_for_a_change() {
    let repo = upstream().clone_as("shallow", &["--depth=1"]).init();
    assert_captures(&repo);
    let boundary = repo.raw_note("HEAD~2").unwrap_or_default();
    assert!(!boundary.contains("README"), "{boundary}");
}

#[test]
fn a_partial_clone() {
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let repo = upstream().clone_as("partial", &[filter]).init();
        assert_captures(&repo);
        // This diff needs a blob that the clone left out.
        assert_eq!(
            repo.note("HEAD~2").unwrap()["regions"][0]["ast_anchor"]["name"],
            "away"
        );
    }
}

#[test]
fn a_sparse_clone_with_a_sparse_index() {
    let repo = upstream().clone_as("sparse", &["--sparse"]);
    repo.git(&["sparse-checkout", "set", "--sparse-index", "near"])
        .ok();
    assert!(!repo.path("far").exists());
    assert_captures(&repo.init());
}

#[test]
fn a_split_index() {
    let repo = Repo::ready();
    repo.git(&["update-index", "--split-index"]).ok();
    assert_captures(&repo);
}

#[test]
fn a_path_with_spaces_and_quotes() {
    assert_captures(&Sandbox::new().repo("it's a \"repo\" $HOME `é`", &[]).init());
}

#[test]
#[cfg(target_os = "linux")]
fn paths_that_are_not_utf8() {
    let sandbox = Sandbox::new();
    let dir = sandbox.path(OsStr::from_bytes(b"caf\xe9"));
    sandbox.git(&["init"]).arg(&dir).ok();
    let git_dir = dir.join(".git");
    let repo = Repo {
        sandbox,
        dir,
        common_dir: git_dir.clone(),
        git_dir,
    }
    .init();
    assert_captures(&repo);

    let file = OsStr::from_bytes(b"na\xefve \"file\".rs");
    repo.stage(file, b"// caf\xe9\nfn odd() {}\n");
    repo.ultragit(&["commit", "-m", "Odd", "--reasoning", "Latin-1", "--"])
        .arg(file)
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["Latin-1"]);
    assert_eq!(
        repo.note("HEAD").unwrap()["regions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn running_from_a_subdirectory() {
    let repo = Repo::ready();
    repo.stage("src/net/pool.rs", "fn acquire() {}\n");
    repo.write("src/net/why.txt", "Bounded");
    let below = repo.path("src/net");
    repo.ultragit(&["context", "set", "--task", "PROJ-442"])
        .cwd(&below)
        .ok();
    repo.ultragit(&[
        "commit",
        "-m",
        "Pool",
        "--reasoning-file",
        "why.txt",
        "pool.rs",
    ])
    .cwd(&below)
    .ok();
    repo.ultragit(&["show"])
        .cwd(&below)
        .ok()
        .stdout_has("Bounded")
        .stdout_has("PROJ-442");
    assert_eq!(
        repo.contexts("HEAD")[0]["files"],
        json!(["src/net/pool.rs"])
    );
}

#[test]
fn a_git_directory_named_on_the_command_line() {
    let repo = Repo::ready();
    let moved = repo.sandbox.path("elsewhere.git");
    std::fs::rename(&repo.git_dir, &moved).unwrap();
    let git = || repo.git(&["--git-dir=../elsewhere.git", "--work-tree=."]);
    git()
        .args(&[
            "ultragit",
            "commit",
            "--allow-empty",
            "-m",
            "One",
            "--reasoning",
            "Apart",
        ])
        .ok();
    git()
        .args(&["commit", "--allow-empty", "-m", "Two"])
        .env("ULTRAGIT_REASONING", "Too")
        .ok();
    let stored = Repo::at(&repo.sandbox, moved);
    assert_eq!(stored.reasons("HEAD~"), ["Apart"]);
    assert_eq!(stored.reasons("HEAD"), ["Too"]);
}

#[test]
fn a_client_with_a_short_path() {
    let repo = Repo::ready();
    repo.git(&["commit", "--allow-empty", "-m", "From a GUI"])
        .env("PATH", repo.sandbox.short_path())
        .env("ULTRAGIT_REASONING", "Found anyway")
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["Found anyway"]);
}
