//! Opens a repository, and says where its folders and our state files are.
//!
//! libgit2 tries first, because it needs no process. If it fails, git is asked where the repository
//! is.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use git2::RepositoryOpenFlags as Open;

use super::program::Git;
use super::{libgit2, shared_mode};
use crate::error::{Cause, Error, Result};
use crate::sys::env::Env;
use crate::sys::files::{self, SharedMode};

pub struct Repo {
    pub(super) raw: git2::Repository,
    pub(super) partial: OnceCell<bool>,
    location: Location,
}

/// Where a repository is. Unlike a [`Repo`], it can be shared between threads.
#[derive(Debug, Clone)]
pub struct Location {
    git_dir: PathBuf,
    common_dir: PathBuf,
    work_tree: Option<PathBuf>,
    /// The folder that holds the refs, where they are not plain files in the git folder.
    ref_store: Option<PathBuf>,
    shared_mode: Option<SharedMode>,
}

impl Location {
    pub fn open(&self) -> Result<Repo> {
        Repo::at(open_git_dir(&self.git_dir)?, self.clone())
    }
}

impl Repo {
    /// Returns the repository that git would use here.
    pub fn discover(env: &Env) -> Result<Self> {
        Self::discover_in(Path::new("."), env)
    }

    /// Returns the repository that git would use if it were started in `folder`.
    pub fn discover_in(folder: &Path, env: &Env) -> Result<Self> {
        libgit2::configure();
        let ceilings = env.path("GIT_CEILING_DIRECTORIES").unwrap_or_default();
        let quick = match env.path("GIT_DIR") {
            _ if env.is_set("GIT_WORK_TREE") => None,
            Some(git_dir) => open_git_dir(&folder.join(git_dir)).ok().map(|raw| {
                // With only GIT_DIR set, git takes the current folder for the top.
                let configured = raw
                    .config()
                    .and_then(|config| config.get_path("core.worktree"))
                    .is_ok();
                let top = raw
                    .workdir()
                    .map(|top| if configured { top } else { folder });
                (top.map(Path::to_owned), raw)
            }),
            None => {
                git2::Repository::open_ext(folder, Open::empty(), std::env::split_paths(&ceilings))
                    .ok()
                    .map(|raw| (raw.workdir().map(Path::to_owned), raw))
            }
        };
        match quick {
            Some((work_tree, raw)) => Self::new(raw, work_tree, env),
            None => Self::discover_with_git(folder, env),
        }
    }

    /// Opens the repository that the git program finds. Git has the last word on whether we may use
    /// it.
    fn discover_with_git(folder: &Path, env: &Env) -> Result<Self> {
        let ask = |question: &str| {
            Git::anywhere(["-C".as_ref(), folder.as_os_str()])
                .args(["rev-parse", question])
                .run()
                .map(|out| files::path_from_bytes(out.trim_end_with(|c| c == '\n')))
        };
        let git_dir = ask("--absolute-git-dir").map_err(|error| {
            if error.cause == Cause::NotARepository {
                Error::new("not a git repository")
                    .with_cause(Cause::NotARepository)
                    .hint("run this inside a repository, or make one with: git init")
            } else {
                error
            }
        })?;
        libgit2::trust_any_owner()?;
        Self::new(open_git_dir(&git_dir)?, ask("--show-toplevel").ok(), env)
    }

    fn new(raw: git2::Repository, work_tree: Option<PathBuf>, env: &Env) -> Result<Self> {
        let tidy = |path: &Path| {
            std::path::absolute(path)
                .map_or_else(|_| path.to_owned(), |path| path.components().collect())
        };
        let (config, common_dir) = (raw.config()?, tidy(raw.commondir()));
        let location = Location {
            git_dir: tidy(raw.path()),
            work_tree: work_tree.as_deref().map(tidy),
            ref_store: ref_store(&config, &common_dir, env),
            shared_mode: shared_mode::mode_by_libgit2(&config),
            common_dir,
        };
        let mut repo = Self::at(raw, location)?;
        if shared_mode::is_overridden(env) {
            repo.location.shared_mode = shared_mode::mode_by_git(repo.git(["config"]));
        }
        if let Some(mode) = repo.location.shared_mode {
            files::register_shared_folder(repo.common_dir(), mode);
        }
        Ok(repo)
    }

    fn at(raw: git2::Repository, location: Location) -> Result<Self> {
        // We only diff trees, and libgit2 cannot load a sparse or split index.
        raw.set_index(&mut git2::Index::new_ext(raw.object_format())?)?;
        Ok(Self {
            partial: OnceCell::new(),
            raw,
            location,
        })
    }

    /// Prepares a call of the git program on this repository.
    pub(super) fn git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Git {
        Git::in_repository(self.git_dir(), self.work_tree(), args)
    }

    /// Tells whether refs must go through git. libgit2 can only handle refs that are files in the
    /// git folder.
    pub(super) fn refs_need_git(&self) -> bool {
        self.location.ref_store.is_some()
    }

    /// Returns the folder in which git keeps `refs/`, or its reftable.
    pub fn refs_dir(&self) -> &Path {
        (self.location.ref_store.as_deref()).unwrap_or(self.common_dir())
    }

    /// Tells whether `core.sharedRepository` overrides the umask.
    pub(super) fn is_shared(&self) -> bool {
        self.location.shared_mode.is_some()
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Returns this worktree's git folder.
    pub fn git_dir(&self) -> &Path {
        &self.location.git_dir
    }

    /// Returns the git folder that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.location.common_dir
    }

    pub fn work_tree(&self) -> Option<&Path> {
        self.location.work_tree.as_deref()
    }

    /// Returns the top of the working tree, or the error for `verb` in a bare repository.
    pub fn require_work_tree(&self, verb: &str) -> Result<&Path> {
        self.work_tree().ok_or_else(|| {
            Error::new(format!("ultragit {verb} requires a working tree"))
                .hint("run it in a clone that is not bare")
        })
    }

    /// Returns the path of a state file that all worktrees share.
    pub fn shared_state(&self, name: &str) -> PathBuf {
        self.common_dir().join("ultragit").join(name)
    }

    /// Returns the path of a state file that belongs to this worktree.
    pub fn worktree_state(&self, name: &str) -> PathBuf {
        self.git_dir().join("ultragit").join(name)
    }

    /// Returns a path as messages name it: from the top of the working tree where it is inside.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        self.work_tree()
            .and_then(|top| path.strip_prefix(top).ok())
            .unwrap_or(path)
    }
}

/// Reads `extensions.refStorage`, which is `FORMAT` or `FORMAT://PATH`.
fn ref_store(config: &git2::Config, common_dir: &Path, env: &Env) -> Option<PathBuf> {
    let storage = env.get("GIT_REFERENCE_BACKEND");
    let storage = storage.or_else(|| config.get_string("extensions.refStorage").ok())?;
    match storage.split_once("://") {
        Some((_, path)) => Some(common_dir.join(path)),
        None => (storage != "files").then(|| common_dir.to_owned()),
    }
}

fn open_git_dir(git_dir: &Path) -> Result<git2::Repository> {
    git2::Repository::open_ext(git_dir, Open::NO_SEARCH | Open::NO_DOTGIT, [""; 0]).map_err(
        |cause| Error::from(cause).during(format_args!("cannot open {}", git_dir.display())),
    )
}
