//! The repository as one question sees it. Each kind of question adds its methods to [`View`].

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::time::Instant;

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::config::Config;
use crate::store::notes::{Snapshot, Store};
use crate::sys::env::Env;

pub struct View<'s> {
    pub repo: &'s Repo,
    pub config: Config,
    /// Its `now` is the time at which the question was asked.
    pub env: Env,
    /// When a reading must answer with what it has. A person at a prompt sets no deadline.
    pub(super) deadline: Option<Instant>,
    folder: &'s Path,
    warnings: RefCell<Vec<Error>>,
}

impl<'s> View<'s> {
    pub(super) fn new(
        repo: &'s Repo,
        config: Config,
        env: Env,
        folder: &'s Path,
        deadline: Option<Instant>,
        warnings: Vec<Error>,
    ) -> Self {
        Self {
            repo,
            config,
            env,
            deadline,
            folder,
            warnings: RefCell::new(warnings),
        }
    }

    /// Adds a warning to the answer, once.
    pub fn warn(&self, warning: Error) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings
            .last()
            .is_none_or(|last| last.line() != warning.line())
        {
            warnings.push(warning);
        }
    }

    pub(super) fn into_warnings(self) -> Vec<Error> {
        self.warnings.into_inner()
    }

    pub fn store(&self) -> Store<'_> {
        Store::new(self.repo, self.config.notes_ref())
    }

    pub fn notes(&self) -> Result<Snapshot<'_>> {
        self.store().snapshot()
    }

    /// Whether a path that the user typed names something on the disk.
    pub fn exists(&self, typed: &Path) -> bool {
        self.folder.join(typed).symlink_metadata().is_ok()
    }

    /// A path of the repository, as the user would type it in the session's folder.
    pub fn typed_path(&self, path: &Path) -> PathBuf {
        let here = self.repository_path(Path::new(".")).unwrap_or_default();
        let shared = here.iter().zip(path).take_while(|(a, b)| a == b).count();
        let ups = here.iter().skip(shared).map(|_| "..".as_ref());
        ups.chain(path.iter().skip(shared)).collect()
    }

    /// A path that the user typed, as the repository names it.
    pub fn repository_path(&self, typed: &Path) -> Result<PathBuf> {
        let Some(top) = self.repo.work_tree() else {
            return Ok(typed.to_owned());
        };
        let mut full = PathBuf::new();
        for part in self.folder.join(typed).components() {
            match part {
                Component::ParentDir => _ = full.pop(),
                _ => full.push(part),
            }
        }
        // The way to the working tree may lead through a symlink.
        let real = full
            .parent()
            .and_then(|folder| Some(folder.canonicalize().ok()?.join(full.file_name()?)));
        let real_top = top.canonicalize().unwrap_or_default();
        let inside = [Some(&full), real.as_ref()]
            .into_iter()
            .flatten()
            .find_map(|path| {
                (path.strip_prefix(top).ok()).or_else(|| path.strip_prefix(&real_top).ok())
            });
        inside
            .map(Path::to_owned)
            .ok_or_else(|| Error::new(format!("{} is outside this repository", typed.display())))
    }
}
