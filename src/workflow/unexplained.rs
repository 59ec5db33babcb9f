//! Finds the commits that an agent has just made without a reason, so that it is asked once.
//!
//! The reflog names the commits, and the filter that notes use says which are trivial. Those that
//! were asked about are listed in `asked.json`, for all listeners and worktrees together.

use std::time::Duration;

use super::Summary;
use super::turns::Boundary;
use crate::error::Result;
use crate::git::{Commit, CommitId, Repo};
use crate::note::message::Message;
use crate::note::short_hash;
use crate::read::View;
use crate::record::annotate::filter::{self, Facts, FileFact, Verdict};
use crate::store::queue::{Event, Job, Queue};
use crate::sys::files::{self, Lock};

/// One command is taken to have made at most this many commits.
const MAX_COMMITS: usize = 5;
/// An older commit is not from the command that has just ended, which must have failed.
const RECENT_SECONDS: i64 = 10 * 60;
/// Only the lines of this many files are counted. A commit with more is not trivial.
const MAX_FILES: usize = 50;
const MAX_REMEMBERED: usize = 500;
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

/// Returns the new commits that need a reason, newest first, and records them as asked about.
pub fn take_unexplained(view: &View<'_>) -> Result<Vec<Summary>> {
    let mut bare = Vec::new();
    for commit in new_commits(view)? {
        if !has_reason(view, &commit)? && deserves_reason(view, &commit)? {
            bare.push(commit);
        }
    }
    let summary = |commit: Commit| Summary {
        commit: commit.id,
        subject: commit.subject().to_owned(),
    };
    let unasked = take_unasked(view.repo, bare)?;
    Ok(unasked.into_iter().map(summary).collect())
}

/// Returns the recent commits of this turn that `HEAD` still has.
fn new_commits(view: &View<'_>) -> Result<Vec<Commit>> {
    let repo = view.repo;
    let (Some(head), None) = (repo.head()?, repo.stopped_operation()) else {
        return Ok(Vec::new());
    };
    let moves = repo.head_moves(MAX_COMMITS);
    let mut stops: Vec<(CommitId, bool)> = (moves.iter())
        .map(|step| (step.to, step.message.starts_with("commit")))
        .collect();
    if stops.is_empty() {
        // Reflogs are off.
        stops.push((head, true));
    }
    let at_prompt = Boundary::load(repo).and_then(|boundary| boundary.head);
    let oldest = view.env.now.as_second() - RECENT_SECONDS;
    Ok((stops.into_iter())
        .take_while(|(id, _)| Some(*id) != at_prompt)
        .filter(|(_, is_commit)| *is_commit)
        .filter_map(|(id, _)| repo.commit(id).ok())
        .filter(|commit| commit.commit_time >= oldest)
        .filter(|commit| commit.id == head || repo.reaches(head, commit.id))
        .collect())
}

fn has_reason(view: &View<'_>, commit: &Commit) -> Result<bool> {
    let may_bring_reason = |job: Job| match job.event {
        Event::Commit {
            commit: id, reason, ..
        } => id == commit.id && reason.is_some(),
        Event::Amend { .. } => true,
        _ => false,
    };
    // The queue is read before the notes, since the worker moves a reason from one to the other.
    let queued = Queue::new(view.repo).jobs();
    let mut jobs = queued.iter().filter_map(|path| Job::read(path).ok()?);
    if Message::parse(&commit.message).is_reason() || jobs.any(may_bring_reason) {
        return Ok(true);
    }
    let note = view.notes()?.get(commit.id)?;
    Ok(note.is_some_and(|note| note.reasons().next().is_some()))
}

/// Tells whether the commit is neither trivial, nor a merge, a fixup or the like.
fn deserves_reason(view: &View<'_>, commit: &Commit) -> Result<bool> {
    let (repo, parents) = (view.repo, commit.parents.len());
    if filter::skip_without_diff(parents, &commit.message).is_some() {
        return Ok(false);
    }
    let mut files = Vec::new();
    for change in repo.changes(commit)?.unwrap_or_default() {
        let mut fact = FileFact::of(&change, &view.config);
        if fact == FileFact::Uncounted
            && files.len() < MAX_FILES
            && let Some(patch) = repo.patch(&change)
        {
            fact = FileFact::Lines(filter::lines_of_code(&change.path, &patch));
        }
        files.push(fact);
    }
    let facts = Facts {
        parents,
        message: &commit.message,
        files: Some(files),
    };
    let verdict = filter::decide(&facts, view.config.trivial_threshold());
    Ok(matches!(verdict, Verdict::Annotate(_)))
}

/// Keeps the commits that nobody was asked about, and records them. If that cannot be recorded it
/// fails, since the question would otherwise come again.
fn take_unasked(repo: &Repo, mut commits: Vec<Commit>) -> Result<Vec<Commit>> {
    if commits.is_empty() {
        return Ok(commits);
    }
    // An amend keeps the parents and the author's time, so it counts as the same commit.
    let key = |commit: &Commit| {
        let parents: String = commit.parents.iter().map(ToString::to_string).collect();
        short_hash(&format!("{parents} {}", commit.author_time))
    };
    let _lock = Lock::take(&repo.shared_state("asked.lock"), LOCK_TIMEOUT)?;
    let path = repo.shared_state("asked.json");
    let mut asked: Vec<String> = files::read_json_or_default(&path);
    commits.retain(|commit| !asked.contains(&key(commit)));
    asked.splice(..0, commits.iter().map(key));
    asked.truncate(MAX_REMEMBERED);
    files::write_compact_json(&path, &asked)?;
    Ok(commits)
}
