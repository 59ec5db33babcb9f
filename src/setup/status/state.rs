//! The checks of our own state: the pending context, the queue, recent failures and the notes.

use super::checkup::Checkup;
use crate::error::{Error, Result};
use crate::note::message::Message;
use crate::setup::Line;
use crate::store::notes::Store;
use crate::store::pending::Pending;
use crate::store::queue::{Queue, failures};
use crate::sys::files;

const RECENT_COMMITS: usize = 20;

const FAILURES_SHOWN: usize = 3;

pub(super) fn state_folder(Checkup { repo, .. }: &Checkup) -> Result<Vec<Line>> {
    let folders = [repo.shared_state(""), repo.shared_state("queue")];
    for folder in folders.iter().filter(|folder| folder.exists()) {
        files::probe(folder)
            .map_err(|cause| Error::io("write to", repo.relative(folder), &cause))?;
    }
    Ok(Vec::new())
}

pub(super) fn pending_context(Checkup { repo, .. }: &Checkup) -> Result<Vec<Line>> {
    let pending = Pending::new(repo);
    let message = match pending.peek()? {
        Some(_) => "A context waits for the next commit",
        None if pending.has_context() => "A context is held for its own work",
        None => return Ok(Vec::new()),
    };
    let line = Line::info("context", message).hint("see it with: git ultragit context show");
    Ok(vec![line])
}

pub(super) fn queue(Checkup { repo, .. }: &Checkup) -> Result<Vec<Line>> {
    let queue = Queue::new(repo);
    let is_stalled = queue.is_stalled();
    let jobs = queue.len();
    let waiting = format!(
        "{jobs} {} queued",
        if jobs == 1 { "job is" } else { "jobs are" }
    );
    Ok(vec![if jobs == 0 {
        Line::ok("queue", "Nothing is queued")
    } else if !is_stalled {
        Line::ok("queue", format!("{waiting}, and the worker is running"))
    } else {
        Line::fault("queue", format!("{waiting}, and no worker is running"))
            .hint("run: git ultragit annotate --drain")
    }])
}

pub(super) fn parked_jobs(Checkup { repo, .. }: &Checkup) -> Result<Vec<Line>> {
    let jobs = Queue::new(repo).parked().len();
    let folder = repo.shared_state("parked");
    let folder = repo.relative(&folder).display();
    let line = Line::fault(
        "parked",
        format!("Failed jobs set aside in {folder}: {jobs}"),
    )
    .hint("try them again with: git ultragit annotate --drain")
    .hint("to give one up, delete its file");
    Ok((jobs > 0).then_some(line).into_iter().collect())
}

/// Lists recent failures as information only, since a cause that persists is a fault of another
/// check.
pub(super) fn recent_failures(Checkup { repo, .. }: &Checkup) -> Result<Vec<Line>> {
    let failures = failures::recent(repo);
    let older = failures.len().saturating_sub(FAILURES_SHOWN);
    let mut lines: Vec<Line> = (failures.iter().skip(older))
        .map(|failure| {
            let time = failure.time.strftime("%Y-%m-%d %H:%M UTC");
            let cause = failure.message.lines().next().unwrap_or_default();
            let cause: String = cause.chars().take(300).collect();
            Line::info("failures", format!("Failed at {time}: {cause}"))
        })
        .collect();
    if let Some(last) = lines.last_mut() {
        let log = repo.shared_state("failed.log");
        let hint = format!("the whole log is {}", repo.relative(&log).display());
        last.hints.push(hint);
    }
    Ok(lines)
}

pub(super) fn coverage(Checkup { repo, loaded, .. }: &Checkup) -> Result<Vec<Line>> {
    let Some(head) = repo.head()? else {
        return Ok(vec![Line::info("notes", "This branch has no commits yet")]);
    };
    let commits = repo.latest_commits(head, RECENT_COMMITS)?;
    let store = Store::new(repo, loaded.config.notes_ref());
    let notes = store.snapshot()?;
    let (mut noted, mut explained) = (0, 0);
    for &commit in &commits {
        noted += usize::from(notes.has(commit)?);
        // A note that cannot be read gives no reason. `show` says what is wrong with it.
        let in_note =
            matches!(notes.get(commit), Ok(Some(note)) if note.reasons().next().is_some());
        let in_message = Message::parse(&repo.commit(commit)?.message).is_reason();
        explained += usize::from(in_note || in_message);
    }
    let share = |what, count| format!("Recent commits with {what}: {count} of {}", commits.len());
    Ok(vec![
        Line::info("notes", share("a note", noted)),
        Line::info("reasons", share("a reason", explained)),
    ])
}
