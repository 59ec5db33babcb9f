//! Opening a repository, and where its folders are.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Once;

use bstr::ByteSlice;
use git2::RepositoryOpenFlags as Open;

use super::Git;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::files;

pub struct Repo {
    pub(super) raw: git2::Repository,
    /// libgit2 reads the objects of a reftable repository, but not its refs.
    pub(super) reftable: bool,
    pub(super) partial: OnceCell<bool>,
    location: Location,
}

/// Where a repository is. Unlike a [`Repo`], it can be shared between threads.
#[derive(Debug, Clone)]
pub struct Location {
    git_dir: PathBuf,
    common_dir: PathBuf,
    work_tree: Option<PathBuf>,
}

impl Location {
    pub fn open(&self) -> Result<Repo> {
        Repo::new(open_git_dir(&self.git_dir)?, self.work_tree.clone())
    }
}

impl Repo {
    /// The repository that git would use here.
    pub fn discover(env: &Env) -> Result<Self> {
        configure_libgit2();
        let ceilings = env.path("GIT_CEILING_DIRECTORIES").unwrap_or_default();
        let quick = match env.path("GIT_DIR") {
            _ if env.is_set("GIT_WORK_TREE") => None,
            Some(git_dir) => open_git_dir(&git_dir).ok().map(|raw| {
                // With only GIT_DIR set, git takes the current folder for the top.
                let configured = raw
                    .config()
                    .and_then(|config| config.get_path("core.worktree"))
                    .is_ok();
                let top = raw
                    .workdir()
                    .map(|top| if configured { top } else { Path::new(".") });
                (top.map(Path::to_owned), raw)
            }),
            None => {
                git2::Repository::open_ext(".", Open::empty(), std::env::split_paths(&ceilings))
                    .ok()
                    .map(|raw| (raw.workdir().map(Path::to_owned), raw))
            }
        };
        match quick {
            Some((work_tree, raw)) => Self::new(raw, work_tree),
            None => Self::discover_with_git(),
        }
    }

    /// Git has the last word on whether this is a repository that we may use.
    fn discover_with_git() -> Result<Self> {
        let ask = |question: &str| {
            Git::anywhere(["rev-parse", question])
                .run()
                .map(|out| files::path_from_bytes(out.trim_end_with(|c| c == '\n')))
        };
        let git_dir = ask("--absolute-git-dir").map_err(|error| {
            if error.message.contains("not a git repository") {
                Error::new("not a git repository")
                    .hint("run this inside a repository, or make one with: git init")
            } else {
                error
            }
        })?;
        // SAFETY: no other thread uses libgit2 before a repository is open.
        unsafe { git2::opts::set_verify_owner_validation(false)? };
        Self::new(open_git_dir(&git_dir)?, ask("--show-toplevel").ok())
    }

    fn new(raw: git2::Repository, work_tree: Option<PathBuf>) -> Result<Self> {
        let tidy = |path: &Path| {
            std::path::absolute(path)
                .map_or_else(|_| path.to_owned(), |path| path.components().collect())
        };
        let location = Location {
            git_dir: tidy(raw.path()),
            common_dir: tidy(raw.commondir()),
            work_tree: work_tree.as_deref().map(tidy),
        };
        // We only diff trees, and libgit2 cannot load a sparse or split index.
        raw.set_index(&mut git2::Index::new_ext(raw.object_format())?)?;
        Ok(Self {
            reftable: location.common_dir.join("reftable").is_dir(),
            partial: OnceCell::new(),
            raw,
            location,
        })
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// This worktree's git folder.
    pub fn git_dir(&self) -> &Path {
        &self.location.git_dir
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.location.common_dir
    }

    pub fn work_tree(&self) -> Option<&Path> {
        self.location.work_tree.as_deref()
    }

    /// The top of the working tree, or the error for `verb` in a bare repository.
    pub fn require_work_tree(&self, verb: &str) -> Result<&Path> {
        self.work_tree().ok_or_else(|| {
            Error::new(format!("ultragit {verb} requires a working tree"))
                .hint("run it in a clone that is not bare")
        })
    }

    /// One of our files that all worktrees share.
    pub fn shared_state(&self, name: &str) -> PathBuf {
        self.common_dir().join("ultragit").join(name)
    }

    /// One of our files that belongs to this worktree.
    pub fn worktree_state(&self, name: &str) -> PathBuf {
        self.git_dir().join("ultragit").join(name)
    }

    /// A path as messages name it: from the top of the working tree where it is inside.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        self.work_tree()
            .and_then(|top| path.strip_prefix(top).ok())
            .unwrap_or(path)
    }
}

fn open_git_dir(git_dir: &Path) -> Result<git2::Repository> {
    git2::Repository::open_ext(git_dir, Open::NO_SEARCH | Open::NO_DOTGIT, [""; 0]).map_err(
        |cause| Error::from(cause).during(format_args!("cannot open {}", git_dir.display())),
    )
}

fn configure_libgit2() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        git2::opts::strict_hash_verification(false);
        git2::opts::strict_object_creation(false);
        // SAFETY: this runs once, before any repository is open. A refusal leaves the default.
        unsafe {
            let _ = git2::opts::set_extensions(&[
                "refstorage",
                "partialclone",
                "relativeworktrees",
                "preciousobjects",
            ]);
            // The defaults let mapped packs and cached objects grow to gigabytes.
            let _ = git2::opts::set_mwindow_size(16 << 20);
            let _ = git2::opts::set_mwindow_mapped_limit(48 << 20);
            let _ = git2::opts::set_cache_max_size(16 << 20);
            let _ = git2::opts::set_cache_object_limit(git2::ObjectType::Tree, 1 << 20);
        }
    });
}
