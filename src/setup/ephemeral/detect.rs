//! Where the private hooks folder is, and whether it is in use.

use std::path::{Path, PathBuf};

use crate::git::Repo;
use crate::setup::content::entries;
use crate::setup::parts::{self, Manifest};
use crate::setup::shims;
use crate::setup::shims::private::is_stub;
use crate::sys::files;

pub fn folder(repo: &Repo) -> PathBuf {
    parts::home(repo).join("hooks")
}

pub fn is_installed(repo: &Repo) -> bool {
    Manifest::path(repo).exists() || entries(&folder(repo)).iter().any(|path| holds_stub(path))
}

/// Tells whether anything of ephemeral mode is present, even what a killed run has left.
pub fn has_traces(repo: &Repo) -> bool {
    let home = parts::home(repo);
    is_installed(repo) || folder(repo).is_dir() || home.is_dir() && entries(&home).is_empty()
}

pub fn is_active(repo: &Repo, hooks: &shims::Folder) -> bool {
    is_installed(repo)
        && folder(repo)
            .canonicalize()
            .is_ok_and(|own| own == hooks.path)
}

pub fn is_chosen(repo: &Repo) -> bool {
    Manifest::load(repo).map_or(true, |manifest| {
        manifest.is_some_and(|manifest| manifest.is_chosen)
    })
}

pub(super) fn holds_stub(path: &Path) -> bool {
    files::read(path, files::MIB).is_ok_and(|bytes| bytes.is_some_and(|bytes| is_stub(&bytes)))
}
