//! The thread that keeps diagnostics and code lenses up to date.
//!
//! It checks a worktree when its open documents or its [`Stamp`] differ from the last time. Stamps
//! are polled, because not every editor can watch files, and none watches a worktree's git folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use lsp_server::{RequestId, Response};
use serde_json::Value;

use super::diagnostics::{self, Diagnostics};
use super::document::Document;
use super::half_typed::StandIns;
use super::worktrees::{Stamp, Worktrees};
use super::{lenses, transport};
use crate::cli::output::plain;
use crate::error::{Error, Result};
use crate::read::{Dependent, Focus};
use crate::sys::env::Env;
use crate::sys::files::MIB;

/// Typing has paused when no edit comes for this long.
const PAUSE: Duration = Duration::from_millis(150);
/// Someone who never pauses still gets a check this often.
const MAX_DELAY: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// As much as a main thread has, on which the verbs do the same work.
const STACK_BYTES: usize = 8 * MIB as usize;

pub enum Task {
    /// All the documents that are open now.
    Check(Vec<Arc<Document>>),
    /// A request for the code lenses of the document with this URI.
    Lenses(RequestId, String),
}

struct Checker {
    worktrees: Worktrees,
    documents: Vec<Arc<Document>>,
    stand_ins: StandIns,
    checked: BTreeMap<PathBuf, Checked>,
    can_refresh_lenses: bool,
    /// A fault comes up again at each check, and is reported once.
    reported: BTreeSet<String>,
}

/// The last check of a worktree.
#[derive(Default)]
struct Checked {
    stamp: Option<Stamp>,
    serials: Vec<u64>,
    diagnostics: Diagnostics,
}

/// Starts the thread. It ends when the sender is dropped.
pub fn start(env: Env, can_refresh_lenses: bool) -> Result<Sender<Task>> {
    let (sender, tasks) = mpsc::channel();
    let run = move || {
        let checker = Checker {
            worktrees: Worktrees::new(env),
            documents: Vec::new(),
            stand_ins: StandIns::default(),
            checked: BTreeMap::new(),
            can_refresh_lenses,
            reported: BTreeSet::new(),
        };
        checker.run(&tasks);
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    match thread.spawn(run) {
        Ok(_) => Ok(sender),
        Err(cause) => Err(Error::new(format!("cannot start a thread: {cause}"))),
    }
}

impl Checker {
    fn run(mut self, tasks: &Receiver<Task>) {
        while let Some(lens_requests) = self.gather(tasks) {
            self.check_all();
            let mut answers = BTreeMap::new();
            for (id, uri) in lens_requests {
                let lenses = answers.entry(uri).or_insert_with_key(|it| self.lenses(it));
                transport::send(Response::new_ok(id, &*lenses));
            }
        }
    }

    /// Waits for a burst of tasks to end, or for the next poll. Returns the requests for lenses,
    /// or `None` when the server has ended.
    fn gather(&mut self, tasks: &Receiver<Task>) -> Option<Vec<(RequestId, String)>> {
        let (mut lens_requests, mut started) = (Vec::new(), None::<Instant>);
        let mut latest = None;
        loop {
            let timeout = started.map_or(POLL_INTERVAL, |started| {
                PAUSE.min(MAX_DELAY.saturating_sub(started.elapsed()))
            });
            match tasks.recv_timeout(timeout) {
                Ok(Task::Check(documents)) => latest = Some(documents),
                Ok(Task::Lenses(id, uri)) => lens_requests.push((id, uri)),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            started.get_or_insert_with(Instant::now);
        }
        if let Some(documents) = latest {
            self.documents = self.stand_ins.apply(documents);
        }
        Some(lens_requests)
    }

    fn check_all(&mut self) {
        let mut open: BTreeMap<PathBuf, Vec<Arc<Document>>> = BTreeMap::new();
        for document in &self.documents {
            let documents = open.entry(document.location.top.clone()).or_default();
            documents.push(document.clone());
        }
        self.worktrees.retain(|top| open.contains_key(top));
        self.checked.retain(|top, checked| {
            if !open.contains_key(top) {
                Diagnostics::default().publish(&checked.diagnostics, &[]);
            }
            open.contains_key(top)
        });
        for (top, documents) in &open {
            if let Err(error) = self.check(top, documents) {
                // Silence would pass for "no findings".
                let text = format!("Ultragit cannot check {}: {}", top.display(), error.line());
                if self.reported.insert(text.clone()) {
                    // Some editors make links of brackets in such a message.
                    transport::show_warning(&plain(&text).replace("](", "] ("));
                }
            }
        }
    }

    fn check(&mut self, top: &Path, documents: &[Arc<Document>]) -> Result<()> {
        let stamp = self.worktrees.stamp(top)?;
        let serials = Vec::from_iter(documents.iter().map(|it| it.serial));
        let last = self.checked.entry(top.to_owned()).or_default();
        let has_moved = last.stamp.as_ref().is_some_and(|it| *it != stamp);
        if !has_moved && last.serials == serials {
            return Ok(());
        }
        let has_commits = stamp.head.is_some();
        (last.stamp, last.serials) = (Some(stamp), serials);
        if has_moved && self.can_refresh_lenses {
            transport::request("workspace/codeLens/refresh", Value::Null);
        }

        let mut findings: Result<Vec<Dependent>> = Ok(Vec::new());
        if has_commits {
            let request = diagnostics::request(documents);
            let answer = (self.worktrees.session(top)?).ask(|view| view.findings(&request));
            for warning in answer.warnings.iter().map(Error::line) {
                if self.reported.insert(warning.clone()) {
                    transport::log(&warning);
                }
            }
            findings = answer.result;
        }
        let diagnostics = Diagnostics::of(findings.as_deref().unwrap_or_default(), documents);
        diagnostics.publish(&last.diagnostics, documents);
        last.diagnostics = diagnostics;
        findings.map(drop)
    }

    /// Reading the whole file also fills the cache that its hovers use.
    fn lenses(&mut self, uri: &str) -> Vec<Value> {
        let Some(document) = self.documents.iter().find(|it| it.uri == uri) else {
            return Vec::new();
        };
        let query = document.query(Focus::default());
        let session = self.worktrees.session(&document.location.top);
        match session.and_then(|session| session.ask(|view| view.read(&query)).result) {
            Ok(reading) => lenses::of(document, &reading.dependents),
            Err(error) => {
                // An untracked file is the usual cause. The check reports a repository's faults.
                log::debug!("no lenses for {uri}: {error}");
                Vec::new()
            }
        }
    }
}
