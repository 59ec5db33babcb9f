//! The pull request that brought a commit, and links to the forge.

use std::fmt;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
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

/// What a kind of forge calls its pages.
struct Forge {
    request: &'static str,
    commit: &'static str,
    file: &'static str,
    /// What stands before a line's number, at the end of a file's URL.
    line: &'static str,
}

const GITHUB: Forge = Forge {
    request: "pull",
    commit: "commit",
    file: "blob",
    line: "#L",
};
const GITEA: Forge = Forge {
    request: "pulls",
    file: "src/commit",
    ..GITHUB
};
const GITLAB: Forge = Forge {
    request: "-/merge_requests",
    commit: "-/commit",
    file: "-/blob",
    line: "#L",
};
const BITBUCKET: Forge = Forge {
    request: "pull-requests",
    commit: "commits",
    file: "src",
    line: "#lines-",
};

/// The bytes of a path that a URL cannot hold as they are.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Makes links to the forge of `upstream`, or else of `origin`.
pub struct Links {
    /// The project's URL, where its forge is known.
    project: Option<(String, Forge)>,
}

impl Links {
    pub fn new(repo: &Repo, env: &Env) -> Self {
        let project = |remote: &str| {
            let url = repo.remote_url(remote)?;
            let is_named = |variable| env.get(variable).is_some_and(|it| it.ends_with(&url.host));
            let forge = match url.host.as_str() {
                "github.com" => GITHUB,
                "codeberg.org" | "gitea.com" => GITEA,
                "bitbucket.org" => BITBUCKET,
                host if host.starts_with("gitlab.") || is_named("GITLAB_HOST") => GITLAB,
                _ if is_named("GH_HOST") => GITHUB,
                _ => return None,
            };
            Some((format!("https://{}/{}", url.host, url.path), forge))
        };
        Self {
            project: ["upstream", "origin"].into_iter().find_map(project),
        }
    }

    pub fn to(&self, number: u64) -> PullRequest {
        let project = self.project.as_ref();
        let url = project.map(|(project, forge)| format!("{project}/{}/{number}", forge.request));
        PullRequest { number, url }
    }

    pub fn commit(&self, id: CommitId) -> Option<String> {
        let (project, forge) = self.project.as_ref()?;
        Some(format!("{project}/{}/{id}", forge.commit))
    }

    pub fn file(&self, commit: CommitId, path: &Path) -> Option<String> {
        let (project, forge) = self.project.as_ref()?;
        let path = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED);
        Some(format!("{project}/{}/{commit}/{path}", forge.file))
    }

    /// What stands between a file's link and the number of a line.
    pub fn line_prefix(&self) -> &'static str {
        self.project.as_ref().map_or("", |(_, forge)| forge.line)
    }
}
