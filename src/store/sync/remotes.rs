//! Which remotes notes come from and go to, and the refs that stand for theirs.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::git::{ConfigEntry, Remote, Repo};
use crate::note::short_hash;
use crate::store::config::Config;
use crate::sys::files;

/// Copies of remotes' notes lie outside `refs/notes/`, where a user's `notes.rewriteRef` could make
/// git write private notes into them.
pub const PREFIX: &str = "refs/ultragit/";

/// Returns `ultragit.remote`, or else the remote that `git push` would use.
pub fn push_remote(repo: &Repo, config: &Config) -> Result<String> {
    let remotes = repo.remotes();
    let entries = repo.config_entries()?;
    let get = |key: String| {
        entries
            .iter()
            .rfind(|entry| entry.key == key)?
            .value
            .clone()
            .filter(|name| name != ".")
    };
    let branch = repo
        .symbolic_target("HEAD")
        .and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()))
        .unwrap_or_default();
    let keys = [
        format!("branch.{branch}.pushremote"),
        "remote.pushdefault".to_owned(),
        format!("branch.{branch}.remote"),
    ];
    let usual = || {
        remotes
            .iter()
            .find(|name| *name == "origin" || remotes.len() == 1)
            .cloned()
    };
    config
        .remote()
        .map(str::to_owned)
        .or_else(|| keys.into_iter().find_map(get))
        .or_else(usual)
        .ok_or_else(|| match remotes.is_empty() {
            true => Error::new("this repository has no remote")
                .hint("add one with: git remote add origin URL"),
            false => Error::new("cannot tell which remote to sync with")
                .hint("choose one with: git ultragit config set remote NAME"),
        })
}

pub fn chosen(repo: &Repo, config: &Config, given: Option<&str>) -> Result<String> {
    let name = given.map_or_else(|| push_remote(repo, config), |name| Ok(name.to_owned()))?;
    if repo.remotes().contains(&name) || name.contains(':') {
        return Ok(name);
    }
    // Git will run in another folder, so a path is made absolute.
    let path = std::path::absolute(&name).ok().filter(|path| path.exists());
    path.map(|path| path.to_string_lossy().into_owned())
        .ok_or_else(|| {
            Error::new(format!("there is no remote named '{name}'"))
                .hint("see them with: git remote -v")
        })
}

/// Returns the refspec that makes plain `git fetch` bring the notes. It is a pattern, since an
/// exact name would fail on a remote that has none.
pub fn refspec(remote: &str, config: &Config) -> String {
    format!("+{}*:{}*", config.notes_ref(), tracking_ref(remote, config))
}

/// Tells whether plain `git fetch` brings any remote's notes.
pub fn follows_any(repo: &Repo, config: &Config) -> bool {
    let is_ours = |entry: &ConfigEntry| {
        let remote = entry
            .key
            .strip_prefix("remote.")
            .and_then(|key| key.strip_suffix(".fetch"));
        remote.is_some_and(|remote| entry.value == Some(refspec(remote, config)))
    };
    repo.stored_config_entries()
        .is_ok_and(|entries| entries.iter().any(is_ours))
}

pub fn has_notes(repo: &Repo, remote: &str, config: &Config, timeout: Duration) -> Result<bool> {
    Ok(Remote::new(repo, remote, Some(timeout))
        .list(&[config.notes_ref()])?
        .contains_key(config.notes_ref()))
}

/// Returns the ref that the user's fetch moves.
pub fn tracking_ref(remote: &str, config: &Config) -> String {
    format!("{PREFIX}remotes/{remote}/{}", leaf(config))
}

/// Returns the ref that our own fetch moves. Sharing one would make a fetch of the user's fail when
/// both run at once.
pub fn synced_ref(remote: &Remote<'_>, config: &Config) -> String {
    format!("{PREFIX}synced/{}/{}", key(remote), leaf(config))
}

/// Removes leftover locks on the refs that only a sync moves. The caller holds the sync lock, so a
/// killed sync must have left them.
pub fn unlock_synced(repo: &Repo) -> Result<()> {
    let mut paths = files::walk(&repo.refs_dir().join(PREFIX).join("synced"));
    paths.retain(|path| path.extension().is_some_and(|end| end == "lock"));
    paths
        .iter()
        .try_for_each(|lock| files::remove_stale_lock(lock))
}

/// Returns a remote's name in our refs and state, where a URL must not appear.
pub fn key(remote: &Remote<'_>) -> String {
    if remote.is_configured() {
        remote.name.to_owned()
    } else {
        short_hash(remote.name)
    }
}

pub fn leaf(config: &Config) -> &str {
    config.notes_ref().trim_start_matches("refs/notes/")
}
