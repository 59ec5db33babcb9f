//! Where git looks for hooks, and whether that place is ours to write in.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use crate::error::Result;
use crate::git::Repo;

/// Why a hook must be left alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    Symlink,
    Tracked,
    Shared,
    NotAFolder,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Symlink => "is a symlink",
            Self::Tracked => "is tracked by git",
            Self::Shared => "is outside this repository, so others may share it",
            Self::NotAFolder => "is not a folder, so git runs no hooks",
        })
    }
}

pub struct Folder {
    pub path: PathBuf,
    /// What keeps us out of the whole folder.
    pub obstacle: Option<Obstacle>,
    /// Its path from the top of a working tree, where `git status` can see it.
    pub in_tree: Option<PathBuf>,
    tracked: Vec<PathBuf>,
}

impl Folder {
    /// Returns the folder whose hooks git runs in this worktree, unless one command overrides it.
    pub fn active(repo: &Repo) -> Result<Self> {
        let path = match repo.hooks_path()? {
            // Git appends `/NAME` to the value, even to an empty one.
            Some(value) if value.as_os_str().is_empty() => PathBuf::from("/"),
            Some(value) => repo.work_tree().unwrap_or(repo.git_dir()).join(value),
            None => repo.common_dir().join("hooks"),
        };
        Self::at(repo, &path)
    }

    pub fn at(repo: &Repo, path: &Path) -> Result<Self> {
        let common = resolve(repo.common_dir());
        let trees = work_trees(repo)?;
        let is_inside = |path: &Path| {
            path.starts_with(&common) || trees.iter().any(|top| path.starts_with(top))
        };
        let is_linked = path.ancestors().any(|step| {
            step.is_symlink() && step.parent().is_some_and(|up| is_inside(&resolve(up)))
        });
        let real = resolve(path);
        let top = real
            .ancestors()
            .find(|step| *step == common || step.join(".git").exists());
        let tree = trees
            .iter()
            .find(|tree| Some(tree.as_path()) == top && **tree != common);
        let obstacle = if is_linked {
            Some(Obstacle::Symlink)
        } else if real.exists() && !real.is_dir() {
            Some(Obstacle::NotAFolder)
        } else if tree.is_none() && top != Some(&common) {
            Some(Obstacle::Shared)
        } else {
            None
        };
        let mut folder = Self {
            path: match obstacle {
                Some(_) => path.components().collect(),
                None => real.clone(),
            },
            obstacle,
            in_tree: None,
            tracked: Vec::new(),
        };
        if let Some(top) = tree {
            folder.tracked = repo.tracked_files_under(top, &real)?;
            folder.in_tree = real.strip_prefix(top).ok().map(Path::to_owned);
        }
        Ok(folder)
    }

    /// Returns what keeps us from writing this file of the folder, and the path that it concerns.
    pub fn obstacle_at(&self, file: &Path) -> Option<(PathBuf, Obstacle)> {
        match &self.obstacle {
            Some(obstacle) => Some((self.path.clone(), obstacle.clone())),
            None if file.is_symlink() => Some((file.to_owned(), Obstacle::Symlink)),
            None if self.tracked.iter().any(|tracked| tracked == file) => {
                Some((file.to_owned(), Obstacle::Tracked))
            }
            None => None,
        }
    }
}

fn work_trees(repo: &Repo) -> Result<Vec<PathBuf>> {
    Ok(repo
        .listed_work_trees()?
        .into_iter()
        .chain(repo.work_tree().map(Path::to_owned))
        .map(|top| resolve(&top))
        .collect())
}

/// Returns the path without symlinks or `..`, though its end may not exist yet.
fn resolve(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut real, part| {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real.canonicalize().unwrap_or(real)
    })
}
