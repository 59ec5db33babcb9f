//! `git ultragit check --hook`, which the hooks start for a commit that may have a finding.
//!
//! All that it has to say goes to stdout, and the hook passes that on among git's own output.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{FAILURE, FINDINGS, SUCCESS, session};
use crate::cli::output;
use crate::cli::output::findings::{NextStep, among_git_output};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::message::{Kind, Message};
use crate::read::{Changes, CheckRequest, View};
use crate::store::queue::{Event, Job, Queue};
use crate::store::watch_list::has_queued_assumption;
use crate::sys::env::Env;
use crate::sys::files::{self, MIB};

/// How long the worker gets to store an assumption that was recorded just before.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_JOBS_READ: usize = 100;
const MAX_MESSAGE_BYTES: u64 = 64 * MIB;
/// What `git commit --verbose` puts between the message and the diff, after a comment mark.
const SCISSORS: &str = " ------------------------ >8 ------------------------";

/// `subject` is the new commit for post-commit, and the message's file for commit-msg.
pub fn run(hook: &str, subject: &Path, env: &Env) -> Result<u8> {
    let outcome = match hook {
        "post-commit" => warn(&subject.to_string_lossy(), env),
        "commit-msg" => block(subject, env),
        _ => return Err(Error::usage("--hook takes post-commit or commit-msg")),
    };
    outcome.or_else(|error| output::line(error.message).map(|()| FAILURE))
}

fn warn(revision: &str, env: &Env) -> Result<u8> {
    let session = session::open_in(Path::new("."), env)?.without_catching_up();
    let commit = session.repo().resolve(revision)?;
    let started = Instant::now();
    while has_queued_assumption(&latest_jobs(session.repo()), Some(commit))
        && started.elapsed() < QUEUE_TIMEOUT
    {
        std::thread::sleep(POLL_INTERVAL);
    }
    let answer = session.ask(|view| {
        let acknowledged = acknowledgements_on_their_way(view, commit)?;
        let mut findings = view.findings(&CheckRequest::of(Changes::Commit(commit)))?;
        findings.retain(|finding| !acknowledged.contains(&finding.id));
        Ok(findings)
    });
    let findings = answer.result?;
    let feedback = what_the_message_watches(session.repo(), commit)?;
    (feedback.iter()).try_for_each(output::line)?;
    let rest = format!("git ultragit check {}", commit.short());
    output::print(&among_git_output(
        &findings,
        NextStep::Annotate(commit),
        &rest,
    ))?;
    Ok(if findings.is_empty() {
        SUCCESS
    } else {
        FINDINGS
    })
}

/// A worker that is far behind must not make each commit wait, so its older jobs are not read.
fn latest_jobs(repo: &Repo) -> Vec<PathBuf> {
    let mut jobs = Queue::new(repo).jobs();
    jobs.split_off(jobs.len().saturating_sub(MAX_JOBS_READ))
}

/// The ids that the worker is going to put in this commit's note: those in its job, and those of
/// the commit that it amends.
fn acknowledgements_on_their_way(view: &View<'_>, commit: CommitId) -> Result<Vec<String>> {
    let last_move = view.repo.head_moves(1).pop();
    let amend = last_move.filter(|step| step.to == commit && step.message.contains("(amend)"));
    let amended = amend.and_then(|step| step.from);
    let mut ids = Vec::new();
    for path in latest_jobs(view.repo) {
        if let Ok(Some(Job { event, .. })) = Job::read(&path)
            && let Event::Commit {
                commit: own,
                reason: Some(reason),
                ..
            } = event
            && (own == commit || Some(own) == amended)
        {
            ids.extend(reason.acknowledged);
        }
    }
    if let Some(amended) = amended {
        let note = view.notes()?.get(amended)?;
        ids.extend(note.into_iter().flat_map(|note| note.acknowledged));
    }
    Ok(ids)
}

fn what_the_message_watches(repo: &Repo, id: CommitId) -> Result<Vec<String>> {
    let commit = repo.commit(id)?;
    let message = Message::parse(&commit.message);
    let assumptions = (message.parts.iter()).filter(|part| part.kind == Kind::Assumption);
    let sentences: Vec<&str> = assumptions.map(|part| part.text.as_str()).collect();
    if sentences.is_empty() {
        return Ok(Vec::new());
    }
    let changes = repo.changes(&commit)?.unwrap_or_default();
    let own_files: BTreeSet<String> = changes.into_iter().map(|change| change.path).collect();
    Ok(super::watching::lines(
        repo,
        commit.tree,
        &own_files,
        &sentences,
    ))
}

fn block(message_file: &Path, env: &Env) -> Result<u8> {
    let message = files::read(message_file, MAX_MESSAGE_BYTES)?.unwrap_or_default();
    let message = String::from_utf8_lossy(&message);
    let request = CheckRequest {
        message: message.split(SCISSORS).next().map(str::to_owned),
        ..CheckRequest::of(Changes::Staged)
    };
    let session = session::open_in(Path::new("."), env)?;
    // The strict check, since what it could not read may be the acknowledgement.
    let findings = session.ask(|view| view.check(&request)).result?.findings;
    if findings.is_empty() {
        return Ok(SUCCESS);
    }
    let rest = "git ultragit check";
    output::print(&among_git_output(&findings, NextStep::Trailer, rest))?;
    output::line(format_args!(
        "[ultragit] Not committed, since ultragit.check is block. Your message is in {}.",
        session.repo().relative(message_file).display()
    ))?;
    Ok(FINDINGS)
}
