//! Talks to a remote through the git program, so that the user's credentials and SSH settings
//! apply.

use std::collections::BTreeMap;
use std::time::Duration;

use bstr::ByteSlice;

use super::program::Git;
use super::{CommitId, ObjectId, Repo};
use crate::error::{Error, Result};
use crate::sys::redact::redact;

/// A configured remote or a URL. Nothing here moves a ref that the user's own fetch may be moving.
pub struct Remote<'r> {
    repo: &'r Repo,
    pub name: &'r str,
    /// This is set when nobody is watching. Git then cannot prompt, and is stopped after this long.
    timeout: Option<Duration>,
}

impl<'r> Remote<'r> {
    pub fn new(repo: &'r Repo, name: &'r str, timeout: Option<Duration>) -> Self {
        Self {
            repo,
            name,
            timeout,
        }
    }

    /// Returns the name without any password in it.
    pub fn shown(&self) -> String {
        redact(self.name).into_owned()
    }

    pub fn is_configured(&self) -> bool {
        self.repo.remotes().iter().any(|name| name == self.name)
    }

    /// Returns the refs that match these patterns, with tags peeled.
    pub fn list(&self, patterns: &[&str]) -> Result<BTreeMap<String, ObjectId>> {
        self.list_while(patterns, &|| ())
    }

    /// Works like [`Self::list`], and calls `meanwhile` while git waits for the remote.
    pub fn list_while(
        &self,
        patterns: &[&str],
        meanwhile: &dyn Fn(),
    ) -> Result<BTreeMap<String, ObjectId>> {
        let list = self.repo.git(["ls-remote", "--", self.name]).args(patterns);
        let listed = self.run_while("reach", list, meanwhile)?;
        let parse = |line: &str| {
            line.split_once('\t').and_then(|(id, name)| {
                Some((
                    name.trim_end_matches("^{}").to_owned(),
                    ObjectId::parse(id)?,
                ))
            })
        };
        Ok(listed.to_str_lossy().lines().filter_map(parse).collect())
    }

    /// Fetches objects. Only a refspec with a destination writes a ref.
    pub fn fetch(&self, refspecs: &[String]) -> Result<()> {
        let fetch = self.repo.git([
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "fetch.writeCommitGraph=false",
            "fetch",
            "--quiet",
            "--refmap=",
            "--no-tags",
            "--no-prune",
        ]);
        let fetch = fetch.args([
            "--no-recurse-submodules",
            "--no-auto-gc",
            "--no-write-fetch-head",
            "--stdin",
            "--",
            self.name,
        ]);
        self.run("fetch from", fetch.input(refspecs.join("\n") + "\n"))
    }

    /// Pushes one commit to a ref, never by force, and without the user's hooks for branches.
    pub fn push(&self, commit: CommitId, name: &str) -> Result<()> {
        let mut push = self.repo.git([""; 0]);
        if self.is_configured() {
            // Git would update the ref that tracks this one, unless a refspec names it and another excludes it.
            for (key, value) in [
                ("mirror", "false".to_owned()),
                ("fetch", name.to_owned()),
                ("fetch", format!("^{name}")),
            ] {
                push = push.args(["-c", &format!("remote.{}.{key}={value}", self.name)]);
            }
        }
        let push = push.args([
            "-c",
            "push.pushOption=",
            "push",
            "--quiet",
            "--no-verify",
            "--no-follow-tags",
            "--recurse-submodules=no",
        ]);
        self.run(
            "push to",
            push.args(["--", self.name, &format!("{commit}:{name}")]),
        )
    }

    /// Tells whether the remote's configured refspecs fetch this branch.
    pub fn tracks(&self, branch: &str) -> bool {
        let Ok(remote) = self.repo.raw.find_remote(self.name) else {
            return false;
        };
        let fetched = remote.refspecs().filter(|refspec| {
            refspec.direction() == git2::Direction::Fetch && refspec.src_matches(branch)
        });
        fetched
            .map(|refspec| !refspec.bytes().starts_with(b"^"))
            .reduce(|a, b| a && b)
            .unwrap_or(false)
    }

    fn run(&self, action: &str, git: Git) -> Result<()> {
        self.run_while(action, git, &|| ()).map(drop)
    }

    fn run_while(&self, action: &str, git: Git, meanwhile: &dyn Fn()) -> Result<Vec<u8>> {
        let git = match self.timeout {
            Some(timeout) => git.unattended(timeout),
            None => git,
        };
        git.run_while(meanwhile).map_err(|error| Error {
            message: format!(
                "cannot {action} {}: {}",
                self.shown(),
                redact(&error.message)
            ),
            ..error
        })
    }
}

impl Repo {
    /// Returns those of `commits` that none of `tips` reaches. All must be in the repository.
    pub fn unreached(
        &self,
        commits: &[CommitId],
        tips: &[CommitId],
    ) -> Result<std::collections::HashSet<CommitId>> {
        let lines = commits
            .iter()
            .map(|id| format!("{id}\n"))
            .chain(tips.iter().map(|id| format!("^{id}\n")));
        let listed = self
            .git(["--no-replace-objects", "rev-list", "--stdin"])
            .input(lines.collect::<String>())
            .ids()?;
        Ok(listed.into_iter().collect())
    }
}
