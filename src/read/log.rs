//! Whole commits with their reasons, as `show` and `log` give them.

use std::path::{Path, PathBuf};

use super::commit_reasons::CommitReasons;
use super::filter::Filter;
use super::pull_request::{self, Links};
use super::reader::Reader;
use super::records::Records;
use super::view::View;
use crate::error::{Error, Result};
use crate::git::{CommitFilter, CommitId};
use crate::note::Retirements;
use crate::store::retirements;

pub struct LogQuery {
    /// As `git log` takes it. With none, the history of `HEAD` is listed.
    pub range: Vec<String>,
    /// Whether an empty `range` stands for the branch's own commits instead.
    pub since_base: bool,
    pub paths: Vec<PathBuf>,
    /// Parts of a name or an address, of which the author must have one.
    pub authors: Vec<String>,
    /// A date in any form that git reads.
    pub since: Option<String>,
    pub filter: Filter,
}

impl View<'_> {
    /// One commit, with the pull request that brought it. `None` if it has no note and its
    /// message gives no reason.
    pub fn show(&self, commit: CommitId) -> Result<Option<CommitReasons>> {
        let head = self.repo.head()?.unwrap_or(commit);
        let (note, found) = (self.notes()?.get(commit)?, self.repo.commit(commit)?);
        let records = Records::new(self.repo, head, self.env.now);
        let retirements = self.retirements_with(head, &[commit])?;
        let Some(mut reasons) = CommitReasons::new(&found, note, (&records, &retirements))? else {
            return Ok(None);
        };
        let merge = self.repo.first_merge_after(commit, head)?;
        let number = pull_request::number_of(self.repo, &found, merge);
        reasons.pull_request = number.map(|number| Links::new(self.repo, &self.env).to(number));
        Ok(Some(reasons))
    }

    /// The commits that have a note or a reason and pass the filter, newest first. Each is read
    /// only when it is asked for, and one that cannot be read gives a warning.
    pub fn log(&self, query: &LogQuery) -> Result<impl Iterator<Item = CommitReasons>> {
        let (notes, commits) = (self.notes()?, self.commits_of(query)?);
        let tip = self.repo.head()?.or(commits.first().copied());
        let records = tip.map(|tip| Records::new(self.repo, tip, self.env.now));
        let retirements = tip.map(|tip| self.retirements_with(tip, &commits));
        let retirements = retirements.transpose()?.unwrap_or_default();
        let read = move |id| {
            let warn = |error| self.warn(error);
            let note = notes.get(id).map_err(warn).ok().flatten();
            let commit = self.repo.commit(id).map_err(warn).ok()?;
            CommitReasons::new(&commit, note, (records.as_ref()?, &retirements))
                .map_err(warn)
                .ok()?
        };
        let readable = commits.into_iter().filter_map(read);
        Ok(readable.filter(|commit| query.filter.admits(commit)))
    }

    /// The retirements in the history of `tip`, and on these commits of another branch.
    fn retirements_with(&self, tip: CommitId, commits: &[CommitId]) -> Result<Retirements> {
        let reader = Reader::new(self, tip)?;
        let counts = |commit| commits.contains(&commit) || reader.is_in_history(commit);
        retirements::load((&reader.notes, reader.index()?), counts)
    }

    fn commits_of(&self, query: &LogQuery) -> Result<Vec<CommitId>> {
        let paths = query.paths.iter().map(|path| self.repository_path(path));
        let since = query
            .since
            .as_deref()
            .map(|date| self.repo.parse_date(date));
        let filter = CommitFilter {
            paths: paths.collect::<Result<_>>()?,
            authors: query.authors.clone(),
            since: since.transpose()?,
        };
        let mut range = query.range.clone();
        if range.is_empty() {
            if self.repo.head()?.is_none() {
                return Ok(Vec::new());
            }
            let base = query.since_base.then(|| self.config.base(self.repo));
            let since = base.flatten().map(|base| format!("{}..", base.commit));
            range.push(since.unwrap_or_default() + "HEAD");
        }
        self.repo.range_in(&range, &filter).map_err(|error| {
            match range.iter().find(|word| self.exists(Path::new(word))) {
                Some(path) => Error::new(error.message).hint(format!(
                    "a path goes after --, as in: git ultragit log -- {path}"
                )),
                None => error,
            }
        })
    }
}
