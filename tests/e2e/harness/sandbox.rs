//! A private machine: its own home, its own installation, and nothing of ours inherited.

#![allow(unsafe_code, reason = "it signals processes")]

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{env, fs};

use tempfile::TempDir;

use super::{Call, Repo, poll};

const GLOBAL_CONFIG: &str = "\
[user]\n\tname = Test Author\n\temail = author@example.com
[init]\n\tdefaultBranch = main
[protocol \"file\"]\n\tallow = always
[gc]\n\tauto = 0
[maintenance]\n\tauto = false
";

static GIT: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = env::var_os("ULTRAGIT_TEST_GIT").unwrap_or_else(|| "git".into());
    // Joining an absolute name replaces the folder.
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|dir| dir.join(&name))
        .find(|path| path.is_file());
    std::path::absolute(found.expect("no git on PATH or at ULTRAGIT_TEST_GIT")).unwrap()
});

pub fn git_at_least(major: u32, minor: u32) -> bool {
    let output = Command::new(&*GIT)
        .env_clear()
        .arg("version")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    let mut numbers = text
        .split([' ', '.', '\n'])
        .filter_map(|word| word.parse().ok());
    (numbers.next(), numbers.next()) >= (Some(major), Some(minor))
}

pub fn has_reftable() -> bool {
    git_at_least(2, 45)
}

/// A private machine for one test. Its clones share it, and it is removed with the last of them.
#[derive(Clone)]
pub struct Sandbox(Arc<Folders>);

struct Folders {
    root: PathBuf,
    bin: PathBuf,
    temporary: [TempDir; 2],
}

impl Sandbox {
    pub fn new() -> Self {
        let exe = env::current_exe().unwrap();
        let built = exe.ancestors().nth(2).unwrap();
        // Hard links cost nothing and, unlike symlinks, do not lead back to the build.
        // They need the build's file system.
        let prefix = TempDir::with_prefix_in("e2e-", built).unwrap();
        let bin = prefix.path().canonicalize().unwrap().join("bin");
        fs::create_dir(&bin).unwrap();
        for entry in fs::read_dir(built).unwrap().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if (name == "ultragit" || name.starts_with("git-ultragit")) && !name.contains('.') {
                fs::hard_link(entry.path(), bin.join(name)).unwrap();
            }
        }

        let work = TempDir::with_prefix("ultragit-").unwrap();
        let root = work.path().canonicalize().unwrap();
        for folder in ["home", "tools", "tmp"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        fs::write(root.join("home/.gitconfig"), GLOBAL_CONFIG).unwrap();
        symlink(&*GIT, root.join("tools/git")).unwrap();
        Self(Arc::new(Folders {
            root,
            bin,
            temporary: [work, prefix],
        }))
    }

    /// Returns a path in the sandbox, outside any repository.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.root.join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.path("home")
    }

    /// Returns the folder of the installed programs. They are hard links: remove them freely, but
    /// never write to them.
    pub fn bin(&self) -> &Path {
        &self.0.bin
    }

    /// Returns a folder on `PATH` that holds `git`, and whatever a test adds.
    pub fn tools(&self) -> PathBuf {
        self.path("tools")
    }

    /// Returns a `PATH` with git but without Ultragit, as a GUI client has.
    pub fn short_path(&self) -> OsString {
        env::join_paths([self.tools(), "/usr/bin".into(), "/bin".into()]).unwrap()
    }

    /// Prepares any program, found on the sandbox's `PATH` and run outside any repository.
    pub fn call(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Call {
        let mut path = self.bin().as_os_str().to_owned();
        path.push(":");
        path.push(self.short_path());
        let mut command = Command::new(program);
        command.env_clear();
        Call::new(command)
            .args(args)
            .cwd(self.home())
            .env("PATH", path)
            .env("HOME", self.home())
            .env("TMPDIR", self.path("tmp"))
            .env("LC_ALL", "C")
            .env("TZ", "UTC")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", &self.0.root)
            .env("GIT_EDITOR", "true")
            .env("GIT_TERMINAL_PROMPT", "0")
    }

    pub fn git(&self, args: &[&str]) -> Call {
        self.call("git", args)
    }

    pub fn ultragit(&self, args: &[&str]) -> Call {
        self.git(&["ultragit"]).args(args)
    }

    /// Runs `git init` with these flags, in a folder of this name.
    #[track_caller]
    pub fn repo(&self, name: &str, flags: &[&str]) -> Repo {
        self.git(&["init", "-q"])
            .args(flags)
            .arg(self.path(name))
            .ok();
        Repo::at(self, self.path(name))
    }

    /// Returns the ids of this installation's running processes, or none where there is no `/proc`.
    pub fn processes(&self) -> Vec<i32> {
        self.0.processes()
    }

    /// Ends this installation's processes as a power cut would.
    pub fn kill_processes(&self) {
        self.0.kill_processes();
    }
}

impl Folders {
    fn processes(&self) -> Vec<i32> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries
            .filter_map(|entry| {
                let id = entry.file_name().to_str()?.parse().ok()?;
                let program = fs::read_link(entry.path().join("exe")).ok()?;
                program.starts_with(&self.bin).then_some(id)
            })
            .collect()
    }

    fn kill_processes(&self) {
        for id in self.processes() {
            // SAFETY: takes no pointers. Only this sandbox starts programs from its `bin`.
            unsafe { libc::kill(id, libc::SIGKILL) };
        }
    }
}

impl Drop for Folders {
    // A worker that outlived its test would write into folders as they are removed.
    fn drop(&mut self) {
        if !poll(Duration::from_secs(20), || self.processes().is_empty()) {
            self.kill_processes();
        }
        if std::thread::panicking() && env::var_os("ULTRAGIT_TEST_KEEP").is_some() {
            let [work, _] = &mut self.temporary;
            work.disable_cleanup(true);
            println!("kept {}", self.root.display());
        }
    }
}
