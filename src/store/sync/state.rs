//! How sync stands, as far as this clone knows without the network.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{outgoing, remotes};
use crate::error::Result;
use crate::git::{Remote, Repo};
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::store::queue::RemoteTips;
use crate::sys::files;

const FILE: &str = "sync.json";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub last_success: Option<Timestamp>,
    pub last_error: Option<String>,
}

impl State {
    pub fn load(repo: &Repo) -> Self {
        files::read_json_or_default(&repo.shared_state(FILE))
    }

    pub fn save(&self, repo: &Repo) -> Result<()> {
        files::write_json(&repo.shared_state(FILE), self)
    }
}

#[derive(Debug, Serialize)]
pub struct Standing {
    pub remote: String,
    pub last_success: Option<Timestamp>,
    pub last_error: Option<String>,
    /// Notes that the next sync would publish.
    pub unpublished: usize,
    /// Notes of commits that the remote lacks.
    pub private: usize,
}

pub fn standing(repo: &Repo, config: &Config) -> Result<Standing> {
    let name = remotes::push_remote(repo, config)?;
    let remote = Remote::new(repo, &name, None);
    let store = Store::new(repo, config.notes_ref());
    let synced = repo.read_ref(&remotes::synced_ref(&remote, config))?;
    let theirs = store.at(synced.or(repo
        .read_ref(&remotes::tracking_ref(&name, config))
        .ok()
        .flatten()))?;
    let tips = [
        repo.tips(&format!("refs/remotes/{name}/"))?,
        RemoteTips::load(repo).of(&remotes::key(&remote)),
    ]
    .concat();
    let ours = store.snapshot()?;
    let (public, private) = outgoing::differing(repo, &ours, &theirs, &tips)?;
    let unpublished = public
        .into_iter()
        .filter(|commit| {
            outgoing::to_publish(&ours, &theirs, *commit).is_ok_and(|note| note.is_some())
        })
        .count();
    let State {
        last_success,
        last_error,
    } = State::load(repo);
    Ok(Standing {
        remote: remote.shown(),
        last_success,
        last_error,
        unpublished,
        private,
    })
}
