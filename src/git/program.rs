//! Builds and runs a git command whose output we read. Only `git/` can see it.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use bstr::ByteSlice;

use super::stream::Stream;
use super::{CommitId, failure};
use crate::error::Result;
use crate::sys::process;

/// One call of git whose output we read.
pub(super) struct Git {
    command: Command,
    input: Vec<u8>,
    timeout: Option<Duration>,
}

/// Prepares git as the user would run it, with their folder, terminal, language and environment.
pub(super) fn user_git() -> Command {
    Command::new("git")
}

impl Git {
    /// Prepares git for one repository. It runs from the top of the working tree, if there is one.
    pub fn in_repository(
        git_dir: &Path,
        work_tree: Option<&Path>,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Self {
        let mut git = Self::anywhere(args).env("GIT_DIR", git_dir);
        match work_tree {
            Some(top) => git.command.current_dir(top).env("GIT_WORK_TREE", top),
            None => git.command.current_dir(git_dir).env_remove("GIT_WORK_TREE"),
        };
        git
    }

    /// Prepares git in the current folder, which need not be a repository.
    pub fn anywhere(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut command = user_git();
        command
            .args(args)
            .env("LANGUAGE", "en")
            .env("GIT_OPTIONAL_LOCKS", "0");
        Self {
            command,
            input: Vec::new(),
            timeout: None,
        }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Has git see only the settings that are stored in files. What we install must suit every
    /// later command, not the `-c` or `GIT_CONFIG_COUNT` under which this one happens to run.
    pub fn with_stored_config(mut self) -> Self {
        for name in ["GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT", "GIT_CONFIG"] {
            self.command.env_remove(name);
        }
        self
    }

    pub fn input(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    /// Detaches git from the terminal, so that it cannot prompt, and stops it after `timeout`.
    pub fn unattended(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self.env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_ASKPASS", "")
            .env("SSH_ASKPASS_REQUIRE", "never")
            .env("GCM_INTERACTIVE", "never")
    }

    /// Runs git and returns its status and output, even if it failed.
    pub fn output(self) -> Result<Output> {
        self.output_while(&|| ())
    }

    fn output_while(mut self, meanwhile: &dyn Fn()) -> Result<Output> {
        log::debug!(
            "git {:?}",
            self.command.get_args().take(2).collect::<Vec<_>>()
        );
        process::capture_while(&mut self.command, &self.input, self.timeout, meanwhile)
    }

    /// Runs git and returns its stdout. If git fails, its stderr becomes the error.
    pub fn run(self) -> Result<Vec<u8>> {
        self.run_while(&|| ())
    }

    /// Works like [`Self::run`], and calls `meanwhile` once git has started.
    pub fn run_while(self, meanwhile: &dyn Fn()) -> Result<Vec<u8>> {
        let output = self.output_while(meanwhile)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(failure::from_output(&output))
    }

    /// Returns the output as it comes, split at NUL bytes. It takes no input and no timeout.
    pub(super) fn stream(mut self) -> Result<Stream> {
        Stream::start(&mut self.command)
    }

    /// Returns the output as text, without its last line end.
    pub fn text(self) -> Result<String> {
        Ok(self.run()?.to_str_lossy().trim_end_matches('\n').to_owned())
    }

    /// Returns the object names that the output lists, one on a line.
    pub fn ids(self) -> Result<Vec<CommitId>> {
        Ok(self.text()?.lines().filter_map(CommitId::parse).collect())
    }
}
