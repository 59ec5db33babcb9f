//! The pull request that brought a commit, and the link to it.

use std::fmt;

use serde::Serialize;

use crate::git::{Commit, CommitId, Repo};
use crate::note::message::{merged_pull_request, squashed_pull_request};
use crate::sys::env::Env;

#[derive(Debug, Clone, Serialize)]
pub struct PullRequest {
    pub number: u64,
    /// `None` where the forge is not known.
    pub url: Option<String>,
}

impl fmt::Display for PullRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.url {
            Some(url) => f.write_str(url),
            None => write!(f, "pull request #{}", self.number),
        }
    }
}

/// The number in the commit's own subject, or else that of `merge` if it brought the commit.
pub fn number_of(repo: &Repo, commit: &Commit, merge: Option<CommitId>) -> Option<u64> {
    let by_merge = || {
        let merge = repo.commit(merge?).ok()?;
        let number = merged_pull_request(&merge.message)?;
        repo.was_brought_by(commit.id, &merge).then_some(number)
    };
    squashed_pull_request(commit.subject()).or_else(by_merge)
}

/// Turns numbers into links, on the forge of `upstream` or else of `origin`.
pub struct Links {
    /// The URL of a request, without its number.
    prefix: Option<String>,
}

impl Links {
    pub fn new(repo: &Repo, env: &Env) -> Self {
        let prefix = |remote: &str| {
            let url = repo.remote_url(remote)?;
            let is_named = |variable| env.get(variable).is_some_and(|it| it.ends_with(&url.host));
            let page = match url.host.as_str() {
                "github.com" => "pull",
                "codeberg.org" | "gitea.com" => "pulls",
                "bitbucket.org" => "pull-requests",
                host if host.starts_with("gitlab.") || is_named("GITLAB_HOST") => {
                    "-/merge_requests"
                }
                _ if is_named("GH_HOST") => "pull",
                _ => return None,
            };
            Some(format!("https://{}/{}/{page}/", url.host, url.path))
        };
        Self {
            prefix: ["upstream", "origin"].into_iter().find_map(prefix),
        }
    }

    pub fn to(&self, number: u64) -> PullRequest {
        let url = (self.prefix.as_ref()).map(|prefix| format!("{prefix}{number}"));
        PullRequest { number, url }
    }
}
