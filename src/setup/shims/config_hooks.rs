//! Hooks that git reads from its config, since 2.54. They run whoever owns the hooks folder.

use super::Hook;
use crate::git::Repo;

/// What the names of our sections begin with.
pub const PREFIX: &str = "hook.ultragit-";

pub fn section(hook: &str) -> String {
    format!("{PREFIX}{hook}")
}

/// Tells whether our config hook is set, without starting git.
pub fn is_set(repo: &Repo, hook: &Hook) -> bool {
    let key = format!("{}.event", section(hook.name));
    repo.config_path(&key).is_some()
}

/// Returns our command, if it is set and the git on `PATH` is going to run it.
pub fn in_force(repo: &Repo, hook: &Hook) -> Option<Vec<u8>> {
    let command = repo.config_path(&format!("{}.command", section(hook.name)))?;
    let name = format!("ultragit-{}", hook.name);
    repo.runs_config_hook(hook.name, &name)
        .then(|| command.into_os_string().into_encoded_bytes())
}
