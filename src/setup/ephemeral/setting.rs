//! `core.hooksPath`: the value that we give it, and the one that it would have without us.

use std::path::{Path, PathBuf};

use super::detect::{folder, holds_stub};
use crate::error::Result;
use crate::git::Repo;
use crate::setup::config_undo::Setting;
use crate::setup::parts::Manifest;
use crate::setup::record::Record;
use crate::setup::shims::private::Displaced;

pub const HOOKS_PATH: &str = "core.hooksPath";
/// This value survives a move of the repository, but leads nowhere from a linked worktree.
const RELATIVE: &str = ".git/.githooks/hooks";
/// Linked worktrees therefore include a file with the absolute path, through this key.
pub const INCLUDE: &str = "includeIf.gitdir:./worktrees/.path";
pub const INCLUDED: &str = "worktrees.config";

/// Copies the previous value from the manifest to the record. Both know it, so losing one loses
/// nothing.
pub fn adopt_settings(repo: &Repo, record: &mut Record, manifest: &Manifest) -> Result<()> {
    for entry in repo.stored_config_entries()? {
        let value = entry.value.unwrap_or_default();
        let (key, previous) = match entry.key.as_str() {
            "core.hookspath" if is_ours(&value) && !entry.origin.ends_with(INCLUDED) => (
                HOOKS_PATH,
                manifest.previous_hooks_path.iter().cloned().collect(),
            ),
            key if key.eq_ignore_ascii_case(INCLUDE) && value.ends_with(INCLUDED) => {
                (INCLUDE, Vec::new())
            }
            _ => continue,
        };
        record
            .settings
            .entry(key.to_owned())
            .or_insert(Setting { value, previous });
    }
    Ok(())
}

/// Returns the value that `core.hooksPath` would have without us: the repository's own, else a
/// global one.
pub fn displaced(repo: &Repo, record: &Record) -> Result<Displaced> {
    let is_theirs = |path: &PathBuf| !is_ours(&path.to_string_lossy());
    let saved = || {
        let previous = record.settings.get(HOOKS_PATH)?.previous.last()?;
        Some(
            previous
                .strip_prefix("~/")
                .zip(std::env::home_dir())
                .map_or_else(|| previous.into(), |(rest, home)| home.join(rest)),
        )
    };
    let local = repo.local_hooks_path()?.and_then(|path| {
        if is_theirs(&path) {
            Some(path)
        } else {
            saved()
        }
    });
    Ok(local
        .or(repo.all_hooks_paths()?.into_iter().rfind(is_theirs))
        .map_or(Displaced::Default, Displaced::At))
}

pub fn displaced_folder(repo: &Repo, displaced: &Displaced) -> PathBuf {
    match displaced {
        Displaced::Default => repo.common_dir().join("hooks"),
        // Git appends `/NAME` to the value, even to an empty one.
        Displaced::At(path) if path.as_os_str().is_empty() => PathBuf::from("/"),
        Displaced::At(path) => repo.work_tree().unwrap_or(repo.git_dir()).join(path),
    }
}

pub fn hooks_path(repo: &Repo) -> String {
    // In a submodule, or with a separate git folder, `.git` is a file.
    let is_usual =
        repo.common_dir().ends_with(".git") && repo.config_path("core.worktree").is_none();
    let is_beside = repo.git_dir() != repo.common_dir()
        || repo
            .work_tree()
            .is_some_and(|top| top.join(".git").is_dir());
    if is_usual && is_beside {
        RELATIVE.to_owned()
    } else {
        folder(repo).to_string_lossy().into_owned()
    }
}

fn is_ours(hooks_path: &str) -> bool {
    hooks_path == RELATIVE
        || hooks_path.ends_with("/.githooks/hooks") && hooks_path.contains(".git/")
        || holds_stub(&Path::new(hooks_path).join("post-commit"))
}
