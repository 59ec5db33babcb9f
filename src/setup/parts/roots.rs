//! The folders that hold parts: this clone's own, the tracked ones, and those of `ultragit.root`.

use std::path::PathBuf;

use serde::Serialize;

use super::Overlay;
use crate::git::Repo;
use crate::store::config::Config;

const VERSIONED_ROOTS: [&str; 2] = [".githooks/parts", ".githooks"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// In the git folder, and so this clone's own.
    Ephemeral,
    /// Tracked, and so a stranger's code.
    Versioned,
    /// Named by `ultragit.root`.
    User,
}

#[derive(Debug, Clone)]
pub struct Root {
    pub kind: Kind,
    /// The folder. A relative path starts at the top of the working tree.
    pub path: PathBuf,
}

/// Returns the folder that holds everything of ephemeral mode.
pub fn home(repo: &Repo) -> PathBuf {
    repo.common_dir().join(".githooks")
}

pub fn own_root(repo: &Repo) -> PathBuf {
    home(repo).join("parts")
}

/// Returns every root, in the order of the overlay.
pub fn roots(repo: &Repo, config: &Config, overlay: Option<Overlay>) -> Vec<Root> {
    let users =
        config.roots().iter().map(
            |path| match path.strip_prefix("~/").zip(std::env::home_dir()) {
                Some((rest, home)) => home.join(rest),
                None => PathBuf::from(path),
            },
        );
    let mut roots = vec![Root {
        kind: Kind::Ephemeral,
        path: own_root(repo),
    }];
    roots.extend(VERSIONED_ROOTS.map(|path| Root {
        kind: Kind::Versioned,
        path: path.into(),
    }));
    roots.extend(users.map(|path| Root {
        kind: Kind::User,
        path,
    }));
    if overlay == Some(Overlay::VersionedFirst) {
        roots.sort_by_key(|root| root.kind != Kind::Versioned);
    }
    roots
}
