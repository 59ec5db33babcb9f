//! Runs the check around a commit: after it for `check = warn`, and from commit-msg for `block`.
//!
//! The hook has no parser. It asks the watch list whether the commit can have a finding at all, and
//! only then starts `git ultragit check --hook` and waits a short while for what that prints.
//! Nothing but that program's exit code for findings ever stops a commit.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::process::Stdio;
use std::time::Duration;

use super::Capture;
use super::rebase::State;
use crate::error::{Error, Result};
use crate::git::{CommitId, ObjectId};
use crate::store::config::Enforcement;
use crate::store::sync;
use crate::store::watch_list::{Touches, WatchList, has_assumes_line};
use crate::sys::process;

/// Leaves room for the rest of the hook within the half second that a warning may take.
const WARN_TIMEOUT: Duration = Duration::from_millis(450);
/// Whoever chose `block`, or waits for each note, would rather wait than go unchecked.
const PATIENT_TIMEOUT: Duration = Duration::from_secs(20);
/// The exit code of `check` for findings.
const FINDINGS: i32 = 3;

/// What the check has to say, ready for a terminal.
pub struct Remarks {
    pub text: String,
    pub has_findings: bool,
}

impl Capture<'_> {
    /// Finds out whether the commit that was just made can have a finding at all.
    pub(super) fn screen(&self, id: CommitId) -> Option<(CommitId, Touches)> {
        let is_on = self.is_enabled() && self.config.check() != Enforcement::Off;
        if !is_on || State::find(self.repo).is_some() {
            return None;
        }
        let commit = self.repo.commit(id).ok()?;
        let touches = commit.parents.first().map_or(Touches::No, |parent| {
            let change = (*parent, commit.tree);
            WatchList::load(self.repo).touched_by(self.repo, &self.config, change, Some(id))
        });
        (touches != Touches::No || has_assumes_line(&commit.message)).then_some((id, touches))
    }

    /// Checks the commit that this capture saw being made, unless it repeats an older one.
    pub fn check_new_commit(&mut self) -> Option<Remarks> {
        let (id, touches) = self.suspect?;
        let timeout = match self.synchronous {
            true => PATIENT_TIMEOUT,
            false => WARN_TIMEOUT,
        };
        let outcome = self.run_check("post-commit", id.to_string().as_ref(), timeout);
        // While nothing is known to be watched, a failed check is not worth a word.
        if let (Err(error), Touches::Yes) = (&outcome, touches) {
            let hint = format!("run: git ultragit check {}", id.short());
            let error = error
                .clone()
                .during("a watched file changed, and is not checked");
            self.warnings.push(error.hint(hint));
        }
        outcome.ok()
    }

    /// Checks what is about to be committed with the message in this file.
    pub fn commit_msg(&mut self, message_file: Option<&OsStr>) -> Result<Option<Remarks>> {
        // The other hooks of this commit report any fault in the settings.
        self.warnings.clear();
        let Some(head) = self.base_to_block()? else {
            return Ok(None);
        };
        let (list, tree) = (WatchList::load(self.repo), self.staged_tree()?);
        if !list.is_partial
            && !sync::has_unmerged(self.repo, &self.config)?
            && list.touched_by(self.repo, &self.config, (head, tree), None) == Touches::No
        {
            return Ok(None);
        }
        // Lefthook passes no argument on.
        let usual = self.repo.git_dir().join("COMMIT_EDITMSG");
        let file = message_file.unwrap_or(usual.as_os_str());
        let outcome = self.run_check("commit-msg", file, PATIENT_TIMEOUT);
        outcome.map(Some).map_err(|error| {
            let error = error.during("this commit goes ahead unchecked");
            error.hint("run: git ultragit check")
        })
    }

    /// The commit to compare with, unless the coming one is never refused. Merges, picks and
    /// rebases bring changes that were committed before, often by someone else.
    fn base_to_block(&self) -> Result<Option<CommitId>> {
        if self.config.check() != Enforcement::Block
            || State::find(self.repo).is_some()
            || self.repo.git_dir().join("MERGE_HEAD").exists()
            || self.repo.read_ref("CHERRY_PICK_HEAD")?.is_some()
        {
            return Ok(None);
        }
        self.repo.head()
    }

    fn staged_tree(&self) -> Result<ObjectId> {
        self.repo.write_index_tree(&self.index()?)
    }

    /// The program gets our folder and environment, and so the index that git gave the hook. If it
    /// is too slow it is left to finish, which fills the caches for next time.
    fn run_check(&self, hook: &str, subject: &OsStr, timeout: Duration) -> Result<Remarks> {
        let mut command = process::own_program("git-ultragit", self.env)?;
        let unstarted = |cause| Error::io("run", "git-ultragit".as_ref(), &cause);
        // Unlike a pipe, a file never fills up while we wait.
        let mut output = tempfile::tempfile_in(self.repo.git_dir()).map_err(unstarted)?;
        command.args(["check", "--hook", hook, "--"]).arg(subject);
        // Our own output drops the colours again where they are not wanted.
        command.env("CLICOLOR_FORCE", "1").stdin(Stdio::null());
        command.stdout(output.try_clone().map_err(unstarted)?);
        process::new_session(command.stderr(Stdio::null()));
        let mut child = command.spawn().map_err(unstarted)?;
        let status = process::wait(&mut child, self.timeout_in_tests().unwrap_or(timeout));
        let status = (status.map_err(unstarted)?)
            .ok_or_else(|| Error::new("the check takes too long to wait for"))?;
        let mut text = String::new();
        let read = output
            .rewind()
            .and_then(|()| output.read_to_string(&mut text));
        read.map_err(unstarted)?;
        match status.code() {
            Some(code @ (0 | FINDINGS)) => Ok(Remarks {
                text,
                has_findings: code == FINDINGS,
            }),
            _ if text.is_empty() => Err(Error::new(format!("the check failed ({status})"))),
            _ => Err(Error::new(text.trim_end())),
        }
    }

    /// Lets tests wait as long as a busy machine needs, or not at all. A release has no such switch.
    fn timeout_in_tests(&self) -> Option<Duration> {
        let millis = self.env.get("ULTRAGIT_TEST_CHECK_MILLIS");
        let millis = millis.filter(|_| cfg!(debug_assertions))?.parse().ok()?;
        Some(Duration::from_millis(millis))
    }
}
