//! Reads `core.sharedRepository`, the setting that gives a group access to a repository's files.

use super::program::Git;
use crate::sys::env::Env;
use crate::sys::files::SharedMode;

const KEY: &str = "core.sharedrepository";

/// Returns the setting as the repository's usual config files have it.
pub(super) fn mode_by_libgit2(config: &git2::Config) -> Option<SharedMode> {
    let entry = config.get_entry(KEY).ok()?;
    SharedMode::parse(match entry.has_value() {
        true => str::from_utf8(entry.value_bytes()).ok()?,
        false => "true",
    })
}

/// Returns the setting as `git config` resolves it.
pub(super) fn mode_by_git(config: Git) -> Option<SharedMode> {
    let entry = config.args(["--get-regexp", KEY]).text().ok()?;
    let last = entry.lines().next_back()?;
    SharedMode::parse(last.split_once(' ').map_or("true", |(_, value)| value))
}

/// Tells whether the setting is given in a way that libgit2 does not see, such as `git -c`.
pub(super) fn is_overridden(env: &Env) -> bool {
    let names_it = |text: String| text.to_ascii_lowercase().contains("sharedrepository");
    let file_names_it = |variable| {
        let text = env.path(variable).map(std::fs::read_to_string);
        text.is_some_and(|text| text.is_ok_and(names_it))
    };
    env.get("GIT_CONFIG_PARAMETERS").is_some_and(names_it)
        || (0..)
            .map_while(|number: usize| env.get(&format!("GIT_CONFIG_KEY_{number}")))
            .any(names_it)
        || file_names_it("GIT_CONFIG_GLOBAL")
        || file_names_it("GIT_CONFIG_SYSTEM")
}
