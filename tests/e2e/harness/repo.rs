//! A repository in a sandbox, seen as its user sees it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Call, Held, Sandbox, TIMEOUT, has_reftable, holder, poll};

pub const NOTES_REF: &str = "refs/notes/ultragit";

pub struct Repo {
    pub sandbox: Sandbox,
    pub dir: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
}

/// Making repositories. Only `ready` and `init` set Ultragit up.
impl Repo {
    /// Makes a repository with no commits, in a sandbox of its own.
    pub fn plain() -> Self {
        Sandbox::new().repo("repo", &[])
    }

    /// Makes a repository with one commit that has no note, and then runs `init`.
    pub fn ready() -> Self {
        Self::plain().seeded().init()
    }

    /// Makes a repository that keeps its refs in a reftable. Returns `None` if the git under test
    /// is too old.
    pub fn reftable() -> Option<Self> {
        has_reftable().then(|| Sandbox::new().repo("repo", &["--ref-format=reftable"]))
    }

    pub fn sha256() -> Self {
        Sandbox::new().repo("repo", &["--object-format=sha256"])
    }

    /// Wraps a repository that already exists.
    #[track_caller]
    pub fn at(sandbox: &Sandbox, dir: PathBuf) -> Self {
        let query = [
            "rev-parse",
            "--path-format=absolute",
            "--git-dir",
            "--git-common-dir",
        ];
        let answer = sandbox.git(&query).cwd(&dir).ok().text();
        let (git_dir, common_dir) = answer.split_once('\n').unwrap();
        Self {
            sandbox: sandbox.clone(),
            dir,
            git_dir: git_dir.into(),
            common_dir: common_dir.into(),
        }
    }

    /// Adds a first commit.
    pub fn seeded(self) -> Self {
        self.stage("README", "A project\n");
        self.commit("Start");
        self
    }

    #[track_caller]
    pub fn init(self) -> Self {
        self.ultragit(&["init"]).ok();
        self
    }

    /// Adds a linked worktree on a new branch of the same name.
    pub fn worktree(&self, name: &str) -> Self {
        let dir = self.sandbox.path(name);
        self.git(&["worktree", "add", "-q", "-b", name])
            .arg(&dir)
            .ok();
        Self::at(&self.sandbox, dir)
    }

    /// Clones through `file://`, so that `--depth` and `--filter` work.
    pub fn clone_as(&self, name: &str, flags: &[&str]) -> Self {
        self.config("uploadpack.allowFilter", "true");
        let dir = self.sandbox.path(name);
        self.sandbox
            .git(&["clone", "-q"])
            .args(flags)
            .arg(self.url())
            .arg(&dir)
            .ok();
        Self::at(&self.sandbox, dir)
    }

    /// Makes a bare copy of the branches, and adds it here as a remote of this name.
    pub fn bare_remote(&self, name: &str) -> Self {
        let remote = self.clone_as(&format!("{name}.git"), &["--bare"]);
        self.git(&["remote", "add", "-f", name, &remote.url()]).ok();
        remote
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.dir.display())
    }
}

/// Working in it.
impl Repo {
    pub fn call(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Call {
        self.sandbox.call(program, args).cwd(&self.dir)
    }

    pub fn git(&self, args: &[&str]) -> Call {
        self.call("git", args)
    }

    /// Prepares `git ultragit ARGS`.
    pub fn ultragit(&self, args: &[&str]) -> Call {
        self.git(&["ultragit"]).args(args)
    }

    #[track_caller]
    pub fn config(&self, key: &str, value: &str) {
        self.git(&["config", key, value]).ok();
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.dir.join(name)
    }

    /// Writes a file, and makes its folders. Here and below, an absolute name is taken as it is.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// Writes an executable, whose text starts with its own `#!` line.
    pub fn executable(&self, name: impl AsRef<Path>, text: &str) {
        // A child writes the file. If this process had it open for writing while another test
        // forks, it could not be run ("text file busy").
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        self.call("sh", &["-c", "cat >\"$0\""])
            .arg(&path)
            .stdin(text)
            .ok();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Writes a shell hook, in place of any that is there.
    pub fn hook(&self, name: &str, body: &str) {
        self.executable(
            self.common_dir.join("hooks").join(name),
            &format!("#!/bin/sh\n{body}\n"),
        );
    }

    #[track_caller]
    pub fn stage(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.write(&name, content);
        self.git(&["add", "--"]).arg(name.as_ref()).ok();
    }

    /// Stages `NAME.rs`, a function of that name which is too long to be trivial.
    #[track_caller]
    pub fn stage_function(&self, name: &str) {
        let steps: String = (1..=4)
            .map(|n| format!("    {name}_step_{n}();\n"))
            .collect();
        self.stage(format!("{name}.rs"), format!("fn {name}() {{\n{steps}}}\n"));
    }

    /// Commits what is staged, even nothing, with plain git. Returns the commit's id.
    #[track_caller]
    pub fn commit(&self, message: &str) -> String {
        self.git(&["commit", "-q", "--allow-empty", "-m", message])
            .ok();
        self.rev("HEAD")
    }

    /// Commits what is staged with `git ultragit commit --reasoning`.
    #[track_caller]
    pub fn commit_because(&self, message: &str, reasoning: &str) -> String {
        self.ultragit(&["commit", "-q", "--allow-empty", "-m", message])
            .args(&["--reasoning", reasoning])
            .ok();
        self.rev("HEAD")
    }

    #[track_caller]
    pub fn rev(&self, rev: &str) -> String {
        self.git(&["rev-parse", "--verify", rev]).ok().text()
    }
}

/// Looking at Ultragit's work, with plain git and without helping it along.
impl Repo {
    /// Returns the note's text as it is at this moment.
    pub fn raw_note(&self, rev: &str) -> Option<String> {
        let shown = self.git(&["notes", "--ref", NOTES_REF, "show", rev]).run();
        (shown.code == Some(0)).then_some(shown.stdout)
    }

    /// Returns the note, once the worker has finished.
    #[track_caller]
    pub fn note(&self, rev: &str) -> Option<Value> {
        self.settle();
        let text = self.raw_note(&self.rev(rev))?;
        Some(serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error} in:\n{text}")))
    }

    /// Returns the note's contexts, once the worker has finished. Empty when there is no note.
    #[track_caller]
    pub fn contexts(&self, rev: &str) -> Vec<Value> {
        let note = self.note(rev).unwrap_or_default();
        note["contexts"].as_array().cloned().unwrap_or_default()
    }

    /// Returns the reasoning of each context, sorted.
    #[track_caller]
    pub fn reasons(&self, rev: &str) -> Vec<String> {
        let contexts = self.contexts(rev);
        let texts = contexts
            .iter()
            .filter_map(|context| context["reasoning"].as_str());
        let mut reasons: Vec<String> = texts.map(str::to_owned).collect();
        reasons.sort();
        reasons
    }

    /// Stores a note as another program would.
    #[track_caller]
    pub fn put_note(&self, rev: &str, text: &str) {
        self.git(&["notes", "--ref", NOTES_REF, "add", "-f", "-F", "-", rev])
            .stdin(text)
            .ok();
    }

    /// Returns the path of a state file of this worktree, such as `pending-context.json`.
    pub fn state(&self, name: &str) -> PathBuf {
        self.git_dir.join("ultragit").join(name)
    }

    /// Returns the path of a state file that all worktrees share, such as `queue`.
    pub fn shared_state(&self, name: &str) -> PathBuf {
        self.common_dir.join("ultragit").join(name)
    }

    pub fn failed_log(&self) -> String {
        let bytes = fs::read(self.shared_state("failed.log")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Returns how many jobs wait for the worker.
    pub fn queued(&self) -> usize {
        let entries = fs::read_dir(self.shared_state("queue"))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .filter(|entry| entry.path().extension() == Some("json".as_ref()))
            .count()
    }

    /// Waits until the background worker has emptied the queue and stopped.
    #[track_caller]
    pub fn settle(&self) {
        let lock = self.shared_state("worker.lock");
        let settled = poll(TIMEOUT, || self.queued() == 0 && holder(&lock).is_none());
        assert!(
            settled,
            "{} job(s) never finished\n{}",
            self.queued(),
            self.failed_log()
        );
    }

    /// Poses as a busy worker, so that jobs stay queued. Letting go starts no worker.
    pub fn hold_worker(&self) -> Held {
        Held::take(&self.shared_state("worker.lock"))
    }
}
