//! A plan lists changes to a repository before any is made.
//!
//! A dry run prints the list. A real run applies the steps in order, and takes the earlier ones
//! back if one fails.

use std::path::{Path, PathBuf};

use super::content::{Content, entries};
use super::step::Step;
use super::{Level, Line, config_file};
use crate::error::Result;
use crate::git::Repo;
use crate::sys::files;

/// The hint on an error that left the repository as it was.
pub const NOTHING_CHANGED: &str = "nothing was changed";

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

    /// Returns the config as the steps so far leave it, if they change it.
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
        // The permissions of a file that the plan creates are not known yet, so a later step could
        // not tell that file from another. The step that creates it takes the change instead.
        if matches!(old, Content::File(_, None))
            && let Some(created) = self.steps.iter_mut().rev().find_map(|step| match step {
                Step::Replace { path: at, new, .. } if at.as_path() == path => Some(new),
                _ => None,
            })
        {
            *created = new;
        } else if old != new {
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
        let is_this = |step: &Step| matches!(step, Step::Sweep(swept) if swept == folder);
        if !self.steps.iter().any(is_this) && files::temporaries(folder).next().is_some() {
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
            let planned = self.steps.iter().rev().find_map(|step| match step {
                Step::Replace { path, new, .. } if path == entry => Some(*new != Content::Absent),
                Step::Move { from, .. } if from == entry => Some(false),
                Step::Move { to, .. } if to == entry => Some(true),
                _ => None,
            });
            planned.unwrap_or(true)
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

    /// Returns a path as messages name it.
    pub fn name(&self, path: &Path) -> String {
        self.repo.relative(path).display().to_string()
    }

    /// Returns what the path holds once the steps so far have rewritten it or moved it away.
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
                Ok(()) => error.hint(NOTHING_CHANGED),
                Err(stuck) => error
                    .hint(format!("a change could not be taken back: {stuck}"))
                    .hint("run this again to finish, or: git ultragit uninstall"),
            });
        }
        Ok(self.lines)
    }
}
