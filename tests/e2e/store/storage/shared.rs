//! A repository that several users share.

#![allow(unsafe_code, reason = "it asks libc for the group id")]

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::large_folders;
use crate::harness::{Call, Repo, wait_until};

fn with_umask(repo: &Repo, umask: &str, script: &str) -> Call {
    repo.call("sh", &["-ec", &format!("umask {umask}\n{script}")])
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o7777
}

/// Every verb that writes, as far as one script can go.
const WORK: &str = r#"
git commit -q --allow-empty -m Start
git clone -q --bare . ../hub.git
git remote add -f origin ../hub.git
git ultragit init
git switch -qc topic
seq 40 >list.txt; git add .
git ultragit commit -m List --reasoning Why --dependencies list.txt
git ultragit context set --reasoning Pending
seq 9 >other.txt; git add .; git commit -m Other
sed -i 's/^5$/five/' list.txt; git add .; git ultragit absorb --and-rebase
git ultragit read list.txt
git push -q origin topic; git ultragit sync
git ultragit sync --remote file:///nowhere || true
echo "$(git rev-parse refs/notes/ultragit) 5000" >>.git/ultragit/unpacked-notes
git ultragit annotate --drain
git ultragit commit --allow-empty -m Last --reasoning Last
"#;

/// Compares the mode of all that we may have written with what git gave its own of that kind.
#[track_caller]
fn assert_modes_are_gits(repo: &Repo, case: &str) {
    wait_until("the background is quiet", || {
        repo.sandbox.processes().is_empty()
    });
    let git_dir = &repo.git_dir;
    let (folder, file) = (mode(&git_dir.join("logs")), mode(&git_dir.join("index")));
    let places = ["objects", "refs", "logs", "ultragit", "hooks"];
    let found = repo.call("find", &places).cwd(git_dir).ok().stdout;
    let mut wrong = BTreeSet::new();
    for name in found.lines().filter(|name| !name.ends_with(".sample")) {
        let path = git_dir.join(name);
        let expected = match name.split('/').next() {
            _ if path.is_dir() => folder,
            Some("objects") => file & !0o222,
            Some("hooks") => folder & 0o777,
            _ => file,
        };
        // A hook is 0755 before it is shared, whatever the umask.
        let ignored = if name.starts_with("hooks/") {
            0o055 & !expected
        } else {
            0
        };
        if mode(&path) & !ignored != expected {
            wrong.insert(format!("{name}: {:o}, not {expected:o}", mode(&path)));
        }
    }
    assert!(wrong.is_empty(), "{case}: {wrong:#?}");
}

fn shared_repo(value: &str, umask: &str) -> Repo {
    let outside = Repo::plain();
    let init = format!("git init -q --shared={value} ../shared");
    with_umask(&outside, umask, &init).ok();
    Repo::at(&outside.sandbox, outside.sandbox.path("shared"))
}

#[test]
fn all_that_we_write_has_the_modes_that_git_gives() {
    for (value, umask) in [("group", "022"), ("all", "077"), ("0640", "002")] {
        let repo = shared_repo(value, umask);
        with_umask(&repo, umask, WORK).ok();
        assert!(repo.shared_state("failed.log").exists());
        assert_ne!(
            fs::read_dir(repo.git_dir.join("objects/pack"))
                .unwrap()
                .count(),
            0
        );
        assert_modes_are_gits(&repo, value);
    }
}

#[test]
fn an_uncompressed_folder_has_the_mode_that_git_gives() {
    for (value, umask) in [("umask", "022"), ("all", "077"), ("0640", "002")] {
        let repo = shared_repo(value, umask);
        with_umask(&repo, umask, "git commit -q --allow-empty -m Start").ok();
        large_folders::fill_folder(&repo);
        let annotate = "git ultragit annotate --commit HEAD --reasoning Why";
        with_umask(&repo, umask, annotate).ok();
        assert_modes_are_gits(&repo, value);
    }
}

#[test]
fn every_spelling_of_the_setting_is_read_as_git_reads_it() {
    let repo = Repo::plain().seeded();
    let values = [
        "",
        "=",
        "=umask",
        "=false",
        "=off",
        "=0",
        "=group",
        "=true",
        "=YES",
        "=1",
        "=9",
        "=all",
        "=world",
        "=everybody",
        "=2",
        "=0600",
        "=660",
        "=0777",
    ];
    for value in values {
        let script = format!(
            "rm -rf .git/ultragit .git/index
            git -c core.sharedRepository{value} read-tree HEAD
            git -c core.sharedRepository{value} ultragit context set --task T"
        );
        with_umask(&repo, "077", &script).ok();
        let ours = mode(&repo.state("pending-context.json"));
        assert_eq!(ours, mode(&repo.git_dir.join("index")), "{value}");
    }
}

#[test]
fn what_was_written_without_the_setting_is_shared_at_the_next_write() {
    let repo = shared_repo("group", "022");
    let script = "git commit -q --allow-empty -m Start
        git -c core.sharedRepository=umask ultragit annotate --commit HEAD --reasoning Before";
    with_umask(&repo, "022", script).ok();
    assert_eq!(mode(&repo.shared_state("")) & 0o777, 0o755);
    let again = "git ultragit annotate --commit HEAD --reasoning After";
    with_umask(&repo, "022", again).ok();
    assert_modes_are_gits(&repo, "afterwards");
}

#[test]
fn a_second_user_goes_on_working() {
    let repo = shared_repo("group", "022");
    let as_other = |script: &str| {
        // SAFETY: takes no arguments and cannot fail.
        let group = format!("--regid={}", unsafe { libc::getegid() });
        let other = [
            "--reuid=65534",
            &group,
            "--clear-groups",
            "sh",
            "-ec",
            script,
        ];
        repo.call("setpriv", &other)
    };
    // Only root can be somebody else, who must also be able to run the programs under test.
    let probe = "setpriv --reuid=65534 true";
    let can_switch = repo.call("sh", &["-c", probe]).run().code == Some(0);
    if !can_switch || as_other("\"$HOME/../tools/git\" ultragit -h").run().code != Some(0) {
        return;
    }
    repo.git(&["config", "--global", "safe.directory", "*"])
        .ok();
    with_umask(&repo, "022", WORK).ok();
    wait_until("the background is quiet", || {
        repo.sandbox.processes().is_empty()
    });
    let script = "git ultragit context set --reasoning Theirs
        git commit --allow-empty -m Hooked
        git ultragit commit --allow-empty -m Wrapped --reasoning 'Theirs too'
        git ultragit annotate --drain
        git ultragit read list.txt";
    // Git itself leaves this file to the umask.
    fs::remove_file(repo.git_dir.join("COMMIT_EDITMSG")).unwrap();
    as_other(script).ok().warns(0).stdout_has("Why");
    assert_eq!(repo.reasons("HEAD~"), ["Theirs"]);
    assert_eq!(repo.reasons("HEAD"), ["Theirs too"]);
}
