//! Changes to a repository, listed first and then made: all of them, or none.

use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};

use super::{Level, Line, config_file};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::notes::Store;
use crate::sys::files;

/// Room for a compiled hook.
const MAX_FILE_BYTES: u64 = 256 * files::MIB;

/// What a path holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Absent,
    /// With no permissions given, the umask decides.
    File(Vec<u8>, Option<Permissions>),
    Link(PathBuf),
    /// Only an empty one can be removed.
    Folder,
}

impl Content {
    pub fn of(path: &Path) -> Result<Self> {
        let Ok(metadata) = fs::symlink_metadata(path) else {
            return Ok(Self::Absent);
        };
        if let Ok(target) = fs::read_link(path) {
            Ok(Self::Link(target))
        } else if metadata.is_dir() {
            Ok(Self::Folder)
        } else if metadata.is_file() {
            let bytes = files::read(path, MAX_FILE_BYTES)?.unwrap_or_default();
            Ok(Self::File(bytes, Some(metadata.permissions())))
        } else {
            Err(Error::new("it is not a regular file").hint("move it away, then try again"))
        }
    }

    pub fn executable(bytes: Vec<u8>) -> Self {
        Self::File(bytes, files::executable_permissions())
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File(bytes, _) => bytes,
            _ => &[],
        }
    }

    /// The same file with other bytes.
    pub fn with(&self, bytes: Vec<u8>) -> Self {
        match self {
            Self::File(_, permissions) => Self::File(bytes, permissions.clone()),
            _ => Self::File(bytes, None),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Step {
    /// Makes, rewrites or removes what is at a path, which must still hold `old`.
    Replace {
        path: PathBuf,
        old: Content,
        new: Content,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// Rewrites the repository's config file under git's own lock.
    Config {
        old: Vec<u8>,
        new: Vec<u8>,
    },
    /// Removes the temporary files that a killed run has left in this folder.
    Sweep(PathBuf),
    CreateNotesRef(String),
    /// Deletes these copies of remotes' notes.
    DeleteRefs(Vec<String>),
}

pub struct Plan<'a> {
    pub repo: &'a Repo,
    dry_run: bool,
    steps: Vec<Step>,
    lines: Vec<Line>,
}

impl<'a> Plan<'a> {
    pub fn new(repo: &'a Repo, dry_run: bool) -> Self {
        Self {
            repo,
            dry_run,
            steps: Vec::new(),
            lines: Vec::new(),
        }
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// The config as the steps so far leave it, if they change it.
    pub fn planned_config(&self) -> Option<Vec<u8>> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Config { new, .. } => Some(new.clone()),
            _ => None,
        })
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    pub fn replace(&mut self, path: &Path, old: Content, new: Content) {
        if old != new {
            let path = path.to_owned();
            self.push(Step::Replace { path, old, new });
        }
    }

    /// Gives the file these bytes, and keeps its permissions.
    pub fn write(&mut self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        let old = self.read(path)?;
        let new = old.with(bytes);
        self.replace(path, old, new);
        Ok(())
    }

    /// Puts `new` in place of whatever is there.
    pub fn put(&mut self, path: &Path, new: Content) -> Result<()> {
        let old = self.read(path)?;
        self.replace(path, old, new);
        Ok(())
    }

    pub fn sweep(&mut self, folder: &Path) {
        if files::temporaries(folder).next().is_some() {
            self.push(Step::Sweep(folder.to_owned()));
        }
    }

    /// Makes a folder and its parents, and returns those that are new, outermost first.
    pub fn make_folder(&mut self, path: &Path) -> Vec<PathBuf> {
        let is_planned = |folder: &Path| {
            self.steps
                .iter()
                .any(|step| matches!(step, Step::Replace { path, .. } if path == folder))
        };
        let mut missing: Vec<PathBuf> = path
            .ancestors()
            .take_while(|folder| !folder.exists() && !is_planned(folder))
            .map(Path::to_owned)
            .collect();
        missing.reverse();
        for folder in &missing {
            self.replace(folder, Content::Absent, Content::Folder);
        }
        missing
    }

    /// Removes a folder if the steps so far leave it empty.
    pub fn prune(&mut self, folder: &Path) {
        let stays = |entry: &Path| {
            let last_word = self.steps.iter().rev().find_map(|step| match step {
                Step::Replace { path, new, .. } if path == entry => Some(*new != Content::Absent),
                Step::Move { from, .. } if from == entry => Some(false),
                Step::Move { to, .. } if to == entry => Some(true),
                _ => None,
            });
            last_word.unwrap_or(true)
        };
        let is_folder = matches!(Content::of(folder), Ok(Content::Folder));
        if is_folder && stays(folder) && !entries(folder).iter().any(|entry| stays(entry)) {
            self.sweep(folder);
            self.replace(folder, Content::Folder, Content::Absent);
        }
    }

    /// Puts the steps that `add` plans before all others.
    pub fn first(&mut self, add: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let later = std::mem::take(&mut self.steps);
        add(self)?;
        self.steps.extend(later);
        Ok(())
    }

    /// Tells of a change, given its verb as in `("install", "Installed")`.
    pub fn announce(&mut self, topic: &'static str, (will, did): (&str, &str), what: &str) {
        self.say(match self.dry_run {
            true => Line::new(Level::Planned, topic, format!("Would {will} {what}")),
            false => Line::ok(topic, format!("{did} {what}")),
        });
    }

    pub fn say(&mut self, line: Line) {
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    /// A path as messages name it.
    pub fn name(&self, path: &Path) -> String {
        self.repo.relative(path).display().to_string()
    }

    /// What the path holds once the steps so far have rewritten it or moved it away.
    pub fn read(&self, wanted: &Path) -> Result<Content> {
        let planned = self.steps.iter().rev().find_map(|step| match step {
            Step::Replace { path, new, .. } if path == wanted => Some(new.clone()),
            Step::Move { from, .. } if from == wanted => Some(Content::Absent),
            _ => None,
        });
        let found = planned.map_or_else(|| Content::of(wanted), Ok);
        found.map_err(|error| error.during(self.name(wanted)))
    }

    /// Takes the steps unless this is a dry run. A failure takes back those before it.
    pub fn apply(self) -> Result<Vec<Line>> {
        if self.dry_run {
            return Ok(self.lines);
        }
        config_file::unlock(self.repo)?;
        for (done, step) in self.steps.iter().enumerate() {
            let Err(error) = step.take(self.repo) else {
                continue;
            };
            // A step may rely on those before it, as a wrapper does on the hook that it runs.
            // So where one cannot be taken back, they all stay.
            let mut taken = self.steps.iter().take(done).rev();
            return Err(match taken.try_for_each(|step| step.take_back(self.repo)) {
                Ok(()) => error.hint("nothing was changed"),
                Err(stuck) => error
                    .hint(format!("a change could not be taken back: {stuck}"))
                    .hint("run this again to finish, or: git ultragit uninstall"),
            });
        }
        Ok(self.lines)
    }
}

impl Step {
    fn take(&self, repo: &Repo) -> Result<()> {
        match self {
            Self::Replace { path, old, new } if Content::of(path)? == *old => put(repo, path, new),
            Self::Replace { path, .. } => Err(changed_meanwhile(repo, path)),
            Self::Move { from, to } => rename(repo, from, to),
            Self::Config { old, new } => config_file::swap(repo, old, new),
            Self::Sweep(folder) => {
                files::sweep(folder);
                Ok(())
            }
            Self::CreateNotesRef(name) => Store::new(repo, name).create(),
            Self::DeleteRefs(names) => repo.delete_all_refs(names),
        }
    }

    fn take_back(&self, repo: &Repo) -> Result<()> {
        match self {
            Self::Replace { path, old, .. } => put(repo, path, old),
            Self::Move { from, to } => rename(repo, to, from),
            Self::Config { old, new } => config_file::swap(repo, new, old),
            Self::Sweep(_) => Ok(()),
            // A note may have arrived already, so the ref stays. Plan it last.
            Self::CreateNotesRef(_) => Ok(()),
            // The next fetch brings them back.
            Self::DeleteRefs(_) => Ok(()),
        }
    }
}

/// What a folder holds, but for our temporary files, in order of name. A missing folder holds nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| !files::is_temporary(path));
    paths.sort();
    paths
}

fn put(repo: &Repo, path: &Path, content: &Content) -> Result<()> {
    let shown = repo.relative(path);
    let (action, outcome) = match content {
        Content::File(bytes, permissions) => {
            return files::replace(path, bytes, permissions.clone()).map_err(|error| Error {
                message: (error.message)
                    .replace(&path.display().to_string(), &shown.display().to_string()),
                ..error
            });
        }
        Content::Folder => (
            "write to",
            fs::create_dir(path).map(|()| _ = files::share(path)),
        ),
        #[cfg(unix)]
        Content::Link(target) => ("write to", std::os::unix::fs::symlink(target, path)),
        #[cfg(not(unix))]
        Content::Link(_) => return Ok(()),
        Content::Absent if path.is_dir() && !path.is_symlink() => ("remove", fs::remove_dir(path)),
        Content::Absent => ("remove", fs::remove_file(path)),
    };
    outcome.map_err(|cause| Error::io(action, shown, &cause))
}

fn rename(repo: &Repo, from: &Path, to: &Path) -> Result<()> {
    if fs::symlink_metadata(to).is_ok() {
        return Err(changed_meanwhile(repo, to));
    }
    fs::rename(from, to).map_err(|cause| Error::io("move", repo.relative(from), &cause))
}

pub fn changed_meanwhile(repo: &Repo, path: &Path) -> Error {
    let path = repo.relative(path).display();
    Error::new(format!("another process has just changed {path}")).hint("try again")
}
