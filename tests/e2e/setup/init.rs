//! `init`, `uninstall` and `status`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::harness::{NOTES_REF, Repo, Sandbox, git_at_least};

const READY: &str = "Ultragit is ready. Your next commit will be annotated.";
const PERL: &str = "#!/usr/bin/perl\nexit 0;\n";

/// The mode and content of everything under a folder, apart from git's objects and refs.
fn picture(folder: &Path) -> BTreeMap<PathBuf, (u32, String)> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let (path, metadata) = (entry.path(), entry.metadata().unwrap());
        let gits = ["objects", "refs", "logs", "reftable", "index"];
        if gits.iter().any(|name| path.ends_with(name)) {
            continue;
        }
        if metadata.is_dir() {
            all.extend(picture(&path));
        }
        let content = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        all.insert(path, (metadata.permissions().mode(), content));
    }
    all
}

fn chmod(path: PathBuf, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

fn setting(repo: &Repo, key: &str) -> String {
    repo.git(&["config", key]).run().text()
}

fn append(repo: &Repo, name: &str, text: &str) {
    repo.write(name, repo.read(name) + text);
}

#[track_caller]
fn leaves_no_trace(repo: &Repo) {
    let everything = || picture(&repo.sandbox.path(""));
    let before = everything();
    let init = || repo.ultragit(&["init", "--sync", "--exclude", "vendor/**"]);
    init().ok().stdout_has(READY);
    repo.ultragit(&["status"]).ok();
    let installed = everything();
    init().ok().stdout_has("already installed");
    repo.ultragit(&["uninstall", "--dry-run"])
        .ok()
        .stdout_has("[dry run] Would");
    assert_eq!(everything(), installed);
    repo.ultragit(&["uninstall"]).ok().says("notes stay");
    assert_eq!(everything(), before);
    repo.rev(NOTES_REF);
}

#[test]
fn init_writes_its_flags_and_reports_in_json() {
    let repo = Repo::plain();
    let flags = [
        "--sync",
        "--include",
        "src/**",
        "lib/**",
        "--exclude",
        "*.md",
    ];
    let report = repo.ultragit(&["init", "--json"]).args(&flags).ok().json();
    assert_eq!(report["ready"], true);
    assert_eq!(report["lines"][0]["topic"], "post-commit");
    assert_eq!(setting(&repo, "ultragit.enabled"), "true");
    assert_eq!(setting(&repo, "ultragit.async"), "false");
    assert_eq!(setting(&repo, "ultragit.include"), "src/**,lib/**");
    assert_eq!(setting(&repo, "ultragit.exclude"), "*.md");
    assert_eq!(repo.ultragit(&["status", "--json"]).ok().json()["ok"], true);
}

#[test]
fn init_does_not_overrule_a_toml_that_turns_us_off() {
    let repo = Repo::plain();
    repo.write(".ultragit-config.toml", "[ultragit]\nenabled = false\n");
    repo.ultragit(&["init"]).ok().never_says(READY);
    assert_eq!(setting(&repo, "ultragit.enabled"), "");
    repo.ultragit(&["status"])
        .fails(1)
        .says("turned off by .ultragit-config.toml");
}

#[test]
fn a_dry_run_changes_nothing() {
    let repo = Repo::plain();
    repo.executable(".git/hooks/post-commit", PERL);
    let before = picture(&repo.dir);
    repo.ultragit(&["init", "--dry-run"])
        .ok()
        .stdout_has("[dry run] Would install the post-commit hook")
        .never_says(READY);
    assert_eq!(picture(&repo.dir), before);
    assert_eq!(repo.git(&["for-each-ref"]).ok().text(), "");
}

#[test]
fn init_names_what_stops_it() {
    let sandbox = Sandbox::new();
    let outside = sandbox.ultragit(&["init"]).fails(1);
    outside.stderr_has("not a git repository");
    let bare = sandbox.repo("bare", &["--bare"]).ultragit(&["init"]);
    bare.fails(1)
        .stderr_has("ultragit init requires a working tree");

    let repo = sandbox.repo("repo", &[]);
    chmod(repo.path(".git/hooks"), 0o555);
    // Root may write anywhere.
    if fs::write(repo.path(".git/hooks/probe"), "").is_err() {
        repo.ultragit(&["init"])
            .fails(1)
            .stderr_has("cannot write to .git/hooks/post-commit (permission denied)");
        assert!(!repo.path(".git/ultragit").exists());
    }
    chmod(repo.path(".git/hooks"), 0o755);
}

#[test]
fn a_failed_init_takes_everything_back() {
    let repo = Repo::plain();
    repo.executable(".git/hooks/post-commit", PERL);
    repo.hook("post-rewrite", "true");
    repo.write(".git/config.lock", "");
    let before = picture(&repo.dir);
    repo.ultragit(&["init"]).fails(1).says(".git/config.lock");
    assert_eq!(picture(&repo.dir), before);
}

#[test]
fn uninstall_restores_hooks_and_config_byte_for_byte() {
    let repo = Repo::plain();
    repo.executable(".git/hooks/post-commit", PERL);
    repo.write(".git/hooks/library.pl", "1;");
    repo.executable(".git/hooks/post-rewrite", "#!/bin/bash -e\ncat");
    chmod(repo.path(".git/hooks/post-rewrite"), 0o700);
    repo.write(".git/hooks/prepare-commit-msg", "#!/bin/sh\nexit 1\n");
    append(
        &repo,
        ".git/config",
        "[Ultragit]\r\n  ASYNC=yes # mine\r\n[a]\nb=c",
    );
    chmod(repo.path(".git/config"), 0o600);
    leaves_no_trace(&repo);
}

#[test]
fn hooks_with_crlf_or_a_byte_order_mark_are_named_and_restored() {
    let repo = Repo::plain();
    repo.executable(".git/hooks/post-commit", "#!/bin/sh\r\ntrue\r\n");
    repo.executable(".git/hooks/post-rewrite", "\u{feff}#!/bin/sh\ntrue\n");
    repo.ultragit(&["init", "--dry-run"])
        .ok()
        .stderr_has("post-commit hook has CRLF line ends")
        .stderr_has("post-rewrite hook starts with a byte order mark");
    leaves_no_trace(&repo);
}

#[test]
fn every_kind_of_repository_is_left_as_it_was() {
    let sandbox = Sandbox::new();
    leaves_no_trace(&sandbox.repo("it's \"a\" $repo", &["--template="]));
    let main = sandbox.repo("main", &[]).seeded();
    leaves_no_trace(&main.worktree("linked"));
    let outer = sandbox.repo("outer", &[]);
    outer.git(&["submodule", "add", &main.url(), "sub"]).ok();
    let submodule = Repo::at(&sandbox, outer.path("sub"));
    leaves_no_trace(&submodule);
    submodule.config("core.hooksPath", "checks");
    leaves_no_trace(&submodule);
    leaves_no_trace(&Repo::sha256());
    Repo::reftable().iter().for_each(leaves_no_trace);
}

#[test]
fn uninstall_keeps_later_edits_and_restores_overwritten_values() {
    let repo = Repo::plain();
    repo.config("ultragit.exclude", "old/**");
    repo.hook("post-commit", "echo before");
    repo.ultragit(&["init", "--sync", "--exclude", "new/**"])
        .ok();
    append(&repo, ".git/hooks/post-commit", "echo after\n");
    append(&repo, ".git/hooks/post-rewrite", "echo added\n");
    repo.config("alias.st", "status");
    repo.ultragit(&["init", "--exclude", "newer/**"]).ok();
    repo.config("ultragit.async", "true");

    repo.ultragit(&["uninstall"]).ok().says("ultragit.async");
    let hook = |name: &str| repo.read(Path::new(".git/hooks").join(name));
    assert_eq!(hook("post-commit"), "#!/bin/sh\necho before\necho after\n");
    assert_eq!(hook("post-rewrite"), "#!/bin/sh\necho added\n");
    assert_eq!(setting(&repo, "alias.st"), "status");
    assert_eq!(setting(&repo, "ultragit.exclude"), "old/**");
    assert_eq!(setting(&repo, "ultragit.async"), "true");
    assert_eq!(setting(&repo, "ultragit.enabled"), "");
}

#[test]
fn uninstall_needs_no_record_to_take_the_hooks_out() {
    let repo = Repo::plain();
    repo.executable(".git/hooks/post-commit", PERL);
    let before = picture(&repo.path(".git/hooks"));
    let repo = repo.init();
    repo.write(repo.shared_state("install.json"), "{");
    repo.ultragit(&["status"]).fails(1).says("is corrupt");
    repo.ultragit(&["uninstall"]).ok().stderr_has("is corrupt");
    assert_eq!(picture(&repo.path(".git/hooks")), before);
    repo.ultragit(&["uninstall"]).ok().says("not installed");
}

#[test]
fn uninstall_finishes_queued_notes_and_keeps_a_pending_context() {
    let repo = Repo::ready();
    let worker = repo.hold_worker();
    let commit = repo.commit_because("Queued", "Still wanted");
    drop(worker);
    let linked = repo.worktree("linked");
    let context = ["context", "set", "--reasoning", "Not used yet"];
    linked.ultragit(&context).ok();

    repo.ultragit(&["uninstall"]).ok().stderr_has("a context");
    assert!(!repo.shared_state("").exists());
    assert_eq!(repo.reasons(&commit), ["Still wanted"]);
    let pending = linked.read(linked.state("pending-context.json"));
    assert!(pending.contains("Not used yet"));
}

#[test]
fn a_custom_hooks_path_is_used_and_stays_out_of_git_status() {
    let repo = Repo::plain().seeded();
    repo.config("core.hooksPath", "my [hooks]/git");
    leaves_no_trace(&repo);
    repo.write("sub/.keep", "");
    repo.ultragit(&["init"]).cwd(repo.path("sub")).ok();
    assert_eq!(repo.git(&["status", "-s"]).ok().text(), "?? sub/");
    repo.stage_function("pool");
    assert!(repo.note(&repo.commit("Pool")).is_some());

    repo.git(&["config", "--unset", "core.hooksPath"]).ok();
    repo.ultragit(&["status"]).fails(1).says("is missing");
    repo.ultragit(&["uninstall"]).ok();
    assert!(!repo.path("my [hooks]").exists());
}

#[test]
fn symlinks_tracked_files_and_shared_folders_are_never_written() {
    let repo = Repo::plain();
    let shared = repo.sandbox.path("shared");
    let script = "#!/bin/sh\necho ran >>.git/ran\n";
    repo.executable(shared.join("post-commit"), script);
    repo.executable("tracked/post-commit", script);
    repo.git(&["add", "tracked"]).ok();
    let hook = repo.path(".git/hooks/post-commit");
    symlink(shared.join("post-commit"), &hook).unwrap();
    symlink(&shared, repo.path("link")).unwrap();
    let before = picture(&shared);
    for (hooks_path, cause) in [
        (".git/hooks", ".git/hooks/post-commit is a symlink"),
        ("link", "link is a symlink"),
        ("tracked", "tracked/post-commit is tracked"),
        ("../shared", "outside this repository"),
    ] {
        repo.config("core.hooksPath", hooks_path);
        let config = repo.read(".git/config");
        let init = repo.ultragit(&["init"]).ok().says(READY);
        init.says(cause)
            .says("--no-hooks")
            .says(match git_at_least(2, 54) {
                true => "config hooks",
                false => "last resort",
            });
        repo.ultragit(&["status"]).ok();
        repo.write(".git/ran", "");
        let commit = repo.git(&["commit", "--allow-empty", "-m", "Work"]);
        commit.env("ULTRAGIT_REASONING", cause).ok();
        assert_eq!(repo.reasons("HEAD"), [cause]);
        assert_eq!(repo.read(".git/ran"), "ran\n");
        assert_eq!(repo.git(&["status", "-s"]).ok().text(), "?? link");
        assert_eq!(picture(&shared), before);
        repo.ultragit(&["uninstall"]).ok();
        assert_eq!(repo.read(".git/config"), config);
    }
    assert!(hook.is_symlink());
}

#[test]
fn hooks_path_is_not_set_where_hooks_are_off_or_a_manager_would_refuse_it() {
    let repo = Repo::plain();
    repo.config("core.hooksPath", "/dev/null");
    let init = repo.ultragit(&["init"]).ok().never_says(READY);
    init.stderr_has("git runs no hooks");
    repo.ultragit(&["status"])
        .fails(1)
        .says("git runs no hooks");

    let repo = Repo::plain();
    repo.write("lefthook.yml", "");
    symlink("/bin/true", repo.path(".git/hooks/post-commit")).unwrap();
    repo.ultragit(&["init"]).ok();
    assert_eq!(setting(&repo, "core.hooksPath"), "");
    repo.ultragit(&["status"])
        .fails(i32::from(!git_at_least(2, 54)));
}

#[test]
fn hook_managers_are_named_with_their_snippet() {
    for (file, name, snippet) in [
        (".husky/pre-commit", "Husky", "hook post-rewrite \"$@\""),
        (".config/lefthook.yml", "Lefthook", "use_stdin: true"),
        ("lefthook.toml", "Lefthook", "use_stdin = true"),
        (".pre-commit-config.yaml", "pre-commit", "- repo: local"),
        ("prek.toml", "prek", "[[repos.hooks]]"),
    ] {
        let repo = Repo::plain();
        repo.write(file, "");
        let init = repo.ultragit(&["init"]).ok();
        let advice = init
            .stdout
            .lines()
            .filter(|line| line.contains("--no-hooks"));
        assert_eq!(advice.count(), 1, "{init}");
        init.says(name).never_says(snippet);
        let init = repo.ultragit(&["init", "--no-hooks"]).ok();
        init.says(name).says(snippet);
    }
}

#[test]
fn no_hooks_leaves_the_hooks_alone_and_is_no_fault() {
    let repo = Repo::plain();
    let before = picture(&repo.path(".git/hooks"));
    let init = repo.ultragit(&["init", "--no-hooks"]).ok();
    init.never_says(READY);
    assert_eq!(picture(&repo.path(".git/hooks")), before);
    repo.ultragit(&["status"]).ok().says("--no-hooks");
}

#[test]
fn status_finds_each_broken_hook_and_init_repairs_it() {
    let repo = Repo::plain();
    repo.ultragit(&["status"]).fails(1).says("not set up");
    let repo = repo.init();
    let repair = |cause: &str| {
        let status = repo.ultragit(&["status"]).fails(1);
        status.says(cause).says("git ultragit init");
        repo.ultragit(&["init"]).ok();
        repo.ultragit(&["status"]).ok();
    };
    let hook = ".git/hooks/post-commit";
    chmod(repo.path(hook), 0o644);
    repair("not executable");
    repo.write(hook, repo.read(hook).replace('\n', "\r\n"));
    repair("CRLF");
    repo.hook("post-commit", "true");
    repair("lacks our block");
}

#[test]
fn a_stalled_queue_is_a_fault_until_it_is_drained() {
    let repo = Repo::ready();
    let worker = repo.hold_worker();
    repo.commit_because("Queued", "Why");
    repo.ultragit(&["status"])
        .ok()
        .says("queued, and the worker is running");
    drop(worker);
    repo.ultragit(&["status"]).fails(1).says("annotate --drain");
    repo.ultragit(&["annotate", "--drain"]).ok();
    repo.ultragit(&["status"]).ok().says("with a note: 1 of 2");
}

#[test]
fn a_job_that_cannot_be_finished_is_a_fault_and_outlives_uninstall() {
    let repo = Repo::ready();
    repo.write(repo.shared_state("parked/1.json"), "{}");
    repo.ultragit(&["status"]).fails(1).says("set aside");
    repo.ultragit(&["uninstall"])
        .ok()
        .stderr_has("parked stays");
    assert_eq!(repo.read(repo.shared_state("parked/1.json")), "{}");
    assert!(!repo.path(".git/hooks/post-commit").exists());
}

#[test]
fn a_past_failure_is_listed_but_is_no_fault() {
    let repo = Repo::ready();
    repo.write(repo.state("pending-context.json"), "{");
    repo.ultragit(&["status"]).fails(1);
    repo.commit("Takes the corrupt context");
    repo.settle();
    repo.ultragit(&["status"]).ok().says("Failed at");
}
