//! The one way in for readers: the verbs, the agent events, and any program that stays running.
//!
//! A session is opened on a folder and a clock. It returns data and warnings. It never prints,
//! never changes the process's folder, and waits only briefly for background work.
//!
//! ```ignore
//! let session = Session::open(folder, &env, Timestamp::now)?;
//! let answer = session.ask(|view| view.read(&Query::of("src/tls.rs")));
//! ```
//!
//! Every question looks at the repository anew, so a session sees the commits, notes and settings
//! that have changed since it was opened.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::view::View;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::refresh::{self, EarlyRecovery, Wait};
use crate::store::config::Config;
use crate::sys::env::Env;

/// An event or a hover must answer within two seconds, and the answer still has to be put together.
const BRIEF_READING_TIME: Duration = Duration::from_millis(1200);

pub struct Session {
    repo: Repo,
    folder: PathBuf,
    env: Env,
    clock: Box<dyn Fn() -> Timestamp>,
    /// `None` reads the notes as they are.
    wait: Option<Wait>,
}

/// The result of a question, and what went wrong on the way without stopping it.
pub struct Answer<T> {
    pub result: Result<T>,
    pub warnings: Vec<Error>,
}

impl Session {
    /// Opens the repository that holds `folder`. Relative paths in questions start there.
    pub fn open(folder: &Path, env: &Env, clock: impl Fn() -> Timestamp + 'static) -> Result<Self> {
        // The real path, as git sees it when it is started in a folder behind a symlink.
        let folder = (folder.canonicalize()).map_err(|cause| Error::io("open", folder, &cause))?;
        Ok(Self {
            repo: Repo::discover_in(&folder, env)?,
            folder,
            env: env.clone(),
            clock: Box::new(clock),
            wait: Some(Wait::Briefly),
        })
    }

    /// For a person at a prompt, who would rather wait for queued notes and a long history than
    /// miss them.
    pub fn waiting_for_notes(self) -> Self {
        Self {
            wait: Some(Wait::UntilDone),
            ..self
        }
    }

    /// For a hook or the worker, which must not set more work going.
    pub fn without_catching_up(self) -> Self {
        Self { wait: None, ..self }
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// Brings the notes up to date, then puts the question to the repository as it is now.
    pub fn ask<T>(&self, question: impl FnOnce(&View<'_>) -> Result<T>) -> Answer<T> {
        self.answer(self.wait, question)
    }

    /// Works like [`Self::ask`] for a question that may be put twice. It is put while the new
    /// commits are checked for rewrites, and again if that has changed a note.
    pub fn ask_early<T>(&self, question: impl Fn(&View<'_>) -> Result<T>) -> Answer<T> {
        let (repo, env) = (&self.repo, &self.env);
        let config = Config::load_quickly(repo, env).config;
        // What keeps it from starting is met again, and reported, in the usual way.
        if self.wait == Some(Wait::UntilDone)
            && let Ok(Some(recovery)) = EarlyRecovery::start(repo, &config, env)
        {
            let mut answer = self.answer(None, &question);
            let outcome = recovery.changed_nothing(repo, &config, env);
            if !matches!(outcome, Ok(true)) {
                answer = self.answer(None, question);
                answer.warnings.extend(outcome.err());
            }
            return answer;
        }
        self.ask(question)
    }

    fn answer<T>(
        &self,
        wait: Option<Wait>,
        question: impl FnOnce(&View<'_>) -> Result<T>,
    ) -> Answer<T> {
        let mut warnings = Vec::new();
        let result = self.view(wait).and_then(|view| {
            let result = question(&view);
            warnings = view.into_warnings();
            result
        });
        Answer { result, warnings }
    }

    fn view(&self, wait: Option<Wait>) -> Result<View<'_>> {
        let (repo, mut env) = (&self.repo, self.env.clone());
        env.now = (self.clock)();
        let deadline = (wait == Some(Wait::Briefly)).then(|| Instant::now() + BRIEF_READING_TIME);
        let mut settings = Config::load_quickly(repo, &env);
        if !settings.faults.is_empty() || !settings.warnings.is_empty() {
            // Only git's own listing says which file holds a bad setting.
            settings = Config::load(repo, &env).checked()?;
        }
        let mut warnings = settings.warnings;
        if let Some(wait) = wait {
            warnings.extend(refresh::finish_earlier_commits(repo, &env));
            let refreshed = refresh::before_reading(repo, &settings.config, &env, wait);
            warnings.extend(refreshed.unwrap_or_else(|error| vec![error]));
        }
        Ok(View::new(
            repo,
            settings.config,
            env,
            &self.folder,
            deadline,
            warnings,
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::read::Query;

    #[test]
    fn a_session_sees_later_commits_and_unsaved_text_from_any_folder() {
        let top = tempfile::tempdir().unwrap();
        let git = |arguments: &str| {
            let mut git = Command::new("git");
            git.env_clear()
                .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
            git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
            let status = git.args(arguments.split(' ')).current_dir(&top).output();
            assert!(status.unwrap().status.success(), "git {arguments}");
        };
        let commit = |text: &str| {
            fs::write(top.path().join("src/a.txt"), text).unwrap();
            git("add .");
            git("commit -m Change");
        };
        fs::create_dir(top.path().join("src")).unwrap();
        git("init");
        commit("one\n");

        let before = std::env::current_dir().unwrap();
        let session = Session::open(&top.path().join("src"), &Env::default(), Timestamp::now);
        let session = session.unwrap();
        let lines = |text: Option<&str>| {
            let query = Query {
                text: text.map(Vec::from),
                rev: text.is_none().then(|| "HEAD".to_owned()),
                ..Query::of("a.txt")
            };
            let answer = session.ask(|view| view.read(&query));
            assert!(answer.warnings.is_empty(), "{:?}", answer.warnings);
            let reading = answer.result.unwrap();
            assert_eq!(reading.file, "src/a.txt");
            reading.unannotated
        };
        assert_eq!(lines(None), 1);
        commit("one\ntwo\n");
        assert_eq!(lines(None), 2);
        assert_eq!(lines(Some("one\ntwo\nnot saved\n")), 3);
        assert_eq!(std::env::current_dir().unwrap(), before);
    }
}
