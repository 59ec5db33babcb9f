//! The hooks that start a sync in the background.

use super::Capture;
use crate::error::Result;
use crate::git::is_dry_run_push;
use crate::store::sync;
use crate::sys::process;

impl Capture<'_> {
    /// Notes follow only the commits that arrive, so the sync waits for the push to end.
    pub fn pre_push(&mut self) -> Result<()> {
        self.warnings.clear();
        let push = || {
            process::tree::enclosing_git()
                .unwrap_or_default()
                .to_string()
        };
        let is_dry_run = || {
            let arguments = process::tree::enclosing_git_arguments();
            is_dry_run_push(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
        };
        if self.config.auto_sync() && !is_dry_run() {
            self.start_sync(&["--after", &push()])
        } else {
            Ok(())
        }
    }

    /// Starts a sync after a push that ran no hooks and has ended.
    pub fn post_push(&mut self) -> Result<()> {
        match self.config.auto_sync() {
            true => self.start_sync(&[]),
            false => Ok(()),
        }
    }

    /// Fetches notes after a pull, since `git pull origin main` fetches only that branch.
    pub fn post_merge(&mut self) -> Result<()> {
        self.warnings.clear();
        let is_pull = self
            .env
            .get("GIT_REFLOG_ACTION")
            .is_some_and(|action| action.starts_with("pull"));
        if is_pull && (self.config.auto_sync() || sync::follows_any(self.repo, &self.config)) {
            self.start_sync(&["--fetch-only"])
        } else {
            Ok(())
        }
    }

    fn start_sync(&self, args: &[&str]) -> Result<()> {
        let mut sync = process::verb(
            "sync",
            self.repo.work_tree().unwrap_or(self.repo.git_dir()),
            self.env,
        )?;
        process::detach(
            sync.arg("--background")
                .args(args)
                .env("GIT_DIR", self.repo.git_dir()),
        )
        .map(drop)
    }
}
