//! Finds where a branch is pushed, and which remotes may hold its pull request.

use crate::error::Result;
use crate::git::{CommitId, ConfigEntry, RemoteUrl, Repo};

pub struct Branch {
    /// The branch's name on the remote.
    pub name: String,
    /// The remote that it is pushed to.
    pub source: Option<NamedRemote>,
    /// The remotes to ask, best first.
    pub targets: Vec<NamedRemote>,
    /// The last two pushed commits. The earlier one counts too, because a forge's refs can lag.
    pub tips: Vec<CommitId>,
}

#[derive(Clone)]
pub struct NamedRemote {
    pub name: String,
    /// The project that the URL names as written, and then as `url.*.insteadOf` rewrites it.
    pub projects: Vec<RemoteUrl>,
}

pub fn current(repo: &Repo) -> Option<String> {
    let target = repo.symbolic_target("HEAD")?;
    target.strip_prefix("refs/heads/").map(str::to_owned)
}

impl Branch {
    pub fn describe(repo: &Repo, local: &str) -> Result<Self> {
        let config = repo.config_entries()?;
        let get = |key: &str| {
            let entry = config.iter().rfind(|entry| entry.key == key)?;
            entry.value.clone()
        };
        let own = |key: &str| get(&format!("branch.{local}.{key}"));
        let remotes = repo.remotes();
        let preferred = [
            own("pushremote"),
            get("remote.pushdefault"),
            own("remote"),
            Some("origin".to_owned()),
        ];
        let candidates: Vec<String> = (preferred.into_iter().flatten())
            .filter(|name| remotes.contains(name))
            .chain(remotes.iter().cloned())
            .collect();
        let tracking = |remote: &str, name: &str| format!("refs/remotes/{remote}/{name}");
        let holder = |name: &str| {
            let holds = |remote: &&String| repo.read_ref(&tracking(remote, name)).ok().flatten();
            let remote = candidates.iter().find(|remote| holds(remote).is_some())?;
            Some((remote.clone(), name.to_owned()))
        };
        // `git push -u origin local:other` gives a branch another name on the remote. A branch that
        // only started from its upstream has moved on from it.
        let renamed = || {
            let merge = own("merge")?;
            let (remote, name) = (own("remote")?, merge.strip_prefix("refs/heads/")?);
            let tip = repo.read_ref(&tracking(&remote, name)).ok()??;
            (repo.head().ok()? == Some(tip)).then(|| (remote, name.to_owned()))
        };
        let (source, name, tips) = match holder(local).or_else(renamed) {
            Some((remote, name)) => {
                let pushed = tracking(&remote, &name);
                let tips = [
                    repo.resolve(&pushed),
                    repo.resolve(&format!("{pushed}@{{1}}")),
                ];
                (Some(remote), name, tips.into_iter().flatten().collect())
            }
            // A single-branch clone keeps no record of what it pushed.
            None => {
                let tips = repo.head()?.into_iter().collect();
                (candidates.first().cloned(), local.to_owned(), tips)
            }
        };
        let remote = |name: &str, key: &str| {
            let url = |key: &str| get(&format!("remote.{name}.{key}"));
            let written = url(key).or_else(|| url("url"));
            let rewritten = written.as_ref().and_then(|url| rewrite(&config, url));
            let urls = written.iter().chain(&rewritten);
            NamedRemote {
                name: name.to_owned(),
                projects: urls.filter_map(|url| project_at(url)).collect(),
            }
        };
        let mut targets: Vec<NamedRemote> = Vec::new();
        for name in ["upstream", "origin"].into_iter().chain(source.as_deref()) {
            let is_new = targets.iter().all(|known| known.name != name);
            if is_new && remotes.iter().any(|remote| remote == name) {
                targets.push(remote(name, "url"));
            }
        }
        Ok(Self {
            name,
            source: source.map(|name| remote(&name, "pushurl")),
            targets,
            tips,
        })
    }
}

/// Rewrites a URL by the longest `url.BASE.insteadOf` that it starts with.
fn rewrite(config: &[ConfigEntry], url: &str) -> Option<String> {
    let rules = config.iter().filter_map(|entry| {
        let base = entry.key.strip_prefix("url.")?.strip_suffix(".insteadof")?;
        Some((base, url.strip_prefix(entry.value.as_deref()?)?))
    });
    let (base, rest) = rules.min_by_key(|(_, rest)| rest.len())?;
    Some(format!("{base}{rest}"))
}

/// Forges ignore the letter case of a project's path, so it is compared in lowercase.
fn project_at(url: &str) -> Option<RemoteUrl> {
    let mut project = RemoteUrl::parse(url)?;
    project.path = project.path.to_lowercase();
    Some(project)
}
