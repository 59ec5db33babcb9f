//! Which forge a remote is on.
//!
//! A remote such as `git@work:team/tool` may name its host by an alias from the user's SSH
//! settings. `ssh -G` prints the real name without connecting.

use std::process::Command;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::branch::NamedRemote;
use crate::git::RemoteUrl;
use crate::sys::env::Env;
use crate::sys::process;

const SSH_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forge {
    GitHub,
    GitLab,
}

/// Each forge's public host, its host for SSH over port 443, and the variable that names a private one.
const HOSTS: [(Forge, &str, &str, &str); 2] = [
    (Forge::GitHub, "github.com", "ssh.github.com", "GH_HOST"),
    (
        Forge::GitLab,
        "gitlab.com",
        "altssh.gitlab.com",
        "GITLAB_HOST",
    ),
];

#[derive(PartialEq, Eq)]
pub struct Hosted {
    pub forge: Forge,
    pub host: String,
    pub path: String,
}

/// Identifies the remote's forge. An unknown host gives `None`, so that `gh` and `glab` never send
/// a token to it.
pub fn identify(env: &Env, remote: &NamedRemote, deadline: Instant) -> Option<Hosted> {
    let by_name = |project: &RemoteUrl| at_host(env, &project.host, project);
    let by_alias = |project: &RemoteUrl| {
        let host = ssh_host_name(env, project.ssh_destination.as_deref()?, deadline)?;
        at_host(env, &host, project)
    };
    // Git gives ssh only the last form of the URL.
    (remote.projects.iter().find_map(by_name)).or_else(|| by_alias(remote.projects.last()?))
}

fn at_host(env: &Env, host: &str, project: &RemoteUrl) -> Option<Hosted> {
    let is_named = |named: String| {
        let named = named.rsplit("://").next().unwrap_or_default();
        named.trim_end_matches('/').eq_ignore_ascii_case(host)
    };
    HOSTS
        .iter()
        .find_map(|&(forge, public, for_ssh, variable)| {
            let host = if host == for_ssh { public } else { host };
            (host == public || env.get(variable).is_some_and(is_named)).then(|| Hosted {
                forge,
                host: host.to_owned(),
                path: project.path.clone(),
            })
        })
}

fn ssh_host_name(env: &Env, destination: &str, deadline: Instant) -> Option<String> {
    let timeout = SSH_TIMEOUT.min(deadline.checked_duration_since(Instant::now())?);
    let mut ssh = Command::new(process::find_in(env.search_path(), "ssh")?);
    ssh.args(["-G", "--", destination]);
    let output = process::capture(&mut ssh, &[], Some(timeout)).ok()?;
    let name = (output.stdout.lines()).find_map(|line| line.strip_prefix(b"hostname "))?;
    Some(name.to_str_lossy().to_lowercase())
}
