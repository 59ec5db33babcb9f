//! Finds the base: the branch that the current work will be merged into.

use super::values::Config;
use crate::git::{CommitId, Repo};

#[derive(Debug, Clone)]
pub struct Base {
    /// The name as the user would type it, such as `origin/main`.
    pub name: String,
    pub commit: CommitId,
}

impl Config {
    /// Returns where the current branch's own commits start. The base branch itself has no such
    /// point.
    pub fn fork_point(&self, repo: &Repo) -> Option<CommitId> {
        self.base(repo)
            .filter(|base| Some(&base.name) != repo.branch().as_ref())
            .map(|base| base.commit)
    }

    /// Finds the base branch. It is `ultragit.base`, else the default branch of `upstream`,
    /// `origin` or another remote, else a local `main` or `master`.
    pub fn base(&self, repo: &Repo) -> Option<Base> {
        let mut remotes = repo.remotes();
        remotes.sort_by_key(|name| (name != "upstream", name != "origin"));
        let at = |name: String, prefix: &str| {
            Some(Base {
                commit: repo.read_ref(&format!("{prefix}{name}")).ok()??,
                name,
            })
        };
        let remote = |name: String| at(name, "refs/remotes/");
        if let Some(name) = self.base.as_deref() {
            let typed = || {
                Some(Base {
                    commit: repo.resolve(name).ok()?,
                    name: name.to_owned(),
                })
            };
            return remotes
                .iter()
                .find_map(|each| remote(format!("{each}/{name}")))
                .or_else(typed);
        }
        let usual = ["main", "master"];
        let default = |each: &String| {
            let head = repo.symbolic_target(&format!("refs/remotes/{each}/HEAD"));
            let head =
                head.and_then(|target| Some(target.strip_prefix("refs/remotes/")?.to_owned()));
            head.into_iter()
                .chain(usual.map(|name| format!("{each}/{name}")))
                .find_map(remote)
        };
        remotes.iter().find_map(default).or_else(|| {
            usual
                .into_iter()
                .find_map(|name| at(name.to_owned(), "refs/heads/"))
        })
    }
}
