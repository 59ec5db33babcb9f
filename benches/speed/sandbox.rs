//! Temporary repositories, and commands that see nothing of the user's environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::Result;

pub const NOTES_REF: &str = "refs/notes/ultragit";

const TOOLS: &str = "tools";

const GIT_CONFIG: &str = "\
[user]\nname = Test Author\nemail = author@example.com
[init]\ndefaultBranch = main
[gc]\nauto = 0
[safe]\ndirectory = *
";

pub struct Sandbox {
    /// Where Ultragit is installed.
    pub prefix: PathBuf,
    home: TempDir,
    search_path: OsString,
}

/// A folder of the sandbox to run commands in.
pub struct Repo<'a> {
    pub path: PathBuf,
    sandbox: &'a Sandbox,
}

impl Sandbox {
    pub fn new(prefix: &Path) -> Result<Self> {
        let prefix = std::path::absolute(prefix)?;
        let home = TempDir::new()?;
        fs::write(home.path().join(".gitconfig"), GIT_CONFIG)?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [prefix.join("bin"), home.path().join(TOOLS)]
            .into_iter()
            .chain(env::split_paths(&inherited));
        let search_path = env::join_paths(folders)?;
        Ok(Self {
            prefix,
            home,
            search_path,
        })
    }

    pub fn home(&self) -> Repo<'_> {
        self.folder("")
    }

    pub fn init(&self, name: &str) -> Result<Repo<'_>> {
        self.home().git(&["init", "-q", name])?;
        Ok(self.folder(name))
    }

    /// Returns a clone of `$BENCH_REPO`, or else of this project.
    pub fn real_history(&self) -> Result<Repo<'_>> {
        let source = env::var_os("BENCH_REPO").filter(|path| !path.is_empty());
        let source = std::path::absolute(source.unwrap_or(env!("CARGO_MANIFEST_DIR").into()))?;
        let mut clone = self.home().command("git", &["clone", "-q", "--no-local"]);
        output(clone.arg(source).arg("history"))
            .map_err(|error| format!("{error}; set BENCH_REPO to a repository's folder"))?;
        Ok(self.folder("history"))
    }

    pub fn folder(&self, name: &str) -> Repo<'_> {
        Repo {
            path: self.home.path().join(name),
            sandbox: self,
        }
    }
}

impl Repo<'_> {
    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(&self.path)
            .stdin(Stdio::null())
            .env_clear()
            .env("PATH", &self.sandbox.search_path)
            .env("HOME", self.sandbox.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// Returns a folder on `PATH` for other programs.
    pub fn tools(&self) -> PathBuf {
        self.sandbox.home.path().join(TOOLS)
    }

    pub fn git(&self, args: &[&str]) -> Result<String> {
        output(&mut self.command("git", args))
    }

    pub fn ultragit(&self, args: &[&str]) -> Result<String> {
        output(&mut self.command("git-ultragit", args))
    }

    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        let path = self.path.join(file);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        Ok(fs::write(path, text)?)
    }

    /// Asks plain git, because `ultragit show` would do the worker's job for it.
    pub fn head_note_has(&self, reason: &str) -> bool {
        let note = self.git(&["notes", "--ref", NOTES_REF, "show", "HEAD"]);
        note.is_ok_and(|note| note.contains(reason))
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(failure(command, &output.stderr).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn failure(command: &Command, stderr: &[u8]) -> String {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    format!(
        "`{}` failed: {}",
        words.join(" "),
        String::from_utf8_lossy(stderr).trim()
    )
}
