//! Scans the messages on another thread while the first read in a clone walks its file's history.

use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::message_scan::{EVER, Scan, Scanned};
use super::view::View;
use crate::error::Result;
use crate::git::CommitId;

#[derive(Default)]
pub struct EarlyScan {
    outcome: Cell<Option<Receiver<Result<Scanned>>>>,
    /// The date at which the scan may stop. Only the walk can tell it.
    since: AtomicI64,
}

impl EarlyScan {
    /// Runs `read`, which reads a file of `tip`, beside the scan. Only a repository's first scan is
    /// worth a thread.
    pub fn beside<T>(
        &self,
        view: &View<'_>,
        tip: CommitId,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if Scan::has_run(view.repo) {
            return read();
        }
        let (location, since, deadline) = (view.repo.location(), &self.since, view.deadline);
        // The walk finds in memory the commits that the scan has unpacked through this.
        let commits = &view.repo.stored_commits()?;
        let scan = move || Scan::new(&location.open()?, commits, tip).run(since, deadline);
        let (sender, receiver) = mpsc::channel();
        self.outcome.set(Some(receiver));
        since.store(EVER, Ordering::Relaxed);
        thread::scope(|scope| {
            // Where no thread can be started, `finish` does the scan.
            let _ = thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(scan())));
            let result = read();
            // A read that failed must not wait for all of history.
            since.store(i64::MAX, Ordering::Relaxed);
            result
        })
    }

    /// Has the messages read that were committed at or after the date `since`.
    pub fn finish(&self, view: &View<'_>, tip: CommitId, since: i64) -> Result<Scanned> {
        self.since.store(since, Ordering::Relaxed);
        let early = self.outcome.take().and_then(|outcome| outcome.recv().ok());
        early.unwrap_or_else(|| Scanned::since(view.repo, tip, since, view.deadline))
    }
}
