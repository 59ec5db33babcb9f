//! Asking git where its hooks are, and which hooks it runs from its config.
//!
//! The answers ignore `-c` and the like, because what `init` installs must suit every later
//! command.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::Repo;
use crate::error::Result;
use crate::sys::files;

impl Repo {
    /// Returns the value of `core.hooksPath` that is in force, with `~` expanded.
    pub fn hooks_path(&self) -> Result<Option<PathBuf>> {
        Ok(self.query_hooks_path(&["--get"])?.pop())
    }

    /// Returns the value of `core.hooksPath` in the repository's own config file.
    pub fn local_hooks_path(&self) -> Result<Option<PathBuf>> {
        Ok(self.query_hooks_path(&["--local", "--get-all"])?.pop())
    }

    /// Returns the values of `core.hooksPath` in all config files. The last one is in force.
    pub fn all_hooks_paths(&self) -> Result<Vec<PathBuf>> {
        self.query_hooks_path(&["--get-all"])
    }

    fn query_hooks_path(&self, options: &[&str]) -> Result<Vec<PathBuf>> {
        let output = self
            .git(["config", "--null", "--type=path"])
            .args(options)
            .arg("core.hooksPath")
            .with_stored_config()
            .output()?;
        Ok(match output.stdout.strip_suffix(b"\0") {
            Some(values) => values.split_str("\0").map(files::path_from_bytes).collect(),
            None => Vec::new(),
        })
    }

    /// Tells whether the git on `PATH` runs hooks from its config. An older one ignores them
    /// silently.
    pub fn supports_config_hooks(&self) -> bool {
        self.git(["-c", "hook.ultragit.event=post-commit"])
            .args(["-c", "hook.ultragit.command=true"])
            .args(["hook", "list", "post-commit"])
            .with_stored_config()
            .run()
            .is_ok()
    }

    /// Tells whether git is going to run the config hook called `name` on this event.
    pub fn runs_config_hook(&self, event: &str, name: &str) -> bool {
        let list = self.git(["hook", "list", event]).with_stored_config().run();
        list.is_ok_and(|list| list.lines().any(|line| line == name.as_bytes()))
    }
}
