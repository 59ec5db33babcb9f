//! Hooks that git reads from its config, since 2.54. They run whoever owns the hooks folder.

use bstr::ByteSlice;

use super::Hook;
use crate::git::Repo;

/// What the names of our sections begin with.
pub const PREFIX: &str = "hook.ultragit-";

pub fn section(hook: &str) -> String {
    format!("{PREFIX}{hook}")
}

/// Whether the git on `PATH` has them. An older one ignores them silently.
pub fn are_supported(repo: &Repo) -> bool {
    repo.git(["-c", "hook.ultragit.event=post-commit"])
        .args(["-c", "hook.ultragit.command=true"])
        .args(["hook", "list", "post-commit"])
        .with_stored_config()
        .run()
        .is_ok()
}

/// Found without starting git.
pub fn is_set(repo: &Repo, hook: &Hook) -> bool {
    let key = format!("{}.event", section(hook.name));
    repo.config_path(&key).is_some()
}

/// Our command, if it is set and the git on `PATH` is going to run it.
pub fn in_force(repo: &Repo, hook: &Hook) -> Option<Vec<u8>> {
    let command = repo.config_path(&format!("{}.command", section(hook.name)))?;
    let list = repo.git(["hook", "list", hook.name]);
    let list = list.with_stored_config().run().ok()?;
    let name = format!("ultragit-{}", hook.name);
    (list.lines().any(|line| line == name.as_bytes()))
        .then(|| command.into_os_string().into_encoded_bytes())
}
