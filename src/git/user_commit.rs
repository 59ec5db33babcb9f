//! Runs `git commit` with the user's own arguments, folder, terminal, language and environment.

use std::ffi::{OsStr, OsString};
use std::process::{Command, ExitStatus};

use super::program::{Git, user_git};
use crate::error::Result;
use crate::sys::process;

/// A `git commit` that has not started yet. Callers can change its environment, but not its
/// arguments.
pub struct UserCommit(Command);

impl UserCommit {
    pub fn new(arguments: &[OsString]) -> Self {
        let mut command = user_git();
        command.arg("commit").args(arguments);
        Self(command)
    }

    /// Has git add these `Key: value` lines to the message. They go before the user's arguments,
    /// which may end in paths.
    pub fn add_trailers(&mut self, trailers: &[String]) {
        let mut command = user_git();
        command.arg("commit");
        command.args(trailers.iter().map(|line| format!("--trailer={line}")));
        let given = self.0.get_args().skip_while(|word| *word != "commit");
        command.args(given.skip(1));
        for (name, value) in self.0.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        self.0 = command;
    }

    /// Lists what a commit with these arguments would hold, in the format of `git status
    /// --porcelain -z`. If git refuses the arguments it lists nothing, and the real run says why.
    pub fn dry_run(arguments: &[OsString]) -> Result<Vec<u8>> {
        let git = Git::anywhere(["commit", "--dry-run", "--porcelain", "-z", "-uno"]);
        Ok(git.args(arguments).output()?.stdout)
    }

    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.0.env(name, value);
        self
    }

    pub fn env_remove(&mut self, name: &str) {
        self.0.env_remove(name);
    }

    /// Replaces this process with git. Where the system cannot, it returns git's exit code.
    pub fn exec(mut self) -> Result<u8> {
        process::exec(&mut self.0)
    }

    /// Runs git to its end. This process outlives a signal that stops git, so it can clean up.
    pub fn supervise(mut self) -> Result<ExitStatus> {
        process::supervise(&mut self.0)
    }
}
