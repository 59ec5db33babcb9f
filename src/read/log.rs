//! The notes of a range of commits, as `log` lists them.

use std::path::{Path, PathBuf};

use super::filter::Filter;
use super::view::View;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::Note;

pub struct LogQuery {
    /// As `git log` takes it. With none, the history of `HEAD` is listed.
    pub range: Vec<String>,
    /// Whether an empty `range` stands for the branch's own commits instead.
    pub since_base: bool,
    pub paths: Vec<PathBuf>,
    pub filter: Filter,
}

impl View<'_> {
    /// The notes that pass the filter, newest first. Each is read only when it is asked for.
    pub fn log(&self, query: &LogQuery) -> Result<impl Iterator<Item = Note>> {
        let notes = self.notes()?;
        let readable = (self.commits_of(query)?.into_iter())
            .filter_map(move |commit| notes.get(commit).map_err(|error| self.warn(error)).ok()?);
        Ok(readable.filter(|note| query.filter.admits(note)))
    }

    fn commits_of(&self, query: &LogQuery) -> Result<Vec<CommitId>> {
        let paths = query.paths.iter().map(|path| self.repository_path(path));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        let mut range = query.range.clone();
        if range.is_empty() {
            if self.repo.head()?.is_none() {
                return Ok(Vec::new());
            }
            let base = query.since_base.then(|| self.config.base(self.repo));
            let since = base.flatten().map(|base| format!("{}..", base.commit));
            range.push(since.unwrap_or_default() + "HEAD");
        }
        self.repo.range_in(&range, &paths).map_err(|error| {
            match range.iter().find(|word| self.exists(Path::new(word))) {
                Some(path) => Error::new(error.message).hint(format!(
                    "a path goes after --, as in: git ultragit log -- {path}"
                )),
                None => error,
            }
        })
    }
}
