//! The host and the project that a remote's URL names.
//!
//! Both of git's network forms are understood: `scheme://[user@]host[:port]/path` and
//! `[user@]host:path`. A local path names no project.

use super::Repo;

const GIT_SUFFIX: &str = ".git";

#[derive(Clone, PartialEq, Eq)]
pub struct RemoteUrl {
    /// The host in lowercase, with no credentials. Only an HTTP URL keeps its port, because any
    /// other port is not that of the forge's web pages.
    pub host: String,
    /// The project's path, such as `owner/name`, without `.git` or outer slashes.
    pub path: String,
    /// The `[user@]host` that git gives to ssh, which may be an alias and keeps its letter case.
    /// It is for ssh alone, and must not be shown.
    pub ssh_destination: Option<String>,
}

impl RemoteUrl {
    /// Returns `None` unless the URL has a host and a path of at least two segments.
    pub fn parse(url: &str) -> Option<Self> {
        let (scheme, (mut authority, path)) = match url.split_once("://") {
            Some((scheme, rest)) => (scheme.to_lowercase(), rest.split_once('/')?),
            None => ("ssh".to_owned(), url.split_once(':')?),
        };
        if !scheme.starts_with("http")
            && let Some((before, port)) = authority.rsplit_once(':')
            && !port.contains('@')
        {
            authority = before;
        }
        let host = authority.rsplit('@').next()?;
        let path = without_git_suffix(path.trim_matches('/')).trim_end_matches('/');
        // Git takes a slash before the first colon as the sign of a local path.
        let is_local = host.is_empty() || authority.contains('/');
        (!is_local && path.contains('/')).then(|| Self {
            host: host.to_lowercase(),
            path: path.to_owned(),
            ssh_destination: scheme.contains("ssh").then(|| authority.to_owned()),
        })
    }
}

fn without_git_suffix(path: &str) -> &str {
    match path.split_at_checked(path.len().saturating_sub(GIT_SUFFIX.len())) {
        Some((rest, end)) if end.eq_ignore_ascii_case(GIT_SUFFIX) => rest,
        _ => path,
    }
}

impl Repo {
    /// Returns a remote's URL as it is configured, before any `url.*.insteadOf`. This starts no
    /// process.
    pub fn remote_url(&self, name: &str) -> Option<RemoteUrl> {
        let config = self.raw.config().ok()?;
        RemoteUrl::parse(&config.get_string(&format!("remote.{name}.url")).ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_network_form_gives_the_same_host_and_path() {
        for url in [
            "https://user:secret@Forge.Example/Team/tool.git/",
            "ssh://git@forge.example:2222/Team/tool.GIT",
            "git@forge.example:/Team/tool.git",
            "git://forge.example/Team/tool",
        ] {
            let parsed = RemoteUrl::parse(url).unwrap();
            assert_eq!([parsed.host, parsed.path], ["forge.example", "Team/tool"]);
        }
    }

    #[test]
    fn a_local_path_names_no_project() {
        for url in ["/srv/team/tool.git", "file:///srv/team/tool", "./a:b/c", ""] {
            assert!(RemoteUrl::parse(url).is_none(), "{url}");
        }
    }
}
